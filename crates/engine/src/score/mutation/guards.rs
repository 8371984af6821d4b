//! The `guard` operator: on guards, on the conditions and ranges in actions, and on delays.

use sneakpath_model::{
    BinaryOp, Expr, Guard, Model, Op, Patch, StatementKind, Type, UnaryOp, real_of, real_slot,
};

use super::Offers;
use super::site::sites;
use super::terms::{Change, changes, negated, number};

pub(super) fn guard(model: &Model, out: &mut Offers<'_>) {
    for transition in model.transition_ids() {
        let written = &model[transition];
        if let Some(condition) = written.guard.condition() {
            for change in wrong_conditions(model, condition) {
                out.one(change.part.span, || Patch::Guard {
                    transition,
                    guard: Guard::When(Box::new(change.applied_to(condition))),
                });
            }
        }
        if written.guard != Guard::Always {
            out.one(written.span, || Patch::Guard { transition, guard: Guard::Always });
        }
    }
    for site in sites(model) {
        for (position, expr) in site.statement.exprs.iter().enumerate() {
            let off_by = |op| Change {
                part: expr,
                replacement: Expr::binary(op, expr.clone(), number(1, expr)),
            };
            let changes = match site.statement.kind {
                StatementKind::If => wrong_conditions(model, expr),
                StatementKind::Schedule(_) | StatementKind::For(_) if expr.ty.is_integer() => {
                    vec![off_by(BinaryOp::Subtract), off_by(BinaryOp::Add)]
                }
                _ => wrong_conditions_within(model, expr),
            };
            for change in changes {
                out.one(change.part.span, || site.with_expr(position, change.applied_to(expr)));
            }
        }
    }
}

/// Conditions also stand inside values, as in `return n > 0`.
fn wrong_conditions_within<'e>(model: &Model, value: &'e Expr) -> Vec<Change<'e>> {
    match value.op {
        Op::Binary(op) if op.is_comparison() || op.is_connective() => {
            changes(value, |part| slips(model, part))
        }
        _ => value.operands.iter().flat_map(|it| wrong_conditions_within(model, it)).collect(),
    }
}

fn wrong_conditions<'e>(model: &Model, condition: &'e Expr) -> Vec<Change<'e>> {
    let mut wrong = changes(condition, |part| slips(model, part));
    let is_negated_already = match condition.op {
        Op::Binary(op) => op.is_comparison(),
        op => op == Op::Unary(UnaryOp::Not),
    };
    if !is_negated_already {
        wrong.push(Change { part: condition, replacement: negated(condition) });
    }
    wrong
}

/// Another comparison or connective, a lost `!`, a number that is off by one, or another member.
fn slips(model: &Model, part: &Expr) -> Vec<Expr> {
    let with = |ops: &[BinaryOp]| {
        ops.iter().map(|&op| Expr { op: Op::Binary(op), ..part.clone() }).collect()
    };
    let values = match (part.op, model.constant_value(part), &part.ty) {
        (Op::Binary(_), ..) if part.comparison().is_some() => return with(&BinaryOp::COMPARISONS),
        (Op::Binary(op), ..) if op.is_comparison() => {
            return with(&[BinaryOp::Equal, BinaryOp::NotEqual]);
        }
        (Op::Binary(op), ..) if op.is_connective() => return with(&[BinaryOp::And, BinaryOp::Or]),
        (Op::Unary(UnaryOp::Not), ..) => return vec![negated(part)],
        (_, Some(value), Type::Int | Type::Range { .. }) => {
            vec![value.saturating_sub(1), value.saturating_add(1)]
        }
        (_, Some(value), Type::Real(_)) => {
            vec![real_slot(real_of(value) - 1.0), real_slot(real_of(value) + 1.0)]
        }
        (_, Some(_), Type::Enum(_)) => part.ty.members(),
        _ => Vec::new(),
    };
    values
        .into_iter()
        .map(|value| Expr::leaf(Op::Literal(value), part.ty.widened(), part.span))
        .collect()
}
