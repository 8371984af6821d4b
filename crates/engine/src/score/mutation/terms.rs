//! Small changes to expressions, shared by the operators.

use sneakpath_model::{Expr, Op, UnaryOp, real_slot};

/// One part of an expression, and what stands there in a mutant.
pub(super) struct Change<'e> {
    pub part: &'e Expr,
    pub replacement: Expr,
}

impl Change<'_> {
    pub fn applied_to(&self, whole: &Expr) -> Expr {
        whole.rewritten(&|part| std::ptr::eq(part, self.part).then(|| self.replacement.clone()))
    }
}

/// The changes that `replacements` proposes for each part of an expression.
pub(super) fn changes<'e>(
    whole: &'e Expr,
    replacements: impl Fn(&Expr) -> Vec<Expr>,
) -> Vec<Change<'e>> {
    let of_part = |part: &'e Expr| {
        let differing =
            replacements(part).into_iter().filter(move |replacement| replacement != part);
        differing.map(move |replacement| Change { part, replacement })
    };
    whole.walk().flat_map(of_part).collect()
}

/// A literal of the same kind of number as `like`.
pub(super) fn number(value: i32, like: &Expr) -> Expr {
    let slot = if like.ty.is_real() { real_slot(value.into()) } else { value.into() };
    Expr::leaf(Op::Literal(slot), like.ty.widened(), like.span)
}

pub(super) fn negated(condition: &Expr) -> Expr {
    match condition.op {
        Op::Unary(UnaryOp::Not) => condition.operands[0].clone(),
        Op::Literal(value) => Expr { op: Op::Literal(1 - value), ..condition.clone() },
        _ => Expr::unary(UnaryOp::Not, condition.clone()),
    }
}
