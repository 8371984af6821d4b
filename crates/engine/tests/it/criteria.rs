use sneakpath_engine::{
    Budget, Criterion, Settings, Silent, StandIn, StateSpace, Status, Walks, count_steps, run_tests,
};
use sneakpath_model::{Machine, Model};

use crate::support::{ATM, explore, generate, load};

/// Every test of the criterion's suite, as text.
fn listing(model: &Model, criterion: Criterion) -> Vec<String> {
    generate(&explore(model), criterion)
        .tests
        .iter()
        .map(|test| model.show_steps(&test.steps))
        .collect()
}

#[test]
fn the_default_suite_of_the_atm_is_short_and_leaves_nothing_unknown() {
    let model = load(ATM);
    let generated = generate(&explore(&model), Criterion::Default);
    assert!(count_steps(&generated.tests) <= 200, "{} steps", count_steps(&generated.tests));
    assert_eq!((generated.coverage.tally().unknown, generated.coverage.tally().uncovered), (0, 0));
}

#[test]
fn a_suite_is_the_same_on_any_number_of_threads() {
    let model = load(ATM);
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| listing(&model, Criterion::Default))
    };
    assert_eq!(on(1), on(3));
}

#[test]
fn boundaries_are_found_in_a_range_too_wide_to_enumerate() {
    let model =
        load("input pay(sum: 0..1000000)\notherwise ignore\nA -> A : pay [3 * sum >= 15000]");
    let steps = listing(&model, Criterion::Boundaries).join(", ");
    assert!(
        ["pay(4999)", "pay(5000)", "pay(5001)"].iter().all(|step| steps.contains(step)),
        "{steps}"
    );
}

#[test]
fn the_nearest_value_is_the_nearest_that_occurs() {
    let model =
        load("var n: 0..30 = 0\ninput up\notherwise ignore\nA -> A : up [n < 25] / n += 10");
    let coverage = generate(&explore(&model), Criterion::Boundaries).coverage;
    assert_eq!(listing(&model, Criterion::Boundaries), ["up x4"]);
    let [open] = coverage.open.as_slice() else { panic!("{:?}", coverage.open) };
    assert_eq!(
        (open.status, open.description.as_str()),
        (Status::Infeasible, "`n` equal to `25` in A -> A : up [n < 25]")
    );
}

#[test]
fn a_sneak_path_is_tried_with_the_right_pin_and_then_confirmed() {
    let model = load(
        "input pin(code: 0..9999), lock, ping\noutput open, pong\notherwise ignore\n\
         Idle -> Idle : pin [code == 1234] / emit open\nIdle -> Locked : lock\nLocked -> Locked : ping / emit pong",
    );
    let tests = listing(&model, Criterion::SneakPaths);
    assert!(
        tests.iter().any(|test| test
            .split_once("lock")
            .is_some_and(|(_, rest)| rest.contains("pin(1234), ") || rest.contains("pin(1234) x"))),
        "{tests:?}"
    );
}

#[test]
fn a_transition_is_fired_from_each_inner_state_and_on_each_input() {
    let model = load(
        "input login, begin, logout, quit, ask\noutput idle, busy\ninitial Out\n\
         state In { state Idle, Busy }\nOut -> In : login\nIdle -> Busy : begin\n\
         In -> Out : logout, quit\nIdle : ask / emit idle\nBusy : ask / emit busy",
    );
    let tally = generate(&explore(&model), Criterion::TransitionCases).coverage.tally();
    assert_eq!((tally.covered, tally.total()), (4, 4));

    // Each of these is wrong in one case only.
    for (arrow, case) in
        [("Busy : quit", "quit"), ("Busy -> Gone : logout\nGone -> Busy : login", "logout")]
    {
        let faulty = load(&format!("{}\n{arrow}", model.sources[0].text()));
        let (space, machine) = (explore(&model), Machine::new(&faulty));
        let tests = generate(&space, Criterion::Default).tests;
        let mut stand_in = StandIn::new(machine, &model).unwrap();
        let verdicts =
            run_tests(&space, &tests, &mut stand_in, Default::default(), &Silent).unwrap();
        assert!(model.show_steps(&verdicts.failures[0].steps).contains(&format!("begin, {case}")));
    }
}

