//! Parts of a model, spelt as in the `.sneak` language.

use crate::expr::{Expr, Op, Statement, StatementKind};
use crate::id::TransitionId;
use crate::model::{Guard, Model};
use crate::operator::BinaryOp;

const CONDITIONAL: u8 = 0;
const PREFIX: u8 = 7;
const ATOM: u8 = 8;

fn precedence(expr: &Expr) -> u8 {
    match expr.op {
        Op::Conditional => CONDITIONAL,
        Op::Binary(op) => op.precedence(),
        Op::Unary(_) | Op::Literal(..0) => PREFIX,
        _ => ATOM,
    }
}

/// `1 step`, `2 steps`, `1,000 steps`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// A count with its thousands set apart.
pub fn grouped(count: usize) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

impl Model {
    pub fn show_expr(&self, expr: &Expr) -> String {
        let operand = |index: usize, least: u8| {
            let operand = &expr.operands[index];
            let text = self.show_expr(operand);
            if precedence(operand) < least { format!("({text})") } else { text }
        };
        match expr.op {
            Op::Literal(value) => expr.ty.decode(value).to_string(),
            Op::Constant(constant) => self[constant].name.clone(),
            Op::Variable(variable) => self[variable].name.clone(),
            Op::Parameter(input, position) => self[input].parameters[position].name.clone(),
            Op::Unary(op) => format!("{}{}", op.symbol(), operand(0, ATOM)),
            Op::Binary(op) => {
                let (left, right) = (operand(0, op.precedence()), operand(1, op.precedence() + 1));
                format!("{left} {} {right}", op.symbol())
            }
            Op::Conditional => format!("{} ? {} : {}", operand(0, 1), operand(1, 1), operand(2, 0)),
            Op::Min => self.show_call("min", &expr.operands),
            Op::Max => self.show_call("max", &expr.operands),
            Op::Abs => self.show_call("abs", &expr.operands),
        }
    }

    fn show_call(&self, name: &str, args: &[Expr]) -> String {
        let args: Vec<_> = args.iter().map(|arg| self.show_expr(arg)).collect();
        if args.is_empty() { name.to_owned() } else { format!("{name}({})", args.join(", ")) }
    }

    pub fn show_statement(&self, statement: &Statement) -> String {
        match &statement.kind {
            StatementKind::Assign { variable, value } => {
                let name = &self[*variable].name;
                match (value.op, value.operands.as_slice()) {
                    (Op::Binary(op @ (BinaryOp::Add | BinaryOp::Subtract)), [left, right])
                        if left.op == Op::Variable(*variable) =>
                    {
                        format!("{name} {}= {}", op.symbol(), self.show_expr(right))
                    }
                    _ => format!("{name} = {}", self.show_expr(value)),
                }
            }
            StatementKind::Emit { output, args } => {
                format!("emit {}", self.show_call(&self[*output].name, args))
            }
        }
    }

    pub fn show_statements(&self, statements: &[Statement]) -> String {
        statements.iter().map(|each| self.show_statement(each)).collect::<Vec<_>>().join("; ")
    }

    /// The guard in its brackets after a space, or nothing.
    pub fn show_guard(&self, guard: &Guard) -> String {
        match guard {
            Guard::Always => String::new(),
            Guard::When(condition) => format!(" [{}]", self.show_expr(condition)),
            Guard::Else => " [else]".to_owned(),
        }
    }

    /// `From -> To : input [guard]`
    pub fn show_transition(&self, transition: TransitionId) -> String {
        let transition = &self[transition];
        let (source, target) = (&self[transition.source].name, &self[transition.target].name);
        let (input, guard) = (&self[transition.input].name, self.show_guard(&transition.guard));
        format!("{source} -> {target} : {input}{guard}")
    }
}
