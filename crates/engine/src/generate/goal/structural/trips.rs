//! Round trips in a model without data. Each path is a test as it stands, so nothing is searched
//! for, and one pass over a suite measures it.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use crate::explore::control_graph::Control;
use crate::explore::space::{Edge, StateSpace, Walker};
use crate::generate::goal::Status;

pub(in crate::generate::goal) struct Trips {
    control: Arc<Control>,
    /// The hops that end a path. Each is in the tree once, and so stands for its path.
    leaves: FixedBitSet,
    /// For each hop, the step that takes it, if it can fire.
    edges: Vec<Option<Edge>>,
    pub paths: Vec<Arc<[u32]>>,
}

impl Trips {
    /// Whether a state is a whole configuration, and a transition needs no choice of arguments.
    pub fn suit(space: &StateSpace<'_>) -> bool {
        let model = space.model();
        model.is_flat()
            && model.variables.is_empty()
            && model.inputs.iter().all(|input| input.parameters.is_empty())
            && space.is_exhaustive()
    }

    /// `below` gives the hops that follow one in the tree. Nothing if the suite would be too long.
    pub fn of<'c>(
        space: &StateSpace<'_>,
        control: &'c Arc<Control>,
        below: impl Fn(u32) -> &'c [u32],
    ) -> Option<Self> {
        let mut edges = vec![None; control.hops.len()];
        for &edge in space.nodes().filter_map(|node| space.edges(node)).flatten() {
            for &hop in control.known(edge.label).unwrap_or_default() {
                edges[hop as usize].get_or_insert(edge);
            }
        }
        let (mut leaves, mut paths) = (FixedBitSet::with_capacity(edges.len()), Vec::new());
        let (mut path, mut room) = (Vec::new(), space.budget().suite_steps());
        let mut pending = vec![control.leaving[control.root as usize].iter()];
        while let Some(siblings) = pending.last_mut() {
            let Some(&hop) = siblings.next() else {
                pending.pop();
                path.pop();
                continue;
            };
            path.push(hop);
            if below(hop).is_empty() {
                room = room.checked_sub(path.len())?;
                leaves.insert(hop as usize);
                paths.push(path[..].into());
            }
            pending.push(below(hop).iter());
        }
        Some(Self { control: Arc::clone(control), leaves, edges, paths })
    }

    /// The last hops of the paths that these tests begin with.
    pub fn taken(&self, walker: &Walker<'_>, tests: &[Vec<Edge>]) -> FixedBitSet {
        let leaf = |test: &Vec<Edge>| {
            let hops =
                test.iter().flat_map(|edge| self.control.read(&walker.label(edge.label).marks));
            hops.map(|hop| hop as usize).find(|&hop| self.leaves.contains(hop))
        };
        let mut taken = FixedBitSet::with_capacity(self.edges.len());
        taken.extend(tests.iter().filter_map(leaf));
        taken
    }

    pub fn status(&self, path: &[u32], taken: &FixedBitSet) -> Option<Status> {
        let leaf = path[path.len() - 1] as usize;
        match self.edges[leaf] {
            None => Some(Status::Infeasible),
            Some(_) => (!taken.contains(leaf)).then_some(Status::Uncovered),
        }
    }

    /// A test for each feasible path that none of the given ones takes.
    pub fn missing(&self, walker: &Walker<'_>, given: &[Vec<Edge>]) -> Vec<Vec<Edge>> {
        let taken = self.taken(walker, given);
        (self.paths.iter())
            .filter(|path| self.status(path, &taken) == Some(Status::Uncovered))
            .filter_map(|path| path.iter().map(|&hop| self.edges[hop as usize]).collect())
            .collect()
    }
}
