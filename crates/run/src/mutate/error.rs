//! Why a lab cannot judge its mutants.

#[derive(Debug, thiserror::Error)]
pub enum LabError {
    /// A test ran, and failed with no mutant active.
    #[error("{0}")]
    Baseline(String),
    /// The code or its tests could not be built or run.
    #[error("{0}")]
    Harness(String),
}

impl LabError {
    pub(super) fn reworded(self, words: impl FnOnce(&str) -> String) -> Self {
        match self {
            Self::Baseline(why) => Self::Baseline(words(&why)),
            Self::Harness(why) => Self::Harness(words(&why)),
        }
    }
}

impl From<String> for LabError {
    fn from(why: String) -> Self {
        Self::Harness(why)
    }
}
