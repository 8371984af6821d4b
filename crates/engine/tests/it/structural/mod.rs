//! The structural criteria against their definitions, with every argument tried.

mod code;
mod examples;
mod paths;
mod scenarios;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::Hash;

use proptest::prelude::*;
use sneakpath_engine::{Budget, Criterion, Settings, Silent, StateSpace, Status, Test, coverage};
use sneakpath_model::{Effects, Machine, Mark, Model, Stimulus};

use crate::arbitrary::{models, statecharts};
use crate::brute_force::all_stimuli;
use crate::support::generate;

fn all_models() -> impl Strategy<Value = String> {
    prop_oneof![5 => models(), 1 => statecharts(true)]
}

fn explore_for(model: &Model, criterion: Criterion) -> StateSpace<'_> {
    StateSpace::explore(model, Criterion::purpose(&[criterion], model), Budget::default(), &Silent)
}

fn traced() -> Effects {
    let mut effects = Effects::detailed();
    effects.traced = true;
    effects
}

/// A graph of configurations whose edges carry traces. Node 0 is before the reset.
struct Runs(Vec<Vec<(usize, Vec<Mark>)>>);

impl Runs {
    /// Everything that the model can do.
    fn all(model: &Model) -> Self {
        let (machine, stimuli, mut effects) = (Machine::new(model), all_stimuli(model), traced());
        let mut configs = vec![Vec::new(), machine.start(&mut effects).unwrap()];
        let mut numbers = HashMap::from([(configs[1].clone(), 1)]);
        let mut edges = vec![vec![(1, effects.marks.clone())]];
        while let Some(config) = configs.get(edges.len()).cloned() {
            let mut own = Vec::new();
            for stimulus in &stimuli {
                let mut next = config.clone();
                if machine.step(&mut next, stimulus, &mut effects).is_ok() {
                    let target = *numbers.entry(next.clone()).or_insert_with(|| {
                        configs.push(next);
                        configs.len() - 1
                    });
                    own.push((target, effects.marks.clone()));
                }
            }
            edges.push(own);
        }
        Self(edges)
    }

    /// Only what these tests do.
    fn of(model: &Model, tests: &[Test]) -> Self {
        let (machine, mut effects, mut edges) = (Machine::new(model), traced(), vec![Vec::new()]);
        for test in tests {
            let (mut config, mut at) = (machine.start(&mut effects).unwrap(), 0);
            for stimulus in [None].into_iter().chain(test.steps.iter().map(Some::<&Stimulus>)) {
                stimulus.inspect(|it| machine.step(&mut config, it, &mut effects).unwrap());
                let next = edges.len();
                edges[at].push((next, effects.marks.clone()));
                edges.push(Vec::new());
                at = next;
            }
        }
        Self(edges)
    }

    fn traces(&self) -> impl Iterator<Item = &[Mark]> {
        self.0.iter().flatten().map(|(_, marks)| &marks[..])
    }

    /// Takes an observer along every run.
    fn watch<S: Clone + Eq + Hash>(&self, first: S, mut step: impl FnMut(&mut S, &[Mark])) {
        let (mut seen, mut pending) = (HashSet::new(), vec![(0, first)]);
        while let Some((node, state)) = pending.pop() {
            for (target, marks) in &self.0[node] {
                let mut next = state.clone();
                step(&mut next, marks);
                if seen.insert((*target, next.clone())) {
                    pending.push((*target, next));
                }
            }
        }
    }
}

/// The goals that a suite leaves with a status, in words.
fn open(
    space: &StateSpace<'_>,
    criterion: Criterion,
    tests: &[Test],
    status: Status,
) -> Vec<String> {
    let measured =
        coverage(space, &[criterion], &Settings::default(), &[tests], &Silent).unwrap().remove(0);
    let open = measured.open.into_iter().filter(|goal| goal.status == status);
    sorted(open.map(|goal| goal.description))
}

fn sorted(words: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut words = Vec::from_iter(words);
    words.sort();
    words
}

fn random_tests(space: &StateSpace<'_>) -> Vec<Test> {
    let mut tests = generate(space, Criterion::Random).tests;
    tests.truncate(2);
    tests.retain(|test| !test.steps.is_empty());
    tests
}

/// `covers` gives the goals that some runs cover. The criterion must call just those of all runs
/// feasible, measure a random suite as `covers` does, and cover them all in its own suite.
fn agrees<G: Ord + std::fmt::Debug>(
    model: &Model,
    criterion: Criterion,
    covers: impl Fn(&Runs) -> BTreeSet<G>,
    words: impl Fn(&G) -> String,
) {
    let (space, feasible) = (explore_for(model, criterion), covers(&Runs::all(model)));
    let generated = generate(&space, criterion);
    let covered = covers(&Runs::of(model, &generated.tests));
    assert_eq!(generated.coverage.tally().covered, covered.len(), "{criterion}");
    assert_eq!(generated.coverage.tally().uncovered, 0, "{criterion}");
    if !space.is_exhaustive() {
        let tally = generated.coverage.tally();
        return assert!(covered == feasible || tally.unknown > 0, "{criterion} claims too much");
    }
    assert_eq!(covered, feasible, "{criterion}");
    assert_eq!(generated.coverage.tally().unknown, 0, "{criterion}");
    for tests in [Vec::new(), random_tests(&space)] {
        let covered = covers(&Runs::of(model, &tests));
        let missed = sorted(feasible.difference(&covered).map(&words));
        assert_eq!(open(&space, criterion, &tests, Status::Uncovered), missed, "{criterion}");
    }
}

/// Whether a test can exist at all.
fn takes_a_step(model: &Model) -> bool {
    !Runs::all(model).0[1].is_empty()
}
