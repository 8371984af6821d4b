//! Prints the source code that got no mutants.

use sneakpath_app::measure::code_mutation::PassedOver;
use sneakpath_model::counted;

use crate::flags::Listing;
use crate::terminal::{DOUBTFUL, Out};

/// Without `--all`, the places share one line, and have so much of it.
const WIDTH: usize = 90;

pub fn show(out: &mut Out, all: &[PassedOver], skipped: usize, listing: Listing) {
    if skipped > 0 {
        out.labelled(
            DOUBTFUL,
            &counted(skipped, "mutant"),
            " left out by markers or `skip_calls`.",
        );
    }
    if all.is_empty() {
        return;
    }
    let constructs = all.iter().filter(|it| it.is_construct()).count();
    let counts = [(all.len() - constructs, "file"), (constructs, "construct")];
    let counts =
        counts.iter().filter(|(count, _)| *count > 0).map(|&(count, noun)| counted(count, noun));
    let counts = Vec::from_iter(counts).join(" and ");
    if listing.is_whole() {
        out.labelled(DOUBTFUL, &counts, " passed over:");
        let lines = PassedOver::by_reason(all, usize::MAX);
        lines.iter().for_each(|line| out.line(format!("  {line}")));
    } else {
        let places = PassedOver::in_short(all, WIDTH);
        out.labelled(DOUBTFUL, &counts, format!(" passed over: {places}"));
    }
}
