//! Sends a test's steps for a second instance between those of the first.

use std::time::Duration;

use sneakpath_model::Stimulus;

use super::experiments::FailingTrace;
use super::handles::Bindings;
use super::implementation::{
    Check, Clock, Expected, Implementation, ImplementationError, Properties, Reply, StepRequest,
    WireMessage,
};
use super::judge::Notes;
use super::simulation::Simulation;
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
        let (start, all) = (self.start, test.interleaved());
        let mut with_asides = WithAsides { start, inner, second: None, left: all.clone(), all };
        self.run(&test.steps, test.observing, Replies::Live(&mut with_asides), notes)
    }
}

/// An implementation for the length of one test. Each step first sends the asides that are due.
struct WithAsides<'a, I> {
    start: &'a Simulation<'a>,
    inner: &'a mut dyn Implementation,
    /// What the second instance has shown of handles, from its first step on.
    second: Option<(Simulation<'a>, Bindings<'a>)>,
    all: I,
    left: I,
}

impl<'a, I: Iterator<Item = (bool, &'a Stimulus)>> WithAsides<'_, I> {
    fn send_due_asides(&mut self) -> Result<(), ImplementationError> {
        while let Some((true, aside)) = self.left.next() {
            if !self.inner.properties().takes_asides {
                return Err(ImplementationError::Harness(
                    "a test uses a second instance, and this implementation has none".to_owned(),
                ));
            }
            let model = self.start.model();
            let (expected, bindings) =
                self.second.get_or_insert_with(|| (self.start.clone(), Bindings::new(model)));
            let reply = bindings.send(self.inner, StepRequest::aside(&model.call(aside)))?;
            if !model.handles.is_empty() && expected.step(aside).is_ok() {
                bindings.read(reply, expected);
            }
        }
        Ok(())
    }
}

impl<'a, I: Iterator<Item = (bool, &'a Stimulus)> + Clone> Implementation for WithAsides<'_, I> {
    fn reset(&mut self) -> Result<(), ImplementationError> {
        (self.second, self.left) = (None, self.all.clone());
        self.inner.reset()
    }

    fn step(&mut self, request: StepRequest<'_>) -> Result<Reply, ImplementationError> {
        self.send_due_asides()?;
        self.inner.step(request)
    }

    fn check(&mut self, expected: Expected<'_>) -> Result<Check, ImplementationError> {
        self.inner.check(expected)
    }

    fn clean_up(&mut self) -> Result<(), ImplementationError> {
        self.inner.clean_up()
    }

    fn properties(&self) -> Properties {
        self.inner.properties()
    }

    fn elapsed(&self, clock: Clock) -> Option<Duration> {
        self.inner.elapsed(clock)
    }

    fn last_exchange(&self) -> Vec<WireMessage> {
        self.inner.last_exchange()
    }
}
