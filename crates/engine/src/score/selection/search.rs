//! The best suite within a limit of cost, by any measure of suites.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The most suites to judge, and the most steps in all of them together.
const SUITES: u64 = 4_000;
const STEPS: u64 = 20_000_000;
/// A suite is taken if it is no worse than the one held so many moves ago.
const MEMORY: usize = 16;

/// Tests in a seeded order, each taken if it still fits.
pub fn random_within(costs: &[u64], limit: u64, seed: u64) -> Vec<usize> {
    let (mut tests, mut chosen) = (Vec::from_iter(0..costs.len()), Vec::new());
    tests.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
    fill(costs, tests, limit, &mut chosen);
    chosen
}

pub(super) fn fill(costs: &[u64], tests: Vec<usize>, mut left: u64, chosen: &mut Vec<usize>) {
    for test in tests {
        if let Some(rest) = left.checked_sub(costs[test]) {
            left = rest;
            chosen.push(test);
        }
    }
}

/// Late-acceptance hill climbing (Burke and Bykov, 2017) from `start`, which must fit. Every suite
/// that it makes is full, since a further test loses no kill, whatever `fitness` may think.
pub fn fittest_within(
    costs: &[u64],
    limit: u64,
    start: Vec<usize>,
    seed: u64,
    fitness: impl Fn(&[usize]) -> f64,
) -> Vec<usize> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut held = (fitness(&start), start);
    let (mut best, mut earlier) = (held.clone(), [held.0; MEMORY]);
    let moves = SUITES.min(STEPS / limit.max(1)).max(MEMORY as u64) as usize;
    for turn in 0..moves {
        let Some(suite) = neighbour(costs, limit, &held.1, &mut rng) else { break };
        let value = fitness(&suite);
        if value >= held.0.min(earlier[turn % MEMORY]) {
            held = (value, suite);
        }
        if held.0 > best.0 {
            best = held.clone();
        }
        earlier[turn % MEMORY] = held.0;
    }
    best.1
}

/// One or more tests come in, at the expense of random others. There is none if all that fit are in.
fn neighbour(
    costs: &[u64],
    limit: u64,
    suite: &[usize],
    rng: &mut ChaCha8Rng,
) -> Option<Vec<usize>> {
    let mut is_outside = Vec::from_iter(costs.iter().map(|&cost| cost <= limit));
    suite.iter().for_each(|&test| is_outside[test] = false);
    let mut outside = Vec::from_iter((0..costs.len()).filter(|&test| is_outside[test]));
    if outside.is_empty() {
        return None;
    }
    let mut inside = suite.to_vec();
    outside.shuffle(rng);
    inside.shuffle(rng);
    let mut newcomers = 1;
    while newcomers < outside.len() && rng.random_ratio(1, 3) {
        newcomers += 1;
    }
    outside.splice(newcomers..newcomers, inside);
    let mut chosen = Vec::new();
    fill(costs, outside, limit, &mut chosen);
    Some(chosen)
}
