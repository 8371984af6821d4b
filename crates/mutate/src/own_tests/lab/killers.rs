//! What the mutants so far have shown of the tests: which kill, and which cannot be relied on.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

use indexmap::IndexSet;

use super::baseline::Baseline;
use crate::change::Change;

/// How many tests a mutant meets out of their order, before it meets whole units.
const FIRST_TRIES: usize = 16;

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
    /// They pass in a new process with only the few tests before them.
    sound: HashSet<usize>,
}

impl Killers {
    /// Tests that reach these sites, the likeliest to kill first: those that killed last in the same
    /// function, and then cheap ones, of which each takes another path or brings other values.
    pub fn likeliest(&self, change: &Change, sites: &[usize], baseline: &Baseline) -> Vec<usize> {
        let Baseline { columns, reach, times, can_choose_tests, .. } = baseline;
        let (traces, doubted) = (&reach.coverage.tests, self.doubted());
        let can_try = |test: &usize| {
            can_choose_tests[columns.name(*test).0]
                && !doubted.contains(test)
                && sites.iter().any(|&site| traces[*test].hits(site))
        };
        let mut rest = Vec::from_iter((0..columns.len()).filter(can_try));
        let pace = |(unit, name)| {
            let each = times.of_unit(name) / columns.tests_of(unit).len() as u32;
            // Only a great difference counts, since the time of a unit includes its start.
            each.as_millis().max(10).ilog(10)
        };
        let paces = Vec::from_iter(columns.units.iter().enumerate().map(pace));
        rest.sort_by_key(|&test| (paces[columns.unit_of(test)], traces[test].ticks));
        let mut alike = HashMap::<_, usize>::new();
        rest.sort_by_cached_key(|&test| {
            let trace = &traces[test];
            let count = alike.entry((trace.probes.len(), trace.values_at(sites[0]))).or_default();
            *count += 1;
            (paces[columns.unit_of(test)], *count)
        });
        let known = self.known();
        let earlier = known.by_function.get(&(change.file, change.function.clone()));
        let earlier = earlier.into_iter().flatten().rev().copied().filter(can_try);
        let mut tests = IndexSet::<_>::from_iter(earlier.take(FIRST_TRIES / 2));
        tests.extend(rest.into_iter().take(FIRST_TRIES));
        tests.into_iter().take(FIRST_TRIES).collect()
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

    pub fn note_sound(&self, test: usize) {
        self.known().sound.insert(test);
    }

    pub fn is_sound(&self, test: usize) -> bool {
        self.known().sound.contains(&test)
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
