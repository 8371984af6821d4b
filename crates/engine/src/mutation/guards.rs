//! The `guard` operator.

use sneakpath_model::{BinaryOp, Expr, Guard, Model, Op, Patch, UnaryOp};

use super::Offers;
use super::terms::{changes, negated, number};

pub(super) fn guard(model: &Model, out: &mut Offers<'_>) {
    for transition in model.transition_ids() {
        let written = &model[transition];
        let when = |condition| Patch::Guard { transition, guard: Guard::When(Box::new(condition)) };
        if let Some(condition) = written.guard.condition() {
            for change in changes(condition, |part| slips(model, part)) {
                out.one(change.part.span, || when(change.applied_to(condition)));
            }
            if !is_negated_by_a_slip(condition) {
                out.one(condition.span, || when(negated(condition)));
            }
        }
        if written.guard != Guard::Always {
            out.one(written.span, || Patch::Guard { transition, guard: Guard::Always });
        }
    }
}

fn is_negated_by_a_slip(condition: &Expr) -> bool {
    match condition.op {
        Op::Binary(op) => op.is_comparison(),
        op => op == Op::Unary(UnaryOp::Not),
    }
}

/// Another comparison or connective, a lost `!`, or a constant that is off by one.
fn slips(model: &Model, part: &Expr) -> Vec<Expr> {
    let with = |ops: &[BinaryOp]| {
        ops.iter().map(|&op| Expr { op: Op::Binary(op), ..part.clone() }).collect()
    };
    match part.op {
        Op::Binary(_) if part.comparison().is_some() => with(&BinaryOp::COMPARISONS),
        Op::Binary(op) if op.is_comparison() => with(&[BinaryOp::Equal, BinaryOp::NotEqual]),
        Op::Binary(op) if op.is_connective() => with(&[BinaryOp::And, BinaryOp::Or]),
        Op::Unary(UnaryOp::Not) => vec![negated(part)],
        _ => {
            let value = model.constant_value(part).filter(|_| part.ty.is_number());
            let neighbours =
                value.into_iter().flat_map(|value| [value.checked_sub(1), value.checked_add(1)]);
            neighbours.flatten().map(|value| number(value, part.span)).collect()
        }
    }
}
