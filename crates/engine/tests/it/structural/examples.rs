//! Small models whose answers can be worked out on paper.

use sneakpath_engine::{Budget, Criterion, Purpose, Silent, StateSpace, Status};

use super::{explore_for, open, sorted};
use crate::support::{generate, load};

fn suite(text: &str, criterion: Criterion) -> Vec<String> {
    let model = load(text);
    let tests = generate(&explore_for(&model, criterion), criterion).tests;
    sorted(tests.iter().map(|test| model.show_steps(&test.steps)))
}

fn goals(text: &str, criterion: Criterion, status: Status) -> Vec<String> {
    open(&explore_for(&load(text), criterion), criterion, &[], status)
}

const GATE: &str = "var n: 0..3 = 0\ninput up, go, back\nA -> A : up [n < 3] / n += 1\n\
                    A -> B : go [n == 3]\nB -> A : back / n = 0";

#[test]
fn a_blocked_round_trip_gets_the_steps_that_enable_it() {
    assert_eq!(
        goals(GATE, Criterion::RoundTrip, Status::Uncovered),
        ["A -go [n == 3]-> B -back-> A", "A -up [n < 3]-> A"]
    );
    assert_eq!(suite(GATE, Criterion::RoundTrip), ["up x3, go, back"]);
}

#[test]
fn a_pair_takes_no_side_trips_but_a_prime_path_does() {
    let path = "B -back-> A -go [n == 3]-> B".to_owned();
    assert_eq!(goals(GATE, Criterion::TransitionPairs, Status::Infeasible), [path.as_str()]);
    assert!(goals(GATE, Criterion::PrimePaths, Status::Uncovered).contains(&path));
}

#[test]
fn an_assignment_reads_the_value_from_before() {
    let text = "var n: 0..1 = 0\ninput flip\nA -> B : flip / n = 1 - n";
    assert_eq!(
        goals(text, Criterion::AllUses, Status::Uncovered),
        ["`n` from its start value to `n = 1 - n` (line 3)"]
    );
    assert_eq!(
        goals(text, Criterion::AllDefs, Status::Infeasible),
        ["`n` from `n = 1 - n` (line 3) to some use"]
    );
}

#[test]
fn an_action_path_gets_as_many_repeats_as_it_takes() {
    let text = "var n: 0..40 = 0\ninput up\noutput full\nA -> A : up / if n == 40 { emit full } else { n += 1 }";
    assert_eq!(suite(text, Criterion::ActionPaths), ["up x41"]);
}

#[test]
fn a_scenario_takes_each_alternative_with_the_arguments_and_waits_written() {
    let text = "input enter(pin: 0..9999), leave\nOut -> In : enter [pin == 1234]\nOut : enter [else]\n\
                In -> Out : leave\nIn -> Out : after 5min\n\
                scenario \"s\" = enter(77){2}, enter(1234), (leave | wait(7min))";
    assert_eq!(
        suite(text, Criterion::Scenarios),
        ["enter(77) x2, enter(1234), leave", "enter(77) x2, enter(1234), wait(420s)"]
    );
}

#[test]
fn a_requirement_needs_all_that_it_tags() {
    let text = "input a, b\nstate A\nstate B @R1\nA -> B : a @R2\nB -> A : b @R1\nC -> A : a @R2";
    let model = load(text);
    let space = explore_for(&model, Criterion::Requirements);
    let short = generate(&space, Criterion::States).tests;
    let open = |status| open(&space, Criterion::Requirements, &short, status);
    assert_eq!(open(Status::Uncovered), ["all of @R1, which stands in 2 places"]);
    assert_eq!(open(Status::Infeasible), ["all of @R2, which stands in 2 places"]);
    assert_eq!(suite(text, Criterion::Requirements), ["a, b"]);
}

#[test]
fn goals_from_a_partial_exploration_are_never_all() {
    let model = load("var n: int = 0\ninput up\nstate P { state A }\nA -> A : up / n += 1");
    let space = StateSpace::explore(&model, Purpose::Traces, Budget::new(50), &Silent);
    for criterion in [Criterion::Configurations, Criterion::TransitionPairs, Criterion::AllUses] {
        let unknown = open(&space, criterion, &[], Status::Unknown);
        assert!(unknown[0].ends_with("that the exploration did not reach"), "{unknown:?}");
    }
}

#[test]
fn too_many_action_paths_are_counted_and_left_unknown() {
    let action = vec!["if on { emit x }"; 70].join("; ");
    let model = load(&format!("input go(on: bool)\noutput x\nA -> A : go / {action}"));
    let coverage =
        generate(&explore_for(&model, Criterion::ActionPaths), Criterion::ActionPaths).coverage;
    assert!(coverage.unlisted > 1_000_000);
    assert!(coverage.open[0].description.ends_with("only a lower bound"));
}
