//! Forks, joins and connection points.
//!
//! Afterwards a fork leads into the regions of one parallel state, and there are no joins or
//! points. People also draw bars for mere branching and merging: those become choices or states.

use rustc_hash::{FxHashMap, FxHashSet};
use sneakpath_model::Diagnostic;
use sneakpath_model::draft::Name;

use super::drawing::{Drawing, Kind, NodeId};
use super::label::Label;

/// Each fork may need a search of the whole diagram.
const MAX_FORKS: usize = 1_000;

pub(super) fn resolve(drawing: &mut Drawing) -> Result<(), Diagnostic> {
    let of_kind =
        |kind| (0..drawing.nodes.len()).filter(|&id| drawing.nodes[id].kind == kind).collect();
    let [forks, joins, points]: [Vec<_>; 3] = [Kind::Fork, Kind::Join, Kind::Point].map(of_kind);
    if let Some(&fork) = forks.get(MAX_FORKS) {
        let message = format!("the diagram has more than {MAX_FORKS} forks");
        return Err(Diagnostic::error(drawing.nodes[fork].name.span, message));
    }
    let (outgoing, incoming) = (drawing.arrows_by(|it| it.from), drawing.arrows_by(|it| it.to));
    let mut bars = Bars { drawing, outgoing, incoming };
    // A fork looks the same as a join, so people mix the two up.
    for &bar in forks.iter().chain(&joins) {
        let spreads = bars.outgoing[bar].len() > 1 && bars.incoming[bar].len() < 2;
        let gathers = bars.incoming[bar].len() > 1 && bars.outgoing[bar].len() < 2;
        if spreads || gathers {
            bars.drawing.nodes[bar].kind = if gathers { Kind::Join } else { Kind::Fork };
        }
    }
    let (forks, joins): (Vec<_>, Vec<_>) =
        forks.iter().chain(&joins).partition(|&&bar| bars.drawing.nodes[bar].kind == Kind::Fork);
    forks.into_iter().take(MAX_FORKS).for_each(|fork| bars.fork(fork));
    joins.into_iter().for_each(|join| bars.join(join));
    points.into_iter().for_each(|point| bars.demote(point));
    drawing.check_depth()
}

struct Bars<'d> {
    drawing: &'d mut Drawing,
    /// As drawn: nodes that are made here have no entry.
    outgoing: Vec<Vec<usize>>,
    incoming: Vec<Vec<usize>>,
}

