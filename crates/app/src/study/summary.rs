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

    let names: Vec<_> = plan.techniques.iter().map(|it| it.name.as_str()).collect();
    let of_subject = by_subject.iter().map(|(subject, rows)| {
        let own = grouped_by(rows.iter().copied(), |row| row.technique.as_str());
        let scores = names.iter().map(|name| percent(mean(&own[name], |it| Some(it.ms))));
        [(*subject).to_owned(), rows[0].scored.to_string()].into_iter().chain(scores).collect()
    });
    blocks.push(phrases::table(&[&["MS on", "mutants"], &names[..]].concat(), of_subject));

    if plan.drops_unkilled {
        blocks.push(Block::Caveat("Mutants that no suite kills count as equivalent.".into()));
    }
    let circular = rows.iter().filter(|row| row.circular).map(|row| &row.technique);
    let circular = Vec::from_iter(circular.collect::<IndexSet<_>>());
    if !circular.is_empty() {
        let why = "was made to kill some of these mutants, so its score is circular.";
        blocks.push(Block::Caveat(format!("The suite of {} {why}", listed(&circular))));
    }
    let points = by_technique.iter().map(|(name, rows)| {
        ((*name).to_owned(), rows.iter().map(|it| [it.steps as f64, 100.0 * it.ms]).collect())
    });
    let (title, x, y) = ("Score against steps".into(), "steps".into(), "MS (%)".into());
    blocks.push(Block::Plot(Plot { title, x, y, marks: Marks::Points(points.collect()) }));
    phrases::section("Scores", &rows[0].condition.words(), blocks)
}
