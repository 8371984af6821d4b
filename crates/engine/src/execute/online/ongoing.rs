//! One online test: sends a step, and keeps the candidates that fit the reply.

use std::rc::Rc;
use std::sync::Arc;

use sneakpath_model::{Breadth, Choices, MAX_OUTCOMES, ObserverId, RealTime, Stimulus};

use super::belief::{Belief, Candidate};
use super::mismatch::Mismatch;
use super::tester::{Ended, Tester, Verdict};
use crate::execute::experiments::{FailingTrace, symptom_of_error};
use crate::execute::handles::{Bindings, too_many_readings};
use crate::execute::implementation::{ImplementationError, Reply, StepRequest};
use crate::execute::judge::{Oracle, given};
use crate::execute::oracle::Symptom;
use crate::execute::outcomes::after_reply;
use crate::execute::simulation::{Refusal, Simulation};
use crate::execute::trial::{Replies, check_states};
use crate::execute::verdicts::RunError;
use crate::{FaultTrace, Observing, Test};

/// Where a step from no more candidates has too many outcomes, the step itself is the cause.
const FEW_CANDIDATES: usize = 16;

/// A step that every candidate allows, with its outcomes.
pub(super) struct Prospect<'a> {
    pub stimulus: Stimulus,
    pub outcomes: Belief<'a>,
}

/// A test that has begun.
pub(super) struct Ongoing<'t, 'a> {
    pub tester: &'t mut Tester<'a>,
    pub belief: Belief<'a>,
    pub steps: Vec<Stimulus>,
    /// How many steps were not followed for their many outcomes or their large numbers.
    pub overwhelmed: usize,
    /// A candidate from before each step.
    trail: Vec<Simulation<'a>>,
    /// Those of one candidate, by which the steps name their handles.
    pub names: Rc<Bindings<'a>>,
    observing: Observing,
    /// In real time, the milliseconds from the reset to the end of the last step.
    clock: i64,
    /// Nothing, while it can go on.
    verdict: Option<Verdict>,
}

fn harness(error: ImplementationError) -> RunError {
    RunError::Harness(error.to_string())
}

impl<'t, 'a> Ongoing<'t, 'a> {
    pub fn begin(tester: &'t mut Tester<'a>, observing: Observing) -> Result<Self, RunError> {
        tester.implementation.reset().map_err(harness)?;
        let clock = tester.clock() + 1;
        let real_time = tester.is_in_real_time().then_some(RealTime { earliest: 0, latest: clock });
        let starts = Simulation::starts_at(tester.machine, real_time)
            .map_err(|_| RunError::Refused("the model meets an error as it starts".to_owned()))?;
        let names = Rc::new(Bindings::new(tester.model()));
        let is_checked = tester.implementation.properties().has_screen;
        let (belief, steps, overwhelmed, trail, verdict) = Default::default();
        let mut test =
            Self { tester, belief, steps, overwhelmed, trail, names, observing, clock, verdict };
        test.sift(Belief::of(starts, &test.names), None, is_checked)?;
        Ok(test)
    }

    pub fn is_going(&self) -> bool {
        self.verdict.is_none()
    }

