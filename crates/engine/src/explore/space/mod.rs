//! The explored graph of a model's configurations: exhaustive, or cut short with a reason.

mod explore;
mod guide;
mod label;
mod packed;
mod shortfall;
mod thin;
mod walker;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::OnceLock;

pub use explore::Purpose;
use fixedbitset::FixedBitSet;
pub(crate) use label::{FastSet, Label};
use packed::PackedSet;
use shortfall::Shortfall;
use sneakpath_model::{Fault, InputId, Machine, Mark, Model, Stimulus};
pub(crate) use walker::Walker;

use super::timeless::Timeless;
use crate::budget::Budget;

/// A configuration, by its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Node(u32);

impl Node {
    pub const START: Self = Self(0);

    pub fn new(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct LabelId(u32);

impl LabelId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// One step of the model, from a node that the context knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Edge {
    pub target: Node,
    pub label: LabelId,
}

/// What is known of a node besides its configuration.
struct Visit {
    /// The node before it on a shortest route.
    parent: Node,
    depth: u32,
    /// Its edges, in the order of their stimuli; [`UNEXPANDED`] if the budget ran out first.
    edges: Range<u32>,
}

const UNEXPANDED: Range<u32> = u32::MAX..u32::MAX;

/// An error in the model, with a shortest trace whose last step meets it.
#[derive(Clone, Debug)]
pub struct FaultTrace {
    pub fault: Fault,
    pub trace: Vec<Stimulus>,
    /// What the last step had tried and fired by then.
    pub(crate) marks: Vec<Mark>,
}

/// The configurations that were found of a model, and the steps between them.
pub struct StateSpace<'m> {
    machine: Machine<'m>,
    budget: Budget,
    configs: PackedSet,
    visits: Vec<Visit>,
    edges: Vec<Edge>,
    labels: FastSet<Label>,
    incomplete: FixedBitSet,
    is_traced: bool,
    start_marks: Vec<Mark>,
    faults: Vec<FaultTrace>,
    shortfall: Shortfall,
    /// The types of handle that a step would have made one too many of, and the nodes of such steps.
    spent_handles: BTreeSet<usize>,
    at_handle_limit: FixedBitSet,
    timeless: OnceLock<Option<Timeless>>,
}

