//! Harmonised state identifiers: any two rivals have words with a common prefix that tells them
//! apart.
//!
//! They come from adaptive experiments, as in Lee and Yannakakis (1994). Where states would merge,
//! a further experiment takes over, as in hybrid ADS (Smeenk et al., 2015). Each experiment picks
//! the words that gain most information for what they cost and lose.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashSet;

use super::mealy::{Input, Mealy, Move, State, Word};
use super::separation::Separation;

/// The steps of single states that the search for one word may take.
const SEARCH_STEPS: usize = 20_000;
const PAIRS_TRIED: usize = 8;

/// For each state, its words.
pub(super) type Identifiers = Vec<Vec<Word>>;

/// A state under experiment, and where the inputs so far have taken it.
#[derive(Clone, Copy)]
struct Member {
    origin: State,
    at: State,
}

/// `merge_cost` is the steps that it is worth to keep two states from merging. The work that it
/// took comes with the result.
pub(super) fn harmonised(
    mealy: &Mealy,
    separation: &Separation,
    merge_cost: f32,
    rng: &mut ChaCha8Rng,
) -> (Identifiers, usize) {
    let (pending, words) = (separation.rivalries(), vec![Vec::new(); mealy.len()]);
    let mut search =
        IdentifierSearch { mealy, separation, merge_cost, rng, pending, words, work: 0 };
    for state in mealy.states() {
        while let Some(rival) = search.pending[state.index()].minimum() {
            let before = search.pending[state.index()].count_ones(..);
            let origins = search.pending[state.index()].ones().map(State::new).chain([state]);
            search.experiment(origins.map(|origin| Member { origin, at: origin }).collect());
            // In a partial machine, an experiment may lose this state before it gains anything.
            if search.pending[state.index()].count_ones(..) == before {
                search.experiment(
                    [state, State::new(rival)].map(|at| Member { origin: at, at }).to_vec(),
                );
            }
        }
    }
    (search.words, search.work)
}

struct IdentifierSearch<'a> {
    mealy: &'a Mealy,
    separation: &'a Separation,
    merge_cost: f32,
    rng: &'a mut ChaCha8Rng,
    /// For each state, the rivals that no word tells it from yet.
    pending: Vec<FixedBitSet>,
    words: Identifiers,
    work: usize,
}

