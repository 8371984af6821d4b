//! Each requirement, and the tests that exercise what is tagged with it.

use std::collections::BTreeMap;

use maud::{Markup, html};
use sneakpath_engine::Share;
use sneakpath_model::{Machine, Model, counted, grouped};

use super::drawing::Visits;
use super::page::Chapter;
use super::replay::{Lineup, Replay};
use super::{failures, widgets};

#[derive(Clone, Copy)]
enum Part {
    State(usize),
    Transition(usize),
}

impl Part {
    fn is_in(self, visits: &Visits) -> bool {
        match self {
            Self::State(state) => visits.states[state] == Some(true),
            Self::Transition(transition) => visits.transitions[transition],
        }
    }
}

/// A model with no tags has no such chapter.
pub fn chapter(model: &Model, lineups: &[Lineup<'_>]) -> Option<Chapter> {
    let states = model.states.iter().enumerate().filter(|(_, state)| !state.is_history());
    let states = states.map(|(index, state)| (Part::State(index), &state.tags));
    let transitions = model.transitions.iter().enumerate();
    let mut tagged = BTreeMap::<_, Vec<_>>::new();
    for (part, tags) in states.chain(transitions.map(|(at, it)| (Part::Transition(at), &it.tags))) {
        tags.iter().for_each(|tag| tagged.entry(tag).or_default().push(part));
    }
    if tagged.is_empty() {
        return None;
    }

    let machine = Machine::new(model);
    let mut rows: Vec<_> = tagged.keys().map(|tag| vec![html! { code { "@" (tag) } }]).collect();
    for lineup in lineups {
        let tests = lineup.tests.iter().map(|test| (test, Visits::on(&machine, &test.parts)));
        let tests: Vec<_> = tests.collect();
        rows.iter_mut().zip(tagged.values()).for_each(|(row, parts)| row.push(cell(parts, &tests)));
    }
    let heading = ["requirement"].into_iter().chain(lineups.iter().map(|it| it.name));
    let body = html! {
        p { "The share of each requirement's states and transitions that the tests reach." }
        (widgets::table(heading, rows))
    };
    Some(Chapter::new("requirements", "Requirements", body))
}

fn cell(parts: &[Part], tests: &[(&Replay<'_>, Visits)]) -> Markup {
    let covered = parts.iter().filter(|part| tests.iter().any(|(_, visits)| part.is_in(visits)));
    let own = tests.iter().filter(|(_, visits)| parts.iter().any(|part| part.is_in(visits)));
    let mut own: Vec<_> = own.map(|(test, _)| test).collect();
    own.sort_by_key(|test| test.passed);
    let failed = own.iter().filter(|test| test.passed == Some(false)).count();
    let names = own.iter().map(|test| {
        html! { code { (test.name) } @if let Some(passed) = test.passed { " " (failures::mark(passed)) } }
    });
    html! {
        (widgets::meter(Share { killed: covered.count(), of: parts.len() }))
        @if own.is_empty() { div.bad { "no test" } } @else {
            details {
                summary {
                    (counted(own.len(), "test"))
                    @if failed > 0 { ", " span.bad { (grouped(failed)) " failed" } }
                }
                (widgets::capped(names))
            }
        }
    }
}
