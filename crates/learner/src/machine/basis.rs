//! The basis and the frontier, kept up to date with each new trace.
//!
//! A frontier node joins the basis as soon as it is apart from all of it. So the basis depends only
//! on the traces and their order, and a run that resumes gets the one that it had.

use std::mem;

use super::Word;
use super::tree::{Node, Step, Tree};

/// What is known of the transition of one basis state on one input.
#[derive(Default)]
struct Transition {
    /// None until it has been taken.
    node: Option<Node>,
    /// The states that it may lead to.
    candidates: Vec<usize>,
    /// Whether its node is in the basis, as its only candidate.
    is_inner: bool,
}

struct State {
    node: Node,
    access: Word,
    /// The transitions to the frontier that have this state as a candidate.
    suitors: Vec<usize>,
}

/// States are numbered as they join, and transitions row after row.
pub(super) struct Basis {
    inputs: usize,
    states: Vec<State>,
    transitions: Vec<Transition>,
    /// Transitions that have lost their last candidate.
    isolated: Vec<usize>,
}

impl Basis {
    pub fn of(tree: &Tree, inputs: usize) -> Self {
        let mut basis =
            Self { inputs, states: Vec::new(), transitions: Vec::new(), isolated: Vec::new() };
        basis.add_state(tree, Node::ROOT);
        basis.promote(tree);
        basis
    }

    pub fn inputs(&self) -> usize {
        self.inputs
    }

    pub fn states(&self) -> usize {
        self.states.len()
    }

    pub fn node(&self, state: usize) -> Node {
        self.states[state].node
    }

    /// The word that leads to a state's node.
    pub fn access(&self, state: usize) -> &[usize] {
        &self.states[state].access
    }

    /// How many transitions may lead to a state.
    pub fn popularity(&self, state: usize) -> usize {
        self.states[state].suitors.len()
    }

    pub fn child(&self, state: usize, input: usize) -> Option<Node> {
        self.transitions[state * self.inputs + input].node
    }

    /// None for a transition that was never taken.
    pub fn candidates(&self, state: usize, input: usize) -> &[usize] {
        &self.transitions[state * self.inputs + input].candidates
    }

    /// Where a transition leads, once only one state is left.
    pub fn target(&self, state: usize, input: usize) -> Option<usize> {
        match self.candidates(state, input) {
            &[only] => Some(only),
            _ => None,
        }
    }

    /// The state that a transition leads to without leaving the basis.
    pub fn inner_target(&self, state: usize, input: usize) -> Option<usize> {
        let transition = &self.transitions[state * self.inputs + input];
        transition.is_inner.then(|| transition.candidates[0])
    }

    /// How many inputs of a word stay in the basis.
    pub fn depth_of(&self, word: &[usize]) -> usize {
        let mut state = 0;
        let mut stays = |input| self.inner_target(state, input).map(|next| state = next).is_some();
        word.iter().take_while(|&&input| stays(input)).count()
    }

    /// Takes in a trace that the tree has just got, and says whether it took a new transition.
    /// Only the nodes along it have more below them, so only those can be newly apart.
    pub fn update(&mut self, tree: &Tree, steps: &[Step]) -> bool {
        let (mut state, mut is_new) = (0, false);
        for (place, &(input, _)) in steps.iter().enumerate() {
            self.dismiss_suitors(tree, state, &steps[place..]);
            if let Some(next) = self.inner_target(state, input) {
                state = next;
                continue;
            }
            is_new = self.child(state, input).is_none();
            if is_new {
                self.open(tree, state, input);
            } else {
                self.dismiss_candidates(tree, state * self.inputs + input, &steps[place + 1..]);
            }
            break;
        }
        self.promote(tree);
        is_new
    }

    fn dismiss_suitors(&mut self, tree: &Tree, state: usize, steps: &[Step]) {
        let Self { states, transitions, isolated, .. } = self;
        states[state].suitors.retain(|&suitor| {
            let Transition { node, candidates, .. } = &mut transitions[suitor];
            let is_apart = node.is_some_and(|node| tree.contradicts(node, steps));
            if is_apart {
                candidates.retain(|&it| it != state);
                isolated.extend(candidates.is_empty().then_some(suitor));
            }
            !is_apart
        });
    }

    fn dismiss_candidates(&mut self, tree: &Tree, transition: usize, steps: &[Step]) {
        let candidates = &mut self.transitions[transition].candidates;
        candidates.retain(|&candidate| {
            let State { node, suitors, .. } = &mut self.states[candidate];
            let is_apart = tree.contradicts(*node, steps);
            if is_apart {
                suitors.retain(|&it| it != transition);
            }
            !is_apart
        });
        self.isolated.extend(candidates.is_empty().then_some(transition));
    }

    /// Puts a state's child on the frontier, if the tree has it.
    fn open(&mut self, tree: &Tree, state: usize, input: usize) {
        let Some(node) = tree.child(self.node(state), input) else { return };
        let transition = state * self.inputs + input;
        let candidates: Vec<_> =
            (0..self.states()).filter(|&it| !tree.are_apart(node, self.node(it))).collect();
        for &candidate in &candidates {
            self.states[candidate].suitors.push(transition);
        }
        self.isolated.extend(candidates.is_empty().then_some(transition));
        self.transitions[transition] = Transition { node: Some(node), candidates, is_inner: false };
    }

    /// Moves isolated nodes to the basis, the shallowest first, since every query pays for depth.
    fn promote(&mut self, tree: &Tree) {
        loop {
            let mut isolated = mem::take(&mut self.isolated);
            isolated.retain(|&it| self.transitions[it].candidates.is_empty());
            let ranked = isolated.iter().filter_map(|&it| {
                Some((self.access(it / self.inputs).len(), self.transitions[it].node?, it))
            });
            let Some((_, node, transition)) = ranked.min() else { return };
            self.isolated = isolated;
            self.transitions[transition] =
                Transition { node: Some(node), candidates: vec![self.states()], is_inner: true };
            self.add_state(tree, node);
        }
    }

    fn add_state(&mut self, tree: &Tree, node: Node) {
        let state = self.states();
        let mut suitors = Vec::new();
        for (number, transition) in self.transitions.iter_mut().enumerate() {
            if !transition.is_inner && transition.node.is_some_and(|it| !tree.are_apart(it, node)) {
                transition.candidates.push(state);
                suitors.push(number);
            }
        }
        self.states.push(State { node, access: tree.word(Node::ROOT, node), suitors });
        self.transitions.resize_with(self.states() * self.inputs, Transition::default);
        for input in 0..self.inputs {
            self.open(tree, state, input);
        }
    }
}
