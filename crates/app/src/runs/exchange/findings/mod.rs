//! The survivors of a run, in the formats that CI servers and pull requests show.
//!
//! They are those of the code if that was mutated, and else those of the model. With several
//! suites, a survivor is a mutant that none of them kills.

mod junit;
mod markdown;
mod sarif;

use std::path::{Path, PathBuf};

use sneakpath_engine::Share;

use crate::error::Result;
use crate::files::output::Kind;
use crate::files::{self, output};
use crate::runs::diff::Diff;
use crate::runs::record::{Change, Family, Mutant, Record};
use crate::runs::scores::Reason;
use crate::runs::survivors::FileScore;

/// The most characters of a piece of code within a sentence.
const QUOTE_WIDTH: usize = 100;

/// A file to write.
#[derive(Clone, Debug)]
pub enum FindingsFile {
    Sarif(PathBuf),
    Junit(PathBuf),
    Markdown(PathBuf),
}

/// A run, and what its record does not hold.
pub(crate) struct Findings<'a> {
    pub record: &'a Record,
    /// Where the paths of the record's sources start.
    pub root: &'a Path,
    /// For each suite, the one that `--min-score` judges.
    pub scores: Vec<Share>,
    pub min_score: Option<f64>,
    /// The places that got no mutants, each with its reason.
    pub passed_over: Vec<(String, String)>,
}

impl FindingsFile {
    pub(crate) fn target(&self) -> (&Path, Kind<'static>) {
        match self {
            Self::Sarif(path) => (path, Kind::Sarif),
            Self::Junit(path) => (path, Kind::Junit),
            Self::Markdown(path) => (path, Kind::Summary),
        }
    }

    pub(crate) fn write(&self, findings: &Findings<'_>) -> Result<()> {
        let (path, kind) = self.target();
        match self {
            Self::Sarif(_) => output::write(path, kind, |out| sarif::write(findings, out)),
            Self::Junit(_) => crate::runs::junit::write(path, junit::suites(findings)),
            Self::Markdown(_) => output::write_text(path, kind, &markdown::text(findings)),
        }
    }
}

impl Findings<'_> {
    fn family(&self) -> Family {
        if self.record.has_mutated_code() { Family::Code } else { Family::Model }
    }

    fn files(&self) -> Vec<FileScore<'_>> {
        self.record.file_scores(self.family(), &self.record.suites)
    }

    /// The path of one of the record's files from the top of its repository, as a review shows it.
    /// With no repository, it starts at the current folder.
    fn path(&self, file: &str) -> String {
        let start = if self.family() == Family::Code { self.root } else { Path::new("") };
        let (here, file) = (files::resolved(Path::new("")), files::resolved(&start.join(file)));
        let ours = files::repository_of(&here).filter(|top| file.starts_with(top));
        let top = ours.or_else(|| files::repository_of(&file)).unwrap_or(&here);
        files::way(top, &file).display().to_string()
    }

    /// `None` where the change is only described, in its `new`.
    fn diff(&self, change: &Change) -> Option<Diff> {
        (self.family() == Family::Code).then(|| Diff::of(self.record, change))?
    }

    /// Why it survives. For a model's mutant that is not tracked.
    fn reason(&self, reason: Reason) -> &'static str {
        if self.family() == Family::Code { reason.words() } else { "not killed" }
    }

    /// ``No test fails when `a < b` becomes `a <= b` (never infected).``
    fn sentence(&self, mutant: &Mutant, reason: Reason) -> String {
        let clause = |change: &Change| {
            let [old, new] = [&change.old, &change.new].map(|code| on_one_line(code, QUOTE_WIDTH));
            match self.diff(change) {
                None => format!("with this fault: {}", change.new),
                Some(_) if new.is_empty() => format!("when `{old}` is deleted"),
                Some(_) => format!("when `{old}` becomes `{new}`"),
            }
        };
        let clauses = Vec::from_iter(mutant.changes.iter().map(clause)).join(" and ");
        format!("No test fails {clauses} ({}).", self.reason(reason))
    }
}

fn on_one_line(text: &str, width: usize) -> String {
    cut(&Vec::from_iter(text.split_whitespace()).join(" "), width)
}

fn cut(text: &str, width: usize) -> String {
    match text.char_indices().nth(width) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}
