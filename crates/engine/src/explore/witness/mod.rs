//! Searches the product of the model and one monitor: for a shortest test that meets the monitor,
//! or for a proof that there is none.

mod aim;
mod pursuit;

use rustc_hash::{FxHashMap, FxHashSet};
use sneakpath_model::{InputId, Mark, Stimulus};

use super::monitor::{Monitor, Phase};
use super::space::{Edge, Node, StateSpace, Walker};
use super::structure::Reachable;
use crate::explore::parallel::map_with_walker;
use crate::progress::{Progress, Silent};

/// Most monitors are met within this many steps. The rest share what is left of the budget.
const FIRST_TRY: usize = 4096;
const LEAST_TRY: usize = 256;
/// The most steps of a search that heads for where one mutant differs.
const LONGEST_PURSUIT: usize = 16 * FIRST_TRY;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum SearchResult {
    Found(WitnessTest),
    /// Proved: no test meets the monitor.
    Impossible,
    /// Proved: no test is sure to show the mutant. But some lead it to where the model does not
    /// say what happens, so it is not known to be equivalent.
    Unspecified,
    /// The search ended, but it rested on sampled arguments or on a partial exploration.
    Unproved,
    OutOfBudget,
}

impl SearchResult {
    pub fn witness(&self) -> Option<&WitnessTest> {
        match self {
            Self::Found(witness) => Some(witness),
            _ => None,
        }
    }
}

/// A test: the shortest route to a node, and then some steps.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct WitnessTest {
    pub node: Node,
    pub steps: Vec<Stimulus>,
}

impl WitnessTest {
    pub fn path(&self, walker: &mut Walker<'_>) -> Vec<Edge> {
        let mut path = walker.space.route(self.node);
        path.extend(walker.follow(self.node, &self.steps));
        path
    }

    pub fn stimuli(&self, space: &StateSpace<'_>) -> Vec<Stimulus> {
        let mut stimuli = space.stimuli_to(self.node);
        stimuli.extend_from_slice(&self.steps);
        stimuli
    }
}

