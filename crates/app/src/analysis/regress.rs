//! What does a column depend on?

use serde::Serialize;
use sneakpath_stats::{
    self as stats, ALPHA, Coefficient, LeastSquares, Logistic, Removal, Reported, Response,
    ShapiroWilk, Undefined, Values,
};

use super::findings::{Analysis, Findings};
use super::model::Model;
use super::phrases::{
    ROW, evidence, f_test, figure, interval, optional, p_is, p_value, rows_as_units,
};
use super::table::Table;
use crate::document::Marks;
use crate::error::Result;
use crate::messages::listed;

/// Below so many of the rarer outcome for each slope, estimates are known to be unsteady.
const EVENTS_PER_SLOPE: usize = 10;

/// What to fit, by the names of columns.
#[derive(Default)]
pub struct Regression<'a> {
    pub response: &'a str,
    /// Each is `a`, `a:b` or `a*b`.
    pub terms: &'a [String],
    /// Whether the response is 0 or 1.
    pub logistic: bool,
    /// Whether to remove terms until all are significant.
    pub eliminate: bool,
}

/// A fitted model, and the tests of its terms.
#[derive(Serialize)]
pub struct Regressed {
    response: String,
    logistic: bool,
    unit: &'static str,
    n: usize,
    /// Those that remain.
    pub terms: Vec<String>,
    eliminated: Vec<Removal>,
    term_tests: Vec<Removal>,
    #[serde(flatten)]
    fit: Fit,
    /// Of a fit by least squares.
    #[serde(skip_serializing_if = "Option::is_none")]
    residual_normality: Option<Reported<ShapiroWilk>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Fit {
    LeastSquares(Reported<LeastSquares>),
    Logistic(Reported<Logistic>),
}

impl Regressed {
    /// Whether the terms predict every outcome, so that no coefficient can be estimated.
    pub(crate) fn separates_perfectly(&self) -> bool {
        let Fit::Logistic(Reported(Ok(fit))) = &self.fit else { return false };
        fit.separation == Some(Undefined::PerfectSeparation)
    }
}

pub fn regress(table: &Table, what: &Regression<'_>) -> Result<Analysis<Regressed>> {
    let mut model = Model::read(table, what.response, what.terms)?;
    let (numbers, outcomes);
    let (response, kind) = if what.logistic {
        outcomes = model.columns.outcomes(model.response)?;
        (Response::Outcomes(&outcomes), "Logistic regression")
    } else {
        numbers = model.columns.numbers(model.response)?;
        (Response::Numbers(&numbers), "Least squares")
    };
    let (mut design, name, n) = (model.design()?, model.response.name, model.columns.row_count());
    let mut findings = Findings::new(format!("{kind} of {name}"), &model.columns.notes);
    findings.say(rows_as_units(n));
    for variable in &model.variables {
        if let Values::Categories { levels, .. } = &variable.values {
            findings.say(format!("The reference category of {} is {}.", variable.name, levels[0]));
        }
    }
    let eliminated =
        if what.eliminate { stats::eliminate(&mut design, response) } else { Vec::new() };
    if what.eliminate {
        tell_elimination(&mut findings, &eliminated);
    }
    let mut residual_normality = None;
    let fit = match response {
        Response::Numbers(values) => {
            let fit = stats::least_squares(&design, values);
            if let Some(fit) = findings.defined("The fit", &fit) {
                tell_least_squares(&mut findings, name, fit);
                residual_normality = Some(findings.check_residuals(&fit.residuals));
            }
            Fit::LeastSquares(Reported(fit))
        }
        Response::Outcomes(outcomes) => {
            let fit = stats::logistic_regression(&design, outcomes);
            if let Some(fit) = findings.defined("The fit", &fit) {
                tell_logistic(&mut findings, name, fit, outcomes);
            }
            Fit::Logistic(Reported(fit))
        }
    };
    let term_tests = stats::term_tests(&design, response);
    for Removal { term, test } in &term_tests {
        let Ok(test) = test else { continue };
        findings.say(format!(
            "{} that {term} matters, given the other terms ({} = {} on {} df, {}).",
            evidence(test.p),
            if what.logistic { "likelihood ratio" } else { "F" },
            figure(test.statistic),
            test.df,
            p_is("p", test.p)
        ));
    }
    Ok(findings.finish(Regressed {
        response: name.to_owned(),
        logistic: what.logistic,
        unit: ROW,
        n,
        terms: design.term_names(),
        eliminated,
        term_tests,
        fit,
        residual_normality,
    }))
}

fn tell_elimination(findings: &mut Findings, eliminated: &[Removal]) {
    if eliminated.is_empty() {
        return findings.say("Backward elimination removed no term.");
    }
    let removed = Vec::from_iter(eliminated.iter().map(|Removal { term, test }| {
        format!("{term} ({})", test.map_or("collinear".into(), |test| p_is("p", test.p)))
    }));
    findings.say(format!("Backward elimination removed, in turn, {}.", listed(&removed)));
    findings.note(
        "The same data chose the terms, so p-values and intervals flatter those that remain.",
    );
}

fn tell_coefficients(findings: &mut Findings, heading: &[&str], coefficients: &[Coefficient]) {
    let rows = coefficients.iter().map(|Coefficient { name, estimate, test }| {
        let mut row = vec![name.clone(), optional(*estimate)];
        if let Ok(test) = test {
            let limits = format!("{} to {}", figure(test.low), figure(test.high));
            row.extend([limits, figure(test.se), figure(test.statistic), p_value(test.p)]);
            row.extend(test.odds_ratio.iter().flat_map(|it| [figure(it.estimate), interval(*it)]));
        }
        row
    });
    findings.table(&[&["term", "estimate", "95% CI", "SE"], heading].concat(), rows);
    let mut causes = Vec::from_iter(coefficients.iter().filter_map(|it| it.test.err()));
    causes.sort_by_key(Undefined::to_string);
    causes.dedup();
    for cause in causes {
        let names = coefficients.iter().filter(|it| it.test == Err(cause)).map(|it| &it.name);
        findings.note(format!(
            "There is no interval for {} ({cause}).",
            listed(&Vec::from_iter(names))
        ));
    }
}

fn tell_least_squares(findings: &mut Findings, response: &str, fit: &LeastSquares) {
    tell_coefficients(findings, &["t", "p"], &fit.coefficients);
    let share = figure(100.0 * fit.r_squared);
    let test = findings.defined("The overall test", &fit.overall);
    let test = test.map_or(String::new(), |test| format!(" ({})", f_test(test, "R squared")));
    findings.say(format!("The model explains {share}% of the variance of {response}{test}."));
}

fn tell_logistic(findings: &mut Findings, response: &str, fit: &Logistic, outcomes: &[bool]) {
    tell_coefficients(findings, &["z", "p", "odds ratio", "95% CI"], &fit.coefficients);
    findings.say(format!(
        "An odds ratio is the factor on the odds of {response} for one more unit, or against the \
         reference. The deviance is {} on {} df, against {} with no terms (McFadden's R squared {}).",
        figure(fit.deviance),
        fit.residual_df,
        figure(fit.null_deviance),
        figure(fit.mcfadden_r_squared)
    ));
    let tests = [
        ("The overall likelihood ratio", "that the terms predict the outcome", &fit.overall),
        ("Hosmer-Lemeshow", "that the model fits badly", &fit.hosmer_lemeshow),
    ];
    for (name, claim, test) in tests {
        let Some(test) = findings.defined(name, test) else { continue };
        let (statistic, df, p) = (figure(test.statistic), test.df, p_is("p", test.p));
        let name = name.trim_start_matches("The ");
        findings
            .say(format!("{} {claim} ({name} = {statistic} on {df} df, {p}).", evidence(test.p)));
    }
    let (hits, slopes) =
        (outcomes.iter().filter(|&&it| it).count(), outcomes.len() - fit.residual_df - 1);
    let rarer = hits.min(outcomes.len() - hits);
    if rarer < EVENTS_PER_SLOPE * slopes {
        findings.note(format!(
            "The rarer outcome is in {rarer} of the rows, under {EVENTS_PER_SLOPE} for each slope, \
             so estimates are unsteady and p-values near {ALPHA} are rough."
        ));
    }
    let ratios = Vec::from_iter(fit.coefficients[1..].iter().filter_map(|it| {
        let ratio = it.test.ok()?.odds_ratio?;
        Some((it.name.clone(), [ratio.low.filter(|&low| low > 0.0)?, ratio.estimate, ratio.high?]))
    }));
    if !ratios.is_empty() {
        findings.plot(
            format!("Odds ratios for {response}"),
            ["odds ratio", ""],
            Marks::OddsRatios(ratios),
        );
    }
}
