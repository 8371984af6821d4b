//! Sequences as goals: of inputs, of transitions, prime paths and round trips.

use std::collections::VecDeque;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use sneakpath_model::StateKind;

use super::walks::{Shape, Walks};
use super::{Part, Trips};
use crate::explore::control_graph::Control;
use crate::explore::monitor::{Manner, Monitor, Track, Trail};
use crate::explore::space::StateSpace;
use crate::explore::witness;
use crate::explore::witness::SearchResult;
use crate::generate::goal::Goals;
use crate::progress::Silent;

/// A long path keeps its monitor awake for long, so fewer are listed than other goals.
const GOALS_PER_PATH: usize = 16;

struct Inputs {
    all: Vec<u32>,
    length: usize,
}

impl Shape for Inputs {
    fn successors(&self, path: &[u32]) -> &[u32] {
        if path.len() < self.length { &self.all } else { &[] }
    }

    fn is_wanted(&self, path: &[u32]) -> bool {
        path.len() == self.length
    }
}

pub(super) fn inputs(space: &StateSpace<'_>, length: usize, goals: &mut Goals<'_>) {
    let shape = Inputs { all: (0..space.model().inputs.len() as u32).collect(), length };
    let walks = Walks::of(&shape, &shape.all, space.budget().mutants(), space.budget());
    goals.admit_unlisted(walks.listed.len(), walks.counted, walks.is_all, "sequences of inputs");
    add_each(&Track::Inputs, walks.listed, Manner::Direct, goals);
}

fn onward<'c>(control: &'c Control, path: &[u32]) -> &'c [u32] {
    &control.leaving[control.hop(path[path.len() - 1]).to as usize]
}

struct Consecutive<'c>(&'c Control, usize);

impl Shape for Consecutive<'_> {
    fn successors(&self, path: &[u32]) -> &[u32] {
        if path.len() < self.1 { onward(self.0, path) } else { &[] }
    }

    fn is_wanted(&self, path: &[u32]) -> bool {
        path.len() == self.1
    }
}

pub(super) fn transitions(space: &StateSpace<'_>, length: usize, goals: &mut Goals<'_>) {
    let control = control_for(space, goals);
    let (shape, budget) = (Consecutive(&control, length), space.budget());
    let walks = Walks::of(&shape, &all_hops(&control), budget.mutants(), budget);
    goals.admit_unlisted(walks.listed.len(), walks.counted, walks.is_all, "paths of that length");
    add_each(&Track::Hops(control), walks.listed, Manner::Direct, goals);
}

/// Ammann and Offutt's prime paths, over hops so that parallel transitions make different paths.
struct Prime<'c>(&'c Control);

impl Prime<'_> {
    fn ends(&self, path: &[u32]) -> (u32, u32) {
        (self.0.hop(path[0]).from, self.0.hop(path[path.len() - 1]).to)
    }
}

impl Shape for Prime<'_> {
    fn successors(&self, path: &[u32]) -> &[u32] {
        let (first, last) = self.ends(path);
        if first == last { &[] } else { onward(self.0, path) }
    }

    fn admits(&self, path: &[u32], next: u32) -> bool {
        let to = self.0.hop(next).to;
        path.iter().all(|&id| self.0.hop(id).to != to)
    }

    fn is_wanted(&self, path: &[u32]) -> bool {
        let (first, last) = self.ends(path);
        let can_precede = |&before: &u32| {
            let from = self.0.hop(before).from;
            path.iter().all(|&id| self.0.hop(id).from != from)
        };
        first == last
            || !onward(self.0, path).iter().any(|&next| self.admits(path, next))
                && !self.0.arriving[first as usize].iter().any(can_precede)
    }
}

pub(super) fn primes(space: &StateSpace<'_>, goals: &mut Goals<'_>) {
    let (control, budget) = (control_for(space, goals), space.budget());
    let most = budget.mutants() / GOALS_PER_PATH;
    let walks = Walks::of(&Prime(&control), &all_hops(&control), most, budget);
    goals.admit_unlisted(walks.listed.len(), walks.counted, walks.is_all, "prime paths");
    add_with_side_trips(space, &Track::Hops(control), walks.listed, Manner::Direct, goals);
}

/// Binder's transition tree. Each vertex is expanded below the hop that first led to it.
struct Tree<'c> {
    control: &'c Control,
    expanded: FixedBitSet,
}

