//! Oracle levels, batches and workers.

use std::sync::atomic::{AtomicUsize, Ordering};

use sneakpath_engine::{
    Batch, Budget, Criterion, Helpers, Implementation, ImplementationError, Judge, Notes, Oracle,
    Purpose, Reply, RunError, RunOptions, Silent, Simulation, StandIn, Started, StateSpace,
    StepRequest, Symptom, Test, Verdicts, run_tests,
};
use sneakpath_model::{Call, Machine, Model, Value};

use crate::support::{ATM, generate, load};

const ORDSET: &str = include_str!("../../../../examples/ordset/ordset.sneak");
const CRUISE: &str = include_str!("../../../../examples/cruise_control/cruise_control.sneak");

const STACK: &str = "machine Stack
var items: list(0..9, 3) = []
var pushes: int = 0
input push(n: 0..9), draw: 0..9
observer contents: list(0..9, 3) = items
invariant pushes >= 0 && sum(items) < 100
ensure push: items[len(old(items))] == n && len(contents) == len(old(contents)) + 1
ensure draw: result in items
initial Empty
state Empty { invariant len(items) == 0 }
state Filled { invariant len(items) > 0 }
Empty -> Filled : push / items += [n]; pushes += 1
Filled : push [len(items) < 3] / items += [n]; pushes += 1
Filled : draw / return _";

fn explore(model: &Model) -> StateSpace<'_> {
    StateSpace::explore(model, Purpose::Tests, Budget::new(2000), &Silent)
}

fn suite(space: &StateSpace<'_>, criterion: Criterion) -> Vec<Test> {
    generate(space, criterion).tests
}

fn showing(contents: &[i64]) -> Reply {
    let contents = Value::List(contents.iter().copied().map(Value::Int).collect());
    Reply { observed: [("contents".to_owned(), contents)].into(), ..Reply::default() }
}

/// The first symptom of a stack that gives these replies, in a few words.
fn symptom(level: Oracle, steps: &[(&str, Reply)]) -> Option<String> {
    let model = load(STACK);
    let (machine, judge) = (Machine::new(&model), Judge::new(&model, Some(level)));
    let (mut expected, mut previous) = (Simulation::start(&machine).unwrap(), None);
    let symptom = steps.iter().find_map(|(step, reply)| {
        expected.step(&model.parse_step(step).unwrap()).unwrap();
        judge.judge(&expected, previous.replace(reply), reply, &mut Notes::default())
    });
    symptom.map(|symptom| match symptom {
        Symptom::Breach(breach) if breach.error.is_some() => format!("{} fails", breach.contract),
        Symptom::Breach(breach) => breach.contract,
        Symptom::Observer(..) => "observer".to_owned(),
        other => format!("{other:?}"),
    })
}

#[test]
fn each_level_finds_what_the_one_below_misses() {
    let first_level = |last: Reply| {
        let steps = [("push(1)", showing(&[1])), ("push(2)", last)];
        let found: Vec<_> = Oracle::ALL.iter().map(|&it| symptom(it, &steps).is_some()).collect();
        assert!(found.is_sorted());
        found.iter().position(|&found| found).map(|at| Oracle::ALL[at])
    };
    let raising = Reply { error: Some("Oops".to_owned()), ..showing(&[1, 2]) };
    let elsewhere = Reply { state: Some(vec!["Empty".to_owned()]), ..showing(&[1, 2]) };
    assert_eq!(first_level(raising), Some(Oracle::Outputs));
    assert_eq!(first_level(elsewhere), Some(Oracle::State));
    assert_eq!(first_level(showing(&[])), Some(Oracle::State));
    assert_eq!(first_level(showing(&[1, 3])), Some(Oracle::Contracts));
    assert_eq!(first_level(showing(&[7, 2])), Some(Oracle::Full));
    assert_eq!(first_level(showing(&[1, 2])), None);
}

#[test]
fn values_past_the_model_s_ranges_are_judged_as_they_are() {
    let second = |last| {
        symptom(Oracle::Contracts, &[("push(1)", showing(&[1])), ("push(2)", last)]).unwrap()
    };
    let mut long = vec![0; 500];
    long[1] = 2;
    assert!(second(showing(&long)).contains("`len(contents) == len(old(contents)) + 1` of push"));
    assert_eq!(second(showing(&[1, 200])), "the invariant `sum(items) < 100`");
    assert!(second(showing(&[1])).ends_with("== n` of push fails"));
    let text = [("contents".to_owned(), Value::Text("many".to_owned()))].into();
    assert_eq!(second(Reply { observed: text, ..Reply::default() }), "observer");
    assert!(second(showing(&[i64::MAX, 1])).contains("of push"));
}

#[test]
fn a_postcondition_holds_a_result_that_the_model_does_not_predict() {
    let draws = |value| {
        let reply = Reply { value: Some(Value::Int(value)), ..showing(&[4]) };
        symptom(Oracle::Contracts, &[("push(4)", showing(&[4])), ("draw", reply)])
    };
    assert_eq!(draws(4), None);
    assert!(draws(5).unwrap().ends_with("of draw"));
}

