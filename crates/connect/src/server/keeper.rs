//! A server's process from one test to the next, and the crashes and hangs that are held against it.

use std::time::Duration;

use sneakpath_engine::{ImplementationError, Progress};
use sneakpath_process::Environment;
use tracing::debug;

use super::Server;
use super::process::{DYING, Process};
use crate::mutant_switch;

/// After so many failures have come back on a new server, further ones are believed at once.
const MAX_SECOND_TRIES: usize = 8;

pub(super) struct Keeper {
    pub process: Process,
    /// Whether the next test needs a new server.
    pub broke: bool,
    pub has_mutants: bool,
    /// A crash or a hang that no test answers for. It fails the run in the end.
    between_tests: Option<ImplementationError>,
    /// Whether the server of the present test has had an earlier one.
    is_reused: bool,
    second_tries: usize,
    second_try: SecondTry,
    progress: &'static dyn Progress,
}

/// A test that fails on a reused server is tried again on a new one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SecondTry {
    No,
    Due,
    Running,
}

pub(crate) fn has_mutants(environment: &Environment) -> bool {
    environment.iter().any(|(name, _)| *name == mutant_switch::VARIABLE)
}

impl Keeper {
    pub fn start(server: &Server, environment: Environment) -> Result<Self, ImplementationError> {
        let has_mutants = has_mutants(&environment);
        let process = Process::start(server, environment)?;
        Ok(Self {
            process,
            broke: false,
            has_mutants,
            between_tests: None,
            is_reused: false,
            second_tries: 0,
            second_try: SecondTry::No,
            progress: server.settings.progress,
        })
    }

    /// Many a server cannot bind a port on which connections have just been closed, so one that
    /// starts afresh gets another, if `may_move`.
    pub fn reset(&mut self, may_move: bool) -> Result<(), ImplementationError> {
        self.is_reused = self.process.is_used() && !self.broke;
        self.second_try =
            if self.second_try == SecondTry::Due { SecondTry::Running } else { SecondTry::No };
        if may_move && self.process.can_move(self.broke) {
            self.process.move_on()?;
        }
        let Err(error) = self.process.reset(self.broke) else {
            self.broke = false;
            return Ok(());
        };
        if self.process.is_used() {
            self.broke = false;
            self.watch(DYING, " between tests")?;
        }
        Err(error.into())
    }

    /// Keeps a crash or a hang for the end of the run, and says whether to go on with a new server.
    /// A mutant is killed by it at once.
    pub fn defer_crash_or_hang(&mut self, outcome: &Result<(), ImplementationError>) -> bool {
        match outcome {
            Err(error @ (ImplementationError::Crash(_) | ImplementationError::Hang(_)))
                if !self.has_mutants =>
            {
                self.between_tests.get_or_insert_with(|| error.clone());
                true
            }
            _ => false,
        }
    }

    /// Whether a new server refuses connections only because it is still starting. It is waited for.
    pub fn was_not_ready(&mut self) -> bool {
        !self.is_reused
            && self.process.outage(Duration::ZERO).is_some()
            && self.process.comes_up_late()
    }

    /// Fails if the server has died, or dies within `patience`.
    pub fn watch(&mut self, patience: Duration, moment: &str) -> Result<(), ImplementationError> {
        let death = self.process.death(patience);
        death.map_or(Ok(()), |how| Err(self.give_up(ImplementationError::Crash, how + moment)))
    }

    /// Whether what a test leaves on the server stays there, and nothing can be done about it.
    pub fn cannot_renew(&self) -> bool {
        !self.process.renews() && !self.process.is_started_here()
    }

    /// As [`sneakpath_engine::Implementation::start_afresh`].
    pub fn start_afresh(&mut self) -> bool {
        if self.process.renews() || self.has_mutants || self.second_tries == MAX_SECOND_TRIES {
            return false;
        }
        if self.cannot_renew() {
            self.second_tries = MAX_SECOND_TRIES;
            self.progress.warn(
                "nothing resets the server; if its state outlives a test, give it a \
                 `reset`, or `start` and `restart = true` under [server]",
            );
            return false;
        }
        // A death must not be swept away with the old server.
        if !self.is_reused || self.process.death(Duration::ZERO).is_some() {
            return false;
        }
        debug!("a test failed on a server that had run others, so it is tried on a new one");
        (self.broke, self.second_try) = (true, SecondTry::Due);
        self.second_tries += 1;
        true
    }

    /// The next test finds a crash that comes later, unless it gets a server of its own.
    pub fn end_passed_test(&mut self) -> Result<(), ImplementationError> {
        if self.second_try == SecondTry::Running {
            self.process.restart_from_now_on();
            self.progress.warn(
                "a test failed after others and passed on a new server, so state seems to \
                 outlive a test and each now gets a new server; to be quicker or to end this \
                 warning, give it a `reset`, or `restart = true` under [server]",
            );
        }
        let patience = if self.process.restarts() { DYING / 4 } else { Duration::ZERO };
        self.watch(patience, " after the last step")
    }

    pub fn close(&mut self) -> Result<(), ImplementationError> {
        match self.between_tests.take() {
            Some(error) => Err(error),
            None if self.broke => Ok(()),
            None => self.watch(DYING, " after the last step"),
        }
    }

    /// Has the next test get a new server. `how` holds nothing that the server said, so it may be logged.
    pub fn give_up(
        &mut self,
        kind: fn(String) -> ImplementationError,
        how: String,
    ) -> ImplementationError {
        debug!("a server is given up: {how}");
        self.broke = true;
        kind(self.process.with_log(how))
    }
}
