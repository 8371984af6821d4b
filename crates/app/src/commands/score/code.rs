//! The scores on the mutants of the code. All of them come from the record.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::Serialize;
use sneakpath_engine::{Cell, Scores, Share};

use super::sheet::OnLine;
use crate::commands::parts::{Listed, Place, as_percent};
use crate::files;
pub use crate::measure::code_mutation::{Audited, PassedOver};
pub use crate::runs::diff::Diff;
use crate::runs::overlap::{self, Pair};
use crate::runs::record::{Change, Family, Mutant, Record, Status};
use crate::runs::scores::Reason;
use crate::runs::survivors::worst_first;

#[derive(Serialize)]
pub struct CodeMutants {
    /// The viable ones.
    pub total: usize,
    /// Proved so, or marked by the user.
    pub equivalent: usize,
    pub marked: usize,
    pub not_viable: usize,
    /// Mutants with a test that failed also without them.
    pub harness_errors: usize,
    /// Pairs of a test and a mutant whose verdict an imported report does not give.
    pub unknown_cells: usize,
    /// Whether a killed mutant met no further tests.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    stops_at_first_kill: bool,
    /// Those that markers and patterns for calls left out. They are in no other count.
    pub skipped: usize,
    uncounted: Vec<CodeMutant>,
    /// All of them, whatever the limit.
    pub passed_over: Vec<PassedOver>,
    #[serde(skip)]
    pub unread_changes: Vec<PassedOver>,
    #[serde(skip)]
    pub scored: usize,
    #[serde(skip)]
    pub by_operator: Vec<OfOperator>,
    /// The revision, if they are only those of changed lines.
    #[serde(skip)]
    pub since: Option<String>,
    #[serde(skip)]
    pub is_drawn_at_random: bool,
    /// Those with a score, the worst over all suites first.
    #[serde(skip)]
    pub files: Vec<String>,
    /// Where the user can mark one as equivalent.
    #[serde(skip)]
    pub ignore_file: Option<PathBuf>,
}

pub struct OfOperator {
    pub operator: String,
    pub total: usize,
    pub equivalent: usize,
    pub not_viable: usize,
}

/// How one suite fares.
#[derive(Serialize)]
pub struct OnCode {
    #[serde(rename = "code_ms", serialize_with = "as_percent")]
    pub score: Share,
    #[serde(rename = "code_ms_star", serialize_with = "as_percent")]
    pub subsuming_score: Share,
    pub statements: Covered,
    pub branches: Covered,
    #[serde(rename = "code_operators")]
    pub by_operator: BTreeMap<String, Kills>,
    /// The worst first.
    #[serde(rename = "code_files")]
    pub by_file: IndexMap<String, Kills>,
    #[serde(rename = "code_survivors_by_reason")]
    pub by_reason: IndexMap<Reason, usize>,
    #[serde(rename = "code_survivors")]
    pub survivors: Listed<Survivor>,
    /// In the order of `by_file`.
    #[serde(skip)]
    pub by_line: Listed<OnLine<Survivor>>,
    /// Of the user's own tests.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub audit: Option<Audited>,
    /// Whether these are the user's own tests, whose cost is in calls.
    #[serde(skip)]
    pub is_own: bool,
}

#[derive(Serialize)]
pub struct Covered {
    pub covered: usize,
    pub total: usize,
    percent: Option<f64>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Kills {
    pub killed: usize,
    pub of: usize,
}

impl From<Share> for Kills {
    fn from(Share { killed, of }: Share) -> Self {
        Self { killed, of }
    }
}

impl From<Kills> for Share {
    fn from(Kills { killed, of }: Kills) -> Self {
        Self { killed, of }
    }
}

#[derive(Serialize)]
#[serde(transparent)]
pub struct Survivor {
    pub mutant: CodeMutant,
    #[serde(skip)]
    pub reason: Reason,
}

#[derive(Serialize)]
pub struct CodeMutant {
    #[serde(flatten)]
    pub first: Option<Edit>,
    pub id: String,
    /// Why it survives, or is not counted.
    reason: Option<String>,
    /// Of a second-order mutant.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub second: Option<Edit>,
    /// Of one that is not counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Status>,
}

/// A change that a mutant makes.
#[derive(Serialize)]
pub struct Edit {
    pub operator: String,
    #[serde(flatten)]
    pub place: Place,
    function: String,
    old: String,
    pub new: String,
    /// None where an imported report only describes the change, in `new`.
    #[serde(skip)]
    pub diff: Option<Diff>,
}

pub(super) struct CodeScores {
    pub mutants: CodeMutants,
    pub suites: Vec<OnCode>,
    pub pairs: Vec<Pair>,
    pub reused_cells: usize,
}

/// `root` is where the record's paths start, unless it was imported.
pub(super) fn measure(
    record: &Record,
    root: Option<&Path>,
    reused_cells: usize,
    limit: usize,
) -> CodeScores {
    let (scores, operators) =
        (record.scores(&record.code_mutants), record.by_operator(Family::Code));
    let pairs = overlap::pairs_in(&record.suites, &scores, &operators);
    let reader = RecordReader { record, scores, operators, root, limit };
    let mut mutants = reader.mutants();
    // Which mutants subsume which is not known while any cell is not, but a lone suite kills them all.
    let is_full =
        mutants.unknown_cells == 0 && (record.first_kills.is_none() || record.suites.len() == 1);
    let suites = Vec::from_iter((0..record.suites.len()).map(|suite| reader.suite(suite, is_full)));
    mutants.files = worst_files(&suites);
    CodeScores { mutants, suites, pairs, reused_cells }
}

fn worst_files(suites: &[OnCode]) -> Vec<String> {
    let mut sums = IndexMap::new();
    for (file, &kills) in suites.iter().flat_map(|suite| &suite.by_file) {
        let sum = sums.entry(file.clone()).or_insert(Share { killed: 0, of: 0 });
        *sum = *sum + kills.into();
    }
    sums.sorted_by(|_, &one, _, &other| worst_first(one, other)).map(|(file, _)| file).collect()
}

struct RecordReader<'a> {
    record: &'a Record,
    scores: Scores,
    operators: BTreeMap<&'a str, Vec<bool>>,
    root: Option<&'a Path>,
    limit: usize,
}

