//! From the tests that failed, and what their failures hid, to one report for each cause.

use std::collections::BTreeSet;

use sneakpath_model::Stimulus;

use super::blame::Diagnosis;
use super::causes::{Group, Sighting, group_by_cause, merge_same_lines, report};
use super::culprit::Culprit;
use super::experiments::{Experiment, Experiments, FailingTrace};
use super::explain::merge_explained;
use super::implementation::{Implementation, Properties, StepCost};
use super::oracle::Symptom;
use super::simulation::Simulation;
use super::trial::Trial;
use super::verdicts::{Failure, RunError};
use crate::{Observing, Progress, StateSpace, Test};

/// Going on behind failures, and shrinking them, may each take this many steps,
const BASE_ALLOWANCE: usize = 20_000;
/// and this many more for each step of the suite,
const ALLOWANCE_PER_STEP: usize = 4;
/// up to this.
const MAX_ALLOWANCE: usize = 1_000_000;
/// Where steps are costly, it is this many, and one for each step of the suite,
const COSTLY_ALLOWANCE: usize = 600;
/// up to this.
const MAX_COSTLY_ALLOWANCE: usize = 3_000;
/// Each is taken by running a failure once more.
const MAX_SCREENSHOTS: usize = 10;

pub(super) struct Study {
    pub failures: Vec<Failure>,
    /// Why they may be longer or more than they need to be.
    pub shortfall: Option<String>,
}

/// `failures` has an entry for each test. `spare_steps` are added to the allowance for shrinking.
pub(super) fn study(
    trial: Trial<'_>,
    space: &StateSpace<'_>,
    tests: &[&Test],
    failures: Vec<Option<FailingTrace>>,
    spare_steps: usize,
    implementation: &mut dyn Implementation,
    progress: &dyn Progress,
) -> Result<Study, RunError> {
    let Properties { step_cost, has_screen, .. } = implementation.properties();
    let mut wrong_start: Option<Group> = None;
    let mut experiments = Experiments::new(trial, implementation);
    let mut sightings = Vec::new();
    let (mut passed_steps, mut interferences) = (Vec::new(), Vec::new());
    for (index, (test, failure)) in tests.iter().zip(failures).enumerate() {
        let passed =
            failure.as_ref().map_or(test.steps.len(), |it| it.steps.len().saturating_sub(1));
        passed_steps.extend((test.observing == Observing::EachStep).then(|| &test.steps[..passed]));
        failure.iter().for_each(|trace| experiments.note_failure(trace));
        match failure {
            Some(trace) if trace.steps.is_empty() => {
                let best = Diagnosis { trace, cause: Culprit::Start, cause_after: 0, flaky: false };
                let group = Group { best, shrunk_from: 0, tests: BTreeSet::new() };
                wrong_start.get_or_insert(group).tests.insert(index);
            }
            // The model knows one instance, so it can neither shrink nor explain these.
            Some(trace) if !test.asides.is_empty() && experiments.run(&trace.steps)?.is_none() => {
                let asides = test.prefix(trace.steps.len()).asides;
                interferences.push(Failure { asides, ..unstudied(trial.start, trace, index) });
            }
            failure => sightings.extend(failure.map(|trace| Sighting::new(trace, index))),
        }
    }

    let total = tests.iter().map(|test| test.cost()).sum::<usize>();
    let allowance = match step_cost {
        StepCost::Low => (BASE_ALLOWANCE + ALLOWANCE_PER_STEP * total).min(MAX_ALLOWANCE),
        StepCost::High => (COSTLY_ALLOWANCE + total).min(MAX_COSTLY_ALLOWANCE),
    };
    experiments.allowance = allowance;
    progress.begin("testing behind failures", Some(sightings.len() as u64));
    for index in 0..sightings.len() {
        let Sighting { test, length, .. } = sightings[index];
        experiments.observing = tests[test].observing;
        let hidden = run_remainder(&mut experiments, space, &tests[test].steps, length);
        sightings.extend(hidden.into_iter().map(|trace| Sighting::new(trace, test)));
        progress.advance(1);
    }

    experiments.allowance = allowance + spare_steps;
    progress.begin("shrinking", None);
    let mut groups = group_by_cause(&mut experiments, space, sightings, progress);
    passed_steps.extend(experiments.passed.iter().map(Vec::as_slice));
    merge_explained(space, &experiments.start, &mut groups, &passed_steps);
    if has_screen {
        merge_same_lines(&mut groups);
    }
    if let Some(mut group) = wrong_start {
        group.best.flaky = group.tests.len() < tests.len();
        groups.push(group);
    }

    let mut failures: Vec<_> =
        groups.into_iter().map(|group| report(&experiments.start, group)).collect();
    failures.extend(interferences);
    failures.sort_by_key(|failure| (failure.flaky, failure.steps.len(), failure.cause));
    let pictured = failures
        .iter_mut()
        .filter(|it| has_screen && !matches!(it.symptom, Symptom::Hang(_) | Symptom::Crash(_)));
    for failure in pictured.take(MAX_SCREENSHOTS) {
        failure.screenshot = experiments.screenshot(&failure.steps);
    }
    let ran_short = experiments.ran_short.then(|| "its budget of steps ran out".to_owned());
    Ok(Study { failures, shortfall: experiments.interruption.or(ran_short) })
}

/// A failure as it was seen in one test, where no experiment could tell more.
pub(super) fn unstudied(start: &Simulation<'_>, trace: FailingTrace, test: usize) -> Failure {
    let (cause, length) = (trace.culprit, trace.steps.len());
    let best = Diagnosis { trace, cause, cause_after: length, flaky: false };
    report(start, Group { best, shrunk_from: length, tests: [test].into() })
}

/// Runs the steps after the first `done`, so that one bug does not mask the next. Each stretch
/// starts with a shortest route to where the model would be.
fn run_remainder(
    experiments: &mut Experiments<'_>,
    space: &StateSpace<'_>,
    steps: &[Stimulus],
    mut done: usize,
) -> Vec<FailingTrace> {
    let mut traces = Vec::new();
    let Some(sites) = experiments.start.sites(steps) else { return traces };
    let (mut here, mut simulated) = (experiments.start.clone(), 0);
    while done < steps.len() && experiments.can_experiment() {
        if here.follow(&steps[simulated..done]).is_err() {
            break;
        }
        simulated = done;
        let ahead = sites[done..].iter().take(experiments.allowance / 2 + 1);
        let stretch = ahead.take_while(|&&site| !experiments.has_hung_at(site)).count();
        let route = space.route_to(here.config()).filter(|route| {
            let route_sites = experiments.start.sites(route).unwrap_or_default();
            stretch > 0 && !route_sites.into_iter().any(|site| experiments.has_hung_at(site))
        });
        let Some(route) = route else {
            done += 1;
            continue;
        };
        // A route that fails is mostly known to, which spares building the whole stretch.
        let outcome = match experiments.recall(&route) {
            Some(failed @ Experiment::Failed(_)) => failed,
            _ => experiments.probe(&[&route, &steps[done..done + stretch]].concat()),
        };
        match outcome {
            Experiment::Passed => done += stretch,
            Experiment::Failed(trace) => {
                done += trace.steps.len().saturating_sub(route.len()).max(1);
                if traces.last().is_none_or(|last: &FailingTrace| last.steps != trace.steps) {
                    traces.push(trace);
                }
            }
            Experiment::NotRun => break,
        }
    }
    traces
}
