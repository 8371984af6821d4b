//! How a transition uses each parameter of its input, which tells what values are worth sending.

use super::compile::{self, Code};
use super::program::Outline;
use crate::expr::{Expr, Op, Statement};
use crate::id::{InputId, VariableId};
use crate::model::Model;
use crate::operator::{BinaryOp, UnaryOp};
use crate::types::Type;

/// Bounds the work on a value that spreads through many assignments and guards.
const MAX_LATER_PROBES: usize = 64;
const MAX_ASSIGNMENT_CHAIN: usize = 3;

#[derive(Default)]
pub(super) struct ParameterUse {
    pub probes: Vec<Probe>,
    /// The guard depends on the parameter in a way that its probes do not wholly capture.
    pub tangled: bool,
    /// The action keeps, sends or computes with the value, so that no two values are alike.
    pub flows: bool,
    /// The guard names a later parameter, so it cannot be evaluated when this one is chosen.
    pub guard_looks_ahead: bool,
}

/// A comparison's left side less its right. Behaviour can change where this crosses zero.
pub(super) struct Probe {
    pub difference: Code,
    /// Whether the difference is a straight line in the parameter, so that its zero is found exactly.
    pub affine: bool,
}

/// For each variable, the comparisons that its value meets, and the assignments that it feeds.
#[derive(Default)]
pub(super) struct LaterGuards {
    differences: Vec<Vec<Expr>>,
    assignments: Vec<Vec<(VariableId, Expr)>>,
}

fn difference(expr: &Expr) -> Option<Expr> {
    let (left, right) = expr.comparison()?;
    Some(Expr::binary(BinaryOp::Subtract, left.clone(), right.clone()))
}

fn names_a_parameter(expr: &Expr) -> bool {
    expr.walk().any(|part| matches!(part.op, Op::Parameter(..)))
}

impl LaterGuards {
    pub fn of(model: &Model) -> Self {
        let mut differences = vec![Vec::new(); model.variables.len()];
        let mut assignments = vec![Vec::new(); model.variables.len()];
        let statements = || model.actions.iter().flat_map(|action| &action.statements);
        let guards = model.transitions.iter().filter_map(|each| each.guard.condition());
        let exprs = guards.chain(statements().flat_map(Statement::exprs));
        for found in exprs.flat_map(Expr::walk).filter_map(difference) {
            for variable in found.variables().filter(|_| !names_a_parameter(&found)) {
                let known: &mut Vec<Expr> = &mut differences[variable.index()];
                if known.len() < MAX_LATER_PROBES && !known.contains(&found) {
                    known.push(found.clone());
                }
            }
        }
        for (target, value) in statements().filter_map(Statement::assignment) {
            for variable in
                value.variables().filter(|&read| read != target && !names_a_parameter(value))
            {
                assignments[variable.index()].push((target, value.clone()));
            }
        }
        Self { differences, assignments }
    }

    /// Adds the differences that `value` will take part in, once it is stored in `variable`.
    fn follow(
        &self,
        model: &Model,
        variable: VariableId,
        value: &Expr,
        depth: usize,
        found: &mut Vec<Expr>,
    ) {
        let stored = |part: &Expr| (part.op == Op::Variable(variable)).then(|| value.clone());
        found.extend(self.differences[variable.index()].iter().map(|each| each.rewritten(&stored)));
        if let Type::Range { min, max } = model[variable].ty {
            let end = |end| Expr::leaf(Op::Literal(end), Type::Int, value.span);
            found.extend(
                [min, max].map(|at| Expr::binary(BinaryOp::Subtract, value.clone(), end(at))),
            );
        }
        for (next, next_value) in &self.assignments[variable.index()] {
            if depth < MAX_ASSIGNMENT_CHAIN && found.len() < MAX_LATER_PROBES {
                self.follow(model, *next, &next_value.rewritten(&stored), depth + 1, found);
            }
        }
    }
}

/// The degree of an expression as a polynomial in one leaf, if it is one.
fn degree(expr: &Expr, leaf: Op) -> Option<u32> {
    let operand = |index: usize| degree(&expr.operands[index], leaf);
    match expr.op {
        op if op == leaf => Some(1),
        Op::Unary(UnaryOp::Negate) => operand(0),
        Op::Binary(BinaryOp::Add | BinaryOp::Subtract) => Some(operand(0)?.max(operand(1)?)),
        Op::Binary(BinaryOp::Multiply) => Some(operand(0)?.saturating_add(operand(1)?)),
        _ => (!expr.mentions(leaf)).then_some(0),
    }
}

/// Collects the probes of one parameter.
struct Scan<'a> {
    model: &'a Model,
    input: InputId,
    position: usize,
    probes: Vec<Probe>,
}

impl Scan<'_> {
    fn leaf(&self) -> Op {
        Op::Parameter(self.input, self.position)
    }

    fn looks_ahead(&self, expr: &Expr) -> bool {
        expr.walk().any(|part| matches!(part.op, Op::Parameter(_, other) if other > self.position))
    }

    /// Returns whether the probe is affine.
    fn probe(&mut self, difference: &Expr) -> bool {
        let affine = degree(difference, self.leaf()) == Some(1);
        self.probes.push(Probe { difference: compile::expression(self.model, difference), affine });
        affine
    }

    /// Returns whether the parameter matters only through comparisons whose boundaries are exact.
    /// They are not where they read a variable that changes first, or a parameter not yet chosen.
    fn is_only_compared(&mut self, expr: &Expr, changing: &[VariableId]) -> bool {
        if !expr.mentions(self.leaf()) {
            return true;
        }
        if let Some(difference) = difference(expr) {
            let settled =
                !self.looks_ahead(expr) && !expr.variables().any(|read| changing.contains(&read));
            if self.probe(&difference) && settled {
                return true;
            }
        }
        let loose =
            expr.operands.iter().filter(|operand| !self.is_only_compared(operand, changing));
        loose.count() == 0 && expr.op != self.leaf()
    }
}

impl ParameterUse {
    pub fn of(model: &Model, outline: Outline<'_>, later_guards: &LaterGuards) -> Box<[Self]> {
        let positions = 0..model[outline.input].parameters.len();
        positions.map(|position| Self::of_one(model, outline, position, later_guards)).collect()
    }

    fn of_one(
        model: &Model,
        outline: Outline<'_>,
        position: usize,
        later_guards: &LaterGuards,
    ) -> Self {
        let mut scan = Scan { model, input: outline.input, position, probes: Vec::new() };
        let guard = outline.guard.condition();
        let tangled = guard.is_some_and(|guard| !scan.is_only_compared(guard, &[]));
        let (mut flows, mut changing, mut later) = (false, Vec::new(), Vec::new());
        for statement in outline.statements {
            for expr in statement.exprs() {
                flows |= !scan.is_only_compared(expr, &changing);
            }
            if let Some((variable, value)) = statement.assignment() {
                if value.ty.is_number() && value.mentions(scan.leaf()) {
                    later_guards.follow(model, variable, value, 1, &mut later);
                }
                changing.push(variable);
            }
        }
        for difference in &later {
            scan.probe(difference);
        }
        let guard_looks_ahead = guard.is_some_and(|guard| scan.looks_ahead(guard));
        Self { probes: scan.probes, tangled, flows, guard_looks_ahead }
    }
}
