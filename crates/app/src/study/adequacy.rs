//! Delamaro's question: how much of an adequate suite's score is luck?

use std::collections::HashSet;

use serde::Serialize;
use sneakpath_engine::{Cell, adequate_suites};
use sneakpath_stats::{Summary, summary};

use super::data::{AdequateSuite, Place, grouped_by, table};
use super::phrases::{self, blocks, decimal, one_of_many, percent, section};
use super::plan::Adequate;
use crate::analysis;
use crate::document::{Block, Marks, Plot, Section};
use crate::runs::characteristics::by_test;
use crate::runs::record::{Family, Record, Status};

/// From the pool of all the record's suites. There are none if it kills no mutant of the operators.
pub fn draw(
    (subject, condition): Place<'_>,
    record: &Record,
    wanted: &Adequate,
    seed: u64,
) -> Vec<AdequateSuite> {
    let (mutants, pool) = (record.mutants(condition.mutants), record.pool());
    let kills = by_test(record, mutants, Cell::is_kill);
    let is_chosen = |mutant: &usize| {
        let mut changes = mutants[*mutant].changes.iter();
        wanted
            .operators
            .as_ref()
            .is_none_or(|set| changes.any(|it| set.operators.contains(&it.operator)))
    };
    let gains = pool.iter().map(|&test| kills[test].iter().copied().filter(is_chosen).collect());
    let gains: Vec<Vec<_>> = gains.collect();
    if gains.iter().all(Vec::is_empty) {
        return Vec::new();
    }
    let texts = if condition.mutants == Family::Model { &record.model } else { &record.sources };
    let lines =
        texts.iter().flat_map(|it| it.text.lines()).filter(|it| !it.trim().is_empty()).count();
    let scored = mutants.iter().filter(|mutant| mutant.status == Status::Viable).count();
    let row = |(suite, draw): (Vec<usize>, usize)| {
        let killed: HashSet<_> = suite.iter().flat_map(|&place| &kills[pool[place]]).collect();
        AdequateSuite {
            subject: subject.to_owned(),
            condition: condition.clone(),
            lines,
            draw,
            tests: suite.len(),
            scored,
            killed: killed.len(),
            ms: killed.len() as f64 / scored as f64,
        }
    };
    adequate_suites(&gains, seed).zip(1..=wanted.suites).map(row).collect()
}

#[derive(Serialize)]
struct Spread {
    lines: usize,
    score_sd: Option<f64>,
    score_range: f64,
    size_sd: Option<f64>,
    size_ratio: Option<f64>,
}

fn summary_of(rows: &[&AdequateSuite], value: fn(&AdequateSuite) -> f64) -> Summary {
    summary(&Vec::from_iter(rows.iter().map(|row| value(row)))).expect("a group has a row")
}

/// The rows are those of one condition.
pub fn sections(wanted: &Adequate, rows: &[&AdequateSuite]) -> Vec<Section> {
    let by_subject = grouped_by(rows.iter().copied(), |row| row.subject.as_str());
    let (mut lines, mut spreads, mut weighted) = (Vec::new(), Vec::new(), [0.0; 2]);
    for (subject, rows) in &by_subject {
        let (score, size) = (summary_of(rows, |it| it.ms), summary_of(rows, |it| it.tests as f64));
        let figures =
            |it: &Summary| [Some(it.min), Some(it.median), Some(it.mean), Some(it.max), it.sd];
        let names = [(*subject).to_owned(), rows[0].lines.to_string(), rows[0].scored.to_string()];
        lines.push(
            [&names[..], &figures(&score).map(percent), &figures(&size).map(decimal)].concat(),
        );
        weighted[0] += score.mean * rows[0].scored as f64;
        weighted[1] += rows[0].scored as f64;
        spreads.push(Spread {
            lines: rows[0].lines,
            score_sd: score.sd,
            score_range: score.max - score.min,
            size_sd: size.sd,
            size_ratio: (size.min > 0.0).then(|| size.max / size.min),
        });
    }
    let draws = grouped_by(rows.iter().copied(), |row| row.draw);
    let means: Vec<_> = draws.values().map(|rows| summary_of(rows, |it| it.ms).mean).collect();
    let means = summary(&means).expect("there is a draw");
    let widest = spreads.iter().map(|it| it.score_range).fold(0.0, f64::max);
    let operators = wanted.operators.as_ref().map_or("all operators", |set| &set.name);
    let sentence = format!(
        "Suites that are adequate for {operators} score {} on all mutants ({} if subjects are \
         weighted by their mutants). Two of them are up to {:.1} points apart on one subject, and \
         {:.1} on the mean over all.",
        percent(Some(means.mean)),
        percent(Some(weighted[0] / weighted[1])),
        100.0 * widest,
        100.0 * (means.max - means.min),
    );
    let heading = "subject,lines,mutants,MS min,median,mean,max,SD,tests min,median,mean,max,SD";
    let boxes = by_subject.iter().map(|(subject, rows)| {
        ((*subject).to_owned(), rows.iter().map(|it| 100.0 * it.ms).collect())
    });
    let (title, x, y) = ("Scores of adequate suites".into(), "subject".into(), "MS (%)".into());
    let overview = [
        Block::Sentence(sentence),
        phrases::table(&Vec::from_iter(heading.split(',')), lines),
        Block::Plot(Plot { title, x, y, marks: Marks::Boxes(boxes.collect()) }),
    ];

    let (all, spreads, about) = (table(rows), table(spreads), rows[0].condition.words());
    let draws = |(name, column): (&str, &str)| {
        one_of_many(name.to_owned(), analysis::anova(&all, column, &["draw".to_owned()]))
    };
    let against_size = |column: &str| {
        let name = Block::Sentence(format!("{}:", column.replace('_', " ")));
        std::iter::once(name).chain(blocks(analysis::correlate(&spreads, "lines", column)))
    };
    let spread = ["score_sd", "score_range", "size_sd", "size_ratio"];
    vec![
        section("How much is luck", &about, overview),
        section(
            "Do the draws differ",
            &about,
            [("MS", "ms"), ("tests", "tests")].into_iter().flat_map(draws),
        ),
        section(
            "Does luck depend on a subject's size",
            &about,
            spread.into_iter().flat_map(against_size),
        ),
    ]
}
