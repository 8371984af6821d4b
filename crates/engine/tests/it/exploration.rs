use sneakpath_engine::{Budget, Criterion, Purpose, Silent, StateSpace};

use crate::support::{ATM, explore, generate, load};

#[test]
fn a_parameter_that_is_only_compared_is_explored_exhaustively() {
    let model = load(ATM);
    let space = explore(&model);
    assert_eq!((space.is_exhaustive(), space.len()), (true, 16_160));
}

#[test]
fn a_wide_parameter_is_enumerated_where_its_guard_narrows_it() {
    let model =
        load("var n: 0..50 = 0\ninput set(to: int)\nA -> A : set [to >= 0 && to <= 50] / n = to");
    let space = explore(&model);
    assert_eq!((space.is_exhaustive(), space.len()), (true, 51));
}

#[test]
fn a_wide_parameter_that_is_kept_is_sampled_and_followed_to_later_guards() {
    let model = load(
        "var kept: 0..999999 = 0\nvar copy: 0..9999999 = 0\ninput set(to: 0..999999), pass, open\n\
         A -> B : set / kept = to\nB -> C : pass / copy = kept + 7\nC -> D : open [copy == 424249]\nC -> E : pass [copy < 0]",
    );
    let space = explore(&model);
    assert!(space.shortfall().unwrap().contains("`set`"));
    let tally = generate(&space, Criterion::Transitions).coverage.tally();
    assert_eq!((tally.covered, tally.infeasible, tally.unknown), (3, 0, 1));
}

#[test]
fn curved_guards_on_wide_parameters_are_solved() {
    for guard in ["abs(v - 77777) < 2", "v / 1000 == 321", "v * v == 15129", "v % 1000 == 617"] {
        let model = load(&format!("input set(v: 0..999999)\nA -> B : set [{guard}]"));
        assert_eq!(
            generate(&explore(&model), Criterion::Transitions).coverage.tally().covered,
            1,
            "{guard}"
        );
    }
}

#[test]
fn an_unbounded_counter_ends_at_the_budget_and_is_named() {
    let model = load("var n: int = 0\ninput up\nA -> A : up / n += 1");
    let reason = StateSpace::explore(&model, Purpose::Check, Budget::new(5000), &Silent)
        .shortfall()
        .unwrap();
    assert!(reason.contains("--budget") && reason.contains("still growing: `n`"), "{reason}");
}

#[test]
fn a_number_past_64_bits_is_a_limit_and_not_an_error() {
    let model = load("var n: int = 1\ninput double\nA -> A : double / n *= 2");
    let space = explore(&model);
    assert!(space.faults().is_empty() && space.shortfall().unwrap().contains("64 bits"));
}

#[test]
fn two_wide_parameters_that_must_be_equal_are_solved() {
    for guard in ["x == y && y == 321", "x == 2 * y && y == 321", "x + y == 3000 && y > 1990"] {
        let model = load(&format!("input go(x: 0..2000, y: 0..2000)\nA -> B : go [{guard}]"));
        assert_eq!(
            generate(&explore(&model), Criterion::Transitions).coverage.tally().covered,
            1,
            "{guard}"
        );
    }
}

/// With a budget far too small for breadth-first search to get there.
fn guided(text: &str) -> (usize, usize) {
    let model = load(text);
    let space = StateSpace::explore(&model, Purpose::Tests, Budget::new(120_000), &Silent);
    let tally = generate(&space, Criterion::Transitions).coverage.tally();
    (tally.unknown, tally.infeasible)
}

const NOISE: &str = "var a: int = 0\nvar b: int = 0\ninput left, right, up, go, back\nA -> A : left / a += 1\nA -> A : right / b += 1\n";

#[test]
fn guided_search_takes_a_counter_to_a_thousand() {
    let rest = "var n: int = 0\nA -> B : up\nB -> A : up / n += 1\nA -> C : go\nC -> A : back\nC -> D : go [n == 1000 && a > 70]";
    assert_eq!(guided(&format!("{NOISE}{rest}")), (0, 0));
}

#[test]
fn guided_search_follows_reals() {
    let rest = "var v: real = 0.0\nA -> A : up / v += 0.25 - v / 1000.0\nA -> B : go [v > 200.0]";
    assert_eq!(guided(&format!("{NOISE}{rest}")), (0, 0));
}

#[test]
fn what_guided_search_cannot_reach_is_unknown() {
    let rest = "var n: int = 0\nA -> A : up / n += 2\nA -> B : go [n == 1001]";
    assert_eq!(guided(&format!("{NOISE}{rest}")), (1, 0));
}

#[test]
fn guided_search_finds_the_end_of_a_range() {
    let model = load(&format!("{NOISE}var n: 0..900 = 0\nA -> A : up / n += 1"));
    let space = StateSpace::explore(&model, Purpose::Check, Budget::new(80_000), &Silent);
    assert_eq!(model.show_steps(&space.faults()[0].trace), "up x901");
}
