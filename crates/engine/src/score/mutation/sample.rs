//! Draws a bounded sample from a population that may be far too large to list.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

pub(crate) struct Sample<T> {
    /// The positions still to take, the next one last.
    wanted: Vec<usize>,
    offered: usize,
    taken: Vec<T>,
}

impl<T> Sample<T> {
    /// Calls `offer_all` twice: to count, and to take. Returns the sample and the population's size.
    pub fn draw(limit: usize, seed: u64, offer_all: impl Fn(&mut Self)) -> (Vec<T>, usize) {
        let mut sample = Self { wanted: Vec::new(), offered: 0, taken: Vec::new() };
        offer_all(&mut sample);
        let population = std::mem::take(&mut sample.offered);
        sample.wanted = match population <= limit {
            true => (0..population).collect(),
            false => {
                rand::seq::index::sample(&mut ChaCha8Rng::seed_from_u64(seed), population, limit)
                    .into_vec()
            }
        };
        sample.wanted.sort_unstable_by(|a, b| b.cmp(a));
        offer_all(&mut sample);
        (sample.taken, population)
    }

    /// Offers `count` members, which `make` builds by their index.
    pub fn offer(&mut self, count: usize, make: impl Fn(usize) -> T) {
        let first = self.offered;
        self.offered += count;
        while let Some(position) = self.wanted.pop_if(|position| *position < self.offered) {
            self.taken.push(make(position - first));
        }
    }
}
