//! The scores of the code's files and functions, the worst first.

use maud::{Markup, html};
use sneakpath_model::{counted, grouped};

use super::page::Chapter;
use super::scored::{Group, Scored};
use super::widgets::{self, address, count, meter};
use crate::runs::record::Family;

/// The rows that a table shows at first, as in `page.css`.
const ROWS_UNFOLDED: usize = 12;
/// The function of what is in none, as in `assets/data.mjs`.
const TOP_LEVEL: &str = "(top level)";

/// What is left to do. Only the code has such a tile.
pub fn tile(family: &Scored<'_>) -> Option<Markup> {
    (family.family == Family::Code).then(|| {
        let all = family.tally(0..family.mutants.len());
        let files = family.files().iter().filter(|it| it.tally.survivors > 0).count();
        let remark =
            format!("in {}; {} not reached", counted(files, "file"), grouped(all.unreached));
        let remark = if all.survivors > 0 { &remark } else { "" };
        let figure = html! { span.bad[all.survivors > 0] { (grouped(all.survivors)) } };
        widgets::tile("#mutants?status=survived", "Code survivors", figure, remark)
    })
}

/// A run with no mutants of the code has no such chapter.
pub fn chapter(families: &[Scored<'_>]) -> Option<Chapter> {
    let code = families.iter().find(|it| it.family == Family::Code)?;
    let (files, functions) = (code.files(), code.ranked(code.record.by_function(Family::Code)));
    let has_functions = functions.iter().any(|it| !it.name.1.is_empty());
    let files = files.iter().map(|group| {
        let name = html! { a href=(address("source", &[("source", group.name)])) { (group.name) } };
        row(code, group, name, &[("file", group.name)])
    });
    let body = html! {
        p.quiet {
            "The lowest score comes first"
            @if code.record.suites.len() > 1 { ". The order and the counts are those of all suites together" }
            ". A name leads to the source, and a count to its mutants."
        }
        (table(code, "file", files.collect()))
        @if has_functions {
            (table(code, "function", functions.iter().map(|it| function_row(code, it)).collect()))
        }
    };
    Some(Chapter::new("files", "Files", body))
}

/// It leads to the function's first survivor, or else to its first mutant.
fn function_row(code: &Scored<'_>, group: &Group<(&str, &str)>) -> Vec<Markup> {
    let (file, function) = group.name;
    let function = if function.is_empty() { TOP_LEVEL } else { function };
    let place =
        |&it: &usize| (code.tally([it]).survivors == 0, code.mutants[it].changes[0].place.line);
    let (_, line) = group.mutants.iter().map(place).min().unwrap_or_default();
    let target = address("source", &[("source", file), ("line", &line.to_string())]);
    let name = html! { a href=(target) { (function) } " " small { (file) } };
    row(code, group, name, &[("file", file), ("function", function)])
}

/// `filters` leave the group's mutants.
fn row<Name>(
    code: &Scored<'_>,
    Group { mutants, tally, .. }: &Group<Name>,
    name: Markup,
    filters: &[(&str, &str)],
) -> Vec<Markup> {
    let link = |mutants: usize, filter| match mutants {
        0 => html! { span.quiet { "0" } },
        _ => {
            html! { a href=(address("mutants", &[filters, &[filter]].concat())) { (count(mutants)) } }
        }
    };
    let survivors = link(tally.survivors, ("status", "survived"));
    let unreached = link(tally.unreached, ("reason", "not reached"));
    let scores =
        (0..code.record.suites.len()).map(|it| meter(code.scores.score_among(it, mutants)));
    [name, survivors, unreached].into_iter().chain(scores).collect()
}

fn table(code: &Scored<'_>, noun: &str, rows: Vec<Vec<Markup>>) -> Markup {
    let scores = match &code.record.suites[..] {
        [_] => vec!["MS".to_owned()],
        suites => suites.iter().map(|it| format!("MS of {}", it.name)).collect(),
    };
    let heading = [noun, "survivors", "not reached"].map(String::from).into_iter().chain(scores);
    let all = rows.len();
    html! {
        div.folded {
            (widgets::table(heading, rows))
            @if all > ROWS_UNFOLDED {
                label.unfold { input type="checkbox"; "Show all " (counted(all, noun)) }
            }
        }
    }
}