impl<'c> Tree<'c> {
    fn of(space: &StateSpace<'_>, control: &'c Control) -> Self {
        let model = space.model();
        // Below a transition that can never fire, nothing could be tested.
        let mut may_fire = FixedBitSet::with_capacity(control.hops.len());
        may_fire.set_range(.., !space.is_exhaustive());
        may_fire
            .extend(space.all_marks().flat_map(|marks| control.read(marks)).map(|it| it as usize));
        let is_final = |vertex: u32| {
            let states = control.vertices[vertex as usize].iter().map(|&state| &model[state]);
            states.into_iter().all(|it| it.kind == StateKind::Final && it.parent.is_none())
        };
        let mut expanded = FixedBitSet::with_capacity(control.hops.len());
        let mut in_tree = FixedBitSet::with_capacity(control.vertices.len());
        let mut queue = VecDeque::from([control.root]);
        in_tree.insert(control.root as usize);
        while let Some(vertex) = queue.pop_front() {
            for &id in &control.leaving[vertex as usize] {
                let to = control.hop(id).to;
                if may_fire.contains(id as usize) && !is_final(to) && !in_tree.put(to as usize) {
                    expanded.insert(id as usize);
                    queue.push_back(to);
                }
            }
        }
        Self { control, expanded }
    }

    fn below(&self, hop: u32) -> &'c [u32] {
        if self.expanded.contains(hop as usize) { onward(self.control, &[hop]) } else { &[] }
    }
}

impl Shape for Tree<'_> {
    fn successors(&self, path: &[u32]) -> &[u32] {
        self.below(path[path.len() - 1])
    }

    fn is_wanted(&self, path: &[u32]) -> bool {
        self.successors(path).is_empty()
    }
}

pub(super) fn round_trips(space: &StateSpace<'_>, goals: &mut Goals<'_>) {
    let (control, budget) = (control_for(space, goals), space.budget());
    let (tree, firsts) = (Tree::of(space, &control), &control.leaving[control.root as usize]);
    if Trips::suit(space)
        && let Some(trips) = Trips::of(space, &control, |hop| tree.below(hop))
    {
        for path in &trips.paths {
            goals.add_part(Part::Trail(Track::Hops(Arc::clone(&control)), Arc::clone(path)), []);
        }
        goals.trips = Some(trips);
        return;
    }
    let walks = Walks::of(&tree, firsts, budget.mutants() / GOALS_PER_PATH, budget);
    goals.admit_unlisted(walks.listed.len(), walks.counted, walks.is_all, "round trips");
    add_with_side_trips(space, &Track::Hops(control), walks.listed, Manner::FromReset, goals);
}

fn control_for(space: &StateSpace<'_>, goals: &mut Goals<'_>) -> Arc<Control> {
    if !space.model().is_flat() {
        goals.admit_unexplored(space, "path");
    }
    Arc::new(Control::of(space))
}

fn all_hops(control: &Control) -> Vec<u32> {
    (0..control.hops.len() as u32).collect()
}

fn trail<'m>(track: &Track, path: &Arc<[u32]>, manner: Manner) -> Monitor<'m> {
    Monitor::Trail(Trail { track: track.clone(), symbols: Arc::clone(path), manner })
}

fn add_each(track: &Track, paths: Vec<Arc<[u32]>>, manner: Manner, goals: &mut Goals<'_>) {
    for path in paths {
        let monitor = trail(track, &path, manner);
        goals.add_part(Part::Trail(track.clone(), path), [monitor]);
    }
}

/// Other steps may come between those of a path only where no test is known that does without.
fn add_with_side_trips(
    space: &StateSpace<'_>,
    track: &Track,
    paths: Vec<Arc<[u32]>>,
    manner: Manner,
    goals: &mut Goals<'_>,
) {
    if space.model().is_flat() && space.model().variables.is_empty() {
        // Nothing is remembered, so no side trip enables anything.
        return add_each(track, paths, manner, goals);
    }
    let strict: Vec<_> = paths.iter().map(|path| trail(track, path, manner)).collect();
    let outcomes = witness::search_all(space, &strict, &Silent);
    for ((path, strict), outcome) in paths.into_iter().zip(strict).zip(outcomes) {
        let monitor = match outcome {
            SearchResult::Found(_) => strict,
            _ => trail(track, &path, Manner::Loose),
        };
        goals.add_part(Part::Trail(track.clone(), path), [monitor]);
    }
}
