//! Strecker's question: what makes a fault detectable?

use sneakpath_model::counted;
use sneakpath_stats::PowerGoal;

use super::data::{Pair, table};
use super::phrases::{blocks, section};
use crate::analysis;
use crate::analysis::Regression;
use crate::document::{Block, Section};
use crate::messages::listed;

/// Reads one column of a row.
type Column<T> = fn(&Pair) -> T;

/// What may explain an outcome, by the name of its column.
const TRAITS: [(&str, Column<f64>); 7] = [
    ("length", |it| it.length as f64),
    ("size", |it| it.size),
    ("event_pairs", |it| it.event_pairs),
    ("event_triples", |it| it.event_triples),
    ("class_level", |it| it.class_level.into()),
    ("branch_points", |it| it.branch_points as f64),
    ("detectability", |it| it.detectability),
];

/// The rows are those of one subject under one condition.
pub fn sections(rows: &[&Pair]) -> Vec<Section> {
    let about = format!("{}, {}", rows[0].subject, rows[0].condition.words());
    let count = |is_wanted: fn(&Pair) -> bool| rows.iter().filter(|row| is_wanted(row)).count();
    let mut overview = vec![Block::Sentence(format!(
        "In {} of a suite and a fault, the fault is reached in {}, infects the state in {} and is \
         detected in {}.",
        counted(rows.len(), "pair"),
        count(|it| it.reached == 1),
        count(|it| it.infected == Some(1)),
        count(|it| it.detected == 1),
    ))];
    let untracked = count(|it| it.infected.is_none());
    if untracked > 0 {
        let pairs = counted(untracked, "pair");
        overview.push(Block::Caveat(format!(
            "Infection is not tracked in {pairs}, which its model leaves out."
        )));
    }
    let tracked = rows.iter().copied().filter(|it| it.reached == 1 && it.infected.is_some());
    let tracked: Vec<_> = tracked.collect();
    let stages: [(_, _, &[&Pair], Column<bool>); 3] = [
        ("What makes a fault detected", "detected", rows, |it| it.detected == 1),
        ("What makes a fault reached", "reached", rows, |it| it.reached == 1),
        ("What makes a reached fault infect", "infected", &tracked, |it| it.infected == Some(1)),
    ];
    let mut sections = Vec::new();
    for (question, response, rows, outcome) in stages {
        let (found, kept) = model(rows, response, outcome);
        overview.extend(
            kept.map(|terms| Block::Sentence(format!("The model of `{response}` keeps {terms}."))),
        );
        sections.push(section(question, &about, found));
    }
    let (varying, _) = traits(rows);
    let needed = analysis::sample_size(&table(rows), "detected", &varying, &PowerGoal::default());
    sections.push(section("How many pairs are needed", &about, blocks(needed)));
    sections.insert(0, section("Pairs", &about, overview));
    sections
}

/// The names of the traits that vary between these rows, and of those that do not.
fn traits(rows: &[&Pair]) -> (Vec<String>, Vec<String>) {
    let (mut varying, mut constant) = (Vec::new(), Vec::new());
    for (name, value) in TRAITS {
        let varies = rows.iter().any(|row| value(row) != value(rows[0]));
        if varies { &mut varying } else { &mut constant }.push(name.to_owned());
    }
    (varying, constant)
}

/// Backward elimination from the traits and their two-way interactions. Also lists what remains.
fn model(rows: &[&Pair], response: &str, outcome: Column<bool>) -> (Vec<Block>, Option<String>) {
    let ((terms, constant), mut caveats) = (traits(rows), Vec::new());
    if !constant.is_empty() {
        caveats.push(format!("Left out, as the same in all pairs: {}.", listed(&constant)));
    }
    let with_later = |(place, first): (usize, &String)| {
        Vec::from_iter(terms[place + 1..].iter().map(|second| format!("{first}:{second}")))
    };
    let interactions: Vec<_> = terms.iter().enumerate().flat_map(with_later).collect();
    let hits = rows.iter().filter(|row| outcome(row)).count();
    let rarer = hits.min(rows.len() - hits);
    let fit = |terms: &[String]| {
        let what = Regression { response, terms, logistic: true, eliminate: true };
        analysis::regress(&table(rows), &what)
    };
    let mut full = None;
    if rarer == 0 {
        caveats.push("All pairs have the same outcome.".to_owned());
    } else if rarer < terms.len() + interactions.len() {
        // So many terms would separate so few outcomes by chance.
        let pairs = counted(rarer, "pair");
        caveats
            .push(format!("The rarer outcome is in only {pairs}, so no interactions are tried."));
    } else {
        match fit(&[&terms[..], &interactions].concat()) {
            Ok(fitted) if fitted.result.separates_perfectly() => caveats.push(
                "With interactions the terms predict every pair and nothing can be estimated, so \
                 those are left out."
                    .to_owned(),
            ),
            fitted => full = Some(fitted),
        }
    }
    let analysis = full.unwrap_or_else(|| fit(&terms));
    let fitted = analysis.as_ref().ok().filter(|_| rarer > 0);
    let kept = fitted.map(|it| match &it.result.terms[..] {
        [] => "no trait".to_owned(),
        terms => listed(terms),
    });
    (caveats.into_iter().map(Block::Caveat).chain(blocks(analysis)).collect(), kept)
}
