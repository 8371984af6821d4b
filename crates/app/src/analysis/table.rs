//! Rows of text from a CSV file, however a spreadsheet or a person saved it.

use std::collections::BTreeMap;
use std::path::Path;

use indexmap::IndexSet;
use sneakpath_model::Source;

use super::cells;
use super::columns::Columns;
use crate::error::{Error, Result};
use crate::files;
use crate::messages::listed;

/// How many rows from the top may be the header.
const HEADER_SEARCH: usize = 50;
const LABELS_SHOWN: usize = 20;
const SUMMARY_LABELS: [&str; 6] = ["total", "totals", "grand total", "sum", "mean", "average"];

pub struct Table {
    pub(super) name: String,
    pub(super) delimiter: u8,
    /// Never empty. Titles and the header are among them, and blank rows are not.
    pub(super) rows: Vec<Row>,
    /// The row that looks most like a header.
    pub(super) header: usize,
}

pub(super) struct Row {
    pub line: usize,
    /// Without the empty ones at the end.
    pub cells: Vec<String>,
}

impl Row {
    fn new(line: usize, mut cells: Vec<String>) -> Self {
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        Self { line, cells }
    }

    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

impl Table {
    /// Numbers have a decimal point, and an empty cell was not run.
    pub fn new(name: &str, header: Vec<String>, rows: Vec<Vec<String>>) -> Self {
        let rows = (1..).zip([header].into_iter().chain(rows));
        let rows = rows.map(|(line, cells)| Row::new(line, cells)).collect();
        Self { name: name.to_owned(), delimiter: b',', rows, header: 0 }
    }

    /// `wanted` is a column that the header should have.
    pub fn read(path: &Path, wanted: Option<&str>) -> Result<Self> {
        let source = files::read(path)?;
        let name = source.name().to_owned();
        if source.text().contains('\0') {
            return Err(Error::Input(format!(
                "{name} is a workbook, or UTF-16 with no byte order mark; save it as CSV in UTF-8"
            )));
        }
        // Of equals the last wins, since a comma is the likeliest to be part of a cell.
        let evenness = |&delimiter: &u8| {
            let sample = Vec::from_iter(records(&source, delimiter).take(1000).map(|it| it.1));
            Some(usual_width(&sample)).filter(|&(width, _)| width > 1).map(|(_, rows)| rows)
        };
        let is_wanted = |cell: &String| wanted.is_some_and(|it| cells::key(it) == cells::key(cell));
        let shows_wanted = |delimiter| {
            let mut rows = records(&source, delimiter).take(HEADER_SEARCH);
            rows.any(|(_, row)| row.cells.iter().any(is_wanted))
        };
        let best =
            [b',', b';', b'\t'].into_iter().max_by_key(|it| (shows_wanted(*it), evenness(it)));
        let delimiter = best.filter(|it| evenness(it).is_some()).unwrap_or(b',');
        let table = Self::split(&source, delimiter)?;
        // One column of decimal commas looks like two columns of numbers under a title.
        let numbers = |row: &Row| row.cells.iter().all(|cell| cells::is_number(cell));
        if delimiter == b',' && table.header > 0 && numbers(&table.rows[table.header]) {
            return Self::split(&source, b';');
        }
        Ok(table)
    }

    fn split(source: &Source, delimiter: u8) -> Result<Self> {
        let name = source.name().to_owned();
        let (starts, rows): (Vec<_>, Vec<_>) = records(source, delimiter).unzip();
        let (Some(&start), Some(last)) = (starts.last(), rows.last()) else {
            return Err(Error::Input(format!("{name} is empty")));
        };
        let rest = source.text()[start..].trim_end();
        if rest.contains('\n') && rest.matches('"').count() % 2 == 1 {
            return Err(Error::Input(format!("{name}:{}: a quote is never closed", last.line)));
        }
        let (width, _) = usual_width(&rows);
        let is_wide = |row: &Row| row.cells.len() >= width && row.filled() >= width.min(2);
        let mut header = rows.iter().position(is_wide).unwrap_or(0);
        let is_data = rows[header].cells.iter().any(|cell| cells::is_number(cell));
        if is_data && header > 0 && rows[header - 1].filled() > 1 {
            header -= 1;
        }
        let table = Self { name, delimiter, rows, header };
        table.refuse_summary_row().map(|()| table)
    }

    /// A spreadsheet's last row may sum up the others, and would pass for an observation.
    fn refuse_summary_row(&self) -> Result<()> {
        let Some((last, others)) = self.rows[self.header + 1..].split_last() else { return Ok(()) };
        let label = cells::key(last.cell(0));
        let is_summary = SUMMARY_LABELS.contains(&label.trim_end_matches(':'))
            && others.iter().all(|row| cells::key(row.cell(0)) != label);
        if !is_summary {
            return Ok(());
        }
        Err(Error::Input(format!(
            "{}:{}: the row `{}` seems to sum up the others; remove it, or else move it up",
            self.name,
            last.line,
            last.cell(0)
        )))
    }

    /// Keeps the rows whose cell in this column is one of the labels.
    pub fn keep(&mut self, column: &str, labels: &[&str]) -> Result<()> {
        let columns = Columns::of(self, &[column])?;
        let index = columns.find(column)?.index;
        let header = self.header_with(&[column]);
        let has = |row: &Row, label: &str| cells::key(row.cell(index)) == cells::key(label);
        let below = &self.rows[header + 1..];
        if let Some(label) = labels.iter().find(|it| !below.iter().any(|row| has(row, it))) {
            let present = IndexSet::<_>::from_iter(below.iter().map(|row| row.cell(index)));
            let present = listed(&Vec::from_iter(present.into_iter().take(LABELS_SHOWN)));
            let why = format!("no row has `{label}` as its `{column}`; some have {present}");
            return Err(columns.error(why));
        }
        let mut below = self.rows.split_off(header + 1);
        below.retain(|row| labels.iter().any(|label| has(row, label)));
        self.rows.append(&mut below);
        self.header = header;
        Ok(())
    }

    /// The first row that names all of these columns, else the likeliest header.
    pub(super) fn header_with(&self, names: &[&str]) -> usize {
        let has = |row: &Row, name| row.cells.iter().any(|it| cells::key(it) == cells::key(name));
        let fits = |row: &Row| !names.is_empty() && names.iter().all(|name| has(row, name));
        if fits(&self.rows[self.header]) {
            return self.header;
        }
        self.rows.iter().take(HEADER_SEARCH).position(fits).unwrap_or(self.header)
    }
}

/// The rows that are not blank, each with the offset at which it starts.
fn records(source: &Source, delimiter: u8) -> impl Iterator<Item = (usize, Row)> {
    let text = source.text();
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    // Flexible reading of valid UTF-8 from memory has no way to fail.
    let records = builder.from_reader(text.as_bytes()).into_records().flatten();
    let rows = records.map(move |record| {
        // The reader counts blank lines as part of the next record.
        let from = record.position().map_or(0, |position| position.byte() as usize);
        let start = text.len() - text[from..].trim_start_matches('\n').len();
        (start, Row::new(source.line_of(start as u32), record.iter().map(cells::tidy).collect()))
    });
    rows.filter(|(_, row)| !row.cells.is_empty())
}

/// The commonest number of cells, and how many rows have it.
fn usual_width(rows: &[Row]) -> (usize, usize) {
    let mut counts = BTreeMap::new();
    rows.iter().for_each(|row| *counts.entry(row.cells.len()).or_insert(0) += 1);
    counts.into_iter().max_by_key(|&(_, count)| count).unwrap_or_default()
}
