//! Stops counters where counting on would make no difference, so that exploring them ends.

use rustc_hash::FxHashMap;
use sneakpath_model::BinaryOp;
use sneakpath_model::draft::{Draft, Expr, ExprKind, Name, Type};

use super::walk::{Slot, operands, visit, wrap};

/// How far a counter runs past its last constant: one for `>`, and one for a mutated constant.
const MARGIN: i64 = 2;

/// A whole number that is set to constants, counts one way and is only compared with constants.
struct Counter {
    lowest: i64,
    highest: i64,
    rises: bool,
    falls: bool,
}

#[derive(Default)]
struct Counters(FxHashMap<String, Counter>);

/// Past every constant that a counter meets, all its values act alike, so no behaviour changes.
pub(crate) fn bound_counters(draft: &mut Draft) {
    let mut counters = Counters::default();
    for variable in &mut draft.variables {
        counters.read(&mut variable.start);
        if let (Type::Named(_), ExprKind::Int(start)) = (&variable.ty, &variable.start.kind) {
            let counter = Counter { lowest: *start, highest: *start, rises: false, falls: false };
            counters.0.insert(variable.name.text.clone(), counter);
        }
    }
    visit(draft, &mut |slot, _| match slot {
        Slot::Assign { target, operator, value } => counters.assign(target, *operator, value),
        other => other.expressions().iter_mut().for_each(|expr| counters.read(expr)),
    });
    visit(draft, &mut |slot, _| {
        if let Slot::Assign { target, operator, value } = slot
            && let Some(counter) = counters.0.get(&target.text)
            && counter.rises != counter.falls
            && step(target, *operator, value).is_some()
        {
            counter.bound(target, operator.take(), value);
        }
    });
}

impl Counter {
    fn bound(&self, name: &Name, operator: Option<BinaryOp>, value: &mut Expr) {
        if let Some(op) = operator {
            let old = Expr { kind: ExprKind::Name(name.text.clone()), span: name.span };
            wrap(value, |step| ExprKind::Binary(op, Box::new(old), Box::new(step)));
        }
        let (function, limit) = if self.rises {
            ("min", self.highest.saturating_add(MARGIN))
        } else {
            ("max", self.lowest.saturating_sub(MARGIN))
        };
        let limit = Expr { kind: ExprKind::Int(limit), span: value.span };
        wrap(value, |next| ExprKind::Call(Name::new(function, next.span), vec![next, limit]));
    }
}

impl Counters {
    fn meet(&mut self, name: &str, constant: i64) {
        if let Some(counter) = self.0.get_mut(name) {
            counter.lowest = counter.lowest.min(constant);
            counter.highest = counter.highest.max(constant);
        }
    }

    fn assign(&mut self, target: &Name, operator: Option<BinaryOp>, value: &mut Expr) {
        if let Some(step) = step(target, operator, value) {
            if let Some(counter) = self.0.get_mut(&target.text) {
                counter.rises |= step > 0;
                counter.falls |= step < 0;
            }
        } else if let (None, ExprKind::Int(constant)) = (operator, &value.kind) {
            self.meet(&target.text, *constant);
        } else {
            self.0.remove(&target.text);
            self.read(value);
        }
    }

    fn read(&mut self, expr: &mut Expr) {
        if let ExprKind::Binary(op, left, right) = &expr.kind
            && op.is_comparison()
            && let (ExprKind::Name(name), ExprKind::Int(constant))
            | (ExprKind::Int(constant), ExprKind::Name(name)) = (&left.kind, &right.kind)
        {
            self.meet(name, *constant);
        } else if let ExprKind::Name(name) = &expr.kind {
            self.0.remove(name);
        } else {
            operands(expr).into_iter().for_each(|operand| self.read(operand));
        }
    }
}

/// The constant that an assignment adds to its target.
fn step(target: &Name, operator: Option<BinaryOp>, value: &Expr) -> Option<i64> {
    let (op, amount) = match (operator, &value.kind) {
        (Some(op), amount) => (op, amount),
        (None, ExprKind::Binary(op, old, amount)) => match &old.kind {
            ExprKind::Name(name) if *name == target.text => (*op, &amount.kind),
            _ => return None,
        },
        _ => return None,
    };
    match (op, amount) {
        (BinaryOp::Add, ExprKind::Int(amount)) => Some(*amount),
        (BinaryOp::Subtract, ExprKind::Int(amount)) => amount.checked_neg(),
        _ => None,
    }
}
