//! Many tests in one request, and which of them is to blame when it ends early.

use std::time::Duration;

use sneakpath_engine::{Batch, Implementation, ImplementationError, Reply};
use sneakpath_process::ChannelError;
use tracing::debug;

use super::request::{Request, describe, kind_of};
use super::{Adapter, Phase, protocol};

/// A test that missed the deadline in a batch has hung, if it then runs so many times as fast.
const HANG_FACTOR: u32 = 4;

impl Adapter {
    pub(super) fn run_batch(&mut self, batch: &Batch) -> Vec<Vec<Reply>> {
        self.batch_error = None;
        if !self.offers.batch
            || batch.tests.is_empty()
            || self.was_slow
            || (self.channel.is_none() && self.restart().is_err())
        {
            return Vec::new();
        }
        let mut tests = self.send_batch(batch);
        if self.offers.clean_up {
            self.phase = Phase::CleanedUp;
        } else if let Some(last) = tests.len().checked_sub(1) {
            let outcome = match self.batch_error {
                Some(_) => self.clean_up_after(batch, last),
                None => self.clean_up(),
            };
            if let Err(error) = outcome {
                tests.pop();
                self.batch_error = Some(error);
            }
        }
        self.time_since_batch = Duration::ZERO;
        tests
    }

    pub(super) fn confirmed_batch_error(&mut self) -> Option<ImplementationError> {
        self.batch_error.take().filter(|error| match error {
            ImplementationError::Crash(_) => true,
            ImplementationError::Hang(_) => {
                self.time_since_batch * HANG_FACTOR < self.recipe.settings.step_deadline
            }
            ImplementationError::Harness(_) => false,
        })
    }

    /// Gives the replies up to the first test that has none, and ends the child if there is one.
    fn send_batch(&mut self, batch: &Batch) -> Vec<Vec<Reply>> {
        let (mut tests, deadline) = (Vec::new(), self.recipe.settings.step_deadline);
        self.phase = Phase::InTest;
        for steps in &batch.tests {
            let Some(channel) = &mut self.channel else { break };
            let line = if tests.is_empty() {
                channel.forget_stderr();
                channel.exchange(&Request::Run(batch).line(&self.recipe, self.offers), deadline)
            } else {
                channel.receive(deadline)
            };
            self.was_slow = matches!(line, Err(ChannelError::Late { .. }));
            match line.as_ref().ok().and_then(|line| protocol::read_test(line, steps.len())) {
                Some(replies) => tests.push(replies),
                None => self.batch_error = self.break_off(batch, line),
            }
        }
        tests
    }

    /// Ends the child for what it sent in place of a test's replies. A misuse of the protocol gives no
    /// error here: step by step, a new child will show what it is, and where.
    fn break_off(
        &mut self,
        batch: &Batch,
        line: Result<Vec<u8>, ChannelError>,
    ) -> Option<ImplementationError> {
        debug!("`{}` is ended, since it broke off a batch", self.recipe.name);
        let error = match line {
            Ok(line) => (protocol::read_step(&line).ok().and_then(|reply| reply.error))
                .filter(|_| self.offers.clean_up)
                .map(|raised| self.failed_clean_up(&raised)),
            Err(error) => {
                let (kind, deadline) = (kind_of(&error), self.recipe.settings.step_deadline);
                Some(kind(self.end_with(&describe(error, Request::Run(batch), deadline))))
            }
        };
        self.take_channel();
        error.filter(|error| !matches!(error, ImplementationError::Harness(_)))
    }

    /// An adapter without a clean-up resets before each test of a batch. So what broke it in one
    /// test may be what the test before had left, which this runs again to find out.
    fn clean_up_after(&mut self, batch: &Batch, test: usize) -> Result<(), ImplementationError> {
        let (error, was_slow) = (self.batch_error.take(), self.was_slow);
        debug!("`{}` repeats the test before, in case that one is to blame", self.recipe.name);
        self.restart()?;
        self.send_batch(&Batch {
            calls: batch.calls.clone(),
            tests: vec![batch.tests[test].clone()],
        });
        self.was_slow = was_slow;
        if self.channel.is_some() {
            self.clean_up()?;
            if self.channel.is_none() {
                // It asked for a new child, and so it did in the batch.
                return Ok(());
            }
        }
        self.batch_error = error;
        Ok(())
    }
}
