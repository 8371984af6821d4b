//! What one run of a mutant has shown.

use std::collections::{BTreeMap, BTreeSet};

use sneakpath_engine::{Cause, Cell};

use super::baseline::Baseline;
use super::bench::{Sitting, Unit};
use super::columns::Verdicts;
use crate::harness::Verdict;

/// How Python, Java, Go and the runtimes say that a process is at its limit.
const OUT_OF_MEMORY: [&str; 3] = ["MemoryError", "out of memory", "GiB of memory"];

/// The mutant, as a bench has it.
#[derive(Clone, Copy)]
pub(super) struct Placed<'a> {
    /// The changes to switch on. A plain edit has none.
    pub active: &'a [usize],
    /// Their sites, or for a plain edit the statements around it, if those are known.
    pub probes: Option<&'a [usize]>,
    /// Those sites, and the probes that show whether it strays.
    pub watched: &'a [usize],
}

impl Placed<'_> {
    pub fn is_switched(&self) -> bool {
        !self.active.is_empty()
    }

    /// A plain edit has none.
    pub fn sites(&self) -> &[usize] {
        self.probes.filter(|_| self.is_switched()).unwrap_or_default()
    }

    fn is_reached_by(&self, test: usize, Baseline { reach, columns, .. }: &Baseline) -> bool {
        self.probes.is_none_or(|probes| reach.by_test(columns, test, probes))
    }
}

/// By the numbers of the tests.
#[derive(Default)]
pub(super) struct Outcome {
    pub failures: Verdicts,
    /// Those of `failures` that a plain edit would have too: all but a woven copy's stalls.
    pub firm: BTreeSet<usize>,
    passes: BTreeMap<usize, Cell>,
    /// Whether the ticks have passed their limit.
    pub has_overrun: bool,
}

impl Outcome {
    /// Whether the mutant did nothing but pass a limit. Probes make code slow, so only a plain edit
    /// can tell whether it hangs.
    pub fn is_stalled(&self) -> bool {
        self.firm.is_empty() && (self.has_overrun || !self.failures.is_empty())
    }

    /// Whether another worker may be why it failed, by taking its port.
    pub fn wants_a_port(&self) -> bool {
        self.failures.values().any(|verdict| {
            matches!(verdict, Verdict::Failed { why, .. }
                if why.contains("EADDRINUSE") || why.to_lowercase().contains("address already in use"))
        })
    }

    /// The first test that has failed, by preference not through a stall.
    pub fn killer(&self) -> Option<usize> {
        self.firm.first().or(self.failures.keys().next()).copied()
    }

    /// One for each test. After a run that stopped at a kill, nothing is known of the other tests.
    pub fn cells(&self, placed: Placed<'_>, baseline: &Baseline, has_stopped: bool) -> Vec<Cell> {
        let killer = self.killer().filter(|_| has_stopped);
        let cell = |test| match (self.failures.get(&test), self.passes.get(&test)) {
            (Some(&Verdict::Failed { step, cause, .. }), _)
                if killer.is_none_or(|it| it == test) =>
            {
                Cell::Killed { step, cause }
            }
            // A pass says little where the rest of its unit has not run.
            _ if killer.is_some() && placed.is_reached_by(test, baseline) => Cell::NotRun,
            (_, Some(&cell)) => cell,
            _ => Cell::NotReached,
        };
        (0..baseline.columns.len()).map(cell).collect()
    }

    /// Gives the units that are still to run.
    pub fn add(&mut self, sitting: &Sitting, placed: Placed<'_>, baseline: &Baseline) -> Vec<Unit> {
        let Baseline { columns, reach, weave, .. } = baseline;
        let reaches = |test| placed.is_reached_by(test, baseline);
        let ((verdicts, left), traces) =
            (columns.verdicts(sitting, &reaches), columns.traces(sitting));
        self.has_overrun |= sitting.all_traces().any(|trace| trace.overran);
        for (test, verdict) in verdicts {
            if let Verdict::Failed { cause, why, .. } = &verdict {
                // A runtime limits memory too, and more tightly than a plain edit is limited.
                let is_stall = matches!(cause, Cause::Endless | Cause::Hang)
                    || OUT_OF_MEMORY.iter().any(|it| why.contains(it));
                self.firm.extend((!placed.is_switched() || !is_stall).then_some(test));
                self.failures.insert(test, verdict);
            } else if reaches(test) {
                let is_shared = reach.around(columns.unit_of(test), placed.sites());
                let sites = if is_shared { &[] } else { placed.sites() };
                let seen = |site| match traces.get(&test)?.hits.get(&site) {
                    Some(hits) => hits.whole().map(Some),
                    None => Some(None),
                };
                let cell = reach.coverage.tests[test].infection(sites, &weave.probes, seen);
                self.passes.insert(test, cell);
            }
        }
        left.into_iter().map(|unit| columns.units[unit].clone()).collect()
    }
}
