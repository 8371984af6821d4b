use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use proptest::prelude::*;
use sneakpath_engine::{
    Budget, Criterion, Generated, Purpose, Settings, Silent, SingleTest, StateSpace, Test, Tour,
    count_steps,
};
use sneakpath_model::{Machine, Mark, Model, Source};

use crate::arbitrary::models;
use crate::brute_force::{all_stimuli, reachable, start, step};
use crate::support::{explore, generate, load, seeded};

fn bits<'a>(marks: impl IntoIterator<Item = &'a Mark>) -> u64 {
    marks.into_iter().fold(0, |bits, mark| match mark {
        Mark::Fired(transition) => bits | 1 << transition.index(),
        _ => bits,
    })
}

/// The tests and steps of the cheapest suite, by Dijkstra over configurations and covered sets.
fn cheapest(model: &Model, test_cost: usize, step_cost: usize) -> (usize, usize) {
    let (machine, stimuli) = (Machine::new(model), all_stimuli(model));
    let (configs, marks) = reachable(model);
    let mut configs = Vec::from_iter(configs);
    configs.sort();
    let number = |config: &Vec<i64>| configs.binary_search(config).unwrap();
    let edges_of = |config: &Vec<i64>| -> HashSet<_> {
        let steps = stimuli.iter().filter_map(|stimulus| step(&machine, config, stimulus));
        steps.map(|(next, effects)| (number(&next), bits(&effects.marks))).collect()
    };
    let edges: Vec<_> = configs.iter().map(edges_of).collect();
    let (origin, all) = (number(&start(&machine)), bits(&marks));
    let (mut queue, mut seen) = (BinaryHeap::from([Reverse((0, 1, 0, origin, 0))]), HashSet::new());
    loop {
        let Reverse((cost, tests, steps, at, covered)) = queue.pop().unwrap();
        if covered == all {
            return (tests.min(steps), steps);
        }
        if seen.insert((at, covered)) {
            queue.push(Reverse((cost + test_cost, tests + 1, steps, origin, covered)));
            queue.extend(edges[at].iter().map(|&(next, fired)| {
                Reverse((cost + step_cost, tests, steps + 1, next, covered | fired))
            }));
        }
    }
}

/// Checks, with the interpreter alone, that the suite fires all that can fire.
fn size(model: &Model, generated: &Generated) -> (usize, usize) {
    let (machine, mut covered) = (Machine::new(model), 0);
    for test in &generated.tests {
        test.steps.iter().fold(start(&machine), |config, stimulus| {
            let (next, effects) = step(&machine, &config, stimulus).unwrap();
            covered |= bits(&effects.marks);
            next
        });
    }
    assert_eq!(covered, bits(&reachable(model).1));
    (generated.tests.len(), count_steps(&generated.tests))
}

/// Partial, often with dead ends and unreachable states; half of them ignore other inputs.
fn plain_machines() -> impl Strategy<Value = String> {
    let targets = prop::collection::vec(prop::option::weighted(0.7, 0..5_usize), 15);
    (targets, any::<bool>()).prop_map(|(targets, ignores)| {
        let mut text = "input a, b, c\ninitial S0\nstate S0, S1, S2, S3, S4\n".to_owned();
        text += if ignores { "otherwise ignore\n" } else { "" };
        for (at, target) in targets.into_iter().enumerate() {
            let (source, input) = (at / 3, ["a", "b", "c"][at % 3]);
            text.extend(target.map(|target| format!("S{source} -> S{target} : {input}\n")));
        }
        text
    })
}

