//! The `collections` criterion: after each kind of change to a collection, show the whole of it.
//!
//! Code keeps more than the model does: links, an index, a count, a second list for the order. A
//! mistake there is no mutant of the model. It shows when all is read back, or when the collection
//! fills up again after a removal. So each goal is a few whole tests, which nothing may interrupt.

mod changes;
mod sequel;

use std::sync::Arc;

use changes::{Change, Effect, Kind};
use rustc_hash::FxHashSet;
use sequel::{Author, Sequel, Written};
use sneakpath_model::{Model, Pattern, Stimulus, TransitionId, VariableId};

use super::{Goals, Topic};
use crate::explore::monitor::{Automaton, Monitor, Script};
use crate::explore::space::StateSpace;
use crate::explore::tables::tables;

/// What a goal is about.
pub(super) struct Showing {
    pub transition: TransitionId,
    variable: VariableId,
    kind: Kind,
    sequel: Sequel,
}

impl Showing {
    pub fn describe(&self, model: &Model) -> String {
        let (transition, name) =
            (model.show_transition(self.transition), &model[self.variable].name);
        format!("{} `{name}` after {transition} {}", self.sequel.words(), self.kind.words())
    }
}

pub(super) fn list<'m>(space: &StateSpace<'m>, goals: &mut Goals<'m>) {
    let tables = tables(space);
    let changes = changes::find(space, &tables);
    let mut author = Author::new(space, &tables, &changes);
    let mut put_back = FxHashSet::default();
    for change in &changes {
        let Change { transition, table, kind, .. } = *change;
        let refills = kind.shrinks() && !kind.has_repeat;
        // Code that adds in two ways may have to prepare for the other one.
        let goes_on = kind.effect == Effect::Starts && author.ways_to_add(table) > 1;
        let sequels = [
            (Sequel::Refill, refills || goes_on),
            (Sequel::PutBack, refills && put_back.insert((transition, table))),
            (Sequel::Show, true),
        ];
        let mut is_shown = false;
        for (sequel, _) in sequels.into_iter().filter(|&(_, is_wanted)| is_wanted) {
            if sequel == Sequel::Show && is_shown {
                continue;
            } else if author.is_spent() {
                goals.current().1 += 1;
            } else if let Some(Written { tests, evicts }) = author.write(change, sequel) {
                // What the change left is still there to be shown after a refill that only adds.
                is_shown |= sequel == Sequel::Refill && !evicts;
                let variable = tables[table].columns[0];
                let topic = Topic::Showing(Showing { transition, variable, kind, sequel });
                goals.add(topic, tests.into_iter().filter_map(beginning_with));
            }
        }
    }
}

fn beginning_with<'m>(steps: Vec<Stimulus>) -> Option<Monitor<'m>> {
    let steps = steps.into_iter().map(|Stimulus { input, args }| Pattern::Step(input, Some(args)));
    let automaton = Automaton::of(&Pattern::Sequence(steps.collect()))?;
    Some(Monitor::Script(Box::new(Script::new(Arc::new(automaton), None))))
}
