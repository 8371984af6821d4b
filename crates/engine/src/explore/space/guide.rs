//! Goes on where breadth-first exploration has run out of budget: best first towards each
//! condition that the model asks about, such as a counter that has to reach 1,000.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;
use sneakpath_model::{BinaryOp, Distance, Expr, Mark, Model, Op, Type};

use super::explore::Explorer;
use super::{Node, StateSpace};
use crate::explore::guard::explicit_guard;

const MAX_AIMS: usize = 512;
const ROUNDS: usize = 8;
/// A search that comes no closer in this many nodes gives up.
const PATIENCE: usize = 2000;
/// A search starts from this many nodes spread over the frontier, and as many of the newest.
const STARTS: usize = 1024;
/// Nodes expanded after an aim is reached, so that what lies just beyond it is in the graph too.
const SURROUNDINGS: usize = 24;

struct Aim {
    condition: Expr,
    /// It is reached when a step leaves this mark, or without one when the condition holds.
    mark: Option<Mark>,
}

/// The guards of transitions that have not fired, each side of each comparison, and the ends of ranges.
fn aims(space: &StateSpace<'_>) -> Vec<Aim> {
    let model = space.model();
    let seen: FxHashSet<_> = space.labels().flat_map(|label| &label.marks).collect();
    let unfired = model.transition_ids().filter(|&each| !seen.contains(&Mark::Fired(each)));
    let guards = unfired.filter_map(|each| {
        Some(Aim {
            condition: explicit_guard(model, each).condition()?.clone(),
            mark: Some(Mark::Fired(each)),
        })
    });
    let mut aims: Vec<_> = guards.take(MAX_AIMS).collect();
    for condition in boundaries(model) {
        if aims.len() < MAX_AIMS
            && aims.iter().all(|aim| aim.mark.is_some() || aim.condition != condition)
        {
            aims.push(Aim { condition, mark: None });
        }
    }
    aims.retain(|aim| aim.condition.variables().next().is_some());
    aims
}

fn boundaries(model: &Model) -> impl Iterator<Item = Expr> {
    let comparisons = model
        .exprs()
        .flat_map(Expr::walk)
        .filter(|part| !part.names_a_local())
        .filter_map(Expr::comparison);
    let sides = comparisons.flat_map(|(left, right)| {
        [BinaryOp::Equal, BinaryOp::Less, BinaryOp::Greater]
            .map(|op| Expr::binary(op, left.clone(), right.clone()))
    });
    let ends = model
        .variable_ids()
        .filter(|&id| matches!(model[id].ty, Type::Range { .. }))
        .flat_map(|id| {
            let (leaf, (min, max)) =
                (|op| Expr::leaf(op, Type::Int, model[id].span), model[id].ty.bounds());
            [max, min].map(|end| {
                Expr::binary(BinaryOp::Equal, leaf(Op::Variable(id)), leaf(Op::Literal(end)))
            })
        });
    sides.chain(ends)
}

/// Spends at most `steps` more, in equal shares of what is left.
pub(super) fn pursue_aims(explorer: &mut Explorer<'_>, steps: usize, nodes: usize) {
    let aims = aims(&explorer.space);
    let (last_step, last_node) = (explorer.steps + steps, explorer.space.len() + nodes);
    let mut open: Vec<_> = aims.iter().collect();
    // Aims that are quickly reached leave their share to the others, and bring them nearer too.
    for _ in 0..ROUNDS {
        let mut left = open.len();
        open.retain(|aim| {
            let share = |now: usize, last: usize| now + last.saturating_sub(now) / (left + 1);
            let limits = (share(explorer.steps, last_step), share(explorer.space.len(), last_node));
            left -= 1;
            pursue(explorer, aim, limits) == Ending::OutOfShare
        });
    }
}

#[derive(PartialEq)]
enum Ending {
    Reached,
    Stalled,
    OutOfShare,
}

fn pursue(
    explorer: &mut Explorer<'_>,
    aim: &Aim,
    (last_step, last_node): (usize, usize),
) -> Ending {
    let distance = Distance::to(explorer.space.model(), &aim.condition);
    let mut config = Vec::new();
    // The bits of a distance sort as it does. Among equals the oldest goes first, breadth first.
    let mut entry = |space: &StateSpace<'_>, node: Node| {
        space.load(node, &mut config);
        Reverse((distance.from(&space.machine, &mut config).to_bits(), node))
    };
    let space = &explorer.space;
    let spread = space.nodes().step_by(space.len().div_ceil(STARTS));
    let starts = spread
        .chain(space.nodes().skip(space.len().saturating_sub(STARTS)))
        .chain(explorer.closest.iter().copied());
    let mut queued: FxHashSet<_> = starts.collect();
    let mut queue: BinaryHeap<_> = queued.iter().map(|&node| entry(space, node)).collect();

    let (mut beyond, mut stalled, mut closest) = (0, 0, (u64::MAX, Node::START));
    while let Some(Reverse((gap, node))) = queue.pop() {
        stalled += 1;
        if gap < closest.0 {
            (closest, stalled) = ((gap, node), 0);
        }
        if beyond > SURROUNDINGS
            || stalled > PATIENCE
            || explorer.steps > last_step
            || explorer.space.len() > last_node
        {
            break;
        }
        explorer.steps += 1;
        if explorer.space.edges(node).is_none() {
            explorer.expand(node, 0);
        }
        let space = &explorer.space;
        let edges = space.edges(node).unwrap_or_default();
        let leaves = |mark| edges.iter().any(|edge| space.label(edge.label).marks.contains(&mark));
        if beyond == 0 && aim.mark.map_or(gap == 0, leaves) {
            queue.clear();
            beyond = 1;
        }
        let next = edges.iter().map(|edge| edge.target).filter(|&target| queued.insert(target));
        match beyond {
            0 => queue.extend(next.map(|target| entry(space, target))),
            _ => queue.extend(next.map(|target| Reverse((beyond as u64, target)))),
        }
        beyond += usize::from(beyond > 0);
    }
    explorer.closest.push(closest.1);
    match beyond {
        0 if stalled > PATIENCE || queue.is_empty() => Ending::Stalled,
        0 => Ending::OutOfShare,
        _ => Ending::Reached,
    }
}
