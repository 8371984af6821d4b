//! Takes a guard apart as it runs, to tell which clauses decide it and by what margin.

use smallvec::{SmallVec, smallvec};

use super::compile::{self, Code};
use super::effects::{ClauseOutcome, Gap, Mark};
use super::frame::Frame;
use crate::code::expr::{Expr, Op};
use crate::code::operator::BinaryOp;
use crate::model::Model;
use crate::model::id::TransitionId;
use crate::types::real_of;

/// A guard's logic with operands before their operators, so that one pass evaluates it.
pub(super) struct Clauses(Vec<Node>);

enum Node {
    Clause { holds: Code, sides: Option<[Code; 2]>, is_real: bool },
    Logic { op: Op, operands: SmallVec<[usize; 3]> },
}

fn combine(op: Op, operand: impl Fn(usize) -> bool) -> bool {
    match op {
        Op::Binary(BinaryOp::And) => operand(0) && operand(1),
        Op::Binary(BinaryOp::Or) => operand(0) || operand(1),
        Op::Binary(BinaryOp::Equal) => operand(0) == operand(1),
        Op::Binary(_) => operand(0) != operand(1),
        Op::Conditional => operand(if operand(0) { 1 } else { 2 }),
        _ => !operand(0),
    }
}

impl Clauses {
    pub fn compile(model: &Model, guard: &Expr) -> Self {
        let mut clauses = Self(Vec::new());
        clauses.add(model, guard);
        clauses
    }

    fn add(&mut self, model: &Model, expr: &Expr) -> usize {
        let code = |expr| compile::expression(model, expr);
        let node = if expr.is_logic() {
            let operands = expr.operands.iter().map(|operand| self.add(model, operand)).collect();
            Node::Logic { op: expr.op, operands }
        } else {
            let sides = expr.comparison().map(|(left, right)| [code(left), code(right)]);
            let is_real = expr.comparison().is_some_and(|(left, _)| left.ty.is_real());
            Node::Clause { holds: code(expr), sides, is_real }
        };
        self.0.push(node);
        self.0.len() - 1
    }

    /// Marks each clause that has a value here; one that `&&` shields from a fault has none.
    pub fn mark(&self, transition: TransitionId, frame: &mut Frame<'_>) {
        let mut values: SmallVec<[Option<bool>; 16]> = SmallVec::new();
        for node in &self.0 {
            values.push(match node {
                Node::Clause { holds, .. } => frame.peek(holds).map(|value| value != 0),
                Node::Logic { op, operands } => {
                    Some(combine(*op, |index| values[operands[index]] == Some(true)))
                }
            });
        }
        let decides = self.deciding(&values);
        let clauses = self.0.iter().enumerate().filter_map(|(at, node)| match node {
            Node::Clause { sides, is_real, .. } => Some((at, sides, *is_real)),
            Node::Logic { .. } => None,
        });
        for (clause, (at, sides, is_real)) in (0..).zip(clauses) {
            let Some(holds) = values[at] else { continue };
            let gap = sides
                .as_ref()
                .and_then(|[left, right]| Some((frame.peek(left)?, frame.peek(right)?)));
            let gap = gap.map_or_else(Gap::default, |(left, right)| match is_real {
                true => Gap::new((real_of(left) - real_of(right)) as f32),
                false => Gap::new((i128::from(left) - i128::from(right)) as f32),
            });
            let outcome = ClauseOutcome { transition, clause, holds, decides: decides[at], gap };
            frame.effects.marks.push(Mark::Clause(outcome));
        }
    }

    /// A node decides the guard if it decides its operator, and that decides the guard.
    fn deciding(&self, values: &[Option<bool>]) -> SmallVec<[bool; 16]> {
        let mut decides = smallvec![true; self.0.len()];
        for (at, node) in self.0.iter().enumerate().rev() {
            let Node::Logic { op, operands } = node else { continue };
            for (flipped, &operand) in operands.iter().enumerate() {
                let value =
                    |index: usize| (values[operands[index]] == Some(true)) != (index == flipped);
                decides[operand] = decides[at] && Some(combine(*op, value)) != values[at];
            }
        }
        decides
    }
}
