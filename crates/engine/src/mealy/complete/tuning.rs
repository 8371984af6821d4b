//! The weights of one attempt at a short complete suite. No choice is best for every machine, so
//! attempts vary them. They affect the length alone, never the guarantee.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

#[derive(Clone, Debug)]
pub(super) struct Tuning {
    /// Of the harmonised identifiers.
    pub identifier_seed: u64,
    pub merge_cost: f32,
    /// Of the order among equally near transitions.
    pub order_seed: u64,
    /// Further words for each doubling of the rivals that a word leaves.
    pub leftover: f32,
    /// Further steps for each doubling of the rivals that a word is still racing.
    pub crowd: f32,
    /// The weight of the way back from a word's end.
    pub way_back: f32,
    /// What remains of that where the word ends beside other work.
    pub beside_work: f32,
    /// The cost of ending below an unconfirmed transition.
    pub hanging: f32,
    /// Steps added to the price of a further word.
    pub extra_word: f32,
}

impl Tuning {
    pub fn usual(seed: u64) -> Self {
        Self {
            identifier_seed: seed,
            merge_cost: 4.0,
            order_seed: seed,
            leftover: 0.25,
            crowd: 0.5,
            way_back: 0.7,
            beside_work: 0.5,
            hanging: 1.0,
            extra_word: 1.0,
        }
    }

    pub fn varied(&self, rng: &mut ChaCha8Rng) -> Self {
        let mut next = Self { order_seed: rng.random(), ..self.clone() };
        if rng.random_bool(0.5) {
            next.identifier_seed = rng.random();
            next.merge_cost *= rng.random_range(-1.5_f32..1.5).exp2();
        }
        for weight in [
            &mut next.leftover,
            &mut next.crowd,
            &mut next.way_back,
            &mut next.beside_work,
            &mut next.hanging,
            &mut next.extra_word,
        ] {
            if rng.random_bool(0.5) {
                *weight *= rng.random_range(-1.5_f32..1.5).exp2();
            }
        }
        next
    }
}
