//! How much a search may run.

use std::cell::Cell;
use std::time::{Duration, Instant};

use sneakpath_connect::calls::Script;
use sneakpath_mutate::{CallLab, Seen, Version};

use crate::Result;
use crate::search::Entry;

/// So many statements of the code cost about as much as sending one step.
const TICKS_IN_A_STEP: u64 = 10;
/// What a new process costs, in steps.
const RESTART: u64 = 5_000;

/// It counts steps, so that a run repeats. The clock is there for slow code.
pub struct Budget {
    steps: u64,
    time: Option<Duration>,
    start: Instant,
    /// Whether the user has asked for this much, so that it is used even where nothing new is found.
    pub(crate) is_to_be_spent: bool,
    spent: Cell<u64>,
    calls: Cell<u64>,
    losses: Cell<u32>,
    is_cut_short: Cell<bool>,
}

impl Budget {
    pub fn new(steps: Option<u64>, time: Option<Duration>, is_to_be_spent: bool) -> Self {
        Self {
            steps: steps.unwrap_or(u64::MAX),
            time,
            start: Instant::now(),
            is_to_be_spent,
            spent: Cell::default(),
            calls: Cell::default(),
            losses: Cell::default(),
            is_cut_short: Cell::default(),
        }
    }

    /// Those that were really made, on all versions.
    pub fn calls(&self) -> u64 {
        self.calls.get()
    }

    /// Whether the clock has ended the search, so that another run may go further.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short.get()
    }

    pub(crate) fn spent(&self) -> u64 {
        self.spent.get()
    }

    /// The processes that have hung or died.
    pub(crate) fn losses(&self) -> u32 {
        self.losses.get()
    }

    pub(crate) fn charge(&self, steps: u64) {
        self.spent.update(|it| it + steps);
    }

    pub(crate) fn is_left(&self) -> bool {
        self.has_used_less_than(1.0)
    }

    pub(crate) fn has_used_less_than(&self, share: f64) -> bool {
        if self.spent() as f64 >= self.steps as f64 * share {
            return false;
        }
        let is_late = self.time.is_some_and(|it| self.start.elapsed() >= it.mul_f64(share));
        self.is_cut_short.update(|it| it | is_late);
        !is_late
    }

    /// Runs the scripts even if nothing is left, since what was found has to be finished.
    pub fn run(
        &self,
        lab: &mut CallLab<'_>,
        version: Version,
        scripts: &[&Script],
    ) -> Result<Vec<Seen>> {
        let all = lab.run(version, scripts)?;
        for seen in &all {
            let steps = seen.run.results.len() as u64;
            let restart = if seen.loss.is_some() { RESTART } else { 0 };
            self.charge(1 + steps + seen.trace.ticks / TICKS_IN_A_STEP + restart);
            self.losses.update(|it| it + u32::from(seen.loss.is_some()));
            self.calls.update(|it| it + steps);
        }
        Ok(all)
    }

    /// All its steps count as its body.
    pub(crate) fn on_original(&self, lab: &mut CallLab<'_>, script: Script) -> Result<Entry> {
        let seen = self.run(lab, Version::Original, &[&script])?.pop().unwrap_or_default();
        let body = script.len();
        Ok(Entry::new(script, body, seen))
    }
}
