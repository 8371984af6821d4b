//! Choosing among tests that exist: the fewest steps, the best order, the best within a limit.

mod cover;
mod search;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

pub use cover::Cover;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
pub use search::{fittest_within, random_within};

/// The cells that greedy choice may visit in its passes after the first.
const PASS_WORK: usize = 100_000_000;

/// Tests, each with what it achieves and what it costs. Results are places in these lists.
#[derive(Clone, Copy)]
pub struct Choice<'a> {
    /// Such as the mutants that a test kills, each once.
    pub gains: &'a [Vec<usize>],
    /// Each is at least 1.
    pub costs: &'a [u64],
}

impl Choice<'_> {
    pub fn cost(self, tests: &[usize]) -> u64 {
        tests.iter().map(|&test| self.costs[test]).sum()
    }

    /// All tests, by additional gains per step; or as they stand, if that is no worse.
    pub fn early_order(self) -> Vec<usize> {
        let given = Vec::from_iter(0..self.costs.len());
        let greedy = self.greedy(given.clone(), u64::MAX);
        if self.earliness(&greedy) > self.earliness(&given) { greedy } else { given }
    }

    /// The cost-aware average share of faults detected, APFDc (Elbaum et al., 2001): the area under
    /// the curve of gains against cost. There is none where the tests achieve nothing.
    pub fn earliness(self, order: &[usize]) -> Option<f64> {
        let total = self.cost(order) as f64;
        let mut achieved = vec![false; self.kinds()];
        let (mut left, mut area, mut count) = (total, 0.0, 0);
        for &test in order {
            let is_new = |gain: &&usize| !std::mem::replace(&mut achieved[**gain], true);
            let (new, cost) = (self.gains[test].iter().filter(is_new).count(), self.costs[test]);
            area += new as f64 * (left - cost as f64 / 2.0);
            left -= cost as f64;
            count += new;
        }
        (count > 0).then(|| area / (total * count as f64))
    }

    /// By additional gains per step until no test fits. The seed settles ties.
    pub fn greedy_within(self, limit: u64, seed: u64) -> Vec<usize> {
        let mut tests = Vec::from_iter(0..self.costs.len());
        tests.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        self.greedy(tests, limit)
    }

    /// Starts afresh whenever no test adds anything.
    fn greedy(self, mut open: Vec<usize>, mut left: u64) -> Vec<usize> {
        let achievers = self.achievers();
        let cells: usize = self.gains.iter().map(Vec::len).sum();
        let mut chosen = Vec::new();
        for _ in 0..=PASS_WORK / (cells + open.len() + 1) {
            let pass = self.pass(&achievers, &mut open, &mut left);
            if pass.is_empty() {
                break;
            }
            chosen.extend(pass);
        }
        search::fill(self.costs, open, left, &mut chosen);
        chosen
    }

    /// Takes tests out of `open`, for as long as one fits and adds something.
    fn pass(self, achievers: &[Vec<usize>], open: &mut Vec<usize>, left: &mut u64) -> Vec<usize> {
        let mut adds = Vec::from_iter(self.gains.iter().map(Vec::len));
        let (mut achieved, mut chosen) = (vec![false; achievers.len()], Vec::new());
        loop {
            // Floats of one sign are ordered as their bits are.
            let rate = |test: usize| (adds[test] as f64 / self.costs[test] as f64).to_bits();
            let useful =
                (0..open.len()).filter(|&at| adds[open[at]] > 0 && self.costs[open[at]] <= *left);
            let Some(best) = useful.min_by_key(|&at| Reverse(rate(open[at]))) else {
                return chosen;
            };
            let test = open.remove(best);
            *left -= self.costs[test];
            chosen.push(test);
            for &gain in &self.gains[test] {
                if !std::mem::replace(&mut achieved[gain], true) {
                    achievers[gain].iter().for_each(|&other| adds[other] -= 1);
                }
            }
        }
    }

    fn kinds(self) -> usize {
        self.gains.iter().flatten().max().map_or(0, |most| most + 1)
    }

    fn achievers(self) -> Vec<Vec<usize>> {
        transposed(self.gains, self.kinds())
    }
}

/// For each member, the sets that hold it, in order.
fn transposed(sets: &[Vec<usize>], members: usize) -> Vec<Vec<usize>> {
    let mut holders = vec![Vec::new(); members];
    for (index, set) in sets.iter().enumerate() {
        set.iter().for_each(|&member| holders[member].push(index));
    }
    holders
}
