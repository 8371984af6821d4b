//! Strecker's pool of tests (2012, Algorithm 1), and the suites that she draws from it.
//! An event is an input. One run of a test serves all of its prefixes.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashSet;
use sneakpath_model::InputId;

use super::pool::adequate_suites;
use super::random::random_step;
use crate::explore::space::{Edge, StateSpace, Walker};
use crate::suite::Test;

const SHORTEST: usize = 2;

/// Sequences of events, of whose prefixes suites are made.
pub struct EventPool {
    pub tests: Vec<Test>,
    /// For each test, the steps that only make its first event available.
    reaching: Vec<usize>,
}

/// Prefixes of one length, which have every event that the pool has at that length.
pub struct EventSuite {
    /// In events, after the reaching ones.
    pub length: usize,
    /// A test of the pool, and how many of its steps are taken.
    pub prefixes: Vec<(usize, usize)>,
}

impl EventPool {
    /// In each round, one test of `length` events starts at each event.
    pub fn new(space: &StateSpace<'_>, rounds: usize, length: usize, seed: u64) -> Self {
        let (mut walker, mut rng) = (Walker::new(space), ChaCha8Rng::seed_from_u64(seed));
        let mut events: Vec<_> = space.model().sendable().collect();
        let start = |&event: &InputId| {
            let is_it = |edge: &Edge| space.label(edge.label).stimulus.input == event;
            let offers = |&node: &_| space.edges(node).is_some_and(|edges| edges.iter().any(is_it));
            Some((event, space.nodes().filter(offers).min_by_key(|&node| space.depth(node))?))
        };
        let starts: Vec<_> = events.iter().filter_map(start).collect();
        let (mut tests, mut reaching, mut given) = (Vec::new(), Vec::new(), FxHashSet::default());
        for &(first, mut node) in starts.iter().cycle().take(rounds * starts.len()) {
            let (mut path, mut prefix) = (space.route(node), Vec::new());
            reaching.push(path.len());
            while prefix.len() < length {
                events.shuffle(&mut rng);
                events.sort_by_cached_key(|&it| given.contains(&[&prefix[..], &[it]].concat()));
                let choices = if prefix.is_empty() { &[first] } else { &events[..] };
                let step = |&it: &_| Some((it, random_step(&mut walker, node, it, &mut rng)?));
                let Some((event, edge)) = choices.iter().find_map(step) else { break };
                node = edge.target;
                path.push(edge);
                prefix.push(event);
                given.insert(prefix.clone());
            }
            tests.push(Test::new(walker.stimuli(&path)));
        }
        Self { tests, reaching }
    }

    /// Each has a random length. There are none if no event can follow another.
    pub fn suites(&self, seed: u64) -> impl Iterator<Item = EventSuite> {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let events = |test: usize| self.tests[test].steps.len() - self.reaching[test];
        let longest = (0..self.tests.len()).map(events).max().filter(|&it| it >= SHORTEST);
        std::iter::from_fn(move || {
            let length = rng.random_range(SHORTEST..=longest?);
            let bucket = (0..self.tests.len()).filter(|&test| events(test) >= length);
            let bucket: Vec<_> = bucket.map(|test| (test, self.reaching[test] + length)).collect();
            let inputs = |&(test, steps): &(usize, usize)| {
                self.tests[test].steps[..steps].iter().map(|step| step.input.index()).collect()
            };
            let gains: Vec<_> = bucket.iter().map(inputs).collect();
            let chosen = adequate_suites(&gains, rng.random()).nth(1)?;
            Some(EventSuite { length, prefixes: chosen.into_iter().map(|it| bucket[it]).collect() })
        })
    }
}