/// Another model, whose replies may be changed. It answers so many tests of each batch.
struct Double<'m> {
    stand_in: StandIn<'m>,
    change: fn(&mut Reply),
    answers: usize,
    live_steps: &'m AtomicUsize,
}

impl<'m> Double<'m> {
    fn of(model: &'m Model, live_steps: &'m AtomicUsize) -> Self {
        let stand_in = StandIn::new(Machine::new(model), model).unwrap();
        Self { stand_in, change: |_| {}, answers: 0, live_steps }
    }

    fn reply(&mut self, call: &Call) -> Reply {
        let mut reply = self.stand_in.step(StepRequest::of(call)).unwrap();
        (self.change)(&mut reply);
        reply
    }
}

impl Implementation for Double<'_> {
    fn reset(&mut self) -> Result<(), ImplementationError> {
        self.stand_in.reset()
    }

    fn step(
        &mut self,
        StepRequest { call, .. }: StepRequest<'_>,
    ) -> Result<Reply, ImplementationError> {
        self.live_steps.fetch_add(1, Ordering::Relaxed);
        Ok(self.reply(call))
    }

    fn run(&mut self, batch: &Batch) -> Vec<Vec<Reply>> {
        let tests = batch.tests.iter().take(self.answers).map(|test| {
            self.reset().unwrap();
            test.iter().map(|&call| self.reply(&batch.calls[call as usize].call)).collect()
        });
        tests.collect()
    }
}

fn run_at(text: &str, level: Oracle, change: fn(&mut Reply)) -> Result<Verdicts, RunError> {
    let (model, live_steps) = (load(text), AtomicUsize::new(0));
    let space = explore(&model);
    let tests = suite(&space, Criterion::Random);
    let mut double = Double { change, ..Double::of(&model, &live_steps) };
    let options = RunOptions { oracle: Some(level), ..Default::default() };
    run_tests(&space, &tests, &mut double, options, &Silent)
}

#[test]
fn a_model_meets_its_own_contracts_even_with_rounded_reals() {
    let rounded = |reply: &mut Reply| {
        for (at, value) in reply.observed.values_mut().enumerate() {
            if let Value::Real(real) = value {
                *real += 0.0001 * at as f64;
            }
        }
    };
    for text in [ORDSET, CRUISE] {
        let verdicts = run_at(text, Oracle::Contracts, rounded).unwrap();
        assert!(verdicts.failures.is_empty(), "{:?}", verdicts.failures);
        assert_eq!(verdicts.unseen, Default::default());
    }
}

#[test]
fn what_a_level_could_not_compare_is_told() {
    let unseen = run_at(STACK, Oracle::Contracts, |_| {}).unwrap().unseen;
    let reasons: Vec<_> = unseen.contracts.iter().map(|each| each.reason.as_str()).collect();
    assert_eq!(reasons[0], "no observer shows `pushes`");
    assert_eq!((reasons.len(), unseen.idle_level), (2, None), "`draw` gives no result");

    let unseen = run_at(ATM, Oracle::Contracts, |reply| reply.state = None).unwrap().unseen;
    assert_eq!((unseen.state, unseen.idle_level), (true, Some(Oracle::Contracts)));
    let blind = run_at(STACK, Oracle::Outputs, |_| {}).unwrap_err();
    assert_eq!(blind, RunError::NothingAtLevel(Oracle::Outputs));
}

#[test]
fn neither_batches_nor_workers_change_the_verdicts() {
    let (model, faulty) = (load(ATM), load(&ATM.replace("amount <= balance", "amount < balance")));
    let space = explore(&model);
    let tests = [suite(&space, Criterion::Default), suite(&space, Criterion::Random)].concat();
    let run = |subject: &Model, answers, count| {
        let live_steps = AtomicUsize::new(0);
        let double = || Double { answers, ..Double::of(subject, &live_steps) };
        let start = &|| -> Started<'_> { Ok(Box::new(double())) };
        let options = RunOptions { helpers: Some(Helpers { count, start }), ..Default::default() };
        let verdicts = run_tests(&space, &tests, &mut double(), options, &Silent).unwrap();
        (verdicts.failures.len(), format!("{verdicts:?}"), live_steps.load(Ordering::Relaxed))
    };
    let (failures, alone, _) = run(&faulty, 0, 0);
    assert_eq!(failures, 1);
    for (answers, helpers) in [(usize::MAX, 0), (1, 0), (0, 3), (usize::MAX, 3)] {
        assert_eq!(run(&faulty, answers, helpers).1, alone);
    }
    assert_eq!(run(&model, usize::MAX, 1).2, 0, "a whole batch needs no single step");

    let start = &|| Err(ImplementationError::Harness("port in use".to_owned()));
    let options = RunOptions { helpers: Some(Helpers { count: 2, start }), ..Default::default() };
    let mut first = StandIn::new(Machine::new(&model), &model).unwrap();
    let verdicts = run_tests(&space, &tests, &mut first, options, &Silent).unwrap();
    assert_eq!(verdicts.passed, vec![true; tests.len()]);
    assert_eq!(verdicts.absence.as_deref(), Some("port in use"));
}
