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
    assert!(reason.contains("--budget") && reason.contains("`n` is unbounded"), "{reason}");
}

#[test]
fn a_number_past_64_bits_is_a_limit_and_not_an_error() {
    let model = load("var n: int = 1\ninput double\nA -> A : double / n *= 2");
    let space = explore(&model);
    assert!(space.faults().is_empty() && space.shortfall().unwrap().contains("64 bits"));
}
