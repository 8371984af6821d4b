//! The chapters that the page's script fills, from what `mutants` gives it.

use maud::{Markup, html};

use super::Scored;
use super::page::Chapter;

pub fn chapters(families: &[Scored<'_>]) -> [Chapter; 3] {
    let source = html! {
        p.quiet { "The filters above apply here too, except those by file and by function." }
        (choice("shown-file", "File"))
        p #surviving {}
        div #lines tabindex="0" role="group" aria-label="Lines" {}
    };
    [
        Chapter::new("mutants", "Mutants", mutants()),
        Chapter::new("source", "Source", source),
        Chapter::new("matrix", "Kill matrix", matrix(families[0].record.first_kills.is_some())),
    ]
}

/// The address holds the choice, so the browser must not bring back one of its own.
fn choice(id: &str, label: &str) -> Markup {
    html! { label { (label) select id=(id) autocomplete="off" {} } }
}

fn mutants() -> Markup {
    html! {
        noscript { p.note { "The mutants, the source and the kill matrix need JavaScript." } }
        form #filters role="search" {
            label.wide {
                "Search"
                input #text type="search" autocomplete="off" placeholder="code, file:line, function or id";
            }
            (choice("family", "Mutants of"))
            (choice("suite", "Suite"))
            (choice("status", "Status"))
            (choice("file", "File"))
            (choice("function", "Function"))
            (choice("operator", "Operator"))
            (choice("reason", "Why it survives"))
        }
        p { span #found.quiet role="status" {} " " a #clear hidden { "Clear the filters" } }
        p #lost.note role="alert" hidden {}
        ul #list.mutants {}
        button #more.plain-button type="button" hidden { "Show more" }
        dialog #detail aria-labelledby="detail-title" {
            div.tools {
                span #position.quiet {}
                button #previous.plain-button type="button" { "Previous" }
                button #next.plain-button type="button" { "Next" }
                button #close.plain-button type="button" { "Close" }
            }
            h2 #detail-title aria-live="polite" {}
            div #facts {}
        }
    }
}

fn matrix(stops_at_first_kill: bool) -> Markup {
    let cells = [
        ("kill", "killed"),
        ("unseen", "infected, not seen"),
        ("reached", "reached"),
        ("skipped", "not run"),
        ("unsure", "harness error"),
        ("blank", "not reached"),
    ];
    html! {
        p.quiet {
            "A row for each mutant that passes the filters above, and a column for each test of the suite. "
            "The arrow keys move from cell to cell, and Enter opens the mutant."
        }
        @if stops_at_first_kill {
            p.note {
                "A code mutant met no more tests after its first kill, so a column does not show all "
                "that its test would kill. " code { "score --kills all" } " fills the matrix."
            }
        }
        ul.legend { @for (class, name) in cells { li { span.swatch.(class) {} (name) } } }
        div #viewport tabindex="0" role="application" aria-label="Kill matrix" {
            div #extent { canvas {} }
        }
        p #pointed.quiet aria-live="polite" {}
    }
}
