//! Prints the scores on the mutants of the model.

use sneakpath_app::commands::score::ScoreSheet;
use sneakpath_app::commands::score::model::{ModelMutants, OnModel};
use sneakpath_app::messages::{listed, share};
use sneakpath_engine::Share;
use sneakpath_model::{counted, grouped};

use super::{coverage, overlap};
use crate::flags::Listing;
use crate::terminal::{DOUBTFUL, HEADING, Out};

pub fn show(out: &mut Out, sheet: &ScoreSheet, mutants: &ModelMutants, listing: Listing) {
    let suites = sheet.suites.iter().filter_map(|it| Some((&*it.name, it.on_model.as_ref()?)));
    let suites = Vec::from_iter(suites);
    show_mutants(out, mutants);
    out.line("");
    show_suites(out, &suites);
    out.line("");
    coverage::show_table(out, &suites);
    show_operators(out, mutants, &suites);
    for (name, suite) in suites.iter().filter(|(_, suite)| suite.circular) {
        let which = match &suite.made_against[..] {
            [] => "these".to_owned(),
            operators => format!("the {}", listed(operators)),
        };
        let note =
            format!(": {name} was made to kill {which} mutants, so killing them shows little");
        out.labelled(DOUBTFUL, "circular", note);
    }
    overlap::show(out, "model", sheet.model_complementarity.as_deref(), listing);
    for (name, suite) in suites {
        coverage::show_gaps(out, name, &suite.coverage);
        show_survivors(out, name, suite, mutants);
    }
}

fn show_mutants(out: &mut Out, mutants: &ModelMutants) {
    let [killable, equivalent, unknown] =
        [mutants.killable, mutants.equivalent, mutants.unknown].map(grouped);
    let unspecified = match mutants.unspecified {
        0 => String::new(),
        count => format!("{} unspecified, ", grouped(count)),
    };
    let fates = format!(
        ": {killable} can be killed, {equivalent} equivalent, {unspecified}{unknown} unknown"
    );
    out.labelled(HEADING, &counted(mutants.total, "model mutant"), fates);
    show_sampling(out, mutants);
    if mutants.unspecified > 0 {
        out.line(
            "Unspecified mutants count in no score: no test is sure to show them, since they \
             differ only where the model does not say what happens.",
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
    let heading = ["suite", "tests", "steps", "transitions", "killed, MS", "subsuming, MS*"];
    let mut rows = vec![heading.map(String::from).to_vec()];
    for &(name, suite) in suites {
        rows.push(vec![
            name.to_owned(),
            grouped(suite.tests),
            grouped(suite.steps),
            coverage::of_transitions(suite),
            share(suite.score),
            share(suite.subsuming_score),
        ]);
    }
    out.table(&rows);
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

fn show_survivors(out: &mut Out, name: &str, suite: &OnModel, mutants: &ModelMutants) {
    let Share { killed, of } = suite.score;
    if killed == of {
        return;
    }
    out.line("");
    let heading = format!("{} of {name}", counted(of - killed, "survivor"));
    let sampled = mutants.counted.map(|_| grouped(suite.survivors.total));
    let remark = sampled.map(|count| format!(", {count} of them in the sample"));
    out.labelled(HEADING, &heading, remark.unwrap_or_default());
    out.list(&suite.survivors, |out, survivor| {
        out.line(format!("  {}  {}: {}", survivor.place, survivor.operator, survivor.change));
        match (&survivor.killer, survivor.is_killable) {
            (Some(test), _) => out.line(format!("      killed by  {test}")),
            (None, true) => out.line("      no killing test was found within the budget"),
            (None, false) => {
                out.line("      unknown: neither a killing test nor a proof was found")
            }
        }
    });
}
