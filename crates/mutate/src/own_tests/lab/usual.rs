//! What the tests do with no mutant: what each reaches, and how long they take.

use std::collections::{HashMap, HashSet};
use std::time::Duration;
use std::{ptr, slice};

use sneakpath_connect::mutant_switch::Trace;

use super::bench::{Sitting, Unit};
use super::columns::Columns;
use crate::harness::{Coverage, TestTrace};

/// No test framework says in advance how long its tests take.
pub(super) const FIRST_PATIENCE: Duration = Duration::from_secs(3600);

/// Tests hang when they take `factor` times as long as usual, and `margin` more.
#[derive(Clone, Copy)]
pub(super) struct Limit {
    factor: f32,
    margin: Duration,
}

impl Limit {
    /// Where time alone decides, on a machine that may be busy.
    pub const LENIENT: Self = Self { factor: 5.0, margin: Duration::from_secs(3) };
    /// Where a plain edit has the last word.
    pub const TIGHT: Self = Self { factor: 3.0, margin: Duration::from_secs(1) };
    /// Where ticks have shown that the mutant does far more work.
    pub const AFTER_OVERRUN: Self = Self { factor: 1.25, margin: Duration::from_millis(600) };

    pub fn after(self, usual: Duration) -> Duration {
        usual.mul_f32(self.factor) + self.margin
    }
}

/// By a part, and one of its units or `None` for all.
#[derive(Clone, Default)]
pub(super) struct Times(HashMap<(usize, Option<String>), Duration>);

impl Times {
    pub fn of(sittings: &[Sitting]) -> Self {
        let mut times = Self::default();
        for Sitting { part, units, time, .. } in sittings {
            let longest =
                times.0.entry((*part, units.iter().flatten().next().cloned())).or_default();
            *longest = (*longest).max(*time);
        }
        times
    }

    pub fn usual(&self, part: usize, units: Option<&[String]>) -> Duration {
        let time = |unit: Option<&String>| self.0.get(&(part, unit.cloned())).copied();
        let sum = units.and_then(|units| units.iter().map(|unit| time(Some(unit))).sum());
        sum.into_iter().chain(time(None)).min().unwrap_or_default()
    }

    pub fn quickest(&self) -> Duration {
        self.0.values().min().copied().unwrap_or_default()
    }

    pub fn of_unit(&self, Unit { part, name }: &Unit) -> Duration {
        self.usual(*part, Some(slice::from_ref(name)))
    }
}

/// What the probes saw.
#[derive(Default)]
pub(super) struct Reach {
    pub coverage: Coverage,
    /// For each unit, what it hits outside its tests: as it loads, or in a fixture that they share.
    around: Vec<HashSet<usize>>,
    /// For each unit, all that it hits.
    within: Vec<HashSet<usize>>,
    /// What only a run of all tests hits, as where it loads a file whose tests are all skipped.
    only_in_whole: HashSet<usize>,
    /// The most ticks between two marks.
    pub ticks: u64,
}

impl Reach {
    /// `whole` is a run of all tests. `again` runs each unit alone if it can, since only that shows
    /// what it would reach if no other had filled a cache or loaded a module.
    pub fn of(columns: &Columns, whole: &[Sitting], again: &[Sitting]) -> Self {
        let units = columns.units.len();
        let mut around = vec![HashSet::new(); units];
        let mut seen = vec![Vec::<&Trace>::new(); columns.len()];
        let mut shared_calls = vec![None; columns.len()];
        for (sitting, is_again) in
            again.iter().map(|it| (it, true)).chain(whole.iter().map(|it| (it, false)))
        {
            let (asked, traces) = (columns.units_in(sitting), columns.traces(sitting));
            traces.iter().for_each(|(&test, trace)| seen[test].push(trace));
            let owned =
                HashSet::<*const Trace>::from_iter(traces.values().map(|&it| ptr::from_ref(it)));
            let unowned =
                sitting.all_traces().filter(|&trace| !owned.contains(&ptr::from_ref(trace)));
            let mut unowned =
                HashSet::<usize>::from_iter(unowned.flat_map(|it| it.hits.keys().copied()));
            if !is_again && asked.len() > 1 {
                // What no unit hits alone may matter to any of them.
                unowned.retain(|probe| !around.iter().any(|own| own.contains(probe)));
            }
            asked.iter().for_each(|&unit| around[unit].extend(&unowned));
            if let (Some(&unit), true) = (asked.first(), traces.is_empty()) {
                shared_calls[columns.tests_of(unit)[0]].get_or_insert(&sitting.outside);
            }
        }
        let tests = Vec::from_iter(
            seen.iter().zip(shared_calls).map(|(own, shared)| test_trace(own, shared)),
        );
        let within = around.iter().enumerate().map(|(unit, around)| {
            let by_tests = columns.tests_of(unit).iter().flat_map(|&test| &tests[test].probes);
            by_tests.chain(around).copied().collect()
        });
        let within = within.collect();
        let ticks = whole.iter().chain(again).map(|sitting| sitting.ticks).max().unwrap_or(0);
        let once = around.iter().flatten().copied().collect();
        let hits = |sittings: &[Sitting]| {
            let traces = sittings.iter().flat_map(Sitting::all_traces);
            HashSet::<usize>::from_iter(traces.flat_map(|trace| trace.hits.keys().copied()))
        };
        let only_in_whole = &hits(whole) - &hits(again);
        Self { coverage: Coverage { tests, once }, around, within, only_in_whole, ticks }
    }

    pub fn needs_whole(&self, probes: &[usize]) -> bool {
        probes.iter().any(|probe| self.only_in_whole.contains(probe))
    }

    /// Whether any is hit outside the tests, as where the code loads.
    pub fn before_tests(&self, probes: &[usize]) -> bool {
        probes.iter().any(|probe| self.coverage.once.contains(probe)) || self.needs_whole(probes)
    }

    pub fn by_unit(&self, unit: usize, probes: &[usize]) -> bool {
        probes.iter().any(|probe| self.within[unit].contains(probe))
    }

    pub fn around(&self, unit: usize, probes: &[usize]) -> bool {
        probes.iter().any(|probe| self.around[unit].contains(probe))
    }

    pub fn by_test(&self, columns: &Columns, test: usize, probes: &[usize]) -> bool {
        probes.iter().any(|&probe| self.coverage.tests[test].hits(probe))
            || self.around(columns.unit_of(test), probes)
    }
}

/// From each run of one test. Where tests are not marked, the first of a unit has the calls of all.
fn test_trace(runs: &[&Trace], shared: Option<&Trace>) -> TestTrace {
    let mut probes = Vec::from_iter(runs.iter().flat_map(|run| run.hits.keys().copied()));
    probes.sort_unstable();
    probes.dedup();
    let steady = |probe| {
        let mut values = runs.iter().map(|run| run.hits.get(probe)?.whole());
        let first = values.next()??;
        (runs.len() > 1 && values.all(|other| other == Some(first))).then_some(first)
    };
    let values = probes.iter().map(steady).collect();
    let Trace { calls, recorded, ticks, .. } =
        runs.last().copied().or(shared).cloned().unwrap_or_default();
    TestTrace { probes, calls, recorded, ticks, values }
}
