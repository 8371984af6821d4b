//! Regions, histories and the ends of each scope, brought into the shape of a statechart.

use sneakpath_model::draft::Name;

use super::drawing::{Drawing, Kind, NodeId, TOP};
use super::label::Description;

pub(super) fn resolve(drawing: &mut Drawing) {
    wrap_canvas(drawing);
    drawing.arrows.retain(|arrow| drawing.nodes[arrow.to].kind != Kind::Removed);
    demote_misused(drawing);
    unwrap_regions(drawing);
    mark_final_states(drawing);
    drawing.make_names_unique();
}

/// Drops empty regions. What a later block adds to a parallel state goes into its first region.
pub(super) fn tidy_regions(drawing: &mut Drawing) {
    let children = drawing.children();
    let nodes = &mut drawing.nodes;
    for (owner, members) in children.iter().enumerate() {
        let (regions, strays): (Vec<NodeId>, Vec<NodeId>) =
            members.iter().partition(|&&member| nodes[member].is_region);
        let (empty, regions): (Vec<NodeId>, Vec<NodeId>) =
            regions.iter().partition(|&&region| children[region].is_empty());
        empty.iter().for_each(|&region| nodes[region].kind = Kind::Removed);
        if let Some(&first) = regions.first() {
            nodes[owner].kind = Kind::Parallel;
            for stray in strays {
                if !nodes[stray].kind.is_history() {
                    nodes[stray].parent = first;
                }
            }
        } else if nodes[owner].kind == Kind::Parallel {
            nodes[owner].kind = Kind::State;
        }
    }
}

/// Regions and histories need a state around them.
fn wrap_canvas(drawing: &mut Drawing) {
    let has_history = drawing.nodes.iter().any(|node| node.parent == TOP && node.kind.is_history());
    let (kind, span) = (drawing.nodes[TOP].kind, drawing.nodes[TOP].name.span);
    if has_history || kind == Kind::Parallel {
        let wrapper = drawing.nodes.len();
        let members = drawing.nodes[1..].iter_mut().filter(|node| node.parent == TOP);
        members.for_each(|node| node.parent = wrapper);
        drawing.add(Name::new("machine", span), TOP, kind);
        drawing.nodes[wrapper].is_region = true;
        drawing.nodes[TOP].kind = Kind::State;
    }
}

/// A pseudo-state that is not used as its kind demands is a state.
fn demote_misused(drawing: &mut Drawing) {
    let children = drawing.children();
    let (outgoing, incoming) = (drawing.arrows_by(|it| it.from), drawing.arrows_by(|it| it.to));
    let holds_states = |nodes: &[NodeId]| nodes.iter().any(|&it| drawing.nodes[it].kind.is_state());
    let is_compound: Vec<_> = children.iter().map(|nodes| holds_states(nodes)).collect();
    for (id, node) in drawing.nodes.iter_mut().enumerate() {
        let is_misused = match node.kind {
            Kind::State | Kind::Parallel | Kind::Removed => continue,
            _ if !children[id].is_empty() => true,
            Kind::Start => !incoming[id].is_empty(),
            Kind::End => !outgoing[id].is_empty(),
            Kind::ShallowHistory | Kind::DeepHistory => !is_compound[node.parent],
            _ => outgoing[id].is_empty(),
        };
        if is_misused {
            let message = "`{}` is not drawn as its kind demands, so it is a plain state";
            drawing.assumptions.add(node.name.span, message, &node.name.text);
            node.kind = Kind::State;
        }
    }
}

/// A region that holds one state and nothing else is that state.
fn unwrap_regions(drawing: &mut Drawing) {
    let (children, outgoing) = (drawing.children(), drawing.arrows_by(|arrow| arrow.from));
    for (region, members) in children.iter().enumerate() {
        let nodes = &drawing.nodes;
        if !nodes[region].is_region || nodes[nodes[region].parent].kind != Kind::Parallel {
            continue;
        }
        let (starts, others): (Vec<NodeId>, Vec<NodeId>) =
            members.iter().partition(|&&member| nodes[member].kind == Kind::Start);
        let arrows_of = |&node: &NodeId| outgoing[node].iter().map(|&arrow| &drawing.arrows[arrow]);
        let is_redundant = match others[..] {
            // An arrow within a region would leave the whole parallel state if the region went.
            [only] => {
                nodes[only].kind.is_state()
                    && !children[only].is_empty()
                    && arrows_of(&only).all(|it| drawing.child_towards(region, it.to).is_none())
                    && starts
                        .iter()
                        .flat_map(arrows_of)
                        .all(|it| it.to == only && it.label.text.is_empty())
            }
            _ => false,
        };
        if is_redundant {
            let owner = nodes[region].parent;
            others.iter().for_each(|&only| drawing.nodes[only].parent = owner);
            starts.iter().chain([&region]).for_each(|&it| drawing.nodes[it].kind = Kind::Removed);
        }
    }
}

/// `Done --> [*]`, as the only way out of a state, says that the state is final. That is not so
/// where reaching the end sets off a further arrow, which would skip the state.
fn mark_final_states(drawing: &mut Drawing) {
    let (children, outgoing) = (drawing.children(), drawing.arrows_by(|arrow| arrow.from));
    let is_bare = |&arrow: &usize| drawing.arrows[arrow].label.text.is_empty();
    let moves_on: Vec<_> = outgoing.iter().map(|arrows| arrows.iter().any(is_bare)).collect();
    let mut entries: Vec<_> = drawing.arrows_by(|arrow| arrow.to).iter().map(Vec::len).collect();
    for (state, arrows) in outgoing.iter().enumerate() {
        let &[index] = &arrows[..] else { continue };
        let (arrow, node) = (&drawing.arrows[index], &drawing.nodes[state]);
        let reacts = |text: &Name| {
            let mut lines = text.text.lines().map(|line| Description::parse(line, text.span));
            lines.any(|line| matches!(line, Some(Description::Internal(_) | Description::Exit(_))))
        };
        let is_final = node.kind == Kind::State
            && children[state].is_empty()
            && arrow.label.text.is_empty()
            && arrow.awaits.is_empty()
            && drawing.nodes[arrow.to].kind == Kind::End
            && drawing.nodes[arrow.to].parent == node.parent
            && outgoing[arrow.to].is_empty()
            && !drawing.lineage(node.parent).any(|outer| moves_on[outer])
            && !node.descriptions.iter().any(reacts);
        if is_final {
            let end = arrow.to;
            drawing.nodes[state].kind = Kind::End;
            entries[end] -= 1;
            if entries[end] == 0 {
                drawing.nodes[end].kind = Kind::Removed;
            }
        }
    }
    let nodes = &drawing.nodes;
    drawing.arrows.retain(|arrow| !matches!(nodes[arrow.from].kind, Kind::End | Kind::Removed));
}
