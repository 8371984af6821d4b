//! Tells the states and transitions of a graph from what is only drawn around them.

use sneakpath_model::Diagnostic;

use super::graph::{Edge, Graph, Node, Shape};
use super::label::{self, Caption, Exchange};
use super::limits::{TextBudget, check_transitions};

/// An edge with its label read.
pub(super) struct Arrow<'g> {
    pub edge: &'g Edge<'g>,
    pub exchanges: Vec<Exchange>,
}

pub(super) struct Drawing<'g> {
    pub graph: &'g Graph<'g>,
    /// One for each node.
    pub captions: Vec<Caption>,
    /// The nodes that are states.
    pub states: Vec<usize>,
    /// The arrows from a start marker to a state.
    pub starts: Vec<Arrow<'g>>,
    /// The arrows between states.
    pub arrows: Vec<Arrow<'g>>,
}

/// How much a node looks like a start marker.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Look {
    State,
    /// It lacks a label or a border, or is called `start`. So may a state.
    Faint,
    /// It is a dot, or not drawn at all.
    Hidden,
    /// It has the name that automata-learning tools give to markers.
    Marker,
}

impl<'g> Drawing<'g> {
    pub fn new(graph: &'g Graph<'g>) -> Result<Self, Diagnostic> {
        check_size(graph)?;
        let captions = graph.nodes.iter().map(label::caption).collect::<Vec<_>>();
        let looks = graph.nodes.iter().zip(&captions).map(look).collect::<Vec<_>>();
        let mut arrows = Vec::with_capacity(graph.edges.len());
        let mut transitions = 0;
        for edge in &graph.edges {
            // Invisible edges only steer the layout.
            if !edge.attributes.is_invisible() || looks[edge.tail.node] == Look::Marker {
                let exchanges = edge.label().map(label::exchanges).unwrap_or_default();
                transitions += exchanges.iter().map(|e| e.inputs.len()).sum::<usize>();
                check_transitions(transitions, edge.span)?;
                arrows.push(Arrow { edge, exchanges });
            }
        }
        let is_state = find_states(&looks, &arrows);
        let states = (0..graph.nodes.len()).filter(|&node| is_state[node]).collect();
        let starts = arrows.extract_if(.., |arrow| !is_state[arrow.edge.tail.node]).collect();
        Ok(Self { graph, captions, states, starts, arrows })
    }
}

fn check_size(graph: &Graph) -> Result<(), Diagnostic> {
    let nodes = graph.nodes.iter().filter_map(|node| node.attributes.label.as_deref());
    let mut budget = TextBudget::default();
    nodes
        .chain(graph.edges.iter().filter_map(Edge::label))
        .try_for_each(|label| budget.spend(label.text.len(), label.span))
}

fn look((node, caption): (&Node, &Caption)) -> Look {
    let name = node.id.text.to_ascii_lowercase();
    let blank = caption.name.is_empty() && caption.output.is_none();
    let borderless = node.attributes.shape == Some(Shape::Borderless);
    let point = node.attributes.shape == Some(Shape::Point);
    if name.starts_with("__start") {
        Look::Marker
    } else if point || node.attributes.is_invisible() || (blank && borderless) {
        Look::Hidden
    } else if blank || borderless || matches!(&*name, "start" | "init" | "initial") {
        Look::Faint
    } else {
        Look::State
    }
}

/// For each node, whether it is a state: a node is one unless both its look and its arrows deny it.
fn find_states(looks: &[Look], arrows: &[Arrow]) -> Vec<bool> {
    let mut is_state = looks.iter().map(|look| *look <= Look::Faint).collect::<Vec<_>>();
    for Arrow { edge, .. } in arrows {
        is_state[edge.tail.node] = false;
    }
    let labelled = arrows.iter().any(|arrow| !arrow.exchanges.is_empty());
    for Arrow { edge, exchanges } in arrows {
        let (tail, head) = (looks[edge.tail.node], looks[edge.head.node]);
        let marks_start = match tail {
            Look::State => false,
            Look::Faint => exchanges.is_empty() && (head == Look::State || labelled),
            Look::Hidden => exchanges.is_empty() || head < Look::Hidden,
            Look::Marker => true,
        };
        is_state[edge.tail.node] |= !marks_start;
        is_state[edge.head.node] = true;
    }
    is_state
}
