//! `sneakpath harden`

use std::path::{Path, PathBuf};

use clap::ArgMatches;
use serde_json::json;
use sneakpath_app::error::{Error, Result, Status};
use sneakpath_app::files::output;
use sneakpath_app::measure::code_mutation::{CellCache, Hardened, Mutation};
use sneakpath_app::measure::code_options::CodeArgs;
use sneakpath_app::measure::shards::Shards;
use sneakpath_app::messages::{Listing, size};
use sneakpath_app::progress::Bar;
use sneakpath_app::project::config::Config;
use sneakpath_app::project::implementation::ImplementationArgs;
use sneakpath_app::project::options::{ModelArgs, MutationArgs};
use sneakpath_app::project::subject::Subject;
use sneakpath_app::project::suite_file;
use sneakpath_app::project::suite_file::Recipe;
use sneakpath_app::runs::store::Store;
use sneakpath_app::terminal::{DOUBTFUL, HEADING, Out};
use sneakpath_app::{files, goals};
use sneakpath_engine::{Criterion, Oracle, count_steps, generate};
use sneakpath_model::{Machine, counted, grouped};

/// Add tests that kill the mutants which a suite leaves alive
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sneakpath harden atm.sneak --suite mine.json -o stronger.json
  sneakpath harden atm.sneak --impl atm.py:Atm --mutate -o stronger.json")]
pub struct Harden {
    #[command(flatten)]
    model: ModelArgs,

    #[command(flatten)]
    implementation: ImplementationArgs,

    /// The suite to start from, whose tests are all kept [default: none; with --mutate, the default suite]
    #[arg(long)]
    suite: Option<PathBuf>,

    /// Write the stronger suite to this file, which may be the same
    #[arg(long, short, value_name = "SUITE")]
    output: PathBuf,

    #[command(flatten)]
    mutation: MutationArgs,

    #[command(flatten)]
    listing: Listing,

    /// Kill mutants of the code only by what this level compares [default: all that the model shows]
    #[arg(long, value_name = "LEVEL")]
    oracle: Option<Oracle>,

    /// Run every test on the mutants of the code again, and reuse no stored result
    #[arg(long)]
    fresh: bool,

    #[command(flatten)]
    code: CodeArgs,
}

impl Harden {
    pub fn run(self, matches: &ArgMatches, json: bool, out: &mut Out) -> Result<Status> {
        let project = self.model.open()?;
        let (model, config) = (&project.model, &project.config);
        let suite = self.suite.as_ref().or(config.suite.as_ref());
        let kind = output::guard_suite(&self.output, suite.cloned().as_slice(), true)?;
        let mutation = self.mutation(config, matches.get_one("jobs").copied())?;
        // Code needs some tests to show which of its mutants are hard.
        let criterion = if mutation.is_some() && suite.is_none() {
            Criterion::Default
        } else {
            Criterion::Mutants
        };
        let (criteria, settings) = ([criterion], self.mutation.settings(config));

        let bar = Bar::new();
        let space = project.explore(&criteria, &bar)?;
        let existing = match suite {
            Some(path) => suite_file::read(path, model)?.tests,
            None => Vec::new(),
        };
        let mut hardened = generate(&space, &criteria, &settings, &existing, &bar)?;
        let mut code = None;
        if let Some((mutation, subject)) = &mutation {
            let (machine, usual) =
                (Machine::new(model), self.implementation.settings(config, Some(model))?);
            let harness =
                mutation.model_tests(&machine, self.oracle.or(config.oracle), subject, usual)?;
            let (store, shards) = (Store::if_writable(config.folder())?, Shards::default());
            let unread: Vec<_> = suite.into_iter().chain([&self.output]).cloned().collect();
            let cell_cache =
                CellCache::new((store.as_ref(), &shards), self.fresh, mutation, &unread)?;
            let result = mutation.harden((&harness, &cell_cache), &space, &hardened.tests, &bar)?;
            hardened.tests.extend_from_slice(&result.tests);
            code = Some((mutation, result));
        } else if hardened.coverage.tally().total() == 0 {
            return Err(Error::Input("these operators make no mutant of this model".to_owned()));
        }
        drop(bar);

        let recipe = Recipe::generated("harden", &criteria, &settings, config.budget);
        suite_file::write(&self.output, model, &recipe.of_kind(kind), &hardened.tests)?;
        let added = &hardened.tests[existing.len()..];
        if json {
            let mut object = goals::as_json(&hardened);
            object["added"] = json!({ "tests": added.len(), "steps": count_steps(added) });
            if let Some((mutation, result)) = &code {
                object["code_mutants"] = code_as_json(mutation, result);
            }
            out.json(&object);
        } else {
            goals::show(out, &space, &hardened, self.listing);
            out.line(format!("of which new: {}", size(added)));
            code.iter().for_each(|(mutation, result)| self.show_code(out, mutation, result));
        }
        Ok(Status::Fine)
    }

    fn mutation(&self, config: &Config, jobs: Option<u16>) -> Result<Option<(Mutation, Subject)>> {
        match self.code.request(&self.mutation, config, jobs)? {
            None if self.implementation.is_given() => {
                Err(Error::Input("`harden` runs an implementation only with --mutate".to_owned()))
            }
            None => Ok(None),
            Some(request) => {
                let subject = self.implementation.subject_in(config)?;
                Ok(Some((Mutation::prepare(request, config, Some(&subject), &[])?, subject)))
            }
        }
    }

    fn show_code(&self, out: &mut Out, mutation: &Mutation, result: &Hardened) {
        let Hardened { tests, equivalent, not_viable, killed_before, killed_now, survivors } =
            result;
        let mutants = &mutation.mutants;
        out.line("");
        let counts =
            format!(": {} equivalent, {} not viable", grouped(*equivalent), grouped(*not_viable));
        out.labelled(HEADING, &counted(mutants.list.len(), "code mutant"), counts);
        out.line(format!("  {} killed by the model's tests", grouped(*killed_before)));
        if *killed_now > 0 {
            out.line(format!("  {} more by {}", grouped(*killed_now), size(tests)));
        }
        if !survivors.is_empty() {
            let why = ": perhaps equivalent, or outside what the model describes (`--budget` searches further)";
            out.labelled(DOUBTFUL, &counted(survivors.len(), "survivor"), why);
        }
        self.listing.show(out, survivors, |out, &mutant| {
            for change in mutants.changes_of(mutant) {
                let file = &mutants.files[change.file];
                let (path, line) = (
                    files::way(Path::new(""), &mutants.root.join(&file.path)),
                    file.line_of(change.range.start),
                );
                let [old, new] = [&file.text[change.range.clone()], &change.replacement]
                    .map(|text| text.lines().next().unwrap_or_default());
                let id = &mutants.list[mutant].id;
                out.line(format!(
                    "  {}:{line}  {} {id}: `{old}` -> `{new}`",
                    path.display(),
                    change.operator
                ));
            }
        });
    }
}

fn code_as_json(Mutation { mutants, .. }: &Mutation, result: &Hardened) -> serde_json::Value {
    json!({
        "total": mutants.list.len(),
        "equivalent": result.equivalent,
        "not_viable": result.not_viable,
        "killed_before": result.killed_before,
        "killed": result.killed_before + result.killed_now,
        "survivors": Vec::from_iter(result.survivors.iter().map(|&mutant| &mutants.list[mutant].id)),
    })
}
