//! The criteria that speak of the model's own parts: states, paths, clauses, data flow and tags.

mod action_paths;
mod data_flow;
mod part;
mod paths;
mod trips;
mod walks;

use std::sync::Arc;

use indexmap::IndexMap;
pub(super) use part::Part;
use sneakpath_model::{Expr, Mark, Model, grouped};
pub(super) use trips::Trips;

use super::{Criterion, Goals, Topic};
use crate::explore::control_graph::Control;
use crate::explore::monitor::{Automaton, MAX_LINKS, Monitor, Script};
use crate::explore::space::{Purpose, StateSpace};

impl Criterion {
    /// The least exploration that has what these criteria need.
    pub fn purpose(criteria: &[Self], model: &Model) -> Purpose {
        let needs_trace = |criterion: &Self| match criterion {
            Self::TransitionPairs
            | Self::TransitionTriples
            | Self::RoundTrip
            | Self::PrimePaths => !model.is_flat(),
            Self::States | Self::Configurations | Self::Requirements => true,
            Self::ActionPaths | Self::AllUses | Self::AllDefs => true,
            Self::Events | Self::EventPairs | Self::EventTriples => true,
            _ => false,
        };
        if criteria.iter().any(needs_trace) { Purpose::Traces } else { Purpose::Tests }
    }

    /// What is so of a model in which this criterion has no goals.
    pub fn why_no_goals(self) -> &'static str {
        match self {
            Self::Scenarios => "the model has no scenario",
            Self::Requirements => "nothing in the model has a tag",
            Self::FullPredicate => "no transition has a guard",
            Self::Boundaries => "no guard compares numbers",
            Self::Members => "no transition takes an enum, a boolean or a text",
            Self::Collections => "no step changes a collection",
            Self::ActionPaths => "the model has no actions",
            Self::AllUses => "no value of a variable or a parameter is ever used",
            Self::AllDefs => "the model has no variable, and uses no parameter",
            Self::SneakPaths => "no input can be sent where it is not taken",
            Self::TransitionPairs | Self::TransitionTriples => "no path is that long",
            Self::Random => "it only walks",
            _ => "the model has nothing of that kind",
        }
    }
}

pub(super) fn list<'m>(space: &StateSpace<'m>, criterion: Criterion, goals: &mut Goals<'m>) {
    assert!(
        space.is_traced() || Criterion::purpose(&[criterion], space.model()) != Purpose::Traces,
        "{criterion} needs an exploration for `Criterion::purpose`"
    );
    match criterion {
        Criterion::States => states(space.model(), goals),
        Criterion::Configurations => configurations(space, goals),
        Criterion::TransitionPairs => paths::transitions(space, 2, goals),
        Criterion::TransitionTriples => paths::transitions(space, 3, goals),
        Criterion::FullPredicate => clauses(space.model(), goals),
        Criterion::RoundTrip => paths::round_trips(space, goals),
        Criterion::ActionPaths => action_paths::list(space, goals),
        Criterion::PrimePaths => paths::primes(space, goals),
        Criterion::AllUses => data_flow::list(space, data_flow::Demand::EachUse, goals),
        Criterion::AllDefs => data_flow::list(space, data_flow::Demand::SomeUse, goals),
        Criterion::Scenarios => scenarios(space.model(), goals),
        Criterion::Requirements => requirements(space.model(), goals),
        Criterion::Events => paths::inputs(space, 1, goals),
        Criterion::EventPairs => paths::inputs(space, 2, goals),
        Criterion::EventTriples => paths::inputs(space, 3, goals),
        _ => unreachable!("{criterion} is no structural criterion"),
    }
}

impl<'m> Goals<'m> {
    fn add_part(&mut self, part: Part, monitors: impl IntoIterator<Item = Monitor<'m>>) {
        self.add(Topic::Part(part), monitors);
    }

    /// Goals that come from the explored graph are not all there are, unless that is whole.
    fn admit_unexplored(&mut self, space: &StateSpace<'_>, what: &str) {
        if !space.is_exhaustive() {
            self.add_part(Part::Rest(format!("any {what} that the exploration did not reach")), []);
        }
    }

    /// Goals that were only counted, and whether the count came to an end.
    fn admit_unlisted(&mut self, listed: usize, counted: usize, is_all: bool, what: &str) {
        self.current().1 += counted - listed;
        if !is_all {
            let note = format!(
                "any further {what}: counting stopped at {}, which is only a lower bound",
                grouped(counted)
            );
            self.add_part(Part::Rest(note), []);
        }
    }
}

/// A history is a way into states, and never active itself.
fn states(model: &Model, goals: &mut Goals<'_>) {
    for state in model.state_ids().filter(|&state| !model[state].is_history()) {
        goals.add_part(
            Part::States([state].into_iter().collect()),
            [Monitor::Mark(Mark::Entered(state))],
        );
    }
}

fn configurations(space: &StateSpace<'_>, goals: &mut Goals<'_>) {
    if space.model().is_flat() {
        return states(space.model(), goals);
    }
    goals.admit_unexplored(space, "set of states");
    for states in Control::of(space).vertices {
        let together = Monitor::Together(states.iter().copied().map(Mark::After).collect());
        goals.add_part(Part::States(states), [together]);
    }
}

fn clauses(model: &Model, goals: &mut Goals<'_>) {
    for transition in model.transition_ids() {
        let count = model[transition].guard.condition().map(Expr::clauses).map_or(0, |it| it.len());
        for clause in 0..count as u32 {
            for holds in [true, false] {
                let monitor = Monitor::Decides { transition, clause, holds };
                goals.add_part(Part::Clause { transition, clause, holds }, [monitor]);
            }
        }
    }
}

fn scenarios(model: &Model, goals: &mut Goals<'_>) {
    for (index, scenario) in model.scenarios.iter().enumerate() {
        let Some(automaton) = Automaton::of(&scenario.pattern).map(Arc::new) else {
            let (name, most) = (&scenario.name, grouped(MAX_LINKS));
            let note = format!(
                "the scenario \"{name}\", whose steps can follow each other in more than {most} ways"
            );
            goals.add_part(Part::Rest(note), []);
            continue;
        };
        let links = std::iter::once(None).chain(automaton.choices().map(Some));
        let script = |link| Monitor::Script(Box::new(Script::new(Arc::clone(&automaton), link)));
        goals.add_part(Part::Scenario(index), links.map(script));
    }
}

fn requirements(model: &Model, goals: &mut Goals<'_>) {
    let states = model.state_ids().filter(|&id| !model[id].is_history()).map(Mark::Entered);
    let mut tagged = IndexMap::<_, Vec<_>>::new();
    for mark in states.chain(model.transition_ids().map(Mark::Fired)) {
        for tag in super::tags_at(model, mark) {
            tagged.entry(tag).or_default().push(mark);
        }
    }
    tagged.sort_keys();
    for (tag, marks) in tagged {
        let part = Part::Requirement { tag: tag.clone(), first: marks[0], count: marks.len() };
        goals.add_part(part, marks.into_iter().map(Monitor::Mark));
    }
}
