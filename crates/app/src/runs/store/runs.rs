//! Finished runs. A record is kept as JSON, but for its cells, which are most of it.

use std::fmt;

use rusqlite::OptionalExtension;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::packed::{pack, unpack};
use super::{Attempt, Fault, Store, write};
use crate::error::{Error, Result};
use crate::runs::record::{Record, StudyRecord};
use crate::runs::test_record::TestRecord;

/// The newest runs of each kind are kept.
pub(super) const RUNS_KEPT: u32 = 100;
/// Fewer of `test`, which runs far more often.
const TEST_RUNS_KEPT: u32 = 10;

/// The command that made a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Test,
    Score,
    Study,
}

impl Kind {
    const ALL: [Self; 3] = [Self::Test, Self::Score, Self::Study];

    pub fn name(self) -> &'static str {
        match self {
            Self::Test => "test",
            Self::Score => "score",
            Self::Study => "study",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The entry of a run in the store.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SavedRun {
    pub id: i64,
    pub kind: Kind,
    /// As `2025-01-31T12:00:00Z`.
    pub saved: String,
}

impl Store {
    /// Returns the id of the new run, as the other ways to save do.
    pub fn save(&self, record: &Record) -> Result<i64> {
        let mut cells = Vec::new();
        for mutant in record.model_mutants.iter().chain(&record.code_mutants) {
            pack(&mutant.cells, &mut cells);
        }
        self.insert(Kind::Score, record, &cells)
    }

    pub fn save_test(&self, record: &TestRecord) -> Result<i64> {
        self.insert(Kind::Test, record, &[])
    }

    pub fn save_study(&self, study: &StudyRecord) -> Result<i64> {
        self.insert(Kind::Study, study, &[])
    }

    fn insert(&self, kind: Kind, record: &impl Serialize, cells: &[u8]) -> Result<i64> {
        let record = serde_json::to_string(record).expect("a record is plain data");
        let kept = if kind == Kind::Test { TEST_RUNS_KEPT } else { RUNS_KEPT };
        self.with(|connection| {
            write(connection, |transaction| {
                if !self.saves_repeats {
                    let sql = "SELECT id FROM runs WHERE kind = ?1 AND record = ?2 AND cells = ?3";
                    let same =
                        transaction.query_row(sql, (kind.name(), &record, cells), |it| it.get(0));
                    if let Some(id) = same.optional()? {
                        return Ok(id);
                    }
                }
                transaction.execute(
                    "INSERT INTO runs (kind, saved, record, cells)
                     VALUES (?1, strftime('%Y-%m-%dT%H:%M:%SZ'), ?2, ?3)",
                    (kind.name(), record, cells),
                )?;
                let id = transaction.last_insert_rowid();
                transaction.execute(
                    "DELETE FROM runs WHERE id IN
                     (SELECT id FROM runs WHERE kind = ?1 ORDER BY id DESC LIMIT -1 OFFSET ?2)",
                    (kind.name(), kept),
                )?;
                Ok(id)
            })
        })
    }

    /// The oldest first. Kinds that a later version added are passed over.
    pub fn runs(&self) -> Result<Vec<SavedRun>> {
        self.with(|connection| {
            let mut select = connection.prepare("SELECT id, kind, saved FROM runs ORDER BY id")?;
            let mut runs = Vec::new();
            for row in select.query_map([], |row| row.try_into())? {
                let (id, name, saved): (i64, String, String) = row?;
                let kind = Kind::ALL.into_iter().find(|kind| kind.name() == name);
                runs.extend(kind.map(|kind| SavedRun { id, kind, saved }));
            }
            Ok(runs)
        })
    }

    /// What a run is about: its model's file, or else its first source, or a study's title.
    pub fn subject(&self, id: i64) -> Result<String> {
        let sql = "SELECT coalesce(record ->> '$.model[0].file', record ->> '$.sources[0].file',
                   record ->> '$.title', '') FROM runs WHERE id = ?1";
        self.with(|connection| {
            Ok(connection.query_row(sql, [id], |row| row.get(0)).optional()?.unwrap_or_default())
        })
    }

    pub fn load(&self, id: i64) -> Result<Record> {
        self.read(id, Kind::Score, assemble)
    }

    pub fn load_test(&self, id: i64) -> Result<TestRecord> {
        self.read(id, Kind::Test, |record, _| parse(record))
    }

    pub fn load_study(&self, id: i64) -> Result<StudyRecord> {
        self.read(id, Kind::Study, |record, _| parse(record))
    }

    fn read<T>(&self, id: i64, kind: Kind, decode: fn(&str, &[u8]) -> Attempt<T>) -> Result<T> {
        let record = self.with(|connection| {
            let sql = "SELECT record, cells FROM runs WHERE id = ?1 AND kind = ?2";
            let row: Option<(String, Vec<u8>)> =
                connection.query_row(sql, (id, kind.name()), |row| row.try_into()).optional()?;
            row.map(|(record, cells)| decode(&record, &cells)).transpose()
        })?;
        record.ok_or_else(|| {
            Error::Input(format!("{} has no run {id} of `{kind}`", self.path.display()))
        })
    }
}

fn parse<T: DeserializeOwned>(json: &str) -> Attempt<T> {
    serde_json::from_str(json).map_err(|error| Fault::Damaged(error.to_string()))
}

fn assemble(outline: &str, mut cells: &[u8]) -> Attempt<Record> {
    let mut record: Record = parse(outline)?;
    let tests = record.tests.len();
    for mutant in record.model_mutants.iter_mut().chain(&mut record.code_mutants) {
        mutant.cells = unpack(&mut cells, tests)?;
    }
    Ok(record)
}
