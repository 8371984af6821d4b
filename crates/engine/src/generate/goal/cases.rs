//! The `transition-cases` criterion. One arrow may stand for many, from each state inside its source
//! and on each of its inputs. Code often spells those out, and can get any one of them wrong.

use sneakpath_model::{Guard, Model, Patch, StateId, TransitionId};

use super::{Goals, Topic};
use crate::explore::monitor::{Case, Monitor, Rival};
use crate::explore::space::StateSpace;
use crate::score::mutation::Sample;
use crate::settings::Settings;

/// Each case has several monitors, so fewer cases are listed than mutants.
const MONITORS_PER_CASE: usize = 16;

pub(super) fn list<'m>(space: &StateSpace<'m>, settings: &Settings, goals: &mut Goals<'m>) {
    let (model, limit) = (space.model(), space.budget().mutants() / MONITORS_PER_CASE);
    let (cases, population) = Sample::draw(limit, settings.seed, |sample| {
        for transition in model.transition_ids().filter(|&it| stands_for_many(model, it)) {
            cases_of(model, transition).for_each(|case| sample.offer(1, |_| case));
        }
    });
    goals.current().1 = population - cases.len();
    for case in cases {
        let after = |patch| Monitor::KillAfter(case, Rival::new(model, patch));
        let monitors = mistakes_in(model, case).map(after);
        goals.add(Topic::Case(case), std::iter::once(Monitor::Case(case)).chain(monitors));
    }
}

pub(super) fn has_goals(model: &Model) -> bool {
    model.transition_ids().any(|transition| stands_for_many(model, transition))
}

fn stands_for_many(model: &Model, transition: TransitionId) -> bool {
    cases_of(model, transition).nth(1).is_some()
}

/// Not those that a state further inside always takes for itself.
fn cases_of(model: &Model, transition: TransitionId) -> impl Iterator<Item = Case> {
    let written = &model[transition];
    let inner = model[written.source].subtree.clone().map(StateId::new);
    let inputs = written.triggers.iter().copied().filter(|&event| model.signal(event).is_none());
    let cases = inner
        .filter(|&state| model[state].is_atomic())
        .flat_map(move |state| inputs.clone().map(move |input| Case { transition, state, input }));
    cases.filter(move |case| {
        let before = model.transitions_over(case.state, case.input);
        (before.take_while(|&other| model[other].source != written.source))
            .all(|other| matches!(model[other].guard, Guard::When(_)))
    })
}

/// The input is not taken; the state is not left; or it is still there when its parent starts again.
fn mistakes_in(model: &Model, Case { transition, state, .. }: Case) -> impl Iterator<Item = Patch> {
    let (written, parent) = (&model[transition], model[state].parent);
    let is_left = !written.targets.is_empty() && !written.targets.contains(&state);
    let can_linger = is_left
        && state != written.source
        && parent
            .is_some_and(|it| model[it].is_compound() && model[it].initial.targets[..] != [state]);
    [
        Some(Patch::Remove(transition)),
        is_left.then_some(Patch::Target { transition, target: state }),
        can_linger.then_some(Patch::Initial { of: parent, state }),
    ]
    .into_iter()
    .flatten()
}
