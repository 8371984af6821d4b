//! What each term adds to a regression, and backward elimination.

use serde::Serialize;

use super::design::Design;
use super::least_squares::Projection;
use super::logistic::ChiSquared;
use super::newton::maximise;
use crate::describe::{differences, squares};
use crate::outcome::{ALPHA, Computed, Undefined, reported};

/// What a regression is to explain.
#[derive(Clone, Copy, Debug)]
pub enum Response<'a> {
    /// For least squares.
    Numbers(&'a [f64]),
    /// For a logistic regression.
    Outcomes(&'a [bool]),
}

/// A model against the same without one term.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Removal {
    pub term: String,
    #[serde(flatten, serialize_with = "reported")]
    pub test: Computed<TermTest>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct TermTest {
    /// The likelihood ratio's chi-squared; for least squares F, which is its exact form.
    pub statistic: f64,
    pub df: usize,
    pub p: f64,
}

/// Tests each term that is not part of an interaction in the model.
pub fn term_tests(design: &Design<'_>, response: Response<'_>) -> Vec<Removal> {
    let smaller = design.removable().map(|term| design.without(term));
    let tests: Vec<_> = match response {
        Response::Numbers(values) => {
            let full = Projection::new(design, values);
            let test = |smaller| {
                let (full, rest) =
                    (full.as_ref().map_err(|it| *it)?, Projection::new(&smaller, values)?);
                let df = rest.residual_df().saturating_sub(full.residual_df());
                let test =
                    full.test(squares(&differences(&rest.residuals, &full.residuals)), df)?;
                Ok(TermTest { statistic: test.f, df, p: test.p })
            };
            smaller.map(test).collect()
        }
        Response::Outcomes(outcomes) => {
            let weights = vec![1.0; outcomes.len()];
            let fit = |design: &Design<'_>| {
                let maximum = maximise(&design.columns(), outcomes, &weights, 0.0)?;
                Ok((maximum.deviance, maximum.kept.len()))
            };
            let full: Computed<_> = fit(design);
            let test = |smaller| {
                let ((deviance, rank), (worse, lower)) = (full?, fit(&smaller)?);
                let ChiSquared { statistic, df, p } =
                    ChiSquared::new(worse - deviance, rank.saturating_sub(lower))?;
                Ok(TermTest { statistic, df, p })
            };
            smaller.map(test).collect()
        }
    };
    let names = design.term_names();
    let removal = |(term, test): (usize, _)| Removal { term: names[term].clone(), test };
    design.removable().zip(tests).map(removal).collect()
}

/// Removes the least significant term until all are significant, and lists those removed.
/// A term stays as long as an interaction holds it. Collinear terms go first, the last one first.
pub fn eliminate(design: &mut Design<'_>, response: Response<'_>) -> Vec<Removal> {
    let uselessness = |removal: &Removal| match removal.test {
        Ok(test) => test.p,
        Err(Undefined::Collinear) => f64::INFINITY,
        Err(_) => 0.0,
    };
    let mut removed = Vec::new();
    loop {
        let candidates = design.removable().zip(term_tests(design, response));
        let weakest =
            candidates.max_by(|one, other| uselessness(&one.1).total_cmp(&uselessness(&other.1)));
        let Some((term, removal)) = weakest.filter(|it| uselessness(&it.1) >= ALPHA) else {
            return removed;
        };
        *design = design.without(term);
        removed.push(removal);
    }
}
