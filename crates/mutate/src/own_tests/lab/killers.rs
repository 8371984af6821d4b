//! What the mutants so far have shown of the tests: which kill, and which cannot be relied on.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indexmap::IndexSet;

use super::baseline::Baseline;
use crate::change::Change;

/// Before a mutant meets whole units, it meets one in so many of their tests out of their order.
const SHARE_TRIED: usize = 6;
const FEWEST_TRIED: usize = 3;
const MOST_TRIED: usize = 24;

#[derive(Default)]
pub(super) struct Killers(Mutex<Known>);

/// Tests are their columns.
#[derive(Default)]
struct Known {
    /// By the file and the function of a mutant. The latest is last.
    by_function: HashMap<(usize, String), IndexSet<usize>>,
    /// They have failed by chance.
    flaky: BTreeSet<usize>,
    /// They have failed out of their order, or in a warm runner, and not because of a mutant.
    brittle: BTreeSet<usize>,
    /// When each last passed with no mutant, after its run-up. The key also tells
    /// whether the runner was warm.
    passed: HashMap<(usize, bool), Instant>,
    /// Whether a test does the same after a short run-up as after all tests before it.
    independent: HashMap<usize, bool>,
}

impl Killers {
    /// Tests of these units that reach these sites, the likeliest to kill first: those that killed last in the same
    /// function, and then cheap ones, of which each takes another path or brings other values.
    pub fn likeliest(
        &self,
        change: &Change,
        sites: &[usize],
        units: &BTreeSet<usize>,
        baseline: &Baseline,
    ) -> Vec<usize> {
        let Baseline { columns, reach, can_choose_tests, .. } = baseline;
        let (traces, doubted) = (&reach.coverage.tests, self.doubted());
        let can_try = |test: &usize| {
            can_choose_tests[columns.name(*test).0]
                && units.contains(&columns.unit_of(*test))
                && !doubted.contains(test)
                && sites.iter().any(|&site| traces[*test].hits(site))
        };
        let mut rest = Vec::from_iter((0..columns.len()).filter(can_try));
        // Only a great difference counts.
        let pace = |unit| baseline.pace_of(unit).as_millis().max(1).ilog(10);
        let paces = Vec::from_iter((0..columns.units.len()).map(pace));
        rest.sort_by_key(|&test| (paces[columns.unit_of(test)], traces[test].ticks));
        let mut alike = HashMap::<_, usize>::new();
        rest.sort_by_cached_key(|&test| {
            let trace = &traces[test];
            let count = alike.entry((trace.probes.len(), trace.values_at(sites[0]))).or_default();
            *count += 1;
            (paces[columns.unit_of(test)], *count)
        });
        let all: usize = units.iter().map(|&unit| columns.tests_of(unit).len()).sum();
        let count = (all / SHARE_TRIED).clamp(FEWEST_TRIED, MOST_TRIED);
        let known = self.known();
        let earlier = known.by_function.get(&(change.file, change.function.clone()));
        let earlier = earlier.into_iter().flatten().rev().copied().filter(can_try);
        let mut tests = IndexSet::<_>::from_iter(earlier.take(count - count / 3));
        tests.extend(rest.into_iter().take(count));
        tests.into_iter().take(count).collect()
    }

    pub fn note_kill(&self, change: &Change, test: usize) {
        let mut known = self.known();
        let earlier = known.by_function.entry((change.file, change.function.clone())).or_default();
        earlier.shift_remove(&test);
        earlier.insert(test);
    }

    pub fn note_flaky(&self, tests: impl IntoIterator<Item = usize>) {
        self.known().flaky.extend(tests);
    }

    pub fn note_brittle(&self, test: usize) {
        self.known().brittle.insert(test);
    }

    pub fn note_pass(&self, test: usize, is_warm: bool) {
        self.known().passed.insert((test, is_warm), Instant::now());
    }

    pub fn time_since_pass(&self, test: usize, is_warm: bool) -> Option<Duration> {
        self.known().passed.get(&(test, is_warm)).map(Instant::elapsed)
    }

    pub fn note_independence(&self, test: usize, is_independent: bool) {
        self.known().independent.insert(test, is_independent);
    }

    pub fn is_independent(&self, test: usize) -> Option<bool> {
        self.known().independent.get(&test).copied()
    }

    pub fn flaky(&self) -> BTreeSet<usize> {
        self.known().flaky.clone()
    }

    pub fn doubted(&self) -> BTreeSet<usize> {
        let known = self.known();
        &known.flaky | &known.brittle
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
