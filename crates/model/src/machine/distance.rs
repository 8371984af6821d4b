//! How far a configuration is from satisfying a condition: the branch distance of search-based
//! testing (Korel, 1990), which guides exploration where there is too much to enumerate.

use super::Machine;
use super::compile::{self, Code};
use super::effects::Effects;
use super::frame::Frame;
use crate::code::expr::{Expr, Op};
use crate::code::operator::{BinaryOp, UnaryOp};
use crate::model::Model;
use crate::types::{Args, real_of};

/// A condition, compiled to tell how far a configuration is from satisfying it.
pub struct Distance {
    term: Term,
    /// Plain arguments stand in for the parameters.
    args: Args,
}

enum Term {
    All(Vec<Term>),
    Any(Vec<Term>),
    /// `wanted` is the value that `holds` should have. Where it has not, the sides' gap counts too.
    Clause {
        holds: Code,
        wanted: bool,
        sides: Option<([Code; 2], bool)>,
    },
}

impl Distance {
    /// The condition names no locals.
    pub fn to(model: &Model, condition: &Expr) -> Self {
        let input = condition.walk().find_map(|part| match part.op {
            Op::Parameter(input, _) => Some(input),
            _ => None,
        });
        let args = input.map_or_else(Args::new, |input| model[input].plainest_args());
        Self { term: Term::of(model, condition, true), args }
    }

    /// Zero where the condition holds, or needs only the right arguments.
    pub fn from(&self, machine: &Machine<'_>, config: &mut [i64]) -> f64 {
        self.term.measure(&mut Frame::new(machine, config, &self.args, &mut Effects::default()))
    }
}

impl Term {
    fn of(model: &Model, expr: &Expr, wanted: bool) -> Self {
        let operands =
            || expr.operands.iter().map(|operand| Self::of(model, operand, wanted)).collect();
        match expr.op {
            Op::Unary(UnaryOp::Not) => Self::of(model, &expr.operands[0], !wanted),
            Op::Binary(op) if op.is_connective() && (op == BinaryOp::And) == wanted => {
                Self::All(operands())
            }
            Op::Binary(op) if op.is_connective() => Self::Any(operands()),
            _ if expr.names_a_parameter() && expr.variables().next().is_none() => {
                Self::All(Vec::new())
            }
            _ => {
                let code = |expr| compile::expression(model, expr);
                let sides = expr
                    .comparison()
                    .map(|(left, right)| ([code(left), code(right)], left.ty.is_real()));
                Self::Clause { holds: code(expr), wanted, sides }
            }
        }
    }

    fn measure(&self, frame: &mut Frame<'_>) -> f64 {
        match self {
            Self::All(terms) => terms.iter().fold(0.0, |sum, term| sum + term.measure(frame)),
            Self::Any(terms) => {
                terms.iter().map(|term| term.measure(frame)).fold(f64::MAX, f64::min)
            }
            Self::Clause { holds, wanted, .. } if frame.peek(holds) == Some((*wanted).into()) => {
                0.0
            }
            Self::Clause { sides, .. } => {
                let gap = sides.as_ref().and_then(|([left, right], is_real)| {
                    let mut value = |side| {
                        frame
                            .peek(side)
                            .map(|slot| if *is_real { real_of(slot) } else { slot as f64 })
                    };
                    Some((value(left)? - value(right)?).abs())
                });
                1.0 + gap.unwrap_or(0.0)
            }
        }
    }
}
