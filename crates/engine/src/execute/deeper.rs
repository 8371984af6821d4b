//! Goes on testing after the short suite has passed, for as long as steps are cheap.

use std::time::Duration;

use super::experiments::FailingTrace;
use super::implementation::{Clock, Implementation};
use super::leftovers::Leftovers;
use super::trial::Trial;
use super::verdicts::RunError;
use super::visibility::Visibility;
use super::workers::{Until, run_chunk};
use crate::generate::deep::DeepTests;
use crate::{FaultTrace, Guarantee, Progress, StateSpace, Test};

/// The time is looked at after each chunk of tests, which is this fraction of the steps before it,
const CHUNK_GROWTH: usize = 16;
/// up to this.
const MAX_CHUNK_STEPS: usize = 4096;
const SPARE_PER_STEP: usize = 16;

/// How far to go.
#[derive(Clone, Copy)]
pub struct Effort<'a> {
    pub seed: u64,
    /// About how many steps there will be. The tests and their order depend on this and the seed
    /// alone, so that a run can be repeated.
    pub planned_steps: usize,
    pub max_steps: Option<usize>,
    /// The most that one wait may take, if the implementation waits in real time.
    pub longest_real_wait: Duration,
    pub stopwatch: &'a dyn Stopwatch,
}

impl Effort<'_> {
    /// What shrinking gets of the steps that were not needed. Only an implementation that has taken
    /// many has shown that they are cheap.
    pub(super) fn spare_steps(&self, reached: &Depth) -> usize {
        let unused = self.planned_steps.saturating_sub(reached.steps).max(self.planned_steps / 4);
        unused.min(reached.steps.saturating_mul(SPARE_PER_STEP))
    }
}

/// The engine itself knows no clock.
pub trait Stopwatch {
    /// Asked before each chunk, with the processor time of the implementation if that is known.
    fn has_time(&self, implementation: Option<Duration>) -> bool;
}

/// How far it went.
#[derive(Debug, Default)]
pub struct Depth {
    pub tests: usize,
    pub steps: usize,
    /// The steps of the longest test.
    pub longest: usize,
    /// The tests that came too near to the end of a real timer to have a verdict.
    pub unjudged: usize,
    pub ending: Ending,
    /// If a complete suite was among the tests, and passed with all that the model shows compared.
    pub guarantee: Option<Guarantee>,
    /// An error in the model that the exploration had not reached. The tests went round it.
    pub fault: Option<FaultTrace>,
}

/// What ended the deeper tests.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ending {
    Steps,
    #[default]
    Time,
    Failure,
    /// State seemed to outlive a test, so the failures that came of it do not count.
    Leftovers,
    /// The model allows few tests, and no new one turned up.
    Tests,
}

/// Stops at the first chunk in which tests fail, and also gives the shortest of those failures.
pub(super) fn go_deeper(
    trial: Trial<'_>,
    space: &StateSpace<'_>,
    short_suite: &[Test],
    implementation: &mut dyn Implementation,
    effort: Effort<'_>,
    visibility: &mut Visibility,
    progress: &dyn Progress,
) -> Result<(Depth, Option<FailingTrace>), RunError> {
    let (mut depth, mut failures) = (Depth::default(), Vec::new());
    if !effort.stopwatch.has_time(implementation.elapsed(Clock::Processor)) {
        return Ok((depth, None));
    }
    let limit = effort.max_steps.unwrap_or(usize::MAX);
    progress.begin("going deeper", effort.max_steps.map(|steps| steps as u64));
    let longest_wait = effort.longest_real_wait.as_millis() as i64;
    let longest_wait = implementation.properties().waits_in_real_time.then_some(longest_wait);
    let mut supply =
        DeepTests::new(space, short_suite, effort.seed, effort.planned_steps, longest_wait);

    let mut leftovers = Leftovers::default();
    depth.ending = loop {
        let goal = limit.min(depth.steps + (depth.steps / CHUNK_GROWTH).clamp(1, MAX_CHUNK_STEPS));
        let mut chunk = Vec::new();
        while depth.steps < goal
            && let Some(test) = supply.next()
        {
            depth.steps += test.cost();
            depth.longest = depth.longest.max(test.cost());
            chunk.push(test);
        }
        depth.tests += chunk.len();
        // In real time each goes alone, so that one which cannot be judged loses no other's verdict.
        for tests in chunk.chunks(if longest_wait.is_some() { 1 } else { usize::MAX }) {
            match run_chunk(trial, tests, Until::CrashOrHang, implementation, progress) {
                Ok(results) => {
                    leftovers.note(tests, &results.failures, implementation);
                    visibility.absorb(results.visibility);
                    failures.extend(results.failures.into_iter().flatten());
                }
                Err(RunError::Untimely(_)) => depth.unjudged += 1,
                Err(error) => return Err(error),
            }
        }
        match () {
            () if !failures.is_empty()
                && leftovers.explain(trial, short_suite, &failures, implementation)? =>
            {
                return Ok((Depth { ending: Ending::Leftovers, ..depth }, None));
            }
            () if !failures.is_empty() => break Ending::Failure,
            () if depth.steps < goal => break Ending::Tests,
            () if depth.steps >= limit => break Ending::Steps,
            () if !effort.stopwatch.has_time(implementation.elapsed(Clock::Processor)) => {
                break Ending::Time;
            }
            () => {}
        }
    };
    depth.guarantee = supply.guarantee().filter(|_| visibility.is_whole(trial.judge));
    depth.fault = supply.fault().cloned();
    Ok((depth, failures.into_iter().min_by_key(|trace| trace.steps.len())))
}
