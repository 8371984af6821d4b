//! Few tests for a model with data. A test can fire all that is within a strongly connected
//! component, so only its way from one component to the next has to be searched for.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::components::components;
use super::realise::{Reach, Route};
use super::{Aim, Solution, fired};
use crate::explore::space::{Edge, Node, StateSpace, Walker};

/// What an entry of the search takes besides its set of transitions.
const ENTRY_BYTES: usize = 128;
/// An entry costs about as much as this many steps of other searches.
const STEPS_PER_ENTRY: usize = 16;

/// Each test fires as many of the remaining transitions as the search could, and some may be left.
/// `needs_several` speaks of the explored space alone. Nothing if that is too large for the budget.
pub(super) fn chains(walker: &mut Walker<'_>, open: &FixedBitSet, aim: Aim) -> Option<Solution> {
    let (space, budget) = (walker.space, walker.space.budget());
    // Where only the length counts, these tests gain a few steps at most, so they get little time.
    let steps = budget.search_steps() / if aim == Aim::Shortest { 16 } else { 1 };
    if aim == Aim::Shortest && space.edge_count() * open.count_ones(..) > budget.search_steps() {
        return None;
    }
    let condensed = Condensed::of(space, open.len())?;
    let mut work =
        (steps / STEPS_PER_ENTRY).min(budget.bytes() / 2 / (ENTRY_BYTES + open.len() / 8));
    let (mut route, mut needs_several) = (Route::new(walker, open.clone()), None);
    while !route.open.is_clear() {
        let left = route.open.count_ones(..);
        let (crossings, bound) = condensed.richest_chain(&route.open, &mut work);
        needs_several.get_or_insert(bound < left);
        condensed.walk(&mut route, &crossings);
        route.reset();
        if route.open.count_ones(..) == left {
            break;
        }
    }
    Some(Solution { paths: route.finish(), needs_several: needs_several == Some(true) })
}

struct Component {
    /// The transitions that fire within it.
    inside: FixedBitSet,
    /// Those that can fire in it or after it.
    ahead: FixedBitSet,
    exits: Vec<Edge>,
}

struct Condensed<'s> {
    space: &'s StateSpace<'s>,
    component_of: Vec<usize>,
    components: Vec<Component>,
}

impl<'s> Condensed<'s> {
    fn of(space: &'s StateSpace<'s>, transitions: usize) -> Option<Self> {
        let component_of = components(space);
        let count = component_of[Node::START.index()] + 1;
        if count * (transitions / 4) > space.budget().bytes() / 2 {
            return None;
        }
        let none = FixedBitSet::with_capacity(transitions);
        let empty = |_| Component { inside: none.clone(), ahead: none.clone(), exits: Vec::new() };
        let mut components: Vec<_> = (0..count).map(empty).collect();
        let fired_on = |edge: &Edge| fired(&space.label(edge.label).marks);
        for (node, &own) in space.nodes().zip(&component_of) {
            for edge in space.edges(node).unwrap_or_default() {
                match component_of[edge.target.index()] == own {
                    true => components[own].inside.extend(fired_on(edge)),
                    false => components[own].exits.push(*edge),
                }
            }
        }
        for at in 0..count {
            let (later, [own, ..]) = components.split_at_mut(at) else { continue };
            let mut seen = FxHashSet::default();
            own.exits.retain(|exit| {
                seen.insert((component_of[exit.target.index()], Vec::from_iter(fired_on(exit))))
            });
            own.ahead.union_with(&own.inside);
            for exit in &own.exits {
                own.ahead.extend(fired_on(exit));
                own.ahead.union_with(&later[component_of[exit.target.index()]].ahead);
            }
        }
        Some(Self { space, component_of, components })
    }

    fn component(&self, node: Node) -> usize {
        self.component_of[node.index()]
    }

    /// The exits of the chain that fires most of `open`, and a bound on what any chain fires.
    /// Best first by that bound, with half of the work that is left.
    fn richest_chain(&self, open: &FixedBitSet, work: &mut usize) -> (Vec<Edge>, usize) {
        let total = open.count_ones(..);
        // From a component and what is missing there, to the entry before and the exit from it.
        let mut entries = IndexMap::<_, Option<(usize, Edge)>, FxBuildHasher>::default();
        let mut queue = BinaryHeap::new();
        let mut arrivals = vec![(self.component(Node::START), open.clone(), None)];
        let (mut best, mut depth, floor) = ((0, 0), 0, *work / 2);
        let bound = loop {
            for (at, mut missing, from) in arrivals.drain(..) {
                missing.difference_with(&self.components[at].inside);
                let gain = total - missing.count_ones(..);
                let bound = gain + missing.intersection_count(&self.components[at].ahead);
                let index = entries.len();
                entries.entry((at, missing)).or_insert_with(|| {
                    queue.push((bound, gain, Reverse((depth, index))));
                    if gain > best.0 {
                        best = (gain, index);
                    }
                    from
                });
            }
            let Some((bound, _, Reverse((steps, index)))) = queue.pop() else { break best.0 };
            if bound <= best.0 || *work <= floor {
                break bound.max(best.0);
            }
            let Some(((at, missing), _)) = entries.get_index(index) else { break bound };
            depth = steps + 1;
            for &exit in &self.components[*at].exits {
                let mut missing = missing.clone();
                fired(&self.space.label(exit.label).marks).for_each(|each| missing.remove(each));
                arrivals.push((self.component(exit.target), missing, Some((index, exit))));
            }
            *work = work.saturating_sub(arrivals.len());
        };
        let back = std::iter::successors(entries[best.1], |&(before, _)| entries[before]);
        let mut exits: Vec<_> = back.map(|(_, exit)| exit).collect();
        exits.reverse();
        (exits, bound)
    }

    /// Fires what is open in each component of a chain, the nearest first.
    fn walk(&self, route: &mut Route<'_, '_>, exits: &[Edge]) {
        let anywhere = Reach { depth: usize::MAX, work: usize::MAX };
        let fired_on = |edge: Edge| fired(&self.space.label(edge.label).marks);
        for exit in exits.iter().map(Some).chain([None]) {
            let own = self.component(route.node());
            let is_inside = |node: Node| self.component(node) == own;
            while !route.open.is_disjoint(&self.components[own].inside) {
                let is_new = |route: &Route<'_, '_>, edge: Edge| {
                    is_inside(edge.target) && fired_on(edge).any(|each| route.open.contains(each))
                };
                let Some(path) = route.search(anywhere, is_inside, is_new) else { return };
                route.extend(&path);
            }
            let Some(&exit) = exit else { return };
            let is_alike = |_: &Route<'_, '_>, edge: Edge| {
                self.component(edge.target) == self.component(exit.target)
                    && fired_on(edge).eq(fired_on(exit))
            };
            let Some(path) = route.search(anywhere, is_inside, is_alike) else { return };
            route.extend(&path);
        }
    }
}
