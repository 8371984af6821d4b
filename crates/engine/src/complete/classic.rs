//! The W method (Vasilevskii, 1973; Chow, 1978), Wp (Fujiwara et al., 1991) and HSI (Luo et al.,
//! 1995). Each sends the access words and their traversals, and differs in what it sends after them.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::draft::{Draft, Tests};
use super::identifiers::{Identifiers, harmonised};
use super::mealy::{State, Word};
use super::problem::Problem;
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

pub(super) fn suite(problem: &Problem, suffixes: &Suffixes) -> Tests {
    let mealy = &problem.mealy;
    // With nothing confirmed, a draft merely drops the tests that others begin with.
    let mut draft = Draft::new(mealy, &problem.separation);
    let mut identify = |from, word: &Word, state, is_last| {
        draft.send(from, word);
        for suffix in suffixes.after(state, is_last) {
            draft.send(from, &[word, mealy.allowed(state, suffix)].concat());
        }
    };
    mealy.states().for_each(|state| identify(state, &Word::new(), state, false));
    for exit in mealy.chords() {
        for (stop, word) in problem.stops(exit) {
            identify(exit.0, &word, stop.state, stop.is_last);
        }
    }
    draft.tests
}

/// Words that between them tell all rivals apart, and for each state those that it needs.
fn characterise(Problem { mealy, separation, .. }: &Problem) -> (Vec<Word>, Identifiers) {
    let mut pairs: Vec<_> = (mealy.states())
        .flat_map(|one| {
            separation.rivals(one).filter(move |&other| one < other).map(move |other| (one, other))
        })
        .collect();
    // The longest words go first, since they tell many other pairs apart on the way.
    pairs.sort_by_key(|&(one, other)| separation.length(one, other));
    let (mut all, mut own) = (Vec::new(), vec![Vec::<Word>::new(); mealy.len()]);
    while let Some(&(one, other)) = pairs.last() {
        let word = separation.word(mealy, one, other);
        let mut needed = vec![0; mealy.len()];
        pairs.retain(|&(one, other)| {
            let length = mealy.separation(one, other, &word);
            for state in [one, other] {
                needed[state.index()] = needed[state.index()].max(length.unwrap_or(0));
            }
            length.is_none()
        });
        for (words, length) in own.iter_mut().zip(needed).filter(|&(_, length)| length > 0) {
            words.push(Word::from_slice(&word[..length]));
        }
        all.push(word);
    }
    for (state, words) in mealy.states().zip(&mut own) {
        let mut rivals: Vec<_> = separation.rivals(state).collect();
        words.reverse();
        words.retain(|word| {
            let before = rivals.len();
            rivals.retain(|&rival| mealy.separation(state, rival, word).is_none());
            rivals.len() < before
        });
    }
    (all, own)
}
