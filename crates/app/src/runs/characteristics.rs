//! What Strecker (2012) measures of a suite and of a fault, to explain which detects which.

use std::collections::HashSet;

use sneakpath_engine::{Cell, adequate_suites};

use super::record::{Mutant, Record};

/// The statement-adequate suites from which a fault's detectability is estimated.
const ADEQUATE_SUITES: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SuiteTraits {
    /// The mean steps of a test.
    pub length: f64,
    /// All steps.
    pub size: f64,
    /// Distinct pairs of consecutive inputs, for each step. It is 0 where steps are not known.
    pub pairs: f64,
    /// Distinct triples, for each distinct pair.
    pub triples: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FaultTraits {
    pub is_class_level: bool,
    /// Those of its function.
    pub branch_points: usize,
    /// The share of statement-adequate suites that detect it.
    pub detectability: f64,
}

/// The input of a step such as `pin(1234)`.
pub fn event(step: &str) -> &str {
    step.split_once('(').map_or(step, |(input, _)| input)
}

impl Record {
    /// The tests that are in any suite, in order.
    pub fn pool(&self) -> Vec<usize> {
        let mut pool: Vec<_> = self.suites.iter().flat_map(|it| &it.tests).copied().collect();
        pool.sort_unstable();
        pool.dedup();
        pool
    }

    pub fn suite_traits(&self, tests: &[usize]) -> SuiteTraits {
        let events =
            |&test: &usize| Vec::from_iter(self.tests[test].steps.iter().map(|it| event(it)));
        let events: Vec<_> = tests.iter().map(events).collect();
        let [pairs, triples] = [2, 3].map(|length| {
            let runs: HashSet<_> = events.iter().flat_map(|test| test.windows(length)).collect();
            runs.len() as f64
        });
        let size = tests.iter().map(|&test| self.tests[test].cost).sum::<u64>() as f64;
        let ratio = |part: f64, whole: f64| if whole > 0.0 { part / whole } else { 0.0 };
        let length = ratio(size, tests.len() as f64);
        SuiteTraits { length, size, pairs: ratio(pairs, size), triples: ratio(triples, pairs) }
    }

    /// For each of its model mutants, or of its code mutants. Where no statements were measured, a
    /// suite is adequate if it reaches every mutant that the pool does.
    pub fn fault_traits(&self, mutants: &[Mutant], seed: u64) -> Vec<FaultTraits> {
        let pool = self.pool();
        let gains = if self.probes.is_empty() {
            let reached = by_test(self, mutants, |cell| cell != Cell::NotRun);
            pool.iter().map(|&test| reached[test].clone()).collect()
        } else {
            let is_statement = |probe: &usize| self.probes[*probe].branch.is_none();
            let hits = |&test: &usize| self.tests[test].hits.iter().copied().filter(is_statement);
            Vec::from_iter(pool.iter().map(|test| hits(test).collect()))
        };
        let mut memberships = vec![0_u128; self.tests.len()];
        for (number, suite) in adequate_suites(&gains, seed).take(ADEQUATE_SUITES).enumerate() {
            suite.into_iter().for_each(|place| memberships[pool[place]] |= 1 << number);
        }
        let traits = |mutant: &Mutant| {
            let killers = mutant.cells.iter().filter(|(_, cell)| cell.is_kill());
            let detecting = killers.fold(0, |all, &(test, _)| all | memberships[test]);
            FaultTraits {
                is_class_level: mutant.changes.iter().any(|change| change.level == "class"),
                branch_points: mutant.changes.iter().map(|it| it.branch_points).max().unwrap_or(0),
                detectability: f64::from(detecting.count_ones()) / ADEQUATE_SUITES as f64,
            }
        };
        mutants.iter().map(traits).collect()
    }
}

/// The matrix by columns: for each of the record's tests, the mutants with such a cell.
pub fn by_test(
    record: &Record,
    mutants: &[Mutant],
    is_wanted: fn(Cell) -> bool,
) -> Vec<Vec<usize>> {
    let mut columns = vec![Vec::new(); record.tests.len()];
    for (index, mutant) in mutants.iter().enumerate() {
        for &(test, _) in mutant.cells.iter().filter(|&&(_, cell)| is_wanted(cell)) {
            columns[test].push(index);
        }
    }
    columns
}
