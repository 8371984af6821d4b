//! The model, drawn once for each different coverage.

use maud::{Markup, PreEscaped, html};
use sneakpath_engine::Test;
use sneakpath_model::{Model, counted};

use super::drawing::Visits;
use super::page::Chapter;
use super::replay::Lineup;
use super::{drawing, widgets};
use crate::error::Error;

/// Further coverages are only listed, since each drawing needs a layout.
const DRAWINGS: usize = 8;

pub fn chapter(model: &Model, lineups: &[Lineup<'_>]) -> Chapter {
    let mut views: Vec<(Vec<&str>, Visits)> = Vec::new();
    for lineup in lineups {
        let tests: Vec<Test> = lineup.tests.iter().flat_map(|it| it.parts.clone()).collect();
        let visits = Visits::of(model, &tests);
        match views.iter_mut().find(|(_, earlier)| *earlier == visits) {
            Some((names, _)) => names.push(lineup.name),
            None => views.push((vec![lineup.name], visits)),
        }
    }
    let cut = lineups.iter().flat_map(|it| &it.tests).filter(|test| test.is_cut).count();
    let body = html! {
        p {
            (counted(model.states.len(), "state")) " and "
            (counted(model.transitions.len(), "transition"))
            ", coloured by what the model does in the tests' steps."
        }
        @if cut > 0 {
            (widgets::note(&format!(
                "A stored step cannot be read back in {}. Only the steps before it count here.",
                counted(cut, "test"),
            )))
        }
        @for (index, (names, visits)) in views.iter().enumerate() {
            details.view open[index == 0] {
                summary {
                    b { (names.join(", ")) } ": " (visits.count(true)[1]) " of "
                    (counted(model.transitions.len(), "transition"))
                }
                @if index < DRAWINGS { (picture(model, visits)) }
                (missed(model, visits))
            }
        }
    };
    Chapter::new("model", "Model", body)
}

fn picture(model: &Model, visits: &Visits) -> Markup {
    match drawing::svg(model, Some(visits)) {
        Ok(svg) => {
            html! { div.drawing.scroll tabindex="0" role="group" aria-label="Drawing" { (PreEscaped(svg)) } }
        }
        Err(Error::Input(why)) => widgets::note(&format!("The model is not drawn: {why}.")),
        Err(_) => widgets::note("The model is not drawn."),
    }
}

fn missed(model: &Model, visits: &Visits) -> Markup {
    let missed: Vec<_> =
        model.transition_ids().filter(|it| !visits.transitions[it.index()]).collect();
    let items = missed.iter().map(|&id| {
        html! { code { (model.show_transition(id)) } " " span.quiet { (model.place(model[id].span)) } }
    });
    html! {
        @if !missed.is_empty() {
            details {
                summary { (counted(missed.len(), "transition")) " not covered" }
                (widgets::capped(items))
            }
        }
    }
}
