//! Figures of one sample.

use serde::Serialize;

/// The size, quartiles, mean and spread of a sample.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Summary {
    pub n: usize,
    pub min: f64,
    pub q1: f64,
    pub median: f64,
    pub mean: f64,
    pub q3: f64,
    pub max: f64,
    /// With n - 1 in the denominator, so a single value has none.
    pub sd: Option<f64>,
}

/// Quartiles are interpolated as in R and NumPy. The order of the values changes no bit.
pub fn summary(values: &[f64]) -> Option<Summary> {
    let values = sorted(values);
    let (n, &min, &max) = (values.len(), values.first()?, values.last()?);
    let [q1, median, q3] = [0.25, 0.5, 0.75].map(|share| {
        let place = (n - 1) as f64 * share;
        let (below, above) = (values[place.floor() as usize], values[place.ceil() as usize]);
        below + place.fract() * (above - below)
    });
    let sd = (n > 1).then(|| (variation(&values) / (n - 1) as f64).sqrt());
    Some(Summary { n, min, q1, median, mean: mean(&values), q3, max, sd })
}

pub(crate) fn sorted(values: &[f64]) -> Vec<f64> {
    let mut values = values.to_vec();
    values.sort_by(f64::total_cmp);
    values
}

/// The second pass takes out the rounding of the first, so equal values have themselves as mean.
pub(crate) fn mean(values: &[f64]) -> f64 {
    let n = values.len() as f64;
    let rough = values.iter().sum::<f64>() / n;
    rough + values.iter().map(|value| value - rough).sum::<f64>() / n
}

pub(crate) fn centred(values: &[f64]) -> Vec<f64> {
    let mean = mean(values);
    values.iter().map(|value| value - mean).collect()
}

pub(crate) fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

pub(crate) fn squares(values: &[f64]) -> f64 {
    dot(values, values)
}

/// The sum of squares about the mean.
pub(crate) fn variation(values: &[f64]) -> f64 {
    squares(&centred(values))
}

pub(crate) fn differences(first: &[f64], second: &[f64]) -> Vec<f64> {
    first.iter().zip(second).map(|(first, second)| first - second).collect()
}

/// Whether a sum of squares is more than the rounding of the data that it was computed from.
/// Else 0.3 - 0.2 and 0.2 - 0.1 would give a t of 10^15.
pub(crate) fn exceeds_rounding(sum_of_squares: f64, data: &[f64]) -> bool {
    sum_of_squares > (1e-26 * squares(data)).max(1e-200)
}

pub(crate) fn varies(values: &[f64]) -> bool {
    exceeds_rounding(variation(values), values)
}
