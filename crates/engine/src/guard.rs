//! Guards that stand on their own.

use sneakpath_model::{BinaryOp, Expr, Guard, Model, TransitionId, UnaryOp};

/// A transition's guard with `else` spelt out, so that it means the same in another state.
pub(crate) fn explicit_guard(model: &Model, transition: TransitionId) -> Guard {
    let written = &model[transition];
    if written.guard != Guard::Else {
        return written.guard.clone();
    }
    let siblings = written
        .sole_trigger()
        .map_or(&[][..], |input| model.transitions_from(written.source, input));
    let conditions: Vec<_> =
        siblings.iter().filter_map(|&each| model[each].guard.condition()).collect();
    match conditions.as_slice() {
        [] => Guard::Always,
        conditions => Guard::When(Box::new(Expr::unary(UnaryOp::Not, any_of(conditions)))),
    }
}

/// Balanced, so that any number of conditions nests only a little.
fn any_of(conditions: &[&Expr]) -> Expr {
    match conditions.split_at(conditions.len() / 2) {
        ([], only) => only[0].clone(),
        (left, right) => Expr::binary(BinaryOp::Or, any_of(left), any_of(right)),
    }
}
