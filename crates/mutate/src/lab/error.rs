//! Why a lab cannot judge its mutants.

use sneakpath_engine::Test;

#[derive(Debug, thiserror::Error)]
pub enum LabError {
    /// The test at this place ran, and failed with no mutant active.
    #[error("{why}")]
    Baseline { place: usize, why: String },
    /// So did a test that a search made up.
    #[error("the search met a bug: one of its tests fails on the unmutated code")]
    Discovery(Box<Test>),
    /// The code or its tests could not be built or run.
    #[error("{0}")]
    Harness(String),
}

impl LabError {
    pub(crate) fn reworded(self, words: impl FnOnce(&str) -> String) -> Self {
        match self {
            Self::Baseline { place, why } => Self::Baseline { place, why: words(&why) },
            Self::Discovery(test) => Self::Discovery(test),
            Self::Harness(why) => Self::Harness(words(&why)),
        }
    }
}

impl From<String> for LabError {
    fn from(why: String) -> Self {
        Self::Harness(why)
    }
}
