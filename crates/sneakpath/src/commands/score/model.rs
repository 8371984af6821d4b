//! Prints the scores on the mutants of the model.

use sneakpath_app::commands::score::ScoreSheet;
use sneakpath_app::commands::score::model::{ModelMutants, OnModel, Survivor};
use sneakpath_app::messages::{listed, share};
use sneakpath_engine::Share;
use sneakpath_model::{counted, grouped};

use super::screen::{Room, show_columns, tells_more};
use super::{coverage, overlap};
use crate::terminal::{DOUBTFUL, HEADING, Out};

/// It ends with the table of suites.
pub fn show(out: &mut Out, sheet: &ScoreSheet, mutants: &ModelMutants, room: Room) {
    let suites = sheet.suites.iter().filter_map(|it| Some((&*it.name, it.on_model.as_ref()?)));
    let suites = Vec::from_iter(suites);
    show_mutants(out, mutants);
    for (name, suite) in suites.iter().filter(|(_, suite)| suite.circular) {
        let which = match &suite.made_against[..] {
            [] => "these".to_owned(),
            operators => format!("the {}", listed(operators)),
        };
        let note =
            format!(": {name} was made to kill {which} mutants, so killing them shows little");
        out.labelled(DOUBTFUL, "circular", note);
    }
    if room.is_whole() {
        out.line("");
        show_operators(out, mutants, &suites);
    }
    // Beside the code, the model's lists give way.
    let has_lists = room.is_whole() || sheet.code_mutants.is_none();
    if has_lists {
        for (name, suite) in &suites {
            show_misses(out, name, suite, mutants, room);
        }
        overlap::show(out, "model", sheet.model_complementarity.as_deref(), room);
        out.line("");
    }
    coverage::show_table(out, &suites);
    show_suites(out, &suites);
}

fn show_misses(out: &mut Out, name: &str, suite: &OnModel, mutants: &ModelMutants, room: Room) {
    let has_gaps = suite.coverage.gaps.total + suite.coverage.unmeasured > 0;
    if has_gaps || suite.score.killed < suite.score.of {
        out.line("");
    }
    coverage::show_gaps(out, name, &suite.coverage, room);
    show_survivors(out, name, suite, mutants, room);
}

fn show_mutants(out: &mut Out, mutants: &ModelMutants) {
    let [killable, equivalent, unknown] =
        [mutants.killable, mutants.equivalent, mutants.unknown].map(grouped);
    let unspecified = match mutants.unspecified {
        0 => String::new(),
        count => format!("{} unspecified, ", grouped(count)),
    };
    let limit = mutants.handle_limit.as_ref().map(|limit| format!(", by tests that make {limit}"));
    let fates = format!(
        ": {killable} can be killed, {equivalent} equivalent, {unspecified}{unknown} unknown{}",
        limit.unwrap_or_default()
    );
    out.labelled(HEADING, &counted(mutants.total, "model mutant"), fates);
    show_sampling(out, mutants);
    if mutants.unspecified > 0 {
        out.line(
            "Unspecified mutants count in no score: they differ only where the model says nothing.",
        );
    }
    if mutants.unknown > 0 {
        out.line(format!("Unknown mutants count as survivors: {}.", mutants.why_unknown));
    }
}

fn show_sampling(out: &mut Out, mutants: &ModelMutants) {
    let (mut which, mut sample) = ("They".to_owned(), mutants.total);
    if let Some((transfers, listed)) = mutants.counted.zip(mutants.listed) {
        sample -= transfers;
        which = format!("The other {}", grouped(sample));
        out.line(format!(
            "MS counts all {}. MS* and the survivors shown rest on a seeded sample of {} of them.",
            counted(transfers, "transfer mutant"),
            grouped(listed - sample),
        ));
    }
    if mutants.unsampled > 0 {
        let all = grouped(sample + mutants.unsampled);
        out.line(format!("{which} are a seeded sample of {all} (`--budget` takes more)."));
    }
}

fn show_suites(out: &mut Out, suites: &[(&str, &OnModel)]) {
    let has_subsuming = tells_more(suites.iter().map(|(_, suite)| suite.subsuming_score));
    let row = |&(name, suite): &(&str, &OnModel)| {
        [
            ("model", Some(name.to_owned())),
            ("tests", Some(grouped(suite.tests))),
            ("steps", Some(grouped(suite.steps))),
            ("transitions", Some(coverage::of_transitions(suite))),
            ("killed, MS", Some(share(suite.score))),
            ("subsuming, MS*", has_subsuming.then(|| share(suite.subsuming_score))),
        ]
    };
    show_columns(out, suites.iter().map(row));
}

fn show_operators(out: &mut Out, mutants: &ModelMutants, suites: &[(&str, &OnModel)]) {
    let has_unspecified = mutants.unspecified > 0;
    let heading = ["operator", "mutants", "equivalent"].into_iter();
    let heading = heading.chain(has_unspecified.then_some("unspecified"));
    let mut rows = vec![heading.chain(suites.iter().map(|it| it.0)).map(String::from).collect()];
    for of in &mutants.by_operator {
        let counts = [of.total, of.equivalent].into_iter();
        let counts = counts.chain(has_unspecified.then_some(of.unspecified)).map(grouped);
        let scores = of.scores.iter().copied().map(share);
        rows.push([of.operator.to_string()].into_iter().chain(counts).chain(scores).collect());
    }
    out.table(&rows);
}

fn show_survivors(out: &mut Out, name: &str, suite: &OnModel, mutants: &ModelMutants, room: Room) {
    let Share { killed, of } = suite.score;
    if killed == of {
        return;
    }
    let heading = format!("{} of {name}", counted(of - killed, "survivor"));
    let sampled = mutants.counted.map(|_| grouped(suite.survivors.total));
    let remark = sampled.map(|count| format!(", {count} of them in the sample"));
    out.labelled(HEADING, &heading, remark.unwrap_or_default());
    if room.is_whole() {
        out.list(&suite.survivors, |out, survivor| show_survivor(out, survivor, ""));
    } else {
        room.list_lines(out, (&suite.by_line, suite.survivors.total), show_survivor);
    }
}

fn show_survivor(out: &mut Out, survivor: &Survivor, remark: &str) {
    let Survivor { place, operator, change, .. } = survivor;
    out.line(format!("  {place}  {operator}: {change}{remark}"));
    match (&survivor.killer, survivor.is_killable) {
        (Some(test), _) => out.line(format!("      killed by  {test}")),
        (None, true) => out.line("      no killing test was found within the budget"),
        (None, false) => out.line("      unknown: neither a killing test nor a proof was found"),
    }
}
