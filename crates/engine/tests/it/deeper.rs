//! The tests behind the short suite, on a model whose replies are meddled with.

use std::cell::Cell;
use std::time::Duration;

use proptest::prelude::*;
use sneakpath_engine::{
    Criterion, Culprit, Depth, Effort, Ending, Implementation, ImplementationError, Observing,
    Properties, Reply, RunOptions, Silent, StandIn, StepRequest, Stopwatch, Verdicts, run_tests,
};
use sneakpath_model::{Call, Machine, Model, Value};

use crate::arbitrary::{models, statecharts};
use crate::support::{ATM, explore, generate, load, seeded};

const QUEUE: &str = "var xs: list(0..2, 3) = []
input push(x: 0..2), pop: 0..2, clear
observer size: int = len(xs)
initial S
otherwise throw Error
S : push [len(xs) < 3] / xs += [x]
S : pop [len(xs) > 0] / { let head = xs[0]; xs = slice(xs, 1, len(xs)); return head }
S : clear / xs = []";

/// Has time for so many chunks.
struct Chunks(Cell<usize>);

impl Stopwatch for Chunks {
    fn has_time(&self, _: Option<Duration>) -> bool {
        self.0.replace(self.0.get().saturating_sub(1)) > 0
    }
}

/// The calls since the reset, each with whether it was observed.
type History = Vec<(String, bool)>;

struct Meddled<'m> {
    honest: StandIn<'m>,
    meddle: fn(&History, &mut Reply),
    clean_up: fn(&History) -> Result<(), ImplementationError>,
    is_real_time: bool,
    tests: Vec<History>,
}

impl<'m> Meddled<'m> {
    fn new(model: &'m Model, meddle: fn(&History, &mut Reply)) -> Self {
        let honest = StandIn::new(Machine::new(model), model).unwrap();
        Self { honest, meddle, clean_up: |_| Ok(()), is_real_time: false, tests: Vec::new() }
    }

    fn answer(&mut self, call: &Call, is_observed: bool) -> Result<Reply, ImplementationError> {
        let (mut reply, history) =
            (self.honest.step(StepRequest::of(call))?, self.tests.last_mut().unwrap());
        history.push((call.to_string(), is_observed));
        (self.meddle)(history, &mut reply);
        reply.observed.retain(|_, _| is_observed);
        Ok(reply)
    }

    fn run(&mut self, model: &Model, seed: u64, steps: usize, chunks: usize) -> Verdicts {
        let (space, stopwatch) = (explore(model), &Chunks(Cell::new(chunks)));
        let (longest_real_wait, max_steps) = (Duration::from_millis(700), Some(steps));
        let effort =
            Effort { seed, planned_steps: 60_000, max_steps, longest_real_wait, stopwatch };
        let options = RunOptions { effort: Some(effort), ..Default::default() };
        run_tests(&space, &generate(&space, Criterion::Transitions).tests, self, options, &Silent)
            .unwrap()
    }
}

impl Implementation for Meddled<'_> {
    fn reset(&mut self) -> Result<(), ImplementationError> {
        self.tests.push(History::new());
        self.honest.reset()
    }

    fn step(&mut self, request: StepRequest<'_>) -> Result<Reply, ImplementationError> {
        self.answer(request.call, request.is_observed)
    }

    fn clean_up(&mut self) -> Result<(), ImplementationError> {
        (self.clean_up)(self.tests.last().unwrap())
    }

    fn properties(&self) -> Properties {
        Properties { waits_in_real_time: self.is_real_time, ..Properties::default() }
    }
}

fn calls(history: &History, name: &str) -> usize {
    history.iter().filter(|(call, _)| call.starts_with(name)).count()
}

fn found(text: &str, meddle: fn(&History, &mut Reply)) -> (String, Verdicts) {
    let model = load(text);
    let verdicts = Meddled::new(&model, meddle).run(&model, 0, 60_000, usize::MAX);
    assert_eq!(verdicts.depth.as_ref().unwrap().ending, Ending::Failure);
    assert!(verdicts.depth.as_ref().unwrap().guarantee.is_none());
    (model.show_steps(&verdicts.failures[0].steps), verdicts)
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn every_model_passes_its_own_deeper_tests(text in prop_oneof![models(), statecharts(true)]) {
        let model = load(&text);
        let space = explore(&model);
        prop_assume!(!generate(&space, Criterion::Transitions).tests.is_empty());
        let verdicts = Meddled::new(&model, |_, _| {}).run(&model, 0, 2_000, usize::MAX);
        prop_assert!(verdicts.failures.is_empty(), "{:?}", verdicts.failures);
        prop_assert!(verdicts.depth.unwrap().tests > 0);
    }
}

#[test]
fn a_counter_that_wraps_is_found_and_shrunk_to_what_it_needs() {
    let (_, verdicts) = found(QUEUE, |history, reply| {
        if calls(history, "clear") == 256 {
            reply.observed["size"] = Value::Int(-1);
        }
    });
    assert_eq!(verdicts.failures.len(), 1);
    assert_eq!(verdicts.failures[0].steps.len(), 256);
    assert_eq!(verdicts.failures[0].observing, Observing::EachStep);
}

#[test]
fn one_value_of_a_wide_range_is_found_although_the_model_never_looks_at_it() {
    let text = "input set(n: 0..5000)\noutput ok\ninitial S\nS : set / emit ok";
    let (steps, _) = found(text, |history, reply| {
        reply.outputs.retain(|_| history.last().unwrap().0 != "set(3571)");
    });
    assert_eq!(steps, "set(3571)");
}

