//! The event-flow graph: an edge from one event to another that can follow it directly.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use sneakpath_formats::dot_text;

use super::fold::Graph;

const DOT_START: &str = "digraph sneakpath_event_flow {";

/// Whether a DOT file is an event-flow graph, and so no model.
pub fn is_flow_graph(text: &str) -> bool {
    text.starts_with(DOT_START)
}

/// Each event of the model, with those that can follow it.
pub struct EventFlow {
    successors: BTreeMap<String, BTreeSet<String>>,
    initial: BTreeSet<String>,
}

impl EventFlow {
    /// An event can follow another if it was taken in a GUI state that the other leads to.
    pub(super) fn of(graph: &Graph) -> Self {
        let mut taken = HashMap::<usize, BTreeSet<String>>::new();
        for node in &graph.nodes {
            taken.entry(node.screen).or_default().extend(node.edges.keys().cloned());
        }
        let mut successors = BTreeMap::<String, BTreeSet<String>>::new();
        for (action, &target) in graph.nodes.iter().flat_map(|node| &node.edges) {
            let next = &taken[&graph.nodes[target].screen];
            successors.entry(action.clone()).or_default().extend(next.iter().cloned());
        }
        Self { successors, initial: taken[&graph.nodes[0].screen].clone() }
    }

    /// How many nodes it has.
    pub fn events(&self) -> usize {
        self.successors.len()
    }

    /// How many pairs of events can follow each other.
    pub fn edges(&self) -> usize {
        self.successors.values().map(BTreeSet::len).sum()
    }

    /// The events of the start are drawn bold.
    pub fn to_dot(&self) -> String {
        let numbers = BTreeMap::from_iter(self.successors.keys().zip(1..));
        let mut text = format!("{DOT_START}\n  node [shape=box]\n");
        for (&event, number) in &numbers {
            let style = if self.initial.contains(event) { ", style=bold" } else { "" };
            text += &format!("  e{number} [label={}{style}]\n", dot_text(event));
        }
        for (event, successors) in &self.successors {
            let edge = |next| format!("  e{} -> e{}\n", numbers[event], numbers[next]);
            text.extend(successors.iter().map(edge));
        }
        text + "}\n"
    }
}
