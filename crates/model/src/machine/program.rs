//! A model's compiled code, and the table that finds the transitions for an input.

use std::ops::Range;

use super::clauses::Clauses;
use super::compile::{self, Code, Command};
use super::parameter_use::{LaterGuards, ParameterUse};
use crate::expr::Statement;
use crate::id::{ActionId, InputId, StateId, TransitionId};
use crate::model::{Guard, Model};

#[derive(Default)]
pub(crate) struct Program {
    pub(super) arrows: Vec<Arrow>,
    pub(super) actions: Vec<Box<[Command]>>,
    pub(super) later_guards: LaterGuards,
    /// All transitions, by source, then by input, then as written.
    sorted: Vec<TransitionId>,
    /// For each state, the inputs that it has transitions on, and where those lie in `sorted`.
    rows: Vec<Vec<(InputId, Range<u32>)>>,
}

/// A transition, ready to run.
pub(super) struct Arrow {
    pub test: Test,
    pub action: Option<ActionId>,
    pub target: StateId,
    /// One for each of the input's parameters.
    pub uses: Box<[ParameterUse]>,
}

/// A compiled guard.
pub(super) enum Test {
    Always,
    Never,
    When(Code, Box<Clauses>),
    Else,
}

impl Test {
    pub fn compile(model: &Model, guard: &Guard) -> Self {
        match guard {
            Guard::Always => Self::Always,
            Guard::Else => Self::Else,
            Guard::When(condition) => Self::When(
                compile::expression(model, condition),
                Box::new(Clauses::compile(model, condition)),
            ),
        }
    }
}

/// What an [`Arrow`] is compiled from: a transition as written, or as a patch leaves it.
#[derive(Clone, Copy)]
pub(super) struct Outline<'a> {
    pub source: StateId,
    pub input: InputId,
    pub guard: &'a Guard,
    pub action: Option<ActionId>,
    pub statements: &'a [Statement],
    pub target: StateId,
}

impl<'a> Outline<'a> {
    pub fn of(model: &'a Model, transition: TransitionId) -> Self {
        let written = &model[transition];
        Self {
            source: written.source,
            input: written.input,
            guard: &written.guard,
            action: Some(written.action),
            statements: &model[written.action].statements,
            target: written.target,
        }
    }

    pub fn compile(self, model: &Model, later_guards: &LaterGuards) -> Arrow {
        Arrow {
            test: Test::compile(model, self.guard),
            action: self.action,
            target: self.target,
            uses: ParameterUse::of(model, self, later_guards),
        }
    }
}

impl Program {
    pub(crate) fn compile(model: &Model) -> Self {
        let later_guards = LaterGuards::of(model);
        let arrow = |transition| Outline::of(model, transition).compile(model, &later_guards);
        let arrows = model.transition_ids().map(arrow).collect();
        let actions = model.actions.iter().map(|each| compile::statements(model, &each.statements));

        let key = |&transition: &TransitionId| (model[transition].source, model[transition].input);
        let mut sorted: Vec<_> = model.transition_ids().collect();
        sorted.sort_by_key(key);
        let mut rows = vec![Vec::new(); model.states.len()];
        let mut start = 0;
        for group in sorted.chunk_by(|a, b| key(a) == key(b)) {
            let ((state, input), end) = (key(&group[0]), start + group.len() as u32);
            rows[state.index()].push((input, start..end));
            start = end;
        }
        Self { arrows, actions: actions.collect(), later_guards, sorted, rows }
    }

    #[inline]
    pub(super) fn candidates(&self, state: StateId, input: InputId) -> &[TransitionId] {
        let row = &self.rows[state.index()];
        // In a state that takes every input, the input is its own index.
        let found = row.get(input.index()).filter(|(at, _)| *at == input).or_else(|| {
            row.binary_search_by_key(&input, |(at, _)| *at).ok().map(|index| &row[index])
        });
        found.map_or(&[], |(_, range)| &self.sorted[range.start as usize..range.end as usize])
    }

    pub(super) fn inputs_of(&self, state: StateId) -> impl Iterator<Item = InputId> {
        self.rows[state.index()].iter().map(|(input, _)| *input)
    }
}

impl Model {
    /// The transitions from a state on an input, as written.
    pub fn transitions_from(&self, state: StateId, input: InputId) -> &[TransitionId] {
        self.program.candidates(state, input)
    }
}
