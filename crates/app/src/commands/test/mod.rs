//! `sneakpath test`: an implementation's verdicts against a model, with what fails shrunk.

mod account;
mod cases;
mod deeper;
mod effort;
mod exchange;
mod failure;
mod keeping;
mod online;
mod reach;
mod request;
mod run;
mod typed;
mod uncompared;

use std::path::PathBuf;

pub use deeper::DeeperTests;
pub use failure::{LABEL as FAILURE_LABEL, TestFailure};
pub use reach::{LeftGoal, Reach};
pub use request::{Caller, Request};
use serde::Serialize;
use sneakpath_engine::{Failure, Simulation, count_steps};
use sneakpath_model::Machine;
use uncompared::Uncompared;

use super::parts::{CommandResult, Context};
use crate::error::{Error, Result, Status};
use crate::project::{self, Project, secrets};
use crate::runs::junit;
use crate::runs::setup::Setup;

#[derive(Serialize)]
pub struct Tested {
    pub passed: usize,
    /// A deeper test that failed counts too.
    pub failed: usize,
    /// Of the short suite.
    pub steps: usize,
    pub deeper: Option<DeeperTests>,
    not_compared: Vec<Uncompared>,
    /// One for each cause.
    pub failures: Vec<TestFailure>,
    /// Only where tests were generated.
    #[serde(flatten)]
    pub reach: Option<Reach>,
    /// Of the short suite.
    #[serde(skip)]
    pub tests: usize,
    #[serde(skip)]
    pub has_failed_deeper: bool,
    #[serde(skip)]
    junit: Option<(PathBuf, junit::Suite)>,
}

impl CommandResult for Tested {
    fn conclude(self) -> Result<Status> {
        self.junit.map_or(Ok(()), |(path, suite)| junit::write(&path, [suite]))?;
        Ok(Status::finding_if(self.failed > 0))
    }
}

pub fn run(request: Request, Context { jobs, progress }: Context) -> Result<Tested> {
    run_for(Caller::Shell { jobs }, &request, &request.model.open(progress)?)
}

/// The same for any caller, on a project that is open.
pub fn run_for(caller: Caller<'_>, request: &Request, project: &Project) -> Result<Tested> {
    let model = &project.model;
    let is_owner = matches!(caller, Caller::Owner(_));
    let is_stored = matches!(caller, Caller::Shell { .. });
    let subject = (!is_owner).then(|| request.implementation.subject(project)).transpose()?;
    let run = request.execute(project, caller)?;
    let verdicts = &run.verdicts;
    let failed = verdicts.passed.iter().filter(|&&passed| !passed).count();
    let machine = Machine::new(model);
    let start = project::starts(&machine)?.swap_remove(0);
    let reach = run.goals.map(|goals| Reach::of(&start, &run.suite, goals));
    let reach = reach
        .or_else(|| run.online.as_ref().map(|(goals, moves)| Reach::online(model, goals, *moves)))
        .map(|reach| reach.within(run.handle_limit.clone()));
    if failed == 0 && reach.as_ref().is_some_and(|reach| !reach.moves) {
        let why = "no transition fires in any test, so a pass would mean nothing; \
            `sneakpath check` and `sneakpath generate` show what cannot be reached";
        return Err(Error::Input(why.to_owned()));
    }

    let mut failures = saved_for_replay(&verdicts.failures, &start, request, project, is_owner);
    // Every text of the implementation's passes through these on its way into a file.
    let mut secrets = secrets::of_run(&project.config, subject.as_ref(), &[]);
    model.sources.iter().for_each(|source| secrets.allow(source.text()));
    failures.iter().flat_map(|it| &it.kept_replay).for_each(|command| secrets.allow(command));
    failures.iter_mut().for_each(|failure| failure.exchange.hide(&secrets));
    if is_stored {
        let both = failures.iter().zip(&verdicts.failures);
        let traces = both.map(|(told, failure)| told.as_trace(failure, &start));
        let Project { config, .. } = project;
        let setup = Setup {
            implementation: subject.map(|it| secrets::subject_label(&it, config.folder())),
            oracle: request.oracle.or(config.oracle).map(|level| level.to_string()),
            ..Setup::default()
        };
        keeping::keep(project, setup, &run, traces.collect(), &secrets);
    }
    let cases = |path| (path, cases::suite(model, &run, reach.as_ref(), &failures, &secrets));
    let junit = request.junit.clone().map(cases);
    Ok(Tested {
        passed: verdicts.passed.len() - failed,
        failed,
        steps: count_steps(&run.suite),
        deeper: verdicts.depth.as_ref().map(DeeperTests::from),
        not_compared: run.uncompared,
        failures,
        reach,
        tests: run.suite.len(),
        has_failed_deeper: verdicts.deeper_test.is_some(),
        junit,
    })
}

/// Saves each failure's steps and screenshot, and tells of it with the way to run it again.
fn saved_for_replay(
    failures: &[Failure],
    start: &Simulation<'_>,
    request: &Request,
    project: &Project,
    is_owner: bool,
) -> Vec<TestFailure> {
    let saved = keeping::save_failures(project, failures);
    let tell = |(failure, suite): (&Failure, Option<PathBuf>)| {
        let mut told = TestFailure::of(failure, start);
        let Some(suite) = suite else { return told };
        let screenshot = keeping::save_screenshot(failure, &suite, project.progress);
        told.screenshot = screenshot.map(|path| path.display().to_string());
        if !failure.steps.is_empty() {
            told.replay = Some(match is_owner {
                true => format!(".suite({suite:?})"),
                false => request.replay_command(&suite, request.implementation.words()),
            });
            told.kept_replay =
                Some(request.replay_command(&suite, request.implementation.outline()));
        }
        told
    };
    failures.iter().zip(saved).map(tell).collect()
}
