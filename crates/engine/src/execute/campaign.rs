//! One run of a suite: its own tests, then what their failures hid, then one report for each cause.

use std::collections::{BTreeSet, VecDeque};

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use sneakpath_model::{Machine, Stimulus};

use super::arguments::complexity;
use super::blame::{Diagnosis, diagnose};
use super::explain::merge_explained;
use super::judge::{Judge, Oracle};
use super::lab::{Kind, Lab, Likeness, Outcome, Witness};
use super::oracle::Symptom;
use super::simulation::Simulation;
use super::site::Site;
use super::trial::Trial;
use super::visibility::Unseen;
use super::workers::{Helpers, Results, run_suite};
use crate::implementation::{Implementation, Reply};
use crate::{Progress, StateSpace, Test, count_steps};

/// Going on behind failures, and shrinking them, may each take this many steps,
const BASE_ALLOWANCE: usize = 20_000;
/// and this many more for each step of the suite,
const ALLOWANCE_PER_STEP: usize = 4;
/// up to this.
const MAX_ALLOWANCE: usize = 1_000_000;
/// A page gets this many, and one for each step of the suite,
const PAGE_ALLOWANCE: usize = 600;
/// up to this.
const MAX_PAGE_ALLOWANCE: usize = 3_000;
/// Each is taken by running a failure once more.
const MAX_SCREENSHOTS: usize = 10;
/// After this many failures that look alike had the same cause, the next are taken to have it too.
const ENOUGH_ALIKE: usize = 2;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RunError {
    #[error("the suite has no steps, so there is nothing to test")]
    NoSteps,
    #[error(
        "there is nothing to compare: these tests expect no output, result or exception, and the \
         implementation reports no state or observer. Give a class a `state` attribute, or a check \
         method named after each state; have an adapter add `state` to its replies"
    )]
    NothingToCompare,
    #[error(
        "there is nothing to compare at the oracle `{0}`: these tests expect no output, result or \
         exception, and nothing else that it looks at is shown. Choose a higher level, or none"
    )]
    NothingAtLevel(Oracle),
    /// The model does not allow a step of the suite.
    #[error("{0}")]
    Refused(String),
    #[error("{0}")]
    Harness(String),
}

#[derive(Debug)]
pub struct Verdicts {
    /// For each test of the suite.
    pub passed: Vec<bool>,
    /// One for each cause, the shortest first.
    pub failures: Vec<Failure>,
    /// Why the failures may be longer or more than they need to be.
    pub shortfall: Option<String>,
    pub unseen: Unseen,
    /// Why a helper could not start. The others did its share.
    pub absence: Option<String>,
}

#[derive(Debug)]
pub struct Failure {
    /// The last of them fails. There are none if a page is wrong from the start.
    pub steps: Vec<Stimulus>,
    /// As in a [`Test`], if it fails only beside a second instance.
    pub asides: Vec<(usize, Stimulus)>,
    /// What the model shows in the last step.
    pub expected: Reply,
    pub symptom: Symptom,
    /// Where the implementation most likely went astray.
    pub cause: Site,
    /// How many of the steps it takes to pass the cause: all, unless the failure shows late.
    pub cause_after: usize,
    /// The number of steps up to the failure when it was first seen.
    pub shrunk_from: usize,
    /// It did not come back every time that its steps were repeated.
    pub flaky: bool,
    /// The tests that led to it, by their position in the suite.
    pub tests: BTreeSet<usize>,
    /// A PNG of a page as it failed.
    pub screenshot: Option<Vec<u8>>,
}

/// A failure as it was first seen.
struct Sighting {
    witness: Witness,
    test: usize,
    length: usize,
}

impl Sighting {
    fn new(witness: Witness, test: usize) -> Self {
        Self { length: witness.steps.len(), witness, test }
    }
}

/// The failures of one cause, and the best of them.
pub(super) struct Group {
    pub best: Diagnosis,
    shrunk_from: usize,
    pub tests: BTreeSet<usize>,
}

/// How a suite is run.
#[derive(Clone, Copy, Default)]
pub struct RunOptions<'a> {
    /// With none, all that the model shows is compared.
    pub oracle: Option<Oracle>,
    pub helpers: Option<Helpers<'a>>,
}

/// Runs the tests on one implementation, and compares all that the model shows.
pub fn run_tests(
    space: &StateSpace<'_>,
    tests: &[Test],
    implementation: &mut dyn Implementation,
    progress: &dyn Progress,
) -> Result<Verdicts, RunError> {
    run_tests_with(space, tests, implementation, RunOptions::default(), progress)
}

