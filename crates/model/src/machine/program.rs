//! A model's compiled code, and the table that finds the transitions for an event.

use std::ops::Range;
use std::sync::OnceLock;

use super::arguments::{LaterGuards, ParameterUse, landmarks};
use super::clauses::Clauses;
use super::compile::{self, Block, Code};
use super::conclusion::Conclusion;
use super::countdown::Countdowns;
use super::layout::Layout;
use super::symmetry::Symmetry;
use super::watch::Watch;
use crate::code::expr::Op;
use crate::code::statement::{Statement, StatementKind};
use crate::model::id::{ActionId, InputId, StateId, TransitionId};
use crate::model::{Guard, Model, Owner, Targets};
use crate::types::Type;

#[derive(Default)]
pub(crate) struct Program {
    pub(crate) is_flat: bool,
    is_page: bool,
    pub(super) leaves_choices: bool,
    /// Whether observations can agree without being equal, through a tolerance or a wildcard.
    pub(super) has_leeway: bool,
    pub(super) layout: Layout,
    pub(super) arrows: Vec<Arrow>,
    pub(super) actions: Vec<Block>,
    traced_actions: OnceLock<Vec<Block>>,
    pub(super) conclusion: Conclusion,
    pub(super) later_guards: LaterGuards,
    pub(super) landmarks: Vec<i64>,
    pub(super) countdowns: Countdowns,
    pub(super) symmetry: Symmetry,
    /// All transitions, by source, then by event, then as written.
    sorted: Vec<TransitionId>,
    /// For each state, the events that it has transitions on, and where those lie in `sorted`.
    rows: Vec<Vec<(InputId, Range<u32>)>>,
}

/// A transition, ready to run.
pub(super) struct Arrow {
    pub source: StateId,
    pub test: Test,
    pub watch: Option<Box<Watch>>,
    pub action: Option<ActionId>,
    pub targets: Targets,
    pub local: bool,
    /// One for each parameter in scope.
    pub uses: Box<[ParameterUse]>,
}

/// A compiled guard.
pub(super) enum Test {
    Always,
    Never,
    When(Code, Box<Clauses>),
    Else,
}

/// What an [`Arrow`] is compiled from: a transition as written, or as a patch leaves it.
#[derive(Clone, Copy)]
pub(super) struct Outline<'a> {
    pub source: StateId,
    /// The input whose parameters are in scope.
    pub input: Option<InputId>,
    pub guard: &'a Guard,
    pub action: Option<ActionId>,
    pub statements: &'a [Statement],
    pub targets: &'a [StateId],
    pub local: bool,
}

impl<'a> Outline<'a> {
    pub fn of(model: &'a Model, transition: TransitionId) -> Self {
        let written = &model[transition];
        Self {
            source: written.source,
            input: written.sole_trigger(),
            guard: &written.guard,
            action: Some(written.action),
            statements: &model[written.action].statements,
            targets: &written.targets,
            local: written.local,
        }
    }

    pub fn compile(self, model: &Model) -> Arrow {
        let test = match self.guard {
            Guard::Always => Test::Always,
            Guard::Else => Test::Else,
            Guard::When(condition) => Test::When(
                compile::expression(model, condition),
                Box::new(Clauses::compile(model, condition)),
            ),
        };
        let Self { source, action, local, .. } = self;
        Arrow {
            source,
            test,
            watch: self.guard.condition().and_then(|it| Watch::of(model, it)),
            action,
            targets: self.targets.into(),
            local,
            uses: ParameterUse::of(model, self),
        }
    }
}

fn is_flat(model: &Model) -> bool {
    let raises = model.statements().any(|each| matches!(each.kind, StatementKind::Raise(_)));
    let asks_for_states =
        model.exprs().any(|expr| expr.walk().any(|part| matches!(part.op, Op::Active(_))));
    model
        .states
        .iter()
        .all(|state| state.parent.is_none() && state.entry.is_none() && state.exit.is_none())
        && model.wait.is_none()
        && model.eventless.is_none()
        && !raises
        && !asks_for_states
}

