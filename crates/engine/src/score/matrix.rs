//! Which test kills which mutant. Scores are computed from this, and never stored in it.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::named::named_enum;

/// A mutant's cells, each with its test, in the order of the tests.
pub(crate) type Row = Vec<(u32, Cell)>;

/// What one test did on one mutant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    /// Nothing is known.
    NotRun,
    /// The test never consults what the mutant changes.
    NotReached,
    /// It passed, and whether the state was infected is not known.
    Passed,
    /// It passed, and what the mutant changes always came out as in the original.
    Uninfected,
    /// It passed, although the state was infected.
    Unseen,
    /// The mutant shows at this step, counted from 0. A test that is not the model's has one step.
    Killed { step: u32, cause: Cause },
    /// The test failed, but also without the mutant.
    HarnessError,
}

named_enum! {
    /// How a mutant shows.
    Cause, "cause" {
        Wrong = "wrong",
        Error = "error",
        Crash = "crash",
        /// It ran out of its budget of steps.
        Endless = "endless",
        /// It ran out of time.
        Hang = "hang",
    }
}

impl Cell {
    pub fn is_kill(self) -> bool {
        matches!(self, Self::Killed { .. })
    }
}

/// A row for each mutant and a column for each distinct test; a suite is a set of columns.
///
/// Most tests reach few mutants, so a row holds only the cells that were reached.
pub struct KillMatrix {
    rows: Vec<Row>,
    tests: usize,
}

impl KillMatrix {
    /// Each row has its tests in order, and may leave out those that do not reach the mutant.
    pub fn new(rows: Vec<Row>, tests: usize) -> Self {
        Self { rows, tests }
    }

    pub fn tests(&self) -> usize {
        self.tests
    }

    pub fn cell(&self, mutant: usize, test: usize) -> Cell {
        let row = &self.rows[mutant];
        row.binary_search_by_key(&test, |(column, _)| *column as usize)
            .map_or(Cell::NotReached, |at| row[at].1)
    }

    /// The tests that reach a mutant, in order.
    pub fn row(&self, mutant: usize) -> impl Iterator<Item = (usize, Cell)> {
        self.rows[mutant].iter().map(|&(test, cell)| (test as usize, cell))
    }

    /// The tests that kill a mutant, each with the step at which it does.
    pub fn killers(&self, mutant: usize) -> impl Iterator<Item = (usize, usize)> {
        self.rows[mutant].iter().filter_map(|&(test, cell)| match cell {
            Cell::Killed { step, .. } => Some((test as usize, step as usize)),
            _ => None,
        })
    }

    pub(crate) fn is_killed_by(&self, mutant: usize, tests: &FixedBitSet) -> bool {
        self.killers(mutant).any(|(test, _)| tests.contains(test))
    }

    /// One mutant for each set of killers that holds no other such set (Papadakis et al., 2016).
    /// Whatever kills all of these kills every mutant that any test here kills.
    pub fn subsuming(&self) -> Vec<usize> {
        let killers = |mutant| self.killers(mutant).map(|(test, _)| test);
        let mut order: Vec<_> =
            (0..self.rows.len()).map(|mutant| (killers(mutant).count(), mutant)).collect();
        order.retain(|&(count, _)| count > 0);
        order.sort_unstable();

        // Smaller sets come first, so a mutant can only be subsumed by one that is already kept.
        let mut kept_by_first_killer: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
        let mut own = FixedBitSet::with_capacity(self.tests);
        let mut subsuming = Vec::new();
        for (_, mutant) in order {
            own.extend(killers(mutant));
            let mut rivals =
                killers(mutant).filter_map(|test| kept_by_first_killer.get(&test)).flatten();
            if !rivals.any(|&rival| killers(rival).all(|test| own.contains(test))) {
                let first = killers(mutant).next().expect("survivors were left out");
                kept_by_first_killer.entry(first).or_default().push(mutant);
                subsuming.push(mutant);
            }
            killers(mutant).for_each(|test| own.remove(test));
        }
        subsuming.sort_unstable();
        subsuming
    }
}
