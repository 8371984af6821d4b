//! The clever parts against plain definitions, on seeded data.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sneakpath_stats::*;

#[test]
fn the_interval_of_a_shift_holds_just_the_shifts_that_its_test_accepts() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for n in [6, 7, 12, 30] {
        let [x, y] = [(); 2].map(|()| Vec::from_iter((0..n).map(|_| random.random::<f64>())));
        for (test, tail) in [signed_rank, rank_sum]
            .into_iter()
            .flat_map(|it| [(it, Tail::Both), (it, Tail::Greater)])
        {
            let p = |shift: f64| {
                test(&Vec::from_iter(x.iter().map(|it| it - shift)), &y, tail).unwrap().p
            };
            let Estimate { low, high, .. } = test(&x, &y, tail).unwrap().shift;
            assert_eq!((low.is_some(), high.is_some()), (true, tail == Tail::Both));
            for (limit, inwards) in
                low.map(|it| (it, 1e-9)).into_iter().chain(high.map(|it| (it, -1e-9)))
            {
                assert!(p(limit + inwards) > ALPHA && p(limit - inwards) <= ALPHA, "{n} {tail:?}");
            }
        }
    }
}

#[test]
fn separation_is_found_just_where_a_line_separates() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let mut seen = [0; 3];
    for _ in 0..400 {
        let mut points = vec![[0, 0], [1, 0], [0, 1]];
        points.extend(
            (0..random.random_range(1..8)).map(|_| [(); 2].map(|()| random.random_range(0..3))),
        );
        let outcomes =
            Vec::from_iter((0..points.len()).map(|at| at == 0 || at > 1 && random.random()));
        // On so small a grid, small whole coefficients give every line that matters.
        let lines =
            (-6..=6).flat_map(|a| (-6..=6).flat_map(move |b| (-20..=20).map(move |c| [a, b, c])));
        let least_margin = |[a, b, c]: [i32; 3]| {
            let margins = points.iter().zip(&outcomes);
            margins
                .map(|([x, y], &it)| (a * x + b * y + c) * if it { 1 } else { -1 })
                .min()
                .unwrap()
        };
        let best = lines.filter(|&line| line != [0; 3]).map(least_margin).max().unwrap();
        let kind = (best.signum() + 1) as usize;
        let rows = Vec::from_iter(
            points.iter().map(|[x, y]| vec![f64::from(*x) * 1e3, f64::from(*y) + 50.0]),
        );
        let found = fit_logistic(&rows, &outcomes, &vec![1.0; rows.len()], 0.0).err();
        let expected = [None, Some(Undefined::QuasiSeparation), Some(Undefined::PerfectSeparation)];
        assert_eq!(found, expected[kind], "{points:?} {outcomes:?}");
        seen[kind] += 1;
    }
    assert!(seen.iter().all(|&count| count > 20), "{seen:?}");
}

#[test]
fn a_weighted_ridge_fit_is_where_the_gradient_vanishes() {
    let rows = Vec::from_iter((0..12).map(|it| vec![f64::from(it), f64::from(it % 3), 1.0]));
    let outcomes = Vec::from_iter((0..12).map(|it| it > 6));
    let weights = Vec::from_iter((0..12).map(|it| f64::from(it % 4)));
    let fit = fit_logistic(&rows, &outcomes, &weights, 0.5).unwrap();
    let miss = |at: usize| weights[at] * (f64::from(outcomes[at]) - fit.predict(&rows[at]));
    assert!((0..12).map(miss).sum::<f64>().abs() < 1e-9);
    for (slope, coefficient) in fit.coefficients[1..].iter().enumerate() {
        let pull: f64 = (0..12).map(|at| miss(at) * rows[at][slope]).sum();
        assert!((pull - 0.5 * coefficient).abs() < 1e-9);
    }
}

#[test]
fn a_pair_s_difference_is_that_of_its_means() {
    let groups = [vec![4.0, 5.0, 9.0], vec![1.0, 2.0, 3.0]];
    assert_eq!(compare(&groups, Sampling::Independent, None).pairs[0].difference, 4.0);
}

#[test]
fn spearman_s_interval_is_that_of_bonett_and_wright() {
    let x = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0];
    let rho = spearman(&x, &[2.0, 1.0, 4.0, 3.0, 7.0, 5.0, 6.0]).unwrap().r;
    let expected = 1.0 - 6.0 * 10.0 / (7.0 * 48.0_f64);
    let margin = 1.959_963_984_5 * ((1.0 + expected * expected / 2.0) / 4.0).sqrt();
    for (end, side) in [(rho.low, -margin), (rho.high, margin)] {
        assert!((end.unwrap() - (expected.atanh() + side).tanh()).abs() < 1e-8);
    }
}

#[test]
fn a_fit_on_which_whole_newton_steps_diverge_still_reaches_the_maximum() {
    let x = [0.0, 0.0, 0.001, 100.0, -1.0, -1.0];
    let hits = [false, true, false, false, false, true];
    let weights = [50.0, 1.0, 50.0, 1.0, 5.0, 10.0];
    let fit = fit_logistic(&x.map(|it| vec![it]), &hits, &weights, 0.0).unwrap().coefficients;
    for power in [0, 1] {
        let term = |row: usize| {
            let chance = 1.0 / (1.0 + (-fit[0] - fit[1] * x[row]).exp());
            weights[row] * (f64::from(hits[row]) - chance) * x[row].powi(power)
        };
        assert!((0..6).map(term).sum::<f64>().abs() < 1e-6, "{fit:?}");
    }
}
