//! Prints the source code that got no mutants.

use sneakpath_app::measure::code_mutation::PassedOver;
use sneakpath_model::counted;

use crate::flags::Listing;
use crate::terminal::{DOUBTFUL, Out};

/// The most places for one reason, since they share a line.
const SHOWN: usize = 5;

pub fn show(out: &mut Out, all: &[PassedOver], listing: Listing) {
    if all.is_empty() {
        return;
    }
    let constructs = all.iter().filter(|it| it.is_construct()).count();
    let counts = [(all.len() - constructs, "file"), (constructs, "construct")];
    let counts =
        counts.iter().filter(|(count, _)| *count > 0).map(|&(count, noun)| counted(count, noun));
    let whole = PassedOver::by_reason(all, usize::MAX);
    let lines = if listing.is_whole() { &whole } else { &PassedOver::by_reason(all, SHOWN) };
    let rest = if *lines == whole { " passed over:" } else { " passed over (--all lists them):" };
    out.labelled(DOUBTFUL, &Vec::from_iter(counts).join(" and "), rest);
    lines.iter().for_each(|line| out.line(format!("  {line}")));
}
