//! What every complete method, and the checker, starts from.

use super::mealy::{Exit, Mealy, Word};
use super::separation::Separation;
use super::traversal::{Stop, Traversal};

pub(super) struct Problem {
    pub mealy: Mealy,
    pub separation: Separation,
    pub traversal: Traversal,
}

impl Problem {
    pub fn new(mealy: Mealy, extra_states: usize) -> Self {
        let separation = Separation::of(&mealy);
        let traversal = Traversal::new(&mealy, &separation, extra_states);
        Self { mealy, separation, traversal }
    }

    pub fn allow_extra_states(&mut self, extra_states: usize) {
        self.traversal = Traversal::new(&self.mealy, &self.separation, extra_states);
    }

    /// The traversal after a transition, each stop with its word, which starts with the transition.
    pub fn stops(&self, (from, input): Exit) -> impl Iterator<Item = (Stop, Word)> {
        let mut word = Word::from_slice(&[input]);
        self.traversal.stops(&self.mealy, self.mealy.target(from, input)).map(move |stop| {
            word.truncate(stop.depth.max(1));
            word.extend(stop.input);
            (stop, word.clone())
        })
    }
}

/// The stops that extend the one at `index`, which follow it directly.
pub(super) fn extensions(stops: &[(Stop, Word)], index: usize) -> std::ops::Range<usize> {
    let deeper =
        stops[index + 1..].iter().take_while(|(stop, _)| stop.depth > stops[index].0.depth);
    index + 1..index + 1 + deeper.count()
}
