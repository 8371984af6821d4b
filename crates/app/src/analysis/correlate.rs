//! Do two columns rise together?

use serde::Serialize;
use sneakpath_stats::{ALPHA, Correlation, Reported, pearson, spearman};

use super::columns::Columns;
use super::findings::{Analysis, Findings};
use super::phrases::{ROW, method, p_is, rows_as_units, with_interval};
use super::table::Table;
use crate::document::Marks;
use crate::error::Result;

/// How two columns go together, linearly and in rank.
#[derive(Serialize)]
pub struct Correlated {
    x: String,
    y: String,
    unit: &'static str,
    n: usize,
    pearson: Reported<Correlation>,
    spearman: Reported<Correlation>,
}

pub fn correlate(table: &Table, x: &str, y: &str) -> Result<Analysis<Correlated>> {
    let mut columns = Columns::of(table, &[x, y])?;
    let (x, y) = (columns.find(x)?, columns.find(y)?);
    let (xs, ys) = (columns.numbers(x)?, columns.numbers(y)?);
    let (x, y) = (x.name, y.name);
    let mut findings = Findings::new(format!("{y} against {x}"), &columns.notes);
    findings.say(rows_as_units(xs.len()));
    let (linear, ranked) = (pearson(&xs, &ys), spearman(&xs, &ys));
    for (name, how, outcome) in
        [("Pearson's r", "linearly", &linear), ("Spearman's rho", "in rank", &ranked)]
    {
        let Some(test) = findings.defined(name, outcome) else { continue };
        let verb = match (test.p < ALPHA, test.r.estimate > 0.0) {
            (true, true) => "rises",
            (true, false) => "falls",
            (false, _) => "is not shown to change",
        };
        let (r, p, method) = (with_interval(test.r), p_is("p", test.p), method(test.method));
        findings.say(format!("As {x} rises, {y} {verb} {how} ({name} = {r}; {p}, {method})."));
    }
    let points = xs.iter().zip(&ys).map(|(&x, &y)| [x, y]).collect();
    findings.plot(format!("{y} against {x}"), [x, y], Marks::Points(vec![(y.into(), points)]));
    Ok(findings.finish(Correlated {
        x: x.to_owned(),
        y: y.to_owned(),
        unit: ROW,
        n: xs.len(),
        pearson: Reported(linear),
        spearman: Reported(ranked),
    }))
}
