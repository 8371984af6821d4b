//! Shorter tests that may kill what a long one kills. Over one long test all killed mutants look
//! alike, so MS* needs them.

use std::collections::{HashMap, VecDeque};

use sneakpath_model::Stimulus;

use super::implementation::StepCost;
use super::simulation::Simulation;
use crate::shorten::replaced;
use crate::suite::{Test, count_steps};

/// How many steps before a kill are kept as they are.
const TAILS: [usize; 6] = [1, 2, 3, 5, 9, 17];
const COSTLY_TAILS: [usize; 1] = [3];
const MAX_STEPS: usize = 200;
/// The short tests may have as many steps as the suites, or else these.
const LEAST_STEPS: usize = 1_000;

/// The shortest routes that the tests' own steps allow. Configurations are numbered from the start's.
pub struct ShortKillers<'t> {
    tests: &'t [Test],
    step_cost: StepCost,
    /// For each test, the configuration before each step.
    stages: Vec<Vec<usize>>,
    arrivals: HashMap<usize, (usize, &'t Stimulus)>,
}

impl<'t> ShortKillers<'t> {
    /// The model must allow every step.
    pub fn new(start: &Simulation<'_>, tests: &'t [Test], step_cost: StepCost) -> Self {
        let mut numbers = HashMap::from([(start.config().to_vec(), 0)]);
        let (mut stages, mut exits) = (Vec::new(), HashMap::<_, Vec<_>>::new());
        for test in tests {
            let (mut simulation, mut here) = (start.clone(), 0);
            let take = |step| {
                let _ = simulation.step(step);
                let fresh = numbers.len();
                let next = *numbers.entry(simulation.config().to_vec()).or_insert(fresh);
                exits.entry(here).or_default().push((step, next));
                std::mem::replace(&mut here, next)
            };
            stages.push(test.steps.iter().map(take).collect());
        }
        let (mut arrivals, mut queue) = (HashMap::new(), VecDeque::from([0]));
        while let Some(here) = queue.pop_front() {
            for (step, next) in exits.remove(&here).unwrap_or_default() {
                if next != 0 && !arrivals.contains_key(&next) {
                    arrivals.insert(next, (here, step));
                    queue.push_back(next);
                }
            }
        }
        Self { tests, step_cost, stages, arrivals }
    }

    /// The steps of all the short tests that are run on every mutant.
    pub fn budget(&self) -> usize {
        let steps = count_steps(self.tests);
        match self.step_cost {
            StepCost::Low => steps.max(LEAST_STEPS),
            StepCost::High => steps / 2,
        }
    }

    /// Tests that end as `test` does up to `step`, and are shorter; the shortest first.
    pub fn to(&self, test: usize, step: usize) -> Vec<Vec<Stimulus>> {
        let with_tail = |tail: usize| {
            let first = (step + 1).checked_sub(tail)?;
            let arrival = |to: &usize| self.arrivals.get(to);
            let back = std::iter::successors(arrival(&self.stages[test][first]), |(from, _)| {
                arrival(from)
            });
            let mut route: Vec<_> = back.take(MAX_STEPS).map(|&(_, step)| step.clone()).collect();
            route.reverse();
            let steps = replaced(&self.tests[test].steps[..=step], 0..first, &route);
            (steps.len() <= step.min(MAX_STEPS)).then_some(steps)
        };
        let tails: &[_] = match self.step_cost {
            StepCost::Low => &TAILS,
            StepCost::High => &COSTLY_TAILS,
        };
        let mut shorter: Vec<_> = tails.iter().copied().filter_map(with_tail).collect();
        shorter.dedup();
        shorter
    }
}
