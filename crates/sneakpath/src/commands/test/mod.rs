//! `sneakpath test`

mod cases;
mod effort;
mod failure;
mod keeping;
mod reach;
mod run;
mod typed;
mod uncompared;

use std::path::{Path, PathBuf};

use clap::ArgMatches;
use failure::Account;
use reach::Reach;
use run::Run;
use serde_json::json;
use sneakpath_app::error::{Error, Result, Status};
use sneakpath_app::messages::{Listing, size};
use sneakpath_app::project::flag_values::Amount;
use sneakpath_app::project::implementation::ImplementationArgs;
use sneakpath_app::project::options::{CriteriaArgs, ModelArgs};
use sneakpath_app::project::{Project, flag_values, secrets, suite_file};
use sneakpath_app::runs::junit;
use sneakpath_app::terminal::{BAD, GOOD, Out};
use sneakpath_app::{files, project, terminal};
use sneakpath_engine::{Criterion, Failure, Implementation, Oracle, Test, count_steps};
use sneakpath_model::{Machine, Model, counted};

/// Test an implementation against a model, and shrink what fails
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sneakpath test atm.sneak --impl atm.py:Atm
  sneakpath test atm.sneak --suite suite.json -- ./adapter --fast")]
pub struct TestCommand {
    #[command(flatten)]
    model: ModelArgs,

    #[command(flatten)]
    implementation: ImplementationArgs,

    /// Run this suite in place of a generated one; it can be repeated
    #[arg(long = "suite", value_name = "SUITE")]
    suites: Vec<PathBuf>,

    #[command(flatten)]
    criteria: CriteriaArgs,

    /// What to compare after each step: outputs, state, contracts or full [default: all that the
    /// model shows]
    #[arg(long, value_name = "LEVEL")]
    oracle: Option<Oracle>,

    /// How long to go on after the short suite: a time such as 30s or 5min, a count such as
    /// 100000steps, or 0 [default: about 2 s for a class, 3 s for a command or a server, and 0 for
    /// a page or with a named suite or criterion]
    #[arg(long, value_name = "AMOUNT", value_parser = flag_values::amount)]
    effort: Option<Amount>,

    /// Also write the verdicts as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    #[command(flatten)]
    listing: Listing,
}

pub enum Caller<'a> {
    Shell {
        jobs: Option<u16>,
    },
    /// The library, for the implementation that the configuration names.
    Library,
    /// The library, for an implementation in its own process.
    Owner(&'a mut dyn Implementation),
}

impl TestCommand {
    /// The command with only these arguments.
    pub fn with(
        model: Option<PathBuf>,
        suites: Vec<PathBuf>,
        criteria: Vec<Criterion>,
        oracle: Option<Oracle>,
        effort: Option<Amount>,
    ) -> Self {
        Self {
            model: ModelArgs { model, budget: None },
            implementation: ImplementationArgs::default(),
            suites,
            criteria: CriteriaArgs::only(criteria),
            oracle,
            effort,
            junit: None,
            listing: Listing::ALL,
        }
    }

    pub fn run(self, matches: &ArgMatches, json: bool, out: &mut Out) -> Result<Status> {
        let caller = Caller::Shell { jobs: matches.get_one("jobs").copied() };
        self.run_for(&self.model.open()?, caller, json, out)
    }

