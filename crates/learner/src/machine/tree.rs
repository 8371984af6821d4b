//! The observation tree: every answer, with common prefixes shared.

use std::collections::VecDeque;
use std::iter;
use std::num::NonZeroU32;

use super::table::Output;
use super::{Machine, Word};

/// Nodes are numbered as they are made, so a parent comes before its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Node(NonZeroU32);

impl Node {
    pub const ROOT: Self = Self(NonZeroU32::MIN);

    fn at(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// An input and what it got.
pub(super) type Step = (usize, Output);

/// Most nodes have one child, so children are a linked list.
#[derive(Clone, Copy)]
struct Entry {
    parent: Node,
    input: u32,
    output: Output,
    child: Option<Node>,
    sibling: Option<Node>,
}

pub(super) struct Tree(Vec<Entry>);

impl Tree {
    pub fn new() -> Self {
        let (parent, output) = (Node::ROOT, Output::default());
        Self(vec![Entry { parent, input: 0, output, child: None, sibling: None }])
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The input that leads to a node other than the root.
    pub fn input(&self, node: Node) -> usize {
        self.0[node.index()].input as usize
    }

    /// The output on the way to a node other than the root.
    pub fn output(&self, node: Node) -> Output {
        self.0[node.index()].output
    }

    pub fn children(&self, node: Node) -> impl Iterator<Item = Node> {
        iter::successors(self.0[node.index()].child, |child| self.0[child.index()].sibling)
    }

    pub fn child(&self, node: Node, input: usize) -> Option<Node> {
        self.children(node).find(|&child| self.input(child) == input)
    }

    /// The nodes along a word, as far as the tree has it.
    pub fn path(&self, from: Node, word: &[usize]) -> impl Iterator<Item = Node> {
        word.iter().scan(from, |node, &input| {
            *node = self.child(*node, input)?;
            Some(*node)
        })
    }

    pub fn find(&self, word: &[usize]) -> Option<Node> {
        word.iter().try_fold(Node::ROOT, |node, &input| self.child(node, input))
    }

    /// The inputs from a node down to one of its descendants.
    pub fn word(&self, from: Node, to: Node) -> Word {
        let upward = iter::successors(Some(to), |node| Some(self.0[node.index()].parent));
        let mut word: Word = upward.take_while(|&it| it != from).map(|it| self.input(it)).collect();
        word.reverse();
        word
    }

    /// Adds a child, for an input that the parent has none for.
    pub fn grow(&mut self, parent: Node, (input, output): Step) -> Node {
        let node = Node::at(self.len());
        let sibling = self.0[parent.index()].child.replace(node);
        self.0.push(Entry { parent, input: input as u32, output, child: None, sibling });
        node
    }

    /// A copy without a node and all below it. Only later nodes get other numbers.
    pub fn without(&self, cut: Node) -> Self {
        let mut tree = Self::new();
        let mut moved = vec![Some(Node::ROOT)];
        for (index, entry) in self.0.iter().enumerate().skip(1) {
            let parent = moved[entry.parent.index()].filter(|_| index != cut.index());
            moved.push(parent.map(|it| tree.grow(it, (entry.input as usize, entry.output))));
        }
        tree
    }

    /// It is quickest if the first has less below it.
    pub fn are_apart(&self, first: Node, second: Node) -> bool {
        let mut pairs = VecDeque::from([(first, second)]);
        while let Some((first, second)) = pairs.pop_front() {
            for ours in self.children(first) {
                let Some(theirs) = self.child(second, self.input(ours)) else { continue };
                if self.output(ours) != self.output(theirs) {
                    return true;
                }
                pairs.push_back((ours, theirs));
            }
        }
        false
    }

    /// Whether a node has given another output somewhere along these steps.
    pub fn contradicts(&self, mut node: Node, steps: &[Step]) -> bool {
        for &(input, output) in steps {
            match self.child(node, input) {
                Some(child) if self.output(child) == output => node = child,
                other => return other.is_some(),
            }
        }
        false
    }

    /// The shortest word on which a machine, with the tree's numbers for outputs, is wrong.
    pub fn counterexample(&self, machine: &Machine) -> Option<Word> {
        let mut reached = Vec::with_capacity(self.len());
        reached.push((0_u32, 0_u32));
        let mut best: Option<(u32, Node)> = None;
        for (index, entry) in self.0.iter().enumerate().skip(1) {
            let (state, depth) = reached[entry.parent.index()];
            let (target, output) = machine.transition(state as usize, entry.input as usize);
            reached.push((target as u32, depth + 1));
            if output != entry.output && best.is_none_or(|(least, _)| depth < least) {
                best = Some((depth, Node::at(index)));
            }
        }
        best.map(|(_, node)| self.word(Node::ROOT, node))
    }
}
