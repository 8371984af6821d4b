//! From rows to the samples that a comparison tests: one value for each unit and group.

use serde::Serialize;
use sneakpath_model::counted;
use sneakpath_stats::{logit, summary};

use super::columns::{Column, Columns, Labels};
use super::phrases::figure;
use crate::error::Result;

/// Every pair of groups is tested.
const MAX_GROUPS: usize = 100;

pub fn groups(columns: &mut Columns<'_>, column: Column<'_>) -> Result<Labels> {
    let (labels, name) = (columns.labels(column)?, column.name);
    match &labels.levels[..] {
        [only] => {
            Err(columns.error(format!("`{name}` has only the group `{only}`; two are needed")))
        }
        levels if levels.len() > MAX_GROUPS => Err(columns.error(format!(
            "`{name}` has {}, past the limit of {MAX_GROUPS}",
            counted(levels.len(), "group")
        ))),
        _ => Ok(labels),
    }
}

/// Each group's value for each subject. Repeats, such as seeds, are not independent, so they count
/// once, by their mean.
pub fn by_subject(
    columns: &mut Columns<'_>,
    subject: Column<'_>,
    groups: &Labels,
    values: &[f64],
) -> Result<Vec<Vec<f64>>> {
    let subjects = columns.labels(subject)?;
    let mut rows = vec![Vec::new(); subjects.levels.len()];
    subjects.codes.iter().enumerate().for_each(|(row, &code)| rows[code].push(row));
    let (mut samples, mut most) = (vec![Vec::new(); groups.levels.len()], 1);
    for (name, rows) in subjects.levels.iter().zip(rows) {
        for (code, group) in groups.levels.iter().enumerate() {
            let own = rows.iter().filter(|&&row| groups.codes[row] == code);
            let cell = summary(&Vec::from_iter(own.map(|&row| values[row]))).ok_or_else(|| {
                columns.error_at(rows[0], format!(
                    "{} `{name}` has no row for `{group}`; a paired comparison needs every group \
                     on every subject",
                    subject.name
                ))
            })?;
            samples[code].push(cell.mean);
            most = most.max(cell.n);
        }
    }
    if most > 1 {
        let name = subject.name;
        columns
            .notes
            .push(format!("Up to {most} rows of one {name} and group are averaged first."));
    }
    Ok(samples)
}

/// What stands for a full score: 1 among shares, 100 among percentages.
pub fn full_score(columns: &Columns<'_>, column: Column<'_>, values: &[f64]) -> Result<f64> {
    let above_one = values.iter().position(|&it| it > 1.0);
    let fractions = values.iter().filter(|&&it| it > 0.0 && it < 1.0).count();
    // A few values above 1 among many fractions are mistakes, and no sign of percentages.
    let is_shares =
        above_one.is_none() || columns.has_percent_signs(column) || 2 * fractions > values.len();
    let (full, scale) = if is_shares { (1.0, "shares, 0 to 1") } else { (100.0, "0 to 100") };
    match values.iter().position(|it| !(0.0..=full).contains(it)) {
        Some(row) => Err(columns.error_at(
            row,
            format!(
                "`{}` is {}, but the logit needs scores, and these seem to be {scale}",
                column.name, values[row]
            ),
        )),
        None => Ok(full),
    }
}

/// How scores were turned into logits.
#[derive(Serialize)]
pub struct LogitScale {
    full_score: f64,
    /// The scores of exactly none or all, which have no logit.
    adjusted: usize,
    /// The share by which those were moved inwards.
    adjustment: f64,
}

/// The logits of scores from 0 to `full`, and how they were made.
pub fn logits(
    samples: &[Vec<f64>],
    full: f64,
    notes: &mut Vec<String>,
) -> (Vec<Vec<f64>>, LogitScale) {
    let share = |score: &f64| (score / full).clamp(0.0, 1.0);
    let logit = logit(&Vec::from_iter(samples.iter().flatten().map(share)));
    let logit = logit.expect("the shares are within range");
    if logit.adjusted > 0 {
        notes.push(format!(
            "A score of exactly 0 or 100% has no logit, so {} moved inwards by {} percentage \
             points. The t-tests and the ANOVA depend on that choice.",
            counted(logit.adjusted, "such score")
                + if logit.adjusted == 1 { " is" } else { " are" },
            figure(100.0 * logit.adjustment)
        ));
    }
    let of_sample = |sample: &Vec<f64>| sample.iter().map(|it| logit.of(share(it))).collect();
    let scale =
        LogitScale { full_score: full, adjusted: logit.adjusted, adjustment: logit.adjustment };
    (samples.iter().map(of_sample).collect(), scale)
}
