//! What a selection rests on, and how good it is, in sentences.

use sneakpath_app::commands::select::{Account, Kills, Ordering, Pick, Reduction, Selection, Unit};
use sneakpath_app::messages::listed;
use sneakpath_model::counted;

pub fn of(selection: &Selection) -> Vec<String> {
    let mut lines = match &selection.account {
        Account::Reduce(reduction) => of_reduction(reduction, selection.unit),
        Account::Prioritise(ordering) => of_ordering(ordering),
        Account::Pick(pick) => of_pick(pick, selection.unit),
    };
    if selection.named_twins > 0 {
        let count = counted(selection.named_twins, "named test");
        lines.push(format!("Last in the file, with the steps of another test: {count}."));
    }
    lines
}

fn of_reduction(reduction: &Reduction, unit: Unit) -> Vec<String> {
    let (kills, unit) = (&reduction.kills, unit.noun());
    let lost = match (kills.changed.is_empty(), kills.sampled) {
        (false, _) => "No kill of that time is lost",
        (_, true) => "No kill of those mutants is lost",
        _ => "No kill is lost",
    };
    let least = match (reduction.proved_least, reduction.is_search_complete) {
        (true, _) => format!("proved to be the fewest {unit}s"),
        (_, true) => format!("the fewest {unit}s by what is known"),
        _ => format!("not proved to be the fewest {unit}s: the search reached its limit"),
    };
    let mut lines = basis(kills);
    lines.push(format!("{lost}, and this is {least}."));
    if kills.unnamed_kills > 0 {
        let count = counted(kills.unnamed_kills, "kill");
        let kept = counted(kills.suspects.len(), "test");
        lines.push(format!(
            "The report names no test for {count}, which keeps in the {kept} that may be behind them."
        ));
    }
    lines
}

fn of_ordering(Ordering { apfd, kills }: &Ordering) -> Vec<String> {
    let mut lines = basis(kills);
    lines.push(format!(
        "Average percentage of faults detected (APFDc): {:.1}% before, {:.1}% after.",
        apfd.before, apfd.after
    ));
    lines
}

fn of_pick(Pick { is_fallback, forecast, sites, .. }: &Pick, unit: Unit) -> Vec<String> {
    let mut lines = Vec::new();
    if *is_fallback {
        let why =
            "The runs do not show what makes a suite detect a fault, so this pick is by coverage.";
        lines.push(why.to_owned());
    }
    if let Some(learnt) = forecast {
        let faults = counted(learnt.faults, "fault");
        lines.push(match learnt.runs.len() {
            0 => format!(
                "Learnt from {faults}, scored just now: with no stored run, only mutants of the \
                 model were considered."
            ),
            runs => format!("Learnt from {faults} of {}.", counted(runs, "stored run")),
        });
    }
    let noun = match unit {
        Unit::Step => "transitions and unhandled inputs",
        Unit::Call | Unit::Test => "lines and branches",
    };
    lines.push(format!(
        "Of the {noun} that all the tests cover, these cover {} of {}.",
        sites.covered, sites.total
    ));
    lines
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
