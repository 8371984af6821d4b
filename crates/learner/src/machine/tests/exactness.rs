//! What is learned and claimed, against brute force.

use super::super::chart::Chart;
use super::super::suite::Suite;
use super::super::{Effort, Ending, Round, differences};
use super::*;

/// Every machine of this size with two inputs and two outputs.
fn all_machines(states: usize) -> impl Iterator<Item = Machine> {
    let choices = 2 * states;
    (0..choices.pow(2 * states as u32)).map(move |mut code| {
        machine(states, 2, |_, _| {
            let choice = code % choices;
            code /= choices;
            (choice / 2, choice % 2)
        })
    })
}

/// What a minimal machine answers to its complete suite.
fn suite_traces(model: &Machine, extra_states: usize) -> Vec<Trace> {
    let chart = Chart::of(model);
    let access: Vec<_> = (0..model.states()).map(|state| chart.route(0, state)).collect();
    let suite = Suite::of(&chart, &access);
    (1..=extra_states).flat_map(|it| suite.tests(it)).map(|test| model.trace(&test)).collect()
}

#[test]
fn random_machines_are_learned_and_all_that_is_sent_is_counted() {
    for seed in 0..24 {
        let truth = random_machine(1 + seed as usize, 1 + seed as usize % 4, seed);
        let mut system = Simulated { takes_batches: seed % 3 == 0, ..Simulated::of(&truth) };
        let learned = system.learned();
        assert!(is_right(&learned, &truth), "seed {seed}");
        assert!(matches!(learned.ending, Ending::Complete { extra_states: 1.. }));
        assert_eq!((learned.steps, learned.resets), (system.steps, system.queries.len() as u64));
        assert!(learned.rounds.is_sorted_by(|a, b| a.states < b.states && a.steps <= b.steps));
    }
}

#[test]
fn no_other_machine_of_its_size_fits_what_was_seen_when_a_hypothesis_is_made() {
    let rivals: Vec<_> = all_machines(3).collect();
    let mut checked = 0;
    for seed in 0..40 {
        let truth = random_machine(3, 2, seed);
        let mut system = Simulated::slow(&truth);
        let Some(&Round { states: 3, resets, .. }) = system.learned().rounds.last() else {
            continue;
        };
        let seen = &system.stored[..resets as usize];
        let mut fitting = rivals.iter().filter(|rival| seen.iter().all(|it| rival.agrees_with(it)));
        assert!(fitting.all(|it| shortest_difference(it, &truth).is_none()));
        checked += 1;
    }
    assert!(checked > 5, "{checked}");
}

#[test]
fn a_suite_alone_finds_a_fault_behind_a_chain_of_its_extra_states() {
    let mut faulty = 0;
    for seed in 0..1500 {
        let model = Simulated::slow(&random_machine(5, 2, seed)).learned().machine.unwrap();
        let (states, extra_states) = (model.states(), 1 + seed as usize % 3);
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let cell = |state, input| (model.target(state, input), model.output(state, input).into());
        let mut rows: Vec<Vec<_>> =
            (0..states).map(|state| (0..2).map(|input| cell(state, input)).collect()).collect();
        // Each extra state is a copy that only the one before leads to. The last has a wrong target.
        let mut last = rng.random_range(0..states);
        for copy in states..states + extra_states {
            let original = std::mem::replace(&mut rows[last][rng.random_range(0..2)].0, copy);
            rows.push(rows[original].clone());
            last = copy;
        }
        rows[last][rng.random_range(0..2)].0 = rng.random_range(0..rows.len());
        let rival = Machine::from_rows(&rows).unwrap();
        let differs = shortest_difference(&rival, &model).is_some();
        let fails = suite_traces(&model, extra_states).iter().any(|it| !rival.agrees_with(it));
        assert_eq!(fails, differs, "seed {seed}");
        faulty += usize::from(differs);
    }
    assert!(faulty > 400, "{faulty}");
}

#[test]
fn a_suite_alone_fails_every_other_machine_with_its_extra_states() {
    let rivals: Vec<_> = all_machines(3).collect();
    let is_minimal =
        |it: &Machine| it.states() == 1 || !Chart::of(it).separation.word(0, 1).is_empty();
    for model in all_machines(2).step_by(7).map(|it| it.canonical()).filter(is_minimal) {
        let traces = suite_traces(&model, 3 - model.states());
        for rival in rivals.iter().filter(|rival| traces.iter().all(|it| rival.agrees_with(it))) {
            assert_eq!(shortest_difference(rival, &model), None);
        }
    }
}

