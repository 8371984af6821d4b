//! What passing some tests shows about an implementation.
//!
//! The tests form a tree. The access words are its *core*, one node for each state. When a
//! transition is *confirmed* to lead where its target's access word does, what hung below it is
//! folded into the core, so that evidence gathered on one way to a state counts for all of them.

use super::mealy::{Exit, Input, Mealy, State, Word};
use super::separation::Separation;

/// Input sequences that are known to lead to one state of the implementation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Node(u32);

impl Node {
    const NONE: Self = Self(u32::MAX);

    pub fn core(state: State) -> Self {
        Self(state.index() as u32)
    }

    fn index(self) -> usize {
        self.0 as usize
    }

    fn get(self) -> Option<Self> {
        (self != Self::NONE).then_some(self)
    }
}

/// Children are linked lists outside the core, where most nodes have one.
#[derive(Clone, Copy)]
struct Entry {
    state: State,
    input: Input,
    first_child: Node,
    next_sibling: Node,
}

pub(super) struct Evidence<'a> {
    mealy: &'a Mealy,
    separation: &'a Separation,
    entries: Vec<Entry>,
    core_children: Vec<Node>,
    /// Steps of single nodes so far.
    pub work: usize,
}

/// Where a fold has put a node, or a whole subtree.
pub(super) struct Relocation {
    pub from: Node,
    pub to: Node,
    /// The unconfirmed transition that it now hangs below, if any.
    pub below: Option<Exit>,
}

impl<'a> Evidence<'a> {
    /// The access words alone. The caller sees to it that tests really send them.
    pub fn new(mealy: &'a Mealy, separation: &'a Separation) -> Self {
        let entries = mealy.states().map(|state| Entry::leaf(state, Input::new(0))).collect();
        let mut core_children = vec![Node::NONE; mealy.slots()];
        for state in mealy.states() {
            if let Some((from, input)) = mealy.entrance(state) {
                core_children[mealy.slot(from, input)] = Node::core(state);
            }
        }
        Self { mealy, separation, entries, core_children, work: 0 }
    }

    #[inline]
    pub fn is_core(&self, node: Node) -> bool {
        node.index() < self.mealy.len()
    }

    #[inline]
    pub fn state(&self, node: Node) -> State {
        self.entries[node.index()].state
    }

    #[inline]
    pub fn is_confirmed(&self, (from, input): Exit) -> bool {
        self.is_core(self.core_children[self.mealy.slot(from, input)])
    }

    pub fn children(&self, node: Node) -> impl Iterator<Item = (Input, Node)> {
        let inputs = self.mealy.inputs().take(if self.is_core(node) { usize::MAX } else { 0 });
        inputs
            .filter_map(move |input| Some((input, self.child(node, input)?)))
            .chain(self.linked(node))
    }

    fn linked(&self, node: Node) -> impl Iterator<Item = (Input, Node)> {
        let next = |child: &Node| self.entries[child.index()].next_sibling.get();
        std::iter::successors(self.entries[node.index()].first_child.get(), next)
            .map(|child| (self.entries[child.index()].input, child))
    }

    #[inline]
    pub fn child(&self, node: Node, input: Input) -> Option<Node> {
        if self.is_core(node) {
            self.core_children[self.mealy.slot(State::new(node.index()), input)].get()
        } else {
            self.linked(node).find_map(|(own, child)| (own == input).then_some(child))
        }
    }

    pub fn after(&self, node: Node, word: &[Input]) -> Option<Node> {
        word.iter().try_fold(node, |node, &input| self.child(node, input))
    }

    /// Records that a test sends the word after a node, and returns where it ends.
    pub fn add(&mut self, node: Node, word: &[Input]) -> Node {
        self.work += word.len();
        word.iter().fold(node, |node, &input| {
            self.child(node, input).unwrap_or_else(|| {
                let child = Node(self.entries.len() as u32);
                self.entries.push(Entry::leaf(self.mealy.target(self.state(node), input), input));
                self.attach(node, child);
                child
            })
        })
    }

    /// The words that no other begins with. Nothing may be confirmed, or there would be no end.
    pub fn longest_words(&self) -> Vec<Vec<Input>> {
        let (mut words, mut word) = (Vec::new(), Vec::new());
        let below = |node, depth| self.children(node).map(move |child| (depth, child));
        let mut pending: Vec<_> = below(Node::core(State::START), 0).collect();
        while let Some((depth, (input, node))) = pending.pop() {
            word.truncate(depth);
            word.push(input);
            let before = pending.len();
            below(node, depth + 1).for_each(|child| pending.push(child));
            if pending.len() == before {
                words.push(word.clone());
            }
        }
        words
    }

