//! The model at the end of a walk, which can try a step before the walk takes it.

use sneakpath_model::{Effects, Halt, InputId, Machine, Model, Passage, Stimulus};

use super::odds::outgrows_doubles;
use crate::explore::guard::at_boundaries;
use crate::explore::space::FaultTrace;

pub(super) struct Position<'m> {
    machine: Machine<'m>,
    start: Vec<i64>,
    pub steps: Vec<Stimulus>,
    pub config: Vec<i64>,
    /// Where the step that was last tried leads.
    pub ahead: Vec<i64>,
    effects: Effects,
    /// The first error in the model that a step met.
    pub fault: Option<FaultTrace>,
}

impl<'m> Position<'m> {
    pub fn new(model: &'m Model, start: Vec<i64>) -> Self {
        Self {
            machine: Machine::new(model),
            steps: Vec::new(),
            config: start.clone(),
            start,
            ahead: Vec::new(),
            effects: Effects::default(),
            fault: None,
        }
    }

    /// Gives the steps so far, and goes back to the start.
    pub fn finish(&mut self) -> Vec<Stimulus> {
        self.config.clone_from(&self.start);
        std::mem::take(&mut self.steps)
    }

    /// Whether the model says what correct code does in this step.
    pub fn can_take(&mut self, stimulus: &Stimulus) -> bool {
        self.ahead.clone_from(&self.config);
        match self.machine.step(&mut self.ahead, stimulus, &mut self.effects) {
            _ if self.effects.overflowed => false,
            Ok(()) => {
                let step =
                    Passage { before: &self.config, args: &stimulus.args, after: &self.ahead };
                !outgrows_doubles(self.machine.model(), step, &self.effects.observation)
                    && !self.effects.hangs_on_rounding
            }
            Err(Halt::Impossible) => false,
            Err(Halt::Fault(fault)) => {
                self.fault.get_or_insert_with(|| FaultTrace {
                    fault: *fault,
                    trace: self.steps.iter().chain([stimulus]).cloned().collect(),
                    marks: self.effects.marks.clone(),
                });
                false
            }
        }
    }

    /// Takes the step that was last tried.
    pub fn take(&mut self, stimulus: Stimulus) {
        std::mem::swap(&mut self.config, &mut self.ahead);
        self.steps.push(stimulus);
    }

    /// Replaces `inputs` with those that the model may allow here.
    pub fn inputs(&self, inputs: &mut Vec<InputId>) {
        self.machine.inputs_at(&self.config, inputs);
    }

    /// The input with each set of arguments that lies at a boundary here.
    pub fn boundaries(&self, input: InputId) -> Vec<Stimulus> {
        at_boundaries(&self.machine, &self.config, input)
    }

    /// The milliseconds until the next timer runs out.
    pub fn next_timer(&self) -> Option<i64> {
        self.boundaries(self.machine.model().wait?).last().map(|wait| wait.args[0])
    }
}
