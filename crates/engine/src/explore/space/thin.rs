//! Forgets the edges that no finding needs, which are most of a large graph's memory.

use std::ops::Range;

use sneakpath_model::Mark;

use super::StateSpace;

/// How large the graph was before some nodes were expanded.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    nodes: usize,
    edges: usize,
    labels: usize,
}

impl StateSpace<'_> {
    pub(super) fn extent(&self) -> Extent {
        Extent { nodes: self.len(), edges: self.edges.len(), labels: self.labels.len() }
    }

    /// Of the nodes just expanded breadth first, keeps the edges that found a node or a label, for
    /// shortest traces, and for each node one that fires a transition, to show it is no dead end.
    pub(super) fn thin_out(&mut self, expanded: Range<usize>, before: Extent) {
        let Extent { mut nodes, edges: mut end, mut labels } = before;
        for visit in &mut self.visits[expanded] {
            let (first, mut moves) = (end, false);
            for position in visit.edges.start..visit.edges.end {
                let edge = self.edges[position as usize];
                let found_node = edge.target.index() == nodes;
                let found_label = edge.label.index() == labels;
                let marks = || self.labels[edge.label.index()].marks.iter();
                let is_first_move = !moves && marks().any(|mark| matches!(mark, Mark::Fired(_)));
                self.edges[end] = edge;
                end += usize::from(found_node | found_label | is_first_move);
                nodes += usize::from(found_node);
                labels += usize::from(found_label);
                moves |= is_first_move;
            }
            visit.edges = first as u32..end as u32;
        }
        self.edges.truncate(end);
    }
}
