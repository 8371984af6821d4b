//! The implementation, as the learner sees it.

use std::time::Duration;

use sneakpath_engine::ImplementationError;

use super::Round;

/// Something that can be reset and sent inputs, which are numbered from 0.
pub trait System {
    fn reset(&mut self) -> Result<(), ImplementationError>;

    /// Gives all that the step showed, as one text.
    fn step(&mut self, input: usize) -> Result<String, ImplementationError>;

    /// Runs whole tests at once, each after a reset, if it can. It gives the outputs of the first
    /// so many, and the rest are sent step by step.
    fn run(&mut self, _tests: &[Vec<usize>]) -> Vec<Vec<String>> {
        Vec::new()
    }

    fn note(&mut self, _event: Event<'_>) {}

    /// It is asked before each step, so it has to be cheap.
    fn allowance(&self) -> Allowance;
}

/// The inputs that followed a reset, and the output of each.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trace {
    pub inputs: Vec<usize>,
    pub outputs: Vec<String>,
}

impl Trace {
    /// Its first so many steps.
    pub(super) fn prefix(&self, steps: usize) -> Self {
        Self { inputs: self.inputs[..steps].to_vec(), outputs: self.outputs[..steps].to_vec() }
    }

    /// The first place at which the two have different outputs.
    pub(super) fn parting(&self, other: &Self) -> Option<usize> {
        self.outputs.iter().zip(&other.outputs).position(|(ours, theirs)| ours != theirs)
    }
}

/// What is worth storing or showing while the learner works.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// A trace to store after all earlier ones. It overrules any that it contradicts.
    Observed(&'a Trace),
    /// The implementation no longer answers as in the stored traces, so all of them are void.
    Outdated,
    Hypothesis(Round),
    /// The complete suite for so many extra states begins.
    Suite {
        extra_states: usize,
    },
}

/// What sending costs, and what the user's limits leave.
#[derive(Clone, Copy, Debug, Default)]
pub struct Allowance {
    /// The mean time of a step so far, or zero.
    pub step: Duration,
    /// The mean time of a reset so far, or zero.
    pub reset: Duration,
    pub steps_left: Option<u64>,
    pub time_left: Option<Duration>,
}

impl Allowance {
    pub(super) fn is_spent(&self) -> bool {
        self.steps_left == Some(0) || self.time_left == Some(Duration::ZERO)
    }
}