    fn attach(&mut self, parent: Node, child: Node) {
        if self.is_core(parent) {
            let slot = self.mealy.slot(self.state(parent), self.entries[child.index()].input);
            self.core_children[slot] = child;
        } else {
            self.entries[child.index()].next_sibling = self.entries[parent.index()].first_child;
            self.entries[parent.index()].first_child = child;
        }
    }

    /// Takes a transition that some test sends as confirmed.
    pub fn confirm(&mut self, (from, input): Exit, mut relocated: impl FnMut(Relocation)) {
        let target = Node::core(self.mealy.target(from, input));
        let node = std::mem::replace(&mut self.core_children[self.mealy.slot(from, input)], target);
        let mut pending = vec![Relocation { from: node, to: target, below: None }];
        while let Some(Relocation { from, to, below }) = pending.pop() {
            self.work += 1;
            let mut next = self.entries[from.index()].first_child.get().filter(|_| from != to);
            while let Some(child) = next {
                let Entry { input, next_sibling, .. } = self.entries[child.index()];
                next = next_sibling.get();
                let twin = self.child(to, input).unwrap_or_else(|| {
                    self.attach(to, child);
                    child
                });
                let below = below.or((!self.is_core(twin)).then(|| (self.state(to), input)));
                pending.push(Relocation { from: child, to: twin, below });
            }
            relocated(Relocation { from, to, below });
        }
    }

    /// The core nodes that a node has to be told from.
    pub fn core_rivals(&self, node: Node) -> Vec<Node> {
        self.separation.rivals(self.state(node)).map(Node::core).collect()
    }

    /// Where a rival goes when it and a node in `state` are both given an input.
    #[inline]
    pub fn race(&self, state: State, rival: Node, input: Input) -> Race {
        let Some(child) = self.child(rival, input) else { return Race::Lost };
        match (self.mealy.step(state, input), self.mealy.step(self.state(rival), input)) {
            (Some(own), Some(theirs)) if own.output != theirs.output => Race::Won,
            (Some(own), Some(theirs)) => self
                .separation
                .length(own.to, theirs.to)
                .map_or(Race::Lost, |left| Race::On(child, left)),
            _ => Race::Lost,
        }
    }

    /// Those of the others, outside the core, that a node can be told from, and is not yet.
    pub fn still_alike(&mut self, node: Node, others: &[Node]) -> Vec<Node> {
        let is_rival = |&other: &Node| {
            !self.is_core(other) && self.separation.are_rivals(self.state(node), self.state(other))
        };
        let mut rivals = others.iter().copied().filter(is_rival).collect();
        self.drop_told_apart(node, &mut rivals);
        rivals
    }

    /// Removes the rivals that the tests tell from a node, and returns words that do so. A core
    /// node may be given only while nothing is confirmed, since the core then has no cycle.
    pub fn drop_told_apart(&mut self, node: Node, rivals: &mut Vec<Node>) -> Vec<Word> {
        // The runners of all depths share one stack; each frame names its parent's part of it.
        let mut runners: Vec<_> = rivals.iter().copied().enumerate().collect();
        let mut frames: Vec<_> = self
            .children(node)
            .map(|(input, child)| (node, input, child, 0, 0..runners.len()))
            .collect();
        let (mut word, mut words, mut left) = (Word::new(), Vec::<Word>::new(), rivals.len());
        while let Some((parent, input, node, depth, range)) = frames.pop().filter(|_| left > 0) {
            self.work += range.len();
            word.truncate(depth);
            word.push(input);
            runners.truncate(range.end);
            let (state, before, first) = (self.state(parent), left, range.end);
            for at in range {
                let (index, runner) = runners[at];
                if rivals[index] == Node::NONE {
                    continue;
                }
                match self.race(state, runner, input) {
                    Race::Won => (rivals[index], left) = (Node::NONE, left - 1),
                    Race::On(child, _) => runners.push((index, child)),
                    Race::Lost => {}
                }
            }
            if left < before {
                words.pop_if(|last| word.starts_with(last));
                words.push(word.clone());
            }
            if runners.len() > first {
                frames.extend(
                    self.children(node).map(|(input, child)| {
                        (node, input, child, depth + 1, first..runners.len())
                    }),
                );
            }
        }
        rivals.retain(|&rival| rival != Node::NONE);
        words
    }
}

/// How a rival stands after one more input.
pub(super) enum Race {
    /// Told apart.
    Won,
    /// Still alike, at this node, and at least this many inputs from being told apart.
    On(Node, u16),
    /// The two have merged, or no test sends the rival this input.
    Lost,
}

impl Entry {
    fn leaf(state: State, input: Input) -> Self {
        Self { state, input, first_child: Node::NONE, next_sibling: Node::NONE }
    }
}
