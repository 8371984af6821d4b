//! Whether two guards can hold together, judged by trying values on each side of every constant.

use indexmap::{IndexMap, IndexSet};
use sneakpath_model::draft::{Expr, ExprKind};
use sneakpath_model::{BinaryOp, UnaryOp};

use crate::script::spell;

/// Guards that need more trials are taken to overlap.
const MAX_TRIALS: usize = 4096;

enum Formula {
    Constant(bool),
    /// The subject with this index against a constant.
    Compare(usize, BinaryOp, f64),
    Not(Box<Formula>),
    All(Vec<Formula>),
    Any(Vec<Formula>),
}

/// What the guards compare, by its spelling, with the values worth trying.
#[derive(Default)]
struct Subjects {
    values: IndexMap<String, Vec<f64>>,
    texts: IndexSet<String>,
}

pub(super) fn may_overlap(guards: [Option<&Expr>; 2]) -> bool {
    let mut subjects = Subjects::default();
    let both = Formula::All(guards.iter().flatten().map(|guard| subjects.formula(guard)).collect());
    for values in subjects.values.values_mut() {
        values.sort_by(f64::total_cmp);
        values.dedup();
    }
    let trials =
        subjects.values.values().fold(1, |n: usize, values| n.saturating_mul(values.len()));
    trials > MAX_TRIALS
        || (0..trials).any(|mut trial| {
            let chosen = subjects.values.values().map(|values| {
                let value = values[trial % values.len()];
                trial /= values.len();
                value
            });
            both.holds(&chosen.collect::<Vec<_>>())
        })
}

impl Subjects {
    fn formula(&mut self, guard: &Expr) -> Formula {
        match &guard.kind {
            ExprKind::Bool(value) => Formula::Constant(*value),
            ExprKind::Unary(UnaryOp::Not, operand) => Formula::Not(Box::new(self.formula(operand))),
            ExprKind::Binary(op, left, right) if op.is_connective() => {
                let sides = vec![self.formula(left), self.formula(right)];
                if *op == BinaryOp::And { Formula::All(sides) } else { Formula::Any(sides) }
            }
            ExprKind::Binary(op, left, right) if op.is_comparison() => {
                let [first, second] = [left, right].map(|side| spell(side));
                match [left, right].map(|side| self.constant(side)) {
                    [_, Some(constant)] => self.compare(first, *op, constant),
                    [Some(constant), _] => self.compare(second, mirrored(*op), constant),
                    _ if first <= second => self.compare(format!("{first} - {second}"), *op, 0.0),
                    _ => self.compare(format!("{second} - {first}"), mirrored(*op), 0.0),
                }
            }
            _ => self.compare(spell(guard), BinaryOp::NotEqual, 0.0),
        }
    }

    fn constant(&mut self, expr: &Expr) -> Option<f64> {
        Some(match &expr.kind {
            ExprKind::Bool(value) => f64::from(*value),
            ExprKind::Int(value) => *value as f64,
            ExprKind::Real(value) => *value,
            ExprKind::Text(text) if text.is_empty() => 0.0,
            ExprKind::Text(text) => (self.texts.insert_full(text.clone()).0 + 1) as f64,
            _ => return None,
        })
    }

    /// Beside a whole constant, the subject is taken to be whole too.
    fn compare(&mut self, subject: String, op: BinaryOp, constant: f64) -> Formula {
        let entry = self.values.entry(subject);
        let index = entry.index();
        let around = if constant.fract() == 0.0 {
            [constant - 1.0, constant, constant + 1.0]
        } else {
            [constant.next_down(), constant, constant.next_up()]
        };
        entry.or_default().extend(around);
        Formula::Compare(index, op, constant)
    }
}

impl Formula {
    fn holds(&self, values: &[f64]) -> bool {
        match self {
            Self::Constant(value) => *value,
            Self::Not(formula) => !formula.holds(values),
            Self::All(parts) => parts.iter().all(|part| part.holds(values)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(values)),
            Self::Compare(subject, op, constant) => match (values[*subject], op) {
                (value, BinaryOp::Less) => value < *constant,
                (value, BinaryOp::LessOrEqual) => value <= *constant,
                (value, BinaryOp::Greater) => value > *constant,
                (value, BinaryOp::GreaterOrEqual) => value >= *constant,
                (value, BinaryOp::Equal) => value == *constant,
                (value, _) => value != *constant,
            },
        }
    }
}

/// The same comparison with its sides swapped.
fn mirrored(op: BinaryOp) -> BinaryOp {
    match op {
        BinaryOp::Less => BinaryOp::Greater,
        BinaryOp::LessOrEqual => BinaryOp::GreaterOrEqual,
        BinaryOp::Greater => BinaryOp::Less,
        BinaryOp::GreaterOrEqual => BinaryOp::LessOrEqual,
        other => other,
    }
}
