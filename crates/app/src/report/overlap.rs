//! The chapter on what pairs of suites kill.

use maud::{Markup, html};

use super::Scored;
use super::page::Chapter;
use super::widgets::{self, count, text};
use crate::runs::overlap::{KilledBy, pairs_in};

/// The number of pairs grows with the square of this.
const SUITES_PAIRED: usize = 12;
const PARTS: [(&str, &str); 4] =
    [("only first", "s0"), ("both", "both"), ("only second", "s1"), ("neither", "neither")];

/// One suite has no such chapter.
pub fn chapter(families: &[Scored<'_>]) -> Option<Chapter> {
    let suites = families.first()?.record.suites.len();
    let paired = suites.min(SUITES_PAIRED);
    let body = html! {
        p { "The mutants that each of two suites kills." }
        ul.legend { @for (name, class) in PARTS { li { span.swatch.(class) {} (name) } } }
        @if suites > paired { (widgets::note(&format!("Only the first {paired} suites are paired."))) }
        @for family in families { (of_family(family, paired)) }
    };
    (suites > 1).then(|| Chapter::new("overlap", "Overlap", body))
}

fn of_family(family: &Scored<'_>, paired: usize) -> Markup {
    let pairs = pairs_in(&family.record.suites[..paired], &family.scores, &family.by_operator());
    let heading = |first| [first].into_iter().chain(PARTS.map(|(name, _)| name)).chain(["shares"]);
    let overall = pairs.iter().map(|pair| row(&pair.suites.join(" and "), pair.all));
    html! {
        h3 { (family.title()) @if family.transfer_count().is_some() { " (a sample)" } }
        (widgets::table(heading("suites"), overall))
        @for pair in &pairs {
            details {
                summary { (pair.suites.join(" and ")) ", by operator" }
                (widgets::table(heading("operator"), pair.operators.iter().map(|(it, counts)| row(it, *counts))))
            }
        }
    }
}

fn row(
    name: &str,
    KilledBy { both, only_first, only_second, neither, .. }: KilledBy,
) -> Vec<Markup> {
    let counts = [only_first, both, only_second, neither];
    let bar = html! {
        span.stack aria-hidden="true" {
            @for (count, (_, class)) in counts.iter().zip(PARTS) { span.(class) style={"flex:" (count)} {} }
        }
    };
    [text(name)].into_iter().chain(counts.map(count)).chain([bar]).collect()
}
