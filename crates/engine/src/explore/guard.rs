//! Guards with `else` spelt out, and the arguments that lie at their boundaries.

use sneakpath_model::{
    BinaryOp, Expr, Guard, InputId, Machine, Model, Side, Stimulus, TransitionId, UnaryOp,
    derive_stimuli,
};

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

/// The input with each set of arguments that lies at a boundary in this configuration.
pub(crate) fn at_boundaries(
    machine: &Machine<'_>,
    config: &[i64],
    input: InputId,
) -> Vec<Stimulus> {
    let mut stimuli = Vec::new();
    derive_stimuli(&[Side { machine, config }], input, 0, &mut stimuli);
    stimuli
}
