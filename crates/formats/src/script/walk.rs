//! Visits the code of a draft, as far as scripts and their readers write it.

use sneakpath_model::BinaryOp;
use sneakpath_model::draft::{
    Draft, Event, Expr, ExprKind, Guard, Name, Statement, StatementKind, Transition, Trigger,
};

/// A place that holds expressions.
pub(crate) enum Slot<'a> {
    Condition(&'a mut Expr),
    Delay(&'a mut Expr),
    /// Holds none: its delay is a slot of its own.
    Raise {
        event: &'a Name,
    },
    Assign {
        target: &'a mut Name,
        operator: &'a mut Option<BinaryOp>,
        value: &'a mut Expr,
    },
    Emit {
        output: &'a Name,
        args: &'a mut [Expr],
    },
}

impl<'a> Slot<'a> {
    pub fn expressions(self) -> &'a mut [Expr] {
        match self {
            Self::Condition(expr) | Self::Delay(expr) | Self::Assign { value: expr, .. } => {
                std::slice::from_mut(expr)
            }
            Self::Emit { args, .. } => args,
            Self::Raise { .. } => &mut [],
        }
    }

    pub fn each_part(self, see: &mut impl FnMut(&mut Expr)) {
        self.expressions().iter_mut().for_each(|expr| each_part(expr, see));
    }
}

/// Gives every slot, with the event whose parameters it sees.
pub(crate) fn visit(draft: &mut Draft, see: &mut impl FnMut(Slot, Option<&str>)) {
    let mut outside = |slot: Slot| see(slot, None);
    visit_block(&mut draft.initial.action, &mut outside);
    for state in &mut draft.states {
        for block in [&mut state.entry, &mut state.initial.action, &mut state.exit] {
            visit_block(block, &mut outside);
        }
        state.invariants.iter_mut().for_each(|invariant| outside(Slot::Condition(invariant)));
    }
    for transition in &mut draft.transitions {
        if let Trigger::After(delay) | Trigger::Every(delay) = &mut transition.trigger {
            see(Slot::Delay(delay), None);
        }
        let event = match &transition.trigger {
            Trigger::On(events) => match events.as_slice() {
                [Event::Named(name)] => Some(name.text.as_str()),
                _ => None,
            },
            _ => None,
        };
        if let Guard::When(guard) = &mut transition.guard {
            see(Slot::Condition(guard), event);
        }
        visit_block(&mut transition.action, &mut |slot| see(slot, event));
    }
}

pub(crate) fn visit_block(block: &mut [Statement], see: &mut impl FnMut(Slot)) {
    for statement in block {
        match &mut statement.kind {
            StatementKind::Assign { target, operator, value } => {
                see(Slot::Assign { target, operator, value });
            }
            StatementKind::Emit { output, args } => see(Slot::Emit { output, args }),
            StatementKind::Raise { event, delay } => {
                see(Slot::Raise { event });
                delay.iter_mut().for_each(|delay| see(Slot::Delay(delay)));
            }
            StatementKind::If { condition, then, otherwise } => {
                see(Slot::Condition(condition));
                visit_block(then, see);
                visit_block(otherwise, see);
            }
            _ => {}
        }
    }
}

pub(super) fn operands(expr: &mut Expr) -> Vec<&mut Expr> {
    match &mut expr.kind {
        ExprKind::Unary(_, operand) => vec![operand],
        ExprKind::Binary(_, left, right) => vec![left, right],
        ExprKind::Conditional(parts) => parts.iter_mut().collect(),
        ExprKind::Call(_, args) => args.iter_mut().collect(),
        _ => Vec::new(),
    }
}

/// Whether the expression or any part of it passes the test.
pub(super) fn any_part(expr: &mut Expr, test: &mut impl FnMut(&ExprKind) -> bool) -> bool {
    test(&expr.kind) || operands(expr).into_iter().any(|operand| any_part(operand, test))
}

/// Gives the expression, and then the parts of what it has become.
fn each_part(expr: &mut Expr, see: &mut impl FnMut(&mut Expr)) {
    see(expr);
    operands(expr).into_iter().for_each(|operand| each_part(operand, see));
}

/// Gives every part of the guard and the action.
pub(crate) fn each_part_of(transition: &mut Transition, see: &mut impl FnMut(&mut Expr)) {
    if let Guard::When(guard) = &mut transition.guard {
        each_part(guard, see);
    }
    visit_block(&mut transition.action, &mut |slot| slot.each_part(see));
}

/// Replaces an expression by one that is built around it.
pub(super) fn wrap(expr: &mut Expr, around: impl FnOnce(Expr) -> ExprKind) {
    let inner = std::mem::replace(&mut expr.kind, ExprKind::Wildcard);
    expr.kind = around(Expr { kind: inner, span: expr.span });
}