#[test]
fn a_mistake_that_a_getter_mends_is_found_with_the_getter_unread() {
    let (steps, verdicts) = found(QUEUE, |history, reply| {
        if let [.., (before, false), (last, _)] = &history[..]
            && (before.as_str(), last.as_str()) == ("clear", "pop")
        {
            reply.error = None;
        }
    });
    assert_eq!((steps.as_str(), verdicts.failures[0].observing), ("clear, pop", Observing::AtEnd));
}

#[test]
fn a_crash_in_clean_up_fails_the_test_that_led_to_it() {
    let model = load(QUEUE);
    let mut subject = Meddled::new(&model, |_, _| {});
    subject.clean_up = |history| match calls(history, "clear") {
        ..5 => Ok(()),
        _ => Err(ImplementationError::Crash("freed twice".to_owned())),
    };
    let failures = subject.run(&model, 0, 60_000, usize::MAX).failures;
    let shown = Vec::from_iter(failures.iter().map(|it| (model.show_steps(&it.steps), it.cause)));
    assert_eq!(shown, [("clear x5".to_owned(), Culprit::End)]);
}

#[test]
fn the_seed_alone_decides_the_tests_and_a_shorter_run_is_the_start_of_a_longer() {
    let model = load(ATM);
    let sent = |seed, steps, chunks| {
        let mut subject = Meddled::new(&model, |_, _| {});
        let depth = subject.run(&model, seed, steps, chunks).depth.unwrap();
        (subject.tests, depth)
    };
    let ((whole, _), (cut_short, depth)) = (sent(1, 9_000, usize::MAX), sent(1, 9_000, 40));
    assert_eq!(depth.ending, Ending::Time);
    assert!(whole.len() > cut_short.len() && whole.starts_with(&cut_short));
    assert_eq!(sent(1, depth.steps, usize::MAX).0, cut_short);
    assert_ne!(sent(2, 9_000, usize::MAX).0, whole);
    assert_eq!(sent(1, 9_000, 0).1.tests, 0);
}

#[test]
fn a_guarantee_is_given_only_once_its_whole_suite_has_run() {
    let model = load(QUEUE);
    let guarantee = |steps| {
        Meddled::new(&model, |_, _| {}).run(&model, 0, steps, usize::MAX).depth.unwrap().guarantee
    };
    assert_eq!(guarantee(500), None);
    assert!(guarantee(60_000).unwrap().extra_states >= 1);
}

#[test]
fn real_waits_are_short_and_few_steps_go_under_a_real_timer() {
    let model = load(
        "input take, look\noutput free, held\ninitial Free\nFree -> Held : take\n\
         Held -> Free : after 500ms\nFree : look / emit free\nHeld : look / emit held",
    );
    let mut subject = Meddled { is_real_time: true, ..Meddled::new(&model, |_, _| {}) };
    subject.run(&model, 0, 5_000, usize::MAX);
    for test in &subject.tests {
        let waits =
            test.iter().filter_map(|(call, _)| model.parse_step(call).ok()?.args.first().copied());
        assert!(waits.max() <= Some(700));
        let held = test.iter().skip_while(|(call, _)| call != "take");
        assert!(held.take_while(|(call, _)| !call.starts_with("wait")).count() <= 7, "{test:?}");
    }
    assert!(subject.tests.iter().any(|test| calls(test, "wait") > 3));
}

fn all_sent(text: &str) -> (Vec<History>, Depth) {
    let model = load(text);
    let mut subject = Meddled::new(&model, |_, _| {});
    let depth = subject.run(&model, 0, 60_000, usize::MAX).depth.unwrap();
    (subject.tests, depth)
}

#[test]
fn no_step_is_sent_on_which_correct_code_may_differ() {
    let numbers = |text: &str| {
        let (model, calls) = (load(text), all_sent(text).0.into_iter().skip(1).flatten());
        Vec::from_iter(calls.map(|(call, _)| model.parse_step(&call).unwrap().args[0]))
    };
    let cents = numbers("input gross(cents: 0..2000): int\nS : gross / return round(cents * 1.15)");
    assert!(cents.iter().all(|&it| (it as f64 * 1.15).round() as i64 == (it * 115 + 50) / 100));
    assert!(cents.contains(&1234));
    let sides = numbers("input square(n: 0..999999999): int\nS : square / return n * n");
    assert!(sides.iter().all(|side| side * side <= 1 << 53) && sides.len() > 1000);

    let month = "input renew\noutput due\ninitial S\nS : renew\nS : every 720h / emit due";
    let model = load(month);
    for test in all_sent(month).0 {
        let waits =
            test.iter().filter_map(|it| model.parse_step(&it.0).unwrap().args.first().copied());
        assert!(waits.sum::<i64>() <= 10 * 365 * 24 * 3_600_000);
    }
}

#[test]
fn a_model_with_one_path_is_soon_done_and_a_sample_of_values_gives_no_guarantee() {
    let (_, depth) =
        all_sent("input go, stop\noutput ok\ninitial A\nA -> B : go\nB -> C : stop / emit ok");
    assert!(depth.ending == Ending::Tests && depth.tests < 10, "{depth:?}");
    let (_, depth) = all_sent("input pay(n: 0..999999): bool\ninitial S\nS : pay / return n > 5");
    assert_eq!((depth.ending, depth.guarantee), (Ending::Steps, None));
}
