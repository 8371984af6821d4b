//! The response and the terms of a regression, read from a table.

use sneakpath_model::grouped;
use sneakpath_stats::{Design, Term, Values, Variable};

use super::cells;
use super::columns::{Column, Columns, Labels};
use super::table::Table;
use crate::error::{Error, Result};

const MAX_IN_A_TERM: usize = 3;
const MAX_COEFFICIENTS: usize = 200;
/// Rows times coefficients.
const MAX_CELLS: usize = 20_000_000;

pub struct Model<'a> {
    pub columns: Columns<'a>,
    pub response: Column<'a>,
    pub variables: Vec<Variable>,
    terms: Vec<Term>,
}

impl<'a> Model<'a> {
    /// A term is `a`, the interaction `a:b`, or `a*b` for all three.
    pub fn read(table: &'a Table, response: &str, written: &[String]) -> Result<Self> {
        let parts = written.iter().flat_map(|term| term.split([':', '*']));
        let mut columns = Columns::of(table, &Vec::from_iter(parts.chain([response])))?;
        let response = columns.find(response)?;
        let (mut used, mut terms) = (indexmap::IndexMap::new(), Vec::new());
        for text in written.iter().filter(|text| !text.trim().is_empty()) {
            let named: Vec<_> = match columns.find(text) {
                Ok(column) => vec![column],
                Err(_) => {
                    text.split([':', '*']).map(|it| columns.find(it)).collect::<Result<_>>()?
                }
            };
            columns.distinct(&[&named[..], &[response]].concat())?;
            if named.len() > MAX_IN_A_TERM
                || (text.contains(':') && text.contains('*') && named.len() > 1)
            {
                return Err(Error::Input(format!(
                    "the term `{text}` must join at most {MAX_IN_A_TERM} columns, by `:` or by `*`"
                )));
            }
            let term = Vec::from_iter(named.iter().map(|&it| used.insert_full(it.name, it).0));
            let whole = (1_usize << term.len()) - 1;
            let subset = |bits: usize| {
                (0..term.len()).filter(|at| bits >> at & 1 == 1).map(|at| term[at]).collect()
            };
            terms.extend((if text.contains('*') { 1 } else { whole }..=whole).map(subset));
        }
        if terms.is_empty() {
            return Err(Error::Input("name at least one term".into()));
        }
        let variables = used.into_values().map(|column| {
            if columns.is_numeric(column) {
                Ok(Variable {
                    name: column.name.into(),
                    values: Values::Numbers(columns.numbers(column)?),
                })
            } else {
                Ok(categorical(column, &columns.labels(column)?))
            }
        });
        let variables = variables.collect::<Result<_>>()?;
        Ok(Self { columns, response, variables, terms })
    }

    pub fn design(&self) -> Result<Design<'_>> {
        design(&self.columns, &self.variables, &self.terms)
    }
}

pub fn design<'v>(
    columns: &Columns<'_>,
    variables: &'v [Variable],
    terms: &[Term],
) -> Result<Design<'v>> {
    let design = Design::new(variables, terms, columns.row_count());
    let limit = MAX_COEFFICIENTS.min(MAX_CELLS / columns.row_count());
    if design.width() > limit {
        return Err(columns.error(format!(
            "the model has {} coefficients, past the limit of {limit}; each category adds one",
            grouped(design.width())
        )));
    }
    Ok(design)
}

/// The levels are sorted, so that the reference does not depend on the order of the rows.
pub fn categorical(column: Column<'_>, Labels { levels, codes }: &Labels) -> Variable {
    let mut order = Vec::from_iter(0..levels.len());
    order.sort_by_cached_key(|&level| cells::key(&levels[level]));
    let mut places = vec![0; order.len()];
    order.iter().enumerate().for_each(|(place, &level)| places[level] = place);
    let values = Values::Categories {
        levels: order.iter().map(|&level| levels[level].clone()).collect(),
        codes: codes.iter().map(|&code| places[code]).collect(),
    };
    Variable { name: column.name.into(), values }
}
