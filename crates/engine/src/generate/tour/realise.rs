//! Turns a circuit of the control graph into tests, with detours where the data is in the way.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::circuit::Leg;
use super::control::Arc;
use super::{Aim, Job, fired};
use crate::explore::space::{Edge, Node, Walker};

/// Steps that a search for one detour may always examine.
const LEAST_SEARCH: usize = 4096;

/// Tests under construction.
pub(super) struct Route<'a, 's> {
    pub walker: &'a mut Walker<'s>,
    /// The wanted transitions that have not fired yet.
    pub open: FixedBitSet,
    paths: Vec<Vec<Edge>>,
    /// The last test is needed up to here.
    useful: usize,
}

impl<'a, 's> Route<'a, 's> {
    pub fn new(walker: &'a mut Walker<'s>, open: FixedBitSet) -> Self {
        Self { walker, open, paths: vec![Vec::new()], useful: 0 }
    }

    pub fn node(&self) -> Node {
        self.paths.last().and_then(|path| path.last()).map_or(Node::START, |edge| edge.target)
    }

    pub fn extend(&mut self, edges: &[Edge]) {
        let path = self.paths.last_mut().expect("a test is always under way");
        for &edge in edges {
            path.push(edge);
            for transition in fired(&self.walker.label(edge.label).marks) {
                if self.open.contains(transition) {
                    self.open.remove(transition);
                    self.useful = path.len();
                }
            }
        }
    }

    pub fn reset(&mut self) {
        let useful = std::mem::take(&mut self.useful);
        if let Some(mut path) = self.paths.pop().filter(|_| useful > 0) {
            path.truncate(useful);
            self.paths.push(path);
        }
        self.paths.push(Vec::new());
    }

    pub fn finish(mut self) -> Vec<Vec<Edge>> {
        self.reset();
        self.paths.pop();
        self.paths
    }

    /// A shortest way from here whose last step is a goal, and whose other steps are allowed.
    pub fn search(
        &mut self,
        Reach { depth, mut work }: Reach,
        is_allowed: impl Fn(Node) -> bool,
        is_goal: impl Fn(&Self, Edge) -> bool,
    ) -> Option<Vec<Edge>> {
        let (origin, mut edges) = (self.node(), Vec::new());
        let mut came_by = FxHashMap::from_iter([(origin, None)]);
        let mut level = vec![origin];
        for _ in 0..depth {
            for node in std::mem::take(&mut level) {
                self.walker.moves(node, None, None, &mut edges);
                work = work.checked_sub(edges.len())?;
                for &edge in &edges {
                    if is_goal(self, edge) {
                        let back = std::iter::successors(Some((node, edge)), |(at, _)| came_by[at]);
                        let mut path: Vec<_> = back.map(|(_, edge)| edge).collect();
                        path.reverse();
                        return Some(path);
                    }
                    if is_allowed(edge.target) {
                        came_by.entry(edge.target).or_insert_with(|| {
                            level.push(edge.target);
                            Some((node, edge))
                        });
                    }
                }
            }
            if level.is_empty() {
                break;
            }
        }
        None
    }

    /// Steps from here that fire what the arcs do, one each.
    fn retrace(&mut self, arcs: &[Arc]) -> Option<Vec<Edge>> {
        let (mut node, mut edges) = (self.node(), Vec::new());
        let step = |arc: &Arc| {
            let mut edge = arc.edge;
            if node != arc.source {
                self.walker.moves(node, None, None, &mut edges);
                let fired_on = |edge: &Edge| fired(&self.walker.label(edge.label).marks);
                edge = *edges.iter().find(|edge| fired_on(edge).eq(fired_on(&arc.edge)))?;
            }
            node = edge.target;
            Some(edge)
        };
        arcs.iter().map(step).collect()
    }

    /// Fires what is still open of an arc's transitions, from here or in a new test.
    fn head_for(&mut self, arc: Arc, job: &Job<'_>, work: usize) {
        for transition in fired(&self.walker.space.label(arc.edge.label).marks) {
            let Some(witness) = job.witness(transition).filter(|_| self.open.contains(transition))
            else {
                continue;
            };
            let afresh = witness.path(self.walker);
            let depth = if job.aim == Aim::FewestTests { usize::MAX } else { afresh.len() + 1 };
            let fires = |route: &Self, edge: Edge| {
                fired(&route.walker.label(edge.label).marks).any(|each| each == transition)
            };
            // Later stages copy the walker often, so it forgets what the search came across.
            let checkpoint = self.walker.checkpoint();
            let detour = self.search(Reach { depth, work }, |_| true, fires);
            let steps = detour.map(|path| self.walker.stimuli(&path));
            self.walker.rewind(checkpoint);
            let path = match steps {
                Some(steps) => self.walker.follow(self.node(), &steps),
                None => {
                    self.reset();
                    afresh
                }
            };
            self.extend(&path);
        }
    }
}

/// The limits of a search, in steps of its result and in steps examined.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    pub depth: usize,
    pub work: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Manner {
    /// Takes every leg that the data allows.
    Faithful,
    /// Keeps only the order, and passes over what has fired on the way.
    Thrifty,
}

pub(super) fn realise(
    walker: &mut Walker<'_>,
    job: &Job<'_>,
    legs: &[Leg],
    manner: Manner,
) -> Vec<Vec<Edge>> {
    let work = (walker.space.budget().search_steps() / 4 / legs.len()).max(LEAST_SEARCH);
    let (mut route, mut ahead) = (Route::new(walker, job.open.clone()), Vec::new());
    for &leg in legs {
        match (leg, manner) {
            (Leg::Required(arc), Manner::Thrifty) => route.head_for(arc, job, work),
            (_, Manner::Thrifty) | (Leg::End, _) => ahead.clear(),
            (Leg::Reset, _) => route.reset(),
            (Leg::Link(arc), _) => ahead.push(arc),
            (Leg::Required(arc), _) => {
                ahead.push(arc);
                match route.retrace(&ahead) {
                    Some(edges) => route.extend(&edges),
                    None => route.head_for(arc, job, work),
                }
                ahead.clear();
            }
        }
    }
    route.finish()
}
