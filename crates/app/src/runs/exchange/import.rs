//! What another tool's report says, and the cells that follow from it.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use sneakpath_engine::Progress;
use sneakpath_engine::{Cause, Cell};
use sneakpath_model::{counted, grouped};

use crate::error::{Error, Result};
use crate::runs::record::{Change, Mutant, Record, Status, Suite, Test, Text};

/// A report without coverage is small, and its matrix is not.
const MAX_CELLS: usize = 50_000_000;

#[derive(Default)]
pub(super) struct Report {
    pub sources: Vec<Text>,
    /// The names of the tests, by id.
    pub tests: IndexMap<String, String>,
    pub mutants: Vec<Reported>,
    /// Mutants that the tool was told to leave out. That does not make them equivalent.
    pub skipped: usize,
}

pub(super) struct Reported {
    pub id: String,
    pub change: Change,
    pub verdict: Verdict,
    pub killing: Vec<usize>,
    pub passing: Vec<usize>,
    /// The tests that may reach it, unless any may.
    pub covering: Option<Vec<usize>>,
    /// Whether each of those passed, if it is not named as killing.
    pub is_complete: bool,
}

pub(super) enum Verdict {
    Killed(Cause),
    Survived,
    NotCovered,
    NotViable(String),
    Unknown,
}

impl Report {
    /// A test that was not declared has its id for a name.
    pub fn column(&mut self, id: &str) -> usize {
        let known = self.tests.get_index_of(id);
        known.unwrap_or_else(|| self.tests.insert_full(id.to_owned(), id.to_owned()).0)
    }

    pub fn into_record(self, name: &str, progress: &dyn Progress) -> Result<Record> {
        if self.mutants.iter().all(|mutant| matches!(mutant.verdict, Verdict::NotViable(_))) {
            return Err(Error::Input(format!("{name} holds no mutant that was tested")));
        }
        let named = self.tests.len();
        let cells: usize = self.mutants.iter().map(|mutant| mutant.reach(named).count()).sum();
        if cells > MAX_CELLS {
            let (cells, limit) = (grouped(cells), grouped(MAX_CELLS));
            return Err(Error::Input(format!("{name} makes {cells} cells; the limit is {limit}")));
        }
        if self.skipped > 0 {
            progress
                .warn(&format!("left out {} that {name} ignores", counted(self.skipped, "mutant")));
        }
        let code_mutants: Vec<_> =
            self.mutants.into_iter().map(|mutant| mutant.into_mutant(named)).collect();
        let mut tests: Vec<_> =
            self.tests.into_iter().map(|(id, name)| Test { id, name, ..Test::default() }).collect();
        let is_unnamed = |mutant: &Mutant| mutant.cells.last().is_some_and(|cell| cell.0 == named);
        if code_mutants.iter().any(is_unnamed) {
            tests.push(Test { name: Test::UNNAMED.to_owned(), ..Test::default() });
        }
        let suite = Suite {
            name: name.to_owned(),
            tests: (0..tests.len()).collect(),
            is_own: true,
            ..Suite::default()
        };
        let (sources, suites) = (self.sources, vec![suite]);
        Ok(Record { sources, tests, suites, code_mutants, is_imported: true, ..Record::default() })
    }
}

impl Reported {
    fn reach(&self, tests: usize) -> impl Iterator<Item = usize> {
        let (some, all) = match (&self.verdict, &self.covering) {
            (Verdict::NotCovered | Verdict::NotViable(_), _) => ([].as_slice(), 0),
            (_, Some(covering)) => (covering.as_slice(), 0),
            (_, None) => ([].as_slice(), tests),
        };
        some.iter().copied().chain(0..all)
    }

    /// A verdict that no named test accounts for goes to one more column, after theirs.
    fn into_mutant(self, named: usize) -> Mutant {
        let rest = if self.is_complete { Cell::Passed } else { Cell::NotRun };
        let mut cells: BTreeMap<_, _> = self.reach(named).map(|test| (test, rest)).collect();
        cells.extend(self.passing.iter().map(|&test| (test, Cell::Passed)));
        let (mut status, mut reason) = (Status::Viable, None);
        match self.verdict {
            Verdict::Killed(cause) => {
                let killing = if self.killing.is_empty() { vec![named] } else { self.killing };
                cells.extend(killing.iter().map(|&test| (test, Cell::Killed { step: 0, cause })));
            }
            Verdict::Survived if cells.is_empty() => cells.extend([(named, Cell::Passed)]),
            Verdict::Unknown if !cells.values().any(|&cell| cell == Cell::NotRun) => {
                cells.extend([(named, Cell::NotRun)]);
            }
            Verdict::NotViable(why) => (status, reason) = (Status::NotViable, Some(why)),
            _ => {}
        }
        let (changes, cells) = (vec![self.change], cells.into_iter().collect());
        Mutant { id: self.id, changes, status, reason, cells }
    }
}