/// Searches for every monitor, on all workers.
pub(crate) fn search_all(
    space: &StateSpace<'_>,
    monitors: &[Monitor<'_>],
    progress: &dyn Progress,
) -> Vec<SearchResult> {
    let (walker, reachable) = (Walker::new(space), Reachable::of(space.model()));
    let seeds = seeds_by_cue(space, monitors);
    // Where no proof can come of it, a long search is seldom worth its time.
    let budget = space.budget().search_steps() / if space.is_exhaustive() { 1 } else { 4 };
    let mut outcomes = vec![SearchResult::OutOfBudget; monitors.len()];
    let longest = space.budget().product_steps(space.len(), space.edge_count());
    for (stage, most) in [("searching", FIRST_TRY), ("searching deeper", longest)] {
        let open: Vec<_> =
            (0..monitors.len()).filter(|&at| outcomes[at] == SearchResult::OutOfBudget).collect();
        let limit = (budget / open.len().max(1)).clamp(LEAST_TRY, most);
        progress.begin(stage, Some(open.len() as u64));
        let found = map_with_walker(&walker, &open, progress, |walker, &at| {
            let cue = monitors[at].cue();
            match reachable.may_leave(cue) {
                true => search(walker, &monitors[at], &seeds[&cue], limit),
                false => SearchResult::Impossible,
            }
        });
        for (at, outcome) in open.into_iter().zip(found) {
            outcomes[at] = outcome;
        }
    }
    for (monitor, outcome) in monitors.iter().zip(&mut outcomes) {
        if matches!(outcome, SearchResult::Unproved | SearchResult::OutOfBudget)
            && let Some(proof) = space.timeless().and_then(|it| monitor.ruled_out_by(it))
        {
            *outcome = proof;
        }
    }
    pursue_open(&walker, monitors, &seeds, &mut outcomes, progress);
    outcomes
}

/// One short search for each monitor that would only be nice to meet.
pub(crate) fn search_briefly(
    space: &StateSpace<'_>,
    monitors: &[Monitor<'_>],
) -> Vec<SearchResult> {
    if monitors.is_empty() {
        return Vec::new();
    }
    let seeds = seeds_by_cue(space, monitors);
    let limit = (space.budget().search_steps() / 16 / monitors.len()).clamp(LEAST_TRY, FIRST_TRY);
    map_with_walker(&Walker::new(space), monitors, &Silent, |walker, monitor| {
        search(walker, monitor, &seeds[&monitor.cue()], limit)
    })
}

/// Heads for the mutants whose search was cut short. Those that are soon settled leave their share
/// of the steps to a second round.
fn pursue_open(
    walker: &Walker<'_>,
    monitors: &[Monitor<'_>],
    seeds: &FxHashMap<Mark, Vec<Seed>>,
    outcomes: &mut [SearchResult],
    progress: &dyn Progress,
) {
    let is_open = |&at: &usize| match outcomes[at] {
        SearchResult::OutOfBudget => true,
        SearchResult::Unproved => walker.space.is_cut_short(),
        _ => false,
    };
    let mut open: Vec<_> = (0..monitors.len()).filter(is_open).collect();
    for _ in 0..2 {
        if open.is_empty() {
            return;
        }
        let share = walker.space.budget().pursuit_steps() / open.len();
        progress.begin("heading for mutants", Some(open.len() as u64));
        let limit = share.clamp(LEAST_TRY, LONGEST_PURSUIT);
        let found = map_with_walker(walker, &open, progress, |walker, &at| {
            pursuit::pursue(walker, &monitors[at], &seeds[&monitors[at].cue()], limit)
        });
        for (at, outcome) in std::mem::take(&mut open).into_iter().zip(found) {
            match outcome {
                SearchResult::Found(_) => outcomes[at] = outcome,
                SearchResult::OutOfBudget => open.push(at),
                _ => {}
            }
        }
    }
}

/// A node, and an input on which the model leaves some cue there.
type Seed = (Node, InputId);

/// The seeds of each monitor's cue, nearest to the start first.
fn seeds_by_cue(space: &StateSpace<'_>, monitors: &[Monitor<'_>]) -> FxHashMap<Mark, Vec<Seed>> {
    let mut seeds: FxHashMap<_, Vec<Seed>> =
        monitors.iter().map(|each| (each.cue(), Vec::new())).collect();
    let mut nodes: Vec<_> = space.nodes().collect();
    nodes.sort_by_key(|&node| space.depth(node));
    for node in nodes {
        for label in space.edges(node).into_iter().flatten().map(|edge| space.label(edge.label)) {
            let seed = (node, label.stimulus.input);
            for mark in label.marks.iter().filter(|mark| !matches!(mark, Mark::Clause(_))) {
                if let Some(seeds) = seeds.get_mut(mark).filter(|seeds| seeds.last() != Some(&seed))
                {
                    seeds.push(seed);
                }
            }
        }
    }
    seeds
}

/// Starts wherever the cue can occur, as if the monitor had slept until then, and follows it only
/// while it is awake. That covers every run of the product, so it is a sound proof; but a mutant
/// may have strayed on the way to the seed, so a test found like this has to be confirmed, and so
/// has a step of which the model says nothing.
fn search(
    walker: &mut Walker<'_>,
    monitor: &Monitor<'_>,
    seeds: &[Seed],
    limit: usize,
) -> SearchResult {
    (walker.exact, walker.unspecified) = (walker.space.is_exhaustive(), false);
    let start = monitor.start(walker);
    if start == Phase::Lost {
        return in_vain(walker);
    }
    // What the reset meets is possible, even if there is no step to make a test of it.
    walker.exact &= start != Phase::Met;
    let from_start = (start != Phase::Idle).then_some((Node::START, start));
    let witness = match Search::new(monitor, false, from_start).run(walker, seeds, limit) {
        Ok(found) => found.witness(walker),
        Err(SearchResult::Unspecified) => {
            walker.unspecified = false;
            let search = Search::new(monitor, true, Some((Node::START, start)));
            return match search.run(walker, &[], limit) {
                Err(SearchResult::Impossible) => SearchResult::Impossible,
                _ => SearchResult::Unspecified,
            };
        }
        Err(outcome) => return outcome,
    };
    let path = witness.path(walker);
    if monitor.met_after(walker, &path) == Some(path.len()) {
        return SearchResult::Found(witness);
    }
    (walker.exact, walker.unspecified) = (true, false);
    let found = Search::new(monitor, true, Some((Node::START, start))).run(walker, &[], limit);
    found.map_or_else(|outcome| outcome, |found| SearchResult::Found(found.witness(walker)))
}

/// Of a search that came to its end with no test.
fn in_vain(walker: &Walker<'_>) -> SearchResult {
    match (walker.exact, walker.unspecified) {
        (true, false) => SearchResult::Impossible,
        (true, true) => SearchResult::Unspecified,
        (false, _) => SearchResult::Unproved,
    }
}

/// The fewest further steps that meet a monitor which is already awake.
pub(crate) fn completion(
    walker: &mut Walker<'_>,
    monitor: &Monitor<'_>,
    from: (Node, Phase),
    limit: usize,
) -> Option<Vec<Edge>> {
    Search::new(monitor, false, Some(from)).run(walker, &[], limit).ok().map(|found| found.edges)
}

struct Found {
    node: Node,
    edges: Vec<Edge>,
}

impl Found {
    fn witness(self, walker: &Walker<'_>) -> WitnessTest {
        WitnessTest { node: self.node, steps: walker.stimuli(&self.edges) }
    }
}

/// A state of the product.
#[derive(Clone, Copy)]
struct Entry {
    node: Node,
    phase: Phase,
    depth: u32,
    /// The entry before, and the edge from it.
    from: Option<(usize, Edge)>,
    /// A seed is left by this input only.
    only: Option<InputId>,
}

/// Breadth first, with each seed joining in when the search has come to its depth.
struct Search<'a> {
    monitor: &'a Monitor<'a>,
    follows_idle: bool,
    entries: Vec<Entry>,
    queue: std::collections::VecDeque<usize>,
    seen: FxHashSet<(Node, Phase)>,
}

impl<'a> Search<'a> {
    fn new(monitor: &'a Monitor<'a>, follows_idle: bool, origin: Option<(Node, Phase)>) -> Self {
        let entry = |(node, phase)| Entry { node, phase, depth: 0, from: None, only: None };
        let entries = Vec::from_iter(origin.map(entry));
        Self {
            monitor,
            follows_idle,
            queue: (0..entries.len()).collect(),
            entries,
            seen: origin.into_iter().collect(),
        }
    }

    fn run(
        mut self,
        walker: &mut Walker<'_>,
        mut seeds: &[Seed],
        limit: usize,
    ) -> Result<Found, SearchResult> {
        let (mut edges, mut work) = (Vec::new(), 0);
        while let Some(at) = self.next(walker.space, &mut seeds) {
            let Entry { node, phase, depth, only, .. } = self.entries[at];
            if work > limit {
                return Err(SearchResult::OutOfBudget);
            }
            // The seeds stand for the runs that let the monitor start afresh.
            let onward =
                self.monitor.only_input(walker.model(), phase).filter(|_| !self.follows_idle);
            let only = only.or(onward);
            self.monitor.moves(walker, (node, phase), only, &mut edges);
            work += edges.len() + 1;
            for &edge in &edges {
                match self.monitor.advance(walker, phase, node, edge) {
                    Phase::Met => return Ok(self.trace_back(at, edge)),
                    Phase::Lost => {}
                    Phase::Idle if !self.follows_idle => {}
                    phase if self.seen.insert((edge.target, phase)) => {
                        let (node, from) = (edge.target, Some((at, edge)));
                        self.queue.push_back(self.entries.len());
                        self.entries.push(Entry {
                            node,
                            phase,
                            depth: depth + 1,
                            from,
                            only: None,
                        });
                    }
                    _ => {}
                }
            }
        }
        Err(in_vain(walker))
    }

    /// The shallower of the next queued entry and the next seed.
    fn next(&mut self, space: &StateSpace<'_>, seeds: &mut &[Seed]) -> Option<usize> {
        let queued = self.queue.front().map_or(u32::MAX, |&at| self.entries[at].depth);
        let Some(&(node, input)) = seeds.first().filter(|(node, _)| space.depth(*node) < queued)
        else {
            return self.queue.pop_front();
        };
        *seeds = &seeds[1..];
        self.entries.push(Entry {
            node,
            phase: Phase::Idle,
            depth: space.depth(node),
            from: None,
            only: Some(input),
        });
        Some(self.entries.len() - 1)
    }

    fn trace_back(&self, mut at: usize, last: Edge) -> Found {
        let mut edges = vec![last];
        while let Some((before, edge)) = self.entries[at].from {
            edges.push(edge);
            at = before;
        }
        edges.reverse();
        Found { node: self.entries[at].node, edges }
    }
}
