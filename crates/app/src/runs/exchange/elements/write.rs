//! Writing a report, of all suites taken together.

use std::io::{self, Write};
use std::path::Path;

use indexmap::IndexMap;
use serde::Serialize;
use sneakpath_engine::{Cause, Cell};
use sneakpath_languages::Language;

use super::{Document, Entry, Fate, File, TestEntry, TestFile, Thresholds, Tool};
use crate::runs::exchange::positions::Lines;
use crate::runs::record::{Change, Mutant, Record, Status, Test};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Config {
    /// Stryker's word for a report that names every killer of a mutant, and not just the first.
    disable_bail: bool,
}

pub fn write(record: &Record, out: &mut dyn Write) -> io::Result<()> {
    // A viewer adds up all files, and one score over both kinds would mean nothing.
    let (texts, mutants) = if record.code_mutants.is_empty() {
        (&record.model, &record.model_mutants)
    } else {
        (&record.sources, &record.code_mutants)
    };
    let mut test_files = IndexMap::<_, TestFile>::new();
    let mut is_in_suite = vec![false; record.tests.len()];
    for suite in &record.suites {
        for &column in &suite.tests {
            let name = record.tests[column].name.clone();
            if !std::mem::replace(&mut is_in_suite[column], true) && name != Test::UNNAMED {
                let test = TestEntry { id: column.to_string(), name };
                test_files.entry(suite.name.clone()).or_default().tests.push(test);
            }
        }
    }

    let mut by_file = IndexMap::<_, Vec<_>>::new();
    for mutant in mutants {
        if let Some(change) = mutant.changes.first() {
            by_file.entry(&change.place.file).or_default().push((mutant, change));
        }
    }
    let files = by_file.into_iter().map(|(path, mutants)| {
        let source = texts.iter().find(|text| text.file == *path).map_or("", |text| &text.text);
        let lines = Lines::of(source);
        let entry = |(mutant, change)| entry(record, &is_in_suite, mutant, change, &lines);
        let mutants = mutants.into_iter().map(entry).collect();
        (path.clone(), File { language: language(path), source: source.to_owned(), mutants })
    });
    let document = Document {
        schema_version: "2".to_owned(),
        thresholds: Thresholds { high: 80, low: 60 },
        framework: Tool { name: "Sneakpath", version: env!("CARGO_PKG_VERSION") },
        config: Config { disable_bail: true },
        files: files.collect(),
        test_files,
    };
    serde_json::to_writer(&mut *out, &document)?;
    writeln!(out)
}

fn entry(
    record: &Record,
    is_in_suite: &[bool],
    mutant: &Mutant,
    change: &Change,
    lines: &Lines<'_>,
) -> Entry {
    let mut cells = mutant.cells.clone();
    cells.retain(|&(test, cell)| is_in_suite[test] && cell != Cell::NotReached);
    let status = fate(mutant.status, &cells);
    cells.retain(|&(test, _)| record.tests[test].name != Test::UNNAMED);
    let ids = |is_wanted: fn(Cell) -> bool| -> Vec<String> {
        cells.iter().filter(|(_, cell)| is_wanted(*cell)).map(|(id, _)| id.to_string()).collect()
    };

    // The schema has one place for a mutant, so a second change can only be described.
    let is_in_words = record.code_mutants.is_empty() || change.place.range.is_empty();
    let second = mutant.changes.get(1).map(|Change { place, old, new, .. }| {
        format!("also at {}:{}, `{old}` becomes `{new}`", place.file, place.line)
    });
    Entry {
        id: mutant.id.clone(),
        mutator_name: mutant.operator(),
        location: lines.location(&change.place),
        status,
        status_reason: mutant.reason.clone(),
        replacement: (!is_in_words).then(|| change.new.clone()),
        description: is_in_words.then(|| change.new.clone()).or(second),
        is_static: None,
        covered_by: Some(ids(|_| true)),
        killed_by: Some(ids(Cell::is_kill)),
        tests_completed: Some(ids(|cell| !matches!(cell, Cell::NotRun | Cell::HarnessError)).len()),
    }
}

fn fate(status: Status, cells: &[(usize, Cell)]) -> Fate {
    let any = |is_so: fn(Cell) -> bool| cells.iter().any(|&(_, cell)| is_so(cell));
    let fails = |cell| match cell {
        Cell::Killed { cause, .. } => !matches!(cause, Cause::Endless | Cause::Hang),
        _ => false,
    };
    match status {
        Status::NotViable => Fate::CompileError,
        Status::Equivalent | Status::Unspecified | Status::Marked => Fate::Ignored,
        Status::Viable if any(fails) => Fate::Killed,
        Status::Viable if any(Cell::is_kill) => Fate::Timeout,
        Status::Viable if any(|cell| cell == Cell::HarnessError) => Fate::RuntimeError,
        Status::Viable if any(|cell| cell == Cell::NotRun) => Fate::Pending,
        Status::Viable if cells.is_empty() => Fate::NoCoverage,
        Status::Viable => Fate::Survived,
    }
}

/// As the viewers' highlighter names it.
fn language(path: &str) -> String {
    let path = Path::new(path);
    match Language::of(path).and_then(|language| language.kind_of(path)) {
        Some(kind) => kind.name.to_lowercase(),
        None => path.extension().map_or("text".into(), |it| it.to_string_lossy().into_owned()),
    }
}