impl<'m> StateSpace<'m> {
    pub fn model(&self) -> &'m Model {
        self.machine.model()
    }

    /// The number of configurations found.
    #[expect(clippy::len_without_is_empty, reason = "the start is always there")]
    pub fn len(&self) -> usize {
        self.visits.len()
    }

    /// Whether every configuration was found, and everything that the model can do in each.
    pub fn is_exhaustive(&self) -> bool {
        self.shortfall.is_none()
    }

    /// Whether the budget ran out with configurations still to explore.
    pub(crate) fn is_cut_short(&self) -> bool {
        self.shortfall.out_of_budget
    }

    /// Why the exploration is not exhaustive, and what would go further.
    pub fn shortfall(&self) -> Option<String> {
        self.shortfall.explain(self)
    }

    /// Whether a wide choice was only sampled, so that a run soon leaves what was explored.
    pub(crate) fn has_sampled_choices(&self) -> bool {
        self.shortfall.too_many_outcomes
    }

    /// As in "at most 3 `Id`", if that kept a step from being taken. All proofs are then only about
    /// tests that make no more.
    pub fn handle_limit(&self) -> Option<String> {
        let spent = self.spent_handles.iter().map(|&index| &self.model().handles[index]);
        let limits = Vec::from_iter(spent.map(|it| format!("{} `{}`", it.capacity, it.name)));
        (!limits.is_empty()).then(|| format!("at most {}", limits.join(" and ")))
    }

    pub(crate) fn is_at_handle_limit(&self, node: Node) -> bool {
        self.at_handle_limit.contains(node.index())
    }

    /// What gives proofs although waits were only sampled, if the model lends itself to that.
    pub(crate) fn timeless(&self) -> Option<&Timeless> {
        self.timeless.get_or_init(|| Timeless::of(self.model())).as_ref()
    }

    /// One for each faulty place in the model. The steps that meet them are no edges.
    pub fn faults(&self) -> &[FaultTrace] {
        &self.faults
    }

    /// A shortest way from the start to a configuration, if that was explored.
    pub fn route_to(&self, config: &[i64]) -> Option<Vec<Stimulus>> {
        Some(self.stimuli_to(self.find(config)?))
    }

    pub(crate) fn budget(&self) -> Budget {
        self.budget
    }

    pub(crate) fn edge_count(&self) -> usize {
        self.edges.len()
    }

    pub(crate) fn nodes(&self) -> impl ExactSizeIterator<Item = Node> + use<> {
        (0..self.len()).map(Node::new)
    }

    pub(crate) fn find(&self, config: &[i64]) -> Option<Node> {
        self.configs.find(config).map(Node::new)
    }

    pub(crate) fn config(&self, node: Node) -> Vec<i64> {
        let mut config = Vec::new();
        self.load(node, &mut config);
        config
    }

    pub(crate) fn load(&self, node: Node, config: &mut Vec<i64>) {
        self.configs.unpack(node.index(), config);
    }

    /// Whether the model may do more in an expanded node than its edges show.
    pub(crate) fn is_incomplete(&self, node: Node) -> bool {
        self.incomplete.contains(node.index())
    }

    pub(crate) fn depth(&self, node: Node) -> u32 {
        self.visits[node.index()].depth
    }

    /// Nothing for a node that was not expanded, or that only a [`Walker`] knows.
    #[inline]
    pub(crate) fn edges(&self, node: Node) -> Option<&[Edge]> {
        let edges = &self.visits.get(node.index())?.edges;
        self.edges.get(edges.start as usize..edges.end as usize)
    }

    /// The explored ones.
    #[inline]
    pub(crate) fn edges_on(&self, node: Node, input: InputId) -> &[Edge] {
        let input_of = |edge: &Edge| self.label(edge.label).stimulus.input;
        let edges = self.edges(node).unwrap_or_default();
        let rest = &edges[edges.partition_point(|edge| input_of(edge) < input)..];
        &rest[..rest.partition_point(|edge| input_of(edge) == input)]
    }

    /// The nodes with about so many edges that are nearest to the start, and as many spread over the rest.
    pub(crate) fn sample(&self, edges: usize) -> impl Iterator<Item = Node> {
        let near = (edges * self.len()).div_ceil(self.edge_count().max(1));
        let rest = self.nodes().skip(near).step_by(self.len().div_ceil(near));
        let mut left = 8 * edges;
        self.nodes().take(near).chain(rest).take_while(move |&node| {
            let had_some = left > 0;
            left = left.saturating_sub(self.edges(node).map_or(0, <[_]>::len));
            had_some
        })
    }

    #[inline]
    pub(crate) fn edge(&self, node: Node, stimulus: &Stimulus) -> Option<Edge> {
        let edges = self.edges(node)?;
        let stimulus_of = |edge: &Edge| &self.label(edge.label).stimulus;
        // Where each input has one edge, as in a complete Mealy machine, the input is its index.
        let guess = edges.get(stimulus.input.index()).filter(|edge| {
            let found = stimulus_of(edge);
            found.input == stimulus.input && found.args.iter().eq(&stimulus.args)
        });
        guess
            .or_else(|| edges.get(edges.binary_search_by_key(&stimulus, stimulus_of).ok()?))
            .copied()
    }

    #[inline]
    pub(crate) fn label(&self, label: LabelId) -> &Label {
        &self.labels[label.index()]
    }

    pub(crate) fn labels(&self) -> impl ExactSizeIterator<Item = &Label> {
        self.labels.iter()
    }

    /// What a reset leaves behind, as a step leaves its label's marks.
    pub(crate) fn start_marks(&self) -> &[Mark] {
        &self.start_marks
    }

    /// The marks of the reset, and of each label.
    pub(crate) fn all_marks(&self) -> impl Iterator<Item = &[Mark]> {
        std::iter::once(self.start_marks()).chain(self.labels().map(|label| &label.marks[..]))
    }

    pub(crate) fn is_traced(&self) -> bool {
        self.is_traced
    }

    /// The edges of a shortest way from the start.
    pub(crate) fn route(&self, mut node: Node) -> Vec<Edge> {
        let mut route = Vec::with_capacity(self.depth(node) as usize);
        while node != Node::START {
            let parent = self.visits[node.index()].parent;
            route.extend(self.edges(parent).into_iter().flatten().find(|edge| edge.target == node));
            node = parent;
        }
        route.reverse();
        route
    }

    pub(crate) fn stimuli_to(&self, node: Node) -> Vec<Stimulus> {
        self.route(node).iter().map(|edge| self.label(edge.label).stimulus.clone()).collect()
    }
}
