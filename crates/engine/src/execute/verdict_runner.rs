//! Runs tests for their verdicts alone, as mutation of code needs them: nothing is shrunk or explained.

use sneakpath_model::Machine;

use super::experiments::FailingTrace;
use super::implementation::Implementation;
use super::judge::{Judge, Notes, Oracle};
use super::oracle::Symptom;
use super::simulation::Simulation;
use super::trial::{Replies, Trial};
use super::workers::batch;
use crate::score::matrix::Cause;
use crate::{RunError, Test};

/// How a test failed.
#[derive(Clone, Debug)]
pub struct Miss {
    /// Counted from 0.
    pub step: u32,
    pub cause: Cause,
    pub why: String,
}

/// Tells of each test only whether it fails, and where.
pub struct VerdictRunner<'a> {
    start: Simulation<'a>,
    judge: Judge<'a>,
    notes: Notes,
}

impl<'a> VerdictRunner<'a> {
    pub fn new(machine: &'a Machine<'a>, oracle: Option<Oracle>) -> Result<Self, RunError> {
        let start = Simulation::start(machine)
            .map_err(|_| RunError::Refused("the model meets an error as it starts".to_owned()))?;
        Ok(Self { start, judge: Judge::new(machine.model(), oracle), notes: Notes::default() })
    }

    /// Judges as many tests as the implementation takes in one piece, and the next step by step.
    pub fn run(
        &mut self,
        tests: &[&Test],
        implementation: &mut dyn Implementation,
    ) -> Vec<Option<Miss>> {
        let trial = Trial { start: &self.start, judge: &self.judge };
        let recorded = implementation.run(&batch(trial, tests.iter().copied()));
        let mut recorded = recorded.into_iter();
        let count = recorded.len() + 1;
        let run = |test: &&Test| match recorded.next() {
            Some(replies) => {
                let replies = Replies::Recorded(replies.into_iter());
                trial.run(&test.steps, test.observing, replies, &mut self.notes)
            }
            None => trial.run_live(test, implementation, &mut self.notes),
        };
        let judge = |result: Result<Option<FailingTrace>, RunError>| match result {
            Ok(trace) => trace.map(|trace| {
                let (cause, what) = match trace.symptom {
                    Symptom::Error(error) => (Cause::Error, error),
                    Symptom::Crash(how) => (Cause::Crash, how),
                    Symptom::Hang(how) => (Cause::Hang, how),
                    _ => (
                        Cause::Wrong,
                        "it differs from the model; `sneakpath test` with these tests shows how"
                            .to_owned(),
                    ),
                };
                let step = trace.steps.len().saturating_sub(1) as u32;
                Miss { step, cause, why: format!("at step {}, {what}", step + 1) }
            }),
            Err(RunError::Untimely(_)) => None,
            // Whether the mutant or the harness is to blame shows when the test runs without the mutant.
            Err(error) => Some(Miss { step: 0, cause: Cause::Crash, why: error.to_string() }),
        };
        tests.iter().take(count).map(run).map(judge).collect()
    }
}
