//! Tests that head for the nearest goal that is not covered, and plan anew where the implementation
//! chooses another way.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use rand::seq::SliceRandom;
use rustc_hash::FxHashMap;
use smallvec::smallvec;
use sneakpath_model::{MAX_OUTCOMES, Mark, Stimulus};

use super::Log;
use super::belief::is_goal;
use super::moves::{Moves, is_exact};
use super::ongoing::{Ongoing, Prospect};
use super::tester::Tester;
use crate::execute::simulation::Simulation;
use crate::execute::verdicts::RunError;
use crate::explore::space::{Edge, Label, Node};
use crate::{Observing, StateSpace};

/// A test begins no new plan after so many steps.
const LONGEST: usize = 100;
/// The edges that all searches together may look at.
const MAX_SEARCHED: usize = 20_000_000;
/// The nodes among which one is sought that is like a configuration which was not explored.
const MAX_COMPARED: usize = 2_000;

/// How hard to try.
#[derive(Clone, Copy)]
struct Patience {
    /// Plans for one goal.
    tries: usize,
    /// Times in a row that the implementation may leave an edge aside, before plans go round it.
    misses: usize,
    /// Random steps at the end of a test, which show where its last transition led.
    tail: usize,
    steps: usize,
}

const CHEAP: Patience = Patience { tries: 64, misses: 8, tail: 4, steps: 100_000 };
const DEAR: Patience = Patience { tries: 4, misses: 2, tail: 1, steps: 1_000 };

/// Each edge with the node that it leaves.
type Plan = Vec<(Node, Edge)>;

struct Guide<'s> {
    space: &'s StateSpace<'s>,
    patience: Patience,
    /// The nearest node for each configuration without its moments, which seldom come again exactly.
    untimed: FxHashMap<Vec<i64>, Node>,
    /// The goals still to aim at, with the plans made for each.
    open: FxHashMap<Mark, usize>,
    misses: FxHashMap<(Node, Edge), usize>,
    searched: usize,
    /// Whether a goal was given up for another reason than the implementation's choices.
    has_given_up: bool,
}

/// Stops at the first test that fails. Says whether each goal that was explored got all its tries.
pub(super) fn cover(
    space: &StateSpace<'_>,
    tester: &mut Tester<'_>,
    moves: &mut Moves,
    log: &mut Log,
) -> Result<bool, RunError> {
    let mut guide = Guide::new(space, if tester.is_dear() { DEAR } else { CHEAP });
    let (mut steps, mut has_planned, began) = (0, true, tester.work);
    while has_planned && !guide.open.is_empty() && log.mismatches.is_empty() {
        if steps >= guide.patience.steps || guide.searched >= MAX_SEARCHED || tester.is_weary(began)
        {
            return Ok(false);
        }
        let mut test = tester.begin(Observing::EachStep)?;
        has_planned = false;
        while test.is_going()
            && test.steps.len() < LONGEST
            && !test.tester.is_weary(began)
            && let Some(plan) = guide.plan(&test)
        {
            has_planned = true;
            guide.follow(plan, &mut test)?;
        }
        for _ in (0..guide.patience.tail).take_while(|_| has_planned) {
            let mut inputs = moves.inputs(&test);
            inputs.shuffle(&mut moves.rng);
            let prospect = inputs.into_iter().find_map(|input| moves.on(&mut test, input, 0));
            prospect.map_or(Ok(()), |prospect| test.send(prospect, false))?;
        }
        steps += test.steps.len();
        let ended = test.finish()?;
        log.add(tester.confirm(ended)?);
    }
    Ok(!guide.has_given_up)
}

impl<'s> Guide<'s> {
    fn new(space: &'s StateSpace<'s>, patience: Patience) -> Self {
        let (model, mut untimed) = (space.model(), FxHashMap::default());
        for node in space.nodes().filter(|_| model.wait.is_some()) {
            untimed.entry(model.untimed(&space.config(node)).to_vec()).or_insert(node);
        }
        let goals = space.labels().flat_map(|label| &label.marks).filter(|mark| is_goal(mark));
        let (open, misses) = (goals.map(|&goal| (goal, 0)).collect(), FxHashMap::default());
        Self { space, patience, untimed, open, misses, searched: 0, has_given_up: false }
    }

    fn locate(&self, config: &[i64]) -> Option<Node> {
        let alike = || self.untimed.get(self.space.model().untimed(config)).copied();
        self.space.find(config).or_else(alike)
    }

    /// The node in the same states that has the most slots in common.
    fn most_like(&mut self, config: &[i64]) -> Option<Node> {
        let (space, states) = (self.space, self.space.model().atomic_states(config));
        self.searched += space.len().min(MAX_COMPARED);
        let nodes = space.nodes().take(MAX_COMPARED).map(|node| (node, space.config(node)));
        let alike = nodes.filter(|(_, own)| space.model().atomic_states(own) == states);
        let differences = |own: &[i64]| own.iter().zip(config).filter(|(a, b)| a != b).count();
        alike.min_by_key(|(_, own)| differences(own)).map(|(node, _)| node)
    }

