//! Operators on the arrows and on the start.

use sneakpath_model::{
    Guard, InputId, Items, Model, Otherwise, Patch, StateId, TransitionId, Type, real_of, real_slot,
};

use super::{Offers, other_than, push_new};
use crate::explore::guard::explicit_guard;

/// A transition with no target counts as one to its source.
pub(super) fn transfer(model: &Model, out: &mut Offers<'_>) {
    for transition in model.transition_ids() {
        let written = &model[transition];
        let own = written.targets.first().unwrap_or(&written.source).index();
        out.family(written.span, model.states.len() - 1, |index| Patch::Target {
            transition,
            target: StateId::new(other_than(own, index)),
        });
    }
}

pub(super) fn missing(model: &Model, out: &mut Offers<'_>) {
    for transition in model.transition_ids() {
        out.one(model[transition].span, || Patch::Remove(transition));
    }
}

pub(super) fn sneak(model: &Model, out: &mut Offers<'_>) {
    let (elsewhere, atomic) = (transitions_by_input(model), atomic_states(model));
    for (state, input) in unhandled_inputs(model) {
        let span = model[state].span;
        let is_elsewhere =
            |&&each: &&TransitionId| model.lineage(state).all(|own| own != model[each].source);
        for &transition in elsewhere[input.index()].iter().filter(is_elsewhere) {
            out.one(span, || {
                let (action, target) =
                    (Some(model[transition].action), model[transition].targets.first().copied());
                Patch::Sneak {
                    state,
                    input,
                    guard: explicit_guard(model, transition),
                    action,
                    target,
                }
            });
        }
        let own = atomic.partition_point(|&other| other < state);
        out.family(span, atomic.len() - 1, |index| {
            let target = Some(atomic[other_than(own, index)]);
            Patch::Sneak { state, input, guard: Guard::Always, action: None, target }
        });
    }
}

pub(super) fn initial(model: &Model, out: &mut Offers<'_>) {
    let top: Vec<_> = model.state_ids().filter(|&state| model[state].parent.is_none()).collect();
    let compounds = model.state_ids().filter(|&state| model[state].is_compound());
    let compounds =
        compounds.map(|state| (Some(state), &model[state].initial, &model[state].children));
    for (of, initial, children) in std::iter::once((None, &model.initial, &top)).chain(compounds) {
        for &state in children.iter().filter(|&&state| initial.targets[..] != [state]) {
            out.one(model[initial.targets[0]].span, || Patch::Initial { of, state });
        }
    }
    for variable in model.variable_ids() {
        let values = other_values(&model[variable].ty, &model[variable].start);
        out.family(model[variable].span, values.len(), |index| Patch::Start {
            variable,
            value: values[index].clone(),
        });
    }
}

/// An optional is there or not when it should be the other, and a record is wrong in one field.
/// Collections and maps are left as they are, and no handle exists at the start.
fn other_values(ty: &Type, start: &[i64]) -> Vec<Items> {
    match ty {
        Type::Optional(inner) if start.is_empty() => {
            let is_possible = !inner.holds(Type::is_handle);
            Vec::from_iter(is_possible.then(|| ty.joined([inner.plainest_items()])))
        }
        Type::Optional(_) | Type::Record(_) => {
            let parts = Vec::from_iter(ty.parts(start));
            let mut values = Vec::from_iter(ty.optional().map(|_| Items::new()));
            for (at, &(part_type, part)) in parts.iter().enumerate() {
                for other in other_values(part_type, part) {
                    let mut changed = Vec::from_iter(parts.iter().map(|&(_, it)| it));
                    changed[at] = &other;
                    values.push(ty.joined(changed));
                }
            }
            values
        }
        _ if ty.is_composite() => Vec::new(),
        _ => other_scalars(ty, start).into_iter().map(|it| Items::from_slice(&[it])).collect(),
    }
}

fn other_scalars(ty: &Type, start: &[i64]) -> Vec<i64> {
    let candidates = match *ty {
        Type::Int | Type::Timer => vec![start[0].saturating_sub(1), start[0].saturating_add(1), 0],
        Type::Range { min, max } => {
            vec![start[0].saturating_sub(1), start[0].saturating_add(1), min, max, 0]
        }
        Type::Real(_) => {
            [real_of(start[0]) - 1.0, real_of(start[0]) + 1.0, 0.0].map(real_slot).to_vec()
        }
        _ => ty.members(),
    };
    let mut values = Vec::new();
    candidates
        .into_iter()
        .filter(|&value| value != start[0])
        .for_each(|value| push_new(&mut values, value));
    values
}

pub(crate) fn atomic_states(model: &Model) -> Vec<StateId> {
    model.state_ids().filter(|&state| model[state].is_atomic()).collect()
}

/// The atomic states and inputs for which, by the arrows alone, there may be no transition to take.
pub(crate) fn unhandled_inputs(model: &Model) -> impl Iterator<Item = (StateId, InputId)> {
    let states =
        atomic_states(model).into_iter().filter(|_| model.otherwise != Otherwise::Impossible);
    let pairs = states.flat_map(|state| model.input_ids().map(move |input| (state, input)));
    pairs.filter(|&(state, input)| {
        model.transitions_over(state, input).all(|each| model[each].guard.condition().is_some())
    })
}

/// For each declared input, the transitions on it.
pub(crate) fn transitions_by_input(model: &Model) -> Vec<Vec<TransitionId>> {
    let mut by_input = vec![Vec::new(); model.inputs.len()];
    for transition in model.transition_ids() {
        for input in
            model[transition].triggers.iter().filter(|&&event| model.signal(event).is_none())
        {
            by_input[input.index()].push(transition);
        }
    }
    by_input
}
