//! Compiles expressions and statements to closures, once.

use super::effects::{Effects, Fault, FaultKind, Place};
use super::layout::slot_of;
use crate::expr::{Expr, Op, Statement, StatementKind};
use crate::model::Model;
use crate::operator::{BinaryOp, UnaryOp};
use crate::source::Span;
use crate::types::Type;

/// What compiled code runs on.
pub(super) struct Frame<'a> {
    pub config: &'a mut [i64],
    pub args: &'a [i64],
    pub effects: &'a mut Effects,
    /// A mutant is a faulty implementation, which no range holds back.
    pub checks_ranges: bool,
    /// The first fault. Code runs on after one, which spares every closure a `Result`.
    pub fault: Option<Box<Fault>>,
}

impl<'a> Frame<'a> {
    pub fn new(config: &'a mut [i64], args: &'a [i64], effects: &'a mut Effects) -> Self {
        Self { config, args, effects, checks_ranges: true, fault: None }
    }

    #[cold]
    pub fn raise(&mut self, kind: FaultKind, span: Span) {
        self.fault.get_or_insert_with(|| Box::new(Fault { kind, span }));
    }

    /// Runs code that the model itself might not reach, and forgets what went wrong in it.
    pub fn peek(&mut self, code: &Code) -> Option<i64> {
        let before = (self.fault.take(), std::mem::take(&mut self.effects.overflowed));
        let value = code(self);
        let sound = self.fault.is_none() && !self.effects.overflowed;
        (self.fault, self.effects.overflowed) = before;
        sound.then_some(value)
    }

    #[inline]
    fn unless_overflowed(&mut self, (value, overflowed): (i64, bool)) -> i64 {
        self.effects.overflowed |= overflowed;
        value
    }
}

