//! What runs tests against a copy of the project: a driver with the model as oracle, or the user's
//! own test framework.

mod error;

use std::path::Path;
use std::time::Duration;

use sneakpath_engine::Cause;

pub use self::error::{CommandError, HarnessError, ReportError};
use crate::copy::ProjectCopy;

/// Builds a copy of the project, and starts programs that run tests of one kind against it.
pub trait Harness: Sync {
    type Test: Sync;
    type Built: Send + Sync;

    /// Whether a test may meet what an earlier one left, and be none the worse for it.
    const SHARES_STATE: bool = false;

    /// The error holds all the compiler's words.
    fn build(&self, copy: &ProjectCopy) -> Result<Self::Built, HarnessError>;

    /// Each process that it starts must get `control` in [`VARIABLE`](sneakpath_connect::mutant_switch::VARIABLE).
    fn start<'a>(
        &'a self,
        built: &'a Self::Built,
        control: &Path,
    ) -> Result<Box<dyn Host<Self::Test> + 'a>, HarnessError>;

    /// For messages.
    fn name(&self, test: &Self::Test) -> String;
}

/// A running program under test.
pub trait Host<T> {
    /// Runs at least the first test, and stops after one that ends the process. A test may take
    /// `patience`, unless the harness has deadlines of its own.
    fn run(&mut self, tests: &[&T], patience: Duration) -> Vec<Verdict>;

    /// Has the runtime end its trace of the last test, where it can be made to.
    fn flush(&mut self);

    /// Whether the tests so far have changed the mutated code's state, or may have.
    fn has_changed(&mut self) -> bool {
        false
    }

    /// Takes back all that tests have left in it, if it can.
    fn renew(&mut self) -> bool {
        false
    }

    /// Whether it loads the program afresh for each test, and so outlives a crash or a hang.
    fn recovers(&self) -> bool {
        false
    }
}

/// How one test ended.
#[derive(Clone, Debug)]
pub enum Verdict {
    Passed,
    Failed {
        /// Counted from 0; always 0 for a test that has no steps of the model.
        step: u32,
        cause: Cause,
        why: String,
    },
}

impl Verdict {
    /// For a test that has no steps of the model.
    pub fn failed(cause: Cause, why: impl Into<String>) -> Self {
        Self::Failed { step: 0, cause, why: why.into() }
    }

    pub(crate) fn ends_process(&self) -> bool {
        matches!(self, Self::Failed { cause: Cause::Crash | Cause::Hang, .. })
    }
}
