//! A shard's result file.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};
use sneakpath_engine::Cell;
use sneakpath_model::{MAX_FILE_BYTES, Source};
use sneakpath_mutate::MutantResult;

use super::{Inputs, Shard, gather};
use crate::error::{Error, Result};
use crate::files;
use crate::files::output;
use crate::files::output::Kind;
use crate::runs::store;

pub(super) const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct ResultFile {
    pub format: u64,
    pub shard: usize,
    pub of: usize,
    /// From 1. A shard knows the results of all earlier rounds.
    pub round: usize,
    /// No stage waits for another round.
    pub complete: bool,
    pub inputs: Inputs,
    pub tables: Vec<Table>,
    /// Of the file as it is with an empty one.
    pub checksum: String,
}

/// Rows by mutant, for one list of tests.
#[derive(Serialize, Deserialize)]
pub struct Table {
    context: String,
    tests: Vec<String>,
    rows: BTreeMap<String, Row>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Row {
    NotViable(String),
    /// Packed as in the store, in Base64.
    Cells(String),
}

impl ResultFile {
    pub fn shard(&self) -> Shard {
        Shard { number: self.shard, of: self.of }
    }

    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&files::read(path)?, path)
    }

    pub fn parse(source: &Source, path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            format: u64,
        }
        let name = path.display();
        let damaged =
            |why: String| Error::Input(format!("{name} is damaged ({why}); run its shard again"));
        // `--merge` takes every path after it, and so may have taken the model's.
        let unreadable = |error: serde_json::Error| match gather::is_result_file(path) {
            true => damaged(error.to_string()),
            false => Error::Input(format!(
                "--merge takes results of shards, and {name} is none ({error})"
            )),
        };
        let Header { format } = serde_json::from_str(source.text()).map_err(unreadable)?;
        if format > FORMAT {
            return Err(Error::Input(format!(
                "{name} has format {format}, and this Sneakpath reads format {FORMAT}; \
                 run the shards and the merge with one version"
            )));
        }
        let mut file: Self = serde_json::from_str(source.text()).map_err(unreadable)?;
        if std::mem::take(&mut file.checksum) != file.hash() {
            return Err(damaged("its checksum is wrong".to_owned()));
        }
        if !file.shard().is_valid() || file.round == 0 || !file.tables.iter().all(Table::is_sound) {
            return Err(damaged("it holds an impossible value".to_owned()));
        }
        Ok(file)
    }

    pub fn write(mut self, path: &Path) -> Result<()> {
        self.checksum = self.hash();
        let text = self.text();
        if text.len() >= MAX_FILE_BYTES {
            let most = MAX_FILE_BYTES >> 20;
            return Err(Error::Input(format!("the results pass {most} MiB; use more shards")));
        }
        output::write(path, Kind::ShardResults, |file| writeln!(file, "{text}"))
    }

    fn text(&self) -> String {
        serde_json::to_string(self).expect("results are plain data")
    }

    fn hash(&self) -> String {
        blake3::hash(self.text().as_bytes()).to_string()
    }
}

impl Table {
    pub fn new(context: &str, tests: &[String]) -> Self {
        Self { context: context.to_owned(), tests: tests.to_vec(), rows: BTreeMap::new() }
    }

    /// A failure of the harness is noted, so that no later round waits for that cell.
    pub fn put_row(&mut self, mutant: &str, places: &[usize], outcome: MutantResult) {
        let row = match outcome {
            MutantResult::NotViable(why) => Row::NotViable(why),
            MutantResult::Row(cells) => {
                let mut cells: Vec<_> = places.iter().copied().zip(cells).collect();
                cells.sort_by_key(|&(place, _)| place);
                cells.dedup_by_key(|&mut (place, _)| place);
                let mut bytes = Vec::new();
                store::pack(&cells, &mut bytes);
                Row::Cells(BASE64_STANDARD.encode(bytes))
            }
        };
        self.rows.insert(mutant.to_owned(), row);
    }

    pub(super) fn len(&self) -> usize {
        self.rows.len()
    }

    fn unpack(&self, text: &str) -> Option<Vec<(usize, Cell)>> {
        store::read_row(&mut BASE64_STANDARD.decode(text).ok()?.as_slice(), self.tests.len())
    }

    fn is_sound(&self) -> bool {
        let is_unreadable = |row: &Row| matches!(row, Row::Cells(it) if self.unpack(it).is_none());
        !self.rows.values().any(is_unreadable)
    }
}

/// The tables of one context, as seen by one list of tests.
pub struct View<'a> {
    tests: usize,
    /// For each test of the list, its number in the table.
    tables: Vec<(&'a Table, Vec<Option<usize>>)>,
}

impl<'a> View<'a> {
    pub(super) fn new(all: &'a [Table], context: &str, tests: &[String]) -> Self {
        let numbered = |table: &'a Table| {
            let numbers: HashMap<_, usize> = table.tests.iter().zip(0..).collect();
            (table, tests.iter().map(|test| numbers.get(test).copied()).collect())
        };
        let tables = all.iter().filter(|table| table.context == context).map(numbered);
        Self { tests: tests.len(), tables: tables.collect() }
    }

    /// A cell for each test, [`Cell::NotRun`] if no table has one.
    pub fn known(&self, mutant: &str) -> MutantResult {
        let mut known = vec![Cell::NotRun; self.tests];
        for (table, numbers) in &self.tables {
            let cells = match table.rows.get(mutant) {
                None => continue,
                Some(Row::NotViable(why)) => return MutantResult::NotViable(why.clone()),
                Some(Row::Cells(text)) => table.unpack(text).unwrap_or_default(),
            };
            for (cell, number) in known.iter_mut().zip(numbers) {
                let at = number.and_then(|it| cells.binary_search_by_key(&it, |cell| cell.0).ok());
                if let (Some(at), Cell::NotRun | Cell::HarnessError) = (at, *cell) {
                    *cell = cells[at].1;
                }
            }
        }
        MutantResult::Row(known)
    }
}
