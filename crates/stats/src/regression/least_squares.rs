//! Linear regression, and the analysis of variance that rests on it.

use serde::Serialize;

use super::anova::{FTest, Split};
use super::design::{Column, Design};
use super::qr::Qr;
use crate::describe::{exceeds_rounding, squares, variation, varies};
use crate::distribution::{f_tail, t_critical};
use crate::outcome::{ALPHA, Coefficient, Computed, Undefined, Wald, reported, require};

/// A linear model, fitted.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LeastSquares {
    pub coefficients: Vec<Coefficient>,
    pub r_squared: f64,
    pub adjusted_r_squared: Option<f64>,
    pub residual_df: usize,
    pub residual_sd: Option<f64>,
    /// All terms together against the intercept alone.
    #[serde(serialize_with = "reported")]
    pub overall: Computed<FTest>,
    #[serde(skip)]
    pub residuals: Vec<f64>,
}

/// What each term explains, after those before it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct AnovaTable {
    pub terms: Vec<AnovaRow>,
    pub residual_sum_of_squares: f64,
    pub residual_df: usize,
    #[serde(skip)]
    pub residuals: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct AnovaRow {
    pub term: String,
    pub sum_of_squares: f64,
    pub df: usize,
    #[serde(serialize_with = "reported")]
    pub test: Computed<FTest>,
}

pub(crate) struct Projection {
    columns: Vec<Column>,
    qr: Qr,
    /// The response's coordinate along each kept column, once the earlier ones are taken out.
    effects: Vec<f64>,
    pub residuals: Vec<f64>,
    /// The residual sum of squares, where there is one to test against.
    error: Computed<f64>,
}

impl Projection {
    pub fn new(design: &Design<'_>, response: &[f64]) -> Computed<Self> {
        let columns = design.columns();
        require(columns[0].values.len() == response.len(), Undefined::InvalidInput)?;
        require(response.len() >= 2, Undefined::TooFewObservations)?;
        require(varies(response), Undefined::ZeroVariance)?;
        let qr = Qr::new(&columns);
        let (effects, mut residuals) = qr.project(response);
        let error = squares(&residuals);
        let error = require(response.len() > qr.kept.len(), Undefined::NoResidualFreedom)
            .and(require(exceeds_rounding(error, response), Undefined::PerfectFit))
            .map(|()| error);
        if error.is_err() {
            residuals.fill(0.0);
        }
        Ok(Self { columns, qr, effects, residuals, error })
    }

    pub fn residual_df(&self) -> usize {
        self.residuals.len() - self.qr.kept.len()
    }

    pub fn test(&self, effect: f64, df: usize) -> Computed<FTest> {
        require(df > 0, Undefined::Collinear)?;
        let error_df = self.residual_df() as f64;
        Ok(Split { effect, df: df as f64, error: self.error?, error_df }.test())
    }
}

/// Fits a linear model by ordinary least squares.
pub fn least_squares(design: &Design<'_>, response: &[f64]) -> Computed<LeastSquares> {
    let fit = Projection::new(design, response)?;
    let (residual_df, df) = (fit.residual_df(), fit.residual_df() as f64);
    let spread = fit.error.map(|error| ((error / df).sqrt(), t_critical(ALPHA / 2.0, df)));
    let mut coefficients = Vec::from_iter(fit.columns.iter().map(Coefficient::collinear));
    let estimates = fit.qr.solve(fit.effects.clone()).into_iter().zip(fit.qr.unit_errors());
    for (&index, (estimate, unit_error)) in fit.qr.kept.iter().zip(estimates) {
        coefficients[index].estimate = Some(estimate);
        coefficients[index].test = spread.map(|(sd, critical)| {
            Wald::new(estimate, sd * unit_error, critical, |t| f_tail(t * t, 1.0, df))
        });
    }
    let explained = &fit.effects[1..];
    let unexplained = (squares(&fit.residuals) / variation(response)).min(1.0);
    Ok(LeastSquares {
        coefficients,
        r_squared: 1.0 - unexplained,
        adjusted_r_squared: (residual_df > 0)
            .then(|| 1.0 - unexplained * (response.len() - 1) as f64 / df),
        residual_df,
        residual_sd: (residual_df > 0).then(|| spread.map_or(0.0, |(sd, _)| sd)),
        overall: require(!explained.is_empty(), Undefined::NoTerms)
            .and_then(|()| fit.test(squares(explained), explained.len())),
        residuals: fit.residuals,
    })
}

/// Each term is credited with what the terms before it left unexplained (type I sums of squares).
pub fn sequential_anova(design: &Design<'_>, response: &[f64]) -> Computed<AnovaTable> {
    let fit = Projection::new(design, response)?;
    let row = |(index, term)| {
        let effects = fit.qr.kept.iter().zip(&fit.effects);
        let own = effects.filter(|&(&column, _)| fit.columns[column].term == Some(index));
        let (sum_of_squares, df) = own.fold((0.0, 0), |(sum, df), (_, it)| (sum + it * it, df + 1));
        AnovaRow { term, sum_of_squares, df, test: fit.test(sum_of_squares, df) }
    };
    Ok(AnovaTable {
        terms: design.term_names().into_iter().enumerate().map(row).collect(),
        residual_sum_of_squares: squares(&fit.residuals),
        residual_df: fit.residual_df(),
        residuals: fit.residuals,
    })
}

impl Coefficient {
    pub(crate) fn collinear(column: &Column) -> Self {
        Self { name: column.name.clone(), estimate: None, test: Err(Undefined::Collinear) }
    }
}

impl Wald {
    pub(crate) fn new(estimate: f64, se: f64, critical: f64, p: impl Fn(f64) -> f64) -> Self {
        let statistic = estimate / se;
        let (low, high) = (estimate - critical * se, estimate + critical * se);
        Self { se, statistic, p: p(statistic), low, high, odds_ratio: None }
    }
}
