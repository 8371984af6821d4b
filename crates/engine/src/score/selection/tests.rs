use std::collections::BTreeSet;

use rand::RngExt;

use super::*;

/// Sparse enough that the simplifications often leave a search to do.
fn problem(seed: u64) -> (Vec<Vec<usize>>, Vec<u64>) {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let (tests, kinds) = (rng.random_range(1..=10), rng.random_range(1..=20));
    let dearest = rng.random_range(1..=9);
    let gains = (0..tests).map(|_| (0..kinds).filter(|_| rng.random_ratio(1, 3)).collect());
    (gains.collect(), (0..tests).map(|_| rng.random_range(1..=dearest)).collect())
}

fn subsets(tests: usize) -> impl Iterator<Item = Vec<usize>> {
    (0..1 << tests).map(move |bits| (0..tests).filter(|test| bits >> test & 1 == 1).collect())
}

fn achieved(choice: Choice<'_>, tests: &[usize]) -> usize {
    BTreeSet::from_iter(tests.iter().flat_map(|&test| &choice.gains[test])).len()
}

#[test]
fn a_cover_loses_nothing_and_is_least_whenever_it_says_so() {
    let mut beaten = 0;
    for seed in 0..600 {
        let (gains, costs) = &problem(seed);
        let choice = Choice { gains, costs };
        let all = achieved(choice, &Vec::from_iter(0..costs.len()));
        let covers = subsets(costs.len()).filter(|tests| achieved(choice, tests) == all);
        let least = covers.map(|tests| choice.cost(&tests)).min().unwrap();
        assert!(choice.least_cover().is_least);
        for cover in [choice.least_cover(), choice.cover_within(0), choice.cover_within(100)] {
            assert_eq!(achieved(choice, &cover.tests), all, "{seed}");
            assert!(!cover.is_least || choice.cost(&cover.tests) == least, "{seed}");
            beaten += usize::from(choice.cost(&cover.tests) > least);
            for place in 0..cover.tests.len() {
                let mut fewer = cover.tests.clone();
                fewer.remove(place);
                assert!(achieved(choice, &fewer) < all, "{seed}");
            }
        }
    }
    assert!(beaten > 0, "greedy choice alone solves every problem here");
}

#[test]
fn earliness_is_the_area_under_the_curve_and_ordering_never_lowers_it() {
    for seed in 0..300 {
        let (gains, costs) = &problem(seed);
        let choice = Choice { gains, costs };
        let (given, order) = (Vec::from_iter(0..costs.len()), choice.early_order());
        assert_eq!(Vec::from_iter(BTreeSet::from_iter(order.clone())), given);
        assert_eq!(order.len(), given.len());
        assert!(choice.earliness(&order) >= choice.earliness(&given));
        let height = |count: usize| achieved(choice, &order[..count]) as f64;
        let strip = |at: usize| (height(at) + height(at + 1)) / 2.0 * costs[order[at]] as f64;
        let whole = height(order.len()) * choice.cost(&order) as f64;
        match choice.earliness(&order) {
            Some(area) => {
                assert!((area - (0..order.len()).map(strip).sum::<f64>() / whole).abs() < 1e-12)
            }
            None => assert_eq!(whole, 0.0),
        }
    }
}

#[test]
fn the_order_goes_by_what_a_test_adds_for_each_step() {
    let gains = &[vec![0, 1, 2, 3], vec![0], vec![0, 1], vec![4]];
    assert_eq!(Choice { gains, costs: &[20, 1, 1, 2] }.early_order(), [2, 3, 0, 1]);
}

#[test]
fn every_pick_is_full_and_fits_and_the_search_finds_the_best_of_small_problems() {
    for seed in 0..60 {
        let (gains, costs) = &problem(seed);
        let choice = Choice { gains, costs };
        let limit = costs.iter().sum::<u64>() / 3;
        let fitness = |tests: &[usize]| achieved(choice, tests) as f64;
        let random = random_within(costs, limit, seed);
        let found = fittest_within(costs, limit, random.clone(), seed, fitness);
        let fitting = subsets(costs.len()).filter(|tests| choice.cost(tests) <= limit);
        let best = fitting.map(|tests| achieved(choice, &tests)).max().unwrap();
        assert_eq!(achieved(choice, &found), best, "{seed}");
        for tests in [random, found, choice.greedy_within(limit, seed)] {
            let left = limit.checked_sub(choice.cost(&tests)).unwrap();
            assert_eq!(BTreeSet::from_iter(&tests).len(), tests.len());
            assert!((0..costs.len()).all(|test| tests.contains(&test) || costs[test] > left));
        }
    }
}
