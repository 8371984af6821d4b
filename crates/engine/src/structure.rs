//! What the arrows alone show, whatever the data.

use fixedbitset::FixedBitSet;
use sneakpath_model::{Mark, Model, Owner, StateId};

/// The states that some chain of arrows leads to. No run reaches the others, which is a proof
/// that needs no exploration.
pub(crate) struct Reachable<'m> {
    model: &'m Model,
    states: FixedBitSet,
}

impl<'m> Reachable<'m> {
    pub fn of(model: &'m Model) -> Self {
        let mut successors = vec![Vec::new(); model.states.len()];
        for transition in &model.transitions {
            successors[transition.source.index()].push(transition.target);
        }
        let mut states = FixedBitSet::with_capacity(model.states.len());
        let mut pending = vec![model.initial];
        while let Some(state) = pending.pop() {
            if !states.put(state.index()) {
                pending.extend(&successors[state.index()]);
            }
        }
        Self { model, states }
    }

    pub fn contains(&self, state: StateId) -> bool {
        self.states.contains(state.index())
    }

    /// False only if no step of the model can leave this mark.
    pub fn may_leave(&self, mark: Mark) -> bool {
        match mark {
            Mark::Tried(transition) | Mark::Fired(transition) => {
                self.contains(self.model[transition].source)
            }
            Mark::Unhandled(state, _) => self.contains(state),
            Mark::Ran(action) => match self.model[action].owner {
                Owner::Transition(transition) => self.may_leave(Mark::Fired(transition)),
                Owner::Otherwise => true,
            },
            Mark::Started | Mark::Sneaked | Mark::Clause(_) => true,
        }
    }
}
