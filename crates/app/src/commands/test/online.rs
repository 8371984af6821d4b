//! What is particular to testing a model that leaves choices.

use sneakpath_engine::{Criterion, OnlineRun, Standing};
use sneakpath_model::{Model, counted};

use super::uncompared::Uncompared;
use crate::error::{Error, Result};
use crate::messages::{listed, test_name};
use crate::project::subject::Cost;

/// Online tests aim at each transition, each unhandled input and each scenario, which meets these.
const CRITERIA: [Criterion; 4] =
    [Criterion::Default, Criterion::States, Criterion::Transitions, Criterion::Scenarios];

pub fn admit(criteria: &[Criterion]) -> Result<()> {
    let Some(other) = criteria.iter().find(|it| !CRITERIA.contains(it)) else { return Ok(()) };
    let possible = listed(&CRITERIA.map(|it| it.to_string()));
    Err(Error::Input(format!(
        "the criterion `{other}` needs tests that are planned beforehand, and the model leaves \
         choices to the implementation; these work online: {possible}"
    )))
}

/// For repeating the given tests, and for shrinking: what takes about half a second.
pub fn spare_steps(cost: Cost) -> usize {
    match cost {
        Cost::Class => 10_000,
        Cost::Command => 4_000,
        Cost::Server => 500,
        Cost::Page => 0,
    }
}

/// The tests that were not judged, or not to their end, and the scenarios that got none.
pub fn passed_over(model: &Model, run: &OnlineRun) -> Vec<Uncompared> {
    let names = Vec::from_iter(run.cut_short.iter().map(|&at| test_name(model, &run.tests[at])));
    let cut_short = (!names.is_empty()).then(|| {
        let message = format!(
            "these tests were judged only in part, since the implementation's choices led to where \
             the model may not allow their next step: {}",
            listed(&names)
        );
        Uncompared { kind: "test", names, message }
    });
    let unjudged = (run.unjudged > 0).then(|| {
        let message =
            format!("{} got no verdict: {}", counted(run.unjudged, "test"), run.why_unjudged);
        Uncompared { kind: "test", names: Vec::new(), message }
    });
    let goals = run.goals.iter().flatten();
    let unmatched = goals.filter(|goal| !goal.is_transition && goal.standing == Standing::Unknown);
    let unmatched = unmatched.map(|goal| Uncompared {
        kind: "test",
        names: vec![goal.description.clone()],
        message: format!("{}: no test was found for {}", model.place(goal.span), goal.description),
    });
    let unfollowed = run.unfollowed.clone();
    let unfollowed =
        unfollowed.map(|message| Uncompared { kind: "test", names: Vec::new(), message });
    cut_short.into_iter().chain(unjudged).chain(unfollowed).chain(unmatched).collect()
}
