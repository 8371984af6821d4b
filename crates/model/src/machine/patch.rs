//! A small change to a model, which turns its machine into a mutant without copying it.

use super::compile::{self, Block};
use super::effects::Mark;
use super::program::{Arrow, Outline, Test};
use super::slip::Slip;
use crate::Items;
use crate::code::statement::Statement;
use crate::model::id::{ActionId, InputId, StateId, TransitionId, VariableId};
use crate::model::{Guard, Model, Owner};

/// The one difference between a mutant and its model.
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
    /// The action mishandles a collection, or several that are always equally long.
    Slip {
        action: ActionId,
        columns: Vec<VariableId>,
        slip: Slip,
    },
    Remove(TransitionId),
    /// Where the model takes no transition in an atomic state, the input is taken after all.
    /// With no target, no state is left.
    Sneak {
        state: StateId,
        input: InputId,
        guard: Guard,
        action: Option<ActionId>,
        target: Option<StateId>,
    },
    /// A compound state, or the whole model, starts elsewhere.
    Initial {
        of: Option<StateId>,
        state: StateId,
    },
    /// A variable starts with another value.
    Start {
        variable: VariableId,
        value: Items,
    },
}

impl Patch {
    /// In any step of the model without this mark, the mutant does exactly the same.
    pub fn cue(&self, model: &Model) -> Mark {
        match *self {
            Self::Target { transition, .. } | Self::Remove(transition) if model.is_flat() => {
                Mark::Fired(transition)
            }
            // In a statechart, a transition that is preempted still takes part in the choice.
            Self::Target { transition, .. }
            | Self::Remove(transition)
            | Self::Guard { transition, .. } => Mark::Tried(transition),
            Self::Action { action, .. } | Self::Slip { action, .. } => Mark::Ran(action),
            Self::Sneak { state, input, .. } => Mark::Unhandled(state, input),
            Self::Initial { of: Some(state), .. } => Mark::Entered(state),
            Self::Initial { of: None, .. } | Self::Start { .. } => Mark::Started,
        }
    }

    /// The written transition that this changes.
    pub(super) fn transition(&self, model: &Model) -> Option<TransitionId> {
        match *self {
            Self::Target { transition, .. }
            | Self::Guard { transition, .. }
            | Self::Remove(transition) => Some(transition),
            Self::Action { action, .. } | Self::Slip { action, .. } => match model[action].owner {
                Owner::Transition(transition) => Some(transition),
                _ => None,
            },
            Self::Sneak { .. } | Self::Initial { .. } | Self::Start { .. } => None,
        }
    }

    /// The transition that this changes or adds, as it leaves it.
    pub(super) fn outline<'a>(&'a self, model: &'a Model) -> Option<Outline<'a>> {
        if let Self::Sneak { state: source, input, ref guard, action, ref target } = *self {
            let (statements, targets) =
                (action.map_or(&[][..], |action| &model[action].statements), target.as_slice());
            return Some(Outline {
                source,
                input: Some(input),
                guard,
                action,
                statements,
                targets,
                local: false,
            });
        }
        let written = Outline::of(model, self.transition(model)?);
        Some(match self {
            Self::Target { target, .. } => {
                Outline { targets: std::slice::from_ref(target), ..written }
            }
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
    pub block: Block,
}

impl Mutation {
    pub fn compile(model: &Model, patch: Patch) -> Self {
        let mut arrow = patch.outline(model).map(|outline| outline.compile(model));
        if let (Patch::Remove(_), Some(arrow)) = (&patch, &mut arrow) {
            arrow.test = Test::Never;
        }
        if let (Patch::Slip { slip, .. }, Some(arrow)) = (&patch, &mut arrow)
            && let Some(key) = slip.key()
        {
            arrow.uses[key.parameter].flows = true;
        }
        let block = match &patch {
            Patch::Action { statements, .. } => compile::block(model, statements),
            _ => Block::default(),
        };
        Self { replaces: patch.transition(model), patch, arrow, block }
    }
}