impl IdentifierSearch<'_> {
    fn experiment(&mut self, members: Vec<Member>) {
        let mut blocks = vec![(members, Word::new())];
        while let Some((block, mut word)) = blocks.pop() {
            let can_gain = |one: &Member| {
                block.iter().any(|other| {
                    self.pending[one.origin.index()].contains(other.origin.index())
                        && self.separation.are_rivals(one.at, other.at)
                })
            };
            let mut block: Vec<_> = block.iter().copied().filter(can_gain).collect();
            let Some(split) = self.splitting_word(&block) else { continue };
            let mut moved = Vec::new();
            for &input in &split {
                moved.clear();
                moved.extend(
                    block
                        .iter()
                        .filter_map(|one| Some((self.mealy.step(one.at, input)?, one.origin))),
                );
                block =
                    moved.iter().map(|&(step, origin)| Member { origin, at: step.to }).collect();
            }
            word.extend(split);
            self.work += block.len() * word.len();
            moved.sort_unstable();
            let parts: Vec<Vec<_>> = (moved.chunk_by(|a, b| a.0.output == b.0.output))
                .map(|part| {
                    part.iter().map(|&(step, origin)| Member { origin, at: step.to }).collect()
                })
                .collect();
            self.credit(&parts, &word);
            blocks.extend(parts.into_iter().map(|part| (part, word.clone())));
        }
    }

    /// Gives the word to each state that it tells from a pending rival in another part.
    fn credit(&mut self, parts: &[Vec<Member>], word: &Word) {
        for (index, part) in parts.iter().enumerate() {
            for Member { origin, .. } in part {
                let pending = &mut self.pending[origin.index()];
                let mut is_useful = false;
                for other in parts[..index].iter().chain(&parts[index + 1..]).flatten() {
                    is_useful |= pending.contains(other.origin.index());
                    pending.remove(other.origin.index());
                }
                let words = &mut self.words[origin.index()];
                if is_useful && !words.iter().any(|known| known.starts_with(word)) {
                    words.retain(|known| !word.starts_with(known));
                    words.push(word.clone());
                }
            }
        }
    }

    /// A word at whose last input, and no earlier, the block gives several outputs.
    fn splitting_word(&mut self, block: &[Member]) -> Option<Word> {
        let mut start: Vec<_> = block.iter().map(|member| member.at).collect();
        start.sort_unstable();
        let mut search = Search {
            mealy: self.mealy,
            size: start.len(),
            merge_cost: self.merge_cost,
            merged: entropy(start.chunk_by(State::eq)),
            best: None,
            moves: Vec::new(),
        };

        // The words of single pairs reach further than the breadth-first search does.
        for &one in start.iter().step_by(start.len().div_ceil(PAIRS_TRIED).max(1)) {
            let rivals = start.iter().filter(|&&other| self.separation.are_rivals(one, other));
            let nearest = rivals.min_by_key(|&&other| self.separation.length(one, other))?;
            let word = self.separation.word(self.mealy, one, *nearest);
            (1..=word.len()).try_fold(start.clone(), |states, length| {
                search.step(&states, &word[..length], self.rng)
            });
        }

        let mut seen = FxHashSet::from_iter([start.clone()]);
        let mut queue = VecDeque::from([(start, Word::new())]);
        let mut steps = 0;
        while let Some((states, mut word)) = queue.pop_front().filter(|_| steps < SEARCH_STEPS) {
            for input in self.mealy.inputs() {
                steps += states.len() + 1;
                word.push(input);
                if let Some(next) = search.step(&states, &word, self.rng)
                    && next.first() != next.last()
                    && seen.insert(next.clone())
                {
                    queue.push_back((next, word.clone()));
                }
                word.pop();
            }
        }
        self.work += steps;
        search.best.map(|(_, word)| word)
    }
}

struct Search<'a> {
    mealy: &'a Mealy,
    size: usize,
    merge_cost: f32,
    /// What had been lost by merging before the search.
    merged: f32,
    best: Option<(f32, Word)>,
    moves: Vec<Move>,
}

impl Search<'_> {
    /// Applies the word's last input. Returns the states after it, unless it splits them.
    fn step(
        &mut self,
        states: &[State],
        word: &[Input],
        rng: &mut ChaCha8Rng,
    ) -> Option<Vec<State>> {
        let input = *word.last()?;
        self.moves.clear();
        self.moves.extend(states.iter().filter_map(|&state| self.mealy.step(state, input)));
        self.moves.sort_unstable();
        if self.moves.first()?.output == self.moves.last()?.output {
            return Some(self.moves.iter().map(|step| step.to).collect());
        }
        let (size, left) = (self.size as f32, self.moves.len() as f32);
        let gained = left * left.log2() - entropy(self.moves.chunk_by(|a, b| a.output == b.output));
        let lost =
            entropy(self.moves.chunk_by(Move::eq)) - self.merged + (size - left) * size.log2();
        // The noise breaks ties, differently for each seed.
        let cost = (word.len() as f32 * size + self.merge_cost * lost) / gained
            * rng.random_range(1.0..1.1);
        if self.best.as_ref().is_none_or(|(best, _)| cost < *best) {
            self.best = Some((cost, Word::from_slice(word)));
        }
        None
    }
}

/// The bits that it takes to tell each member from the others of its group, summed.
fn entropy<'a, T: 'a>(groups: impl Iterator<Item = &'a [T]>) -> f32 {
    groups.map(|group| group.len() as f32).map(|size| size * size.log2()).sum()
}
