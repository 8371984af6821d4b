//! `sneakpath generate`

use std::path::PathBuf;

use sneakpath_app::error::{Result, Status};
use sneakpath_app::files::output;
use sneakpath_app::files::output::Kind;
use sneakpath_app::messages::{Listing, listed, response, test_name};
use sneakpath_app::progress::Bar;
use sneakpath_app::project::options::{CriteriaArgs, ModelArgs, first_given};
use sneakpath_app::project::suite_file;
use sneakpath_app::project::suite_file::Recipe;
use sneakpath_app::terminal::{HEADING, Out};
use sneakpath_app::{goals, project, terminal};
use sneakpath_engine::{Criterion, Test, generate};
use sneakpath_model::{Machine, Model, counted};

/// Make a suite that covers the chosen criteria
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  sneakpath generate atm.sneak --criterion transitions,boundaries -o suite.json")]
pub struct Generate {
    #[command(flatten)]
    model: ModelArgs,

    #[command(flatten)]
    criteria: CriteriaArgs,

    /// Write the suite to this file [default: print its tests]
    #[arg(long, short, value_name = "SUITE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    listing: Listing,
}

impl Generate {
    pub fn run(self, json: bool, out: &mut Out) -> Result<Status> {
        let project = self.model.open()?;
        let (model, config) = (&project.model, &project.config);
        let criteria =
            first_given([&self.criteria.criteria, &config.criteria, &[Criterion::Default]]);
        let settings = self.criteria.model_settings(config, &criteria)?;
        if let Some(output) = &self.output {
            output::guard(output, Kind::Suite)?;
        }

        let bar = Bar::new();
        let space = project.explore(&criteria, &bar)?;
        let generated = generate(&space, &criteria, &settings, &[], &bar)?;
        drop(bar);

        if generated.tests.is_empty() {
            terminal::warn(
                "the suite is empty: these criteria ask for no step that the model can take",
            );
        }
        match &self.output {
            Some(output) => {
                let recipe = Recipe::generated("generate", &criteria, &settings, config.budget);
                suite_file::write(output, model, &recipe, &generated.tests)?;
            }
            None if json => {}
            None => list(out, model, &generated.tests)?,
        }
        if json {
            out.json(&goals::as_json(&generated));
        } else {
            goals::show(out, &space, &generated, self.listing);
        }
        Ok(Status::Fine)
    }
}

fn list(out: &mut Out, model: &Model, tests: &[Test]) -> Result<()> {
    let machine = Machine::new(model);
    let start = project::start(&machine)?;
    for test in tests {
        let heading = format!("test {}", test_name(model, test));
        out.labelled(HEADING, &heading, format!(", {}", counted(test.steps.len(), "step")));
        let calls = test.steps.iter().map(|step| model.call(step).to_string());
        let width = calls.clone().map(|call| call.chars().count()).max().unwrap_or(0);
        for (call, (_, reply)) in calls.zip(suite_file::exchanges(&start, &test.steps)) {
            let state = listed(reply.state.as_deref().unwrap_or_default());
            out.line(format!("  {call:width$}  {state}  / {}", response(&reply)));
        }
        out.line("");
    }
    Ok(())
}
