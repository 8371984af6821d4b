//! Do two variables rise together?

use serde::Serialize;
use statrs::function::factorial::ln_factorial;

use crate::describe::{centred, dot, squares, varies};
use crate::distribution::{f_tail, normal_critical};
use crate::outcome::{ALPHA, Computed, Estimate, Method, Undefined, require};
use crate::ranks::Ranks;

/// A coefficient, and its test against zero.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Correlation {
    /// The interval is Fisher's. Three points, or a perfect correlation, have none.
    #[serde(flatten)]
    pub r: Estimate,
    pub p: f64,
    pub method: Method,
}

/// The linear correlation of paired values.
pub fn pearson(x: &[f64], y: &[f64]) -> Computed<Correlation> {
    Ok(tested(coefficient(x, y)?, x.len(), 1.0))
}

/// The correlation of their ranks.
pub fn spearman(x: &[f64], y: &[f64]) -> Computed<Correlation> {
    let (x, y) = (Ranks::new(x), Ranks::new(y));
    let rho = coefficient(&x.of, &y.of)?;
    // Bonett and Wright's variance.
    let approximate = tested(rho, x.of.len(), 1.0 + rho * rho / 2.0);
    if rho.abs() < 1.0 {
        return Ok(approximate);
    }
    // The approximation would give 0 however few the points. Count the perfect orders instead.
    let log_orders = |&count: &usize| ln_factorial(count as u64);
    let one_way = (y.runs.iter().map(log_orders).sum::<f64>() - log_orders(&y.of.len())).exp();
    let directions = if y.runs.iter().eq(y.runs.iter().rev()) { 2.0 } else { 1.0 };
    Ok(Correlation { p: directions * one_way, method: Method::Exact, ..approximate })
}

fn coefficient(x: &[f64], y: &[f64]) -> Computed<f64> {
    require(x.len() == y.len(), Undefined::InvalidInput)?;
    require(x.len() >= 3, Undefined::TooFewObservations)?;
    require(varies(x) && varies(y), Undefined::ZeroVariance)?;
    let (x, y) = (centred(x), centred(y));
    let r = dot(&x, &y) / squares(&x).sqrt() / squares(&y).sqrt();
    Ok(if r.abs() > 1.0 - 1e-15 { r.signum() } else { r })
}

fn tested(r: f64, count: usize, inflation: f64) -> Correlation {
    let n = count as f64;
    let interval = if count > 3 && r.abs() < 1.0 {
        let margin = normal_critical(ALPHA / 2.0) * (inflation / (n - 3.0)).sqrt();
        Estimate { estimate: r, ..Estimate::around(r.atanh(), margin).map(f64::tanh) }
    } else {
        Estimate::unbounded(r)
    };
    let f = (n - 2.0) * r * r / ((1.0 - r) * (1.0 + r));
    Correlation { r: interval, p: f_tail(f, 1.0, n - 2.0), method: Method::StudentT }
}
