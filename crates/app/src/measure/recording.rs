//! Writes the model's side of a run into the record.

use std::collections::HashMap;

use sneakpath_engine::{Cell, Coverage, Fate, Progress, Scoring, Test};
use sneakpath_model::{Model, counted};

use super::Entry;
use super::code_mutation::Translator;
use crate::files::id_of;
use crate::runs::record;
use crate::runs::record::{Family, Record, Status};
use crate::runs::scores::Reason;

pub fn add_model(
    record: &mut Record,
    model: &Model,
    entries: &[Entry],
    scoring: &Scoring,
    coverage: &[Coverage],
) {
    let text = |it: &sneakpath_model::Source| record::Text {
        file: it.name().to_owned(),
        text: it.text().to_owned(),
    };
    record.model = model.sources.iter().map(text).collect();
    record.is_sampled |= scoring.population > scoring.mutants.len();
    record.transfer_count = scoring.transfer_count.as_ref().map(|count| record::TransferCount {
        total: count.total,
        equivalent: count.equivalent,
        unspecified: count.unspecified,
        killed: (0..entries.len()).map(|suite| count.score(suite).killed).collect(),
        killed_by_any: count.killed_by_any,
    });
    let places: HashMap<_, _> = scoring.pool.iter().zip(0..).collect();
    // For each test of the pool, the record's tests that it is, or is a part of.
    let mut columns = vec![Vec::new(); scoring.pool.len()];
    for (suite, (entry, coverage)) in entries.iter().zip(coverage).enumerate() {
        let tallies = coverage.by_criterion.iter().map(|(criterion, tally)| record::Coverage {
            criterion: criterion.to_string(),
            covered: tally.covered,
            uncovered: tally.uncovered,
            infeasible: tally.infeasible,
            unknown: tally.unknown,
        });
        record.suites[suite].coverage = tallies.collect();
        if entry.own_suite.is_none() {
            record.suites[suite].tests = record.add_model_tests(model, &entry.tests);
        }
        let own =
            if entry.own_suite.is_some() { &entry.owners } else { &record.suites[suite].tests };
        for (test, &column) in entry.tests.iter().zip(own) {
            columns[places[&test.steps]].push(column);
        }
    }
    let known = record.tests.len();
    let pool: Vec<_> = scoring.pool.iter().cloned().map(Test::new).collect();
    for (place, column) in record.add_model_tests(model, &pool).into_iter().enumerate() {
        columns[place].push(column);
        let only_for = &mut record.tests[column].only_for;
        *only_for = if column >= known { Some(Family::Model) } else { None };
    }

    let mut occurrences = HashMap::<String, usize>::new();
    for (index, mutant) in scoring.mutants.iter().enumerate() {
        let (file, line) = model.locate(mutant.span);
        let (range, new) = (mutant.span.range(), mutant.describe(model));
        let old = model
            .sources
            .get(mutant.span.file as usize)
            .and_then(|it| it.text().get(range.clone()));
        let key = format!("{}\0{new}", mutant.operator);
        let occurrence = occurrences.entry(key.clone()).and_modify(|it| *it += 1).or_insert(1);
        let (status, reason) = match scoring.fates[index] {
            Fate::Killable | Fate::Unknown => (Status::Viable, None),
            Fate::Equivalent => {
                (Status::Equivalent, Some("an exhaustive search finds no difference"))
            }
            Fate::Unspecified => (
                Status::Unspecified,
                Some("it differs only where the model does not say what happens"),
            ),
        };
        let row = scoring.matrix.row(index);
        let cells = row.flat_map(|(place, cell)| columns[place].iter().map(move |&it| (it, cell)));
        record.model_mutants.push(record::Mutant {
            id: id_of(format!("{key}\0{occurrence}")),
            changes: vec![record::Change {
                operator: mutant.operator.to_string(),
                place: record::Place { file: file.to_owned(), line, range },
                old: old.unwrap_or_default().to_owned(),
                new,
                ..Default::default()
            }],
            status,
            reason: reason.map(str::to_owned),
            cells: most_telling(cells.collect()),
        });
    }
}

/// One cell for each test, in order.
fn most_telling(mut cells: Vec<(usize, Cell)>) -> Vec<(usize, Cell)> {
    cells.sort_by_key(|&(test, cell)| (test, Reason::of(cell).map(std::cmp::Reverse)));
    cells.dedup_by_key(|&mut (test, _)| test);
    cells
}

/// Reads the calls of each of a suite's own tests as tests of the model.
pub fn add_calls(
    record: &mut Record,
    suite: usize,
    entry: &mut Entry,
    translator: &Translator<'_>,
    calls: &[Vec<serde_json::Value>],
    progress: &dyn Progress,
) {
    let mut cut = Vec::new();
    for (&column, calls) in record.suites[suite].tests.iter().zip(calls) {
        let (tests, is_cut) = translator.tests(calls);
        let own = &mut record.tests[column];
        let steps = tests.iter().map(|test| record::steps(translator.model(), test));
        own.steps = steps.collect::<Vec<_>>().join(&["new".to_owned()][..]);
        cut.extend(is_cut.then_some(own.name.clone()));
        entry.owners.extend(tests.iter().map(|_| column));
        entry.tests.extend(tests);
    }
    if let Some(first) = cut.first() {
        progress.warn(&format!(
            "the model refuses a call in {} of {}, such as `{first}`; \
             only the calls before it count for the model",
            counted(cut.len(), "test"),
            entry.name
        ));
    } else if entry.tests.is_empty() {
        progress.warn(&format!("no call that {} makes is an input of the model", entry.name));
    }
}
