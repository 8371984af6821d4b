//! Where the number of a `choose` goes, which decides how few of a wide range stand for all.

use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::compile::{self, Code};
use super::frame::Frame;
use crate::code::expr::{Expr, Op};
use crate::code::operator::{BinaryOp, UnaryOp};
use crate::code::statement::{Statement, StatementKind};
use crate::draft::StateKind;
use crate::model::id::{LocalId, ObserverId};
use crate::model::{Model, Owner};

/// A value that has more parts than this, once all before it is put in, is not followed.
const MAX_PARTS: usize = 256;

pub(super) enum Spread {
    /// It is only compared with constants. These are they, with their neighbours.
    Compared(Vec<i64>),
    /// It is only added to the delay of the next timer, which so gets a window.
    Delay,
    /// The reply to the step has it.
    Told(Telling),
    Hidden,
}

/// A number in the reply that is a linear function of the chosen one.
pub(super) struct Telling {
    local: LocalId,
    /// To be run where the choice is made.
    value: Code,
    /// Nothing, if it is in an output or the result.
    pub observer: Option<ObserverId>,
}

impl Telling {
    /// The value for 0, and what each further one adds. Nothing, if that is nothing.
    pub fn line(&self, frame: &mut Frame<'_>) -> Option<(i128, i128)> {
        let mut at = |chosen| {
            *frame.local(self.local) = smallvec![chosen];
            frame.peek(&self.value).map(i128::from)
        };
        let (offset, next) = (at(0)?, at(1)?);
        (next != offset).then_some((offset, next - offset))
    }
}

impl Spread {
    pub fn of(model: &Model, local: LocalId) -> Self {
        for action in &model.actions {
            let nested = Statement::walk(&action.statements).flat_map(|it| &it.blocks);
            for (depth, block) in std::iter::once(&action.statements).chain(nested).enumerate() {
                let is_it = |it: &Statement| it.kind == StatementKind::Choose(local);
                let Some(at) = block.iter().position(is_it) else { continue };
                let ends_step = depth == 0
                    && matches!(action.owner, Owner::Transition(id) if model.is_prompted(id));
                let rest = &block[at + 1..];
                return (compared_with(model, local, rest).map(Self::Compared))
                    .or_else(|| is_delay(local, rest).then_some(Self::Delay))
                    .or_else(|| telling(model, local, rest, ends_step).map(Self::Told))
                    .unwrap_or(Self::Hidden);
            }
        }
        Self::Hidden
    }
}

fn parts(statements: &[Statement]) -> impl Iterator<Item = &Expr> {
    Statement::walk(statements).flat_map(|it| &it.exprs).flat_map(Expr::walk)
}

/// How often a local is read. Nothing, if it is assigned.
fn reads(local: LocalId, statements: &[Statement]) -> Option<usize> {
    let is_kept = Statement::walk(statements).all(|it| it.kind != StatementKind::SetLocal(local));
    is_kept.then(|| parts(statements).filter(|it| it.op == Op::Local(local)).count())
}

fn ends_action(statement: &Statement) -> bool {
    matches!(statement.kind, StatementKind::Return | StatementKind::Throw(_))
}

fn compared_with(model: &Model, local: LocalId, rest: &[Statement]) -> Option<Vec<i64>> {
    let against =
        |own: &Expr, other| model.constant_value(other).filter(|_| own.op == Op::Local(local));
    let comparisons = parts(rest).filter_map(Expr::comparison);
    let constants =
        comparisons.filter_map(|(one, other)| against(one, other).or(against(other, one)));
    let constants: Vec<_> = constants.collect();
    let near = constants.iter().flat_map(|&it| [-1, 0, 1].map(|step| it.saturating_add(step)));
    (reads(local, rest)? == constants.len()).then(|| near.collect())
}

/// Whether the one read of a local adds it to the whole.
fn is_added(local: LocalId, expr: &Expr) -> bool {
    match expr.op {
        Op::Binary(BinaryOp::Add) => expr.operands.iter().any(|it| is_added(local, it)),
        Op::Binary(BinaryOp::Subtract) => is_added(local, &expr.operands[0]),
        op => op == Op::Local(local),
    }
}

