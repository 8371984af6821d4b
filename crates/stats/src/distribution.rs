//! Tails and quantiles. Each tail is computed directly, never as one minus the rest, so a tiny
//! p-value keeps its digits.

use std::f64::consts::SQRT_2;

use statrs::function::beta::beta_reg;
use statrs::function::erf::{erfc, erfc_inv};
use statrs::function::gamma::{gamma_ur, ln_gamma};

use crate::outcome::{ALPHA, Estimate};

pub fn normal_tail(z: f64) -> f64 {
    erfc(z / SQRT_2) / 2.0
}

/// The value that has `tail` above it.
pub fn normal_critical(tail: f64) -> f64 {
    SQRT_2 * erfc_inv(2.0 * tail)
}

pub fn t_tail(t: f64, df: f64) -> f64 {
    let beyond = f_tail(t * t, 1.0, df) / 2.0;
    if t > 0.0 { beyond } else { 1.0 - beyond }
}

/// The value that has `tail`, less than a half, above it.
pub fn t_critical(tail: f64, df: f64) -> f64 {
    falls_to(tail, |t| t_tail(t, df))
}

/// The p-value of an F statistic.
pub fn f_tail(f: f64, df: f64, error_df: f64) -> f64 {
    beta_reg(error_df / 2.0, df / 2.0, error_df / (error_df + df * f))
}

pub fn chi_squared_tail(statistic: f64, df: f64) -> f64 {
    if statistic > 0.0 { gamma_ur(df / 2.0, statistic / 2.0) } else { 1.0 }
}

/// A share of variance explained, with the interval that inverting the noncentral F gives.
pub fn variance_share(share: f64, df: f64, error_df: f64) -> Estimate {
    if share >= 1.0 - 1e-12 || error_df <= 0.0 {
        return Estimate::unbounded(share.min(1.0));
    }
    let limit = |level: f64| {
        let noncentrality = falls_to(level, |it| noncentral_beta(share, df, error_df, it));
        Some(noncentrality / (noncentrality + error_df))
    };
    Estimate { estimate: share, low: limit(1.0 - ALPHA / 2.0), high: limit(ALPHA / 2.0) }
}

/// The chance of explaining at most `share`: a Poisson mixture of beta distributions.
fn noncentral_beta(share: f64, df: f64, error_df: f64, noncentrality: f64) -> f64 {
    let mean = noncentrality / 2.0;
    if mean == 0.0 {
        return beta_reg(df / 2.0, error_df / 2.0, share);
    }
    if mean > 1e8 {
        // The log-gammas below would cancel, and the explained sum is as good as constant.
        return chi_squared_tail((noncentrality + df) * (1.0 - share) / share, error_df);
    }
    // The terms are smooth on the scale of the spread, so a few in each spread give the same sum.
    let spread = mean.sqrt();
    let stride = (spread / 4.0).floor().max(1.0);
    let mut count = (mean - 9.0 * spread).floor().max(0.0);
    let (mut sum, mut total) = (0.0, 0.0);
    while count < mean + 9.0 * spread + 20.0 {
        let weight = (count * mean.ln() - mean - ln_gamma(count + 1.0)).exp();
        sum += weight * beta_reg(df / 2.0 + count, error_df / 2.0, share);
        total += weight;
        count += stride;
    }
    sum / total
}

/// Where a function that decreases from zero onwards reaches `level`; zero if it starts below.
fn falls_to(level: f64, function: impl Fn(f64) -> f64) -> f64 {
    if function(0.0) <= level {
        return 0.0;
    }
    let (mut low, mut high) = (0.0, 1.0);
    while function(high) > level {
        (low, high) = (high, 2.0 * high);
    }
    for _ in 0..50 {
        let middle = (low + high) / 2.0;
        if function(middle) > level { low = middle } else { high = middle }
    }
    high
}
