//! What a study measures, as tidy rows. Their fields are the columns of its CSV files and its JSON.

use std::hash::Hash;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Map, Value as Json};

use crate::analysis::Table;
use crate::error::Result;
use crate::files::csv_writer::{Field, Sheet};
use crate::files::output;
use crate::files::output::Kind;
use crate::runs::record::Family;

/// The tables of a study. Each is written to a CSV file of its name.
#[derive(Default, Serialize)]
pub struct Data {
    pub scores: Vec<Score>,
    pub operators: Vec<OperatorScore>,
    pub overlap: Vec<Pairing>,
    pub adequate: Vec<AdequateSuite>,
    pub pairs: Vec<Pair>,
}

impl Data {
    /// The file of each table, in the order of the fields.
    pub fn files(folder: &Path) -> [PathBuf; 5] {
        ["scores", "operators", "overlap", "adequate", "pairs"]
            .map(|name| folder.join(format!("{name}.csv")))
    }

    /// Writes the tables that have rows, and returns their files.
    pub fn write(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let Self { scores, operators, overlap, adequate, pairs } = self;
        let tables =
            [fields(scores), fields(operators), fields(overlap), fields(adequate), fields(pairs)];
        let mut written = Vec::new();
        for (path, rows) in Self::files(folder).into_iter().zip(tables) {
            // The file of an earlier design would pass for a result of this one.
            if !rows.is_empty() || path.exists() {
                write_csv(&path, &rows)?;
                written.push(path);
            }
        }
        Ok(written)
    }
}

/// Only scores under one condition are comparable.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Condition {
    pub mutants: Family,
    pub operators: String,
    pub oracle: Option<String>,
}

/// A subject's name, under a condition.
pub type Place<'a> = (&'a str, &'a Condition);

/// Shares are from 0 to 1.
#[derive(Serialize)]
pub struct Score {
    pub subject: String,
    #[serde(flatten)]
    pub condition: Condition,
    pub technique: String,
    pub seed: u64,
    pub tests: usize,
    pub steps: u64,
    pub scored: usize,
    pub killed: usize,
    pub ms: f64,
    pub subsuming: usize,
    pub subsuming_killed: usize,
    pub ms_star: Option<f64>,
    pub ms_per_step: Option<f64>,
    pub transitions: Option<f64>,
    pub statements: Option<f64>,
    pub branches: Option<f64>,
    pub circular: bool,
    /// Whether an earlier seed has this very suite.
    #[serde(skip)]
    pub is_repeat: bool,
}

#[derive(Serialize)]
pub struct OperatorScore {
    pub subject: String,
    #[serde(flatten)]
    pub condition: Condition,
    pub technique: String,
    pub seed: u64,
    pub operator: String,
    pub scored: usize,
    pub killed: usize,
    pub ms: f64,
}

/// The mutants that two techniques kill.
#[derive(Serialize)]
pub struct Pairing {
    pub subject: String,
    #[serde(flatten)]
    pub condition: Condition,
    pub first: String,
    pub second: String,
    pub seed: u64,
    pub both: usize,
    pub only_first: usize,
    pub only_second: usize,
    pub neither: usize,
}

#[derive(Serialize)]
pub struct AdequateSuite {
    pub subject: String,
    #[serde(flatten)]
    pub condition: Condition,
    /// Those of the mutated files, or of the model, that are not blank.
    pub lines: usize,
    pub draw: usize,
    pub tests: usize,
    pub scored: usize,
    pub killed: usize,
    pub ms: f64,
}

/// A suite and a fault.
#[derive(Serialize)]
pub struct Pair {
    pub subject: String,
    #[serde(flatten)]
    pub condition: Condition,
    pub mutant: String,
    pub operator: String,
    pub length: usize,
    pub size: f64,
    pub event_pairs: f64,
    pub event_triples: f64,
    pub class_level: u8,
    pub branch_points: usize,
    pub detectability: f64,
    pub reached: u8,
    /// Unknown where the code's values cannot be tracked.
    pub infected: Option<u8>,
    pub detected: u8,
}

/// In the order in which the keys first come.
pub fn grouped_by<'a, T, K: Hash + Eq>(
    rows: impl IntoIterator<Item = &'a T>,
    key: impl Fn(&'a T) -> K,
) -> IndexMap<K, Vec<&'a T>> {
    let mut groups = IndexMap::<_, Vec<_>>::new();
    rows.into_iter().for_each(|row| groups.entry(key(row)).or_default().push(row));
    groups
}

/// `None` of no values.
pub fn mean<T>(rows: &[&T], value: impl Fn(&T) -> Option<f64>) -> Option<f64> {
    let values: Vec<_> = rows.iter().filter_map(|row| value(row)).collect();
    sneakpath_stats::summary(&values).map(|summary| summary.mean)
}

/// The values of one row, by the names of their columns.
type Fields = Map<String, Json>;

fn fields<T: Serialize>(rows: impl IntoIterator<Item = T>) -> Vec<Fields> {
    let of_row = |row: T| match serde_json::to_value(row) {
        Ok(Json::Object(fields)) => fields,
        _ => unreachable!("a row is a struct of plain data"),
    };
    rows.into_iter().map(of_row).collect()
}

/// What the messages of an analysis call a table that is in no file.
pub const TABLE_NAME: &str = "the study";

/// What `stats` would read from the CSV file of these rows.
pub fn table<T: Serialize>(rows: impl IntoIterator<Item = T>) -> Table {
    let rows = fields(rows);
    let text = |field: &Json| match field {
        Json::Null => String::new(),
        Json::String(text) => text.clone(),
        other => other.to_string(),
    };
    let header = rows.first().map(|row| row.keys().cloned().collect()).unwrap_or_default();
    Table::new(
        TABLE_NAME,
        header,
        rows.iter().map(|row| row.values().map(text).collect()).collect(),
    )
}

fn write_csv(path: &Path, rows: &[Fields]) -> Result<()> {
    let header: Vec<_> = rows.iter().take(1).flat_map(Map::keys).map(String::as_str).collect();
    output::write(path, Kind::StudyTable, |out| {
        let mut sheet = Sheet::new(out, &header)?;
        for row in rows {
            sheet.row(row.values().map(|field| match field {
                Json::String(text) => Field::Text(text),
                Json::Bool(flag) => Field::Number(f64::from(*flag)),
                other => other.as_f64().map_or(Field::Empty, Field::Number),
            }))?;
        }
        sheet.finish()
    })
}
