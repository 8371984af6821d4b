//! Prints the scores on the mutants of the code, and the survivors as diffs.

use sneakpath_app::commands::score::code::{Audited, CodeMutants, Covered, Edit, OnCode, Survivor};
use sneakpath_app::commands::score::{ScoreSheet, SuiteScores};
use sneakpath_app::messages::{listed, share};
use sneakpath_engine::Share;
use sneakpath_model::{counted, grouped};

use super::screen::{Room, show_columns, tells_more};
use super::{coverage, overlap};
use crate::commands::passed_over;
use crate::terminal::{BAD, DOUBTFUL, GOOD, HEADING, Out};

/// However little room there is, the table shows so many files.
const FEWEST_FILES: usize = 3;

type Suites<'a> = [(&'a SuiteScores, &'a OnCode)];

fn suites_of(sheet: &ScoreSheet) -> Vec<(&SuiteScores, &OnCode)> {
    sheet.suites.iter().filter_map(|it| Some((it, it.on_code.as_ref()?))).collect()
}

/// All but the result.
pub fn show(out: &mut Out, sheet: &ScoreSheet, mutants: &CodeMutants, room: Room) {
    let suites = suites_of(sheet);
    show_mutants(out, mutants, sheet.reused_cells.unwrap_or(0));
    passed_over::show(out, &mutants.passed_over, mutants.skipped, room.listing);
    for (suite, scores) in &suites {
        scores.audit.iter().for_each(|audit| show_audit(out, &suite.name, audit));
    }
    if room.is_whole() {
        out.line("");
        show_operators(out, mutants, &suites);
    }
    show_files(out, &mutants.files, &suites, room);
    for (suite, scores) in suites.iter().filter(|(_, scores)| scores.survivors.total > 0) {
        show_survivors(out, &suite.name, scores, room);
    }
    overlap::show(out, "code", sheet.code_complementarity.as_deref(), room);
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
    let fates = [
        (scored, "scored"),
        (equivalent - marked, "proved equivalent"),
        (marked, "marked equivalent"),
        (not_viable, "not viable"),
    ];
    let fates = fates.iter().filter(|(count, _)| *count > 0);
    let fates = Vec::from_iter(fates.map(|&(count, fate)| format!("{} {fate}", grouped(count))));
    let drawn = if mutants.is_drawn_at_random { " drawn at random" } else { "" };
    let since = mutants.since.as_ref().map(|it| format!(" on lines changed since {it}"));
    let rest = format!("{drawn}{}: {}", since.unwrap_or_default(), listed(&fates));
    out.labelled(HEADING, &counted(total + not_viable, "code mutant"), rest);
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
pub fn show_result(out: &mut Out, sheet: &ScoreSheet) {
    let suites = suites_of(sheet);
    let covered = |it: &Covered| share(Share { killed: it.covered, of: it.total });
    let has_subsuming = tells_more(suites.iter().map(|(_, scores)| scores.subsuming_score));
    let row = |&(suite, scores): &(&SuiteScores, &OnCode)| {
        let unit = if scores.is_own { "call" } else { "step" };
        [
            ("code", Some(suite.name.clone())),
            ("tests", Some(grouped(suite.tests))),
            ("cost", suite.steps.map(|steps| counted(steps as usize, unit))),
            ("transitions", suite.on_model.as_ref().map(coverage::of_transitions)),
            ("statements", suite.steps.map(|_| covered(&scores.statements))),
            ("branches", suite.steps.map(|_| covered(&scores.branches))),
            ("killed, MS", Some(share(scores.score))),
            ("subsuming, MS*", has_subsuming.then(|| share(scores.subsuming_score))),
        ]
    };
    show_columns(out, suites.iter().map(row));
}

fn show_operators(out: &mut Out, mutants: &CodeMutants, suites: &Suites<'_>) {
    let heading = ["code operator", "mutants", "equivalent", "not viable"].into_iter();
    let names = suites.iter().map(|(suite, _)| suite.name.as_str());
    let mut rows = vec![heading.chain(names).map(String::from).collect()];
    for of in &mutants.by_operator {
        let counts = [of.total, of.equivalent, of.not_viable].map(grouped);
        let scores = suites.iter().map(|(_, it)| share(it.by_operator[&of.operator].into()));
        rows.push([of.operator.clone()].into_iter().chain(counts).chain(scores).collect());
    }
    out.table(&rows);
}

/// Nothing for a single file, whose score is the result.
fn show_files(out: &mut Out, files: &[String], suites: &Suites<'_>, room: Room) {
    if files.len() < 2 {
        return;
    }
    let names = suites.iter().map(|(suite, _)| suite.name.clone());
    let mut rows = vec![Vec::from_iter(["file".to_owned()].into_iter().chain(names))];
    // One more row takes no more room than to say that it is left out.
    let most = room.entries.saturating_mul(2).max(FEWEST_FILES);
    let shown = if files.len() - 1 <= most { files.len() } else { most };
    for file in &files[..shown] {
        let scores = suites.iter().map(|(_, scores)| share(scores.by_file[file].into()));
        rows.push([file.clone()].into_iter().chain(scores).collect());
    }
    out.line("");
    out.table(&rows);
    if shown < files.len() {
        out.line(format!("  and {}", counted(files.len() - shown, "more file")));
    }
}

fn show_survivors(out: &mut Out, name: &str, scores: &OnCode, room: Room) {
    let reasons = scores.by_reason.iter().filter(|(_, count)| **count > 0);
    let reasons = reasons.map(|(reason, &count)| format!("{} {}", grouped(count), reason.words()));
    let heading = format!("{} of {name}", counted(scores.survivors.total, "code survivor"));
    out.line("");
    out.labelled(HEADING, &heading, format!(": {}", listed(&Vec::from_iter(reasons))));
    if room.is_whole() {
        let mut all = Vec::from_iter(&scores.survivors.first);
        all.sort_by_cached_key(|it| {
            let place = it.mutant.first.as_ref().map(|edit| &edit.place);
            place.map(|place| (scores.by_file.get_index_of(&place.file), place.line))
        });
        all.iter().for_each(|survivor| show_survivor(out, survivor, "", usize::MAX));
    } else {
        let lines = (&scores.by_line, scores.survivors.total);
        room.list_lines(out, lines, |out, survivor, remark| {
            show_survivor(out, survivor, remark, 1)
        });
    }
}

/// Each side of its diff has at most `diff_lines`.
fn show_survivor(out: &mut Out, survivor: &Survivor, remark: &str, diff_lines: usize) {
    let Survivor { mutant, reason } = survivor;
    if let Some(edit @ Edit { place, operator, .. }) = &mutant.first {
        out.line(format!("  {place}  {operator} {}: {}{remark}", mutant.id, reason.words()));
        show_edit(out, edit, diff_lines);
    }
    if let Some(edit @ Edit { place, operator, .. }) = &mutant.second {
        out.line(format!("  with {place}  {operator}"));
        show_edit(out, edit, diff_lines);
    }
}

fn show_edit(out: &mut Out, edit: &Edit, diff_lines: usize) {
    let Some(diff) = &edit.diff else { return out.line(format!("    {}", edit.new)) };
    let diff = diff.shortened(diff_lines);
    diff.removed.iter().for_each(|line| out.labelled(BAD, "    - ", line));
    diff.added.iter().for_each(|line| out.labelled(GOOD, "    + ", line));
}
