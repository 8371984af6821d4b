//! Samples in figures and pictures, with a check of normality.

use serde::Serialize;
use sneakpath_stats::{ALPHA, Reported, ShapiroWilk, Summary, shapiro_wilk, summary};

use super::columns::Columns;
use super::findings::{Analysis, Findings};
use super::phrases::{ROW, figure, optional, p_value};
use super::table::Table;
use crate::document::Marks;
use crate::error::Result;
use crate::messages::listed;

/// Summaries of columns.
#[derive(Serialize)]
pub struct Described {
    unit: &'static str,
    n: usize,
    columns: Vec<DescribedColumn>,
}

#[derive(Serialize)]
struct DescribedColumn {
    value: String,
    groups: Vec<Group>,
}

/// The summary of one sample.
#[derive(Serialize)]
pub struct Group {
    #[serde(flatten)]
    figures: Summary,
    name: String,
    shapiro_wilk: Reported<ShapiroWilk>,
    /// Of the scores, where the figures are those of their logits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub untransformed: Option<Summary>,
}

/// Summarises `values`, by default every column of numbers, as a whole or for each group.
pub fn describe(
    table: &Table,
    values: &[String],
    group: Option<&str>,
) -> Result<Analysis<Described>> {
    let wanted = Vec::from_iter(values.iter().map(String::as_str).chain(group));
    let mut columns = Columns::of(table, &wanted)?;
    let group = group.map(|name| columns.find(name)).transpose()?;
    let mut chosen: Vec<_> = values.iter().map(|it| columns.find(it)).collect::<Result<_>>()?;
    if values.is_empty() {
        chosen.extend(columns.all().filter(|&it| Some(it) != group && columns.is_numeric(it)));
    }
    if chosen.is_empty() {
        let names = listed(&Vec::from_iter(columns.all().map(|column| column.name)));
        return Err(columns.error(format!("none of its columns holds numbers: {names}")));
    }
    let labels = group.map(|group| columns.labels(group)).transpose()?;
    let numbers: Vec<_> = chosen.iter().map(|&it| columns.numbers(it)).collect::<Result<_>>()?;

    let mut findings = Findings::new("Summary".into(), &columns.notes);
    let described = chosen.iter().zip(numbers).map(|(column, numbers)| {
        let (names, samples) = match &labels {
            Some(labels) => (labels.levels.clone(), labels.split(&numbers)),
            None => (vec!["all".into()], vec![numbers]),
        };
        let groups = summarise(&mut findings, column.name, &names, &samples);
        DescribedColumn { value: column.name.to_owned(), groups }
    });
    let result = Described { unit: ROW, n: columns.row_count(), columns: described.collect() };
    Ok(findings.finish(result))
}

/// A table, a box plot and a Q-Q plot of samples, of which none is empty.
pub fn summarise(
    findings: &mut Findings,
    value: &str,
    names: &[String],
    samples: &[Vec<f64>],
) -> Vec<Group> {
    let (mut rows, mut groups, mut not_normal) = (Vec::new(), Vec::new(), Vec::new());
    let mut untested = indexmap::IndexMap::<_, Vec<_>>::new();
    for (name, sample) in names.iter().zip(samples) {
        let (figures, normality) = (summary(sample).expect("it has a row"), shapiro_wilk(sample));
        let mut row = vec![name.clone(), figures.n.to_string()];
        row.extend([figures.min, figures.median, figures.mean, figures.max].map(figure));
        row.push(optional(figures.sd));
        match normality {
            Ok(test) => {
                row.extend([figure(test.w), p_value(test.p)]);
                not_normal.extend((test.p < ALPHA).then_some(name));
            }
            Err(cause) => untested.entry(cause.to_string()).or_default().push(name),
        }
        rows.push(row);
        let shapiro_wilk = Reported(normality);
        groups.push(Group { figures, name: name.clone(), shapiro_wilk, untransformed: None });
    }
    let heading = [value, "n", "min", "median", "mean", "max", "SD", "Shapiro-Wilk W", "p"];
    findings.table(&heading, rows);
    for (cause, names) in untested {
        findings.note(format!("Shapiro-Wilk is undefined for {} ({cause}).", listed(&names)));
    }
    if !not_normal.is_empty() {
        let names = listed(&not_normal);
        findings.note(format!(
            "For {names}, {value} does not look normal; rank tests do not assume it."
        ));
    }
    box_plot(findings, value, names, samples);
    findings.quantile_plot(value, names.iter().zip(samples).map(|(name, it)| (&name[..], &it[..])));
    groups
}

fn box_plot(findings: &mut Findings, value: &str, names: &[String], samples: &[Vec<f64>]) {
    let boxes = names.iter().cloned().zip(samples.iter().cloned()).collect();
    findings.plot(format!("Box plot of {value}"), ["", value], Marks::Boxes(boxes));
}
