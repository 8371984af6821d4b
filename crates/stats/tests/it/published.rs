//! Figures from the papers, to the digits that they print.

use sneakpath_stats::*;

#[track_caller]
fn assert_prints(ours: f64, printed: f64, last_digit: f64) {
    assert!((ours - printed).abs() <= 0.501 * last_digit, "{ours} is not {printed}");
}

#[test]
fn el_fakih_table_3_has_these_q_values() {
    // The third p-value is printed as zero, so its q-value cannot be checked.
    let q = benjamini_hochberg(&[0.0008, 0.034, 0.0, 0.302, 0.005, 0.001]);
    for (at, printed) in [(0, 0.002), (1, 0.0408), (3, 0.302), (4, 0.0075), (5, 0.002)] {
        assert_prints(q[at], printed, 1e-4);
    }
}

#[test]
fn el_fakih_table_4_has_these_q_values() {
    let p = [0.228, 0.007, 0.012, 0.027, 0.035, 0.025, 0.0, 0.0003, 0.0001, 0.0001];
    for (q, printed) in
        benjamini_hochberg(&p).into_iter().zip([0.228, 0.014, 0.02, 0.0338, 0.0389, 0.0338])
    {
        assert_prints(q, printed, 1e-4);
    }
}

#[test]
fn mouchawrab_tables_7_and_18_follow_from_the_summaries() {
    let welch = |first, second| {
        let moments = |(mean, sd, n)| Moments { mean, sd, n };
        welch_t(moments(first), moments(second), Tail::Both).unwrap()
    };
    let score = welch((56.15, 19.98, 17), (50.27, 17.20, 18));
    assert_prints(score.t, 0.93, 0.01);
    assert_prints(score.df, 31.6, 0.1);
    assert_prints(score.p, 0.359, 0.001);
    let cost = welch((600.64, 409.26, 17), (875.55, 781.48, 18));
    assert_prints(cost.df, 25.98, 0.01);
    assert_prints(cost.p, 0.2004, 1e-4);
    // The paper cuts the last digit of t off.
    assert_prints(cost.t, -1.3135, 0.001);
}

#[test]
fn delamaro_has_these_p_values_and_this_mean_score() {
    assert_prints(f_tail(0.312, 9.0, 380.0), 0.971, 0.001);
    assert_prints(f_tail(0.222, 9.0, 380.0), 0.991, 0.001);
    let means = [
        0.9600, 0.9230, 0.9214, 0.6267, 0.9342, 0.8930, 0.9577, 0.9744, 0.7807, 0.8736, 0.9663,
        0.9757, 0.9157, 0.9583, 0.8689, 0.9707, 0.9483, 0.9306, 0.8110, 0.9421, 0.9609, 0.9871,
        0.9807, 0.9808, 0.9944, 0.9593, 0.9431, 0.9707, 0.9651, 0.9588, 0.9888, 0.9458, 0.8526,
        0.8674, 0.9247, 0.9557, 0.8988, 0.7725, 0.9655,
    ];
    assert_prints(summary(&means).unwrap().mean, 0.9232, 1e-4);
}
