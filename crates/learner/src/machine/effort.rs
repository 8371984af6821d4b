//! How much testing a hypothesis gets.
//!
//! The amount is counted in steps, so a run repeats. Time and the user's limits only cut it down.

use std::ops::AddAssign;
use std::time::Duration;

use super::{Allowance, Machine};

#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// Where steps are slow, about how long random tests of one hypothesis go on. The complete
    /// suites may take as long again.
    pub patience: Duration,
    /// Learning ends beyond this, since an implementation with a counter has no end of states.
    pub most_states: usize,
}

impl Default for Effort {
    fn default() -> Self {
        Self { patience: Duration::from_secs(60), most_states: 1000 }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cost {
    pub steps: u64,
    pub resets: u64,
}

impl Cost {
    pub fn of(word: &[usize]) -> Self {
        Self { steps: word.len() as u64, resets: 1 }
    }

    pub fn total(self) -> u64 {
        self.steps + self.resets
    }

    /// Whether it would take less than `time`, and stay within the user's limits.
    pub fn fits(self, allowance: &Allowance, time: Duration) -> bool {
        let seconds = allowance.step.as_secs_f64() * self.steps as f64
            + allowance.reset.as_secs_f64() * self.resets as f64;
        // The means leave out the learner's own work.
        let time = allowance.time_left.map_or(time, |left| time.min(left / 2));
        seconds <= time.as_secs_f64() && allowance.steps_left.is_none_or(|left| self.steps <= left)
    }
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        self.steps += other.steps;
        self.resets += other.resets;
    }
}

/// What finding states has cost, in earlier runs too.
#[derive(Clone, Copy, Default)]
pub(super) struct History {
    /// All since the last new state or transition.
    pub quiet: Cost,
    /// The longest that it was quiet before a state was found after all.
    hardest: u64,
}

impl History {
    pub fn found_state(&mut self) {
        self.hardest = self.hardest.max(self.quiet.total());
        self.start_over();
    }

    pub fn start_over(&mut self) {
        self.quiet = Cost::default();
    }
}

/// The cost of the tests that a hypothesis has to pass.
#[derive(Clone, Copy)]
pub(super) struct Quota {
    /// However slow a step is.
    least: u64,
    /// Where steps are cheap: for random tests, and again for complete suites.
    pub full: u64,
    pub patience: Duration,
}

impl Quota {
    pub fn of(hypothesis: &Machine, history: &History, effort: Effort) -> Self {
        let transitions = (hypothesis.states() * hypothesis.inputs()) as u64;
        Self {
            least: (200 + 30 * transitions).max(3 * history.hardest),
            full: (30_000 + 600 * transitions).max(12 * history.hardest),
            patience: effort.patience,
        }
    }

    /// Whether random tests can end. They leave half of what the user allows to the suites.
    pub fn is_met(&self, quiet: Cost, allowance: &Allowance) -> bool {
        quiet.total() >= self.full
            || (quiet.total() >= self.least && !quiet.fits(allowance, self.patience))
    }
}
