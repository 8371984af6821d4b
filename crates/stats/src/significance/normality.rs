//! Does a sample look normal?

use std::f64::consts::{FRAC_1_SQRT_2, PI};

use serde::Serialize;

use crate::describe::{centred, dot, sorted, squares, varies};
use crate::distribution::{normal_critical, normal_tail};
use crate::outcome::{Computed, Undefined, require};

/// Royston fitted his approximation up to here.
const MAX_OBSERVATIONS: usize = 5000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ShapiroWilk {
    /// The squared correlation with a normal sample, and so its own effect size.
    pub w: f64,
    pub p: f64,
}

/// After Royston, "Approximating the Shapiro-Wilk W-test for non-normality" (1992).
pub fn shapiro_wilk(values: &[f64]) -> Computed<ShapiroWilk> {
    require(values.len() >= 3, Undefined::TooFewObservations)?;
    require(values.len() <= MAX_OBSERVATIONS, Undefined::TooManyObservations)?;
    require(varies(values), Undefined::ZeroVariance)?;
    let values = centred(&sorted(values));
    let w = (dot(&weights(values.len()), &values).powi(2) / squares(&values)).min(1.0);
    Ok(ShapiroWilk { w, p: if w < 1.0 { p_value(w, values.len()) } else { 1.0 } })
}

/// The points of a Q-Q plot: a normal quantile, and the standardised value at it.
pub fn normal_quantiles(values: &[f64]) -> Computed<Vec<[f64; 2]>> {
    require(values.len() >= 2, Undefined::TooFewObservations)?;
    require(varies(values), Undefined::ZeroVariance)?;
    let values = centred(&sorted(values));
    let sd = (squares(&values) / (values.len() - 1) as f64).sqrt();
    let scores = normal_scores(values.len());
    Ok(scores.into_iter().zip(values).map(|(score, value)| [score, value / sd]).collect())
}

/// Blom's approximation to the expected order statistics.
fn normal_scores(n: usize) -> Vec<f64> {
    (1..=n).map(|rank| -normal_critical((rank as f64 - 0.375) / (n as f64 + 0.25))).collect()
}

fn weights(n: usize) -> Vec<f64> {
    const CORRECTIONS: [[f64; 6]; 2] = [
        [0.0, 0.221157, -0.147981, -2.071190, 4.434685, -2.706056],
        [0.0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633],
    ];
    if n == 3 {
        return vec![-FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2];
    }
    let mut weights = normal_scores(n);
    let length = squares(&weights).sqrt();
    let ends = if n > 5 { 2 } else { 1 };
    for (end, correction) in CORRECTIONS.iter().enumerate().take(ends) {
        weights[end] = weights[end] / length - polynomial(correction, (n as f64).sqrt().recip());
        weights[n - 1 - end] = -weights[end];
    }
    let left_over = 1.0 - 2.0 * squares(&weights[..ends]);
    let middle = &mut weights[ends..n - ends];
    let scale = (left_over / squares(middle)).sqrt();
    middle.iter_mut().for_each(|weight| *weight *= scale);
    weights
}

fn p_value(w: f64, count: usize) -> f64 {
    let (n, shortfall) = (count as f64, (1.0 - w).ln());
    let (normalised, mean, log_sd) = match count {
        // W is least, and p zero, where two of the three are tied.
        3 if w < 0.75 + 1e-12 => return 0.0,
        3 => return 1.0 - 6.0 / PI * w.sqrt().acos(),
        4..=11 => (
            -(polynomial(&[-2.273, 0.459], n) - shortfall).ln(),
            polynomial(&[0.5440, -0.39978, 0.025054, -0.0006714], n),
            polynomial(&[1.3822, -0.77857, 0.062767, -0.0020322], n),
        ),
        _ => (
            shortfall,
            polynomial(&[-1.5861, -0.31082, -0.083751, 0.0038915], n.ln()),
            polynomial(&[-0.4803, -0.082676, 0.0030302], n.ln()),
        ),
    };
    normal_tail((normalised - mean) / log_sd.exp())
}

/// The constant comes first.
fn polynomial(coefficients: &[f64], x: f64) -> f64 {
    coefficients.iter().rev().fold(0.0, |sum, coefficient| sum * x + coefficient)
}
