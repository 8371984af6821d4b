//! The `members` criterion. Code tends to have a branch for each member of an enum, even where the
//! model treats them all alike.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use sneakpath_model::{
    BinaryOp, Expr, InputId, Mark, Model, Op, Parameter, Patch, Statement, StatementKind,
    TransitionId, Type,
};

use super::{Goals, Topic};
use crate::explore::monitor::{Member, Monitor, Rival};
use crate::explore::space::{Edge, Node, StateSpace, Walker};

/// A type with more members has them dealt among the transitions, so that each is sent once.
const FEW: usize = 16;
const MAX_MEMBERS: usize = 256;
/// The steps of one transition in which a member is tried, to see whether it can take that.
const TRIES: usize = 16;

fn members_of(leaf: &Type) -> Vec<i64> {
    let members = leaf.members();
    if (2..=MAX_MEMBERS).contains(&members.len()) { members } else { Vec::new() }
}

/// Each scalar type in the parameters, with the position of its parameter and its place in that.
fn leaves(model: &Model, input: InputId) -> impl Iterator<Item = (usize, usize, &Type)> {
    model[input].parameters.iter().enumerate().flat_map(|(position, parameter)| {
        let leaves = Member::leaves(&parameter.ty).into_iter().enumerate();
        leaves.map(move |(leaf, ty)| (position, leaf, ty))
    })
}

fn has_members(model: &Model, input: InputId) -> bool {
    leaves(model, input).any(|(.., ty)| !members_of(ty).is_empty())
}

pub(super) fn has_goals(model: &Model) -> bool {
    model.input_ids().any(|input| has_members(model, input))
}

/// A member that a transition's guard rules out is no goal.
pub(super) fn list<'m>(space: &StateSpace<'m>, goals: &mut Goals<'m>) {
    let (model, mut walker, steps) = (space.model(), Walker::new(space), steps_by_input(space));
    for (input, takers) in model.input_ids().zip(&steps) {
        for (position, leaf, ty) in leaves(model, input) {
            let members = members_of(ty);
            for (turn, &value) in members.iter().enumerate() {
                let in_turn = takers.iter().cycle().skip(turn).take(takers.len());
                let feasible = in_turn.filter_map(|(&transition, steps)| {
                    let member = Member { transition, input, position, leaf, value };
                    let is_sent =
                        |step: &(_, Edge)| member.is_sent(model, space.label(step.1.label));
                    let fits =
                        |&(from, edge): &_| member.put_into(&mut walker, from, edge).is_some();
                    (steps.iter().any(is_sent) || steps.iter().take(TRIES).any(fits))
                        .then_some(member)
                });
                for member in feasible.take(if members.len() <= FEW { usize::MAX } else { 1 }) {
                    let other = members[(turn + 1) % members.len()];
                    let mistake = mistaken_for(model, member, other);
                    let kept = mistake.map(|patch| Monitor::Kill(Rival::new(model, patch)));
                    goals.add(
                        Topic::Member(member),
                        [Monitor::Member(member)].into_iter().chain(kept),
                    );
                }
            }
        }
    }
}

/// Where the action keeps the member, a mutant that keeps another. To kill it is to read it back.
fn mistaken_for(model: &Model, member: Member, other: i64) -> Option<Patch> {
    let (Parameter { ty, span, .. }, action) =
        (member.parameter(model), model[member.transition].action);
    let leaf = |op| Expr::leaf(op, ty.clone(), *span);
    let sent = leaf(Op::Parameter(member.input, member.position));
    let literal = |value| match ty.optional() {
        Some(inner) => {
            let operands = vec![Expr::leaf(Op::Literal(value), inner.clone(), *span)];
            Expr { operands, ..leaf(Op::Collect) }
        }
        None => leaf(Op::Literal(value)),
    };
    let is_member = Expr::binary(BinaryOp::Equal, sent.clone(), literal(member.value));
    let operands = vec![is_member, literal(other), sent.clone()];
    let mistake = Expr { operands, ..leaf(Op::Conditional) };
    let mut statements = model[action].statements.clone();
    let mut pending: Vec<_> = statements.iter_mut().collect();
    while let Some(Statement { kind, exprs, blocks, .. }) = pending.pop() {
        if matches!(kind, StatementKind::Assign(_)) && !ty.optional().unwrap_or(ty).is_composite() {
            exprs[0] = exprs[0].rewritten(&|part| (part.op == sent.op).then(|| mistake.clone()));
        }
        pending.extend(blocks.iter_mut().flatten());
    }
    (statements != model[action].statements).then_some(Patch::Action { action, statements })
}

/// For each transition, an explored step with each label that fires it.
type Steps = IndexMap<TransitionId, Vec<(Node, Edge)>>;

fn steps_by_input(space: &StateSpace<'_>) -> Vec<Steps> {
    let model = space.model();
    let is_wanted: Vec<_> = model.input_ids().map(|input| has_members(model, input)).collect();
    let (mut steps, mut seen) = (vec![Steps::new(); is_wanted.len()], FxHashSet::default());
    for node in space.nodes() {
        for &edge in space.edges(node).into_iter().flatten().filter(|it| seen.insert(it.label)) {
            let label = space.label(edge.label);
            let input = label.stimulus.input.index();
            for mark in label.marks.iter().filter(|_| is_wanted.get(input) == Some(&true)) {
                if let &Mark::Fired(transition) = mark
                    && model[transition].triggers.contains(&label.stimulus.input)
                {
                    steps[input].entry(transition).or_default().push((node, edge));
                }
            }
        }
    }
    steps
}
