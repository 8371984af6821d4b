//! Welch's t from the figures that a paper prints.

use serde::Serialize;
use sneakpath_stats::{Moments, Reported, TTest, Tail, welch_t};

use super::findings::{Analysis, Findings};
use super::phrases::{evidence, figure, p_is, with_interval};

/// A two-tailed test of two means.
#[derive(Serialize)]
pub struct Welch {
    t_test: Reported<TTest>,
}

pub fn welch(first: Moments, second: Moments) -> Analysis<Welch> {
    let mut findings = Findings::new("Welch's t from summary figures".into(), &[]);
    findings
        .say(format!("The units are the {} and {} independent observations.", first.n, second.n));
    let test = welch_t(first, second, Tail::Both);
    if let Some(test) = findings.defined("Welch's t", &test) {
        let [t, df, d] = [test.t, test.df, test.cohens_d].map(figure);
        findings.say(format!(
            "{} that the means differ (difference {}; d = {d}; t = {t} on {df} df, {}).",
            evidence(test.p),
            with_interval(test.difference),
            p_is("p", test.p)
        ));
    }
    findings.finish(Welch { t_test: Reported(test) })
}
