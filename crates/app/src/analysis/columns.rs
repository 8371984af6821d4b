//! The columns of a table as numbers, labels or outcomes. A cell that is none of them is refused.

use indexmap::IndexMap;
use sneakpath_stats::LARGEST;

use super::cells;
use super::table::{Row, Table};
use crate::error::{Error, Result};
use crate::messages::listed;

pub struct Columns<'a> {
    table: &'a Table,
    header: &'a Row,
    rows: Vec<&'a Row>,
    /// What was assumed in reading.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Column<'a> {
    pub index: usize,
    /// As the header spells it.
    pub name: &'a str,
}

pub struct Labels {
    /// In order of appearance.
    pub levels: Vec<String>,
    /// Each row's index into the levels.
    pub codes: Vec<usize>,
}

impl Labels {
    /// The values of each level's rows.
    pub fn split(&self, values: &[f64]) -> Vec<Vec<f64>> {
        let mut groups = vec![Vec::new(); self.levels.len()];
        self.codes.iter().zip(values).for_each(|(&code, &value)| groups[code].push(value));
        groups
    }
}

impl<'a> Columns<'a> {
    /// The names that are wanted tell the header from a title above it.
    pub fn of(table: &'a Table, wanted: &[&str]) -> Result<Self> {
        let (above, below) = table.rows.split_at(table.header_with(wanted) + 1);
        let header = &above[above.len() - 1];
        // Files that were joined repeat their header.
        let rows = Vec::from_iter(below.iter().filter(|row| row.cells != header.cells));
        let columns = Self { table, header, rows, notes: Vec::new() };
        if columns.rows.is_empty() {
            return Err(columns.error("there are no rows below the header"));
        }
        let width = header.cells.len();
        match columns.rows.iter().position(|row| row.cells.len() > width) {
            Some(row) => Err(columns.error_at(
                row,
                format!(
                    "this row has {} cells, but the header on line {} has {width}; \
                 put quotes round a cell that holds the separator, such as a decimal comma",
                    columns.rows[row].cells.len(),
                    header.line
                ),
            )),
            None => Ok(columns),
        }
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    pub fn error(&self, message: impl AsRef<str>) -> Error {
        Error::Input(format!("{}: {}", self.table.name, message.as_ref()))
    }

    pub fn error_at(&self, row: usize, message: String) -> Error {
        Error::Input(format!("{}:{}: {message}", self.table.name, self.rows[row].line))
    }

    pub fn all(&self) -> impl Iterator<Item = Column<'a>> + use<'a> {
        let named = self.header.cells.iter().enumerate().filter(|(_, name)| !name.is_empty());
        named.map(|(index, name)| Column { index, name })
    }

    /// The very name goes before one in another letter case.
    pub fn find(&self, name: &str) -> Result<Column<'a>> {
        let mut found =
            Vec::from_iter(self.all().filter(|it| cells::key(it.name) == cells::key(name)));
        if found.iter().any(|column| column.name == name) {
            found.retain(|column| column.name == name);
        }
        match found[..] {
            [column] => Ok(column),
            [] => Err(self.error(format!(
                "there is no column `{name}`; the header on line {} has {}",
                self.header.line,
                listed(&Vec::from_iter(self.all().map(|column| column.name)))
            ))),
            _ => Err(self.error(format!("{} columns are named `{name}`", found.len()))),
        }
    }

