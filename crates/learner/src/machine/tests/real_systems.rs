//! Limits, slow steps, glitches, stored traces and older machines.

use rustc_hash::FxHashSet;

use super::super::Ending;
use super::*;

fn protocol() -> Machine {
    machine(10, 3, |state, input| ((state * (input + 1) + 1) % 10, (state + input) % 4 / 2))
}

fn resumed(truth: &Machine, earlier: &Simulated) -> Simulated {
    Simulated { stored: earlier.stored.clone(), ..Simulated::of(truth) }
}

fn asks_nothing_again(later: &Simulated, earlier: &Simulated) -> bool {
    let asked: FxHashSet<_> = earlier.stored.iter().map(|it| &it.inputs).collect();
    !later.queries.iter().any(|it| asked.contains(it))
}

#[test]
fn slow_steps_get_less_effort() {
    let [cheap, slow] = [Simulated::of, Simulated::slow].map(|it| it(&protocol()).learned());
    assert!(is_right(&slow, &protocol()));
    assert!(20 * slow.steps < cheap.steps, "{} and {}", slow.steps, cheap.steps);
}

#[test]
fn a_limit_is_kept_and_one_that_is_too_low_gives_no_guarantee() {
    for (most, takes_batches) in [0, 1, 70, 400].into_iter().zip([true, false, false, true]) {
        let mut system =
            Simulated { most_steps: Some(most), takes_batches, ..Simulated::of(&protocol()) };
        let learned = system.learned();
        assert_eq!((learned.ending, learned.steps), (Ending::OutOfBudget, most));
    }
}

#[test]
fn the_effort_shrinks_to_fit_a_limit() {
    let learned = Simulated { most_steps: Some(8000), ..Simulated::of(&protocol()) }.learned();
    assert!(matches!(learned.ending, Ending::Complete { extra_states: 1.. }));
}

#[test]
fn a_run_that_was_cut_short_resumes_without_asking_again() {
    let truth = protocol();
    for most in [30, 200, 500] {
        let mut first = Simulated { most_steps: Some(most), ..Simulated::of(&truth) };
        first.learned();
        let mut second = resumed(&truth, &first);
        assert!(is_right(&second.learned(), &truth));
        assert!(asks_nothing_again(&second, &first));
    }
}

#[test]
fn a_finished_run_that_is_repeated_sends_only_a_tour() {
    let truth = protocol();
    let mut first = Simulated { takes_batches: true, ..Simulated::of(&truth) };
    let before = first.learned();
    let mut second = resumed(&truth, &first);
    let after = second.learned();
    assert_eq!((after.machine, after.ending), (before.machine, before.ending));
    assert!(after.steps < 150 && asks_nothing_again(&second, &first), "{}", after.steps);
}

#[test]
fn inputs_can_be_added_to_stored_traces() {
    let all = protocol();
    let fewer = machine(all.states(), 2, |state, input| {
        (all.target(state, input), all.output(state, input).parse().unwrap())
    });
    let mut first = Simulated::of(&fewer);
    first.learned();
    let mut second = resumed(&all, &first);
    assert!(is_right(&second.learned(), &all));
    assert!(asks_nothing_again(&second, &first));
}

#[test]
fn stored_traces_of_an_implementation_that_has_changed_are_dropped() {
    let mut first = Simulated::of(&lock(4, 2));
    first.learned();
    let changed = lock(5, 2);
    let mut second = resumed(&changed, &first);
    let learned = second.learned();
    assert!(is_right(&learned, &changed) && learned.outvoted == 0);
    assert!(second.stored.iter().all(|it| changed.agrees_with(it)));
}

#[test]
fn an_older_machine_leads_to_states_that_no_search_finds() {
    // It opens on one word of 12 inputs. The new one takes an input to wake up first.
    let code = |state: usize| state * state % 7 % 5;
    let safe = |first: usize| {
        machine(first + 12, 5, |state, input| match state.checked_sub(first) {
            None => (first * usize::from(input == 3), 2),
            Some(at) if input == code(at) => (first + (at + 1) % 12, (at == 11).into()),
            Some(_) => (first, 0),
        })
    };
    for truth in [safe(0), safe(1)] {
        assert!(!is_right(&Simulated::of(&truth).learned(), &truth));
        let mut system = Simulated::of(&truth);
        let task = Task { older: Some(safe(0)), ..system.task() };
        assert!(is_right(&learn(&mut system, task).unwrap(), &truth));
    }
}

#[test]
fn a_single_glitch_is_repaired_wherever_it_falls_and_so_is_the_store() {
    let truth = protocol();
    for when in (1..400).step_by(13) {
        let glitch = Box::new(move |step, _, _| step == when);
        let mut system = Simulated { glitch, ..Simulated::slow(&truth) };
        let learned = system.learned();
        assert!(is_right(&learned, &truth), "at step {when}");
        assert_eq!(learned.outvoted, 1, "at step {when}");
        let again = Simulated { stored: system.stored, ..Simulated::slow(&truth) }.learned();
        assert!(is_right(&again, &truth) && again.outvoted == 0, "at step {when}");
    }
}

#[test]
fn steady_noise_is_outvoted_and_reported() {
    let truth = protocol();
    for seed in 0..4 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let glitch = Box::new(move |_, _, _| rng.random_ratio(1, 200));
        let takes_batches = seed % 2 == 0;
        let learned = Simulated { glitch, takes_batches, ..Simulated::of(&truth) }.learned();
        assert!(is_right(&learned, &truth) && learned.outvoted > 50);
        let example = learned.first_outvoted.unwrap();
        assert!(truth.agrees_with(&example.first) && !truth.agrees_with(&example.second));
    }
}

#[test]
fn random_answers_end_the_run_soon_with_two_traces() {
    let truth = lock(4, 3);
    for (seed, (percent, place, most_steps)) in (0..30)
        .zip([(50, None, 300), (50, Some((3, 1)), 3000), (15, Some((2, 0)), 9000)].repeat(10))
    {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let glitch = Box::new(move |_, state, input| {
            place.is_none_or(|it| it == (state, input)) && rng.random_ratio(percent, 100)
        });
        let mut system = Simulated { glitch, ..Simulated::of(&truth) };
        let Err(LearnError::Conflict(conflict)) = system.try_to_learn() else {
            panic!("seed {seed} gave no conflict");
        };
        assert_eq!(conflict.first.inputs, conflict.second.inputs);
        assert_eq!(conflict.first.parting(&conflict.second), Some(conflict.first.inputs.len() - 1));
        assert!(system.steps < most_steps, "seed {seed}: {}", system.steps);
    }
}
