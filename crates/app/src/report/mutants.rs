//! The chapters that the script fills, and its data. `assets/data.mjs` has the same shapes.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{Markup, html};
use serde_json::{Value as Json, json};
use sneakpath_engine::Cell;
use sneakpath_model::grouped;

use super::Scored;
use super::page::Chapter;
use crate::runs::record::{Change, Family, Mutant, Record, Status, Text};
use crate::runs::scores::Reason;
use crate::runs::store::pack;

/// The steps of a test that the page holds.
const STEPS_KEPT: usize = 100;
/// The characters of a line that a diff shows on each side of the change.
const CONTEXT: usize = 160;
/// The characters of a change that a diff shows.
const CHANGE_KEPT: usize = 2_000;

pub fn chapters() -> [Chapter; 3] {
    let choice = |id: &str, label: &str| html! { label { (label) select id=(id) {} } };
    let mutants = html! {
        noscript { p.note { "The mutants, the source and the kill matrix need JavaScript." } }
        form #filters role="search" {
            label.wide { "Search" input #text type="search" placeholder="code, file:line, function or id"; }
            (choice("family", "Mutants of"))
            (choice("suite", "Suite"))
            (choice("status", "Status"))
            (choice("operator", "Operator"))
            (choice("reason", "Why it survives"))
        }
        p #found.quiet role="status" {}
        ul #list.mutants {}
        button #more type="button" { "Show more" }
        dialog #detail aria-labelledby="detail-title" {}
    };
    let source = html! {
        p.quiet { "The counts are of the mutants that pass the filters above. Open one to list them." }
        (choice("file", "File"))
        div #lines tabindex="0" {}
    };
    [
        Chapter::new("mutants", "Mutants", mutants),
        Chapter::new("source", "Source", source),
        Chapter::new("matrix", "Kill matrix", matrix()),
    ]
}

fn matrix() -> Markup {
    let cells = [
        ("kill", "killed"),
        ("unseen", "infected, not seen"),
        ("reached", "reached"),
        ("unsure", "not run, or harness error"),
        ("blank", "not reached"),
    ];
    html! {
        p.quiet { "A row for each mutant that passes the filters above, and a column for each test of the suite." }
        ul.legend { @for (class, name) in cells { li { span.swatch.(class) {} (name) } } }
        div #viewport tabindex="0" {
            div #extent {
                canvas role="img" aria-label="The kill matrix. Opening a mutant in the list gives its row as text." {}
            }
        }
        p #pointed.quiet {}
    }
}

pub fn steps_in_short(steps: &[String]) -> String {
    let shown = steps[..steps.len().min(STEPS_KEPT)].join(", ");
    match steps.len().saturating_sub(STEPS_KEPT) {
        0 => shown,
        more => format!("{shown} and {} more", grouped(more)),
    }
}

pub fn data(record: &Record, families: &[Scored<'_>]) -> String {
    let mut is_whole = vec![record.is_imported; record.tests.len()];
    let own = record.suites.iter().filter(|suite| suite.is_own);
    own.flat_map(|suite| &suite.tests).for_each(|&test| is_whole[test] = true);
    let tests = record.tests.iter().zip(is_whole).map(|(test, is_whole)| {
        json!({ "name": test.name, "steps": steps_in_short(&test.steps), "failsWhole": is_whole })
    });
    let suites = record.suites.iter().map(|it| json!({ "name": it.name, "tests": it.tests }));
    let data = json!({
        "tests": tests.collect::<Json>(),
        "suites": suites.collect::<Json>(),
        "reasons": Reason::ALL.map(Reason::words),
        "adequacy": if record.probes.is_empty() { "reach every mutant" } else { "run every statement" },
        "families": families.iter().map(family).collect::<Json>(),
    });
    data.to_string()
}

fn family(scored: &Scored<'_>) -> Json {
    let Scored { family, record, mutants, .. } = *scored;
    let (name, files) = match family {
        Family::Code => ("code", &record.sources),
        Family::Model => ("model", &record.model),
    };
    // Each suite's tests, and then those of all.
    let lists = record.suites.iter().map(|it| it.tests.clone()).chain([record.pool()]);
    let members = |tests: Vec<usize>| {
        let mut members = vec![false; record.tests.len()];
        tests.into_iter().for_each(|test| members[test] = true);
        members
    };
    let suites: Vec<_> = lists.map(members).collect();
    let traits = record.fault_traits(mutants, 0);
    let is_complete = scored.is_complete();
    let mutants = mutants.iter().zip(traits).map(|(mutant, traits)| {
        let mut cells = Vec::new();
        pack(&mutant.cells, &mut cells);
        let in_words = |it: &Change| {
            family == Family::Model || record.is_imported && it.place.range.is_empty()
        };
        let is_measured = family == Family::Code && !record.is_imported;
        json!({
            "id": mutant.id,
            "changes": mutant.changes.iter().map(|it| change(it, files, in_words(it))).collect::<Json>(),
            "outcomes": suites.iter().map(|tests| outcome(mutant, tests)).collect::<Json>(),
            "remark": mutant.reason,
            "level": is_measured.then_some(if traits.is_class_level { "class" } else { "method" }),
            "branchPoints": is_measured.then_some(traits.branch_points),
            "detectability": (is_complete && mutant.status == Status::Viable).then_some(traits.detectability),
            "cells": BASE64_STANDARD.encode(cells),
        })
    });
    json!({ "name": name, "files": files, "mutants": mutants.collect::<Json>() })
}

/// A status, or for a survivor its reason.
fn outcome(mutant: &Mutant, tests: &[bool]) -> &'static str {
    let cells = mutant.cells.iter().filter(|&&(test, _)| tests[test]).map(|&(_, cell)| cell);
    match mutant.status {
        Status::Equivalent => "equivalent",
        Status::Unspecified => "unspecified",
        Status::Marked => "marked",
        Status::NotViable => "not viable",
        Status::Viable if cells.clone().any(Cell::is_kill) => "killed",
        Status::Viable => cells.filter_map(Reason::of).max().unwrap_or(Reason::NotReached).words(),
    }
}

fn change(change: &Change, files: &[Text], in_words: bool) -> Json {
    let Change { operator, place, old, new, function, .. } = change;
    let text = files.iter().find(|it| it.file == place.file).map_or("", |it| &it.text);
    let text = if in_words && place.range.is_empty() { "" } else { text };
    let is_in_line = |letter: &char| *letter != '\n' && *letter != '\r';
    let before = text.get(..place.range.start).unwrap_or_default().chars().rev();
    let before: Vec<_> = before.take_while(is_in_line).take(CONTEXT).collect();
    let after = text.get(place.range.end..).unwrap_or_default().chars();
    let cut = |text: &str| match text.char_indices().nth(CHANGE_KEPT) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    };
    json!({
        "operator": operator,
        "file": place.file,
        "line": place.line,
        "function": function,
        "before": before.into_iter().rev().collect::<String>(),
        "old": cut(old),
        "new": cut(new),
        "after": after.take_while(is_in_line).take(CONTEXT).collect::<String>(),
        "inWords": in_words,
    })
}
