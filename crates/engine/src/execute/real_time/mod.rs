//! Tests on an implementation whose timers run in real time.
//!
//! In the model, steps take no time and a wait hits a timer's end to the millisecond. Really they
//! do neither. So the `timeline` says what has to come before what, the `pacer` ends each wait well
//! clear of the timers' ends, and a failure counts only if all did come in that order.

mod pacer;
#[cfg(test)]
mod tests;
mod timeline;

use sneakpath_model::Stimulus;

pub(super) use self::pacer::Pacer;
use self::timeline::Timeline;
use super::experiments::FailingTrace;
use super::implementation::Implementation;
use super::judge::Notes;
use super::simulation::Simulation;
use super::trial::{Replies, Trial};
use super::verdicts::RunError;
use crate::Observing;
use crate::shorten::last_visits;

/// How often the same steps may fail with a step too near to a timer's end, before they are given up.
const MAX_ATTEMPTS: usize = 5;

impl Trial<'_> {
    pub(super) fn run_in_real_time(
        self,
        steps: &[Stimulus],
        observing: Observing,
        implementation: &mut dyn Implementation,
        notes: &mut Notes,
    ) -> Result<Option<FailingTrace>, RunError> {
        let (mut steps, mut latency) = (steps.to_vec(), 0.0);
        let (mut attempts, mut has_failed_in_time) = (0, false);
        loop {
            let timeline = Timeline::of(self.start, &steps);
            let mut pacer = Pacer::new(&timeline, latency);
            let replies = Replies::Live(&mut *implementation);
            let trace = match self.walk(&steps, observing, replies, Some(&mut pacer), notes)? {
                Some(trace) if trace.is_doubtful() => trace,
                outcome => return Ok(outcome),
            };
            latency = pacer.latency();
            let Some(untimely) = pacer.first_untimely_step() else {
                // On a busy machine a timer may go off late, which nothing here can measure.
                if has_failed_in_time || !timeline.has_timeout_by(trace.steps.len()) {
                    return Ok(Some(trace));
                }
                has_failed_in_time = true;
                continue;
            };
            attempts += 1;
            // Twice is no chance: there are more steps than fit before the timer's end.
            let (before, after) = steps.split_at(untimely - 1);
            let route = without_loops(self.start, before);
            if attempts > 1 && route.len() < before.len() {
                (steps, attempts) = ([&route, after].concat(), 1);
            } else if attempts == MAX_ATTEMPTS {
                let shown = self.start.model().show_steps(&steps[..untimely]);
                return Err(RunError::Untimely(format!(
                    "a test could not be judged in real time: in each attempt, the last of these \
                     steps came too near to a timer's end: {shown}\n\
                     Make the timers longer, or give `wait` a way to move the server's clock"
                )));
            }
        }
    }
}

/// Fewer steps to the same configuration: none that only lead back to an earlier one.
fn without_loops(start: &Simulation<'_>, steps: &[Stimulus]) -> Vec<Stimulus> {
    let Some(stages) = start.along(steps) else { return steps.to_vec() };
    let last_visits = last_visits(stages.iter().map(Simulation::config));
    let (mut route, mut at) = (Vec::new(), last_visits[0]);
    while let Some(step) = steps.get(at) {
        route.push(step.clone());
        at = last_visits[at + 1];
    }
    route
}
