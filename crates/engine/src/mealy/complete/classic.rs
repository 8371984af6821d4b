//! The W method (Vasilevskii, 1973; Chow, 1978), Wp (Fujiwara et al., 1991) and HSI (Luo et al.,
//! 1995). Each sends the access words and their traversals, and differs in what it sends after them.

use fixedbitset::FixedBitSet;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::draft::Tests;
use super::evidence::{Evidence, Node};
use super::identifiers::{Identifiers, harmonised};
use super::mealy::{State, Word};
use super::problem::Problem;
use super::size;
use super::tuning::Tuning;

/// The words that identify states.
pub(super) enum Suffixes {
    /// A characterisation set, everywhere.
    W(Vec<Word>),
    /// The same, but at the end of a traversal only the part that the state needs.
    Wp(Vec<Word>, Identifiers),
    Hsi(Identifiers),
}

impl Suffixes {
    pub fn w(problem: &Problem) -> Self {
        Self::W(characterise(problem).0)
    }

    pub fn wp(problem: &Problem) -> Self {
        let (all, own) = characterise(problem);
        Self::Wp(all, own)
    }

    pub fn hsi(Problem { mealy, separation, .. }: &Problem, seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        Self::Hsi(harmonised(mealy, separation, Tuning::usual(seed).merge_cost, &mut rng).0)
    }

    pub fn after(&self, state: State, is_last: bool) -> &[Word] {
        match self {
            Self::Wp(_, own) if is_last => &own[state.index()],
            Self::W(all) | Self::Wp(all, _) => all,
            Self::Hsi(own) => &own[state.index()],
        }
    }
}

/// The steps of the suite. Counting stops soon after `limit`.
pub(super) fn estimate(problem: &Problem, suffixes: &Suffixes, limit: usize) -> f64 {
    size::estimate(problem, limit, |depth, length, state| {
        let tests = suffixes.after(state, true).iter().map(|word| depth + length + word.len());
        tests.sum::<usize>().max(depth + length) as f64
    })
}

pub(super) fn suite(problem: &Problem, suffixes: &Suffixes) -> Tests {
    let mealy = &problem.mealy;
    let mut tree = Evidence::new(mealy, &problem.separation);
    let mut identify = |from, word: &Word, state, is_last| {
        let node = tree.add(Node::core(from), word);
        for suffix in suffixes.after(state, is_last) {
            tree.add(node, mealy.allowed(state, suffix));
        }
    };
    mealy.states().for_each(|state| identify(state, &Word::new(), state, false));
    for exit in mealy.chords() {
        for (stop, word) in problem.stops(exit) {
            identify(exit.0, &word, stop.state, stop.is_last);
        }
    }
    tree.longest_words()
}

/// Words that between them tell all rivals apart, and for each state those that it needs.
fn characterise(Problem { mealy, separation, .. }: &Problem) -> (Vec<Word>, Identifiers) {
    let mut pending = separation.rivalries();
    // Each word, with as much of it as each state needs.
    let mut all = Vec::<(Word, Vec<u16>)>::new();
    let need = |one, other| separation.length(one, State::new(other));
    let longest = |pending: &[FixedBitSet]| {
        let rows = mealy.states().zip(pending);
        rows.filter_map(|(one, rivals)| rivals.ones().filter_map(|it| need(one, it)).max()).max()
    };
    // The longest words go first, since they tell many other pairs apart on the way.
    while let Some(length) = longest(&pending) {
        for one in (0..mealy.len()).rev().map(State::new) {
            let is_hardest = |&other: &usize| need(one, other) == Some(length);
            while let Some(other) = pending[one.index()].ones().rfind(is_hardest) {
                let word = separation.word(mealy, one, State::new(other));
                let mut needed = vec![0; mealy.len()];
                mealy.tell_apart(mealy.states(), &word, |state, taken, others| {
                    if strike_off(&mut pending[state.index()], others) {
                        needed[state.index()] = taken as u16;
                    }
                });
                all.push((word, needed));
            }
        }
    }
    // Later words may do the work of an earlier one too.
    let (mut pending, mut own) = (separation.rivalries(), vec![Vec::new(); mealy.len()]);
    for (word, needed) in all.iter().rev() {
        let mut is_kept = FixedBitSet::with_capacity(mealy.len());
        mealy.tell_apart(mealy.states(), word, |state, taken, others| {
            let (at, length) = (state.index(), usize::from(needed[state.index()]));
            if taken <= length && strike_off(&mut pending[at], others) && !is_kept.put(at) {
                own[at].push(Word::from_slice(&word[..length]));
            }
        });
    }
    (all.into_iter().map(|(word, _)| word).collect(), own)
}

/// Whether any of them was pending.
fn strike_off(pending: &mut FixedBitSet, told: &FixedBitSet) -> bool {
    let is_news = !pending.is_disjoint(told);
    pending.difference_with(told);
    is_news
}
