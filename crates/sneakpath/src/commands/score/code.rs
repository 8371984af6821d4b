//! Prints the scores on the mutants of the code, and the survivors as diffs.

use sneakpath_app::commands::score::code::{
    Audited, CodeMutants, Covered, Edit, Kills, OnCode, Survivor,
};
use sneakpath_app::commands::score::{ScoreSheet, SuiteScores};
use sneakpath_app::messages::{listed, share};
use sneakpath_engine::Share;
use sneakpath_model::{counted, grouped};

use super::{coverage, overlap};
use crate::commands::passed_over;
use crate::flags::Listing;
use crate::terminal::{BAD, DOUBTFUL, GOOD, HEADING, Out};

pub fn show(out: &mut Out, sheet: &ScoreSheet, mutants: &CodeMutants, listing: Listing) {
    let suites =
        Vec::from_iter(sheet.suites.iter().filter_map(|it| Some((it, it.on_code.as_ref()?))));
    show_mutants(out, mutants, sheet.reused_cells.unwrap_or(0));
    passed_over::show(out, &mutants.passed_over, listing);
    for (suite, scores) in &suites {
        scores.audit.iter().for_each(|audit| show_audit(out, &suite.name, audit));
    }
    out.line("");
    show_suites(out, &suites);
    out.line("");
    show_operators(out, mutants, &suites);
    overlap::show(out, "code", sheet.code_complementarity.as_deref(), listing);
    for (suite, scores) in suites.iter().filter(|(_, scores)| scores.survivors.total > 0) {
        show_survivors(out, &suite.name, scores);
    }
}

fn show_audit(out: &mut Out, suite: &str, Audited { checked, fallback, .. }: &Audited) {
    match fallback {
        Some(why) => out.labelled(DOUBTFUL, suite, format!(": {why}")),
        None if *checked > 0 => {
            let mutants = counted(*checked, "mutant");
            out.line(format!(
                "Checked as plain edits under {suite}: {mutants}, with the same verdicts."
            ));
        }
        None => {}
    }
}

fn show_mutants(out: &mut Out, mutants: &CodeMutants, reused_cells: usize) {
    let CodeMutants { total, equivalent, marked, not_viable, scored, .. } = *mutants;
    let all = counted(total + not_viable, "code mutant");
    let [scored, proved, marked, broken] =
        [scored, equivalent - marked, marked, not_viable].map(grouped);
    let fates = format!(
        ": {scored} scored, {proved} proved equivalent, {marked} marked equivalent, \
         {broken} not viable"
    );
    out.labelled(HEADING, &all, fates);
    if reused_cells > 0 {
        let cells = counted(reused_cells, "cell");
        out.line(format!("{cells} of earlier runs reused (`--fresh` runs them again)."));
    }
    if mutants.harness_errors > 0 {
        let count = counted(mutants.harness_errors, "mutant");
        let note = format!(" on {count}: tests failed also without the mutant, which is no kill");
        out.labelled(DOUBTFUL, "harness errors", note);
    }
    if mutants.unknown_cells > 0 {
        let note = ": MS counts only the known kills, and MS* needs a full matrix";
        out.labelled(DOUBTFUL, &counted(mutants.unknown_cells, "unknown cell"), note);
    }
}

/// Without a model there are no transitions, and an imported report has no cost and no coverage.
fn show_suites(out: &mut Out, suites: &[(&SuiteScores, &OnCode)]) {
    let covered = |it: &Covered| share(Share { killed: it.covered, of: it.total });
    // The mutants that subsume are then among those that it kills.
    let is_alone = matches!(suites, [(_, scores)] if scores.is_own);
    let cells = |&(suite, scores): &(&SuiteScores, &OnCode)| {
        let unit = if scores.is_own { "call" } else { "step" };
        let cells = [
            ("code", Some(suite.name.clone())),
            ("tests", Some(grouped(suite.tests))),
            ("cost", suite.steps.map(|steps| counted(steps as usize, unit))),
            ("transitions", suite.on_model.as_ref().map(coverage::of_transitions)),
            ("statements", suite.steps.map(|_| covered(&scores.statements))),
            ("branches", suite.steps.map(|_| covered(&scores.branches))),
            ("killed, MS", Some(share(scores.score))),
            ("subsuming, MS*", (!is_alone).then(|| share(scores.subsuming_score))),
        ];
        cells.into_iter().filter_map(|(heading, cell)| Some((heading.to_owned(), cell?))).unzip()
    };
    let (mut headings, mut rows): (Vec<Vec<_>>, Vec<Vec<_>>) = suites.iter().map(cells).unzip();
    rows.splice(..0, headings.pop());
    out.table(&rows);
}

fn show_operators(out: &mut Out, mutants: &CodeMutants, suites: &[(&SuiteScores, &OnCode)]) {
    let heading = ["code operator", "mutants", "equivalent", "not viable"].into_iter();
    let names = suites.iter().map(|(suite, _)| suite.name.as_str());
    let mut rows = vec![heading.chain(names).map(String::from).collect()];
    for of in &mutants.by_operator {
        let counts = [of.total, of.equivalent, of.not_viable].map(grouped);
        let scores = suites.iter().map(|(_, scores)| {
            let Kills { killed, of } = scores.by_operator[&of.operator];
            share(Share { killed, of })
        });
        rows.push([of.operator.clone()].into_iter().chain(counts).chain(scores).collect());
    }
    out.table(&rows);
}

fn show_survivors(out: &mut Out, name: &str, scores: &OnCode) {
    let reasons = scores.by_reason.iter().filter(|(_, count)| **count > 0);
    let reasons = reasons.map(|(reason, &count)| format!("{} {}", grouped(count), reason.words()));
    let heading = format!("{} of {name}", counted(scores.survivors.total, "code survivor"));
    out.line("");
    out.labelled(HEADING, &heading, format!(": {}", listed(&Vec::from_iter(reasons))));
    out.list(&scores.survivors, |out, Survivor { mutant, reason }| {
        if let Some(edit @ Edit { place, operator, .. }) = &mutant.first {
            out.line(format!("  {place}  {operator} {}: {}", mutant.id, reason.words()));
            show_edit(out, edit);
        }
        if let Some(edit @ Edit { place, operator, .. }) = &mutant.second {
            out.line(format!("  with {place}  {operator}"));
            show_edit(out, edit);
        }
    });
}

fn show_edit(out: &mut Out, edit: &Edit) {
    let Some(diff) = &edit.diff else { return out.line(format!("    {}", edit.new)) };
    diff.removed.iter().for_each(|line| out.labelled(BAD, "    - ", line));
    diff.added.iter().for_each(|line| out.labelled(GOOD, "    + ", line));
}
