//! Values of the type `timer`, which count down as time passes.

use smallvec::SmallVec;

use super::Machine;
use super::patch::Patch;
use crate::code::expr::{Expr, Op};
use crate::code::operator::{BinaryOp, Builtin};
use crate::code::statement::{Statement, StatementKind};
use crate::model::Model;
use crate::model::id::VariableId;
use crate::types::Type;

#[derive(Default)]
pub(super) struct Countdowns {
    /// Those that hold timers.
    variables: Vec<VariableId>,
    /// 0, and the positive constants that timers are compared with.
    pub thresholds: Vec<i64>,
    /// Whether code that can run in a wait reads or sets one.
    pub are_used_in_waits: bool,
}

impl Countdowns {
    pub fn of(model: &Model) -> Self {
        let variables = model.variable_ids().filter(|&id| model[id].ty.holds(Type::is_timer));
        let variables: Vec<_> = variables.collect();
        if variables.is_empty() {
            return Self::default();
        }
        let compared = model.exprs().flat_map(Expr::walk).filter_map(|it| threshold(model, it));
        let mut thresholds: Vec<_> = compared.filter(|&ms| ms > 0).chain([0]).collect();
        thresholds.sort_unstable();
        thresholds.dedup();
        let reads = |expr: &Expr| expr.variables().any(|id| variables.contains(&id));
        let uses = |statement: &Statement| {
            statement.assignment().is_some_and(|(id, _)| variables.contains(&id))
                || statement.exprs.iter().any(reads)
        };
        let unprompted = model.transition_ids().filter(|&id| !model.is_prompted(id));
        let are_used_in_waits = model.unprompted_statements().any(uses)
            || unprompted.filter_map(|id| model[id].guard.condition()).any(reads);
        Self { variables, thresholds, are_used_in_waits }
    }
}

/// The constant that this compares a timer with.
fn threshold(model: &Model, expr: &Expr) -> Option<i64> {
    let (Op::Binary(op), [left, right]) = (expr.op, &expr.operands[..]) else { return None };
    let against = |timer: &Expr, other: &Expr| {
        let is_timer = timer.ty.optional().unwrap_or(&timer.ty).is_timer();
        model.constant_value(other.as_written()).filter(|_| is_timer && op.is_comparison())
    };
    against(left, right).or_else(|| against(right, left))
}

/// Whether each timer in a value is still one in a place of the other type.
fn stay_timers(from: &Type, to: &Type) -> bool {
    let (parts, places) = (from.part_types(), to.part_types());
    let stays = |at: usize| stay_timers(parts[at], places.get(at).unwrap_or(&&Type::Int));
    if from.is_timer() { to.is_timer() } else { (0..parts.len()).all(stays) }
}

impl Model {
    /// Whether any variable holds a timer.
    pub fn has_countdowns(&self) -> bool {
        !self.program.countdowns.variables.is_empty()
    }

    /// The value of each timer that the variables hold, in the order in which they lie.
    pub(super) fn countdowns(&self, config: &[i64]) -> SmallVec<[i64; 8]> {
        let mut all = SmallVec::new();
        for &id in &self.program.countdowns.variables {
            let note = &mut |ty: &Type, ms| all.extend(ty.is_timer().then_some(ms));
            self[id].ty.scalars(self.items_of(id, config), note);
        }
        all
    }

    /// The milliseconds until the first of those runs out.
    pub(super) fn first_countdown(&self, config: &[i64]) -> Option<i64> {
        self.countdowns(config).into_iter().filter(|&ms| ms > 0).min()
    }

    /// Puts each of those through `change`, in the same order.
    pub(super) fn change_countdowns(&self, config: &mut [i64], mut change: impl FnMut(i64) -> i64) {
        for &id in &self.program.countdowns.variables {
            let change = &mut |ty: &Type, slot| if ty.is_timer() { change(slot) } else { slot };
            self[id].ty.change_in_place(&mut config[self[id].slot..], change);
        }
    }

    pub(super) fn count_down(&self, config: &mut [i64], ms: i64) {
        self.change_countdowns(config, |left| left - ms.min(left.max(0)));
    }