    /// Refuses a column that is given two roles.
    pub fn distinct(&self, columns: &[Column<'_>]) -> Result<()> {
        match (0..columns.len()).find(|&at| columns[..at].contains(&columns[at])) {
            Some(at) => Err(self.error(format!("`{}` is named twice", columns[at].name))),
            None => Ok(()),
        }
    }

    pub fn texts(&self, column: Column<'_>) -> impl Iterator<Item = &'a str> {
        self.rows.iter().map(move |row| row.cell(column.index))
    }

    /// Whether at least half of the cells that were run are numbers, so that the rest are mistakes.
    pub fn is_numeric(&self, column: Column<'_>) -> bool {
        let run = || self.texts(column).filter(|cell| !cells::was_not_run(cell));
        2 * run().filter(|cell| cells::is_number(cell)).count() >= run().count().max(1)
    }

    pub fn has_percent_signs(&self, column: Column<'_>) -> bool {
        self.texts(column).any(|cell| cell.ends_with('%'))
    }

    /// Refuses the first cell that `is_bad`.
    fn refuse(&self, column: Column<'_>, why: &str, is_bad: impl Fn(&str) -> bool) -> Result<()> {
        let Some((row, cell)) = self.texts(column).enumerate().find(|(_, it)| is_bad(it)) else {
            return Ok(());
        };
        let shown = if cell.is_empty() { "empty".into() } else { format!("`{cell:.60}`") };
        Err(self.error_at(row, format!("`{}` is {shown}, {why}", column.name)))
    }

    fn refuse_not_run(&self, column: Column<'_>) -> Result<()> {
        self.refuse(column, "so this row was not run; run it or remove it", cells::was_not_run)
    }

    pub fn numbers(&mut self, column: Column<'_>) -> Result<Vec<f64>> {
        self.refuse_not_run(column)?;
        self.refuse(column, "which is no number", |cell| !cells::is_number(cell))?;
        let mark = self.decimal_mark(column)?;
        let value = |cell: &str| cells::number(cell, mark);
        let mixed = format!("but other numbers have `{mark}` before their decimals");
        self.refuse(column, &mixed, |cell| value(cell).is_none())?;
        let is_huge = |cell: &str| value(cell).is_some_and(|it| it.abs() > LARGEST);
        self.refuse(column, &format!("which is past the limit of {LARGEST:e}"), is_huge)?;
        if self.has_percent_signs(column) {
            let is_bare = |cell: &str| !cell.ends_with('%') && value(cell) != Some(0.0);
            self.refuse(column, "but other cells have `%`; write all alike", is_bare)?;
        }
        Ok(self.texts(column).filter_map(value).collect())
    }

    /// A cell that can be read in one way only decides: in this column, else in any other.
    fn decimal_mark(&mut self, column: Column<'_>) -> Result<char> {
        let readings = |cell: &str| (cells::number(cell, '.'), cells::number(cell, ','));
        let evidence = |cell: &str| match readings(cell) {
            (Some(_), None) => Some('.'),
            (None, Some(_)) => Some(','),
            _ => None,
        };
        if let Some(mark) = self.texts(column).find_map(evidence) {
            return Ok(mark);
        }
        let is_ambiguous = |cell: &str| matches!(readings(cell), (one, other) if one != other);
        let Some(doubtful) = self.texts(column).find(|cell| is_ambiguous(cell)) else {
            return Ok('.');
        };
        let written = if doubtful.contains(',') { ',' } else { '.' };
        let usual = if self.table.delimiter == b';' { ',' } else { '.' };
        let elsewhere = self.rows.iter().flat_map(|row| &row.cells).find_map(|it| evidence(it));
        if elsewhere.is_none() && written != usual {
            let why = "which may have decimals or thousands; remove the separator of thousands, \
                       or add a zero to the decimals";
            self.refuse(column, why, is_ambiguous)?;
        }
        let mark = elsewhere.unwrap_or(usual);
        if (mark, written) != ('.', '.') {
            let value = cells::number(doubtful, mark).unwrap_or_default();
            self.notes.push(format!("In {}, `{doubtful}` is read as {value}.", column.name));
        }
        Ok(mark)
    }

    pub fn outcomes(&self, column: Column<'_>) -> Result<Vec<bool>> {
        self.refuse_not_run(column)?;
        let why = "but an outcome is 0 or 1, false or true, no or yes";
        self.refuse(column, why, |cell| cells::truth(cell).is_none())?;
        Ok(self.texts(column).filter_map(cells::truth).collect())
    }

    pub fn labels(&mut self, column: Column<'_>) -> Result<Labels> {
        self.refuse_not_run(column)?;
        let why = "which is not UTF-8; save the file as CSV in UTF-8";
        self.refuse(column, why, |cell| cell.contains(char::REPLACEMENT_CHARACTER))?;
        let (mut spellings, mut codes, mut respelt) = (IndexMap::new(), Vec::new(), None);
        for cell in self.texts(column) {
            let entry = spellings.entry(cells::key(cell));
            codes.push(entry.index());
            let first = *entry.or_insert(cell);
            respelt = respelt.or((first != cell).then_some((first, cell)));
        }
        self.notes.extend(respelt.map(|(first, other)| {
            format!("In {}, spellings such as `{first}` and `{other}` count as one.", column.name)
        }));
        Ok(Labels { levels: spellings.into_values().map(String::from).collect(), codes })
    }
}
