//! What tests need to know of a machine: how to get about in it, and how to tell where they are.

use std::collections::VecDeque;

use super::separation::Separation;
use super::{Machine, Word};

pub(super) struct Chart<'a> {
    pub machine: &'a Machine,
    pub separation: Separation<'a>,
    /// See [`Separation::identifiers`].
    pub identifiers: Vec<Vec<Word>>,
    /// The fewest steps from each state to each.
    distances: Vec<Vec<Option<u32>>>,
    /// For each state, those that can be reached from it, nearest first. So it is the first itself.
    reachable: Vec<Vec<usize>>,
}

impl<'a> Chart<'a> {
    pub fn of(machine: &'a Machine) -> Self {
        let separation = Separation::of(machine);
        let identifiers = separation.identifiers();
        let (distances, reachable) = (0..machine.states()).map(|it| survey(machine, it)).unzip();
        Self { machine, separation, identifiers, distances, reachable }
    }

    pub fn reachable(&self, from: usize) -> &[usize] {
        &self.reachable[from]
    }

    /// Whether no input leaves a state.
    pub fn is_sink(&self, state: usize) -> bool {
        self.reachable[state].len() == 1
    }

    /// The inputs that begin a shortest way. There are none at the goal, or if there is no way.
    pub fn inputs_toward(&self, from: usize, goal: usize) -> impl Iterator<Item = usize> {
        let nearer = self.distances[from][goal].and_then(|it| it.checked_sub(1));
        (0..self.machine.inputs()).filter(move |&input| {
            nearer.is_some() && self.distances[self.machine.target(from, input)][goal] == nearer
        })
    }

    /// A shortest word from one state to another, or an empty one if there is none.
    pub fn route(&self, mut from: usize, goal: usize) -> Word {
        let mut word = Word::new();
        while let Some(input) = self.inputs_toward(from, goal).next() {
            word.push(input);
            from = self.machine.target(from, input);
        }
        word
    }

    /// A few words that take every transition, each going to the nearest that is left.
    pub fn tour(&self) -> Vec<Word> {
        let mut untaken = vec![0..self.machine.inputs(); self.machine.states()];
        let mut words = Vec::new();
        loop {
            let (mut word, mut state) = (Word::new(), 0);
            while let Some((source, input)) =
                self.reachable(state).iter().find_map(|&it| Some((it, untaken[it].next()?)))
            {
                word.extend(self.route(state, source));
                word.push(input);
                state = self.machine.target(source, input);
            }
            if word.is_empty() {
                return words;
            }
            words.push(word);
        }
    }
}

/// A breadth-first search from one state.
fn survey(machine: &Machine, from: usize) -> (Vec<Option<u32>>, Vec<usize>) {
    let mut distances = vec![None; machine.states()];
    distances[from] = Some(0);
    let (mut order, mut pending) = (Vec::new(), VecDeque::from([(from, 0)]));
    while let Some((state, distance)) = pending.pop_front() {
        order.push(state);
        for target in (0..machine.inputs()).map(|input| machine.target(state, input)) {
            if distances[target].is_none() {
                distances[target] = Some(distance + 1);
                pending.push_back((target, distance + 1));
            }
        }
    }
    (distances, order)
}