    /// A shortest way from any candidate to an open goal, which counts as a try at that.
    fn plan(&mut self, test: &Ongoing<'_, '_>) -> Option<Plan> {
        let (space, covered) = (self.space, &test.tester.covered);
        let nodes = test.belief.simulations().filter_map(|it| self.locate(it.config()));
        let mut queue: VecDeque<_> = nodes.collect();
        if queue.is_empty() && space.has_sampled_choices() {
            queue.extend(
                test.belief.simulations().next().and_then(|it| self.most_like(it.config())),
            );
        }
        let mut ways: FxHashMap<_, Option<(Node, Edge)>> =
            queue.iter().map(|&it| (it, None)).collect();
        while let Some(node) = queue.pop_front().filter(|_| !self.open.is_empty()) {
            for &edge in space.edges(node).unwrap_or_default() {
                self.searched += 1;
                if self.misses.get(&(node, edge)).is_some_and(|&it| it >= self.patience.misses) {
                    continue;
                }
                for mark in &space.label(edge.label).marks {
                    let Some(tries) = self.open.get_mut(mark) else { continue };
                    *tries += 1;
                    if *tries > self.patience.tries || covered.contains(mark) {
                        self.open.remove(mark);
                        continue;
                    }
                    let back = std::iter::successors(Some((node, edge)), |(from, _)| ways[from]);
                    let mut plan: Plan = back.collect();
                    plan.reverse();
                    return Some(plan);
                }
                if let Entry::Vacant(way) = ways.entry(edge.target) {
                    way.insert(Some((node, edge)));
                    queue.push_back(edge.target);
                }
            }
        }
        None
    }

    /// As far as the implementation may have gone along.
    fn follow(&mut self, plan: Plan, test: &mut Ongoing<'_, '_>) -> Result<(), RunError> {
        for (node, edge) in plan {
            let (mut is_on_course, overwhelmed) = (true, test.overwhelmed);
            for step in self.steps_along(node, edge, test) {
                let prospect = self.refitted(step, edge, test);
                self.has_given_up |= prospect.as_ref().is_some_and(|it| !is_exact(it));
                match prospect.filter(is_exact) {
                    Some(prospect) => test.send(prospect, false)?,
                    None => is_on_course = false,
                }
            }
            if test.overwhelmed > overwhelmed {
                self.has_given_up = true;
                self.misses.insert((node, edge), self.patience.misses);
            }
            if !is_on_course || !test.belief.simulations().any(|it| self.has_taken(it, edge)) {
                *self.misses.entry((node, edge)).or_default() += 1;
                break;
            }
            self.misses.remove(&(node, edge));
        }
        Ok(())
    }

    /// Where choices were sampled, a plan has other numbers than the run, so only its transitions count.
    fn has_taken(&self, after: &Simulation<'_>, edge: Edge) -> bool {
        let (model, target) = (self.space.model(), self.space.config(edge.target));
        let Label { stimulus, observation, marks } = self.space.label(edge.label);
        let is_wait = Some(stimulus.input) == model.wait;
        if self.space.has_sampled_choices() {
            let mut goals = marks.iter().filter(|mark| is_goal(mark) && !is_wait);
            return model.atomic_states(after.config()) == model.atomic_states(&target)
                && goals.all(|goal| after.effects().marks.contains(goal));
        }
        model.untimed(after.config()) == model.untimed(&target)
            && (is_wait || after.effects().observation == observation[..])
    }

    /// There, the step may also need other arguments to take those transitions.
    fn refitted<'a>(
        &self,
        step: Stimulus,
        edge: Edge,
        test: &mut Ongoing<'_, 'a>,
    ) -> Option<Prospect<'a>> {
        if !self.space.has_sampled_choices() || Some(step.input) == self.space.model().wait {
            return test.consider(step, MAX_OUTCOMES);
        }
        let others = test.belief.simulations().next()?.variants(step.input);
        let others = others.into_iter().filter(|other| *other != step);
        let steps = Vec::from_iter([step.clone()].into_iter().chain(others));
        let mut prospects = steps.into_iter().filter_map(|it| test.consider(it, MAX_OUTCOMES));
        let fits = |it: &Prospect<'_>| it.outcomes.simulations().any(|it| self.has_taken(it, edge));
        let first = prospects.next()?;
        if fits(&first) { Some(first) } else { prospects.find(fits).or(Some(first)) }
    }

    /// A wait for a timer pauses just before that may run out, and ends when it must have.
    fn steps_along(&self, node: Node, edge: Edge, test: &Ongoing<'_, '_>) -> Vec<Stimulus> {
        let (model, config) = (self.space.model(), self.space.config(node));
        let planned = &self.space.label(edge.label).stimulus;
        let ends_window = Some(planned.input) == model.wait
            && model.window(&config).is_some_and(|it| it.closes == planned.args[0]);
        let configs = test.belief.simulations().map(|it| it.config());
        let mut alike = configs.filter(|it| model.untimed(it) == model.untimed(&config));
        let Some(window) = alike.find_map(|it| model.window(it)).filter(|_| ends_window) else {
            return vec![planned.clone()];
        };
        let pause = (window.opens - 1).max(0);
        let waits = [pause, (window.closes - pause).max(1)].into_iter().filter(|&ms| ms > 0);
        waits.map(|ms| Stimulus { input: planned.input, args: smallvec![ms] }).collect()
    }
}
