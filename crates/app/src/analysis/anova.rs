//! Analysis of variance by one factor, or by two and their interaction.

use indexmap::IndexMap;
use serde::Serialize;
use sneakpath_stats::{
    AnovaTable, RankAnova, Reported, ShapiroWilk, kruskal_wallis, sequential_anova,
};

use super::columns::{Columns, Labels};
use super::compare::{KRUSKAL_WALLIS, by_ranks};
use super::describe::{Group, summarise};
use super::findings::{Analysis, Findings};
use super::phrases::{ROW, evidence, f_test, figure, p_value, rows_as_units};
use super::table::Table;
use super::{model, samples};
use crate::error::{Error, Result};

/// What each factor explains of a column.
#[derive(Serialize)]
pub struct Anova {
    value: String,
    factors: Vec<String>,
    unit: &'static str,
    n: usize,
    groups: Vec<Group>,
    anova: Reported<AnovaTable>,
    #[serde(skip_serializing_if = "Option::is_none")]
    residual_normality: Option<Reported<ShapiroWilk>>,
    /// Only with one factor.
    #[serde(skip_serializing_if = "Option::is_none")]
    kruskal_wallis: Option<Reported<RankAnova>>,
}

pub fn anova(table: &Table, value: &str, factors: &[String]) -> Result<Analysis<Anova>> {
    if !(1..=2).contains(&factors.len()) {
        return Err(Error::Input("name one or two factors; `stats regress` takes more".into()));
    }
    let wanted = Vec::from_iter([value].into_iter().chain(factors.iter().map(String::as_str)));
    let mut columns = Columns::of(table, &wanted)?;
    let found: Vec<_> = wanted.iter().map(|name| columns.find(name)).collect::<Result<_>>()?;
    columns.distinct(&found)?;
    let (value, factors, values) = (found[0].name, &found[1..], columns.numbers(found[0])?);
    let labels = factors.iter().map(|&factor| samples::groups(&mut columns, factor));
    let labels: Vec<_> = labels.collect::<Result<_>>()?;
    let variables = Vec::from_iter(
        factors.iter().zip(&labels).map(|(&it, labels)| model::categorical(it, labels)),
    );
    let (names, cells) = cells(&labels, &values);

    let factors = Vec::from_iter(factors.iter().map(|factor| factor.name));
    let by = factors.join(" and ");
    let mut findings = Findings::new(format!("ANOVA of {value} by {by}"), &columns.notes);
    findings.say(rows_as_units(values.len()));
    let groups = summarise(&mut findings, value, &names, &cells);
    let mut terms = Vec::from_iter((0..factors.len()).map(|factor| vec![factor]));
    if let [first, second] = &labels[..] {
        if cells.len() < values.len() {
            terms.push(vec![0, 1]);
        } else {
            findings.note("With one row in each cell, the interaction cannot be told from error and is left out.");
        }
        let is_complete = cells.len() == first.levels.len() * second.levels.len();
        if !is_complete || cells.iter().any(|cell| cell.len() != cells[0].len()) {
            findings.note(format!(
                "The cells are unbalanced and the sums sequential: {} is credited with what both factors explain.",
                factors[0]
            ));
        }
    }
    let result = sequential_anova(&model::design(&columns, &variables, &terms)?, &values);
    let residual_normality = findings.defined("The ANOVA", &result).map(|table| {
        tell(&mut findings, value, &factors, table);
        findings.check_residuals(&table.residuals)
    });
    let kruskal_wallis = (factors.len() == 1).then(|| {
        let test = kruskal_wallis(&cells);
        by_ranks(&mut findings, &format!("that {value} differs by {by}"), KRUSKAL_WALLIS, &test);
        Reported(test)
    });
    Ok(findings.finish(Anova {
        value: value.to_owned(),
        factors: factors.into_iter().map(String::from).collect(),
        unit: ROW,
        n: values.len(),
        groups,
        anova: Reported(result),
        residual_normality,
        kruskal_wallis,
    }))
}

/// The name and the values of each combination of levels that occurs.
fn cells(factors: &[Labels], values: &[f64]) -> (Vec<String>, Vec<Vec<f64>>) {
    let mut cells = IndexMap::<_, Vec<_>>::new();
    for (row, &value) in values.iter().enumerate() {
        let levels = factors.iter().map(|factor| factor.levels[factor.codes[row]].as_str());
        cells.entry(Vec::from_iter(levels)).or_default().push(value);
    }
    cells.into_iter().map(|(levels, values)| (levels.join(" / "), values)).unzip()
}

fn tell(findings: &mut Findings, value: &str, factors: &[&str], table: &AnovaTable) {
    let row = |name: &str, df: usize, sum| vec![name.to_owned(), df.to_string(), figure(sum)];
    let rows = table.terms.iter().map(|it| {
        let test = it.test.iter().flat_map(|test| [figure(test.f), p_value(test.p)]);
        row(&it.term, it.df, it.sum_of_squares).into_iter().chain(test).collect()
    });
    let residuals = row("residuals", table.residual_df, table.residual_sum_of_squares);
    findings.table(&["term", "df", "sum of squares", "F", "p"], rows.chain([residuals]));
    for (index, row) in table.terms.iter().enumerate() {
        let Some(test) = findings.defined(&format!("The test of {}", row.term), &row.test) else {
            continue;
        };
        let claim = match factors.get(index) {
            Some(factor) => format!("{value} differs by {factor}"),
            None => format!("the effect of {} depends on {}", factors[0], factors[1]),
        };
        findings.say(format!(
            "{} that {claim} ({}).",
            evidence(test.p),
            f_test(test, "partial eta squared")
        ));
    }
}
