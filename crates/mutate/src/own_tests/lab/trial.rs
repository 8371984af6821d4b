//! One mutant on one bench: its first run, and the runs that show whether a failure repeats.

use std::collections::{BTreeMap, BTreeSet};
use std::slice;

use sneakpath_connect::mutant_switch::Orders;
use sneakpath_engine::{Cause, Cell};
use sneakpath_process::BuildError;
use tracing::debug;

use super::OwnLab;
use super::bench::{Bench, Sitting, Task, Unit};
use super::columns::Verdicts;
use super::usual::Times;
use crate::harness::{Verdict, tick_limit};

const OUT_OF_MEMORY: [&str; 3] = ["MemoryError", "out of memory", "GiB of memory"];
/// How often a failure must repeat once its test has been seen to fail by chance.
const REPEATS_OF_A_SUSPECT: usize = 6;

pub(super) struct Trial<'a> {
    pub lab: &'a OwnLab<'a>,
    pub bench: &'a mut Bench,
    pub times: &'a Times,
    /// The changes to switch on. A plain edit has none.
    pub active: &'a [usize],
    /// Their sites, or for a plain edit the statements around it, if those are known.
    pub probes: Option<&'a [usize]>,
}

/// A cell for each test.
pub(super) struct Finding {
    pub cells: Vec<Cell>,
    /// Whether the mutant did nothing but pass a limit. Probes make code slow, so only a plain edit can
    /// tell whether it hangs.
    pub is_stalled: bool,
}

/// What one run has shown, by the numbers of the tests.
#[derive(Default)]
struct Outcome {
    failures: Verdicts,
    /// Those of `failures` that a plain edit would have too: all but a woven copy's stalls.
    firm: BTreeSet<usize>,
    passes: BTreeMap<usize, Cell>,
    has_overrun: bool,
}

impl Outcome {
    /// Whether another worker may be why it failed, by taking its port.
    fn wants_a_port(&self) -> bool {
        self.failures.values().any(|verdict| {
            matches!(verdict, Verdict::Failed { why, .. }
                if why.contains("EADDRINUSE") || why.to_lowercase().contains("address already in use"))
        })
    }
}

