//! The scores of a study, before any test of significance.

use indexmap::IndexSet;
use sneakpath_model::counted;

use super::data::{Score, grouped_by, mean};
use super::phrases::{self, decimal, percent};
use super::plan::Plan;
use crate::document::{Block, Marks, Plot, Section};
use crate::messages::listed;

/// The rows are those of one condition.
pub fn section(plan: &Plan, rows: &[&Score]) -> Section {
    let by_technique = grouped_by(rows.iter().copied(), |row| row.technique.as_str());
    let by_subject = grouped_by(rows.iter().copied(), |row| row.subject.as_str());
    let overall = by_technique.iter().map(|(name, rows)| {
        let share = |value: fn(&Score) -> Option<f64>| percent(mean(rows, value));
        vec![
            (*name).to_owned(),
            decimal(mean(rows, |it| Some(it.tests as f64))),
            decimal(mean(rows, |it| Some(it.steps as f64))),
            share(|it| it.transitions),
            share(|it| it.statements),
            share(|it| it.branches),
            share(|it| Some(it.ms)),
            share(|it| it.ms_star),
            share(|it| it.ms_per_step),
        ]
    });
    let heading = "technique,tests,steps,transitions,statements,branches,MS,MS*,MS per step";
    let (subjects, seeds) =
        (counted(by_subject.len(), "subject"), counted(plan.seeds.len(), "seed"));
    let mut blocks = vec![
        Block::Sentence(format!("Means over {subjects} and {seeds}.")),
        phrases::table(&Vec::from_iter(heading.split(',')), overall),
    ];

    let names = plan.techniques_on(rows[0].condition.mutants);
    let of_subject = by_subject.iter().map(|(subject, rows)| {
        let own = grouped_by(rows.iter().copied(), |row| row.technique.as_str());
        let scores = names.iter().map(|name| percent(mean(&own[name], |it| Some(it.ms))));
        [(*subject).to_owned(), rows[0].scored.to_string()].into_iter().chain(scores).collect()
    });
    blocks.push(phrases::table(&[&["MS on", "mutants"], &names[..]].concat(), of_subject));

    blocks.extend(caveats(plan, rows));
    let points = by_technique.iter().map(|(name, rows)| {
        ((*name).to_owned(), rows.iter().map(|it| [it.steps as f64, 100.0 * it.ms]).collect())
    });
    let (title, x, y) = ("Score against steps".into(), "steps".into(), "MS (%)".into());
    blocks.push(Block::Plot(Plot { title, x, y, marks: Marks::Points(points.collect()) }));
    phrases::section("Scores", &rows[0].condition.words(), blocks)
}

/// The head of the same section, before any comparison.
pub fn result(plan: &Plan, rows: &[&Score]) -> Section {
    let blocks = [ranking(rows, |row| &row.technique)].into_iter().chain(caveats(plan, rows));
    phrases::section("Scores", &rows[0].condition.words(), blocks)
}

/// The mean score of each group, the highest first.
pub fn ranking(rows: &[&Score], group: fn(&Score) -> &str) -> Block {
    let groups = grouped_by(rows.iter().copied(), group);
    let means =
        groups.iter().filter_map(|(name, rows)| Some((name, mean(rows, |it| Some(it.ms))?)));
    let mut means = Vec::from_iter(means);
    means.sort_by(|one, other| other.1.total_cmp(&one.1));
    let means = means.iter().map(|&(name, mean)| format!("{name} {}", percent(Some(mean))));
    let subjects = counted(grouped_by(rows.iter().copied(), |row| &row.subject).len(), "subject");
    Block::Sentence(format!("Mean MS on {subjects}: {}.", Vec::from_iter(means).join(", ")))
}

/// A section without its tables and plots.
pub fn in_words(section: &Section) -> Section {
    let words =
        section.blocks.iter().filter(|it| matches!(it, Block::Sentence(_) | Block::Caveat(_)));
    Section { title: section.title.clone(), blocks: words.cloned().collect() }
}

fn caveats(plan: &Plan, rows: &[&Score]) -> Vec<Block> {
    let mut caveats = Vec::new();
    if plan.drops_unkilled {
        caveats.push(Block::Caveat("Mutants that no suite kills count as equivalent.".into()));
    }
    let covering = rows.iter().filter(|it| it.condition.oracle.is_some()).map(|it| &it.technique);
    let covering = IndexSet::<_>::from_iter(covering.filter(|it| plan.covers_code(it)));
    if !covering.is_empty() {
        caveats.push(Block::Caveat(format!(
            "The oracle of {} is what the unmutated code gives, at every level.",
            listed(&Vec::from_iter(covering))
        )));
    }
    let circular = rows.iter().filter(|row| row.circular).map(|row| &row.technique);
    let circular = Vec::from_iter(circular.collect::<IndexSet<_>>());
    if !circular.is_empty() {
        let why = "was made to kill some of these mutants, so its score is circular.";
        caveats.push(Block::Caveat(format!("The suite of {} {why}", listed(&circular))));
    }
    caveats
}