impl Bars<'_> {
    fn sources(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.incoming.get(node).into_iter().flatten().map(|&arrow| self.drawing.arrows[arrow].from)
    }

    fn targets(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.outgoing.get(node).into_iter().flatten().map(|&arrow| self.drawing.arrows[arrow].to)
    }

    fn label(&self, arrow: usize) -> Label {
        Label::parse(&self.drawing.arrows[arrow].label)
    }

    fn fork(&mut self, fork: NodeId) {
        let targets: Vec<_> = self.targets(fork).collect();
        if self.regions_of(&targets).is_some() {
            return;
        }
        let mut labels = self.outgoing[fork].iter().map(|&arrow| self.label(arrow));
        let is_plain = labels.all(|label| label.trigger.is_empty() && label.guard.is_empty());
        match self.branches(fork, &targets).filter(|_| is_plain && targets.len() > 1) {
            Some(branches) => self.enclose(fork, targets.len(), &branches),
            None => self.demote(fork),
        }
    }

    /// The region of each node, if there are several nodes and all can be active together.
    fn regions_of(&self, nodes: &[NodeId]) -> Option<Vec<NodeId>> {
        let drawing = &*self.drawing;
        // The way down to each node may part from the others only at a parallel state.
        let mut way_down = FxHashMap::default();
        for &node in nodes {
            for inner in drawing.lineage(node).filter(|&inner| inner != super::drawing::TOP) {
                let outer = drawing.nodes[inner].parent;
                let parts = *way_down.entry(outer).or_insert(inner) != inner;
                if parts && drawing.nodes[outer].kind != Kind::Parallel {
                    return None;
                }
            }
        }
        let region = |&node: &NodeId| {
            let around = drawing.lineage(node).skip(1).find(|&it| drawing.nodes[it].is_region);
            around.filter(|_| !way_down.contains_key(&node))
        };
        let regions: Vec<_> = nodes.iter().map(region).collect::<Option<_>>()?;
        let distinct = regions.iter().collect::<FxHashSet<_>>().len();
        (distinct == nodes.len() && distinct > 1).then_some(regions)
    }

    /// The nodes beside a fork that only one of its branches leads to, each with that branch.
    fn branches(&self, fork: NodeId, targets: &[NodeId]) -> Option<FxHashMap<NodeId, usize>> {
        let nodes = &self.drawing.nodes;
        let beside = |node| self.drawing.child_towards(nodes[fork].parent, node);
        let mut branch_of = FxHashMap::default();
        for (branch, &target) in targets.iter().enumerate() {
            let mut pending = vec![(target, 0_usize)];
            while let Some((node, open_forks)) = pending.pop() {
                let open_forks = match nodes[node].kind {
                    Kind::Join => open_forks.checked_sub(1),
                    Kind::Fork => Some(open_forks + 1).filter(|_| node != fork),
                    _ => Some(open_forks).filter(|_| beside(node).is_some()),
                };
                if let Some(open_forks) = open_forks.filter(|_| !branch_of.contains_key(&node)) {
                    branch_of.insert(node, branch);
                    let next = self.targets(node).chain(beside(node));
                    pending.extend(next.map(|next| (next, open_forks)));
                }
            }
        }
        let is_shared = |node: &NodeId| {
            let is_foreign = |source| match source == fork {
                true => targets[branch_of[node]] != *node,
                false => beside(source).and_then(|it| branch_of.get(&it)) != branch_of.get(node),
            };
            self.sources(*node).any(is_foreign)
        };
        let mut shared: Vec<_> = branch_of.keys().copied().filter(is_shared).collect();
        while let Some(node) = shared.pop() {
            if branch_of.remove(&node).is_some() {
                shared.extend(self.targets(node));
            }
        }
        let leads =
            |(branch, &target)| beside(target).and_then(|it| branch_of.get(&it)) == Some(&branch);
        targets.iter().enumerate().all(leads).then_some(branch_of)
    }

    /// Puts the branches of a fork into the regions of a new parallel state.
    fn enclose(&mut self, fork: NodeId, count: usize, branch_of: &FxHashMap<NodeId, usize>) {
        let drawing = &mut *self.drawing;
        let (scope, span) = (drawing.nodes[fork].parent, drawing.nodes[fork].name.span);
        let name = Name::new(drawing.inner_name(fork, "branches"), span);
        let owner = drawing.add(name, scope, Kind::Parallel);
        let regions: Vec<_> = (1..=count).map(|n| drawing.add_region(owner, n, span)).collect();
        for (&node, &branch) in branch_of {
            if drawing.nodes[node].parent == scope {
                drawing.nodes[node].parent = regions[branch];
            }
        }
    }

    /// Each region waits in a state, and the last to arrive takes the arrow out of the join.
    fn join(&mut self, join: NodeId) {
        let sources: Vec<_> = self.sources(join).collect();
        let Some(regions) = self.regions_of(&sources).filter(|_| !self.outgoing[join].is_empty())
        else {
            return self.demote(join);
        };
        let mut waiting = Vec::new();
        for (index, region) in regions.into_iter().enumerate() {
            let arrow = self.incoming[join][index];
            if self.only_waits(sources[index], arrow) {
                waiting.push(sources[index]);
                continue;
            }
            let drawing = &mut *self.drawing;
            let name = format!("{}_{}", drawing.nodes[join].name.text, index + 1);
            let state =
                drawing.add(Name::new(name, drawing.arrows[arrow].span), region, Kind::State);
            drawing.arrows[arrow].to = state;
            waiting.push(state);
        }
        for &arrow in &self.outgoing[join] {
            let arrow = &mut self.drawing.arrows[arrow];
            (arrow.from, arrow.awaits) = (waiting[0], waiting[1..].to_vec());
        }
        self.drawing.nodes[join].kind = Kind::Removed;
    }

    /// Whether events lead to the state, and nothing but this bare arrow leads on.
    fn only_waits(&self, state: NodeId, arrow: usize) -> bool {
        let Some(entries) = self.incoming.get(state) else { return false };
        self.drawing.nodes[state].kind == Kind::State
            && self.drawing.arrows[arrow].label.text.is_empty()
            && self.outgoing[state] == [arrow]
            && !entries.is_empty()
            && entries.iter().all(|&entry| !self.label(entry).trigger.is_empty())
    }

    fn demote(&mut self, node: NodeId) {
        let waits = self.outgoing[node].iter().any(|&arrow| !self.label(arrow).trigger.is_empty());
        let Drawing { nodes, assumptions, .. } = &mut *self.drawing;
        let name = &nodes[node].name;
        if waits {
            let message = "the arrows out of `{}` name events, so it is a state that waits for one";
            assumptions.add(name.span, message, &name.text);
        } else if self.outgoing[node].len() > 1 && nodes[node].kind == Kind::Fork {
            let message = "the branches of `{}` cannot run side by side, so it is read as a choice";
            assumptions.add(name.span, message, &name.text);
        }
        nodes[node].kind = if waits { Kind::State } else { Kind::Choice };
    }
}