fn has_leeway(model: &Model) -> bool {
    let arguments =
        model.outputs.iter().flat_map(|output| &output.parameters).map(|parameter| &parameter.ty);
    arguments
        .chain(model.observers.iter().map(|observer| &observer.ty))
        .any(|ty| ty.holds(Type::is_real))
        || model.inputs.iter().any(|input| input.returns.is_some())
        || model.exprs().any(|expr| expr.op == Op::Wildcard)
}

impl Program {
    /// Compiles a model in stages, each of which may consult those before it.
    pub(crate) fn install(model: &mut Model) {
        let leaves_choices = model.latitudes().next().is_some();
        model.program = Self {
            is_flat: is_flat(model),
            is_page: model.states.iter().any(|state| !state.shows.is_empty()),
            leaves_choices,
            has_leeway: has_leeway(model),
            layout: Layout::of(model),
            actions: model
                .actions
                .iter()
                .map(|each| compile::block(model, &each.statements))
                .collect(),
            conclusion: Conclusion::compile(model),
            later_guards: LaterGuards::of(model),
            landmarks: landmarks(model),
            countdowns: Countdowns::of(model),
            symmetry: Symmetry::of(model),
            ..Self::table(model)
        };
        model.program.arrows =
            model.transition_ids().map(|each| Outline::of(model, each).compile(model)).collect();
    }

    /// A second copy of the actions, so that steps which are not traced pay nothing for it.
    pub(super) fn traced_actions(model: &Model) -> &[Block] {
        model.program.traced_actions.get_or_init(|| compile::traced_actions(model))
    }

    fn table(model: &Model) -> Self {
        let entries = model.transition_ids().flat_map(|id| {
            model[id].triggers.iter().map(move |&event| (model[id].source, event, id))
        });
        let mut entries: Vec<_> = entries.collect();
        entries.sort_unstable();
        let (mut rows, mut start) = (vec![Vec::new(); model.states.len()], 0);
        for group in entries.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let ((state, event, _), end) = (group[0], start + group.len() as u32);
            rows[state.index()].push((event, start..end));
            start = end;
        }
        Self { sorted: entries.into_iter().map(|(_, _, id)| id).collect(), rows, ..Self::default() }
    }

    #[inline]
    pub(super) fn candidates(&self, state: StateId, event: InputId) -> &[TransitionId] {
        let row = &self.rows[state.index()];
        // In a state that takes every input, the input is its own index.
        let found = row.get(event.index()).filter(|(at, _)| *at == event).or_else(|| {
            row.binary_search_by_key(&event, |(at, _)| *at).ok().map(|index| &row[index])
        });
        found.map_or(&[], |(_, range)| &self.sorted[range.start as usize..range.end as usize])
    }

    pub(super) fn events_of(&self, state: StateId) -> impl Iterator<Item = InputId> {
        self.rows[state.index()].iter().map(|(event, _)| *event)
    }
}

impl Model {
    /// Whether it says what a web page shows.
    pub fn is_page(&self) -> bool {
        self.program.is_page
    }

    /// Whether a transition is only ever taken on an input that a test has just sent.
    pub(super) fn is_prompted(&self, transition: TransitionId) -> bool {
        self[transition].triggers.iter().all(|&event| {
            self.signal(event).is_none()
                && self.timers.iter().all(|timer| timer.event != event)
                && self.statements().all(|it| it.kind != StatementKind::Raise(event))
        })
    }

    /// Those that can run in a wait, or after the action of such a transition.
    pub(super) fn unprompted_statements(&self) -> impl Iterator<Item = &Statement> {
        let actions = self.actions.iter().filter(|action| match action.owner {
            Owner::Transition(transition) => !self.is_prompted(transition),
            Owner::Initial(None) | Owner::Otherwise => false,
            _ => true,
        });
        actions.flat_map(|action| Statement::walk(&action.statements))
    }

    /// A state's own transitions on an event, as written.
    pub fn transitions_from(&self, state: StateId, event: InputId) -> &[TransitionId] {
        self.program.candidates(state, event)
    }
}
