//! Candidate tests for a search whose oracle is outside the engine: the one for tests that kill
//! mutants of code. The model allows every step of each.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;
use sneakpath_model::{InputId, Stimulus};

use super::deep::Swarm;
use crate::explore::space::{Edge, Node, StateSpace, Walker};
use crate::shorten::{by_runs_of_waits, halvings, replaced};
use crate::suite::Test;

/// Long tests cost least for each step, and are shrunk afterwards.
const SWEEP_STEPS: usize = 100;
const LONGEST_WALK: usize = 400;
/// Of each size, so that shrinking a long test stays affordable.
const CUTS_TRIED: usize = 12;

/// A seeded source of tests, which remembers the edges that it has swept.
pub struct CandidateTests<'s> {
    space: &'s StateSpace<'s>,
    rng: ChaCha8Rng,
    swarm: Swarm<'s>,
    /// The nodes that may have edges which no sweep has taken, the next one last.
    unswept: Vec<Node>,
    untaken: FxHashMap<Node, Vec<Edge>>,
}

impl<'s> CandidateTests<'s> {
    pub fn new(space: &'s StateSpace<'s>, seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut unswept: Vec<_> = space.nodes().collect();
        unswept.shuffle(&mut rng);
        let swarm = Swarm::new(space, rng.random(), None);
        Self { space, rng, swarm, unswept, untaken: FxHashMap::default() }
    }

    /// The steps that mutants may run in one search, all together.
    pub fn budget(&self) -> usize {
        self.space.budget().steps()
    }

    /// Tests of about so many steps in all, over explored edges that no earlier sweep took.
    pub fn sweep(&mut self, steps: usize) -> Vec<Test> {
        let walker = Walker::new(self.space);
        gather(steps, || {
            let (mut node, first) = loop {
                let node = *self.unswept.last()?;
                match self.take_edge(node) {
                    Some(edge) => break (node, edge),
                    None => self.unswept.pop(),
                };
            };
            let (mut path, mut next, mut idle) = (self.space.route(node), Some(first), 0);
            let end = path.len() + SWEEP_STEPS;
            // A few steps over old edges may find new ones, and show what the last one did.
            while let Some(edge) = next.filter(|_| path.len() < end && idle < 4) {
                path.push(edge);
                node = edge.target;
                let fresh = self.take_edge(node);
                idle = if fresh.is_some() { 0 } else { idle + 1 };
                next = fresh.or_else(|| self.space.edges(node)?.choose(&mut self.rng).copied());
            }
            Some(Test::new(walker.stimuli(&path)))
        })
    }

    fn take_edge(&mut self, node: Node) -> Option<Edge> {
        let edges = self.untaken.entry(node).or_insert_with(|| {
            let mut edges = self.space.edges(node).unwrap_or_default().to_vec();
            edges.shuffle(&mut self.rng);
            edges.sort_by_key(|edge| edge.target == node);
            edges
        });
        edges.pop()
    }

    /// Random walks, with arguments from their whole ranges.
    pub fn walks(&mut self, steps: usize) -> Vec<Test> {
        gather(steps, || {
            let length = self.rng.random_range(1..=LONGEST_WALK.min(steps / 4 + 1));
            Some(Test::new(self.swarm.walk(&[], length)))
        })
    }

    /// Tests like the leads: a beginning of one, a few steps of chance, and more of a lead.
    pub fn variations(&mut self, leads: &[Test], steps: usize) -> Vec<Test> {
        gather(steps, || {
            let lead = &leads.choose(&mut self.rng)?.steps;
            let (kept, added) =
                (self.rng.random_range(0..=lead.len()), self.rng.random_range(1..20));
            let mut steps = self.swarm.walk(&lead[..kept], added);
            steps.extend_from_slice(&lead[self.rng.random_range(kept..=lead.len())..]);
            Some(Test::new(self.allowed(&steps)))
        })
    }

    /// Walks with another walk between their steps, on a second instance.
    pub fn pairs(&mut self, steps: usize) -> Vec<Test> {
        gather(steps, || {
            let (own, other) = (self.swarm.walk(&[], 30), self.swarm.walk(&[], 30));
            let mut places: Vec<_> =
                other.iter().map(|_| self.rng.random_range(0..own.len().max(1))).collect();
            places.sort_unstable();
            Some(Test { asides: places.into_iter().zip(other).collect(), ..Test::new(own) })
        })
    }

    /// Without the steps that the model does not allow.
    fn allowed(&self, steps: &[Stimulus]) -> Vec<Stimulus> {
        let (mut walker, mut node) = (Walker::new(self.space), Node::START);
        steps
            .iter()
            .filter(|step| walker.step(node, step).map(|edge| node = edge.target).is_some())
            .cloned()
            .collect()
    }

    /// Shorter tests that may do what this one does.
    pub fn shrinks(&mut self, test: &Test) -> Vec<Test> {
        let mut shorter = Vec::new();
        if test.asides.is_empty() {
            let mut walker = Walker::new(self.space);
            let path = walker.follow(Node::START, &test.steps);
            for kept in halvings(path.len()).filter(|&kept| kept < path.len()) {
                let node = path[path.len() - kept - 1].target;
                if node.index() < self.space.len() {
                    let route = self.space.stimuli_to(node);
                    shorter.push(Test::new(replaced(&test.steps, 0..path.len() - kept, &route)));
                }
            }
            if let Some(wait) = walker.model().wait {
                shorter.extend(joined_waits(&test.steps, wait).map(Test::new));
            }
        }
        let all: Vec<_> = test.interleaved().collect();
        for size in halvings(all.len() - 1) {
            let starts = Vec::from_iter((0..all.len() - size).step_by(size.div_ceil(2)));
            for &start in starts.sample(&mut self.rng, CUTS_TRIED) {
                let left = all[..start].iter().chain(&all[start + size..]);
                shorter.push(Test::of_interleaved(
                    left.map(|&(is_aside, step)| (is_aside, step.clone())),
                ));
            }
        }
        let is_allowed = |steps: &[Stimulus]| {
            Walker::new(self.space).follow(Node::START, steps).len() == steps.len()
        };
        shorter.retain(|each| {
            let asides: Vec<_> = each.asides.iter().map(|(_, step)| step.clone()).collect();
            each.cost() < test.cost() && is_allowed(&each.steps) && is_allowed(&asides)
        });
        shorter
    }
}

fn gather(steps: usize, mut next: impl FnMut() -> Option<Test>) -> Vec<Test> {
    let (mut tests, mut spent) = (Vec::new(), 0);
    while let Some(test) = (spent < steps).then(&mut next).flatten() {
        spent += test.cost() + 1;
        tests.extend(Some(test).filter(|test| !test.steps.is_empty()));
    }
    tests
}

fn joined_waits(steps: &[Stimulus], wait: InputId) -> Option<Vec<Stimulus>> {
    let join = |run: &[Stimulus]| {
        let mut joined = run[0].clone();
        for later in &run[1..] {
            joined.args[0] = joined.args[0].checked_add(later.args[0])?;
        }
        Some(joined)
    };
    by_runs_of_waits(steps, wait).map(join).collect()
}