fn extended(space: &StateSpace<'_>, criteria: &[Criterion], tests: &[Test]) -> Generated {
    sneakpath_engine::generate(space, criteria, &Settings::default(), tests, &Silent).unwrap()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn no_suite_for_a_plain_machine_is_shorter(text in plain_machines()) {
        let model = load(&text);
        let (tests, steps) = size(&model, &generate(&explore(&model), Criterion::Transitions));
        let best = cheapest(&model, 1, 1);
        prop_assert_eq!(tests + steps, best.0 + best.1, "{}", text);
    }

    #[test]
    fn a_tour_of_a_plain_machine_has_the_fewest_tests_and_then_steps(text in plain_machines()) {
        let model = load(&text);
        let (generated, best) = (generate(&explore(&model), Criterion::Tour), cheapest(&model, 1000, 1));
        prop_assert_eq!(size(&model, &generated), best, "{}", text);
        let single_test = if best.0 > 1 { SingleTest::Impossible } else { SingleTest::Found };
        prop_assert_eq!(generated.tour, Some(Tour { tests: best.0, single_test }));
    }

    #[test]
    fn with_data_a_tour_is_one_test_exactly_if_one_exists(text in models()) {
        let model = load(&text);
        let space = explore(&model);
        prop_assume!(space.is_exhaustive() && model.transitions.len() <= 12);
        size(&model, &generate(&space, Criterion::Transitions));
        let generated = generate(&space, Criterion::Tour);
        let (tests, exists) = (size(&model, &generated).0, cheapest(&model, 1, 0).0 <= 1);
        let single_test = if exists { SingleTest::Found } else { SingleTest::Impossible };
        prop_assert_eq!(generated.tour, Some(Tour { tests, single_test }), "{}", text);
        prop_assert_eq!(tests <= 1, exists);
    }

    #[test]
    fn existing_tests_are_kept_and_completed(text in plain_machines(), length in 1..8_usize) {
        let model = load(&text);
        let space = explore(&model);
        let mut walks = generate(&space, Criterion::Random).tests;
        walks.truncate(2);
        walks.iter_mut().for_each(|walk| walk.steps.truncate(length));
        for criterion in [Criterion::Transitions, Criterion::Tour] {
            let generated = extended(&space, &[criterion], &walks);
            size(&model, &generated);
            prop_assert!(generated.tests.starts_with(&walks));
            prop_assert_eq!(extended(&space, &[criterion], &generated.tests).tests, generated.tests);
        }
    }
}

#[test]
fn a_loop_that_existing_tests_only_pass_is_joined_to_the_start() {
    let prefix = "input a, b\nA -> B : a\nB -> C : a\n";
    let existing = generate(&explore(&load(prefix)), Criterion::Transitions).tests;
    let model = load(&format!("{prefix}C -> D : b\nD -> C : b\nB -> B : b"));
    let tests = extended(&explore(&model), &[Criterion::Transitions], &existing).tests;
    assert_eq!((tests.len(), tests[1].steps.len()), (2, 5));
}

#[test]
fn a_tour_takes_a_one_way_step_only_when_all_before_it_is_done() {
    let model = load(
        "var n: 0..9 = 0\nvar used: bool = false\ninput up, burn, peek\n\
         A -> A : burn [!used] / used = true\nA -> A : up [n < 9] / n += 1\n\
         A -> A : peek [n == 7 && !used]",
    );
    let generated = generate(&explore(&model), Criterion::Tour);
    assert_eq!(size(&model, &generated), (1, 9));
}

#[test]
fn a_partial_exploration_proves_nothing_of_a_tour() {
    let model = load(
        "var n: int = 0\ninput up, a, b, back\nA -> A : up / n += 1\nA -> B : a\nA -> C : b\n\
         B -> A : back [n * n == 1000000]",
    );
    let space = StateSpace::explore(&model, Purpose::Tests, Budget::new(20), &Silent);
    let tour = generate(&space, Criterion::Tour).tour;
    assert_eq!(tour, Some(Tour { tests: 2, single_test: SingleTest::Unknown }));
}

#[test]
fn other_criteria_leave_a_tour_whole() {
    let model = load(crate::support::ATM);
    let space = explore(&model);
    let mixed = extended(&space, &[Criterion::Boundaries, Criterion::Tour], &[]);
    assert!(mixed.tests.starts_with(&generate(&space, Criterion::Tour).tests));
    assert_eq!(mixed.coverage.tally().uncovered, 0);
}

#[test]
fn a_kiss2_table_gets_its_shortest_suite() {
    let table = ".i 2\n.o 1\n.r a\n0- a b 0\n10 a c 1\n11 a a 1\n-0 b c 0\n-1 b a 1\n1- c d 0\n";
    let model = sneakpath_formats::load(vec![Source::new("table.kiss2", table)]).unwrap();
    let (tests, steps) = size(&model, &generate(&explore(&model), Criterion::Transitions));
    let best = cheapest(&model, 1, 1);
    assert_eq!(tests + steps, best.0 + best.1);
}
