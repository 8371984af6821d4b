//! One mutant on one bench: its first run, and the runs that show whether a failure repeats.

use std::collections::BTreeMap;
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

/// A test that passes the usual limit of ticks gets this many times as many, and so many more,
/// since a mutant that is only slow is not killed.
const LAST_TICK_FACTOR: u64 = 100;
const LAST_TICK_MARGIN: u64 = 50_000_000;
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

/// What one run has shown, by the numbers of the tests.
#[derive(Default)]
struct Outcome {
    failures: Verdicts,
    passes: BTreeMap<usize, Cell>,
    has_overrun: bool,
}

impl Outcome {
    /// The failures that no limit of ticks has caused.
    fn firm_failures(&self) -> impl Iterator<Item = (usize, &str)> {
        self.failures.iter().filter_map(|(&test, verdict)| match verdict {
            Verdict::Failed { cause, why, .. } if *cause != Cause::Endless => {
                Some((test, why.as_str()))
            }
            _ => None,
        })
    }

    /// Whether another worker may be why it failed, by taking its port or its core.
    fn may_be_crowded_out(&self) -> bool {
        self.failures.values().any(|verdict| match verdict {
            Verdict::Failed { cause: Cause::Hang, .. } => true,
            Verdict::Failed { why, .. } => is_about_a_port(why),
            Verdict::Passed => false,
        })
    }
}

fn is_about_a_port(failure: &str) -> bool {
    failure.contains("EADDRINUSE") || failure.to_lowercase().contains("address already in use")
}

impl Trial<'_> {
    /// A cell for each test. `units` is `None` for all.
    pub fn cells(&mut self, units: Option<&[Unit]>) -> Result<Vec<Cell>, BuildError> {
        let outcome = self.repeated_outcome(units)?;
        let cell = |test| match outcome.failures.get(&test) {
            Some(&Verdict::Failed { step, cause, .. }) => Cell::Killed { step, cause },
            _ => outcome.passes.get(&test).copied().unwrap_or(Cell::NotReached),
        };
        Ok((0..self.lab.baseline.columns.len()).map(cell).collect())
    }

    /// Whether any test fails, on one run.
    pub fn fails(&mut self) -> Result<bool, BuildError> {
        let _shared = self.lab.machine.read();
        Ok(!self.run(None, 0, true)?.failures.is_empty())
    }

    fn repeated_outcome(&mut self, units: Option<&[Unit]>) -> Result<Outcome, BuildError> {
        let lab = self.lab;
        let limit = tick_limit(lab.baseline.reach.ticks);
        let last_limit = LAST_TICK_FACTOR * limit + LAST_TICK_MARGIN;
        let shared = lab.machine.read();
        let mut first = self.run(units, limit, false)?;
        if first.failures.is_empty() && first.has_overrun {
            first = self.run(units, last_limit, false)?;
            if first.failures.is_empty() && first.has_overrun {
                // A test that expects a failure takes the runtime's exit for one. A plain edit tells.
                let tool = self.bench.command(0);
                return Err(BuildError::Failed { tool, output: "it does not end".to_owned() });
            }
        }
        if first.failures.is_empty() {
            return Ok(first);
        }
        let wants_a_port = first.firm_failures().any(|(_, why)| is_about_a_port(why));
        let is_firm = first.firm_failures().next().is_some();
        if !wants_a_port
            && self.repeats(&first, units.is_some(), if is_firm { limit } else { last_limit })?
        {
            return Ok(first);
        }
        drop(shared);

        debug!("a failure did not repeat, so all tests run again with no other worker");
        let _alone = lab.machine.write();
        let second = self.run(None, last_limit, false)?;
        if !first.may_be_crowded_out() {
            let by_chance =
                first.firm_failures().filter(|(it, _)| !second.failures.contains_key(it));
            lab.suspects().extend(by_chance.map(|(test, _)| test));
        }
        for _ in 0..if second.failures.is_empty() { 0 } else { REPEATS_OF_A_SUSPECT } {
            let again = self.run(None, last_limit, false)?;
            if again.failures.is_empty() {
                lab.suspects().extend(second.firm_failures().map(|(test, _)| test));
                return Ok(again);
            }
            if second
                .failures
                .keys()
                .any(|it| again.failures.contains_key(it) && !lab.suspects().contains(it))
            {
                break;
            }
        }
        Ok(second)
    }

    /// Runs the quickest unit with a trusted failure again, or all tests if none can be chosen.
    fn repeats(
        &mut self,
        first: &Outcome,
        can_select: bool,
        limit: u64,
    ) -> Result<bool, BuildError> {
        let (lab, columns) = (self.lab, &self.lab.baseline.columns);
        let firm = Vec::from_iter(first.firm_failures().map(|(test, _)| test));
        let candidates =
            if firm.is_empty() { first.failures.keys().copied().collect() } else { firm.clone() };
        let rank = |&test: &usize| {
            let Unit { part, name } = &columns.units[columns.unit_of(test)];
            (lab.suspects().contains(&test), self.times.usual(*part, Some(slice::from_ref(name))))
        };
        let Some(chosen) = candidates.into_iter().min_by_key(rank) else { return Ok(false) };
        let unit = can_select.then(|| slice::from_ref(&columns.units[columns.unit_of(chosen)]));
        let is_suspect = rank(&chosen).0;
        for _ in 0..if is_suspect { REPEATS_OF_A_SUSPECT } else { 1 } {
            // A test that loops for ever must not hide the one that is to fail again.
            let again =
                self.run(unit, limit, firm.is_empty() || firm.len() == first.failures.len())?;
            let fails_again = match firm.is_empty() {
                true => !again.failures.is_empty(),
                false => again.firm_failures().any(|(test, _)| firm.contains(&test)),
            };
            if !fails_again {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn run(
        &mut self,
        units: Option<&[Unit]>,
        limit: u64,
        may_stop_early: bool,
    ) -> Result<Outcome, BuildError> {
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
            if verdict.is_failure() {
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