    /// Values of a timer that stand for all: each constant that timers are compared with, and both
    /// ends of each stretch between. Nothing, unless a wait does no more than count timers down, and
    /// the model does no more with them than to compare them so and to move them about.
    pub fn telling_times(&self) -> Option<Vec<i64>> {
        let conditions = (self.transitions.iter().filter_map(|it| it.guard.condition()))
            .chain(self.observers.iter().map(|it| &it.value))
            .chain(self.invariants.iter().chain(self.states.iter().flat_map(|it| &it.invariants)))
            .chain(self.postconditions.iter().map(|it| &it.condition));
        let is_plain = self.has_countdowns()
            && self.timers.is_empty()
            && self.eventless.is_none()
            && { conditions }.all(|it| self.keeps_to_thresholds(it, &Type::Int))
            && self.statements().all(|it| self.statement_keeps_to_thresholds(it));
        let thresholds = &self.program.countdowns.thresholds;
        let beyond = thresholds.last().filter(|_| is_plain)?.checked_add(2)?;
        let near = thresholds.iter().flat_map(|&ms| [(ms - 1).max(0), ms, ms + 1]);
        let times: std::collections::BTreeSet<_> = near.chain([beyond]).collect();
        Some(times.into_iter().collect())
    }

    fn statement_keeps_to_thresholds(&self, Statement { kind, exprs, .. }: &Statement) -> bool {
        exprs.iter().all(|expr| {
            let place = match *kind {
                StatementKind::Assign(variable) => &self[variable].ty,
                StatementKind::Let(local) | StatementKind::SetLocal(local) => &self[local].ty,
                StatementKind::For(_) if matches!(expr.ty, Type::Map(_)) => &expr.ty,
                _ => &Type::Int,
            };
            self.keeps_to_thresholds(expr, place)
        })
    }

    /// Of a value that goes to a place of this type. A timer that becomes an integer is given away.
    fn keeps_to_thresholds(&self, expr: &Expr, place: &Type) -> bool {
        let (thresholds, parts) = (&self.program.countdowns.thresholds, expr.ty.part_types());
        let is_map = |it: &Expr| matches!(it.ty, Type::Map(_));
        let only_asks = threshold(self, expr).is_some_and(|ms| thresholds.contains(&ms))
            || matches!(expr.op, Op::Binary(op) if op.is_comparison())
                && expr.operands.iter().any(Expr::is_empty_literal);
        let keeps = |(at, operand): (usize, &Expr)| {
            let place = match (expr.op, at) {
                _ if only_asks => &operand.ty,
                (Op::Index | Op::Field(_) | Op::Unwrap | Op::Builtin(Builtin::Len), 0) => {
                    &operand.ty
                }
                (Op::Builtin(Builtin::Contains), 0) if is_map(operand) => &operand.ty,
                (Op::Collect, _) => parts[at % parts.len()],
                (Op::WithField(field), 1) => parts[field],
                (Op::Builtin(Builtin::Updated), 2) => parts[parts.len() - 1],
                (Op::WithField(_) | Op::Builtin(Builtin::Updated), 0)
                | (Op::Conditional | Op::Binary(BinaryOp::Add), _) => &expr.ty,
                (Op::Binary(BinaryOp::Subtract), 0) if is_map(operand) => &expr.ty,
                _ => &Type::Int,
            };
            self.keeps_to_thresholds(operand, place)
        };
        let is_sum = expr.op == Op::Binary(BinaryOp::Add) && expr.ty.is_timer();
        self.constant_value(expr.as_written()).is_some()
            || !is_sum
                && stay_timers(&expr.ty, place)
                && expr.operands.iter().enumerate().all(keeps)
    }
}

impl Machine<'_> {
    /// Whether the model's [telling times](Model::telling_times) stand for all in this mutant too.
    pub fn has_same_telling_times(&self) -> bool {
        match self.patch() {
            Some(Patch::Guard { guard, .. } | Patch::Sneak { guard, .. }) => {
                guard.condition().is_none_or(|it| self.model.keeps_to_thresholds(it, &Type::Int))
            }
            Some(Patch::Action { statements, .. }) => {
                Statement::walk(statements).all(|it| self.model.statement_keeps_to_thresholds(it))
            }
            Some(Patch::Slip { .. }) => false,
            _ => true,
        }
    }
}
