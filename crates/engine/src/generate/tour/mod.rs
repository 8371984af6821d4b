//! Every transition, in the fewest steps and resets or in the fewest tests.
//!
//! A minimum-cost flow finds the cheapest circuit of the control graph. Where the model can follow
//! it, that is the optimum. Elsewhere it is repaired, and competes with the general planner.

mod chain;
mod circuit;
mod components;
mod control;
mod flow;
mod realise;

use std::sync::OnceLock;

use circuit::{Circuit, Leg};
use control::ControlGraph;
use fixedbitset::FixedBitSet;
use realise::{Manner, realise};
use sneakpath_model::{Mark, Model};

use super::goal::Criterion;
use super::plan;
use super::plan::Length;
use crate::explore::monitor::Monitor;
use crate::explore::space::{Edge, Walker};
use crate::explore::witness::{SearchResult, WitnessTest};
use crate::progress::{Progress, Silent};

/// Pruning takes time in the square of a test's length.
const LONGEST_PRUNED: usize = 20_000;
/// A look at an arc of the flow is this many times cheaper than a step of a search.
const LOOKS_PER_STEP: usize = 64;

/// How the `tour` criterion came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tour {
    /// How many tests it takes here to fire every transition that is known to be feasible.
    pub tests: usize,
    pub single_test: SingleTest,
}

/// Whether one test can fire all those transitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SingleTest {
    Found,
    /// Proved.
    Impossible,
    Unknown,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Aim {
    /// Steps and resets together.
    Shortest,
    /// And then the fewest steps.
    FewestTests,
}

type Paths = Vec<Vec<Edge>>;

struct Solution {
    paths: Paths,
    /// Whether it is certain that no single test would do.
    needs_several: bool,
}

impl Aim {
    /// Lower is better.
    fn rank(self, tests: usize, steps: usize) -> (usize, usize) {
        match self {
            Self::Shortest => (steps + tests, tests),
            Self::FewestTests => (tests, steps),
        }
    }

    fn rank_of(self, paths: &Paths) -> (usize, usize) {
        self.rank(paths.len(), paths.iter().map(Vec::len).sum())
    }
}

