//! When a guard may come out otherwise, just because the timers that it reads count down.

use std::cmp::Ordering;

use super::Machine;
use super::compile::{self, Code};
use super::effects::Effects;
use super::frame::Frame;
use crate::code::expr::{Expr, Op, present};
use crate::code::operator::{BinaryOp, Builtin, UnaryOp};
use crate::model::Model;
use crate::model::id::InputId;
use crate::types::{Type, real_of};

/// What one guard asks of timers.
#[derive(Default)]
pub(super) struct Watch {
    comparisons: Vec<Comparison>,
    /// Whether it also asks something that can change at any millisecond.
    is_erratic: bool,
}

/// Until a timer runs out, its sides only draw nearer or only move apart.
struct Comparison {
    sides: [Code; 2],
    is_real: bool,
}

/// The next moment at which a comparison changes.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    pub ms: i64,
    /// Whether its sides are equal now.
    pub leaves_boundary: bool,
}

/// How a value moves while time passes and no timer runs out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Trend {
    Fixed,
    Linear,
    Monotone,
    Erratic,
}

impl Trend {
    fn of(expr: &Expr) -> Self {
        let (operands, reads_timer) = (&expr.operands[..], expr.ty.holds(Type::is_timer));
        if is_place(expr) {
            return match expr.ty {
                Type::Timer => Self::Linear,
                _ if reads_timer => Self::Erratic,
                _ => Self::Fixed,
            };
        }
        match (expr.op, operands) {
            (Op::Builtin(Builtin::Len), [whole]) if is_place(whole) => return Self::Fixed,
            (Op::Builtin(Builtin::Contains), [map, key])
                if is_place(map) && matches!(map.ty, Type::Map(_)) =>
            {
                return if Self::of(key) == Self::Fixed { Self::Fixed } else { Self::Erratic };
            }
            (Op::Binary(op), [one, other])
                if op.is_comparison() && is_place(one) && other.is_empty_literal() =>
            {
                return Self::Fixed;
            }
            _ => {}
        }
        match (expr.op, &Vec::from_iter(operands.iter().map(Self::of))[..]) {
            (_, all) if all.iter().all(|&it| it == Self::Fixed) => Self::Fixed,
            _ if !expr.ty.is_number() => Self::Erratic,
            (Op::Binary(BinaryOp::Add | BinaryOp::Subtract), &[one, other]) => one.plus(other),
            (Op::Conditional, &[Self::Fixed, one, other]) => one.max(other),
            (Op::Unary(UnaryOp::Negate) | Op::Builtin(Builtin::Real), &[own])
            | (Op::Binary(BinaryOp::Multiply), &([own, Self::Fixed] | [Self::Fixed, own])) => own,
            (Op::Binary(BinaryOp::Divide), &[own, Self::Fixed])
            | (Op::Builtin(Builtin::Floor | Builtin::Ceil | Builtin::Round), &[own])
            | (
                Op::Builtin(Builtin::Min | Builtin::Max),
                &([own, Self::Fixed] | [Self::Fixed, own]),
            ) => own.max(Self::Monotone),
            _ => Self::Erratic,
        }
    }

    /// Of a sum or a difference.
    fn plus(self, other: Self) -> Self {
        match (self, other) {
            (Self::Fixed, own) | (own, Self::Fixed) | (own @ Self::Linear, Self::Linear) => own,
            _ => Self::Erratic,
        }
    }
}

/// Whether it is a variable or a part of one, and the same part at any time.
fn is_place(expr: &Expr) -> bool {
    match (expr.op, &expr.operands[..]) {
        (Op::Variable(_), _) => true,
        (Op::Field(_) | Op::Unwrap, [whole]) => is_place(whole),
        (Op::Index, [whole, index]) => is_place(whole) && Trend::of(index) == Trend::Fixed,
        _ => false,
    }
}