impl Trial<'_> {
    /// `units` is `None` for all.
    pub fn finding(&mut self, units: Option<&[Unit]>) -> Result<Finding, BuildError> {
        let shared = self.lab.machine.read();
        let mut outcome = self.run(units, false)?;
        if !outcome.firm.is_empty()
            && (outcome.wants_a_port() || !self.repeats(&outcome, units.is_some())?)
        {
            drop(shared);
            outcome = self.run_alone(&outcome)?;
        }
        let cell = |test| match outcome.failures.get(&test) {
            Some(&Verdict::Failed { step, cause, .. }) => Cell::Killed { step, cause },
            _ => outcome.passes.get(&test).copied().unwrap_or(Cell::NotReached),
        };
        Ok(Finding {
            cells: (0..self.lab.baseline.columns.len()).map(cell).collect(),
            is_stalled: outcome.firm.is_empty()
                && (outcome.has_overrun || !outcome.failures.is_empty()),
        })
    }

    /// Of all tests.
    pub fn cells(&mut self) -> Result<Vec<Cell>, BuildError> {
        Ok(self.finding(None)?.cells)
    }

    /// Whether any test fails, on one run.
    pub fn fails(&mut self) -> Result<bool, BuildError> {
        let _shared = self.lab.machine.read();
        Ok(!self.run(None, true)?.failures.is_empty())
    }

    /// Runs the quickest unit with a trusted failure again, or all tests if none can be chosen.
    fn repeats(&mut self, first: &Outcome, can_select: bool) -> Result<bool, BuildError> {
        let (lab, columns) = (self.lab, &self.lab.baseline.columns);
        let ranks = first.firm.iter().map(|&test| {
            let (unit, is_suspect) = (columns.unit_of(test), lab.suspects().contains(&test));
            let Unit { part, name } = &columns.units[unit];
            (is_suspect, self.times.usual(*part, Some(slice::from_ref(name))), unit)
        });
        let Some((is_suspect, _, unit)) = ranks.min() else { return Ok(false) };
        let unit = can_select.then(|| slice::from_ref(&columns.units[unit]));
        // A test that loops for ever must not hide the one that is to fail again.
        let may_stop_early = first.firm.len() == first.failures.len();
        for _ in 0..if is_suspect { REPEATS_OF_A_SUSPECT } else { 1 } {
            if self.run(unit, may_stop_early)?.firm.is_disjoint(&first.firm) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// For a failure that did not repeat: it may need other units, or be due to another worker, or to
    /// chance. So all tests run with no other worker, until they pass or a failure has repeated.
    fn run_alone(&mut self, first: &Outcome) -> Result<Outcome, BuildError> {
        debug!("a failure did not repeat, so all tests run again with no other worker");
        let lab = self.lab;
        let _alone = lab.machine.write();
        let mut last = self.run(None, false)?;
        if !first.wants_a_port() {
            lab.suspects().extend(first.firm.difference(&last.firm));
        }
        for _ in 0..REPEATS_OF_A_SUSPECT {
            if last.firm.is_empty() {
                break;
            }
            let before = std::mem::replace(&mut last, self.run(None, false)?);
            let mut suspects = lab.suspects();
            suspects.extend(before.firm.difference(&last.firm));
            if before.firm.intersection(&last.firm).any(|test| !suspects.contains(test)) {
                break;
            }
        }
        Ok(last)
    }

    fn run(&mut self, units: Option<&[Unit]>, may_stop_early: bool) -> Result<Outcome, BuildError> {
        let limit = tick_limit(self.lab.baseline.reach.ticks);
        let (lab, times, active) = (self.lab, self.times, self.active);
        let watched = self.probes.filter(|_| !active.is_empty()).unwrap_or_default();
        let patience = &|part, units: Option<&[String]>| times.patience(part, units, lab.crowding);
        let (mut outcome, mut units) = (Outcome::default(), units.map(<[Unit]>::to_vec));
        loop {
            let orders = Orders { limit, active, watched, ..Orders::default() };
            let sittings = self.bench.run(&Task {
                units: units.as_deref(),
                orders,
                patience,
                may_stop_early,
            })?;
            let left = Vec::from_iter(sittings.iter().flat_map(|it| self.note(it, &mut outcome)));
            if left.is_empty() || may_stop_early || !lab.baseline.can_select {
                return Ok(outcome);
            }
            units = Some(left);
        }
    }

    /// Gives the units that are still to run.
    fn note(&self, sitting: &Sitting, outcome: &mut Outcome) -> Vec<Unit> {
        let (columns, reach) = (&self.lab.baseline.columns, &self.lab.baseline.reach);
        let reaches = |test| self.probes.is_none_or(|probes| reach.by_test(columns, test, probes));
        let ((verdicts, left), traces) =
            (columns.verdicts(sitting, &reaches), columns.traces(sitting));
        outcome.has_overrun |= sitting.all_traces().any(|trace| trace.overran);
        for (test, verdict) in verdicts {
            if let Verdict::Failed { cause, why, .. } = &verdict {
                // A runtime limits memory too, and more tightly than a plain edit is limited.
                let is_stall = matches!(cause, Cause::Endless | Cause::Hang)
                    || OUT_OF_MEMORY.iter().any(|it| why.contains(it));
                outcome.firm.extend((self.active.is_empty() || !is_stall).then_some(test));
                outcome.failures.insert(test, verdict);
            } else if reaches(test) {
                let sites = self.probes.filter(|_| !self.active.is_empty());
                let sites = sites.filter(|sites| !reach.around(columns.unit_of(test), sites));
                let seen = |site| match traces.get(&test)?.hits.get(&site) {
                    Some(hits) => hits.whole().map(Some),
                    None => Some(None),
                };
                let usual = &reach.coverage.tests[test];
                outcome.passes.insert(
                    test,
                    usual.infection(sites.unwrap_or_default(), self.lab.probes(), seen),
                );
            }
        }
        left.into_iter().map(|unit| columns.units[unit].clone()).collect()
    }
}
