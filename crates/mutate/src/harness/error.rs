//! Why tests could not be built or run.

use std::io;

use sneakpath_engine::{ImplementationError, RunError};
use sneakpath_process::BuildError;

/// Why tests could not be built or run, which says nothing of the code under test.
#[derive(Debug, thiserror::Error)]
pub enum HarnessError {
    /// It holds all the compiler's words.
    #[error(transparent)]
    Build(#[from] BuildError),
    /// The model cannot serve as an oracle.
    #[error(transparent)]
    Model(#[from] RunError),
    #[error(transparent)]
    Implementation(#[from] ImplementationError),
    #[error(
        "the server at {address} runs already, and so has no mutants in it: \
         give its command as `start` in [server]"
    )]
    ServerRunsAlready { address: String },
    /// Code with no model does not load.
    #[error("{0}")]
    Caller(String),
    /// The files by which a runtime gets its orders and gives its trace.
    #[error("cannot use a temporary file: {0}")]
    Control(io::Error),
    #[error("cannot put back the files of the project's copy: {0}")]
    Files(io::Error),
}

/// Why the user's test command, or its list of tests, is of no use.
#[derive(Debug, thiserror::Error)]
pub enum CommandError {
    #[error("the test command may have `{{test}}` or `{{report}}`, but not both")]
    BothPlaceholders,
    #[error(
        "the test command has `{{test}}`, so sneakpath.toml needs a `test_list`: \
         a file of names, or a command that prints them"
    )]
    NoList,
    #[error("cannot read `test_list`: {0}")]
    UnreadableList(io::Error),
    #[error("`test_list` names no file, and {0}")]
    ListDidNotStart(BuildError),
    /// Each `account` says how a command ended, and what it wrote.
    #[error("the command of `test_list` failed: {account}")]
    ListFailed { account: String },
}

impl From<CommandError> for BuildError {
    fn from(why: CommandError) -> Self {
        Self::Settings(why.to_string())
    }
}

/// Why a test command's report of JUnit XML cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    #[error("it wrote no report: {0}")]
    Missing(io::Error),
    #[error("its report is not XML: {message}")]
    NotXml { message: String },
}
