//! Ways to make a random test of a hypothesis.

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand_chacha::ChaCha8Rng;

use super::Word;
use super::chart::Chart;
use super::tree::{Node, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tester {
    Unrestricted,
    Lively,
    Errands,
    Older,
}

impl Tester {
    pub const ALL: [Self; 4] = [Self::Unrestricted, Self::Lively, Self::Errands, Self::Older];

    pub fn share(self) -> f64 {
        1.0
    }
}

pub(super) struct Testing<'a> {
    pub chart: &'a Chart<'a>,
    pub access: &'a [Word],
    pub older: Option<&'a Chart<'a>>,
}

impl Testing<'_> {
    pub fn test(&self, tester: Tester, rng: &mut ChaCha8Rng) -> Word {
        let machine = self.chart.machine;
        let state = rng.random_range(0..machine.states());
        let mut walk = Walk { chart: self.chart, rng, word: self.access[state].clone(), state };
        loop {
            let input = walk.rng.random_range(0..machine.inputs());
            match (tester, self.older) {
                (Tester::Lively, _) if self.chart.is_sink(machine.target(walk.state, input)) => {}
                (Tester::Errands, _) => {
                    walk.take(&[input]);
                    walk.roam();
                }
                (Tester::Older, Some(older)) => {
                    let goal = walk.rng.random_range(0..older.machine.states());
                    walk.take(&older.route(older.machine.after(0, &walk.word), goal));
                }
                _ => walk.take(&[input]),
            }
            if walk.rng.random_ratio(1, 4) {
                break;
            }
        }
        walk.identify();
        walk.word
    }
}

/// Adds random inputs to a word until the tree does not have it.
pub(super) fn make_new(word: &mut Word, tree: &Tree, inputs: usize, rng: &mut ChaCha8Rng) {
    let mut known: Option<Node> = tree.find(word);
    while let Some(node) = known {
        let input = rng.random_range(0..inputs);
        word.push(input);
        known = tree.child(node, input);
    }
}

struct Walk<'a> {
    chart: &'a Chart<'a>,
    rng: &'a mut ChaCha8Rng,
    word: Word,
    state: usize,
}

impl Walk<'_> {
    fn take(&mut self, word: &[usize]) {
        self.word.extend(word);
        self.state = self.chart.machine.after(self.state, word);
    }

    fn roam(&mut self) {
        let Some(&goal) = self.chart.reachable(self.state).choose(self.rng) else { return };
        while let Some(input) = self.chart.inputs_toward(self.state, goal).choose(self.rng) {
            self.take(&[input]);
        }
    }

    fn identify(&mut self) {
        let chart = self.chart;
        if let Some(word) = chart.identifiers[self.state].choose(self.rng) {
            self.take(word);
        }
    }
}
