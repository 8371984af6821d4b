//! What a shard of `score` or `study` prints.

use sneakpath_app::measure::ShardSummary;
use sneakpath_model::counted;

use crate::terminal::Out;

pub fn show(out: &mut Out, ShardSummary { shard, of, round, complete, rows, file }: &ShardSummary) {
    let left =
        if *complete { "" } else { "; a later stage is left for the merge, or another round" };
    let rows = counted(*rows, "row");
    out.line(format!("shard {shard}/{of}, round {round}: wrote {rows} to {file}{left}"));
}