#[test]
fn a_start_that_no_step_can_leave_is_not_called_infeasible() {
    let model = load("input a\ninitial A\nA : a [false]");
    let purpose = Criterion::purpose(&[Criterion::States], &model);
    let space = StateSpace::explore(&model, purpose, Budget::default(), &Silent);
    assert_eq!(generate(&space, Criterion::States).coverage.tally().infeasible, 0);
}

#[test]
fn impossible_inputs_are_no_sneak_paths() {
    let model = load("input a, b\nA -> B : a\nB -> A : b");
    assert_eq!(generate(&explore(&model), Criterion::SneakPaths).coverage.tally().total(), 0);
}

#[test]
fn a_guarded_loop_is_taken_no_more_often_than_needed() {
    let model = load(
        "var n: 0..500 = 0\ninput up, go\nA -> A : up [n < 500] / n += 1\nA -> B : go [n == 500]",
    );
    assert_eq!(listing(&model, Criterion::Transitions), ["up x500, go"]);
}

#[test]
fn random_walks_have_their_size_and_follow_the_seed() {
    let model = load(ATM);
    let space = explore(&model);
    let walks = |seed| {
        let settings =
            Settings { seed, walks: Walks { tests: 3, length: 7 }, ..Settings::default() };
        sneakpath_engine::generate(&space, &[Criterion::Random], &settings, &[], &Silent)
            .unwrap()
            .tests
    };
    assert_eq!((walks(1).len(), count_steps(&walks(1))), (3, 21));
    assert_eq!(walks(1), walks(1));
    assert_ne!(walks(1), walks(2));
}

#[test]
fn existing_tests_are_kept_and_only_what_they_miss_is_added() {
    let model = load(ATM);
    let space = explore(&model);
    let harden = |tests| {
        sneakpath_engine::generate(
            &space,
            &[Criterion::Mutants],
            &Settings::default(),
            tests,
            &Silent,
        )
        .unwrap()
        .tests
    };
    let weak = generate(&space, Criterion::Transitions).tests;
    let strong = harden(&weak);
    assert!(strong.starts_with(&weak) && strong.len() > weak.len());
    assert_eq!(harden(&strong), strong);
}

#[test]
fn an_argument_that_the_model_ignores_takes_the_ends_of_its_range() {
    let model = load(
        "var n: 0..3 = 0\ninput put(v: -5..5, urgent: bool)\noutput full\nA -> A : put [n < 3] / n += 1\nA -> A : put [else] / emit full",
    );
    let steps = listing(&model, Criterion::Boundaries).join(", ");
    assert!(steps.contains("put(5,true)") && steps.contains("put(-5,false)"), "{steps}");
}

#[test]
fn waits_are_joined_where_nothing_is_lost() {
    let model = load("var n: 0..50 = 0\nA : every 200ms [n < 50] / n += 1\nA -> B [n == 50]");
    assert_eq!(listing(&model, Criterion::Transitions), ["wait(10s)"]);
}

/// A ring of states that are seen, and one transition that never fires.
fn ring(states: usize) -> Model {
    let arrows = (0..states).map(|at| format!("S{at} -> S{} : go\n", (at + 1) % states));
    let heading = "input go, never\nobserve state\ninitial S0\notherwise impossible\n";
    load(&format!("{heading}{}S0 -> S1 : never [false]", arrows.collect::<String>()))
}

#[test]
fn transfer_faults_of_seen_states_are_counted_alike_one_by_one_and_past_the_budget() {
    for states in [12, 600] {
        let model = ring(states);
        let generated = generate(&explore(&model), Criterion::TransferFaults);
        let tally = generated.coverage.tally();
        let expected = (states * (states - 1), states - 1, 0);
        assert_eq!((tally.covered, tally.infeasible, tally.unknown + tally.uncovered), expected);
        assert_eq!(count_steps(&generated.tests), states);
    }
}
