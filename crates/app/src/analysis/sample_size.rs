//! How many rows does a logistic regression need, to judge by a pilot?

use serde::Serialize;
use sneakpath_stats::{PowerGoal, Requirement, sample_sizes};

use super::findings::{Analysis, Findings};
use super::model::Model;
use super::phrases::{ROW, figure, rows_as_units};
use super::table::Table;
use crate::error::{Error, Result};

/// The rows that each term of a logistic regression needs.
#[derive(Serialize)]
pub struct SampleSize {
    response: String,
    unit: &'static str,
    pilot_n: usize,
    goal: PowerGoal,
    terms: Vec<Requirement>,
    /// The most that any term needs.
    sample_size: Option<u64>,
}

pub fn sample_size(
    table: &Table,
    response: &str,
    terms: &[String],
    goal: &PowerGoal,
) -> Result<Analysis<SampleSize>> {
    let &PowerGoal { alpha, power, effect } = goal;
    let ranges = [
        ((1e-12..=0.5).contains(&alpha), "alpha must be above 0 and at most 0.5"),
        ((0.5..1.0).contains(&power), "the power must be at least 0.5 and below 1"),
        (effect > 0.0 && effect.is_finite(), "the effect must be above 0"),
    ];
    if let Some((_, complaint)) = ranges.into_iter().find(|(holds, _)| !holds) {
        return Err(Error::Input(complaint.into()));
    }
    let model = Model::read(table, response, terms)?;
    let (outcomes, response) = (model.columns.outcomes(model.response)?, model.response.name);
    let requirements = sample_sizes(&model.design()?, &outcomes, *goal);

    let mut findings = Findings::new(format!("Sample size for {response}"), &model.columns.notes);
    findings.say(rows_as_units(outcomes.len()));
    let rows = requirements.iter().map(|Requirement { name, dichotomous, need }| {
        let sized_for =
            if *dichotomous { "the pilot's difference".into() } else { format!("{effect} per SD") };
        let figures =
            need.iter().flat_map(|it| [figure(it.alone), figure(it.r_squared), it.n.to_string()]);
        [name.clone(), sized_for].into_iter().chain(figures).collect()
    });
    findings.table(&["term", "effect", "n alone", "R squared", "n"], rows);
    let sized =
        Vec::from_iter(requirements.iter().filter_map(|Requirement { name, need, .. }| {
            Some((findings.defined(&format!("The size for {name}"), need)?.n, name))
        }));
    let largest = sized.iter().max();
    if let Some((n, name)) = largest {
        let scope = if sized.len() < requirements.len() {
            "each term that has a size"
        } else {
            "every term"
        };
        findings.say(format!(
            "By Hsieh's formulas, {n} rows give {scope} a power of {power} at alpha {alpha}; {name} needs the most."
        ));
    }
    if requirements.iter().any(|it| it.dichotomous && it.need.is_ok()) {
        findings.note(
            "A term with two values is sized for the difference in the pilot, which may be chance: \
             a small one asks for very many rows.",
        );
    }
    let sample_size = largest.map(|&(n, _)| n);
    Ok(findings.finish(SampleSize {
        response: response.to_owned(),
        unit: ROW,
        pilot_n: outcomes.len(),
        goal: *goal,
        terms: requirements,
        sample_size,
    }))
}