/// Helpers share the suite's own tests. Failures are studied on `implementation` alone.
pub fn run_tests_with(
    space: &StateSpace<'_>,
    tests: &[Test],
    implementation: &mut dyn Implementation,
    RunOptions { oracle, helpers }: RunOptions<'_>,
    progress: &dyn Progress,
) -> Result<Verdicts, RunError> {
    let total = count_steps(tests);
    if total == 0 {
        return Err(RunError::NoSteps);
    }
    let machine = Machine::new(space.model());
    let start = Simulation::start(&machine)
        .map_err(|_| RunError::Refused("the model meets an error as it starts".to_owned()))?;
    let judge = Judge::new(space.model(), oracle);
    let trial = Trial { start: &start, judge: &judge };

    progress.begin("testing", Some(total as u64));
    let Results { failures, visibility, absence } =
        run_suite(trial, tests, implementation, helpers, progress)?;
    if visibility.is_blind() {
        let level = oracle.filter(|&level| level < Oracle::Full);
        return Err(level.map_or(RunError::NothingToCompare, RunError::NothingAtLevel));
    }
    let (passed, unseen) =
        (failures.iter().map(Option::is_none).collect(), visibility.unseen(&judge));

    let is_page = implementation.is_page();
    let mut wrong_start: Option<Group> = None;
    let mut lab = Lab::new(trial, implementation);
    let mut sightings = Vec::new();
    let (mut passed_steps, mut interferences) = (Vec::new(), Vec::new());
    for (index, (test, failure)) in tests.iter().zip(failures).enumerate() {
        let passed =
            failure.as_ref().map_or(test.steps.len(), |it| it.steps.len().saturating_sub(1));
        passed_steps.push(&test.steps[..passed]);
        failure.iter().for_each(|witness| lab.note_failure(witness));
        match failure {
            Some(witness) if witness.steps.is_empty() => {
                let best = Diagnosis { witness, cause: Site::Start, cause_after: 0, flaky: false };
                let group = Group { best, shrunk_from: 0, tests: BTreeSet::new() };
                wrong_start.get_or_insert(group).tests.insert(index);
            }
            // The model knows one instance, so it can neither shrink nor explain these.
            Some(witness) if !test.asides.is_empty() && lab.run(&witness.steps)?.is_none() => {
                let (cause, length) = (witness.site, witness.steps.len());
                let best = Diagnosis { witness, cause, cause_after: length, flaky: false };
                let group = Group { best, shrunk_from: length, tests: [index].into() };
                interferences
                    .push(Failure { asides: test.prefix(length).asides, ..report(&start, group) });
            }
            failure => sightings.extend(failure.map(|witness| Sighting::new(witness, index))),
        }
    }

    let allowance = if is_page {
        (PAGE_ALLOWANCE + total).min(MAX_PAGE_ALLOWANCE)
    } else {
        (BASE_ALLOWANCE + ALLOWANCE_PER_STEP * total).min(MAX_ALLOWANCE)
    };
    lab.allowance = allowance;
    progress.begin("testing behind failures", Some(sightings.len() as u64));
    for index in 0..sightings.len() {
        let Sighting { test, length, .. } = sightings[index];
        let hidden = run_remainder(&mut lab, space, &tests[test].steps, length);
        sightings.extend(hidden.into_iter().map(|witness| Sighting::new(witness, test)));
        progress.advance(1);
    }

    lab.allowance = allowance;
    progress.begin("shrinking", None);
    let mut groups = group_by_cause(&mut lab, space, sightings, progress);
    passed_steps.extend(lab.passed.iter().map(Vec::as_slice));
    merge_explained(space, &lab.start, &mut groups, &passed_steps);
    if is_page {
        merge_same_lines(&mut groups);
    }
    if let Some(mut group) = wrong_start {
        group.best.flaky = group.tests.len() < tests.len();
        groups.push(group);
    }

    let mut failures: Vec<_> = groups.into_iter().map(|group| report(&lab.start, group)).collect();
    failures.extend(interferences);
    failures.sort_by_key(|failure| (failure.flaky, failure.steps.len(), failure.cause));
    let pictured = failures
        .iter_mut()
        .filter(|it| is_page && !matches!(it.symptom, Symptom::Hang(_) | Symptom::Crash(_)));
    for failure in pictured.take(MAX_SCREENSHOTS) {
        failure.screenshot = lab.screenshot(&failure.steps);
    }
    let ran_short = lab.ran_short.then(|| "its budget of steps ran out".to_owned());
    Ok(Verdicts { passed, failures, shortfall: lab.interruption.or(ran_short), unseen, absence })
}

