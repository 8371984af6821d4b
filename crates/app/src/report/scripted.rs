//! The chapters that the page's script fills, from what `mutants` gives it.

use maud::{Markup, html};

use super::page::Chapter;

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