pub(super) type Code = Box<dyn Fn(&mut Frame<'_>) -> i64 + Send + Sync>;
pub(super) type Command = Box<dyn Fn(&mut Frame<'_>) + Send + Sync>;

/// The value of an expression over constants and start values, or what is wrong with it.
pub(crate) fn evaluate_at_start(model: &Model, expr: &Expr) -> Result<i64, &'static str> {
    let start_value = |part: &Expr| match part.op {
        Op::Variable(id) => {
            Some(Expr::leaf(Op::Literal(model[id].start), part.ty.clone(), part.span))
        }
        _ => None,
    };
    let mut effects = Effects::default();
    let mut frame = Frame::new(&mut [], &[], &mut effects);
    let value = expression(model, &expr.rewritten(&start_value))(&mut frame);
    match (frame.fault, effects.overflowed) {
        (Some(_), _) => Err("division by zero"),
        (None, true) => Err("the value does not fit in 64 bits"),
        (None, false) => Ok(value),
    }
}

pub(super) fn expression(model: &Model, expr: &Expr) -> Code {
    let operand = |index: usize| expression(model, &expr.operands[index]);
    match expr.op {
        Op::Literal(value) => Box::new(move |_| value),
        Op::Constant(constant) => {
            let value = model[constant].value;
            Box::new(move |_| value)
        }
        Op::Variable(variable) => {
            let slot = slot_of(variable);
            Box::new(move |frame| frame.config[slot])
        }
        Op::Parameter(_, position) => Box::new(move |frame| frame.args[position]),
        Op::Unary(UnaryOp::Not) => unary(operand(0), |value| (1 - value, false)),
        Op::Unary(UnaryOp::Negate) => unary(operand(0), i64::overflowing_neg),
        Op::Abs => unary(operand(0), i64::overflowing_abs),
        Op::Binary(op) => binary(model, op, expr),
        Op::Conditional => {
            let (condition, then, otherwise) = (operand(0), operand(1), operand(2));
            Box::new(
                move |frame| if condition(frame) != 0 { then(frame) } else { otherwise(frame) },
            )
        }
        Op::Min => fold(model, &expr.operands, i64::MAX, i64::min),
        Op::Max => fold(model, &expr.operands, i64::MIN, i64::max),
    }
}

fn unary(operand: Code, apply: impl Fn(i64) -> (i64, bool) + Send + Sync + 'static) -> Code {
    Box::new(move |frame| {
        let value = operand(frame);
        frame.unless_overflowed(apply(value))
    })
}

fn fold(model: &Model, operands: &[Expr], neutral: i64, pick: fn(i64, i64) -> i64) -> Code {
    let operands: Vec<_> = operands.iter().map(|operand| expression(model, operand)).collect();
    Box::new(move |frame| operands.iter().map(|operand| operand(frame)).fold(neutral, pick))
}

fn binary(model: &Model, op: BinaryOp, expr: &Expr) -> Code {
    let span = expr.span;
    let divide = move |apply: fn(i64, i64) -> (i64, bool)| {
        strict(model, expr, move |frame, a, b| match b {
            0 => {
                frame.raise(FaultKind::DivisionByZero, span);
                0
            }
            _ => frame.unless_overflowed(apply(a, b)),
        })
    };
    match op {
        BinaryOp::And | BinaryOp::Or => {
            let [left, right] = [0, 1].map(|index| expression(model, &expr.operands[index]));
            let settled = i64::from(op == BinaryOp::Or);
            Box::new(move |frame| if left(frame) == settled { settled } else { right(frame) })
        }
        BinaryOp::Equal => strict(model, expr, |_, a, b| (a == b).into()),
        BinaryOp::NotEqual => strict(model, expr, |_, a, b| (a != b).into()),
        BinaryOp::Less => strict(model, expr, |_, a, b| (a < b).into()),
        BinaryOp::LessOrEqual => strict(model, expr, |_, a, b| (a <= b).into()),
        BinaryOp::Greater => strict(model, expr, |_, a, b| (a > b).into()),
        BinaryOp::GreaterOrEqual => strict(model, expr, |_, a, b| (a >= b).into()),
        BinaryOp::Add => {
            strict(model, expr, |frame, a, b| frame.unless_overflowed(a.overflowing_add(b)))
        }
        BinaryOp::Subtract => {
            strict(model, expr, |frame, a, b| frame.unless_overflowed(a.overflowing_sub(b)))
        }
        BinaryOp::Multiply => {
            strict(model, expr, |frame, a, b| frame.unless_overflowed(a.overflowing_mul(b)))
        }
        BinaryOp::Divide => divide(i64::overflowing_div),
        BinaryOp::Remainder => divide(i64::overflowing_rem),
    }
}

/// An operator that needs both operands. A variable against a constant, the usual case, is one call.
fn strict(
    model: &Model,
    expr: &Expr,
    apply: impl Fn(&mut Frame<'_>, i64, i64) -> i64 + Send + Sync + 'static,
) -> Code {
    let (left, right) = (&expr.operands[0], &expr.operands[1]);
    if let (Op::Variable(variable), Some(value)) = (left.op, model.constant_value(right)) {
        let slot = slot_of(variable);
        return Box::new(move |frame| apply(frame, frame.config[slot], value));
    }
    let (left, right) = (expression(model, left), expression(model, right));
    Box::new(move |frame| {
        let (a, b) = (left(frame), right(frame));
        apply(frame, a, b)
    })
}

/// Code for a value on its way into a place of the given type.
fn stored(
    model: &Model,
    value: &Expr,
    ty: &Type,
    place: Place,
    span: Span,
) -> impl Fn(&mut Frame<'_>) -> i64 + Send + Sync + use<> {
    let (code, (min, max)) = (expression(model, value), ty.bounds());
    move |frame| {
        let value = code(frame);
        if !(min..=max).contains(&value) && frame.checks_ranges && !frame.effects.overflowed {
            frame.raise(FaultKind::OutOfRange { place, value }, span);
        }
        value
    }
}

pub(super) fn statements(model: &Model, statements: &[Statement]) -> Box<[Command]> {
    statements.iter().map(|each| statement(model, each)).collect()
}

fn statement(model: &Model, Statement { kind, span }: &Statement) -> Command {
    match kind {
        StatementKind::Assign { variable, value } => {
            let value =
                stored(model, value, &model[*variable].ty, Place::Variable(*variable), *span);
            let slot = slot_of(*variable);
            Box::new(move |frame| frame.config[slot] = value(frame))
        }
        StatementKind::Emit { output, args } => {
            let typed = args.iter().zip(&model[*output].parameters).enumerate();
            let args: Box<[_]> = typed
                .map(|(position, (arg, parameter))| {
                    stored(model, arg, &parameter.ty, Place::Argument(*output, position), arg.span)
                })
                .collect();
            let id = output.index() as i64;
            Box::new(move |frame| {
                frame.effects.observation.push(id);
                for arg in &args {
                    let value = arg(frame);
                    frame.effects.observation.push(value);
                }
            })
        }
    }
}
