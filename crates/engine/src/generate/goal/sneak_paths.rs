//! The `sneak-paths` criterion: send each input where it should not be taken, and then show that
//! nothing changed, by telling the state apart from every other that it could have moved to.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use sneakpath_model::{Expr, Guard, InputId, Mark, Model, Patch, StateId, TransitionId};

use super::{Goals, Topic};
use crate::explore::guard::explicit_guard;
use crate::explore::monitor::{Monitor, Rival};
use crate::explore::space::StateSpace;
use crate::score::mutation::{Sample, atomic_states, transitions_by_input, unhandled_inputs};
use crate::settings::Settings;

/// Each path has many monitors, so fewer paths are listed than mutants.
const MONITORS_PER_PATH: usize = 16;

pub(super) fn list<'m>(space: &StateSpace<'m>, settings: &Settings, goals: &mut Goals<'m>) {
    let (model, limit) = (space.model(), space.budget().mutants());
    let baits = baits_by_input(model);
    let seen: FxHashSet<_> = space.labels().flat_map(|label| &label.marks).collect();
    // Guards that between them always hold, or another region, may leave nothing to ignore.
    let is_left_open = |&(state, input): &(StateId, InputId)| {
        let is_plain = model.transitions_over(state, input).next().is_none() && model.is_flat();
        is_plain || seen.contains(&Mark::Unhandled(state, input))
    };
    let (paths, population) = Sample::draw(limit / MONITORS_PER_PATH, settings.seed, |sample| {
        for (state, input) in unhandled_inputs(model).filter(is_left_open) {
            sample.offer(1, |_| (state, input, &Guard::Always));
            for (guard, _) in
                baits[input.index()].iter().filter(|(_, sources)| sources[..] != [state])
            {
                sample.offer(1, |_| (state, input, guard));
            }
        }
    });
    goals.current().1 = population - paths.len();

    // A state that is observed needs no further steps to confirm it.
    let targets = if model.observes_state() { Vec::new() } else { atomic_states(model) };
    let (detours, _) = Sample::draw(limit, settings.seed, |sample| {
        (0..paths.len()).for_each(|path| sample.offer(targets.len(), |at| (path, targets[at])));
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
            .map(|(_, target)| Monitor::Kill(to(Some(target))));
        let monitors = std::iter::once(Monitor::Bait(to(None))).chain(strays);
        goals.add(Topic::SneakPath { state, input, guard: guard.clone() }, monitors);
    }
}

/// For each input, the distinct guards that depend on its arguments, each with its states.
fn baits_by_input(model: &Model) -> Vec<Vec<(Guard, Vec<StateId>)>> {
    let of_input = |transitions: Vec<TransitionId>| {
        let mut baits = IndexMap::<_, (Guard, Vec<_>)>::new();
        for transition in transitions {
            let guard = explicit_guard(model, transition);
            if guard.condition().is_some_and(Expr::names_a_parameter) {
                baits
                    .entry(model.show_guard(&guard))
                    .or_insert((guard, Vec::new()))
                    .1
                    .push(model[transition].source);
            }
        }
        baits.into_values().collect()
    };
    transitions_by_input(model).into_iter().map(of_input).collect()
}
