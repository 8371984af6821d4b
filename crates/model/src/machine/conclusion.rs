//! The end of a step: completes the observation, and holds the model to its contracts.

use super::Machine;
use super::compile::{self, Block, Code};
use super::effects::Effects;
use super::fault::{FaultKind, Place};
use super::frame::Frame;
use super::observation::Sight;
use crate::code::expr::{Expr, Op};
use crate::model::Model;
use crate::model::id::{InputId, StateId};
use crate::source::Span;
use crate::types::UNPREDICTED;

/// What a test sees after each step, besides the outputs, the result and the exception.
#[derive(Clone, Copy, Debug)]
pub struct Shown {
    pub state: bool,
    pub observers: bool,
}

struct Contract {
    holds: Code,
    span: Span,
}

#[derive(Default)]
pub(super) struct Conclusion {
    /// Whether there is anything to do at all.
    pub is_needed: bool,
    observers: Block,
    /// For each state, the first that is shown under its name.
    shown: Vec<i64>,
    invariants: Vec<(Option<StateId>, Contract)>,
    /// Each with whether it names the result.
    postconditions: Vec<(InputId, bool, Contract)>,
}

impl Conclusion {
    pub fn compile(model: &Model) -> Self {
        let contract =
            |expr: &Expr| Contract { holds: compile::expression(model, expr), span: expr.span };
        let observers = model
            .observer_ids()
            .map(|id| compile::shown(model, &model[id].value, &model[id].ty, Place::Observer(id)));
        let of_states = model
            .state_ids()
            .flat_map(|state| model[state].invariants.iter().map(move |each| (Some(state), each)));
        let invariants = model.invariants.iter().map(|each| (None, each)).chain(of_states);
        let invariants: Vec<_> = invariants.map(|(state, each)| (state, contract(each))).collect();
        let postconditions = model.postconditions.iter().map(|each| {
            (each.input, each.condition.mentions(Op::Result), contract(&each.condition))
        });
        let mut first_by_name = rustc_hash::FxHashMap::default();
        let shown = (0..)
            .zip(&model.states)
            .map(|(id, state)| *first_by_name.entry(state.shown_name()).or_insert(id));
        let is_needed = !(invariants.is_empty()
            && model.postconditions.is_empty()
            && model.observers.is_empty()
            && model.exceptions.is_empty())
            || model.inputs.iter().any(|input| input.returns.is_some());
        Self {
            is_needed,
            observers: observers.collect(),
            shown: shown.collect(),
            invariants,
            postconditions: postconditions.collect(),
        }
    }
}

impl Model {
    /// Changes what a step shows besides its outputs, result and exception.
    pub fn show_only(&mut self, Shown { state, observers }: Shown) {
        self.observes_state = state;
        if !observers {
            self.program.conclusion.observers = Block::default();
        }
    }
}

impl Machine<'_> {
    /// The slots of the observers' values, unless one meets an error.
    pub fn observe(&self, config: &mut [i64]) -> Option<Vec<i64>> {
        let mut effects = Effects::default();
        let mut frame = Frame::new(self, config, &[], &mut effects);
        let _ = compile::run_block(&self.model.program.conclusion.observers, &mut frame);
        frame.is_sound().then_some(effects.observation)
    }

    #[inline]
    pub(super) fn remember_old_values(&self, frame: &mut Frame<'_>) {
        if !self.model.postconditions.is_empty() && !frame.is_mutant() {
            frame.config[..].clone_into(&mut frame.effects.scratch.old);
        }
    }

    /// `handled` says whether a transition took the input.
    pub(super) fn conclude(&self, input: InputId, handled: bool, frame: &mut Frame<'_>) {
        let thrown = frame.effects.scratch.thrown.take();
        let returned = frame.effects.scratch.returned.clone();
        if let Some(exception) = thrown {
            frame.effects.observation.push(Sight::Thrown(exception).header());
        } else if let Some(ty) = &self.model[input].returns {
            frame.effects.observation.push(Sight::Returned(input).header());
            match &returned {
                Some((value, span)) => {
                    frame.admit(value, ty, Place::ResultOfInput(input), *span);
                    frame.effects.observation.extend(ty.slots(value));
                }
                None => {
                    frame.effects.observation.extend(std::iter::repeat_n(UNPREDICTED, ty.width()))
                }
            }
        }
        let conclusion = &self.model.program.conclusion;
        for (id, observer) in self.model.observer_ids().zip(&conclusion.observers) {
            frame.effects.observation.push(Sight::Observer(id).header());
            let _ = observer(frame);
        }
        self.check_invariants(frame);
        for (of, names_result, contract) in
            conclusion.postconditions.iter().filter(|_| handled && thrown.is_none())
        {
            if *of == input && (returned.is_some() || !names_result) {
                contract.check(FaultKind::BrokenPostcondition, frame);
            }
        }
        frame.effects.scratch.returned = None;
    }

    pub(super) fn check_invariants(&self, frame: &mut Frame<'_>) {
        for (state, contract) in &self.model.program.conclusion.invariants {
            if state.is_none_or(|state| frame.is_active(state)) {
                contract.check(FaultKind::BrokenInvariant, frame);
            }
        }
    }

    #[inline]
    pub(super) fn show_state(&self, frame: &mut Frame<'_>) {
        let (program, observation) = (&self.model.program, &mut frame.effects.observation);
        let shown = |state: StateId| program.conclusion.shown[state.index()];
        if program.is_flat {
            observation
                .extend([Sight::States(1).header(), shown(program.layout.top_state(frame.config))]);
            return;
        }
        let states = self.model.atomic_states(frame.config);
        observation.push(Sight::States(states.len()).header());
        let first = observation.len();
        observation.extend(states.into_iter().map(shown));
        observation[first..].sort_unstable();
    }
}

impl Contract {
    /// Contracts are no behaviour, so what they call leaves no marks.
    fn check(&self, broken: FaultKind, frame: &mut Frame<'_>) {
        let marks = frame.effects.marks.len();
        if !frame.is_mutant() && frame.is_sound() && (self.holds)(frame) == 0 {
            frame.raise(broken, self.span);
        }
        frame.effects.marks.truncate(marks);
    }
}
