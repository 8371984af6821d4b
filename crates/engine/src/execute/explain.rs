//! Merges failures that one wrong target state, guard, assignment or output accounts for.
//!
//! Where every route to a configuration passes the mistake, no other route can expose it. But a
//! mutant that fails just as the implementation did in several ways, and passes all that it passed,
//! is good evidence of one cause.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;
use sneakpath_model::{Guard, Machine, Patch, Stimulus};

use super::blame::Diagnosis;
use super::causes::Group;
use super::culprit::Culprit;
use super::experiments::FailingTrace;
use super::oracle::Symptom;
use super::simulation::Simulation;
use crate::score::mutation;
use crate::{Mutant, Observing, Operator, Settings, StateSpace};

/// The steps of mutants that the search for explanations may take.
const MAX_WORK: usize = 5_000_000;

struct Explanation {
    cause: Culprit,
    cause_after: usize,
    /// Positions in the list of groups.
    groups: Vec<usize>,
}

pub(super) fn merge_explained(
    space: &StateSpace<'_>,
    start: &Simulation<'_>,
    groups: &mut Vec<Group>,
    passed: &[&[Stimulus]],
) {
    if groups.len() < 2 {
        return;
    }
    let operators = vec![Operator::Guard, Operator::Assignment, Operator::Output];
    let (data_mutants, _) =
        mutation::mutants(space, &Settings { operators, ..Settings::default() });
    let mut inquiry = Inquiry { start, passed, data_mutants: &data_mutants, work: 0 };
    groups.sort_by_key(|group| group.best.trace.steps.len());
    let mut first = 0;
    while first + 1 < groups.len() && inquiry.work < MAX_WORK {
        if let Some(explanation) = inquiry.best_explanation(&groups[first..]) {
            for &other in explanation.groups[1..].iter().rev() {
                let merged = groups.remove(first + other);
                groups[first].tests.extend(merged.tests);
            }
            let best = &mut groups[first].best;
            (best.cause, best.cause_after) = (explanation.cause, explanation.cause_after);
        }
        first += 1;
    }
}

struct Inquiry<'a> {
    start: &'a Simulation<'a>,
    passed: &'a [&'a [Stimulus]],
    data_mutants: &'a [Mutant],
    work: usize,
}

impl Inquiry<'_> {
    /// The mutant that explains the first group and the most others, at least one.
    fn best_explanation(&mut self, groups: &[Group]) -> Option<Explanation> {
        let mut best: Option<Explanation> = None;
        let steps = &groups[0].best.trace.steps;
        self.work += self.data_mutants.len();
        for (cause, patch) in suspects(self.start, steps, self.data_mutants) {
            if self.work >= MAX_WORK {
                break;
            }
            let machine = Machine::patched(self.start.model(), patch);
            let Ok(mutant) = Simulation::start(&machine) else { continue };
            if !self.reproduces(&mutant, &groups[0].best) {
                continue;
            }
            let explained =
                (0..groups.len()).filter(|&at| self.reproduces(&mutant, &groups[at].best));
            let explained: Vec<_> = explained.collect();
            if explained.len() > best.as_ref().map_or(1, |best| best.groups.len())
                && self.passed.iter().all(|steps| self.after_passing(&mutant, steps).is_some())
            {
                let cause_after = steps_to_part(self.start, &mutant, steps);
                best = Some(Explanation { cause, cause_after, groups: explained });
            }
        }
        best
    }

    /// The mutant after the steps, if it passes them.
    fn after_passing<'m>(
        &mut self,
        mutant: &Simulation<'m>,
        steps: &[Stimulus],
    ) -> Option<Simulation<'m>> {
        let (mut expected, mut mutant) = (self.start.clone(), mutant.clone());
        let passes = steps.iter().all(|step| {
            self.work += 1;
            expected.step(step).is_ok()
                && mutant.step(step).is_ok()
                && (expected.model()).observations_agree(
                    &expected.effects().observation,
                    &mutant.effects().observation,
                )
        });
        passes.then_some(mutant)
    }

    fn reproduces(&mut self, mutant: &Simulation<'_>, failure: &Diagnosis) -> bool {
        let FailingTrace { steps, symptom, observing, .. } = &failure.trace;
        // A mutant's observers change nothing, so none explains what only unread ones let happen.
        let is_plain = !failure.flaky && *observing == Observing::EachStep;
        let Some((last, before)) = steps.split_last().filter(|_| is_plain) else {
            return false;
        };
        let Some(mut mutant) = self.after_passing(mutant, before) else { return false };
        self.work += 1;
        match (mutant.step(last), symptom) {
            (Ok(()), Symptom::Outputs(got)) => mutant.gives(got),
            (Ok(()), Symptom::Value(got)) => {
                mutant.result().is_some() && mutant.returns(got.as_ref())
            }
            (Ok(()), Symptom::Observer(observer, got)) => mutant.shows(*observer, got),
            (Ok(()), Symptom::State(got)) => mutant.is_in(got),
            (Ok(()), Symptom::NoError) => mutant.exception().is_none(),
            (Ok(()), Symptom::Error(error)) => mutant.throws(error),
            (Err(_), Symptom::Error(_)) => true,
            _ => false,
        }
    }
}

/// The mistakes that the steps could have met. Wrong targets are too many to list beforehand.
fn suspects<'a>(
    start: &Simulation<'a>,
    steps: &[Stimulus],
    data_mutants: &'a [Mutant],
) -> impl Iterator<Item = (Culprit, Patch)> + use<'a> {
    let model = start.model();
    let stages = start.along(steps).unwrap_or_default();
    let sites = stages.iter().rev().skip(1).flat_map(|stage| {
        std::iter::once(stage.site()).chain(stage.fired().map(Culprit::Transition))
    });
    let sites: IndexSet<_> = sites.collect();
    let wrong_targets = sites.into_iter().flat_map(move |site| {
        let targets = model.state_ids().filter(|&state| !model[state].is_history());
        targets.filter_map(move |state| match site {
            // A start with no way out would explain any implementation that does nothing.
            Culprit::Start => (model.lineage(state))
                .any(|outer| model.transitions.iter().any(|it| it.source == outer))
                .then_some(Patch::Initial { of: None, state }),
            Culprit::Transition(transition) => Some(Patch::Target { transition, target: state }),
            Culprit::Unhandled(source, input) if Some(input) != model.wait => {
                let (guard, target) = (Guard::Always, Some(state));
                Some(Patch::Sneak { state: source, input, guard, action: None, target })
            }
            Culprit::Unhandled(..) | Culprit::Action(_) | Culprit::End => None,
        })
    });
    let marks: FxHashSet<_> =
        stages.iter().flat_map(|stage| stage.effects().marks.clone()).collect();
    let patches = data_mutants.iter().map(|mutant| &mutant.patch);
    let met = patches.filter(move |patch| marks.contains(&patch.cue(model))).cloned();
    wrong_targets
        .chain(met)
        .filter_map(move |patch| Some((Culprit::of_cue(model, patch.cue(model))?, patch)))
}

/// How many steps it takes until the mutant is no longer where the model is.
fn steps_to_part(start: &Simulation<'_>, mutant: &Simulation<'_>, steps: &[Stimulus]) -> usize {
    let (mut model, mut mutant) = (start.clone(), mutant.clone());
    for (taken, step) in steps.iter().enumerate() {
        if model.config() != mutant.config() {
            return taken;
        }
        if model.step(step).is_err() || mutant.step(step).is_err() {
            return taken + 1;
        }
    }
    steps.len()
}
