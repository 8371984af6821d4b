//! What the arrows alone show, whatever the data.

use fixedbitset::FixedBitSet;
use sneakpath_model::{Mark, Model, Owner, StateId, StateKind};

/// The states that some chain of arrows may lead to. No run reaches the others, which is a proof
/// that needs no exploration.
pub(crate) struct Reachable<'m> {
    model: &'m Model,
    states: FixedBitSet,
}

impl<'m> Reachable<'m> {
    pub fn of(model: &'m Model) -> Self {
        let mut successors = vec![Vec::new(); model.states.len()];
        for transition in &model.transitions {
            successors[transition.source.index()].extend_from_slice(&transition.targets);
        }
        let mut states = FixedBitSet::with_capacity(model.states.len());
        let mut pending = model.initial.targets.to_vec();
        while let Some(id) = pending.pop() {
            if !states.put(id.index()) {
                let state = &model[id];
                let regions = state.children.iter().filter(|_| state.kind == StateKind::Parallel);
                pending.extend(
                    successors[id.index()]
                        .iter()
                        .chain(&state.parent)
                        .chain(&state.initial.targets)
                        .chain(regions),
                );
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
            Mark::Unhandled(state, _) | Mark::Entered(state) => self.contains(state),
            Mark::Ran(action) => match self.model[action].owner {
                Owner::Transition(transition) => self.may_leave(Mark::Fired(transition)),
                Owner::Entry(state) | Owner::Exit(state) | Owner::Timer(state, _) => {
                    self.contains(state)
                }
                _ => true,
            },
            _ => true,
        }
    }
}
