//! Questions about the tree of states.

use super::Model;
use super::id::{InputId, StateId, TransitionId};

impl Model {
    /// The state itself, and then each ancestor.
    pub fn lineage(&self, state: StateId) -> impl Iterator<Item = StateId> + Clone {
        std::iter::successors(Some(state), |&state| self[state].parent)
    }

    /// Whether a state lies strictly inside another. `None` is the whole model.
    pub fn is_inside(&self, state: StateId, outer: Option<StateId>) -> bool {
        outer.is_none_or(|outer| state != outer && self[outer].subtree.contains(&state.index()))
    }

    /// The transitions on an input that a state has or inherits, innermost first.
    pub fn transitions_over(
        &self,
        state: StateId,
        input: InputId,
    ) -> impl Iterator<Item = TransitionId> {
        self.lineage(state).flat_map(move |each| self.transitions_from(each, input)).copied()
    }

    /// Whether every configuration has one active state, and every step at most one transition.
    pub fn is_flat(&self) -> bool {
        self.program.is_flat
    }
}
