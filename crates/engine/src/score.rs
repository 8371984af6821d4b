//! Scores suites against the model's mutants.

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

/// The full kill matrix of some suites, over a pool that also holds a shortest killing test for
/// each mutant. Without those, one long test would make all killed mutants look alike to MS*.
pub struct Scoring {
    pub mutants: Vec<Mutant>,
    /// How many mutants there are in all. `mutants` is a seeded sample if that is past the budget.
    pub population: usize,
    pub fates: Vec<Fate>,
    pub matrix: KillMatrix,
    /// The matrix's columns.
    pub pool: Vec<Vec<Stimulus>>,
    suites: Vec<FixedBitSet>,
    subsuming: Vec<usize>,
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
        let (fates, subsuming) = (fates.collect(), matrix.subsuming());
        Self {
            mutants,
            population,
            fates,
            matrix,
            pool: pool.into_iter().collect(),
            suites,
            subsuming,
        }
    }

    pub fn count(&self, fate: Fate) -> usize {
        self.fates.iter().filter(|&&each| each == fate).count()
    }

    /// Suites are numbered in the order given.
    pub fn kills(&self, suite: usize, mutant: usize) -> bool {
        self.matrix.is_killed_by(mutant, &self.suites[suite])
    }

    /// MS: the share killed of the chosen mutants that are not proved equivalent.
    pub fn score(&self, suite: usize, chosen: impl Fn(&Mutant) -> bool) -> Share {
        self.share(suite, self.not_equivalent().filter(|&mutant| chosen(&self.mutants[mutant])))
    }

    /// MS*: the share killed of the subsuming mutants.
    pub fn subsuming_score(&self, suite: usize) -> Share {
        self.share(suite, self.subsuming.iter().copied())
    }

    /// The mutants that the suite leaves alive, and that are not proved equivalent.
    pub fn survivors(&self, suite: usize) -> impl Iterator<Item = usize> {
        self.not_equivalent().filter(move |&mutant| !self.kills(suite, mutant))
    }

    /// The shortest known test that kills a mutant.
    pub fn killing_test(&self, mutant: usize) -> Option<&[Stimulus]> {
        let (test, step) = self.matrix.killers(mutant).min_by_key(|&(_, step)| step)?;
        Some(&self.pool[test][..=step])
    }

    fn not_equivalent(&self) -> impl Iterator<Item = usize> {
        (0..self.mutants.len()).filter(|&mutant| self.fates[mutant] != Fate::Equivalent)
    }

    fn share(&self, suite: usize, mutants: impl Iterator<Item = usize>) -> Share {
        mutants.fold(Share { killed: 0, of: 0 }, |Share { killed, of }, mutant| Share {
            killed: killed + usize::from(self.kills(suite, mutant)),
            of: of + 1,
        })
    }
}
