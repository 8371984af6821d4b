//! What follows from a record: scores, coverage of the code, and why a mutant survives.

use std::collections::{BTreeMap, HashSet};

use serde::{Serialize, Serializer};
use sneakpath_engine::{Cell, KillMatrix, Scores, Share};

use super::record::{Family, Mutant, Record, Status, Test};

/// Why a suite leaves a mutant alive. Each later one says more than those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Reason {
    NotReached,
    NeverInfected,
    NotTracked,
    NeverSeen,
    NotRun,
    HarnessError,
}

impl Reason {
    pub const ALL: [Self; 6] = [
        Self::NotReached,
        Self::NeverInfected,
        Self::NeverSeen,
        Self::NotTracked,
        Self::NotRun,
        Self::HarnessError,
    ];

    /// In JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::NotReached => "not-reached",
            Self::NeverInfected => "uninfected",
            Self::NotTracked => "untracked",
            Self::NeverSeen => "unseen",
            Self::NotRun => "not-run",
            Self::HarnessError => "harness-error",
        }
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::NotReached => "not reached",
            Self::NeverInfected => "never infected",
            Self::NotTracked => "infection not tracked",
            Self::NeverSeen => "infected but never seen",
            Self::NotRun => "not run",
            Self::HarnessError => "harness error",
        }
    }

    /// `None` for a kill.
    pub fn of(cell: Cell) -> Option<Self> {
        Some(match cell {
            Cell::NotReached => Self::NotReached,
            Cell::Uninfected => Self::NeverInfected,
            Cell::Passed => Self::NotTracked,
            Cell::Unseen => Self::NeverSeen,
            Cell::NotRun => Self::NotRun,
            Cell::HarnessError => Self::HarnessError,
            Cell::Killed { .. } => return None,
        })
    }
}

impl Serialize for Reason {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(self.name())
    }
}

impl Mutant {
    /// `None` if one of the chosen tests kills it.
    pub fn reason_to_survive(&self, is_chosen: impl Fn(usize) -> bool) -> Option<Reason> {
        let mut own = self.cells.iter().filter(|&&(test, _)| is_chosen(test));
        own.try_fold(Reason::NotReached, |most, &(_, cell)| Some(most.max(Reason::of(cell)?)))
    }
}

impl Record {
    pub fn mutants(&self, family: Family) -> &[Mutant] {
        match family {
            Family::Model => &self.model_mutants,
            Family::Code => &self.code_mutants,
        }
    }

    /// For each operator in use, which of the family's mutants it made. A second-order mutant counts
    /// under both of its operators.
    pub fn by_operator(&self, family: Family) -> BTreeMap<&str, Vec<bool>> {
        let (mutants, mut members) = (self.mutants(family), BTreeMap::new());
        for (index, mutant) in mutants.iter().enumerate() {
            for change in &mutant.changes {
                let entry = members.entry(change.operator.as_str());
                entry.or_insert_with(|| vec![false; mutants.len()])[index] = true;
            }
        }
        members
    }

    /// For each file that has any of the family's mutants, their places among those. A second-order
    /// mutant counts under the file of its first change, so the files' scores add up to the whole.
    pub fn by_file(&self, family: Family) -> BTreeMap<&str, Vec<usize>> {
        let mut members = BTreeMap::<_, Vec<_>>::new();
        for (index, mutant) in self.mutants(family).iter().enumerate() {
            if let Some(change) = mutant.changes.first() {
                members.entry(change.place.file.as_str()).or_default().push(index);
            }
        }
        members
    }

    /// The same for each function of a file. What is in none is under an empty name.
    pub fn by_function(&self, family: Family) -> BTreeMap<(&str, &str), Vec<usize>> {
        let mut members = BTreeMap::<_, Vec<_>>::new();
        for (index, mutant) in self.mutants(family).iter().enumerate() {
            if let Some(change) = mutant.changes.first() {
                members.entry((&*change.place.file, &*change.function)).or_default().push(index);
            }
        }
        members
    }

    /// Against its model mutants, or its code mutants.
    pub fn scores(&self, mutants: &[Mutant]) -> Scores {
        let row = |it: &Mutant| it.cells.iter().map(|&(test, cell)| (test as u32, cell)).collect();
        let matrix = KillMatrix::new(mutants.iter().map(row).collect(), self.tests.len());
        let suites = self.suites.iter().map(|suite| suite.tests.iter().copied().collect());
        let counts = mutants.iter().map(|mutant| mutant.status == Status::Viable);
        Scores::new(matrix, suites.collect(), counts.collect())
    }

    /// The code mutants that a suite leaves alive.
    pub fn survivors(&self, scores: &Scores, suite: usize) -> Vec<(usize, Reason)> {
        let tests: HashSet<_> = self.suites[suite].tests.iter().collect();
        let with_reason = |it: usize| {
            Some((it, self.code_mutants[it].reason_to_survive(|test| tests.contains(&test))?))
        };
        scores.survivors(suite).filter_map(with_reason).collect()
    }

    /// Whether the run was of the code, even if `--since` has left it no mutant.
    pub fn has_mutated_code(&self) -> bool {
        !self.code_mutants.is_empty() || self.setup.since.is_some()
    }

    /// Whether `--sample` has chosen its code mutants.
    pub fn is_drawn_at_random(&self) -> bool {
        self.is_sampled && self.setup.sample == Some(self.code_mutants.len())
    }

    /// The shares of the statements, and of the branches, that a suite runs.
    pub fn code_coverage(&self, suite: usize) -> [Share; 2] {
        let suite = &self.suites[suite];
        let by_tests = suite.tests.iter().flat_map(|&test| &self.tests[test].hits);
        let hits: HashSet<_> = by_tests.chain(&suite.load_hits).collect();
        [false, true].map(|is_branch| {
            let probes = 0..self.probes.len();
            let own = probes.filter(|&probe| self.probes[probe].branch.is_some() == is_branch);
            Share { of: own.clone().count(), killed: own.filter(|it| hits.contains(it)).count() }
        })
    }

    pub fn test_count(&self, suite: usize) -> usize {
        let tests = self.suites[suite].tests.iter();
        tests.filter(|&&test| self.tests[test].name != Test::UNNAMED).count()
    }

    pub fn cost(&self, suite: usize) -> u64 {
        self.suites[suite].tests.iter().map(|&test| self.tests[test].cost).sum()
    }
}
