//! Reading a report.

use sneakpath_engine::Cause;
use sneakpath_model::Source;

use super::{Document, Entry, Fate};
use crate::error::{Error, Result};
use crate::runs::exchange::import::{Report, Reported, Verdict};
use crate::runs::exchange::positions::Lines;
use crate::runs::record::{Change, Place, Text};

pub fn read(source: &Source) -> Result<Report> {
    let name = source.name();
    let document: Document<serde_json::Value> =
        serde_json::from_str(source.text()).map_err(|error| {
            Error::Input(format!("{name} is not a mutation-testing-elements report: {error}"))
        })?;
    let version = &document.schema_version;
    if !matches!(version.split('.').next(), Some("1" | "2")) {
        return Err(Error::Input(format!(
            "{name} has schema version {version}; Sneakpath reads versions 1 and 2"
        )));
    }

    let mut report = Report::default();
    let tests = document.test_files.into_values().flat_map(|file| file.tests);
    report.tests.extend(tests.map(|test| (test.id, test.name)));
    let names_all_killers = document.config["disableBail"] == true;
    for (path, file) in document.files {
        let lines = Lines::of(&file.source);
        for entry in file.mutants {
            let change = change(&entry, &path, &lines);
            add(&mut report, entry, change, names_all_killers);
        }
        report.sources.push(Text { file: path, text: file.source });
    }
    Ok(report)
}

fn change(entry: &Entry, file: &str, lines: &Lines<'_>) -> Change {
    let range = match (lines.offset(entry.location.start), lines.offset(entry.location.end)) {
        (Some(start), Some(end)) if start <= end && entry.replacement.is_some() => start..end,
        _ => 0..0,
    };
    Change {
        operator: entry.mutator_name.clone(),
        old: lines.text[range.clone()].to_owned(),
        new: entry.replacement.clone().or_else(|| entry.description.clone()).unwrap_or_default(),
        place: Place { file: file.to_owned(), line: entry.location.start.line, range },
        ..Change::default()
    }
}

fn add(report: &mut Report, entry: Entry, change: Change, names_all_killers: bool) {
    let verdict = match entry.status {
        Fate::Killed => Verdict::Killed(Cause::Wrong),
        Fate::Timeout => Verdict::Killed(Cause::Hang),
        Fate::Survived => Verdict::Survived,
        Fate::NoCoverage => Verdict::NotCovered,
        Fate::CompileError => Verdict::NotViable(entry.status_reason.unwrap_or_default()),
        Fate::RuntimeError | Fate::Pending => Verdict::Unknown,
        Fate::Ignored => return report.skipped += 1,
    };
    let mut columns = |ids: Option<Vec<String>>| -> Vec<usize> {
        ids.iter().flatten().map(|id| report.column(id)).collect()
    };
    let (killing, covered) = (columns(entry.killed_by), columns(entry.covered_by));
    let covering = Some(covered).filter(|tests| !tests.is_empty() && entry.is_static != Some(true));
    let to_run = covering.as_ref().map_or(report.tests.len(), Vec::len);
    let all_ran = entry.tests_completed.is_some_and(|completed| completed >= to_run);
    let is_complete = match entry.status {
        Fate::Survived => true,
        Fate::Killed | Fate::Timeout => names_all_killers && all_ran && !killing.is_empty(),
        _ => false,
    };
    let (id, passing) = (entry.id, Vec::new());
    report.mutants.push(Reported { id, change, verdict, killing, passing, covering, is_complete });
}