    /// Nothing if the test is over, or if the model does not say what correct code does in the step.
    pub fn consider(&mut self, stimulus: Stimulus, limit: usize) -> Option<Prospect<'a>> {
        let breadth = Breadth::BeforeReply(Arc::clone(&self.tester.missing));
        let choices = self.is_going().then(|| Choices::in_turn(None, breadth))?;
        let outcomes = self.outcomes(&stimulus, &choices, limit).ok()?;
        Some(Prospect { stimulus, outcomes })
    }

    fn outcomes(
        &mut self,
        step: &Stimulus,
        choices: &Choices,
        limit: usize,
    ) -> Result<Belief<'a>, Refusal> {
        let outcomes = self.belief.after((step, &self.names), choices, limit);
        match &outcomes {
            Ok(outcomes) => self.tester.work += outcomes.0.len(),
            Err(Refusal::Fault(fault)) => {
                let trace = self.steps.iter().chain([step]).cloned();
                let found = || FaultTrace {
                    fault: (**fault).clone(),
                    trace: trace.collect(),
                    marks: Vec::new(),
                };
                self.tester.fault.get_or_insert_with(found);
            }
            Err(Refusal::TooManyOutcomes) => {
                self.overwhelmed += 1;
                if limit == MAX_OUTCOMES && self.belief.0.len() <= FEW_CANDIDATES {
                    self.tester.too_wide.insert(step.input);
                }
            }
            Err(Refusal::Overflow) => self.overwhelmed += 1,
            Err(Refusal::Impossible | Refusal::NoHandleLeft(_)) => {}
        }
        outcomes
    }

    pub fn send(&mut self, prospect: Prospect<'a>, is_last: bool) -> Result<(), RunError> {
        let (Prospect { stimulus, mut outcomes }, tester) = (prospect, &mut *self.tester);
        let awaits_reply = outcomes.awaits_reply();
        let is_observed = tester.judge.level != Some(Oracle::Outputs)
            && (self.observing == Observing::EachStep || is_last || awaits_reply);
        let (model, began) = (tester.model(), tester.clock());
        let call = &model.call(&stimulus);
        let request = StepRequest { is_observed, ..StepRequest::of(call) };
        let reply = self.names.send(tester.implementation, request);
        tester.progress.advance(1);
        let real_time = self.tester.is_in_real_time().then(|| self.time(&stimulus, began));
        if let Ok(reply) = &reply
            && (awaits_reply || real_time.is_some())
        {
            let choices = Choices::in_turn(real_time, self.heard_in(reply));
            outcomes = match self.outcomes(&stimulus, &choices, MAX_OUTCOMES) {
                Ok(really) => really,
                Err(refusal) => {
                    self.give_up(&stimulus, reply, &refusal);
                    return Ok(());
                }
            };
        }
        self.steps.push(stimulus);
        self.trail.push(self.belief.0.swap_remove(0).simulation);
        match reply {
            Ok(reply) => self.sift(outcomes, Some(Rc::new(reply)), is_observed),
            Err(error) => {
                let symptom = symptom_of_error(error)?;
                self.fail(
                    outcomes.0.into_iter().map(|it| (it.simulation, symptom.clone())).collect(),
                );
                Ok(())
            }
        }
    }

    /// When the step took effect that began at this time and has just ended.
    fn time(&mut self, step: &Stimulus, began: i64) -> RealTime {
        let waited = if Some(step.input) == self.tester.model().wait { step.args[0] } else { 0 };
        let latest = (self.tester.clock() + 1 - self.clock).max(0);
        let earliest = (began - self.clock).saturating_add(waited).min(latest);
        self.clock += latest;
        RealTime { earliest, latest }
    }

    fn heard_in(&self, reply: &Reply) -> Breadth {
        let values = reply.value.iter().chain(reply.observed.values()).map(ToString::to_string);
        after_reply(values.chain(reply.outputs.iter().cloned()), self.missing_in(reply))
    }

    fn missing_in(&self, reply: &Reply) -> Arc<[ObserverId]> {
        let (model, is_compared) = (self.tester.model(), self.tester.judge.compares_observers());
        model
            .observer_ids()
            .filter(|&it| !is_compared || given(reply, &model[it]).is_none())
            .collect()
    }

    /// Ends the test before a step that was sent, and whose outcomes cannot be followed after all.
    fn give_up(&mut self, step: &Stimulus, reply: &Reply, refusal: &Refusal) {
        self.verdict = Some(match refusal {
            Refusal::TooManyOutcomes => {
                self.tester.missing = self.missing_in(reply);
                self.tester.too_wide.insert(step.input);
                Verdict::Passed
            }
            // A timer may have run out meanwhile, and led to where the step is not allowed.
            _ if self.tester.is_in_real_time() => Verdict::Unjudged,
            _ => {
                self.tester.undefined.insert(step.input);
                Verdict::Passed
            }
        });
    }

    pub fn finish(self) -> Result<Ended, RunError> {
        let test = Test { observing: self.observing, ..Test::new(self.steps) };
        let error = self.verdict.is_none().then(|| self.tester.implementation.clean_up().err());
        let Some(error) = error.flatten() else {
            return Ok(Ended { test, verdict: self.verdict.unwrap_or(Verdict::Passed) });
        };
        let stages = self.trail.iter().chain(self.belief.simulations().take(1)).skip(1);
        let trace = FailingTrace::at_end(&test.steps, test.observing, error)?;
        let mismatch = Mismatch::at_end(trace, &Vec::from_iter(stages));
        Ok(Ended { test, verdict: Verdict::Failed(Box::new(mismatch)) })
    }

    /// Keeps the outcomes that fit. There is no reply to a reset.
    fn sift(
        &mut self,
        outcomes: Belief<'a>,
        reply: Option<Rc<Reply>>,
        is_observed: bool,
    ) -> Result<(), RunError> {
        let Tester { judge, implementation, notes, .. } = &mut *self.tester;
        let is_told = reply.as_ref().is_some_and(|reply| reply.state.is_some());
        let mut needs_checks = is_observed && judge.compares_state() && !is_told;
        let (mut misfits, mut breakdown, mut is_guess) = (Vec::new(), None, false);
        self.belief.0.clear();
        for (mut candidate, reply) in
            outcomes.0.into_iter().flat_map(|it| it.readings(reply.as_ref()))
        {
            let (expected, previous) = (&candidate.simulation, candidate.previous.as_deref());
            let mut symptom = breakdown.clone();
            if let Some(reply) = reply.as_ref().filter(|_| symptom.is_none()) {
                symptom = judge.judge(expected, previous, reply, notes);
                if symptom.is_none() && is_observed {
                    judge.note_unreported(expected, previous, reply, notes);
                }
            }
            if symptom.is_none() && needs_checks {
                match check_states(expected, &mut Replies::Live(&mut **implementation), notes) {
                    Ok(found) => symptom = found,
                    Err(error) => {
                        breakdown = Some(symptom_of_error(error)?);
                        (symptom, needs_checks) = (breakdown.clone(), false);
                        self.belief.0.clear();
                    }
                }
            }
            is_guess |= candidate.bindings.is_guess;
            candidate.previous = reply;
            match symptom {
                None => self.belief.0.push(candidate),
                Some(symptom) => misfits.push((candidate.simulation, symptom)),
            }
        }
        if self.belief.0.is_empty() {
            self.fail(misfits);
            return if is_guess { Err(harness(too_many_readings())) } else { Ok(()) };
        }
        let has_fired = |it: &Simulation<'_>| it.fired().next().is_some();
        self.tester.has_moved |= reply.is_some() && self.belief.simulations().any(has_fired);
        self.keep_names();
        self.belief.settle(&mut self.tester.covered);
        Ok(())
    }

    /// The steps keep their names for as long as a candidate has the handles so.
    fn keep_names(&mut self) {
        let is_heir = |it: &&Candidate<'_>| it.bindings.order.starts_with(&self.names.order);
        let heir = self.belief.0.iter().find(is_heir);
        let names = Rc::clone(&heir.unwrap_or(&self.belief.0[0]).bindings);
        if heir.is_none() {
            self.steps = self.names.all_renamed(&self.steps, &names);
        }
        self.names = names;
    }

    fn fail(&mut self, misfits: Vec<(Simulation<'a>, Symptom)>) {
        let mut mismatch = Mismatch::new(&self.steps, self.observing, &self.trail, &misfits);
        mismatch.trace.exchange = self.tester.implementation.last_exchange();
        if mismatch.trace.is_doubtful() && self.tester.implementation.properties().has_screen {
            mismatch.screenshot = self.tester.implementation.screenshot();
        }
        self.belief.0.clear();
        self.verdict = Some(Verdict::Failed(Box::new(mismatch)));
    }
}
