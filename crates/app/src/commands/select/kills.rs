//! Which mutants the candidates are known to kill, and how far that knowledge goes.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde::Serialize;
use sneakpath_engine::Cell;

use super::candidates::{Candidates, Kind};
use super::history::History;
use crate::error::Result;
use crate::runs::record::{Mutant, Record, Status, Test};

/// What a reduction or an order rests on.
#[derive(Default, Serialize)]
pub struct Kills {
    /// For each candidate.
    #[serde(skip)]
    pub(super) gains: Vec<Vec<usize>>,
    /// Candidates that may be behind a kill for which an imported report names no test.
    #[serde(skip)]
    pub suspects: BTreeSet<usize>,
    /// The stored runs that were used. With none, the tests were scored just now.
    pub runs: Vec<i64>,
    /// Those that the candidates kill.
    pub model_mutants: usize,
    pub code_mutants: usize,
    pub operators: BTreeSet<String>,
    /// Whether a run had only some of its operators' mutants.
    pub sampled: bool,
    /// Cells that were not run, or failed without the mutant too.
    pub unknown_cells: usize,
    /// Kills that no named test accounts for.
    pub unnamed_kills: usize,
    /// Files that have changed since a run that was used all the same.
    pub changed: Vec<String>,
    /// Files whose change has kept stored results out.
    pub outdated: BTreeSet<String>,
}

impl Kills {
    /// The model's tests take every run that had them all and still holds; `score_now` stands in
    /// where there is none. The user's own tests have only their run, whatever has changed.
    pub(super) fn of(
        candidates: &Candidates<'_>,
        history: &History<'_>,
        score_now: impl FnOnce() -> Result<Record>,
    ) -> Result<Self> {
        let tests = &candidates.record.tests;
        let mut kills = Self { gains: vec![Vec::new(); tests.len()], ..Self::default() };
        let mut seen = HashSet::new();
        if let Kind::Stored(run, columns) = &candidates.kind {
            let record = &run.record;
            kills.changed =
                [history.changed_model(record), history.changed_sources(record)].concat();
            kills.add(record, columns, true, &mut seen);
            kills.runs.push(run.id);
            return Ok(kills);
        }
        let mut has_run = false;
        for run in &history.runs {
            let Some(columns) = columns_of(tests, &run.record) else { continue };
            let (model, sources) =
                (history.changed_model(&run.record), history.changed_sources(&run.record));
            let known = seen.len();
            if model.is_empty() {
                kills.add(&run.record, &columns, sources.is_empty(), &mut seen);
                has_run = true;
            }
            kills.runs.extend((seen.len() > known).then_some(run.id));
            // Once a newer run has scored the code, an older one is no loss.
            if kills.code_mutants == 0 && !(has_run && run.record.code_mutants.is_empty()) {
                kills.outdated.extend(model.into_iter().chain(sources));
            }
        }
        if kills.runs.is_empty() {
            let record = score_now()?;
            let columns = columns_of(tests, &record).expect("they have just been scored");
            kills.add(&record, &columns, false, &mut seen);
        }
        kills.runs.reverse();
        Ok(kills)
    }

    pub(super) fn count(&self) -> usize {
        self.model_mutants + self.code_mutants
    }

    /// Adds the mutants that no newer run has had.
    fn add(
        &mut self,
        record: &Record,
        columns: &[usize],
        with_code: bool,
        seen: &mut HashSet<String>,
    ) {
        self.sampled |= record.is_sampled;
        let places: HashMap<_, _> = columns.iter().copied().zip(0..).collect();
        let code = if with_code { &record.code_mutants[..] } else { &[] };
        for (is_code, mutants) in [(false, &record.model_mutants[..]), (true, code)] {
            // An imported report need not have distinct ids, so only other runs are compared.
            let file = |it: &Mutant| {
                it.changes.first().filter(|_| is_code).map(|it| it.place.file.clone())
            };
            let key = |it: &Mutant| format!("{}\0{:?}", it.id, file(it));
            let viable = mutants.iter().filter(|it| it.status == Status::Viable);
            for mutant in viable.clone().filter(|it| !seen.contains(&key(it))) {
                self.operators.extend(mutant.changes.iter().map(|it| it.operator.clone()));
                if self.add_mutant(record, mutant, &places) {
                    *(if is_code { &mut self.code_mutants } else { &mut self.model_mutants }) += 1;
                }
            }
            seen.extend(viable.map(key));
        }
    }

    /// Whether a candidate kills it.
    fn add_mutant(
        &mut self,
        record: &Record,
        mutant: &Mutant,
        places: &HashMap<usize, usize>,
    ) -> bool {
        let cells =
            mutant.cells.iter().filter_map(|(test, cell)| Some((*places.get(test)?, *cell)));
        let (number, mut is_killed) = (self.count(), false);
        for (test, cell) in cells.clone() {
            self.unknown_cells += usize::from(matches!(cell, Cell::NotRun | Cell::HarnessError));
            if cell.is_kill() {
                self.gains[test].push(number);
                is_killed = true;
            }
        }
        let is_unnamed = |&(test, cell): &(usize, Cell)| {
            cell.is_kill() && record.tests[test].name == Test::UNNAMED
        };
        if !is_killed && mutant.cells.iter().any(is_unnamed) {
            self.unnamed_kills += 1;
            let known = cells.clone().count();
            self.suspects.extend(cells.map(|(test, _)| test));
            self.suspects.extend((0..places.len()).filter(|_| known == 0));
        }
        is_killed
    }
}

/// Where a run has these tests, if it ran them all on all its mutants.
fn columns_of(tests: &[Test], record: &Record) -> Option<Vec<usize>> {
    let pool = record.pool().into_iter();
    let columns: HashMap<_, _> = pool.map(|column| (&record.tests[column].id, column)).collect();
    tests.iter().map(|test| columns.get(&test.id).copied()).collect()
}
