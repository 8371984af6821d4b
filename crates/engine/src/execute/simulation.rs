//! A machine part of the way through a test: the source of all expectations.

use sneakpath_model::{
    Args, Choices, Effects, Fault, Halt, Handle, InputId, Machine, Mark, Model, ObserverId,
    Passage, Seen, Sight, Sighting, Stimulus, TransitionId,
};

use super::culprit::Culprit;
use super::implementation::Reply;
use crate::explore::guard::at_boundaries;

/// Why the model has no expectation for a step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    Impossible,
    /// It would make one handle too many, of the type with this index.
    NoHandleLeft(usize),
    Overflow,
    TooManyOutcomes,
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

/// The model after some steps, with what it showed in the last.
#[derive(Clone)]
pub struct Simulation<'a> {
    machine: &'a Machine<'a>,
    config: Vec<i64>,
    /// Where a step is worked out, so that a refused one leaves the configuration as it was.
    /// After a step, it holds the configuration before it.
    scratch: Vec<i64>,
    effects: Effects,
    last_input: Option<InputId>,
    last_args: Args,
}

impl<'a> Simulation<'a> {
    pub fn start(machine: &'a Machine<'a>) -> Result<Self, Refusal> {
        Self::start_with(machine, Choices::default())
    }

    pub(super) fn start_with(machine: &'a Machine<'a>, choices: Choices) -> Result<Self, Refusal> {
        let mut effects = Effects::default();
        effects.choices = choices;
        let config = machine.start(&mut effects)?;
        Ok(Self { effects, ..Self::resume(machine, config) })
    }

    /// Goes on from a configuration that this machine was in earlier.
    pub(super) fn resume(machine: &'a Machine<'a>, config: Vec<i64>) -> Self {
        let (scratch, effects) = (Vec::new(), Effects::default());
        Self { machine, config, scratch, effects, last_input: None, last_args: Args::new() }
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
        result
            .map_err(|halt| self.effects.spent_handle.map_or(halt.into(), Refusal::NoHandleLeft))?;
        std::mem::swap(&mut self.config, &mut self.scratch);
        self.last_input = Some(stimulus.input);
        self.last_args.clone_from(&stimulus.args);
        Ok(())
    }

    /// Takes the steps, up to the first that is refused.
    pub(super) fn follow(&mut self, steps: &[Stimulus]) -> Result<(), Refusal> {
        steps.iter().try_for_each(|step| self.step(step))
    }

    /// A copy that has taken the step, if the machine allows it.
    pub(super) fn after(&self, stimulus: &Stimulus) -> Option<Self> {
        let mut next = self.clone();
        next.step(stimulus).ok().map(|()| next)
    }

    pub fn model(&self) -> &'a Model {
        self.machine.model()
    }

    pub(super) fn machine(&self) -> &'a Machine<'a> {
        self.machine
    }

    /// Which outcome the next step has, if it has several.
    pub(super) fn choices(&mut self) -> &mut Choices {
        &mut self.effects.choices
    }

    pub fn config(&self) -> &[i64] {
        &self.config
    }

    /// The outputs of the last step.
    pub(super) fn outputs(&self) -> Vec<String> {
        self.model().outputs_in(&self.effects.observation)
    }

    pub fn state(&self) -> Vec<String> {
        self.model().state_names(&self.config)
    }

    pub(super) fn effects(&self) -> &Effects {
        &self.effects
    }

    pub(super) fn last_input(&self) -> Option<InputId> {
        self.last_input
    }

    /// The step that has just been taken.
    pub(super) fn passage(&self) -> Passage<'_> {
        Passage { before: &self.scratch, args: &self.last_args, after: &self.config }
    }

    /// The names of the active states at every level, the outer first.
    pub(super) fn active_names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let model = self.model();
        model.active_states(&self.config).into_iter().map(move |state| model[state].shown_name())
    }

    /// The transitions of the last step, or of the start.
    pub fn fired(&self) -> impl Iterator<Item = TransitionId> {
        self.effects.marks.iter().filter_map(|mark| match *mark {
            Mark::Fired(transition) => Some(transition),
            _ => None,
        })
    }

    pub fn sightings(&self) -> impl Iterator<Item = Sighting<'_>> {
        self.model().sightings(&self.effects.observation)
    }

    pub(super) fn exception(&self) -> Option<&str> {
        self.sightings().find_map(|sighting| match sighting.sight {
            Sight::Thrown(exception) => Some(self.model()[exception].as_str()),
            _ => None,
        })
    }

    /// What the last step returned, if the model predicts it.
    pub(super) fn result(&self) -> Option<Seen<'_>> {
        let returned = self.sightings().find(|it| matches!(it.sight, Sight::Returned(_)))?;
        Some(returned.values[0]).filter(|seen| seen.items.is_some())
    }

    /// The observers whose values the model predicts after the last step.
    pub(super) fn observers(&self) -> impl Iterator<Item = (ObserverId, Seen<'_>)> {
        self.sightings().filter_map(|Sighting { sight, values }| match sight {
            Sight::Observer(observer) if values[0].items.is_some() => Some((observer, values[0])),
            _ => None,
        })
    }

    /// All that the model predicts of the last step.
    pub fn reply(&self) -> Reply {
        let named =
            |(id, seen): (ObserverId, Seen<'_>)| (self.model()[id].name.clone(), seen.value());
        Reply {
            outputs: self.outputs(),
            state: Some(self.state()),
            value: self.result().map(Seen::value),
            error: self.exception().map(str::to_owned),
            error_bases: Vec::new(),
            observed: self.observers().map(named).collect(),
        }
    }

    /// The input with each set of arguments that lies at a boundary here.
    pub(super) fn variants(&self, input: InputId) -> Vec<Stimulus> {
        at_boundaries(self.machine, &self.config, input)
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
            Refusal::NoHandleLeft(index) => {
                let Handle { name, capacity, .. } = &*model.handles[*index];
                format!(
                    "a test makes at most {capacity} `{name}`, and `{call}` needs more in {here}"
                )
            }
            Refusal::Overflow => {
                format!("`{call}` makes a number outgrow 64 bits, or a loop its limit, in {here}")
            }
            Refusal::TooManyOutcomes => format!("`{call}` has too many outcomes in {here}"),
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
    pub(super) fn sites(&self, steps: &[Stimulus]) -> Option<Vec<Culprit>> {
        let mut simulation = self.clone();
        steps.iter().map(|step| simulation.step(step).ok().map(|()| simulation.site())).collect()
    }
}