#[test]
fn identifiers_separate_any_two_states_by_a_common_prefix() {
    for seed in 0..100 {
        let model = random_machine(12, 2, seed);
        let chart = Chart::of(&model);
        let outputs = |state, word: &[usize]| -> Vec<_> {
            (0..word.len())
                .map(|at| model.output(model.after(state, &word[..at]), word[at]))
                .collect()
        };
        for (a, b) in (0..12).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let separates = |ours: &Word, theirs: &Word| {
                let shared = &ours[..ours.iter().zip(theirs).take_while(|(x, y)| x == y).count()];
                outputs(a, shared) != outputs(b, shared)
            };
            let [ours, theirs] = [a, b].map(|it| &chart.identifiers[it]);
            let is_separated = ours.iter().any(|x| theirs.iter().any(|y| separates(x, y)));
            assert_eq!(is_separated, !chart.separation.word(a, b).is_empty(), "seed {seed}");
        }
    }
}

#[test]
fn a_wrong_machine_comes_only_with_a_guarantee_that_leaves_the_truth_out() {
    let truth = lock(40, 6);
    let learned = Simulated::slow(&truth).learned();
    assert!(!is_right(&learned, &truth));
    assert!(matches!(learned.ending, Ending::Complete { extra_states: 0..39 }));
}

#[test]
fn a_counter_that_shows_only_at_twenty_is_found() {
    let truth = lock(20, 6);
    assert!(is_right(&Simulated::of(&truth).learned(), &truth));
}

#[test]
fn a_seed_repeats_a_run_and_does_not_show_in_the_machine() {
    let truth = random_machine(8, 3, 1);
    let run = |seed| {
        let mut system = Simulated::of(&truth);
        let task = Task { seed, ..system.task() };
        (learn(&mut system, task).unwrap().machine, system.queries)
    };
    let (first, again, other) = (run(1), run(1), run(2));
    assert!(first == again && first.0 == other.0 && first.1 != other.1);
}

#[test]
fn a_machine_with_too_many_states_ends_the_run() {
    let mut system = Simulated::of(&machine(500, 2, |state, _| ((state + 1) % 500, state)));
    let task = Task { effort: Effort { most_states: 30, ..Effort::default() }, ..system.task() };
    let learned = learn(&mut system, task).unwrap();
    assert_eq!(learned.ending, Ending::TooLarge);
    assert!(learned.machine.is_none() || learned.is_refuted);
}

#[test]
fn a_chain_of_states_with_no_end_in_sight_ends_the_run() {
    let mut system = Simulated::of(&machine(900, 6, |state, _| ((state + 1) % 900, state)));
    assert_eq!(system.learned().ending, Ending::TooLarge);
    assert!(system.steps < 1_100_000);
}

#[test]
fn no_inputs_are_refused() {
    let result = learn(&mut Simulated::of(&lock(2, 2)), Task::default());
    assert_eq!(result, Err(LearnError::NoInputs));
}

#[test]
fn differences_are_real_and_the_first_is_a_shortest() {
    for seed in 0..300 {
        let old = random_machine(6, 2, seed);
        let changed = (seed as usize % 6, seed as usize / 6 % 2);
        let new = machine(6, 2, |state, input| match (state, input) == changed {
            true => (seed as usize % 5, seed as usize / 12 % 2),
            false => (old.target(state, input), old.output(state, input).parse().unwrap()),
        });
        let found = differences(&old, &new);
        assert_eq!(found.first().map(|it| it.inputs.len()), shortest_difference(&old, &new));
        for difference in found {
            assert_ne!(difference.old.last(), difference.new.last());
            assert_eq!(difference.new, new.trace(&difference.inputs).outputs);
        }
    }
}

#[test]
fn a_changed_output_does_not_hide_a_change_behind_it() {
    let chain = |output| machine(3, 1, |state, _| ((state + 1).min(2), [output, 7, output][state]));
    let found = differences(&chain(0), &chain(1));
    assert_eq!(found.iter().map(|it| it.inputs.len()).collect::<Vec<_>>(), [1, 3]);
}