impl Watch {
    /// Nothing for a guard that time does not change.
    pub fn of(model: &Model, guard: &Expr) -> Option<Box<Self>> {
        if !guard.variables().any(|id| model[id].ty.holds(Type::is_timer)) {
            return None;
        }
        let mut watch = Self::default();
        let clauses = guard.clauses().into_iter().filter(|it| !it.names_a_parameter());
        for clause in clauses.filter(|it| Trend::of(it) != Trend::Fixed) {
            let comparison = Comparison::of(model, clause);
            watch.is_erratic |= comparison.is_none();
            watch.comparisons.extend(comparison);
        }
        (watch.is_erratic || !watch.comparisons.is_empty()).then(|| Box::new(watch))
    }
}

impl Comparison {
    fn of(model: &Model, clause: &Expr) -> Option<Self> {
        let (Op::Binary(_), [left, right]) = (clause.op, &clause.operands[..]) else { return None };
        let [left, right] = [left, right].map(|side| match side.as_written() {
            written if written.ty.is_number() => written.clone(),
            _ => present(side.clone()),
        });
        let is_steady =
            left.ty.is_number() && Trend::of(&left).plus(Trend::of(&right)) != Trend::Erratic;
        is_steady.then(|| Self {
            is_real: left.ty.is_real(),
            sides: [left, right].map(|side| compile::expression(model, &side)),
        })
    }

    /// How the sides stand after so many milliseconds, if they have values.
    fn order(&self, machine: &Machine<'_>, config: &[i64], ms: i64) -> Option<Ordering> {
        let (mut later, mut effects) = (config.to_vec(), Effects::default());
        machine.model.count_down(&mut later, ms);
        let mut frame = Frame::new(machine, &mut later, &[], &mut effects);
        let (left, right) = (frame.peek(&self.sides[0])?, frame.peek(&self.sides[1])?);
        Some(if self.is_real { real_of(left).total_cmp(&real_of(right)) } else { left.cmp(&right) })
    }

    /// By bisection, up to `horizon` milliseconds from now.
    fn crossing(&self, machine: &Machine<'_>, config: &[i64], horizon: i64) -> Option<Crossing> {
        let now = self.order(machine, config, 0);
        let has_changed = |ms| self.order(machine, config, ms) != now;
        let (mut same, mut changed) = (0, Some(horizon).filter(|&ms| has_changed(ms))?);
        while let middle = i64::midpoint(same, changed)
            && middle > same
        {
            *if has_changed(middle) { &mut changed } else { &mut same } = middle;
        }
        Some(Crossing { ms: changed, leaves_boundary: now == Some(Ordering::Equal) })
    }
}

impl Machine<'_> {
    /// How much time can pass before the eventless transitions have to be tried again.
    pub(super) fn time_unwatched(&self, config: &[i64]) -> Option<i64> {
        let (eventless, horizon) = (self.model.eventless?, self.model.first_countdown(config)?);
        let until = |watch: &Watch| match watch.is_erratic {
            true => 1,
            false => (watch.comparisons.iter())
                .filter_map(|it| it.crossing(self, config, horizon))
                .fold(horizon, |first, it| first.min(it.ms)),
        };
        self.watches(config, |event| event == eventless).into_iter().map(until).min()
    }

    /// Those of all the guards of the active states, until a timer runs out.
    pub(super) fn crossings(&self, config: &[i64]) -> Vec<Crossing> {
        let Some(horizon) = self.model.first_countdown(config) else { return Vec::new() };
        let all = self.watches(config, |_| true).into_iter().flat_map(|it| &it.comparisons);
        all.filter_map(|it| it.crossing(self, config, horizon)).collect()
    }

    fn watches(&self, config: &[i64], is_wanted: impl Fn(InputId) -> bool) -> Vec<&Watch> {
        let (program, mut watches) = (&self.model.program, Vec::new());
        for state in self.model.active_states(config) {
            let events = program.events_of(state).filter(|&event| is_wanted(event));
            let transitions = events.flat_map(|event| program.candidates(state, event));
            watches.extend(transitions.filter_map(|&it| self.arrow(it).watch.as_deref()));
        }
        watches
    }
}
