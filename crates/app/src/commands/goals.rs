//! How a generated suite stands to its goals.

use serde::Serialize;
use sneakpath_engine::{
    Criterion, Generated, Guarantee, OpenGoal, SingleTest, StateSpace, Status, Tally, count_steps,
};

use super::parts::{Listed, Place};

/// The size of a suite, and what it covers.
#[derive(Serialize)]
pub struct SuiteSummary {
    pub tests: usize,
    pub steps: usize,
    pub goals: GoalCounts,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tour: Option<TourSummary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub complete: Option<Completeness>,
    /// The limit on handles, if goals are infeasible only as far as tests keep to that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handle_limit: Option<String>,
    #[serde(skip)]
    pub by_criterion: Vec<(Criterion, GoalCounts)>,
    #[serde(skip)]
    pub infeasible: Listed<(Place, String)>,
    #[serde(skip)]
    pub unknown: Listed<(Place, String)>,
    /// How many more goals lie past the budget, and were never searched.
    #[serde(skip)]
    pub unsearched: usize,
    #[serde(skip)]
    pub why_unknown: String,
}

/// A goal is unknown if there is neither a test for it nor a proof that none exists.
#[derive(Clone, Copy, Serialize)]
pub struct GoalCounts {
    pub total: usize,
    pub covered: usize,
    pub infeasible: usize,
    pub unknown: usize,
}

#[derive(Serialize)]
pub struct TourSummary {
    pub tests: usize,
    /// Whether one test can cover every transition.
    #[serde(with = "SingleTestName")]
    pub single_test: SingleTest,
}

#[derive(Serialize)]
#[serde(remote = "SingleTest", rename_all = "lowercase")]
enum SingleTestName {
    Found,
    Impossible,
    Unknown,
}

/// Which faulty implementations a complete suite is sure to fail.
#[derive(Serialize)]
pub struct Completeness {
    pub states: usize,
    pub extra_states: usize,
    pub inputs: usize,
    #[serde(skip)]
    pub in_words: String,
}

impl SuiteSummary {
    pub(super) fn of(space: &StateSpace<'_>, generated: &Generated, limit: usize) -> Self {
        let Generated { tests, coverage, tour } = generated;
        let listed = |status| {
            let goals = Vec::from_iter(coverage.open.iter().filter(|goal| goal.status == status));
            Listed::of(&goals, limit, |OpenGoal { span, description, .. }| {
                (Place::in_model(space.model(), *span), description.clone())
            })
        };
        let by_criterion = coverage.by_criterion.iter().map(|&(it, tally)| (it, tally.into()));
        Self {
            tests: tests.len(),
            steps: count_steps(tests),
            goals: coverage.tally().into(),
            tour: tour.map(|it| TourSummary { tests: it.tests, single_test: it.single_test }),
            complete: coverage.guarantee.as_ref().map(Completeness::from),
            handle_limit: space.handle_limit().filter(|_| coverage.tally().infeasible > 0),
            by_criterion: by_criterion.collect(),
            infeasible: listed(Status::Infeasible),
            unknown: listed(Status::Unknown),
            unsearched: coverage.unlisted,
            why_unknown: why_unknown(space),
        }
    }
}

impl From<Tally> for GoalCounts {
    fn from(tally @ Tally { covered, uncovered, infeasible, unknown }: Tally) -> Self {
        Self { total: tally.total(), covered, infeasible, unknown: unknown + uncovered }
    }
}

impl From<&Guarantee> for Completeness {
    fn from(guarantee: &Guarantee) -> Self {
        let Guarantee { states, extra_states, stimuli, .. } = *guarantee;
        Self { states, extra_states, inputs: stimuli, in_words: guarantee.to_string() }
    }
}

/// Why a search ended with neither a test nor a proof. It always names `--budget`.
pub fn why_unknown(space: &StateSpace<'_>) -> String {
    match space.shortfall() {
        Some(reason) if reason.contains("--budget") => reason,
        Some(reason) => format!("{reason} (`--budget` may find more, but no proof)"),
        None => "the search reached its limits (`--budget` goes further)".to_owned(),
    }
}
