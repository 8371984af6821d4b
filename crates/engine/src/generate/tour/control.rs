//! The control graph: the explored space with the data left out.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::fired;
use crate::explore::space::{Edge, FastSet, Node, StateSpace};

/// The places are sets of active states, and place 0 is the start.
pub(super) struct ControlGraph {
    pub places: usize,
    /// Together these fire every wanted transition.
    pub required: Vec<Arc>,
    /// One for each pair of different places that a step joins.
    pub links: Vec<Arc>,
    /// Whether every suite that fires the wanted transitions has to take each required arc.
    pub is_binding: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Arc {
    pub from: usize,
    pub to: usize,
    /// The first step found that goes this way.
    pub source: Node,
    pub edge: Edge,
}

impl ControlGraph {
    pub fn of(space: &StateSpace<'_>, wanted: &FixedBitSet) -> Self {
        let place_of = places(space);
        let mut graph = Self {
            places: place_of.iter().max().map_or(1, |last| last + 1),
            required: Vec::new(),
            links: Vec::new(),
            is_binding: space.is_exhaustive(),
        };
        let wanted_on =
            |edge: Edge| fired(&space.label(edge.label).marks).filter(|&at| wanted.contains(at));
        let (mut fired_by, mut joined) = (vec![None::<usize>; wanted.len()], FxHashSet::default());
        for source in space.nodes() {
            for &edge in space.edges(source).unwrap_or_default() {
                let (from, to) = (place_of[source.index()], place_of[edge.target.index()]);
                let arc = Arc { from, to, source, edge };
                if from != to && joined.insert((from, to)) {
                    graph.links.push(arc);
                }
                let is_same = |other: Arc| {
                    (other.from, other.to) == (from, to)
                        && wanted_on(other.edge).eq(wanted_on(edge))
                };
                graph.is_binding &= wanted_on(edge)
                    .filter_map(|transition| fired_by[transition])
                    .all(|other| is_same(graph.required[other]));
                if wanted_on(edge).any(|transition| fired_by[transition].is_none()) {
                    wanted_on(edge).for_each(|at| fired_by[at] = Some(graph.required.len()));
                    graph.required.push(arc);
                }
            }
        }
        graph
    }
}

/// The place of each node. Without variables and timers nothing is left out, not even history.
fn places(space: &StateSpace<'_>) -> Vec<usize> {
    let model = space.model();
    if model.variables.is_empty() && model.timers.is_empty() {
        return (0..space.len()).collect();
    }
    let (mut known, mut config) = (FastSet::default(), Vec::new());
    let place = |node: Node| {
        space.load(node, &mut config);
        known.insert_full(model.active_states(&config)).0
    };
    space.nodes().map(place).collect()
}