    pub fn run_for(
        &self,
        project: &Project,
        caller: Caller<'_>,
        json: bool,
        out: &mut Out,
    ) -> Result<Status> {
        let model = &project.model;
        let is_owner = matches!(caller, Caller::Owner(_));
        let is_kept = matches!(caller, Caller::Shell { .. });
        let replay = |file: &Path| match is_owner {
            true => format!(".suite({file:?})"),
            false => self.replay_command(file, self.implementation.words()),
        };
        let subject = (!is_owner).then(|| self.implementation.subject(project)).transpose()?;
        let run = self.execute(project, caller)?;
        let Run { suite, goals, verdicts, uncompared } = &run;
        let failed = verdicts.passed.iter().filter(|&&passed| !passed).count();
        let passed = verdicts.passed.len() - failed;
        let machine = Machine::new(model);
        let start = project::start(&machine)?;
        let reach = goals.map(|goals| Reach::of(&start, suite, goals));
        if failed == 0 && reach.as_ref().is_some_and(|reach| !reach.moves) {
            let why = "no transition fires in any test, so a pass would mean nothing; \
                `sneakpath check` and `sneakpath generate` show what cannot be reached";
            return Err(Error::Input(why.to_owned()));
        }

        let saved = save(model, &verdicts.failures);
        let screenshots = verdicts.failures.iter().zip(&saved);
        let screenshots =
            screenshots.map(|(failure, file)| save_screenshot(failure, file.as_ref()?));
        let screenshots = Vec::from_iter(screenshots);
        let accounts_with = |replay: &dyn Fn(&Path) -> String| {
            Vec::from_iter(verdicts.failures.iter().enumerate().map(|(index, failure)| {
                let suite = saved[index].as_deref().filter(|_| !failure.steps.is_empty());
                Account::new(model, failure, suite.map(replay), screenshots[index].clone())
            }))
        };
        let accounts = accounts_with(&replay);
        // Files get these, and every text of the implementation's passes through `secrets`.
        let outline = |file: &Path| self.replay_command(file, self.implementation.outline());
        let kept_accounts = accounts_with(&outline);
        let mut secrets = secrets::of_run(&project.config, subject.as_ref(), &[]);
        model.sources.iter().for_each(|source| secrets.allow(source.text()));
        saved.iter().flatten().for_each(|file| secrets.allow(&outline(file)));
        if is_kept {
            let traces = kept_accounts.iter().map(|account| account.as_trace(&start));
            keeping::keep(project, &run, traces.collect(), &secrets);
        }
        if json {
            let mut object = json!({
                "passed": passed,
                "failed": failed,
                "steps": count_steps(suite),
                "deeper": verdicts.depth.as_ref().map(effort::as_json),
                "not_compared": uncompared,
                "failures": accounts.iter().map(|each| each.as_json(&start)).collect::<Vec<_>>(),
            });
            reach.iter().for_each(|reach| reach.add_to(&mut object, model));
            out.json(&object);
        } else {
            reach.iter().for_each(|reach| reach.show(out, model, self.listing));
            self.listing.show(out, &accounts, |out, account| account.show(out));
            verdicts.depth.iter().for_each(|depth| effort::show(out, depth));
            let causes = counted(accounts.len(), "cause");
            match failed {
                0 => out.labelled(GOOD, "PASS", format!("  {}", size(suite))),
                1 if verdicts.deeper_test.is_some() => {
                    let rest = format!("; the short suite passed ({}); {causes}", size(suite));
                    out.labelled(BAD, "1 failed", format!(" in going deeper{rest}"));
                }
                _ => {
                    let counts = format!("{failed} failed, {passed} passed");
                    out.labelled(BAD, &counts, format!(" ({}); {causes}", size(suite)));
                }
            }
        }
        if let Some(path) = &self.junit {
            junit::write(
                path,
                cases::suite(model, &run, reach.as_ref(), &kept_accounts, &secrets),
            )?;
        }
        Ok(Status::finding_if(failed > 0))
    }

    /// The model is named as it was here, so that the same configuration applies.
    fn replay_command(&self, saved: &Path, implementation: Vec<String>) -> String {
        let mut words = vec!["sneakpath".to_owned(), "test".to_owned()];
        words.extend(self.model.model.iter().map(|model| model.display().to_string()));
        words.extend(["--suite".to_owned(), saved.display().to_string()]);
        words.extend(self.model.budget.iter().flat_map(|n| ["--budget".to_owned(), n.to_string()]));
        words.extend(self.oracle.iter().flat_map(|it| ["--oracle".to_owned(), it.to_string()]));
        words.extend(implementation);
        shlex::try_join(words.iter().map(String::as_str)).expect("no argument can hold a NUL")
    }
}

/// Saves each failure as a suite of its own. Without those files, the verdicts still stand.
fn save(model: &Model, failures: &[Failure]) -> Vec<Option<PathBuf>> {
    let mut saved = Vec::new();
    for failure in failures {
        let (asides, observing) = (failure.asides.clone(), failure.observing);
        let test = Test { asides, observing, ..Test::new(failure.steps.clone()) };
        match suite_file::save_failure(model, "test", test) {
            Ok(path) => saved.push(Some(path)),
            Err(error) => {
                if let Error::Input(why) = error {
                    terminal::warn(&format!("the failures are not saved for replay: {why}"));
                }
                break;
            }
        }
    }
    saved.resize(failures.len(), None);
    saved
}

fn save_screenshot(failure: &Failure, suite: &Path) -> Option<PathBuf> {
    let (png, path) = (failure.screenshot.as_ref()?, suite.with_extension("png"));
    if let Err(Error::Input(why)) = files::write(&path, |file| file.write_all(png)) {
        terminal::warn(&format!("a screenshot is not saved: {why}"));
        return None;
    }
    Some(path)
}
