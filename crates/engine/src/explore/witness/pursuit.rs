//! Finds a killing test that lies too deep for a breadth-first search: best first, by the distance
//! to a configuration in which the mutant parts from the model. It proves nothing.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;
use sneakpath_model::Distance;

use super::aim::{Aim, aims};
use super::{SearchResult, Seed, WitnessTest, completion};
use crate::explore::monitor::{Monitor, Phase};
use crate::explore::space::{Edge, Node, Walker};

/// A search that comes no closer in this many nodes gives up.
const PATIENCE: usize = 1000;
/// So does one in which the mutant has strayed this often, and never showed.
const STRAYINGS: usize = 8;
/// The search for a way to show a mutant that has strayed.
const COMPLETION_STEPS: usize = 500;
/// The explored nodes to start from, where no way from the start is found.
const STARTS: usize = 256;
/// Less than any difference in data.
const IN_ANOTHER_STATE: f64 = 0.5;

/// `OutOfBudget` if more steps might help.
pub(super) fn pursue(
    walker: &mut Walker<'_>,
    monitor: &Monitor<'_>,
    seeds: &[Seed],
    limit: usize,
) -> SearchResult {
    let aims = monitor.patch().map_or_else(Vec::new, |patch| aims(walker.model(), patch));
    let spread = seeds.iter().rev().step_by(seeds.len().div_ceil(STARTS).max(1));
    let explored: Vec<_> = spread.map(|&(node, _)| node).collect();
    let mut outcome = SearchResult::Unproved;
    for aim in &aims {
        let distance = Distance::to(walker.model(), &aim.condition);
        for starts in [&[Node::START][..], &explored] {
            let (reached, queue, seen) = Default::default();
            let pursuit = Pursuit { monitor, aim, distance: &distance, reached, queue, seen };
            match pursuit.run(walker, starts, limit / aims.len() / 2) {
                SearchResult::Unproved => {}
                SearchResult::OutOfBudget => outcome = SearchResult::OutOfBudget,
                found => return found,
            }
        }
    }
    outcome
}

struct Pursuit<'a> {
    monitor: &'a Monitor<'a>,
    aim: &'a Aim,
    distance: &'a Distance,
    /// Each node, with the place of the one before it and the edge from there.
    reached: Vec<(Node, Option<(usize, Edge)>)>,
    /// The bits of a distance sort as it does. Among equals the oldest goes first.
    queue: BinaryHeap<Reverse<(u64, usize)>>,
    seen: FxHashSet<Node>,
}

impl Pursuit<'_> {
    fn reach(&mut self, walker: &mut Walker<'_>, node: Node, from: Option<(usize, Edge)>) {
        if self.seen.insert(node) {
            let is_elsewhere = self.aim.state.is_some_and(|state| !walker.is_active(state, node));
            let distance = walker.distance(self.distance, node)
                + if is_elsewhere { IN_ANOTHER_STATE } else { 0.0 };
            self.queue.push(Reverse((distance.to_bits(), self.reached.len())));
            self.reached.push((node, from));
        }
    }

    fn run(mut self, walker: &mut Walker<'_>, starts: &[Node], limit: usize) -> SearchResult {
        starts.iter().rev().for_each(|&start| self.reach(walker, start, None));
        let (mut closest, mut stalled, mut strayings, mut work) = (u64::MAX, 0, 0, 0);
        let (mut edges, cue) = (Vec::new(), self.monitor.cue());
        while let Some(Reverse((distance, at))) = self.queue.pop() {
            stalled = if distance < closest { 0 } else { stalled + 1 };
            closest = closest.min(distance);
            if stalled > PATIENCE || strayings > STRAYINGS {
                break;
            } else if work > limit {
                return SearchResult::OutOfBudget;
            }
            let node = self.reached[at].0;
            walker.moves(node, None, None, &mut edges);
            work += edges.len() + 1;
            edges.iter().for_each(|&edge| self.reach(walker, edge.target, Some((at, edge))));
            let cued = edges.iter().map(|edge| walker.label(edge.label));
            let mut inputs: Vec<_> =
                cued.filter(|it| it.marks.contains(&cue)).map(|it| it.stimulus.input).collect();
            inputs.dedup();
            for input in inputs {
                self.monitor.moves(walker, (node, Phase::Idle), Some(input), &mut edges);
                work += edges.len();
                let parting = edges.iter().find_map(|&edge| {
                    let phase = self.monitor.advance(walker, Phase::Idle, node, edge);
                    matches!(phase, Phase::Met | Phase::Astray(_)).then_some((edge, phase))
                });
                if let Some((edge, phase)) = parting {
                    if let Some(witness) = self.confirm(walker, at, edge, phase) {
                        return SearchResult::Found(witness);
                    }
                    // On the way there, a mutant may stray to no effect as often as it likes.
                    strayings += usize::from(distance == 0);
                    work += COMPLETION_STEPS;
                }
            }
        }
        SearchResult::Unproved
    }

    /// The mutant may have strayed earlier too, so the whole test is run.
    fn confirm(
        &self,
        walker: &mut Walker<'_>,
        mut at: usize,
        edge: Edge,
        phase: Phase,
    ) -> Option<WitnessTest> {
        let rest = match phase {
            Phase::Met => Vec::new(),
            _ => completion(walker, self.monitor, (edge.target, phase), COMPLETION_STEPS)?,
        };
        let mut back = vec![edge];
        while let Some((before, edge)) = self.reached[at].1 {
            back.push(edge);
            at = before;
        }
        let mut path = walker.space.route(self.reached[at].0);
        path.extend(back.into_iter().rev().chain(rest));
        let length = self.monitor.met_after(walker, &path)?;
        Some(WitnessTest { node: Node::START, steps: walker.stimuli(&path[..length]) })
    }
}
