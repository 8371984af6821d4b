//! How a command ends.

use sneakpath_emit::EmitError;
use sneakpath_engine::{ImplementationError, RunError, TooLarge};
use sneakpath_languages::TargetError;
use sneakpath_model::{Diagnostic, Rejection, Source};
use sneakpath_mutate::LabError;

/// The end of a command that did its job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Fine,
    Finding,
}

/// Why a command could not do its job.
#[derive(Debug)]
pub enum Error {
    /// Unusable arguments, or an unusable file.
    Input(String),
    /// An unusable file, with the places in it.
    Rejected(Rejection),
    /// The implementation could not be run.
    Harness(String),
    /// A test fails where the job needs all to pass.
    Finding(String),
}

pub type Result<T> = std::result::Result<T, Error>;

impl Status {
    pub fn finding_if(found: bool) -> Self {
        if found { Self::Finding } else { Self::Fine }
    }

    pub fn code(self) -> u8 {
        match self {
            Self::Fine => 0,
            Self::Finding => 1,
        }
    }
}

impl Error {
    pub fn in_file(source: &Source, diagnostic: Diagnostic) -> Self {
        Self::Rejected(Rejection { sources: vec![source.clone()], diagnostics: vec![diagnostic] })
    }

    pub fn code(&self) -> u8 {
        match self {
            Self::Finding(_) => 1,
            Self::Input(_) | Self::Rejected(_) => 2,
            Self::Harness(_) => 3,
        }
    }
}

impl From<RunError> for Error {
    fn from(error: RunError) -> Self {
        match error {
            RunError::Harness(message) | RunError::Untimely(message) => Self::Harness(message),
            other => Self::Input(other.to_string()),
        }
    }
}

impl From<LabError> for Error {
    fn from(error: LabError) -> Self {
        let why = error.to_string();
        if error.is_finding() { Self::Finding(why) } else { Self::Harness(why) }
    }
}

/// Outside a test, a crash or a hang is no verdict.
impl From<ImplementationError> for Error {
    fn from(error: ImplementationError) -> Self {
        Self::Harness(error.to_string())
    }
}

impl From<TargetError> for Error {
    fn from(error: TargetError) -> Self {
        Self::Input(error.to_string())
    }
}

impl From<EmitError> for Error {
    fn from(error: EmitError) -> Self {
        Self::Input(error.to_string())
    }
}

impl From<TooLarge> for Error {
    fn from(refusal: TooLarge) -> Self {
        Self::Input(refusal.to_string())
    }
}
