//! Samples in figures and pictures, with a check of normality.

use serde_json::{Value, json};
use sneakpath_stats::{ALPHA, Reported, shapiro_wilk, summary};

use super::columns::Columns;
use super::findings::{Analysis, Findings};
use super::phrases::{figure, optional, p_value};
use super::table::Table;
use crate::document::Marks;
use crate::error::Result;
use crate::messages::listed;

/// Summarises `values`, by default every column of numbers, as a whole or for each group.
pub fn describe(table: &Table, values: &[String], group: Option<&str>) -> Result<Analysis> {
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
        json!({ "value": column.name, "groups": summarise(&mut findings, column.name, &names, &samples) })
    });
    let json =
        json!({ "unit": "row", "n": columns.row_count(), "columns": Vec::from_iter(described) });
    Ok(findings.finish(json))
}

/// A table, a box plot and a Q-Q plot of samples, of which none is empty.
pub fn summarise(
    findings: &mut Findings,
    value: &str,
    names: &[String],
    samples: &[Vec<f64>],
) -> Vec<Value> {
    let (mut rows, mut records, mut not_normal) = (Vec::new(), Vec::new(), Vec::new());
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
        let mut record = json!(figures);
        record["name"] = json!(name);
        record["shapiro_wilk"] = json!(Reported(&normality));
        records.push(record);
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
    records
}

fn box_plot(findings: &mut Findings, value: &str, names: &[String], samples: &[Vec<f64>]) {
    let boxes = names.iter().cloned().zip(samples.iter().cloned()).collect();
    findings.plot(format!("Box plot of {value}"), ["", value], Marks::Boxes(boxes));
}
