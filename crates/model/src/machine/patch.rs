//! A small change to a model, which turns its machine into a mutant without copying it.

use super::compile::{self, Command};
use super::effects::Mark;
use super::program::{Arrow, Outline, Test};
use crate::expr::Statement;
use crate::id::{ActionId, InputId, StateId, TransitionId, VariableId};
use crate::model::{Guard, Model, Owner};

#[derive(Clone, Debug, PartialEq)]
pub enum Patch {
    Target {
        transition: TransitionId,
        target: StateId,
    },
    /// Where the new guard overlaps another, this transition wins, unless the model's order decides.
    Guard {
        transition: TransitionId,
        guard: Guard,
    },
    Action {
        action: ActionId,
        statements: Vec<Statement>,
    },
    Remove(TransitionId),
    /// Where the model takes no transition, the input is taken after all.
    Sneak {
        state: StateId,
        input: InputId,
        guard: Guard,
        action: Option<ActionId>,
        target: StateId,
    },
    Initial(StateId),
    Start {
        variable: VariableId,
        value: i64,
    },
}

impl Patch {
    /// In any step of the model without this mark, the mutant does exactly the same.
    pub fn cue(&self) -> Mark {
        match *self {
            Self::Target { transition, .. } | Self::Remove(transition) => Mark::Fired(transition),
            Self::Guard { transition, .. } => Mark::Tried(transition),
            Self::Action { action, .. } => Mark::Ran(action),
            Self::Sneak { state, input, .. } => Mark::Unhandled(state, input),
            Self::Initial(_) | Self::Start { .. } => Mark::Started,
        }
    }

    /// The written transition that this changes.
    pub(super) fn transition(&self, model: &Model) -> Option<TransitionId> {
        match *self {
            Self::Target { transition, .. }
            | Self::Guard { transition, .. }
            | Self::Remove(transition) => Some(transition),
            Self::Action { action, .. } => match model[action].owner {
                Owner::Transition(transition) => Some(transition),
                Owner::Otherwise => None,
            },
            Self::Sneak { .. } | Self::Initial(_) | Self::Start { .. } => None,
        }
    }

    /// The transition that this changes or adds, as it leaves it.
    pub(super) fn outline<'a>(&'a self, model: &'a Model) -> Option<Outline<'a>> {
        if let Self::Sneak { state, input, ref guard, action, target } = *self {
            let statements = action.map_or(&[][..], |action| &model[action].statements);
            return Some(Outline { source: state, input, guard, action, statements, target });
        }
        let written = Outline::of(model, self.transition(model)?);
        Some(match self {
            Self::Target { target, .. } => Outline { target: *target, ..written },
            Self::Guard { guard, .. } => Outline { guard, ..written },
            Self::Action { statements, .. } => Outline { statements, ..written },
            _ => written,
        })
    }
}

/// A patch with its code.
pub(super) struct Mutation {
    pub patch: Patch,
    /// The written transition that `arrow` stands in for.
    pub replaces: Option<TransitionId>,
    pub arrow: Option<Arrow>,
    pub commands: Box<[Command]>,
}

impl Mutation {
    pub fn compile(model: &Model, patch: Patch) -> Self {
        let later_guards = &model.program.later_guards;
        let mut arrow = patch.outline(model).map(|outline| outline.compile(model, later_guards));
        if let (Patch::Remove(_), Some(arrow)) = (&patch, &mut arrow) {
            arrow.test = Test::Never;
        }
        let commands = match &patch {
            Patch::Action { statements, .. } => compile::statements(model, statements),
            _ => Box::default(),
        };
        Self { replaces: patch.transition(model), patch, arrow, commands }
    }
}
