//! `sneakpath harden`

use std::path::PathBuf;

use sneakpath_engine::{Criterion, count_steps, generate};

use crate::error::{Error, Result, Status};
use crate::goals;
use crate::options::{ModelArgs, MutationArgs};
use crate::progress::Bar;
use crate::suite_file::{self, Recipe};
use crate::terminal::Out;
use crate::wording::{Listing, size};

/// Add tests that kill the mutants which a suite leaves alive
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sneakpath harden atm.sneak --suite mine.json -o stronger.json")]
pub struct Harden {
    #[command(flatten)]
    model: ModelArgs,

    /// The suite to start from, whose tests are all kept [default: none]
    #[arg(long)]
    suite: Option<PathBuf>,

    /// Write the stronger suite to this file, which may be the same
    #[arg(long, short, value_name = "SUITE")]
    output: PathBuf,

    #[command(flatten)]
    mutation: MutationArgs,

    #[command(flatten)]
    listing: Listing,
}

impl Harden {
    pub fn run(self, json: bool, out: &mut Out) -> Result<Status> {
        let project = self.model.open()?;
        let (model, config) = (&project.model, &project.config);
        project.guard_output(&self.output, &[])?;
        let (criteria, settings) = ([Criterion::Mutants], self.mutation.settings(config));

        let bar = Bar::new();
        let space = project.explore(&criteria, &bar)?;
        let existing = match self.suite.as_ref().or(config.suite.as_ref()) {
            Some(path) => suite_file::read(path, model)?.tests,
            None => Vec::new(),
        };
        let hardened = generate(&space, &criteria, &settings, &existing, &bar)?;
        drop(bar);
        if hardened.coverage.tally().total() == 0 {
            return Err(Error::Input("these operators make no mutant of this model".to_owned()));
        }

        let recipe = Recipe::generated("harden", &criteria, &settings, config.budget);
        suite_file::write(&self.output, model, &recipe, &hardened.tests)?;
        let added = &hardened.tests[existing.len()..];
        if json {
            let mut object = goals::as_json(&hardened);
            object["added"] =
                serde_json::json!({ "tests": added.len(), "steps": count_steps(added) });
            out.json(&object);
        } else {
            goals::show(out, &space, &hardened, self.listing);
            out.line(format!("of which new: {}", size(added)));
        }
        Ok(Status::Fine)
    }
}
