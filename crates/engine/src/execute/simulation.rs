//! A machine part of the way through a test: the source of all expectations.

use sneakpath_model::{
    Effects, Fault, Halt, InputId, Machine, Mark, Model, Side, Span, StateId, Stimulus,
    TransitionId, derive_stimuli,
};

/// The part of the model that decides a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Site {
    Start,
    Transition(TransitionId),
    Unhandled(StateId, InputId),
}

impl Site {
    pub fn span(self, model: &Model) -> Span {
        match self {
            Self::Start => model[model.initial].span,
            Self::Transition(transition) => model[transition].span,
            Self::Unhandled(state, _) => model.otherwise_span.unwrap_or(model[state].span),
        }
    }
}

/// Why the model has no expectation for a step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    Impossible,
    Overflow,
    Fault(Box<Fault>),
}

impl From<Halt> for Refusal {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Impossible => Self::Impossible,
            Halt::Fault(fault) => Self::Fault(fault),
        }
    }
}

#[derive(Clone)]
pub struct Simulation<'a> {
    machine: &'a Machine<'a>,
    config: Vec<i64>,
    /// Where a step is worked out, so that a refused one leaves the configuration as it was.
    scratch: Vec<i64>,
    effects: Effects,
}

impl<'a> Simulation<'a> {
    pub fn start(machine: &'a Machine<'a>) -> Result<Self, Refusal> {
        let mut effects = Effects::default();
        let config = machine.start(&mut effects)?;
        Ok(Self { machine, config, scratch: Vec::new(), effects })
    }

    /// Goes on from a configuration that this machine was in earlier.
    pub(super) fn resume(machine: &'a Machine<'a>, config: Vec<i64>) -> Self {
        Self { machine, config, scratch: Vec::new(), effects: Effects::default() }
    }

    /// Also records how each clause of each guard comes out.
    pub(super) fn detailed(mut self) -> Self {
        self.effects.detailed = true;
        self
    }

    pub fn step(&mut self, stimulus: &Stimulus) -> Result<(), Refusal> {
        self.scratch.clone_from(&self.config);
        let result = self.machine.step(&mut self.scratch, stimulus, &mut self.effects);
        if self.effects.overflowed {
            return Err(Refusal::Overflow);
        }
        result?;
        std::mem::swap(&mut self.config, &mut self.scratch);
        Ok(())
    }

    /// A copy that has taken the step, if the machine allows it.
    pub(super) fn after(&self, stimulus: &Stimulus) -> Option<Self> {
        let mut next = self.clone();
        next.step(stimulus).ok().map(|()| next)
    }

    pub fn model(&self) -> &'a Model {
        self.machine.model()
    }

    pub fn config(&self) -> &[i64] {
        &self.config
    }

    /// The outputs of the last step.
    pub fn outputs(&self) -> Vec<String> {
        self.model().outputs_in(&self.effects.observation)
    }

    pub fn state(&self) -> Vec<String> {
        self.model().state_names(&self.config)
    }

    pub(super) fn effects(&self) -> &Effects {
        &self.effects
    }

    /// What decided the last step.
    pub fn site(&self) -> Site {
        let site = self.effects.marks.iter().find_map(|mark| match *mark {
            Mark::Fired(transition) => Some(Site::Transition(transition)),
            Mark::Unhandled(state, input) => Some(Site::Unhandled(state, input)),
            _ => None,
        });
        site.unwrap_or(Site::Start)
    }

    /// The input with each set of arguments that lies at a boundary here.
    pub(super) fn variants(&self, input: InputId) -> Vec<Stimulus> {
        let mut stimuli = Vec::new();
        let side = Side { machine: self.machine, config: &self.config };
        derive_stimuli(&[side], input, 0, &mut stimuli);
        stimuli
    }

    /// The variants of every input that the model may allow here.
    pub(super) fn next_stimuli(&self) -> Vec<Stimulus> {
        let mut inputs = Vec::new();
        self.machine.inputs_at(&self.config, &mut inputs);
        inputs.into_iter().flat_map(|input| self.variants(input)).collect()
    }

    /// Why the step was refused, as part of a sentence.
    pub fn explain(&self, stimulus: &Stimulus, refusal: &Refusal) -> String {
        let model = self.model();
        let (call, here) = (model.call(stimulus), model.show_configuration(&self.config));
        match refusal {
            Refusal::Impossible => format!("`{call}` is impossible in {here}"),
            Refusal::Overflow => format!("`{call}` makes a number outgrow 64 bits in {here}"),
            Refusal::Fault(fault) => {
                let (message, place) = (fault.diagnostic(model).message, model.place(fault.span));
                format!("`{call}` meets an error in the model: {message} ({place})")
            }
        }
    }

    /// The simulation before each step and after the last, or `None` if a step is refused.
    pub(super) fn along(&self, steps: &[Stimulus]) -> Option<Vec<Self>> {
        let mut stages = vec![self.clone()];
        for stimulus in steps {
            stages.push(stages[stages.len() - 1].after(stimulus)?);
        }
        Some(stages)
    }

    /// The site of each step, or `None` if a step is refused.
    pub(super) fn sites(&self, steps: &[Stimulus]) -> Option<Vec<Site>> {
        let mut simulation = self.clone();
        steps.iter().map(|step| simulation.step(step).ok().map(|()| simulation.site())).collect()
    }
}
