//! `sneakpath stats`: one analysis of a CSV file, or of published figures.

use std::path::Path;

use indexmap::IndexMap;
use serde::Serialize;
use sneakpath_stats::{Moments, PowerGoal};

use super::parts::CommandResult;
use crate::analysis::{
    self, Anova, Compared, Correlated, Described, Regressed, SampleSize, Table, Welch,
};
pub use crate::analysis::{Analysis, Comparison, Regression};
use crate::error::Result;

/// What to analyse.
pub enum Request<'a> {
    Table {
        csv: &'a Path,
        /// A column, and a label that a row must have in it. Of labels for one column, any will do.
        filters: &'a [(String, String)],
        procedure: Procedure<'a>,
    },
    /// Two samples, of which only the summaries are known.
    Welch(Moments, Moments),
}

/// An analysis of a table, with the names of its columns.
pub enum Procedure<'a> {
    Compare(Comparison<'a>),
    Correlate { x: &'a str, y: &'a str },
    Regress(Regression<'a>),
    Anova { value: &'a str, factors: &'a [String] },
    SampleSize { response: &'a str, terms: &'a [String], goal: PowerGoal },
    Describe { values: &'a [String], group: Option<&'a str> },
}

/// The figures of any one analysis.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Statistics {
    Compare(Box<Compared>),
    Correlate(Correlated),
    Regress(Regressed),
    Anova(Anova),
    SampleSize(SampleSize),
    Describe(Described),
    Welch(Welch),
}

impl CommandResult for Analysis<Statistics> {}

/// It starts no worker and shows no progress, so it needs no context.
pub fn run(request: Request<'_>) -> Result<Analysis<Statistics>> {
    match request {
        Request::Table { csv, filters, procedure } => {
            procedure.analyse(&filtered(Table::read(csv, procedure.first_column())?, filters)?)
        }
        Request::Welch(first, second) => Ok(analysis::welch(first, second).map(Statistics::Welch)),
    }
}

fn filtered(mut table: Table, filters: &[(String, String)]) -> Result<Table> {
    let mut by_column = IndexMap::<_, Vec<_>>::new();
    for (column, label) in filters {
        by_column.entry(column.to_lowercase()).or_default().push(label.as_str());
    }
    for (column, labels) in by_column {
        table.keep(&column, &labels)?;
    }
    Ok(table)
}

impl Procedure<'_> {
    /// A name that the header must have, which helps to tell the file's separator.
    fn first_column(&self) -> Option<&str> {
        match *self {
            Self::Compare(Comparison { value, .. }) | Self::Anova { value, .. } => Some(value),
            Self::Correlate { x, .. } => Some(x),
            Self::Regress(Regression { response, .. }) | Self::SampleSize { response, .. } => {
                Some(response)
            }
            Self::Describe { values, group } => values.first().map(String::as_str).or(group),
        }
    }

    fn analyse(&self, table: &Table) -> Result<Analysis<Statistics>> {
        Ok(match self {
            Self::Compare(what) => {
                analysis::compare(table, what)?.map(|it| Statistics::Compare(it.into()))
            }
            Self::Correlate { x, y } => {
                analysis::correlate(table, x, y)?.map(Statistics::Correlate)
            }
            Self::Regress(what) => analysis::regress(table, what)?.map(Statistics::Regress),
            Self::Anova { value, factors } => {
                analysis::anova(table, value, factors)?.map(Statistics::Anova)
            }
            Self::SampleSize { response, terms, goal } => {
                analysis::sample_size(table, response, terms, goal)?.map(Statistics::SampleSize)
            }
            Self::Describe { values, group } => {
                analysis::describe(table, values, *group)?.map(Statistics::Describe)
            }
        })
    }
}
