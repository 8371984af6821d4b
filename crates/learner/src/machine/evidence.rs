//! All that has been observed, and what follows from it.

use super::basis::Basis;
use super::effort::{Cost, History};
use super::table::Outputs;
use super::tree::{Node, Step, Tree};
use super::{Machine, Trace};

pub(super) struct Evidence {
    pub tree: Tree,
    pub basis: Basis,
    pub outputs: Outputs,
    pub history: History,
    /// The size of the tree that earlier runs left.
    inherited: usize,
}

/// What the tree says of a hypothesis on one word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Right,
    /// The first wrong output is at this place.
    Wrong(usize),
    Unknown,
}

impl Evidence {
    /// A stored trace counts as far as it has known inputs, each with an output.
    pub fn of(inputs: usize, stored: Vec<Trace>) -> Self {
        let tree = Tree::new();
        let basis = Basis::of(&tree, inputs);
        let (outputs, history) = (Outputs::default(), History::default());
        let mut evidence = Self { tree, basis, outputs, history, inherited: 0 };
        for mut trace in stored {
            let known = trace.inputs.iter().take_while(|&&input| input < inputs).count();
            trace.inputs.truncate(known);
            evidence.add(&trace);
        }
        evidence.inherited = evidence.tree.len();
        evidence
    }

    pub fn is_resumed(&self) -> bool {
        self.inherited > 1
    }

    pub fn is_inherited(&self, node: Node) -> bool {
        node.index() < self.inherited
    }

    /// The first node along a trace that had another output.
    pub fn dispute(&self, trace: &Trace) -> Option<Node> {
        let mut nodes = self.tree.path(Node::ROOT, &trace.inputs).zip(&trace.outputs);
        nodes.find(|&(node, output)| self.text(node) != output).map(|(node, _)| node)
    }

    /// What was seen on the way to a node.
    pub fn trace(&self, node: Node) -> Trace {
        let inputs = self.tree.word(Node::ROOT, node);
        let outputs = self.tree.path(Node::ROOT, &inputs).map(|it| self.text(it).into()).collect();
        Trace { inputs, outputs }
    }

    pub fn text(&self, node: Node) -> &str {
        self.outputs.text(self.tree.output(node))
    }

    /// Adds a trace, in place of whatever it contradicts.
    pub fn add(&mut self, trace: &Trace) {
        if let Some(node) = self.dispute(trace) {
            self.tree = self.tree.without(node);
            self.basis = Basis::of(&self.tree, self.basis.inputs());
            self.history.start_over();
        }
        let states = self.basis.states();
        let steps = self.grow(trace);
        if self.basis.update(&self.tree, &steps) {
            self.history.start_over();
        } else if self.basis.states() > states {
            self.history.found_state();
        }
    }

    /// Adds a trace on which a hypothesis that fits the whole tree is right. That hypothesis shows
    /// that no node is apart from its candidate, which saves looking.
    pub fn add_expected(&mut self, trace: &Trace) {
        self.grow(trace);
    }

    fn grow(&mut self, trace: &Trace) -> Vec<Step> {
        let outputs = trace.outputs.iter().map(|text| self.outputs.intern(text));
        let steps: Vec<Step> = trace.inputs.iter().copied().zip(outputs).collect();
        steps.iter().fold(Node::ROOT, |node, &step| {
            self.tree.child(node, step.0).unwrap_or_else(|| self.tree.grow(node, step))
        });
        self.history.quiet += Cost::of(&trace.inputs);
        steps
    }

    /// There is one when each transition has just one candidate. It may not fit the whole tree.
    pub fn hypothesis(&self) -> Option<Machine> {
        let Self { basis, tree, .. } = self;
        let transition = |state, input| {
            Some((basis.target(state, input)?, tree.output(basis.child(state, input)?)))
        };
        let transitions = (0..basis.states())
            .flat_map(|state| (0..basis.inputs()).map(move |input| transition(state, input)));
        let transitions = transitions.collect::<Option<_>>()?;
        Some(Machine::new(basis.inputs(), transitions, self.outputs.clone()))
    }

    /// Whether any machine over these inputs is wrong somewhere in the tree.
    pub fn refutes(&self, machine: &Machine) -> bool {
        self.tree.counterexample(&machine.numbered_as(self.outputs.clone())).is_some()
    }

    pub fn verdict(&self, hypothesis: &Machine, word: &[usize]) -> Verdict {
        let (mut node, mut state) = (Node::ROOT, 0);
        for (place, &input) in word.iter().enumerate() {
            let Some(child) = self.tree.child(node, input) else { return Verdict::Unknown };
            let (target, output) = hypothesis.transition(state, input);
            if self.tree.output(child) != output {
                return Verdict::Wrong(place);
            }
            (node, state) = (child, target);
        }
        Verdict::Right
    }
}
