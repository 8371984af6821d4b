//! Do two means differ?

use serde::Serialize;

use crate::describe::{differences, exceeds_rounding, mean, variation};
use crate::distribution::{t_critical, t_tail};
use crate::outcome::{Computed, Estimate, Tail, Undefined, require};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct TTest {
    pub t: f64,
    pub df: f64,
    pub p: f64,
    /// The first mean minus the second.
    pub difference: Estimate,
    /// The difference in units of the SD of the pairs' differences, or else of the pooled SD.
    pub cohens_d: f64,
}

/// A sample as a paper prints it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moments {
    pub n: usize,
    pub mean: f64,
    pub sd: f64,
}

impl Moments {
    pub fn of(values: &[f64]) -> Computed<Self> {
        let n = values.len();
        require(n >= 2, Undefined::TooFewObservations)?;
        Ok(Self { n, mean: mean(values), sd: (variation(values) / (n - 1) as f64).sqrt() })
    }

    fn df(self) -> f64 {
        (self.n - 1) as f64
    }

    fn variance_of_mean(self) -> f64 {
        self.sd.powi(2) / self.n as f64
    }
}

pub fn paired_t(first: &[f64], second: &[f64], tail: Tail) -> Computed<TTest> {
    require(first.len() == second.len(), Undefined::InvalidInput)?;
    let pairs = Moments::of(&differences(first, second))?;
    let varies = exceeds_rounding(pairs.sd.powi(2) * pairs.df(), &[first, second].concat());
    require(varies, Undefined::ZeroVariance)?;
    Ok(t_test(pairs.mean, pairs.variance_of_mean(), pairs.df(), pairs.sd, tail))
}

/// For independent samples, whose variances may differ.
pub fn welch_t(first: Moments, second: Moments, tail: Tail) -> Computed<TTest> {
    require(first.n.min(second.n) >= 2, Undefined::TooFewObservations)?;
    let sum = |part: &dyn Fn(Moments) -> f64| part(first) + part(second);
    let pooled = sum(&|it| it.df() * it.sd.powi(2)) / sum(&Moments::df);
    require(exceeds_rounding(pooled, &[first.mean, second.mean]), Undefined::ZeroVariance)?;
    let variance = sum(&Moments::variance_of_mean);
    let df = sum(&|it| (it.variance_of_mean() / variance).powi(2) / it.df()).recip();
    Ok(t_test(first.mean - second.mean, variance, df, pooled.sqrt(), tail))
}

fn t_test(difference: f64, variance: f64, df: f64, sd: f64, tail: Tail) -> TTest {
    let se = variance.sqrt();
    let t = difference / se;
    TTest {
        t,
        df,
        p: tail.p(t_tail(-t, df), t_tail(t, df)),
        difference: Estimate::around(difference, se * t_critical(tail.alpha(), df)).for_tail(tail),
        cohens_d: difference / sd,
    }
}
