//! Statistics as people read them. The JSON has the full precision.

use sneakpath_stats::{ALPHA, Estimate, FTest, Method};

/// Four significant digits.
pub fn figure(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        size @ 1e-4..1e9 => {
            let decimals = (3.0 - size.log10().floor()).max(0.0) as usize;
            let text = format!("{value:.decimals$}");
            if decimals == 0 {
                text
            } else {
                text.trim_end_matches('0').trim_end_matches('.').into()
            }
        }
        _ => format!("{value:.2e}"),
    }
}

pub fn optional(value: Option<f64>) -> String {
    value.map_or("-".into(), figure)
}

pub fn p_value(p: f64) -> String {
    if p < 1e-300 { "< 1e-300".into() } else { figure(p) }
}

/// `q = 0.03`
pub fn p_is(letter: &str, p: f64) -> String {
    let shown = p_value(p);
    format!("{letter} {}{shown}", if shown.starts_with('<') { "" } else { "= " })
}

pub fn interval(estimate: Estimate) -> String {
    match (estimate.low.map(figure), estimate.high.map(figure)) {
        (Some(low), Some(high)) => format!("{low} to {high}"),
        (Some(low), None) => format!("{low} or more"),
        (None, Some(high)) => format!("{high} or less"),
        (None, None) => "none".into(),
    }
}

/// `0.4, 95% CI 0.1 to 0.7`
pub fn with_interval(estimate: Estimate) -> String {
    match estimate.low.or(estimate.high) {
        Some(_) => format!("{}, 95% CI {}", figure(estimate.estimate), interval(estimate)),
        None => format!("{}, for which these data give no interval", figure(estimate.estimate)),
    }
}

/// `effect` names the share of variance.
pub fn f_test(test: &FTest, effect: &str) -> String {
    let [f, df, error_df] = [test.f, test.df, test.error_df].map(figure);
    let (p, share) = (p_is("p", test.p), with_interval(test.eta_squared));
    format!("F({df}, {error_df}) = {f}, {p}; {effect} {share}")
}

/// A large p-value shows nothing, least of all that there is no effect.
pub fn evidence(p: f64) -> &'static str {
    if p < ALPHA { "There is evidence" } else { "There is not enough evidence" }
}

pub fn method(method: Method) -> &'static str {
    match method {
        Method::Exact => "exact",
        Method::Permutation => "exact given ties",
        Method::Normal => "normal approximation",
        Method::StudentT => "t distribution",
        Method::ChiSquared => "chi-squared approximation",
    }
}

/// The unit of analysis, where rows are not paired.
pub const ROW: &str = "row";

pub fn rows_as_units(rows: usize) -> String {
    format!("The unit of analysis is the row (n = {rows}); rows are taken to be independent.")
}
