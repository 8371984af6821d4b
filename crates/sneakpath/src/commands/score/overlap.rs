//! The table of what pairs of suites kill.

use sneakpath_app::messages::share;
use sneakpath_app::runs::overlap::{KilledBy, Pair};
use sneakpath_engine::Share;

use crate::flags::Listing;
use crate::terminal::Out;

/// Without `--all`, more pairs than these are shown only in sum.
const DETAILED_PAIRS: usize = 1;

/// `kind` is `model` or `code`.
pub fn show(out: &mut Out, kind: &str, pairs: Option<&[Pair]>, listing: Listing) {
    let Some(pairs @ [_, ..]) = pairs else { return };
    let row = |name: String, KilledBy { both, only_first, only_second, either, neither }| {
        let counts = [both, only_first, only_second, either, neither];
        let shares = counts.map(|killed| share(Share { killed, of: either + neither }));
        [name].into_iter().chain(shares).collect()
    };
    let title = format!("{kind} mutants killed by");
    let heading = [&title, "both", "only first", "only second", "either", "neither"];
    let mut rows = vec![heading.map(String::from).to_vec()];
    for pair in pairs {
        rows.push(row(pair.suites.join(", "), pair.all));
        if pairs.len() <= DETAILED_PAIRS || listing.is_whole() {
            rows.extend(pair.operators.iter().map(|(name, it)| row(format!("  {name}"), *it)));
        }
    }
    out.line("");
    out.table(&rows);
}
