//! Operators on the arrows and on the start.

use sneakpath_model::{
    BinaryOp, Expr, Guard, InputId, Model, Otherwise, Patch, StateId, TransitionId, UnaryOp,
};

use super::{Offers, other_than, push_new};

fn other_state(state: StateId, index: usize) -> StateId {
    StateId::new(other_than(state.index(), index))
}

pub(super) fn transfer(model: &Model, out: &mut Offers<'_>) {
    for transition in model.transition_ids() {
        let written = &model[transition];
        out.family(written.span, model.states.len() - 1, |index| Patch::Target {
            transition,
            target: other_state(written.target, index),
        });
    }
}

pub(super) fn missing(model: &Model, out: &mut Offers<'_>) {
    for transition in model.transition_ids() {
        out.one(model[transition].span, || Patch::Remove(transition));
    }
}

pub(super) fn sneak(model: &Model, out: &mut Offers<'_>) {
    let elsewhere = transitions_by_input(model);
    for (state, input) in unhandled_inputs(model) {
        let span = model[state].span;
        for &transition in
            elsewhere[input.index()].iter().filter(|&&each| model[each].source != state)
        {
            out.one(span, || {
                let (action, target) = (Some(model[transition].action), model[transition].target);
                Patch::Sneak {
                    state,
                    input,
                    guard: explicit_guard(model, transition),
                    action,
                    target,
                }
            });
        }
        out.family(span, model.states.len() - 1, |index| {
            let target = other_state(state, index);
            Patch::Sneak { state, input, guard: Guard::Always, action: None, target }
        });
    }
}

pub(super) fn initial(model: &Model, out: &mut Offers<'_>) {
    let span = model[model.initial].span;
    out.family(span, model.states.len() - 1, |index| {
        Patch::Initial(other_state(model.initial, index))
    });
    for variable in model.variable_ids() {
        let declared = &model[variable];
        let (min, max) = declared.ty.bounds();
        let neighbours = [declared.start.saturating_sub(1), declared.start.saturating_add(1)];
        let neighbours = neighbours.into_iter().filter(|_| declared.ty.is_number());
        let ends = [min, max].into_iter().filter(|_| declared.ty.is_finite());
        let mut values = vec![declared.start];
        neighbours.chain(ends).chain([0]).for_each(|value| push_new(&mut values, value));
        out.family(declared.span, values.len() - 1, |index| Patch::Start {
            variable,
            value: values[index + 1],
        });
    }
}

/// The pairs in which, by the arrows alone, an input may be sent and no transition take it.
pub(crate) fn unhandled_inputs(model: &Model) -> impl Iterator<Item = (StateId, InputId)> {
    let states = model.state_ids().filter(|_| model.otherwise != Otherwise::Impossible);
    let pairs = states.flat_map(|state| model.input_ids().map(move |input| (state, input)));
    pairs.filter(|&(state, input)| {
        model
            .transitions_from(state, input)
            .iter()
            .all(|&each| model[each].guard.condition().is_some())
    })
}

pub(crate) fn transitions_by_input(model: &Model) -> Vec<Vec<TransitionId>> {
    let mut by_input = vec![Vec::new(); model.inputs.len()];
    for transition in model.transition_ids() {
        by_input[model[transition].input.index()].push(transition);
    }
    by_input
}

/// A transition's guard with `else` spelt out, so that it means the same in another state.
pub(crate) fn explicit_guard(model: &Model, transition: TransitionId) -> Guard {
    let written = &model[transition];
    if written.guard != Guard::Else {
        return written.guard.clone();
    }
    let siblings = model.transitions_from(written.source, written.input);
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