/// As [`plan::cover`], but by way of a circuit where the criteria gain from one.
pub(crate) fn cover(
    walker: &mut Walker<'_>,
    criteria: &[Criterion],
    (monitors, outcomes): (&[Monitor<'_>], &[SearchResult]),
    given: &[Vec<Edge>],
    length: Length,
    progress: &dyn Progress,
) -> (Paths, Option<Tour>) {
    // Among other goals a circuit does harm: the planner fires most transitions on its way to them.
    let only_transitions = criteria.contains(&Criterion::Transitions)
        && length == Length::Any
        && monitors.iter().all(|each| matches!(each, Monitor::Mark(Mark::Fired(_))));
    let (mut paths, mut tour) = (Vec::new(), None);
    if criteria.contains(&Criterion::Tour) {
        progress.begin("touring", None);
        let job = Job::new(walker, monitors, outcomes, &[], Aim::FewestTests);
        let (new, outcome) = job.tour(walker, given);
        (paths, tour) = (new, Some(outcome));
    } else if only_transitions {
        progress.begin("routing", None);
        let job = Job::new(walker, monitors, outcomes, given, Aim::Shortest);
        return (job.solve(walker).paths, None);
    }
    let planned = match paths.is_empty() {
        true => plan::cover(walker, monitors, outcomes, given, length, progress),
        false => {
            plan::cover(walker, monitors, outcomes, &[given, &paths].concat(), length, progress)
        }
    };
    paths.extend(planned);
    (paths, tour)
}

/// The indices of the transitions that a step fires.
fn fired(marks: &[Mark]) -> impl Iterator<Item = usize> {
    marks.iter().filter_map(|mark| match mark {
        Mark::Fired(transition) => Some(transition.index()),
        _ => None,
    })
}

/// The transitions to fire. The lists are by their index.
struct Job<'o> {
    aim: Aim,
    given: &'o [Vec<Edge>],
    /// Large, and not needed where the circuit is provably best.
    monitors: OnceLock<Vec<Monitor<'static>>>,
    witnesses: Vec<Option<&'o WitnessTest>>,
    /// Feasible, and fired neither by a given test nor by every reset.
    open: FixedBitSet,
}

impl<'o> Job<'o> {
    fn new(
        walker: &Walker<'_>,
        monitors: &[Monitor<'_>],
        outcomes: &'o [SearchResult],
        given: &'o [Vec<Edge>],
        aim: Aim,
    ) -> Self {
        let transitions = walker.model().transition_ids();
        let mut witnesses = vec![None; transitions.len()];
        let mut open = FixedBitSet::with_capacity(transitions.len());
        for (monitor, outcome) in monitors.iter().zip(outcomes) {
            if let (Monitor::Mark(Mark::Fired(id)), Some(witness)) = (monitor, outcome.witness()) {
                witnesses[id.index()] = Some(witness);
                open.insert(id.index());
            }
        }
        let steps = given.iter().flatten().map(|edge| &walker.label(edge.label).marks[..]);
        steps.chain([walker.space.start_marks()]).flat_map(fired).for_each(|at| open.remove(at));
        Self { aim, given, monitors: OnceLock::new(), witnesses, open }
    }

    fn monitors(&self, model: &Model) -> &[Monitor<'static>] {
        let monitor = |id| Monitor::Mark(Mark::Fired(id));
        self.monitors.get_or_init(|| model.transition_ids().map(monitor).collect())
    }

    fn witness(&self, transition: usize) -> Option<&WitnessTest> {
        self.witnesses[transition]
    }

    /// The first, unless the second ranks lower.
    fn better(&self, first: Paths, second: Paths) -> Paths {
        std::cmp::min_by_key(first, second, |paths| self.aim.rank_of(paths))
    }

    /// Tests along the cheapest circuit, and if it proves one, a rank that no suite is below.
    /// Past the budget there are no tests.
    fn circuit(&self, walker: &mut Walker<'_>) -> (Paths, Option<(usize, usize)>) {
        if self.open.is_clear() {
            return (Vec::new(), None);
        }
        let graph = ControlGraph::of(walker.space, &self.open);
        let work = walker.space.budget().search_steps() * LOOKS_PER_STEP;
        let Some(Circuit { legs, is_cheapest }) = Circuit::through(&graph, self.aim, work) else {
            return (Vec::new(), None);
        };
        let tests = legs.iter().filter(|leg| matches!(leg, Leg::Reset)).count();
        let planned = self.aim.rank(tests, legs.len() - 2 * tests);
        let bound = (graph.is_binding && is_cheapest).then_some(planned);

        let faithful = realise(walker, self, &legs, Manner::Faithful);
        if bound == Some(self.aim.rank_of(&faithful)) {
            // No step can go, but pruning also varies the arguments that make no difference.
            let varies = walker.model().inputs.iter().any(|input| !input.parameters.is_empty());
            return (if varies { self.pruned(walker, faithful) } else { faithful }, bound);
        }
        let thrifty = realise(walker, self, &legs, Manner::Thrifty);
        (self.better(self.pruned(walker, faithful), self.pruned(walker, thrifty)), bound)
    }

    fn pruned(&self, walker: &mut Walker<'_>, mut paths: Paths) -> Paths {
        if paths.iter().all(|path| path.len() <= LONGEST_PRUNED) {
            plan::prune(walker, self.monitors(walker.model()), &self.open, &mut paths, &Silent);
        }
        paths
    }

    /// Adds what the general planner needs for the transitions that these tests miss.
    fn completed(&self, walker: &mut Walker<'_>, mut paths: Paths) -> Paths {
        let outcome = |witness: &Option<&WitnessTest>| {
            witness.cloned().map_or(SearchResult::Unproved, SearchResult::Found)
        };
        let outcomes: Vec<_> = self.witnesses.iter().map(outcome).collect();
        let all = [self.given, &paths].concat();
        let monitors = self.monitors(walker.model());
        paths.extend(plan::cover(walker, monitors, &outcomes, &all, Length::Any, &Silent));
        paths
    }

    /// The circuit if that is provably best, or else the best of it and two searches.
    fn solve(&self, walker: &mut Walker<'_>) -> Solution {
        let (space, (paths, bound)) = (walker.space, self.circuit(walker));
        let mut needs_several =
            self.aim == Aim::FewestTests && bound.is_some_and(|(tests, _)| tests > 1);
        if bound == Some(self.aim.rank_of(&paths)) {
            return Solution { paths, needs_several };
        }
        let mut best = self.completed(walker, Vec::new());
        if self.open.is_clear() {
            return Solution { paths: best, needs_several };
        }
        best = self.better(best, self.completed(walker, paths));
        if let Some(chains) = chain::chains(walker, &self.open, self.aim) {
            needs_several |= chains.needs_several && space.is_exhaustive();
            let paths = self.completed(walker, chains.paths);
            best = self.better(best, self.pruned(walker, paths));
        }
        Solution { paths: best, needs_several }
    }

    /// The tests of a tour that are not among the given ones.
    fn tour(&self, walker: &mut Walker<'_>, given: &[Vec<Edge>]) -> (Paths, Tour) {
        let is_tour = |path: &Vec<Edge>| {
            let marks = path.iter().map(|edge| &walker.label(edge.label).marks[..]);
            !path.is_empty() && self.open.is_subset(&marks.flat_map(fired).collect())
        };
        if given.iter().any(is_tour) {
            return (Vec::new(), Tour { tests: 1, single_test: SingleTest::Found });
        }
        let Solution { paths: mut best, needs_several } = self.solve(walker);
        let single_test = match best.len() {
            0 | 1 => SingleTest::Found,
            _ if needs_several => SingleTest::Impossible,
            _ => SingleTest::Unknown,
        };
        let tour = Tour { tests: best.len(), single_test };
        best.retain(|path| !given.contains(path));
        (best, tour)
    }
}
