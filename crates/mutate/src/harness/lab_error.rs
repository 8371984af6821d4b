//! Why a lab cannot judge its mutants.

use sneakpath_engine::Test;
use sneakpath_process::{BuildError, abridged};

use crate::harness::HarnessError;

/// Why a lab cannot judge its mutants.
#[derive(Debug, thiserror::Error)]
pub enum LabError {
    /// The test at this place failed with no mutant active.
    #[error("the test `{name}` fails on the unmutated code, so it cannot judge a mutant: {why}")]
    FailingTest { place: usize, name: String, why: String },
    #[error(
        "the test `{name}` is flaky: on the unmutated code it passed, and then failed, \
         so it cannot judge a mutant: {why}"
    )]
    FlakyTest { place: usize, name: String, why: String },
    /// A test that a search made up failed with no mutant active.
    #[error("the search met a bug: one of its tests fails on the unmutated code")]
    Discovery(Box<Test>),
    /// The command that runs the user's tests failed with no mutant active. `test` may be none.
    #[error(
        "`{command}` fails in a copy of the project, with no mutant{}: {why}",
        culprit(test, "fails")
    )]
    FailingCommand { command: String, test: Option<String>, why: String },
    #[error("`{command}` passes only at times, with no mutant{}: {why}", culprit(test, "is flaky"))]
    FlakyCommand { command: String, test: Option<String>, why: String },
    #[error("`{command}` runs no tests: {account}")]
    CommandRunsNothing { command: String, account: String },
    /// The error goes away when the tests may write anywhere.
    #[error(
        "the tests write outside the project, where a mutant could harm your files. Name the \
         folders that they need in sneakpath.toml, as `writable = [\"/path\"]`. Without them, {0}"
    )]
    Confined(Box<Self>),
    #[error("there are no tests to run")]
    NoTests,
    #[error("no test reaches the mutated files; do the tests use another copy of them?")]
    NothingReached,
    #[error(transparent)]
    Harness(#[from] HarnessError),
    /// The same build did not give this error again.
    #[error("the tests are flaky: once, {0}")]
    Unrepeated(Box<Self>),
    /// The user's own text does not give this error.
    #[error("it fails only with the probes that mutation adds, or is flaky: {0}")]
    OnlyWithProbes(Box<Self>),
    /// It kept the lab from opening. A compiler may have said much, so its text is cut short.
    #[error("{}", abridged(&.0.to_string()))]
    Opening(Box<Self>),
}

fn culprit(test: &Option<String>, verb: &str) -> String {
    test.as_ref().map_or_else(String::new, |test| {
        format!(". The test `{test}` {verb} on the unmutated code")
    })
}

impl From<BuildError> for LabError {
    fn from(why: BuildError) -> Self {
        Self::Harness(why.into())
    }
}

impl LabError {
    fn innermost(&self) -> &Self {
        match self {
            Self::Confined(inner)
            | Self::Unrepeated(inner)
            | Self::OnlyWithProbes(inner)
            | Self::Opening(inner) => inner.innermost(),
            _ => self,
        }
    }

    /// Whether no test runs the mutated code.
    pub fn is_lack_of_tests(&self) -> bool {
        matches!(
            self.innermost(),
            Self::NoTests | Self::CommandRunsNothing { .. } | Self::NothingReached
        )
    }

    /// Whether what runs the tests is not installed.
    pub fn is_lack_of_tool(&self) -> bool {
        matches!(
            self.innermost(),
            Self::Harness(HarnessError::Build(
                BuildError::NoTool(_) | BuildError::CannotStart { .. }
            ))
        )
    }

    /// The one of the user's own that has failed with no mutant.
    pub fn failing_test(&self) -> Option<&str> {
        match self.innermost() {
            Self::FailingCommand { test, .. } | Self::FlakyCommand { test, .. } => test.as_deref(),
            _ => None,
        }
    }

    /// Whether a test ran and failed, which tells of the code or the test and not of the harness.
    pub fn is_finding(&self) -> bool {
        matches!(
            self.innermost(),
            Self::FailingTest { .. }
                | Self::FlakyTest { .. }
                | Self::Discovery(_)
                | Self::FailingCommand { .. }
                | Self::FlakyCommand { .. }
        )
    }
}
