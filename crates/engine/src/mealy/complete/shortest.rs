//! The `complete` method: many attempts on all workers, and then the pruning of the best.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::checker::unconfirmed;
use super::convergent::attempt;
use super::draft::{Tests, cost};
use super::problem::Problem;
use super::tuning::Tuning;
use crate::progress::Progress;

/// Fixed, so that the result does not depend on the number of workers.
const ATTEMPTS_PER_ROUND: usize = 8;
const CUTS_PER_ROUND: usize = 64;
/// Small machines have nothing left to gain long before the budget ends.
const MAX_ROUNDS: usize = 40;

pub(super) fn suite(problem: &Problem, seed: u64, budget: usize, progress: &dyn Progress) -> Tests {
    let mut tuning = Tuning::usual(seed);
    let (mut best, work) = attempt(problem, &tuning, budget);
    if work > budget {
        return best;
    }
    let attempts = budget / work.max(1);
    let mut left = attempts.min(MAX_ROUNDS * ATTEMPTS_PER_ROUND);
    progress.begin("shortening", Some(left as u64));
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    while left > 0 {
        let round: Vec<_> =
            (0..left.min(ATTEMPTS_PER_ROUND)).map(|_| tuning.varied(&mut rng)).collect();
        left -= round.len();
        progress.advance(round.len() as u64);
        let results =
            round.into_par_iter().map(|tuning| (attempt(problem, &tuning, budget).0, tuning));
        if let Some(result) = results
            .min_by_key(|(tests, _)| cost(tests))
            .filter(|(tests, _)| cost(tests) <= cost(&best))
        {
            (best, tuning) = result;
        }
    }
    prune(problem, &mut best, budget / 8);
    best
}

/// Cuts the ends off tests for as long as the checker still accepts the suite.
fn prune(problem: &Problem, tests: &mut Tests, budget: usize) {
    let holds_with = |tests: &Tests, cut: usize, length: usize| {
        let mut shorter: Vec<_> = tests.iter().map(Vec::as_slice).collect();
        shorter[cut] = &shorter[cut][..length];
        unconfirmed(problem, &shorter).0.is_empty()
    };
    let checks = budget / unconfirmed(problem, tests).1.max(1);
    // The first tests were made knowing least, so later ones repeat their work most often.
    let candidates: Vec<_> = (0..tests.len().min(checks)).collect();
    for round in candidates.chunks(CUTS_PER_ROUND) {
        let can_cut = |&test: &usize| holds_with(tests, test, tests[test].len() - 1);
        for test in round.par_iter().copied().filter(can_cut).collect::<Vec<_>>() {
            let lengths: Vec<_> = (0..tests[test].len()).collect();
            let length = lengths.partition_point(|&length| !holds_with(tests, test, length));
            tests[test].truncate(length);
        }
    }
    tests.retain(|test| !test.is_empty());
}
