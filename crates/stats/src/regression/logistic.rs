//! Logistic regression: odds ratios, and how well the model fits.

use serde::Serialize;

use super::design::Design;
use super::newton::{maximise, probability};
use crate::describe::sorted;
use crate::distribution::{chi_squared_tail, normal_critical};
use crate::outcome::{ALPHA, Coefficient, Computed, Estimate, Undefined, Wald, reported, require};

/// Under separation, a coefficient that runs off leaves log-odds uncertain by a million or so.
const RUNAWAY_ERROR: f64 = 1e4;

/// A logistic model, fitted and tested.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Logistic {
    pub coefficients: Vec<Coefficient>,
    /// Deviances and likelihood ratios are then those of the limit.
    pub separation: Option<Undefined>,
    pub deviance: f64,
    pub null_deviance: f64,
    pub residual_df: usize,
    pub aic: f64,
    pub mcfadden_r_squared: f64,
    /// The likelihood ratio of all terms together against the intercept alone.
    #[serde(serialize_with = "reported")]
    pub overall: Computed<ChiSquared>,
    #[serde(serialize_with = "reported")]
    pub hosmer_lemeshow: Computed<ChiSquared>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ChiSquared {
    pub statistic: f64,
    pub df: usize,
    pub p: f64,
}

impl ChiSquared {
    pub(crate) fn new(statistic: f64, df: usize) -> Computed<Self> {
        require(df > 0, Undefined::Collinear)?;
        Ok(Self { statistic: statistic.max(0.0), df, p: chi_squared_tail(statistic, df as f64) })
    }
}

/// Fits the log-odds of an outcome by maximum likelihood.
pub fn logistic_regression(design: &Design<'_>, outcomes: &[bool]) -> Computed<Logistic> {
    let (columns, weights) = (design.columns(), vec![1.0; outcomes.len()]);
    let fit = maximise(&columns, outcomes, &weights, 0.0)?;
    let null_deviance = maximise(&columns[..1], outcomes, &weights, 0.0)?.deviance;

    let mut coefficients = Vec::from_iter(columns.iter().map(Coefficient::collinear));
    for ((&index, &estimate), &se) in fit.kept.iter().zip(&fit.coefficients).zip(&fit.errors) {
        let reach = columns[index].values.iter().fold(0.0, |most, it| it.abs().max(most));
        let test = match fit.separation {
            Some(cause @ Undefined::PerfectSeparation) => Err(cause),
            Some(cause) if se * reach > RUNAWAY_ERROR => Err(cause),
            _ => require(se.is_finite(), Undefined::Collinear).map(|()| wald(estimate, se)),
        };
        coefficients[index].estimate = test.is_ok().then_some(estimate);
        coefficients[index].test = test;
    }
    let is_perfect = fit.separation == Some(Undefined::PerfectSeparation);
    let (deviance, rank) = (if is_perfect { 0.0 } else { fit.deviance }, fit.kept.len());
    Ok(Logistic {
        coefficients,
        separation: fit.separation,
        deviance,
        null_deviance,
        residual_df: outcomes.len() - rank,
        aic: deviance + 2.0 * rank as f64,
        mcfadden_r_squared: (1.0 - deviance / null_deviance).max(0.0),
        overall: require(rank > 1, Undefined::NoTerms)
            .and(ChiSquared::new(null_deviance - deviance, rank - 1)),
        hosmer_lemeshow: fit
            .separation
            .map_or_else(|| hosmer_lemeshow(&fit.log_odds, outcomes), Err),
    })
}

fn wald(estimate: f64, se: f64) -> Wald {
    let critical = normal_critical(ALPHA / 2.0);
    let odds_ratio = Estimate::around(estimate, critical * se).map(f64::exp);
    Wald {
        odds_ratio: odds_ratio.estimate.is_normal().then_some(odds_ratio),
        ..Wald::new(estimate, se, critical, |z| chi_squared_tail(z * z, 1.0))
    }
}

/// Groups the rows by deciles of risk. Rows of equal risk stay together, so there may be fewer.
fn hosmer_lemeshow(log_odds: &[f64], outcomes: &[bool]) -> Computed<ChiSquared> {
    const GROUPS: usize = 10;
    let ordered = sorted(log_odds);
    let cuts = Vec::from_iter((1..GROUPS).map(|it| ordered[(ordered.len() - 1) * it / GROUPS]));
    // For each group and outcome, the observed and the expected count.
    let mut cells = [[(0.0, 0.0); 2]; GROUPS];
    for (&log_odds, &outcome) in log_odds.iter().zip(outcomes) {
        let group = &mut cells[cuts.partition_point(|&cut| cut + 1e-9 < log_odds)];
        group[usize::from(outcome)].0 += 1.0;
        group[0].1 += probability(-log_odds);
        group[1].1 += probability(log_odds);
    }
    let groups = cells.iter().filter(|[no, yes]| no.0 + yes.0 > 0.0).count();
    require(groups >= 3, Undefined::TooFewRiskGroups)?;
    let expected = cells.iter().flatten().filter(|(_, expected)| *expected > 1e-200);
    let parts = expected.map(|&(seen, expected): &(f64, f64)| (seen - expected).powi(2) / expected);
    ChiSquared::new(parts.sum(), groups - 2)
}