fn is_delay(local: LocalId, rest: &[Statement]) -> bool {
    let Some((next, later)) = rest.split_first().filter(|_| reads(local, rest) == Some(1)) else {
        return false;
    };
    let is_taken = matches!(&next.exprs[..], [value] if is_added(local, value));
    match next.kind {
        StatementKind::Schedule(_) => is_taken,
        StatementKind::Let(sum) if is_taken => is_delay(sum, later),
        _ => {
            let is_in_way =
                |it: &Statement| ends_action(it) || matches!(it.kind, StatementKind::Schedule(_));
            !Statement::walk(&rest[..1]).any(is_in_way) && is_delay(local, later)
        }
    }
}

/// The power of a local in an expression, where anything but sums and products counts as many.
fn degree(local: LocalId, expr: &Expr) -> usize {
    let degrees = expr.operands.iter().map(|it| degree(local, it));
    match expr.op {
        Op::Wildcard | Op::New | Op::Active(_) => 2,
        Op::Local(own) => usize::from(own == local),
        Op::Binary(BinaryOp::Add | BinaryOp::Subtract) | Op::Unary(UnaryOp::Negate) => {
            degrees.max().unwrap_or(0)
        }
        Op::Binary(BinaryOp::Multiply) => degrees.sum(),
        _ => 2 * degrees.max().unwrap_or(0).min(1),
    }
}

/// A part of a value that is linear in the local.
fn linear_part(local: LocalId, value: &Expr) -> Option<&Expr> {
    match value.op {
        // Of two entries with one key, a map keeps only one.
        Op::Collect | Op::Unwrap if !matches!(value.ty, crate::Type::Map(_)) => {
            value.operands.iter().find_map(|it| linear_part(local, it))
        }
        _ => (value.ty.is_integer() && degree(local, value) == 1).then_some(value),
    }
}

/// Follows the statements, with each value in terms of what there is when the choice is made.
/// A wildcard stands for what is not known.
fn telling(model: &Model, local: LocalId, rest: &[Statement], ends_step: bool) -> Option<Telling> {
    let mut values = FxHashMap::<Op, Option<Expr>>::default();
    let as_then = |values: &FxHashMap<Op, Option<Expr>>, expr: &Expr| {
        let unknown = |part: &Expr| Expr::leaf(Op::Wildcard, part.ty.clone(), part.span);
        expr.rewritten(&|part| Some(values.get(&part.op)?.clone().unwrap_or_else(|| unknown(part))))
    };
    let told = |value: Expr, observer| {
        let value = compile::expression(model, linear_part(local, &value)?);
        Some(Telling { local, value, observer })
    };
    // Another region, or what follows by itself, could replace a result or an observer's value.
    let is_alone = model.states.iter().all(|it| it.kind != StateKind::Parallel);
    let keeps_result = is_alone && !model.unprompted_statements().any(|it| throws(it.kind));
    for statement in rest {
        let is_shown = match statement.kind {
            StatementKind::Emit(_) => true,
            kind => kind == StatementKind::Return && keeps_result,
        };
        let mut shown = statement.exprs.iter().filter(|_| is_shown);
        if let Some(telling) = shown.find_map(|it| told(as_then(&values, it), None)) {
            return Some(telling);
        }
        if ends_action(statement) {
            break;
        }
        for inner in Statement::walk(std::slice::from_ref(statement)) {
            let (target, is_known) = match inner.kind {
                StatementKind::Return | StatementKind::Throw(_) => return None,
                StatementKind::Assign(variable) => (Op::Variable(variable), true),
                StatementKind::Let(own) | StatementKind::SetLocal(own) => (Op::Local(own), true),
                StatementKind::For(own) | StatementKind::Choose(own) => (Op::Local(own), false),
                _ => continue,
            };
            let value = (is_known && statement.blocks.is_empty())
                .then(|| as_then(&values, &inner.exprs[0]))
                .filter(|it| it.walk().nth(MAX_PARTS).is_none());
            values.insert(target, value);
        }
    }
    for (variable, _) in model.unprompted_statements().filter_map(Statement::assignment) {
        values.insert(Op::Variable(variable), None);
    }
    let mut observers = model.observer_ids().filter(|_| ends_step && is_alone);
    observers.find_map(|id| told(as_then(&values, &model[id].value), Some(id)))
}

fn throws(kind: StatementKind) -> bool {
    matches!(kind, StatementKind::Throw(_))
}
