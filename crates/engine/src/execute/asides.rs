//! Sends a test's steps for a second instance between those of the first.

use std::time::Duration;

use sneakpath_model::{Call, Model, Stimulus};

use super::experiments::FailingTrace;
use super::implementation::{Check, Implementation, ImplementationError, Reply};
use super::judge::Notes;
use super::trial::{Replies, Trial};
use super::verdicts::RunError;
use crate::Test;

impl Trial<'_> {
    /// Runs a whole test step by step.
    pub fn run_live(
        self,
        test: &Test,
        inner: &mut dyn Implementation,
        notes: &mut Notes,
    ) -> Result<Option<FailingTrace>, RunError> {
        let mut both = Both { model: self.start.model(), inner, left: test.interleaved() };
        self.run(&test.steps, test.observing, Replies::Live(&mut both), notes)
    }
}

struct Both<'a, I> {
    model: &'a Model,
    inner: &'a mut dyn Implementation,
    left: I,
}

impl<'a, I: Iterator<Item = (bool, &'a Stimulus)>> Both<'_, I> {
    fn send_due_asides(&mut self) -> Result<(), ImplementationError> {
        while let Some((true, aside)) = self.left.next() {
            self.inner.step_aside(&self.model.call(aside))?;
        }
        Ok(())
    }
}

impl<'a, I: Iterator<Item = (bool, &'a Stimulus)>> Implementation for Both<'_, I> {
    fn reset(&mut self) -> Result<(), ImplementationError> {
        self.inner.reset()
    }

    fn step(&mut self, call: &Call) -> Result<Reply, ImplementationError> {
        self.send_due_asides()?;
        self.inner.step(call)
    }

    fn step_unobserved(&mut self, call: &Call) -> Result<Reply, ImplementationError> {
        self.send_due_asides()?;
        self.inner.step_unobserved(call)
    }

    fn clean_up(&mut self) -> Result<(), ImplementationError> {
        self.inner.clean_up()
    }

    fn check(&mut self, state: &str) -> Result<Check, ImplementationError> {
        self.inner.check(state)
    }

    fn check_lines(&mut self, expected: &[&str]) -> Result<Check, ImplementationError> {
        self.inner.check_lines(expected)
    }

    fn waits_in_real_time(&self) -> bool {
        self.inner.waits_in_real_time()
    }

    fn time_in_test(&self) -> Duration {
        self.inner.time_in_test()
    }

    fn end_next_wait_at(&mut self, time: Duration) {
        self.inner.end_next_wait_at(time);
    }

    fn is_page(&self) -> bool {
        self.inner.is_page()
    }
}
