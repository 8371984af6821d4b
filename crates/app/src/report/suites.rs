//! Suites side by side: a column for each, and a row for each measure.

use indexmap::IndexSet;
use maud::{Markup, html};
use sneakpath_engine::{Operator, Share};
use sneakpath_model::{counted, grouped};

use super::page::Chapter;
use super::widgets::{self, count, meter, text};
use super::{Scored, curves, plot};
use crate::runs::record::{Family, Record, Status, TransferCount};

/// The score of all suites together.
pub fn tile(family: &Scored<'_>) -> Markup {
    let suites = family.record.suites.len();
    let listed = (0..family.mutants.len()).filter(|&it| !family.is_counted_transfer(it));
    let share = family.tally(listed).share + family.transfer_share(|it| it.killed_by_any);
    let by = if suites > 1 { " by any suite" } else { "" };
    let is_circular = family.record.suites.iter().any(|suite| family.is_circular(suite));
    let doubt = if is_circular { "; circular" } else { "" };
    let remark = format!("{} of {} killed{by}{doubt}", grouped(share.killed), grouped(share.of));
    let (address, label) = match (family.family, &family.record.setup.implementation) {
        (Family::Code, Some(name)) => ("#mutants", format!("{} of {name}", family.title())),
        (Family::Code, None) => ("#mutants", family.title().to_owned()),
        (Family::Model, _) => ("#mutants?family=model", family.title().to_owned()),
    };
    widgets::tile(address, &label, text(widgets::percent(share)), &remark)
}

fn row(record: &Record, name: &str, cell: impl Fn(usize) -> Markup) -> Vec<Markup> {
    [text(name)].into_iter().chain((0..record.suites.len()).map(cell)).collect()
}

fn table(record: &Record, corner: &str, rows: impl IntoIterator<Item = Vec<Markup>>) -> Markup {
    widgets::table([corner].into_iter().chain(record.suites.iter().map(|it| &*it.name)), rows)
}

pub fn chapter(record: &Record, families: &[Scored<'_>]) -> Chapter {
    let mut rows = vec![row(record, "Tests", |suite| count(record.test_count(suite)))];
    if !record.is_imported {
        let name =
            if record.suites.iter().any(|it| it.is_own) { "Steps or calls" } else { "Steps" };
        rows.push(row(record, name, |suite| count(record.cost(suite) as usize)));
    }
    rows.extend(coverage(record));
    rows.extend(families.iter().flat_map(scores));
    let body = html! {
        (table(record, "suite", rows))
        p.quiet {
            "MS is the share killed of the mutants that are viable, and neither equivalent nor unspecified. "
            @if families.iter().any(Scored::has_subsuming_score) {
                "MS* is the share killed of the subsuming ones, whose deaths imply all others."
            }
        }
        @for family in families.iter().filter(|it| !it.is_complete()) {
            (widgets::note(&format!("{}: {}", family.title(), what_is_left_out(family))))
        }
        @if let Some(transfers) = &record.transfer_count {
            (widgets::note(&format!(
                "MS counts all {}. MS*, the curves, the overlap, the list of mutants and the kill \
                 matrix rest on a seeded sample of them.",
                counted(transfers.total, "transfer mutant"),
            )))
        }
        @for suite in record.suites.iter().filter(|it| !it.circular.is_empty()) {
            p.note {
                b { "Circular: " } (suite.name) " was made to kill the model mutants of "
                (suite.circular.join(", ")) ", so killing them shows little."
            }
        }
        div.plots {
            @for family in families.iter().filter(|it| it.is_complete()) { (plot::figure(&curves::plot(family))) }
        }
        @for family in families { (operators(family)) }
    };
    Chapter::new("suites", "Suites", body)
}

fn what_is_left_out(family: &Scored<'_>) -> &'static str {
    if family.record.first_kills.is_some() && family.family == Family::Code {
        "each met tests only up to its first kill. MS is exact, but what else would kill a mutant \
         is not known, so MS*, the curve and detectability are left out."
    } else {
        "some tests were not run, so MS counts only known kills, and MS*, the curve and \
         detectability are left out."
    }
}

/// An unknown goal counts as not covered.
fn coverage(record: &Record) -> Vec<Vec<Markup>> {
    let tallies = record.suites.iter().flat_map(|suite| &suite.coverage);
    let criteria: IndexSet<_> = tallies.map(|tally| &tally.criterion).collect();
    let of_criterion = |criterion: &String| {
        row(record, &format!("Coverage of {criterion}"), |suite| {
            let tally = record.suites[suite].coverage.iter().find(|it| it.criterion == *criterion);
            let it = tally.cloned().unwrap_or_default();
            meter(Share { killed: it.covered, of: it.covered + it.uncovered + it.unknown })
        })
    };
    let mut rows: Vec<_> = criteria.into_iter().map(of_criterion).collect();
    if !record.probes.is_empty() {
        for (kind, name) in ["Statements of the code", "Branches of the code"].iter().enumerate() {
            rows.push(row(record, name, |suite| meter(record.code_coverage(suite)[kind])));
        }
    }
    rows
}

fn scores(family: &Scored<'_>) -> Vec<Vec<Markup>> {
    let Scored { record, scores, .. } = family;
    let name = |measure: &str| format!("{}, {measure}", family.title());
    let score = |suite| family.score(suite);
    let mut rows = vec![row(record, &name("MS"), |suite| {
        let is_circular = family.is_circular(&record.suites[suite]);
        html! { (meter(score(suite))) @if is_circular { div { span.badge.unknown { "circular" } } } }
    })];
    if family.has_subsuming_score() {
        rows.push(row(record, &name("MS*"), |suite| meter(scores.subsuming_score(suite))));
    }
    if !record.is_imported {
        rows.push(row(record, &name("MS per step"), |suite| {
            match (score(suite).percent(), record.cost(suite)) {
                (Some(percent), cost @ 1..) => {
                    let rate = percent / cost as f64;
                    let decimals =
                        if rate > 0.0 { (2.0 - rate.log10().floor()) as usize } else { 0 };
                    text(format!("{rate:.decimals$}%"))
                }
                _ => text("–"),
            }
        }));
    }
    rows
}

fn operators(family: &Scored<'_>) -> Markup {
    let Scored { record, mutants, scores, .. } = family;
    let rows = family.by_operator().into_iter().map(|(operator, members)| {
        let is_counted = family.transfer_count().is_some() && operator == Operator::Transfer.name();
        row(record, operator, |suite| match is_counted {
            true => meter(family.transfer_share(|it| it.killed[suite])),
            false => meter(scores.score_where(suite, |mutant| members[mutant])),
        })
    });
    let listed =
        (0..mutants.len()).filter(|&it| !family.is_counted_transfer(it)).map(|it| &mutants[it]);
    let TransferCount { total, equivalent, unspecified, .. } =
        family.transfer_count().cloned().unwrap_or_default();
    let apart = [
        (Status::Equivalent, equivalent, "proved equivalent"),
        (Status::Unspecified, unspecified, "unspecified"),
        (Status::Marked, 0, "marked equivalent"),
        (Status::NotViable, 0, "not viable"),
    ];
    html! {
        details {
            summary {
                b { (family.title()) " by operator" } ": " (counted(total + listed.clone().count(), "mutant"))
                @for (status, unlisted, words) in apart {
                    @let count = unlisted + listed.clone().filter(|it| it.status == status).count();
                    @if count > 0 { ", " (grouped(count)) " " (words) }
                }
            }
            (table(record, "operator", rows))
        }
    }
}
