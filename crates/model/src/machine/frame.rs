//! What compiled code runs on.

use std::collections::VecDeque;

use super::Machine;
use super::compile::Code;
use super::effects::{Effects, Mark};
use super::fault::{Fault, FaultKind, Place};
use crate::model::id::{ExceptionId, InputId, LocalId, StateId};
use crate::source::Span;
use crate::types::{Items, Type};

/// The most rounds of loops, calls and transitions in one step.
const MAX_WORK: usize = 1_000_000;

/// What a step needs only while it runs. It lives in [`Effects`] to keep its buffers.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    locals: Vec<Items>,
    pub queue: VecDeque<InputId>,
    /// States that the slots show as active, but that are already left or not yet entered.
    pub in_transit: Vec<StateId>,
    /// The configuration before the step, for postconditions.
    pub old: Vec<i64>,
    /// A returned wildcard leaves this empty, as no `return` does.
    pub returned: Option<(Items, Span)>,
    pub thrown: Option<ExceptionId>,
    /// By how much the next timer may be later than its delay says, as that was left to a `choose`.
    pub jitter: i64,
}

pub(super) struct Frame<'a> {
    pub machine: &'a Machine<'a>,
    pub config: &'a mut [i64],
    pub args: &'a [i64],
    pub effects: &'a mut Effects,
    /// The first fault. Code runs on after one, which spares every closure a `Result`.
    pub fault: Option<Box<Fault>>,
}

impl<'a> Frame<'a> {
    #[inline]
    pub fn new(
        machine: &'a Machine<'a>,
        config: &'a mut [i64],
        args: &'a [i64],
        effects: &'a mut Effects,
    ) -> Self {
        effects.observation.clear();
        effects.marks.clear();
        effects.choices.rewind();
        (effects.overflowed, effects.dropped, effects.work) = (false, false, 0);
        (effects.hangs_on_rounding, effects.spent_handle) = (false, None);
        Self { machine, config, args, effects, fault: None }
    }

    /// A mutant is a faulty implementation, which no range and no contract holds back.
    #[inline]
    pub fn is_mutant(&self) -> bool {
        self.machine.mutation.is_some()
    }

    #[inline]
    pub fn is_sound(&self) -> bool {
        self.fault.is_none() && !self.effects.overflowed
    }

    #[inline]
    pub fn trace(&mut self, mark: Mark) {
        if self.effects.traced {
            self.effects.marks.push(mark);
        }
    }

    #[cold]
    pub fn raise(&mut self, kind: FaultKind, span: Span) {
        self.fault.get_or_insert_with(|| Box::new(Fault { kind, span }));
    }

    /// Counts one round of work, and says whether to go on.
    pub fn spend(&mut self) -> bool {
        self.effects.work += 1;
        self.effects.overflowed |= self.effects.work > MAX_WORK;
        self.is_sound()
    }

    /// Runs code that the model itself might not reach, and forgets what it did and what went wrong.
    pub fn peek(&mut self, code: &Code) -> Option<i64> {
        let before =
            (self.fault.take(), std::mem::take(&mut self.effects.overflowed), self.effects.work);
        let marks = self.effects.marks.len();
        let value = code(self);
        let sound = self.is_sound();
        (self.fault, self.effects.overflowed, self.effects.work) = before;
        self.effects.marks.truncate(marks);
        sound.then_some(value)
    }

    #[inline]
    pub fn unless_overflowed(&mut self, (value, overflowed): (i64, bool)) -> i64 {
        self.effects.overflowed |= overflowed;
        value
    }

    /// Holds a value to the type of the place that it goes to.
    pub fn admit(&mut self, items: &[i64], ty: &Type, place: Place, span: Span) {
        self.effects.overflowed |=
            self.is_mutant() && self.fault.is_none() && ty.is_nested() && items.len() >= ty.width();
        if !self.is_mutant() && !self.effects.overflowed && !ty.admits(items) {
            self.raise(FaultKind::OutOfRange { place, value: items.into() }, span);
        }
    }

    pub fn local(&mut self, local: LocalId) -> &mut Items {
        let locals = &mut self.effects.scratch.locals;
        if locals.len() <= local.index() {
            locals.resize(local.index() + 1, Items::new());
        }
        &mut locals[local.index()]
    }

    pub fn is_active(&self, state: StateId) -> bool {
        let model = self.machine.model;
        let (slot, value) = model.program.layout.anchors[state.index()];
        self.config[slot] == value
            && !model[state].is_history()
            && !self.effects.scratch.in_transit.contains(&state)
    }

    /// Evaluates something in the configuration before the step.
    pub fn before_step<T>(&mut self, evaluate: impl FnOnce(&mut Self) -> T) -> T {
        self.config.swap_with_slice(&mut self.effects.scratch.old);
        let value = evaluate(self);
        self.config.swap_with_slice(&mut self.effects.scratch.old);
        value
    }
}
