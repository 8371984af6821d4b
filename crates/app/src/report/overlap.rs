//! What each pair of suites kills together, and each of them alone.

use maud::{Markup, html};
use sneakpath_engine::Overlap;

use super::Scored;
use super::page::Chapter;
use super::widgets::{self, count, text};

/// The number of pairs grows with the square of this.
const SUITES_PAIRED: usize = 12;
const PARTS: [(&str, &str); 4] =
    [("only first", "s0"), ("both", "both"), ("only second", "s1"), ("neither", "neither")];

/// One suite has no such chapter.
pub fn chapter(families: &[Scored<'_>]) -> Option<Chapter> {
    let suites = families.first()?.record.suites.len();
    let paired = suites.min(SUITES_PAIRED);
    let pairs = (0..paired).flat_map(|first| (first + 1..paired).map(move |it| [first, it]));
    let pairs: Vec<_> = pairs.collect();
    let body = html! {
        p { "The mutants that each of two suites kills." }
        ul.legend { @for (name, class) in PARTS { li { span.swatch.(class) {} (name) } } }
        @if suites > paired { (widgets::note(&format!("Only the first {paired} suites are paired."))) }
        @for family in families { (of_family(family, &pairs)) }
    };
    (suites > 1).then(|| Chapter::new("overlap", "Overlap", body))
}

fn of_family(family: &Scored<'_>, pairs: &[[usize; 2]]) -> Markup {
    let Scored { record, scores, .. } = family;
    let name = |pair: [usize; 2]| pair.map(|it| &*record.suites[it].name).join(" and ");
    let heading = |first| [first].into_iter().chain(PARTS.map(|(name, _)| name)).chain(["shares"]);
    let operators = family.by_operator();
    let overall = pairs.iter().map(|&pair| row(&name(pair), scores.overlap(pair, |_| true)));
    html! {
        h3 { (family.title()) @if family.census().is_some() { " (a sample)" } }
        (widgets::table(heading("suites"), overall))
        @for &pair in pairs {
            details {
                summary { (name(pair)) ", by operator" }
                (widgets::table(heading("operator"), operators.iter().map(|(operator, members)| {
                    row(operator, scores.overlap(pair, |mutant| members[mutant]))
                })))
            }
        }
    }
}

fn row(name: &str, Overlap { both, only: [first, second], neither }: Overlap) -> Vec<Markup> {
    let counts = [first, both, second, neither];
    let bar = html! {
        span.stack aria-hidden="true" {
            @for (count, (_, class)) in counts.iter().zip(PARTS) { span.(class) style={"flex:" (count)} {} }
        }
    };
    [text(name)].into_iter().chain(counts.map(count)).chain([bar]).collect()
}
