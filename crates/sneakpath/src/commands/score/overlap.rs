//! The table of what pairs of suites kill.

use sneakpath_app::messages::share;
use sneakpath_app::runs::overlap::{KilledBy, Pair};
use sneakpath_engine::Share;
use sneakpath_model::counted;

use super::screen::Room;
use crate::terminal::Out;

/// Those of three suites, which are shown however little room there is.
const FEWEST_PAIRS: usize = 3;

/// `kind` is `model` or `code`.
pub fn show(out: &mut Out, kind: &str, pairs: Option<&[Pair]>, room: Room) {
    let Some(pairs @ [_, ..]) = pairs else { return };
    let row = |name: String, KilledBy { both, only_first, only_second, either, neither }| {
        let counts = [both, only_first, only_second, either, neither];
        let shares = counts.map(|killed| share(Share { killed, of: either + neither }));
        [name].into_iter().chain(shares).collect()
    };
    let title = format!("{kind} mutants killed by");
    let heading = [&title, "both", "only first", "only second", "either", "neither"];
    let mut rows = vec![heading.map(String::from).to_vec()];
    for pair in pairs.iter().take(room.entries.max(FEWEST_PAIRS)) {
        rows.push(row(pair.suites.join(", "), pair.all));
        if room.is_whole() {
            rows.extend(pair.operators.iter().map(|(name, it)| row(format!("  {name}"), *it)));
        }
    }
    out.line("");
    out.table(&rows);
    if let more @ 1.. = pairs.len().saturating_sub(room.entries.max(FEWEST_PAIRS)) {
        out.line(format!("  and {}", counted(more, "more pair")));
    }
}
