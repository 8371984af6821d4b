//! Code for operations on reals.

use super::super::fault::FaultKind;
use super::super::frame::Frame;
use super::{Code, expression};
use crate::code::expr::{Expr, Op};
use crate::code::operator::{BinaryOp, Builtin};
use crate::model::Model;
use crate::types::{real_of, real_slot};

/// A real that is no longer finite counts as an overflow.
fn slot(frame: &mut Frame<'_>, value: f64) -> i64 {
    frame.unless_overflowed((real_slot(value), !value.is_finite()))
}

pub(super) fn operation(model: &Model, expr: &Expr) -> Code {
    let mut operands: Vec<_> =
        expr.operands.iter().map(|operand| expression(model, operand)).collect();
    let first = operands.remove(0);
    let map = |first: Code, apply: fn(f64) -> f64| -> Code {
        Box::new(move |frame| real_slot(apply(real_of(first(frame)))))
    };
    let whole = |first: Code, round: fn(f64) -> f64| -> Code {
        Box::new(move |frame| {
            let exact = real_of(first(frame));
            note_closeness(frame, exact, (exact * 2.0).round() / 2.0);
            let value = round(exact);
            frame.unless_overflowed((value as i64, value.abs() >= i64::MAX as f64))
        })
    };
    match expr.op {
        Op::Builtin(Builtin::Real) => Box::new(move |frame| real_slot(first(frame) as f64)),
        Op::Builtin(Builtin::Floor) => whole(first, f64::floor),
        Op::Builtin(Builtin::Ceil) => whole(first, f64::ceil),
        Op::Builtin(Builtin::Round) => whole(first, f64::round),
        Op::Builtin(Builtin::Abs) => map(first, f64::abs),
        Op::Builtin(builtin) => {
            let pick = if builtin == Builtin::Min { f64::min } else { f64::max };
            Box::new(move |frame| {
                let first = real_of(first(frame));
                real_slot(operands.iter().map(|operand| real_of(operand(frame))).fold(first, pick))
            })
        }
        Op::Binary(op) => {
            let (second, span) = (operands.remove(0), expr.span);
            Box::new(move |frame| {
                let (a, b) = (real_of(first(frame)), real_of(second(frame)));
                if matches!(op, BinaryOp::Divide | BinaryOp::Remainder) && b == 0.0 {
                    frame.raise(FaultKind::DivisionByZero, span);
                    return 0;
                }
                binary(frame, op, a, b)
            })
        }
        _ => map(first, |value| -value),
    }
}

fn note_closeness(frame: &mut Frame<'_>, value: f64, boundary: f64) {
    const ROUNDING: f64 = 1e-12;
    frame.effects.hangs_on_rounding |=
        value != boundary && (value - boundary).abs() < ROUNDING * boundary.abs().max(1e3);
}

fn binary(frame: &mut Frame<'_>, op: BinaryOp, a: f64, b: f64) -> i64 {
    if op.is_comparison() {
        note_closeness(frame, a, b);
    }
    match op {
        BinaryOp::Equal => (a == b).into(),
        BinaryOp::NotEqual => (a != b).into(),
        BinaryOp::Less => (a < b).into(),
        BinaryOp::LessOrEqual => (a <= b).into(),
        BinaryOp::Greater => (a > b).into(),
        BinaryOp::GreaterOrEqual => (a >= b).into(),
        BinaryOp::Add => slot(frame, a + b),
        BinaryOp::Subtract => slot(frame, a - b),
        BinaryOp::Multiply => slot(frame, a * b),
        BinaryOp::Divide => slot(frame, a / b),
        BinaryOp::Remainder => slot(frame, a % b),
        BinaryOp::And | BinaryOp::Or => unreachable!("the checker gives connectives booleans"),
    }
}
