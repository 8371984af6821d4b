//! A seeded supply of tests, for implementations whose steps are cheap. The short suite
//! aims at the model's own mutants; these find the mistakes that no mutant of the model resembles.

mod dead_ends;
pub(crate) mod odds;
mod position;
mod swarm;
mod values;

use std::hash::BuildHasher;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::{FxBuildHasher, FxHashSet};
use sneakpath_model::Stimulus;
pub(crate) use swarm::Swarm;
pub(crate) use values::{Values, log_uniform};

use self::odds::GROWTH;
use super::complete::strongest_within;
use crate::explore::space::{FaultTrace, Node, StateSpace};
use crate::mealy::complete::Guarantee;
use crate::suite::{Observing, Test};

/// Walks are at least `1 << FIRST_OCTAVE` steps long, and shorter than `2 << LAST_OCTAVE`.
const FIRST_OCTAVE: usize = 2;
const LAST_OCTAVE: usize = 16;
/// A reset makes a new object, and may load modules or start a server. So a test is taken to cost
/// this many steps more than it has.
const RESET_STEPS: usize = 24;
/// A complete suite may cost this fraction of the steps.
const COMPLETE_SHARE: usize = 2;
/// Past this, making a complete suite would take the time that running it should.
const MAX_COMPLETE_STEPS: usize = 500_000;
/// After so many walks in a row that were sent before, the model is taken to have no others.
const MAX_REPEATS: usize = 1_000;

pub(crate) struct DeepTests<'s> {
    space: &'s StateSpace<'s>,
    short_suite: &'s [Test],
    swarm: Swarm<'s>,
    rng: ChaCha8Rng,
    /// The tests of a complete suite that are still to come, and what passing them all shows.
    complete: Vec<Test>,
    guarantee: Option<Guarantee>,
    complete_cost: usize,
    /// What the walks of each power of two in length have cost. Each gets as much.
    octaves: [usize; LAST_OCTAVE + 1],
    /// A hash of each walk so far.
    walked: FxHashSet<u64>,
    steps: usize,
}

impl Iterator for DeepTests<'_> {
    type Item = Test;

    /// Complete tests and walks take turns, so that both have run when the time ends early.
    fn next(&mut self) -> Option<Test> {
        let is_due = self.complete_cost < self.octaves.iter().sum() && !self.complete.is_empty();
        let walk = if is_due { None } else { self.new_walk() };
        let test = walk.or_else(|| {
            self.complete.pop().inspect(|test| self.complete_cost += test.cost() + RESET_STEPS)
        })?;
        self.steps += test.cost();
        Some(test)
    }
}

impl<'s> DeepTests<'s> {
    /// About `steps` of them will be run. With a `longest_wait`, time is real and dear.
    pub fn new(
        space: &'s StateSpace<'s>,
        short_suite: &'s [Test],
        seed: u64,
        steps: usize,
        longest_wait: Option<i64>,
    ) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let waits_are_cheap = longest_wait.is_none() || space.model().wait.is_none();
        let room = (steps / COMPLETE_SHARE).min(MAX_COMPLETE_STEPS);
        let strongest = waits_are_cheap.then(|| strongest_within(space, room, RESET_STEPS, seed));
        let (mut complete, guarantee) = strongest.flatten().unwrap_or_default();
        complete.shuffle(&mut rng);
        Self {
            space,
            short_suite,
            swarm: Swarm::new(space, rng.random(), longest_wait),
            rng,
            complete,
            guarantee,
            complete_cost: 0,
            octaves: [0; LAST_OCTAVE + 1],
            walked: FxHashSet::default(),
            steps: 0,
        }
    }

    /// What passing all the tests so far shows.
    pub fn guarantee(&self) -> Option<Guarantee> {
        self.guarantee.clone().filter(|_| self.complete.is_empty())
    }

    /// The first error in the model that a walk came upon, and went round.
    pub fn fault(&self) -> Option<&FaultTrace> {
        self.swarm.fault()
    }

    /// Nothing, once walks only repeat earlier ones.
    fn new_walk(&mut self) -> Option<Test> {
        (0..MAX_REPEATS).find_map(|repeats| {
            // Where all short walks are known, longer ones come sooner.
            let walk = self.walk(self.steps + GROWTH * repeats);
            let key = FxBuildHasher.hash_one((&walk.steps, walk.observing));
            (!walk.steps.is_empty() && self.walked.insert(key)).then_some(walk)
        })
    }

    fn walk(&mut self, steps_before: usize) -> Test {
        let affordable = (steps_before / GROWTH).max(1).ilog2() as usize;
        let octaves =
            FIRST_OCTAVE..=affordable.saturating_sub(1).clamp(FIRST_OCTAVE + 1, LAST_OCTAVE);
        let octave = octaves.min_by_key(|&it| self.octaves[it]).unwrap_or(FIRST_OCTAVE);
        let length = self.rng.random_range(1 << octave..2 << octave);
        let opening = self.opening(length.max(steps_before / GROWTH));
        let steps = self.swarm.walk(&opening, length);
        // One that ends early still counts, or a model with only short runs would get only tries at long ones.
        self.octaves[octave] += steps.len().max(length / 8) + RESET_STEPS;
        let observing =
            if self.rng.random_ratio(1, 3) { Observing::AtEnd } else { Observing::EachStep };
        Test { observing, ..Test::new(steps) }
    }

    /// Chance alone seldom gets past a PIN or a counter, so half the walks start behind one.
    fn opening(&mut self, most: usize) -> Vec<Stimulus> {
        match self.rng.random_range(0..4) {
            0 => {
                let steps = self.short_suite.choose(&mut self.rng).map_or(&[][..], |it| &it.steps);
                steps[..self.rng.random_range(0..=steps.len().min(most))].to_vec()
            }
            1 => {
                let node = Node::new(self.rng.random_range(0..self.space.len()));
                let is_near = self.space.depth(node) as usize <= most;
                if is_near { self.space.stimuli_to(node) } else { Vec::new() }
            }
            _ => Vec::new(),
        }
    }
}
