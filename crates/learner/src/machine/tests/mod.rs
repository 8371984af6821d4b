//! The learner against machines in memory.

mod exactness;
mod real_systems;

use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sneakpath_engine::ImplementationError;

use super::{Allowance, Event, LearnError, Learned, Machine, System, Task, Trace, Word, learn};

/// A machine as a system, with a store.
struct Simulated {
    machine: Machine,
    state: usize,
    /// Every query that it got.
    queries: Vec<Word>,
    steps: u64,
    stored: Vec<Trace>,
    takes_batches: bool,
    step_time: Duration,
    most_steps: Option<u64>,
    /// Whether a step, given by its number, state and input, gets a wrong output.
    glitch: Box<dyn FnMut(u64, usize, usize) -> bool>,
}

impl Simulated {
    fn of(machine: &Machine) -> Self {
        Self {
            machine: machine.clone(),
            state: 0,
            queries: Vec::new(),
            steps: 0,
            stored: Vec::new(),
            takes_batches: false,
            step_time: Duration::ZERO,
            most_steps: None,
            glitch: Box::new(|_, _, _| false),
        }
    }

    /// One that gets the least effort.
    fn slow(machine: &Machine) -> Self {
        Self { step_time: Duration::from_secs(1), ..Self::of(machine) }
    }

    fn task(&self) -> Task {
        Task { inputs: self.machine.inputs(), known: self.stored.clone(), ..Task::default() }
    }

    fn try_to_learn(&mut self) -> Result<Learned, LearnError> {
        let task = self.task();
        learn(self, task)
    }

    fn learned(&mut self) -> Learned {
        self.try_to_learn().unwrap()
    }

    fn answer(&mut self, input: usize) -> String {
        let state = std::mem::take(&mut self.state);
        self.state = self.machine.target(state, input);
        self.steps += 1;
        self.queries.last_mut().unwrap().push(input);
        let is_glitch = (self.glitch)(self.steps, state, input);
        if is_glitch { "glitch" } else { self.machine.output(state, input) }.to_owned()
    }
}

impl System for Simulated {
    fn reset(&mut self) -> Result<(), ImplementationError> {
        self.state = 0;
        self.queries.push(Word::new());
        Ok(())
    }

    fn step(&mut self, input: usize) -> Result<String, ImplementationError> {
        Ok(self.answer(input))
    }

    fn run(&mut self, tests: &[Word]) -> Vec<Vec<String>> {
        let tests = if self.takes_batches { tests } else { &[] };
        let answers = |test: &Word| {
            self.reset().unwrap();
            test.iter().map(|&input| self.answer(input)).collect()
        };
        tests.iter().map(answers).collect()
    }

    fn note(&mut self, event: Event<'_>) {
        match event {
            Event::Observed(trace) => self.stored.push(trace.clone()),
            Event::Outdated => self.stored.clear(),
            Event::Hypothesis(_) | Event::Suite { .. } => {}
        }
    }

    fn allowance(&self) -> Allowance {
        let steps_left = self.most_steps.map(|most| most - self.steps);
        Allowance { step: self.step_time, steps_left, ..Allowance::default() }
    }
}

fn machine(
    states: usize,
    inputs: usize,
    mut cell: impl FnMut(usize, usize) -> (usize, usize),
) -> Machine {
    let mut cell = |state, input| {
        let (target, output) = cell(state, input);
        (target, output.to_string())
    };
    let rows: Vec<_> =
        (0..states).map(|state| (0..inputs).map(|input| cell(state, input)).collect()).collect();
    Machine::from_rows(&rows).unwrap()
}

/// Most outputs are the same, so that states are hard to tell apart.
fn random_machine(states: usize, inputs: usize, seed: u64) -> Machine {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    machine(states, inputs, |_, _| (rng.random_range(0..states), rng.random_ratio(1, 4).into()))
}

/// Input 0 opens it when it comes so many times in a row.
fn lock(depth: usize, inputs: usize) -> Machine {
    machine(depth, inputs, |state, input| match input {
        0 => ((state + 1) % depth, (state + 1 == depth).into()),
        _ => (0, 0),
    })
}

/// By the definition, and with none of the learner's code.
fn shortest_difference(first: &Machine, second: &Machine) -> Option<usize> {
    let mut pairs = std::collections::BTreeSet::from([(0, 0)]);
    (1..=first.states() + second.states()).find(|_| {
        let steps = pairs.iter().flat_map(|&(a, b)| (0..first.inputs()).map(move |it| (a, b, it)));
        let differs = steps.clone().any(|(a, b, it)| first.output(a, it) != second.output(b, it));
        pairs = steps.map(|(a, b, it)| (first.target(a, it), second.target(b, it))).collect();
        differs
    })
}

fn is_right(learned: &Learned, truth: &Machine) -> bool {
    learned.machine.as_ref().is_some_and(|it| shortest_difference(it, truth).is_none())
}
