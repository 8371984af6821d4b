//! One of the ways in which a written transition can fire.

use sneakpath_model::{InputId, Mark, StateId, TransitionId};

use crate::explore::space::{Edge, Node, Walker};

#[derive(Clone, Copy)]
pub(crate) struct Case {
    pub transition: TransitionId,
    /// The source, or an atomic state inside it.
    pub state: StateId,
    pub input: InputId,
}

impl Case {
    pub(super) fn occurs(self, walker: &mut Walker<'_>, from: Node, edge: Edge) -> bool {
        let label = walker.label(edge.label);
        label.stimulus.input == self.input
            && label.marks.contains(&Mark::Fired(self.transition))
            && walker.is_active(self.state, from)
    }
}