const EQUIVALENT: &[Status] = &[Status::Equivalent, Status::Marked];

fn count<'m>(mutants: impl IntoIterator<Item = &'m Mutant>, statuses: &[Status]) -> usize {
    mutants.into_iter().filter(|mutant| statuses.contains(&mutant.status)).count()
}

impl RecordReader<'_> {
    fn mutants(&self) -> CodeMutants {
        let all = &self.record.code_mutants;
        let cells = |mutant: &Mutant, kind| mutant.cells.iter().filter(|it| it.1 == kind).count();
        let uncounted =
            all.iter().filter(|mutant| mutant.status != Status::Viable).take(self.limit);
        let uncounted = uncounted.map(|mutant| CodeMutant {
            status: Some(mutant.status),
            ..self.mutant(mutant, mutant.reason.as_deref())
        });
        let by_operator = self.operators.iter().map(|(&operator, members)| {
            let own = all.iter().zip(members).filter(|(_, is_own)| **is_own).map(|it| it.0);
            OfOperator {
                operator: operator.to_owned(),
                total: own.clone().count(),
                equivalent: count(own.clone(), EQUIVALENT),
                not_viable: count(own, &[Status::NotViable]),
            }
        });
        let stops_at_first_kill = self.record.first_kills.is_some();
        let is_open = |mutant: &&Mutant| {
            !stops_at_first_kill || !mutant.cells.iter().any(|(_, cell)| cell.is_kill())
        };
        let not_viable = count(all, &[Status::NotViable]);
        CodeMutants {
            total: all.len() - not_viable,
            equivalent: count(all, EQUIVALENT),
            marked: count(all, &[Status::Marked]),
            not_viable,
            harness_errors: all.iter().filter(|it| cells(it, Cell::HarnessError) > 0).count(),
            unknown_cells: all.iter().filter(is_open).map(|it| cells(it, Cell::NotRun)).sum(),
            stops_at_first_kill,
            uncounted: uncounted.collect(),
            skipped: 0,
            passed_over: Vec::new(),
            unread_changes: Vec::new(),
            scored: count(all, &[Status::Viable]),
            by_operator: by_operator.collect(),
            since: self.record.setup.since.clone(),
            is_drawn_at_random: self.record.is_drawn_at_random(),
            files: Vec::new(),
            ignore_file: None,
        }
    }

    fn suite(&self, suite: usize, is_full: bool) -> OnCode {
        let Self { record, scores, .. } = self;
        let [statements, branches] = record.code_coverage(suite).map(|share| Covered {
            covered: share.killed,
            total: share.of,
            percent: share.percent(),
        });
        let by_operator = self.operators.iter().map(|(&operator, members)| {
            (operator.to_owned(), scores.score_where(suite, |mutant| members[mutant]).into())
        });
        let files = record.file_scores(Family::Code, &record.suites[suite..=suite]);
        let scored = files.iter().filter(|it| it.score.of > 0);
        let lines = Vec::from_iter(files.iter().flat_map(|file| &file.lines));
        let survivor = |mutant: &Mutant, reason: Reason| Survivor {
            mutant: self.mutant(mutant, Some(reason.name())),
            reason,
        };
        let survivors = record.survivors(scores, suite);
        let with = |reason| (reason, survivors.iter().filter(|it| it.1 == reason).count());
        OnCode {
            score: scores.score_where(suite, |_| true),
            subsuming_score: match is_full {
                true => scores.subsuming_score(suite),
                false => Share { killed: 0, of: 0 },
            },
            statements,
            branches,
            by_operator: by_operator.collect(),
            by_file: scored.map(|it| (self.way_to(it.file), it.score.into())).collect(),
            by_reason: Reason::ALL.map(with).into(),
            survivors: Listed::of(&survivors, self.limit, |&(mutant, reason)| {
                survivor(&record.code_mutants[mutant], reason)
            }),
            by_line: Listed::of(&lines, self.limit, |line| OnLine {
                survivor: survivor(line[0].0, line[0].1),
                others: line.len() - 1,
            }),
            audit: None,
            is_own: record.suites[suite].is_own,
        }
    }

    fn mutant(&self, mutant: &Mutant, reason: Option<&str>) -> CodeMutant {
        let [first, second] = [0, 1].map(|at| mutant.changes.get(at).map(|it| self.edit(it)));
        let (id, reason) = (mutant.id.clone(), reason.map(str::to_owned));
        CodeMutant { first, id, reason, second, status: None }
    }

    fn edit(&self, change: &Change) -> Edit {
        let Change { operator, place, function, old, new, .. } = change.clone();
        let place = Place { file: self.way_to(&place.file), line: place.line };
        Edit { operator, place, function, old, new, diff: Diff::of(self.record, change) }
    }

    /// From the current folder to one of the record's files.
    fn way_to(&self, file: &str) -> String {
        let from_here = |root: &Path| files::way(Path::new(""), &root.join(file));
        self.root.map_or_else(|| file.into(), from_here).display().to_string()
    }
}
