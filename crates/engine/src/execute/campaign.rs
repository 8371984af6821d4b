//! One run: a suite's own tests, deeper ones if those pass, and then the study of what failed.

use sneakpath_model::Machine;

use super::deeper::{Effort, go_deeper};
use super::experiments::FailingTrace;
use super::implementation::Implementation;
use super::judge::{Judge, Oracle};
use super::simulation::Simulation;
use super::study::{Study, study, unstudied};
use super::trial::Trial;
use super::verdicts::{RunError, Verdicts};
use super::workers::{Helpers, Results, run_suite};
use crate::{Progress, StateSpace, Test, count_steps};

/// How a suite is run.
#[derive(Clone, Copy, Default)]
pub struct RunOptions<'h, 'e> {
    /// With none, all that the model shows is compared.
    pub oracle: Option<Oracle>,
    pub helpers: Option<Helpers<'h>>,
    /// With none, only the suite runs.
    pub effort: Option<Effort<'e>>,
}

/// Helpers share the suite's own tests. All else happens on `implementation` alone, which is closed
/// in the end.
pub fn run_tests(
    space: &StateSpace<'_>,
    tests: &[Test],
    implementation: &mut dyn Implementation,
    RunOptions { oracle, helpers, effort }: RunOptions<'_, '_>,
    progress: &dyn Progress,
) -> Result<Verdicts, RunError> {
    let last = tests.iter().rposition(|test| !test.steps.is_empty()).ok_or(RunError::NoSteps)?;
    let machine = Machine::new(space.model());
    let start = Simulation::start(&machine)
        .map_err(|_| RunError::Refused("the model meets an error as it starts".to_owned()))?;
    let judge = Judge::new(space.model(), oracle);
    let trial = Trial { start: &start, judge: &judge };

    progress.begin("testing", Some(count_steps(tests) as u64));
    let Results { failures, mut visibility, absence, workers_interfered, bad_exit } =
        run_suite(trial, tests, implementation, helpers, progress)?;
    // A test that fails early may not have come to where there is something to compare.
    if visibility.is_blind() && failures.iter().all(Option::is_none) {
        let level = oracle.filter(|&level| level < Oracle::Full);
        return Err(level.map_or(RunError::NothingToCompare, RunError::NothingAtLevel));
    }
    let mut passed: Vec<_> = failures.iter().map(Option::is_none).collect();
    let (mut depth, mut deeper_failure, mut spare_steps) = (None, None, 0);
    if let Some(effort) = effort.filter(|_| !passed.contains(&false)) {
        let (reached, failure) =
            go_deeper(trial, space, tests, implementation, effort, &mut visibility, progress)?;
        spare_steps = effort.spare_steps(&reached);
        (depth, deeper_failure) = (Some(reached), failure);
    }
    let deeper_test = deeper_failure.as_ref().map(FailingTrace::as_test);
    passed.extend(deeper_test.iter().map(|_| false));

    let all: Vec<_> = tests.iter().chain(&deeper_test).collect();
    let failures = failures.into_iter().chain(deeper_failure.map(Some)).collect();
    let Study { mut failures, shortfall } =
        study(trial, space, &all, failures, spare_steps, implementation, progress)?;
    // One long test shows one mistake in many places, so only its plainest form is told.
    if deeper_test.is_some() {
        failures.truncate(1);
    }

    if let Some(error) = implementation.close().err().or(bad_exit) {
        let trace = FailingTrace::at_end(&tests[last].steps, tests[last].observing, error)?;
        failures.push(unstudied(&start, trace, last));
        passed[last] = false;
    }
    if let Some(depth) = depth.as_mut().filter(|_| !failures.is_empty()) {
        depth.guarantee = None;
    }
    let unseen = visibility.unseen(&judge);
    Ok(Verdicts {
        passed,
        depth,
        deeper_test,
        failures,
        shortfall,
        unseen,
        absence,
        workers_interfered,
    })
}
