//! Ways to make a random test of a hypothesis.
//!
//! Each test goes to a random state, does there what its tester is for, and identifies the state
//! that it has come to, as in random Wp. Each tester is quick to find one kind of hidden state, and
//! may never find another (Kruger, Junges and Rot, 2024).

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::chart::Chart;
use super::tree::Tree;
use super::walk::Walk;
use super::{Machine, Word};

/// Among how many random states the one most like another is sought.
const LOOKALIKES: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tester {
    /// Any inputs. It alone trusts nothing that the hypothesis says, so it can make every word.
    Unrestricted,
    /// A few inputs, then the way to some state, and again: for an effect that shows far away.
    Errands,
    /// What tells a state from its lookalike, tried a little later: for a flag that stays set.
    Twins,
    /// One short word many times: for a counter.
    Repeats,
    /// A long walk on a few of the inputs: for something that fills up unless others empty it.
    Swarm,
    /// What the older machine does from its most similar state.
    Older,
}

impl Tester {
    pub const ALL: [Self; 6] =
        [Self::Unrestricted, Self::Errands, Self::Twins, Self::Repeats, Self::Swarm, Self::Older];

    /// Its part of the cost, before it has found anything.
    pub fn share(self) -> f64 {
        match self {
            Self::Unrestricted | Self::Errands | Self::Twins | Self::Older => 4.0,
            Self::Repeats => 2.0,
            Self::Swarm => 1.0,
        }
    }
}

/// What tests are made from.
pub(super) struct Testing<'a> {
    pub chart: &'a Chart<'a>,
    /// The basis's word for each state.
    pub access: &'a [Word],
    pub older: Option<&'a Chart<'a>>,
}

impl Testing<'_> {
    pub fn test(&self, tester: Tester, rng: &mut ChaCha8Rng) -> Word {
        let mut walk = Walk::start(self.chart, rng);
        let state = walk.rng.random_range(0..self.access.len());
        // The access word is known to get there. Another way may be shorter, and is a test itself.
        if walk.rng.random_ratio(2, 5) {
            walk.take(&self.access[state]);
        } else {
            walk.travel(state);
        }
        match tester {
            Tester::Unrestricted => unrestricted(&mut walk),
            Tester::Errands => errands(&mut walk),
            Tester::Twins => self.twins(&mut walk),
            Tester::Repeats => repeats(&mut walk),
            Tester::Swarm => self.swarm(&mut walk),
            Tester::Older => self.follow_older(&mut walk),
        }
        walk.identify();
        walk.word
    }

    fn twins(&self, walk: &mut Walk<'_>) {
        let state = walk.state;
        let twin = self.lookalike(walk, self.chart.machine, |other| other != state);
        let steps = walk.count(2.0);
        walk.wander(steps);
        if walk.rng.random() {
            walk.travel(twin);
        }
        walk.take(&self.chart.separation.word(state, twin));
    }

    fn swarm(&self, walk: &mut Walk<'_>) {
        let few: Word = (0..=walk.count(2.0)).map(|_| walk.any_input()).collect();
        for _ in 0..walk.count(12.0) {
            let state = walk.state;
            let is_lively = |&it: &usize| !self.chart.is_sink(self.chart.machine.target(state, it));
            let input = few.choose(walk.rng).copied().filter(is_lively);
            walk.take(input.as_slice());
        }
    }

    fn follow_older(&self, walk: &mut Walk<'_>) {
        let Some(older) = self.older else { return };
        let from = self.lookalike(walk, older.machine, |_| true);
        let Some(&goal) = older.reachable(from).choose(walk.rng) else { return };
        walk.take(&older.route(from, goal));
        if let Some(word) = older.identifiers[goal].choose(walk.rng) {
            walk.take(word);
        }
    }

    /// A state of some machine that has many outputs in common with the one that the walk is in.
    fn lookalike(
        &self,
        walk: &mut Walk<'_>,
        among: &Machine,
        is_allowed: impl Fn(usize) -> bool,
    ) -> usize {
        let (ours, state) = (self.chart.machine, walk.state);
        let likeness = |&other: &usize| {
            (0..ours.inputs())
                .filter(|&it| ours.output(state, it) == among.output(other, it))
                .count()
        };
        let sample = (0..LOOKALIKES).map(|_| walk.rng.random_range(0..among.states()));
        sample.filter(|&it| is_allowed(it)).max_by_key(likeness).unwrap_or(0)
    }
}

fn unrestricted(walk: &mut Walk<'_>) {
    for _ in 0..walk.count(4.0) {
        let input = walk.any_input();
        walk.take(&[input]);
    }
}

fn errands(walk: &mut Walk<'_>) {
    for _ in 0..walk.count(2.0) {
        let steps = walk.count(2.2);
        walk.wander(steps);
        walk.roam();
    }
}

fn repeats(walk: &mut Walk<'_>) {
    let (start, steps) = (walk.word.len(), walk.count(1.5));
    walk.wander(steps);
    let word = walk.word[start..].to_vec();
    let mean = [3.0, 10.0, 50.0][walk.rng.random_range(0..3)];
    for _ in 0..walk.count(mean) {
        walk.take(&word);
    }
    if walk.rng.random() {
        walk.roam();
    }
    let steps = walk.rng.random_range(0..2);
    walk.wander(steps);
}

/// Adds random inputs to a word until the tree does not have it.
pub(super) fn make_new(word: &mut Word, tree: &Tree, inputs: usize, rng: &mut ChaCha8Rng) {
    let mut known = tree.find(word);
    while let Some(node) = known {
        let input = rng.random_range(0..inputs);
        word.push(input);
        known = tree.child(node, input);
    }
}