/// Runs the steps after the first `done`, so that one bug does not mask the next. Each stretch
/// starts with a shortest route to where the model would be.
fn run_remainder(
    lab: &mut Lab<'_>,
    space: &StateSpace<'_>,
    steps: &[Stimulus],
    mut done: usize,
) -> Vec<Witness> {
    let mut witnesses = Vec::new();
    let Some(sites) = lab.start.sites(steps) else { return witnesses };
    let (mut here, mut simulated) = (lab.start.clone(), 0);
    while done < steps.len() && lab.can_experiment() {
        if !steps[simulated..done].iter().all(|step| here.step(step).is_ok()) {
            break;
        }
        simulated = done;
        let ahead = sites[done..].iter().take(lab.allowance / 2 + 1);
        let stretch = ahead.take_while(|&&site| !lab.has_hung_at(site)).count();
        let route = space.route_to(here.config()).filter(|route| {
            let route_sites = lab.start.sites(route).unwrap_or_default();
            stretch > 0 && !route_sites.into_iter().any(|site| lab.has_hung_at(site))
        });
        let Some(route) = route else {
            done += 1;
            continue;
        };
        // A route that fails is mostly known to, which spares building the whole stretch.
        let outcome = match lab.recall(&route) {
            Some(failed @ Outcome::Failed(_)) => failed,
            _ => lab.probe(&[&route, &steps[done..done + stretch]].concat()),
        };
        match outcome {
            Outcome::Passed => done += stretch,
            Outcome::Failed(witness) => {
                done += witness.steps.len().saturating_sub(route.len()).max(1);
                if witnesses.last().is_none_or(|last: &Witness| last.steps != witness.steps) {
                    witnesses.push(witness);
                }
            }
            Outcome::NotRun => break,
        }
    }
    witnesses
}

fn group_by_cause(
    lab: &mut Lab<'_>,
    space: &StateSpace<'_>,
    mut sightings: Vec<Sighting>,
    progress: &dyn Progress,
) -> Vec<Group> {
    // One of each likeness goes first, in case the allowance does not last.
    sightings.sort_by_key(|sighting| sighting.length);
    let mut seen = FxHashMap::<Likeness, usize>::default();
    let mut ranked: Vec<_> = (sightings.into_iter())
        .map(|each| {
            (*seen.entry(each.witness.likeness()).and_modify(|n| *n += 1).or_default(), each)
        })
        .collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    let mut queue: VecDeque<_> = ranked.into_iter().map(|(_, sighting)| sighting).collect();

    let model = space.model();
    let mut groups = IndexMap::<(Site, Kind), Group>::new();
    let mut causes = FxHashMap::<Likeness, Vec<(Site, Kind)>>::default();
    let mut queued_strays = FxHashSet::default();
    while let Some(Sighting { witness, test, length }) = queue.pop_front() {
        progress.advance(1);
        let mut sites = lab.start.sites(&witness.steps).unwrap_or_default();
        sites.push(witness.site);
        let known = causes.entry(witness.likeness()).or_default();
        let likely: Vec<_> = known.iter().filter(|(site, _)| sites.contains(site)).collect();
        let is_costly = witness.kind() == Kind::Hang || lab.ran_short;
        if let Some(&&key) = likely.get(if is_costly { 0 } else { ENOUGH_ALIKE - 1 })
            && groups[&key].best.witness.steps.len() <= witness.steps.len()
        {
            groups[&key].tests.insert(test);
            continue;
        }
        let (best, strays) = diagnose(lab, space, &witness);
        known.push(best.key());
        if !best.flaky {
            let fresh =
                strays.into_iter().filter(|stray| queued_strays.insert(stray.steps.clone()));
            queue.extend(fresh.map(|witness| Sighting {
                length: length.max(witness.steps.len()),
                witness,
                test,
            }));
        }
        let rank = |each: &Diagnosis| (each.flaky, complexity(model, &each.witness.steps));
        match groups.get_mut(&best.key()) {
            Some(group) => {
                group.tests.insert(test);
                if rank(&best) < rank(&group.best) {
                    (group.best, group.shrunk_from) = (best, length);
                }
            }
            None => {
                groups
                    .insert(best.key(), Group { best, shrunk_from: length, tests: [test].into() });
            }
        }
    }
    groups.into_values().collect()
}

/// A page's model has a state for each thing that it shows, so one mistake turns up in many.
fn merge_same_lines(groups: &mut Vec<Group>) {
    groups.sort_by_key(|group| (group.best.flaky, group.best.witness.steps.len()));
    for group in std::mem::take(groups) {
        let symptom = &group.best.witness.symptom;
        let is_same = |other: &&mut Group| {
            matches!(symptom, Symptom::Lines { .. }) && other.best.witness.symptom == *symptom
        };
        match groups.iter_mut().find(is_same) {
            Some(shorter) => shorter.tests.extend(group.tests),
            None => groups.push(group),
        }
    }
}

fn report(start: &Simulation<'_>, Group { best, shrunk_from, tests }: Group) -> Failure {
    let Diagnosis { witness: Witness { steps, symptom, .. }, cause, cause_after, flaky } = best;
    let mut end = start.clone();
    for step in &steps {
        end.step(step).expect("the model took these steps when they were run");
    }
    let expected = end.reply();
    let (asides, screenshot) = (Vec::new(), None);
    Failure {
        steps,
        asides,
        expected,
        symptom,
        cause,
        cause_after,
        shrunk_from,
        flaky,
        tests,
        screenshot,
    }
}
