//! The thing under test, as the engine sees it.

use std::time::Duration;

use indexmap::IndexMap;
use sneakpath_model::{Call, Value};

/// A process, a socket, a browser or another model.
pub trait Implementation {
    /// Returns to the initial state. It also recovers from a crash or a hang in the test before.
    fn reset(&mut self) -> Result<(), ImplementationError>;

    fn step(&mut self, call: &Call) -> Result<Reply, ImplementationError>;

    /// A step after which it reads no observer and no state, since a getter can mend what it reads.
    /// One that cannot hold them back takes an ordinary step.
    fn step_unobserved(&mut self, call: &Call) -> Result<Reply, ImplementationError> {
        self.step(call)
    }

    /// Ends a test whose steps all passed. A crash or a hang in this fails that test.
    fn clean_up(&mut self) -> Result<(), ImplementationError> {
        Ok(())
    }

    /// Ends it for good, after its last test. A crash in this fails the run.
    fn close(&mut self) -> Result<(), ImplementationError> {
        Ok(())
    }

    /// Runs whole tests at once, if it can, and gives the replies of the first so many. The rest
    /// have to go step by step, which shows why. One that has checks takes no batches.
    fn run(&mut self, _batch: &Batch) -> Vec<Vec<Reply>> {
        Vec::new()
    }

    /// The crash or the hang that ended its last batch early, if one did. It is asked once, when the
    /// first test without replies has been run again step by step.
    fn take_breakdown(&mut self) -> Option<ImplementationError> {
        None
    }

    /// The processor time that its processes have used so far, where that is known.
    fn cpu_time(&self) -> Option<Duration> {
        None
    }

    /// Whether what a test leaves behind may reach the next, with no means to prevent it.
    fn lacks_reset(&self) -> bool {
        false
    }

    /// Asked after a wrong reply. Where an earlier test may be to blame, it has the next reset start
    /// it anew and says so. The test is then run again, and if it passes, every reset does that.
    fn start_afresh(&mut self) -> bool {
        false
    }

    /// Whether a wait takes as long as it says, for want of a clock that tests can move.
    fn waits_in_real_time(&self) -> bool {
        false
    }

    /// If it waits in real time: how much has passed since its last reset began.
    fn time_in_test(&self) -> Duration {
        Duration::ZERO
    }

    /// If it waits in real time: has the next wait last until that time in the test, whatever the
    /// wait itself says.
    fn end_next_wait_at(&mut self, _time: Duration) {}

    /// Gives a step to a second instance, which lasts until the next reset.
    fn step_aside(&mut self, _call: &Call) -> Result<(), ImplementationError> {
        Err(ImplementationError::Harness(
            "a test uses a second instance, and this implementation has none".to_owned(),
        ))
    }

    /// Where it reports no state: runs its own check of a state that the model has arrived in.
    fn check(&mut self, _state: &str) -> Result<Check, ImplementationError> {
        Ok(Check::Absent)
    }

    /// Whether it shows just these lines: the `shows` patterns of all the active states.
    fn check_lines(&mut self, _expected: &[&str]) -> Result<Check, ImplementationError> {
        Ok(Check::Absent)
    }

    /// Whether it is a page. Its checks run after a reset too, and its steps are slow, so that
    /// fewer are spent on a failure.
    fn is_page(&self) -> bool {
        false
    }

    /// A PNG of what it shows now.
    fn screenshot(&mut self) -> Option<Vec<u8>> {
        None
    }
}

/// Tests to be sent in one piece.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    /// Each distinct call once.
    pub calls: Vec<BatchCall>,
    /// For each test, the places of its calls.
    pub tests: Vec<Vec<u32>>,
}

#[derive(Clone, Debug)]
pub struct BatchCall {
    pub call: Call,
    /// If not, it stands for [`Implementation::step_unobserved`].
    pub is_observed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Check {
    /// The implementation has no check of that state.
    Absent,
    Passed,
    Failed(String),
    /// A page does not show what it should.
    Differs {
        missing: Vec<String>,
        unexpected: Vec<String>,
    },
}

impl Check {
    pub fn of_lines(missing: Vec<String>, unexpected: Vec<String>) -> Self {
        if missing.is_empty() && unexpected.is_empty() {
            Self::Passed
        } else {
            Self::Differs { missing, unexpected }
        }
    }
}

/// What an implementation shows after one step.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reply {
    pub outputs: Vec<String>,
    /// The active states, where the implementation reports them.
    pub state: Option<Vec<String>>,
    /// What the input returned, where it declares a return type.
    pub value: Option<Value>,
    /// The exception that the input raised.
    pub error: Option<String>,
    /// The classes that the exception's own derives from.
    pub error_bases: Vec<String>,
    pub observed: IndexMap<String, Value>,
}

/// Why there is no reply.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ImplementationError {
    /// The implementation died in the middle of a test, which fails that test.
    #[error("{0}")]
    Crash(String),
    /// The implementation missed the step's deadline, which fails that test.
    #[error("{0}")]
    Hang(String),
    /// The implementation cannot be run at all, which says nothing about any test.
    #[error("{0}")]
    Harness(String),
}
