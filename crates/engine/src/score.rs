//! Scores suites against mutants.

use fixedbitset::FixedBitSet;
use sneakpath_model::Stimulus;

use crate::matrix::KillMatrix;
use crate::monitor::{Monitor, Rival};
use crate::mutation::{self, Mutant};
use crate::progress::Progress;
use crate::replay::Recording;
use crate::settings::Settings;
use crate::space::{FastSet, Node, StateSpace, Walker};
use crate::suite::Test;
use crate::witness::{self, Outcome};

/// What is known of a mutant, whatever the suite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// Some test kills it.
    Killable,
    /// Proved: no test kills it.
    Equivalent,
    /// The search ended with neither a test nor a proof.
    Unknown,
}

/// A score with its raw counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    pub killed: usize,
    pub of: usize,
}

impl Share {
    /// There is no score against no mutants.
    pub fn percent(self) -> Option<f64> {
        (self.of > 0).then(|| 100.0 * self.killed as f64 / self.of as f64)
    }
}

/// How many mutants each of two suites kills.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Overlap {
    pub both: usize,
    pub only: [usize; 2],
    pub neither: usize,
}

/// The arithmetic of scores, for mutants of a model and of code alike.
pub struct Scores {
    pub matrix: KillMatrix,
    suites: Vec<FixedBitSet>,
    counts: Vec<bool>,
    subsuming: Vec<usize>,
}

impl Scores {
    /// A suite is a set of columns. A mutant counts if it is viable, and not equivalent.
    pub fn new(matrix: KillMatrix, suites: Vec<FixedBitSet>, counts: Vec<bool>) -> Self {
        Self { subsuming: matrix.subsuming(), matrix, suites, counts }
    }

    /// Suites are numbered in the order given.
    pub fn kills(&self, suite: usize, mutant: usize) -> bool {
        self.matrix.is_killed_by(mutant, &self.suites[suite])
    }

    /// MS: the share killed of the chosen mutants that count.
    pub fn score_where(&self, suite: usize, chosen: impl Fn(usize) -> bool) -> Share {
        self.share(suite, self.counted().filter(|&mutant| chosen(mutant)))
    }

    /// MS*: the share killed of the subsuming mutants.
    pub fn subsuming_score(&self, suite: usize) -> Share {
        self.share(suite, self.subsuming.iter().copied())
    }

    /// The mutants that count, and that the suite leaves alive.
    pub fn survivors(&self, suite: usize) -> impl Iterator<Item = usize> {
        self.counted().filter(move |&mutant| !self.kills(suite, mutant))
    }

    pub fn overlap(&self, suites: [usize; 2], chosen: impl Fn(usize) -> bool) -> Overlap {
        let mut overlap = Overlap::default();
        for mutant in self.counted().filter(|&mutant| chosen(mutant)) {
            match suites.map(|suite| self.kills(suite, mutant)) {
                [true, true] => overlap.both += 1,
                [true, false] => overlap.only[0] += 1,
                [false, true] => overlap.only[1] += 1,
                [false, false] => overlap.neither += 1,
            }
        }
        overlap
    }

    fn counted(&self) -> impl Iterator<Item = usize> {
        (0..self.counts.len()).filter(|&mutant| self.counts[mutant])
    }

    fn share(&self, suite: usize, mutants: impl Iterator<Item = usize>) -> Share {
        mutants.fold(Share { killed: 0, of: 0 }, |Share { killed, of }, mutant| Share {
            killed: killed + usize::from(self.kills(suite, mutant)),
            of: of + 1,
        })
    }
}

/// The full kill matrix of some suites on a model's mutants, over a pool that also holds a shortest killing test for
/// each mutant. Without those, one long test would make all killed mutants look alike to MS*.
pub struct Scoring {
    pub mutants: Vec<Mutant>,
    /// How many mutants there are in all. `mutants` is a seeded sample if that is past the budget.
    pub population: usize,
    pub fates: Vec<Fate>,
    /// The matrix's columns.
    pub pool: Vec<Vec<Stimulus>>,
    pub scores: Scores,
}

impl Scoring {
    /// The model must allow every step of every test.
    pub fn new(
        space: &StateSpace<'_>,
        suites: &[&[Test]],
        settings: &Settings,
        progress: &dyn Progress,
    ) -> Self {
        let (mutants, population) = mutation::mutants(space, settings);
        let monitor =
            |mutant: &Mutant| Monitor::Kill(Rival::new(space.model(), mutant.patch.clone()));
        let monitors: Vec<_> = mutants.iter().map(monitor).collect();
        let outcomes = witness::search_all(space, &monitors, progress);

        let mut pool = FastSet::default();
        let suites = suites
            .iter()
            .map(|tests| tests.iter().map(|test| pool.insert_full(test.steps.clone()).0).collect())
            .collect();
        let witnesses: FastSet<_> = outcomes.iter().filter_map(Outcome::witness).collect();
        pool.extend(witnesses.iter().map(|witness| witness.stimuli(space)));

        let mut walker = Walker::new(space);
        let paths: Vec<_> = pool.iter().map(|steps| walker.follow(Node::START, steps)).collect();
        progress.begin("scoring", Some(monitors.len() as u64));
        let rows = Recording::new(&walker, &paths, &monitors).rows(&walker, progress);
        let matrix = KillMatrix::new(rows, pool.len());

        let fates = outcomes.iter().enumerate().map(|(mutant, outcome)| match outcome {
            _ if matrix.killers(mutant).next().is_some() => Fate::Killable,
            Outcome::Impossible => Fate::Equivalent,
            _ => Fate::Unknown,
        });
        let fates: Vec<_> = fates.collect();
        let counts = fates.iter().map(|&fate| fate != Fate::Equivalent).collect();
        let scores = Scores::new(matrix, suites, counts);
        Self { mutants, population, fates, pool: pool.into_iter().collect(), scores }
    }

    pub fn count(&self, fate: Fate) -> usize {
        self.fates.iter().filter(|&&each| each == fate).count()
    }

    /// MS over the chosen mutants.
    pub fn score(&self, suite: usize, chosen: impl Fn(&Mutant) -> bool) -> Share {
        self.score_where(suite, |mutant| chosen(&self.mutants[mutant]))
    }

    /// The shortest known test that kills a mutant.
    pub fn killing_test(&self, mutant: usize) -> Option<&[Stimulus]> {
        let (test, step) = self.matrix.killers(mutant).min_by_key(|&(_, step)| step)?;
        Some(&self.pool[test][..=step])
    }
}

impl std::ops::Deref for Scoring {
    type Target = Scores;

    fn deref(&self) -> &Scores {
        &self.scores
    }
}
