//! The configurations from which the model can only run down, such as a closed connection. A long
//! walk that entered one would be wasted.

use fixedbitset::FixedBitSet;

use crate::explore::space::{Node, StateSpace};

/// Nodes are numbered breadth first, so each sweep from the far end settles nearly all that is left.
const MAX_SWEEPS: usize = 8;

pub(super) struct DeadEnds<'s> {
    space: &'s StateSpace<'s>,
    nodes: FixedBitSet,
}

impl<'s> DeadEnds<'s> {
    pub fn of(space: &'s StateSpace<'s>) -> Self {
        let mut nodes = FixedBitSet::with_capacity(space.len());
        for _ in 0..MAX_SWEEPS {
            let known = nodes.count_ones(..);
            for node in (0..space.len()).rev().map(Node::new) {
                let leads_down = |target: Node| target == node || nodes.contains(target.index());
                if space.edges(node).is_some_and(|all| all.iter().all(|it| leads_down(it.target))) {
                    nodes.insert(node.index());
                }
            }
            if nodes.count_ones(..) == known {
                break;
            }
        }
        // Where the whole model runs down, there is nothing to keep to.
        if nodes.contains(Node::START.index()) {
            nodes.clear();
        }
        Self { space, nodes }
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_clear()
    }

    pub fn contains(&self, config: &[i64]) -> bool {
        self.space.find(config).is_some_and(|node| self.nodes.contains(node.index()))
    }
}
