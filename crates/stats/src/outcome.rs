//! What the results of all procedures are made of.

use std::fmt;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

/// The level of every test, and one minus that of every interval.
pub const ALPHA: f64 = 0.05;

/// The square of a product of three such numbers is still far from overflow.
pub const LARGEST: f64 = 1e30;

/// A result, or why the data allow none.
pub type Computed<T> = Result<T, Undefined>;

/// Why the data do not allow a procedure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Undefined {
    TooFewObservations,
    TooManyObservations,
    ZeroVariance,
    AllTied,
    SingularCovariance,
    NoResidualFreedom,
    PerfectFit,
    Collinear,
    OneOutcome,
    PerfectSeparation,
    QuasiSeparation,
    NoConvergence,
    TooFewRiskGroups,
    NoTerms,
    NoEffect,
    InvalidInput,
}

impl fmt::Display for Undefined {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::TooFewObservations => "too few observations",
            Self::TooManyObservations => "too many observations for its approximation",
            Self::ZeroVariance => "zero variance: the values, or their differences, do not vary",
            Self::AllTied => "all values are tied, so there is nothing to rank",
            Self::SingularCovariance => {
                "singular covariance: there are fewer subjects than groups, or groups move in step"
            }
            Self::NoResidualFreedom => "no degrees of freedom are left to estimate the error",
            Self::PerfectFit => "perfect fit: the residuals have zero variance",
            Self::Collinear => "collinear: it is constant, or follows from other terms",
            Self::OneOutcome => "zero variance: every outcome is the same",
            Self::PerfectSeparation => {
                "perfect separation: the terms predict every outcome, so no finite estimate exists"
            }
            Self::QuasiSeparation => {
                "quasi-perfect separation: the terms predict some outcomes without fail, so no \
                 finite estimate exists"
            }
            Self::NoConvergence => "the fit does not converge",
            Self::TooFewRiskGroups => "the fitted probabilities form fewer than three groups",
            Self::NoTerms => "the model has only an intercept",
            Self::NoEffect => "the pilot shows no difference, so no sample would be large enough",
            Self::InvalidInput => "the input has unequal lengths, or a number out of range",
        })
    }
}

impl std::error::Error for Undefined {}

pub(crate) fn require(holds: bool, otherwise: Undefined) -> Computed<()> {
    if holds { Ok(()) } else { Err(otherwise) }
}

/// Serialises as the result itself, or as `{undefined, explanation}`.
pub struct Reported<T>(pub Computed<T>);

impl<T: Serialize> Serialize for Reported<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        reported(&self.0, serializer)
    }
}

pub(crate) fn reported<T: Serialize, S: Serializer>(
    outcome: &Computed<T>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match outcome {
        Ok(result) => result.serialize(serializer),
        Err(cause) => {
            let mut map = serializer.serialize_map(Some(2))?;
            map.serialize_entry("undefined", cause)?;
            map.serialize_entry("explanation", &cause.to_string())?;
            map.end()
        }
    }
}

/// A value with its 95% interval. A limit is missing where the data, or a one-tailed test, set none.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub estimate: f64,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

impl Estimate {
    pub(crate) fn around(estimate: f64, margin: f64) -> Self {
        Self { estimate, low: Some(estimate - margin), high: Some(estimate + margin) }
    }

    pub(crate) fn unbounded(estimate: f64) -> Self {
        Self { estimate, low: None, high: None }
    }

    /// `change` must be increasing.
    pub(crate) fn map(self, change: impl Fn(f64) -> f64) -> Self {
        let limit = |limit: Option<f64>| limit.map(&change).filter(|limit| limit.is_finite());
        Self { estimate: change(self.estimate), low: limit(self.low), high: limit(self.high) }
    }

    pub(crate) fn for_tail(self, tail: Tail) -> Self {
        Self { high: self.high.filter(|_| tail == Tail::Both), ..self }
    }
}

/// The alternative to "no difference".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tail {
    Both,
    /// The first sample is greater.
    Greater,
}

impl Tail {
    /// The probability that an interval leaves beyond one limit.
    pub(crate) fn alpha(self) -> f64 {
        match self {
            Self::Both => ALPHA / 2.0,
            Self::Greater => ALPHA,
        }
    }

    /// From the chances of a statistic at most, and at least, as large as the one seen.
    pub(crate) fn p(self, at_most: f64, at_least: f64) -> f64 {
        match self {
            Self::Both => (2.0 * at_most.min(at_least)).min(1.0),
            Self::Greater => at_least,
        }
    }
}

/// Where a p-value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    Exact,
    /// Exact too, but given the ties in the data.
    Permutation,
    Normal,
    StudentT,
    ChiSquared,
}

/// One column of a regression.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Coefficient {
    pub name: String,
    /// Missing where the column is collinear or separates the outcomes.
    pub estimate: Option<f64>,
    #[serde(flatten, serialize_with = "reported")]
    pub test: Computed<Wald>,
}

/// A coefficient against zero, and its interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Wald {
    pub se: f64,
    /// t for least squares, z for a logistic regression.
    pub statistic: f64,
    pub p: f64,
    pub low: f64,
    pub high: f64,
    /// For a logistic regression, unless it overflows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub odds_ratio: Option<Estimate>,
}
