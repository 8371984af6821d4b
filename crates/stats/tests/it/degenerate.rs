//! Data that allow no answer get a named cause.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sneakpath_stats::*;

fn variables(columns: &[Vec<f64>]) -> Vec<Variable> {
    columns
        .iter()
        .map(|it| Variable { name: "x".into(), values: Values::Numbers(it.clone()) })
        .collect()
}

#[test]
fn a_constant_difference_has_zero_variance_despite_rounding_and_ranks_decide() {
    let groups = [vec![0.2, 0.3, 0.4, 0.7, 0.8, 0.9], vec![0.1, 0.2, 0.3, 0.6, 0.7, 0.8]];
    let result = compare(&groups, Sampling::Paired, None);
    assert_eq!(result.pairs[0].t_test, Err(Undefined::ZeroVariance));
    assert_eq!(result.order[0], Place { group: 0, above: vec![1] });
}

#[test]
fn the_logit_moves_only_the_ends_and_keeps_them_outermost() {
    let logit = logit(&[0.0, 0.5, 0.999, 1.0]).unwrap();
    assert_eq!((logit.adjusted, logit.of(0.5), logit.of(0.0)), (2, 0.0, -logit.of(1.0)));
    assert!((logit.of(0.999) - 999_f64.ln()).abs() < 1e-9);
    assert!((logit.of(1.0) - 1999_f64.ln()).abs() < 1e-9);
}

#[test]
fn a_perfect_order_of_three_points_is_no_proof() {
    assert!((spearman(&[1.0, 2.0, 3.0], &[9.0, 4.0, 1.0]).unwrap().p - 1.0 / 3.0).abs() < 1e-12);
}

#[test]
fn three_points_or_a_perfect_line_give_no_interval() {
    let x = [1.0, 2.0, 3.0, 4.0];
    for (x, y) in [(&x[..3], &[1.0, 3.0, 2.0][..]), (&x[..3], &x[..3]), (&x, &x)] {
        let r = pearson(x, y).unwrap().r;
        assert_eq!((r.low, r.high), (None, None), "{y:?}");
    }
}

#[test]
fn one_group_an_empty_group_or_one_value_in_each_is_too_few() {
    let (two, one) = (vec![1.0, 2.0], vec![4.0]);
    for groups in [vec![two.clone()], vec![two.clone(), two, vec![]], vec![one, vec![5.0]]] {
        assert_eq!(one_way_anova(&groups).err(), Some(Undefined::TooFewObservations), "{groups:?}");
    }
}

#[test]
fn rows_of_different_widths_are_refused() {
    let fit = fit_logistic(&[vec![1.0], vec![2.0, 3.0]], &[true, false], &[1.0; 2], 1.0);
    assert_eq!(fit.err(), Some(Undefined::InvalidInput));
}

#[test]
fn a_repeated_term_counts_once() {
    let variables = variables(&[vec![1.0, 2.0], vec![3.0, 5.0]]);
    let design = Design::new(&variables, &[vec![0, 1], vec![0], vec![1, 0], vec![0]], 2);
    assert_eq!(design.term_names(), ["x", "x:x"]);
}

#[test]
fn beside_a_separating_and_a_collinear_term_the_others_are_estimated() {
    let x = vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 2.0, 5.0];
    let flag = Vec::from_iter((0..8).map(|row| f64::from(row >= 6)));
    let hits = [false, true, false, true, false, true, true, true];
    let variables = variables(&[x.clone(), flag, x.clone()]);
    let design = Design::new(&variables, &[vec![0], vec![1], vec![2]], 8);
    let fit = logistic_regression(&design, &hits).unwrap().coefficients;
    let causes = Vec::from_iter(fit.iter().map(|it| it.test.err()));
    assert_eq!(causes, [None, None, Some(Undefined::QuasiSeparation), Some(Undefined::Collinear)]);
    let overlap = Vec::from_iter(x[..6].iter().map(|&it| vec![it]));
    let expected = fit_logistic(&overlap, &hits[..6], &[1.0; 6], 0.0).unwrap().coefficients[1];
    assert!((fit[1].estimate.unwrap() - expected).abs() < 1e-8);
}

#[test]
fn no_small_table_gives_a_nan_or_an_infinity() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    for round in 0..600 {
        let (n, scale) = (1 + round % 7, [1.0, 0.1, LARGEST / 2.0, 1e-95, 1e-300][round % 5]);
        let mut column =
            || Vec::from_iter((0..n).map(|_| f64::from(random.random_range(0..3)) * scale));
        let groups = [column(), column(), column()];
        let [x, y, z] = &groups;
        let hits = Vec::from_iter(z.iter().map(|&it| it > 0.0));
        let variables = variables(&groups);
        let design = Design::new(&variables, &[vec![0], vec![1], vec![0, 1]], n);
        let results = format!(
            "{:?} {:?} {:?}",
            [Sampling::Paired, Sampling::Independent].map(|it| compare(&groups, it, None)),
            (summary(x), shapiro_wilk(x), normal_quantiles(x), pearson(x, y), spearman(x, y)),
            (
                (least_squares(&design, z), sequential_anova(&design, z)),
                (
                    logistic_regression(&design, &hits),
                    sample_sizes(&design, &hits, PowerGoal::default())
                ),
                [Response::Numbers(z), Response::Outcomes(&hits)]
                    .map(|it| eliminate(&mut design.clone(), it)),
            )
        );
        assert!(!results.contains("NaN") && !results.contains("inf"), "{groups:?}\n{results}");
    }
}
