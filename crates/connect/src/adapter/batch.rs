//! Many tests in one request, and which of them is to blame when it ends early.

use std::time::Duration;

use sneakpath_engine::{Batch, Implementation, ImplementationError, Reply};
use sneakpath_process::ChannelError;

use super::request::{Request, describe, kind_of};
use super::{Adapter, Phase, protocol};

/// A test that missed the deadline in a batch has hung, if it then runs so many times as fast.
const HANG_FACTOR: u32 = 4;

impl Adapter {
    pub(super) fn run_batch(&mut self, batch: &Batch) -> Vec<Vec<Reply>> {
        self.breakdown_in_batch = None;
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
            let outcome = match self.breakdown_in_batch {
                Some(_) => self.clean_up_after(batch, last),
                None => self.clean_up(),
            };
            if let Err(breakdown) = outcome {
                tests.pop();
                self.breakdown_in_batch = Some(breakdown);
            }
        }
        self.time_since_batch = Duration::ZERO;
        tests
    }

    pub(super) fn confirmed_batch_error(&mut self) -> Option<ImplementationError> {
        self.breakdown_in_batch.take().filter(|breakdown| match breakdown {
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
                None => self.breakdown_in_batch = self.break_off(batch, line),
            }
        }
        tests
    }

    /// Ends the child for what it sent in place of a test's replies. A misuse of the protocol is no
    /// breakdown here: step by step, a new child will show what it is, and where.
    fn break_off(
        &mut self,
        batch: &Batch,
        line: Result<Vec<u8>, ChannelError>,
    ) -> Option<ImplementationError> {
        let breakdown = match line {
            Ok(line) => (protocol::read_step(&line).ok().and_then(|reply| reply.error))
                .filter(|_| self.offers.clean_up)
                .map(|error| self.failed_clean_up(&error)),
            Err(silence) => {
                let (kind, deadline) = (kind_of(&silence), self.recipe.settings.step_deadline);
                Some(kind(self.end_with(&describe(silence, Request::Run(batch), deadline))))
            }
        };
        self.take_channel();
        breakdown.filter(|breakdown| !matches!(breakdown, ImplementationError::Harness(_)))
    }

    /// An adapter without a clean-up resets before each test of a batch. So what broke it in one
    /// test may be what the test before had left, which this runs again to find out.
    fn clean_up_after(&mut self, batch: &Batch, test: usize) -> Result<(), ImplementationError> {
        let (breakdown, was_slow) = (self.breakdown_in_batch.take(), self.was_slow);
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
        self.breakdown_in_batch = breakdown;
        Ok(())
    }
}
