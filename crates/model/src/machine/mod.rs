//! The one interpreter. A model *is* this step function; a graph is only a bounded view of it.

mod arguments;
mod clauses;
mod compile;
mod effects;
mod layout;
mod liveness;
mod parameter_use;
mod patch;
mod program;

pub use arguments::{ENUMERATED_VALUES, Side, derive_stimuli};
pub(crate) use compile::evaluate_at_start;
pub use effects::{ClauseOutcome, Effects, Fault, FaultKind, Gap, Halt, Mark, Place};
pub use liveness::Liveness;
pub use patch::Patch;
pub(crate) use program::Program;

use crate::draft::Priority;
use crate::id::{ActionId, InputId, StateId, TransitionId};
use crate::model::{Model, Otherwise};
use crate::stimulus::Stimulus;
use compile::Frame;
use effects::STATE_FOLLOWS;
use layout::{STATE_SLOT, slot_of, state_in};
use patch::Mutation;
use program::{Arrow, Test};

/// A model, or with a patch one of its mutants.
pub struct Machine<'m> {
    model: &'m Model,
    mutation: Option<Box<Mutation>>,
}

impl<'m> Machine<'m> {
    pub fn new(model: &'m Model) -> Self {
        Self { model, mutation: None }
    }

    /// A mutant's values may leave their ranges, and where its guards overlap the first wins.
    pub fn patched(model: &'m Model, patch: Patch) -> Self {
        Self { model, mutation: Some(Box::new(Mutation::compile(model, patch))) }
    }

    pub fn model(&self) -> &'m Model {
        self.model
    }

    pub fn patch(&self) -> Option<&Patch> {
        self.mutation.as_ref().map(|mutation| &mutation.patch)
    }

    /// The configuration after a reset. Nothing is observed until the first step.
    pub fn start(&self, effects: &mut Effects) -> Result<Vec<i64>, Halt> {
        effects.clear();
        effects.marks.push(Mark::Started);
        let mut config = self.model.start_slots();
        match self.patch() {
            Some(Patch::Initial(state)) => config[STATE_SLOT] = state.index() as i64,
            Some(Patch::Start { variable, value }) => config[slot_of(*variable)] = *value,
            _ => {}
        }
        Ok(config)
    }

    /// Takes one step in place. After a halt, the configuration means nothing.
    #[inline]
    pub fn step(
        &self,
        config: &mut [i64],
        stimulus: &Stimulus,
        effects: &mut Effects,
    ) -> Result<(), Halt> {
        effects.clear();
        let state = state_in(config);
        let mut frame = Frame::new(config, &stimulus.args, effects);
        frame.checks_ranges = self.mutation.is_none();
        match self.select(state, stimulus.input, &mut frame) {
            Some(transition) => {
                frame.effects.marks.push(Mark::Fired(transition));
                self.take(self.arrow(transition), &mut frame);
            }
            None if frame.fault.is_some() => {}
            None => self.leave_unhandled(state, stimulus.input, &mut frame)?,
        }
        if let Some(fault) = frame.fault {
            return Err(Halt::Fault(fault));
        }
        if self.model.observes_state() {
            effects.observation.extend([STATE_FOLLOWS, config[STATE_SLOT]]);
        }
        Ok(())
    }

    /// Replaces `inputs` with those that the model may allow here; guards can still rule some out.
    pub fn inputs_at(&self, config: &[i64], inputs: &mut Vec<InputId>) {
        inputs.clear();
        match self.model.otherwise {
            Otherwise::Impossible => inputs.extend(self.model.program.inputs_of(state_in(config))),
            Otherwise::Ignore | Otherwise::Answer(_) => inputs.extend(self.model.input_ids()),
        }
    }

    #[inline]
    fn arrow(&self, transition: TransitionId) -> &Arrow {
        match self.mutation.as_deref() {
            Some(Mutation { replaces: Some(replaced), arrow: Some(arrow), .. })
                if *replaced == transition =>
            {
                arrow
            }
            _ => &self.model.program.arrows[transition.index()],
        }
    }

    /// The transition that a mutant takes where the model takes none.
    fn sneak_arrow(&self, at: StateId, on: InputId) -> Option<&Arrow> {
        let mutation = self.mutation.as_deref()?;
        let is_here = matches!(mutation.patch, Patch::Sneak { state, input, .. } if (state, input) == (at, on));
        mutation.arrow.as_ref().filter(|_| is_here)
    }

    #[inline]
    fn select(
        &self,
        state: StateId,
        input: InputId,
        frame: &mut Frame<'_>,
    ) -> Option<TransitionId> {
        let (mut chosen, mut fallback) = (None, None);
        for &transition in self.model.program.candidates(state, input) {
            frame.effects.marks.push(Mark::Tried(transition));
            let holds = match &self.arrow(transition).test {
                Test::Always => true,
                Test::Never => false,
                Test::Else => {
                    fallback = Some(transition);
                    false
                }
                Test::When(condition, clauses) => {
                    if frame.effects.detailed {
                        clauses.mark(transition, frame);
                    }
                    condition(frame) != 0
                }
            };
            if holds {
                if self.model.priority == Priority::FirstWins {
                    return Some(transition);
                }
                chosen = Some(
                    chosen
                        .map_or(transition, |first| self.settle_overlap(first, transition, frame)),
                );
            }
        }
        chosen.or(fallback)
    }

    #[cold]
    fn settle_overlap(
        &self,
        first: TransitionId,
        second: TransitionId,
        frame: &mut Frame<'_>,
    ) -> TransitionId {
        match self.patch() {
            Some(Patch::Guard { transition, .. }) if *transition == second => return second,
            Some(_) => {}
            None => frame.raise(FaultKind::Overlap(first, second), self.model[second].span),
        }
        first
    }

    fn leave_unhandled(
        &self,
        state: StateId,
        input: InputId,
        frame: &mut Frame<'_>,
    ) -> Result<(), Halt> {
        frame.effects.marks.push(Mark::Unhandled(state, input));
        let sneak = self.sneak_arrow(state, input).filter(|arrow| match &arrow.test {
            Test::When(condition, _) => condition(frame) != 0,
            _ => true,
        });
        match (sneak, self.model.otherwise) {
            (Some(arrow), _) => {
                frame.effects.marks.push(Mark::Sneaked);
                self.take(arrow, frame);
            }
            (None, Otherwise::Ignore) => {}
            (None, Otherwise::Answer(action)) => self.run(action, frame),
            (None, Otherwise::Impossible) => return Err(Halt::Impossible),
        }
        Ok(())
    }

    #[inline]
    fn take(&self, arrow: &Arrow, frame: &mut Frame<'_>) {
        if let Some(action) = arrow.action {
            self.run(action, frame);
        }
        frame.config[STATE_SLOT] = arrow.target.index() as i64;
    }

    #[inline]
    fn run(&self, action: ActionId, frame: &mut Frame<'_>) {
        frame.effects.marks.push(Mark::Ran(action));
        let commands =
            match self.mutation.as_deref() {
                Some(Mutation {
                    patch: Patch::Action { action: patched, .. }, commands, ..
                }) if *patched == action => commands,
                _ => &self.model.program.actions[action.index()],
            };
        for command in commands {
            command(frame);
        }
    }
}
