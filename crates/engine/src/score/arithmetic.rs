//! The arithmetic of scores.

use fixedbitset::FixedBitSet;

use super::matrix::KillMatrix;

/// What is known of a mutant, whatever the suite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// Some test kills it.
    Killable,
    /// Proved: no test kills it.
    Equivalent,
    /// Proved: no test is sure to kill it. It differs from the model only by going where that does
    /// not say what happens, and real code might show there or not.
    Unspecified,
    /// The search ended with neither a test nor a proof.
    Unknown,
}

impl Fate {
    /// Whether a suite is scored on such a mutant.
    pub fn counts(self) -> bool {
        matches!(self, Self::Killable | Self::Unknown)
    }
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

    /// Whether there is a score, and it is below so many percent.
    pub fn is_under(self, least: f64) -> bool {
        self.percent().is_some_and(|percent| percent < least)
    }
}

impl std::ops::Add for Share {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { killed: self.killed + other.killed, of: self.of + other.of }
    }
}

/// How many mutants each of two suites kills.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Overlap {
    pub both: usize,
    pub only: [usize; 2],
    pub neither: usize,
}

/// For mutants of a model and of code alike.
pub struct Scores {
    pub matrix: KillMatrix,
    suites: Vec<FixedBitSet>,
    counts: Vec<bool>,
    subsuming: Vec<usize>,
}

impl Scores {
    /// A suite is a set of columns. A mutant counts if it is viable, and neither equivalent nor unspecified.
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

    /// The same for a list of mutants, without a look at the others.
    pub fn score_among(&self, suite: usize, mutants: &[usize]) -> Share {
        self.share(suite, mutants.iter().copied().filter(|&mutant| self.counts[mutant]))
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
