//! The complete suites of the HSI method, in layers that are made as they are sent.
//!
//! The suite for `k` extra states is the layers up to `k + 1`: each access word, then up to `k + 1`
//! inputs in every way, then each identifier of the state that this reaches. The access words are
//! those of the basis, so the tree has many of the tests already.

use super::Word;
use super::chart::Chart;

pub(super) struct Suite<'a> {
    chart: &'a Chart<'a>,
    access: &'a [Word],
    /// The words that go one step beyond the access words, and are none of them.
    frontier: Vec<Word>,
}

impl<'a> Suite<'a> {
    /// `access` has a word for each state, and every prefix of those.
    pub fn of(chart: &'a Chart<'a>, access: &'a [Word]) -> Self {
        let machine = chart.machine;
        let steps = access.iter().flat_map(|word| {
            (0..machine.inputs()).map(move |it| [word.as_slice(), &[it]].concat())
        });
        let frontier = steps.filter(|word| *word != access[machine.after(0, word)]).collect();
        Self { chart, access, frontier }
    }

    /// The tests that are needed for so many extra states, beyond those for one less. None are
    /// needed for no extra states, since the tree allows only one target for each transition.
    pub fn tests(&self, extra_states: usize) -> impl Iterator<Item = Word> {
        let first = if extra_states == 1 { 0 } else { extra_states + 1 };
        (first..=extra_states + 1).flat_map(|depth| self.layer(depth))
    }

    fn layer(&self, depth: usize) -> impl Iterator<Item = Word> {
        let machine = self.chart.machine;
        let starts = if depth == 0 { self.access } else { &self.frontier };
        let stems = all_words(machine.inputs(), depth.saturating_sub(1)).flat_map(move |middle| {
            starts.iter().map(move |start| [start.as_slice(), &middle].concat())
        });
        stems.flat_map(move |stem| {
            let identifiers = &self.chart.identifiers[machine.after(0, &stem)];
            identifiers.iter().map(move |it| [stem.as_slice(), it].concat())
        })
    }
}

fn all_words(inputs: usize, length: usize) -> impl Iterator<Item = Word> {
    std::iter::successors(Some(vec![0; length]), move |word| {
        let place = word.iter().rposition(|&input| input + 1 < inputs)?;
        let mut next = word.clone();
        next[place] += 1;
        next[place + 1..].fill(0);
        Some(next)
    })
}
