//! The two jobs that go by known kills.

use serde_json::json;
use sneakpath_app::error::{Error, Result};
use sneakpath_app::messages::listed;
use sneakpath_app::study::selection::Kills;
use sneakpath_engine::Choice;
use sneakpath_model::counted;

use super::{Chosen, Inputs};

pub fn reduce(inputs: &Inputs<'_>) -> Result<Chosen> {
    let kills = kills(inputs)?;
    // A gain that no other test has keeps a test in.
    let mut gains = kills.gains.clone();
    kills.suspects.iter().zip(kills.count()..).for_each(|(&test, own)| gains[test].push(own));
    let cover = Choice { gains: &gains, costs: &inputs.costs }.least_cover();

    let is_least =
        cover.is_least && kills.unknown_cells == 0 && kills.suspects.is_empty() && !kills.sampled;
    let unit = inputs.candidates.unit();
    let lost = match (kills.changed.is_empty(), kills.sampled) {
        (false, _) => "No kill of that time is lost",
        (_, true) => "No kill of those mutants is lost",
        _ => "No kill is lost",
    };
    let least = match (is_least, cover.is_least) {
        (true, _) => format!("proved to be the fewest {unit}s"),
        (_, true) => format!("the fewest {unit}s by what is known"),
        _ => format!("not proved to be the fewest {unit}s: the search reached its limit"),
    };
    let mut remarks = basis(&kills);
    remarks.push(format!("{lost}, and this is {least}."));
    if kills.unnamed_kills > 0 {
        let (count, kept) =
            (counted(kills.unnamed_kills, "kill"), counted(kills.suspects.len(), "test"));
        remarks.push(format!("The report names no test for {count}, which keeps in the {kept} that may be behind them."));
    }
    let json = json!({ "job": "reduce", "proved_least": is_least, "kills": kills });
    Ok(Chosen { tests: cover.tests, verb: "kept", lists_dropped: true, remarks, json })
}

pub fn prioritise(inputs: &Inputs<'_>) -> Result<Chosen> {
    let kills = kills(inputs)?;
    let choice = Choice { gains: &kills.gains, costs: &inputs.costs };
    let (given, tests) = (Vec::from_iter(0..inputs.costs.len()), choice.early_order());
    let [before, after] =
        [&given, &tests].map(|order| 100.0 * choice.earliness(order).expect("there are kills"));
    let mut remarks = basis(&kills);
    remarks.push(format!(
        "Average percentage of faults detected (APFDc): {before:.1}% before, {after:.1}% after."
    ));
    let json = json!({ "job": "prioritise", "apfd": { "before": before, "after": after }, "kills": kills });
    Ok(Chosen { tests, verb: "ordered", lists_dropped: false, remarks, json })
}

fn kills(inputs: &Inputs<'_>) -> Result<Kills> {
    let kills = Kills::of(&inputs.candidates, inputs.history, || inputs.score_now())?;
    if kills.count() == 0 {
        let suites = listed(&inputs.candidates.suites);
        let why =
            format!("no test of {suites} is known to kill a mutant, so there is nothing to go by");
        return Err(Error::Input(why));
    }
    Ok(kills)
}

/// What the result rests on, and what it leaves out.
fn basis(kills: &Kills) -> Vec<String> {
    let families = [(kills.model_mutants, "model mutant"), (kills.code_mutants, "code mutant")];
    let killed =
        families.iter().filter(|(count, _)| *count > 0).map(|&(count, noun)| counted(count, noun));
    let source = match &kills.runs[..] {
        [] => "scored just now, since no stored run holds for these tests".to_owned(),
        [run] => format!("by stored run {run}"),
        runs => format!("by stored runs {}", listed(runs)),
    };
    let mut lines = vec![format!("They kill {}, {source}.", Vec::from_iter(killed).join(" and "))];
    lines.push(format!("Operators: {}.", listed(&Vec::from_iter(&kills.operators))));
    if kills.sampled {
        lines.push("Only some of their mutants were scored; nothing is known of the rest.".into());
    }
    if !kills.outdated.is_empty() {
        let files = listed(&Vec::from_iter(&kills.outdated));
        lines.push(format!(
            "Changed since an earlier run, whose results for it are left out: {files}."
        ));
    }
    if !kills.changed.is_empty() {
        let files = listed(&kills.changed);
        lines.push(format!(
            "Changed since that run, or not found: {files}. Score again before you rely on this."
        ));
    }
    if kills.code_mutants == 0 {
        lines.push(
            "Only mutants of the model were considered; `score --mutate` adds those of the code."
                .to_owned(),
        );
    }
    if kills.unknown_cells > 0 {
        lines.push(format!(
            "Not run, and so not counted as kills: {}.",
            counted(kills.unknown_cells, "cell")
        ));
    }
    lines
}
