//! Finished runs. A record is kept as JSON, but for its cells, which are most of it.

use rusqlite::OptionalExtension;

use super::packed::{pack, unpack};
use super::{Attempt, Fault, Store, write};
use crate::error::{Error, Result};
use crate::record::{Mutant, Record};

/// The newest runs of each kind are kept.
pub(super) const RUNS_KEPT: u32 = 100;
/// The kind of run that a [`Record`] is.
const SCORE: &str = "score";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SavedRun {
    pub id: i64,
    /// The command that made it.
    pub kind: String,
    /// As `2025-01-31T12:00:00Z`.
    pub saved: String,
}

impl Store {
    /// Returns the id of the new run.
    pub fn save(&self, record: &Record) -> Result<i64> {
        let (mut outline, mut cells) = (record.clone(), Vec::new());
        for mutant in mutants_of(&mut outline) {
            pack(&std::mem::take(&mut mutant.cells), &mut cells);
        }
        let outline = serde_json::to_string(&outline).expect("a record is plain data");
        self.with(|connection| {
            write(connection, |transaction| {
                transaction.execute(
                    "INSERT INTO runs (kind, saved, record, cells)
                     VALUES (?1, strftime('%Y-%m-%dT%H:%M:%SZ'), ?2, ?3)",
                    (SCORE, outline, cells),
                )?;
                let id = transaction.last_insert_rowid();
                transaction.execute(
                    "DELETE FROM runs WHERE id IN
                     (SELECT id FROM runs WHERE kind = ?1 ORDER BY id DESC LIMIT -1 OFFSET ?2)",
                    (SCORE, RUNS_KEPT),
                )?;
                Ok(id)
            })
        })
    }
}

#[cfg_attr(not(test), expect(dead_code, reason = "no command reads a run back yet"))]
impl Store {
    /// The oldest first.
    pub fn runs(&self) -> Result<Vec<SavedRun>> {
        self.with(|connection| {
            let mut select = connection.prepare("SELECT id, kind, saved FROM runs ORDER BY id")?;
            let runs = select.query_map([], |row| {
                Ok(SavedRun { id: row.get(0)?, kind: row.get(1)?, saved: row.get(2)? })
            })?;
            Ok(runs.collect::<rusqlite::Result<_>>()?)
        })
    }

    /// The last run of `score`.
    pub fn latest(&self) -> Result<Option<Record>> {
        let runs = self.runs()?;
        runs.iter().rfind(|run| run.kind == SCORE).map(|run| self.load(run.id)).transpose()
    }

    pub fn load(&self, id: i64) -> Result<Record> {
        let record = self.with(|connection| {
            let sql = "SELECT record, cells FROM runs WHERE id = ?1 AND kind = ?2";
            let row: Option<(String, Vec<u8>)> =
                connection.query_row(sql, (id, SCORE), |row| row.try_into()).optional()?;
            row.map(|(outline, cells)| assemble(&outline, &cells)).transpose()
        })?;
        record.ok_or_else(|| {
            Error::Input(format!("{} has no run {id} of `{SCORE}`", self.path.display()))
        })
    }
}

fn assemble(outline: &str, mut cells: &[u8]) -> Attempt<Record> {
    let mut record: Record =
        serde_json::from_str(outline).map_err(|error| Fault::Damaged(error.to_string()))?;
    let tests = record.tests.len();
    for mutant in mutants_of(&mut record) {
        mutant.cells = unpack(&mut cells, tests)?;
    }
    Ok(record)
}

fn mutants_of(record: &mut Record) -> impl Iterator<Item = &mut Mutant> {
    record.model_mutants.iter_mut().chain(&mut record.code_mutants)
}
