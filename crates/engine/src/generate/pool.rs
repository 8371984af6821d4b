//! Suites drawn from a pool of tests.

use fixedbitset::FixedBitSet;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

/// Suites that each achieve all that the pool does, after Delamaro and Offutt (2014). `gains` lists
/// what each test achieves, such as the mutants that it kills. A test is kept if it adds to that.
/// The first suite takes the tests in their own order, and each later one in a random order.
pub fn adequate_suites(gains: &[Vec<usize>], seed: u64) -> impl Iterator<Item = Vec<usize>> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut order = Vec::from_iter(0..gains.len());
    let kinds = gains.iter().flatten().max().map_or(0, |most| most + 1);
    let wanted = FixedBitSet::from_iter(gains.iter().flatten().copied()).count_ones(..);
    std::iter::repeat_with(move || {
        let (mut achieved, mut left) = (FixedBitSet::with_capacity(kinds), wanted);
        let mut suite = Vec::new();
        for &test in &order {
            if left == 0 {
                break;
            }
            let new = gains[test].iter().filter(|&&it| !achieved.put(it)).count();
            suite.extend((new > 0).then_some(test));
            left -= new;
        }
        order.shuffle(&mut rng);
        suite
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_suite_achieves_what_the_pool_does_and_each_test_adds_to_it() {
        let gains = [vec![0], vec![0, 1], vec![], vec![1], vec![0, 1, 2], vec![2]];
        let suites: Vec<_> = adequate_suites(&gains, 1).take(50).collect();
        assert_eq!(suites[0], [0, 1, 4]);
        assert!(suites.contains(&vec![4]));
        for suite in suites {
            let mut achieved = BTreeSet::new();
            for test in suite {
                let before = achieved.len();
                achieved.extend(gains[test].iter().copied());
                assert!(achieved.len() > before);
            }
            assert_eq!(achieved.len(), 3);
        }
    }
}
