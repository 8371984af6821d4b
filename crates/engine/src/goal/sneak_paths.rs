//! The `sneak-paths` criterion: send each input where it should not be taken, and then show that
//! nothing changed, by telling the state apart from every other that it could have moved to.

use rustc_hash::FxHashSet;
use sneakpath_model::{Guard, Mark, Op, Patch, StateId};

use super::{Goals, Subject};
use crate::monitor::{Monitor, Rival};
use crate::mutation::{Sample, explicit_guard, transitions_by_input, unhandled_inputs};
use crate::settings::Settings;
use crate::space::StateSpace;

pub(super) fn list<'m>(space: &StateSpace<'m>, settings: &Settings, goals: &mut Goals<'m>) {
    let model = space.model();
    let guards = argument_guards(space);
    let seen: FxHashSet<_> = space.labels().flat_map(|label| &label.marks).collect();
    let mut paths = Vec::new();
    for (state, input) in unhandled_inputs(model) {
        // Guards that between them always hold leave nothing to ignore.
        let is_guarded = !model.transitions_from(state, input).is_empty();
        if !is_guarded || seen.contains(&Mark::Unhandled(state, input)) {
            let elsewhere = guards[input.index()].iter().filter(|(source, _)| *source != state);
            let mut baits = vec![&Guard::Always];
            elsewhere.for_each(|(_, guard)| {
                baits.extend(Some(guard).filter(|guard| !baits.contains(guard)))
            });
            paths.extend(baits.into_iter().map(|guard| (state, input, guard)));
        }
    }

    // A state that is observed needs no further steps to confirm it.
    let targets = if model.observes_state() { 0 } else { model.states.len() };
    let (detours, _) = Sample::draw(space.budget().mutants(), settings.seed, |sample| {
        (0..paths.len())
            .for_each(|path| sample.offer(targets, |target| (path, StateId::new(target))));
    });
    let mut detours = detours.into_iter().peekable();
    for (path, &(state, input, guard)) in paths.iter().enumerate() {
        let to = |target| {
            Rival::new(
                model,
                Patch::Sneak { state, input, guard: guard.clone(), action: None, target },
            )
        };
        let own_detours = std::iter::from_fn(|| detours.next_if(|(of, _)| *of == path));
        let strays = own_detours
            .filter(|(_, target)| *target != state)
            .map(|(_, target)| Monitor::Kill(to(target)));
        let monitors = std::iter::once(Monitor::Bait(to(state))).chain(strays);
        goals.add(Subject::SneakPath { state, input, guard: guard.clone() }, monitors);
    }
}

/// For each input, the guards that depend on its arguments, with their states.
fn argument_guards(space: &StateSpace<'_>) -> Vec<Vec<(StateId, Guard)>> {
    let model = space.model();
    let names_a_parameter = |guard: &Guard| {
        guard.condition().is_some_and(|condition| {
            condition.walk().any(|part| matches!(part.op, Op::Parameter(..)))
        })
    };
    let of_input = |transitions: Vec<_>| {
        let guards = transitions.into_iter().map(|each| (each, explicit_guard(model, each)));
        guards
            .filter(|(_, guard)| names_a_parameter(guard))
            .map(|(each, guard)| (model[each].source, guard))
            .collect()
    };
    transitions_by_input(model).into_iter().map(of_input).collect()
}
