//! Finds the step at which the implementation most likely went astray.
//!
//! A wrong target state shows only at a later step, and at a different one in each test. If the
//! last steps pass after another route to the same configuration, the mistake lies before them.

use super::culprit::Culprit;
use super::experiments::{Experiment, Experiments, FailingTrace, Kind};
use super::shrink::shrink;
use crate::shorten::replaced;
use crate::{Observing, StateSpace};

/// A failure is flaky unless it comes back this many times out of as many.
const REPEATS: usize = 3;
/// How many steps before the failing one are suspected.
const MAX_SUSPECTS: usize = 32;
/// How many single steps are tried as a quicker way to show a wrong state.
const MAX_REVEALS: usize = 64;

pub(super) struct Diagnosis {
    pub trace: FailingTrace,
    pub cause: Culprit,
    /// How many steps it takes to pass the cause: all of them, unless the failure shows late.
    pub cause_after: usize,
    pub flaky: bool,
}

impl Diagnosis {
    /// Failures with the same key are reported as one.
    pub fn key(&self) -> (Culprit, Kind) {
        let shows_late = self.cause_after < self.trace.steps.len();
        (self.cause, if shows_late { Kind::Wrong } else { self.trace.kind() })
    }
}

/// Shrinks a failure and names its cause. Also gives the other failures that turned up.
pub(super) fn diagnose(
    experiments: &mut Experiments<'_>,
    space: &StateSpace<'_>,
    original: &FailingTrace,
) -> (Diagnosis, Vec<FailingTrace>) {
    // Most failures do not need their observers left unread, and are plainer without that.
    experiments.observing = Observing::EachStep;
    let observed =
        (original.observing == Observing::AtEnd).then(|| experiments.probe(&original.steps));
    let original = match &observed {
        Some(Experiment::Failed(observed)) => observed,
        _ => original,
    };
    experiments.observing = original.observing;
    let (trace, mut strays) = shrink(experiments, space, original.clone());
    let repeats = match trace.kind() {
        // A hang that shrank has already come back.
        Kind::Hang => usize::from(trace.steps == original.steps),
        _ => REPEATS,
    };
    let flaky = (0..repeats).any(|_| match experiments.repeat(&trace.steps) {
        Experiment::Passed => true,
        Experiment::Failed(again) => again.steps.len() != trace.steps.len(),
        Experiment::NotRun => false,
    });
    let has_suspects = !flaky && trace.culprit != Culprit::End;
    let astray =
        has_suspects.then(|| first_wrong_step(experiments, space, &trace, &mut strays)).flatten();
    let (cause_after, cause) = astray.unwrap_or((trace.steps.len(), trace.culprit));
    (Diagnosis { trace, cause, cause_after, flaky }, strays)
}

fn first_wrong_step(
    experiments: &mut Experiments<'_>,
    space: &StateSpace<'_>,
    trace: &FailingTrace,
    strays: &mut Vec<FailingTrace>,
) -> Option<(usize, Culprit)> {
    let steps = &trace.steps;
    let stages = experiments.start.along(steps)?;
    let first = steps.len().saturating_sub(MAX_SUSPECTS).max(1);
    let taken = (first..steps.len()).find(|&taken| {
        let route = space.route_to(stages[taken].config()).filter(|route| *route != steps[..taken]);
        route.is_some_and(|route| {
            matches!(experiments.probe(&replaced(steps, 0..taken, &route)), Experiment::Passed)
        })
    })?;
    // Then any of the steps before may be to blame, or their number, as where a counter wraps.
    if taken == first && first > 1 {
        return None;
    }
    if steps.len() > taken + 1 && trace.kind() != Kind::Hang {
        let reveals = stages[taken].next_stimuli().into_iter().take(MAX_REVEALS);
        let mut outcomes =
            reveals.map(|step| experiments.probe(&[&steps[..taken], &[step]].concat()));
        strays.extend(outcomes.find_map(|outcome| match outcome {
            Experiment::Failed(sooner) => Some(sooner),
            Experiment::Passed | Experiment::NotRun => None,
        }));
    }
    Some((taken, stages[taken].site()))
}
