//! One test, walked on the model beside an implementation's replies.

use sneakpath_model::Stimulus;

use super::experiments::{FailingTrace, symptom_of_error};
use super::implementation::{
    Check, Expected, Implementation, ImplementationError, Reply, StepRequest,
};
use super::judge::{Judge, Notes, Oracle};
use super::oracle::Symptom;
use super::readings::{Reading, Readings};
use super::real_time::Pacer;
use super::simulation::Simulation;
use super::verdicts::RunError;
use crate::Observing;

/// A test that strays is run up to this often, with what it has learnt of which handle is which.
const MAX_TRIES: usize = 4;

pub(super) enum Replies<'i> {
    Live(&'i mut dyn Implementation),
    /// One for each step.
    Recorded(std::vec::IntoIter<Reply>),
}

#[derive(Clone, Copy)]
pub(super) struct Trial<'a> {
    pub start: &'a Simulation<'a>,
    pub judge: &'a Judge<'a>,
}

impl<'a> Trial<'a> {
    /// Whether observers and the state are read after a step that so many more follow.
    pub fn observes(self, observing: Observing, steps_left: usize) -> bool {
        self.judge.level != Some(Oracle::Outputs)
            && (observing == Observing::EachStep || steps_left == 0)
    }

    /// Goes up to the first step that fails, or else through the clean-up.
    pub fn run(
        self,
        steps: &[Stimulus],
        observing: Observing,
        replies: Replies<'_>,
        notes: &mut Notes,
    ) -> Result<Option<FailingTrace>, RunError> {
        match replies {
            Replies::Live(it)
                if self.start.model().wait.is_some() && it.properties().waits_in_real_time =>
            {
                self.run_in_real_time(steps, observing, it, notes)
            }
            replies => self.walk(steps, observing, replies, None, notes),
        }
    }

    /// The same with no regard to real time, or one attempt with a pacer.
    pub(super) fn walk(
        self,
        steps: &[Stimulus],
        observing: Observing,
        mut replies: Replies<'_>,
        mut pacer: Option<&mut Pacer<'_>>,
        notes: &mut Notes,
    ) -> Result<Option<FailingTrace>, RunError> {
        let (mut likely, mut tries) = (Vec::new(), 0);
        loop {
            let mut readings = Readings::new(self.start, steps, likely);
            let failure = self.read_through(
                &mut readings,
                observing,
                &mut replies,
                pacer.as_deref_mut(),
                notes,
            )?;
            tries += 1;
            if failure.is_some() || !readings.has_strayed() || tries == MAX_TRIES || pacer.is_some()
            {
                notes.visibility.has_strayed |= readings.has_strayed();
                notes.visibility.was_cut_short |= readings.is_cut_short;
                return Ok(failure);
            }
            likely = readings.first().bindings.order.clone();
        }
    }

    fn read_through(
        self,
        readings: &mut Readings<'a, '_>,
        observing: Observing,
        replies: &mut Replies<'_>,
        mut pacer: Option<&mut Pacer<'_>>,
        notes: &mut Notes,
    ) -> Result<Option<FailingTrace>, RunError> {
        if let Replies::Live(implementation) = replies {
            let harness = |error: ImplementationError| RunError::Harness(error.to_string());
            implementation.reset().map_err(harness)?;
            pacer.iter_mut().for_each(|pacer| pacer.note_reset(*implementation));
            if implementation.properties().has_screen
                && self.judge.compares_state()
                && let Some(symptom) = check_states(self.start, replies, notes).map_err(harness)?
            {
                return Ok(Some(FailingTrace::at_start(symptom)));
            }
        }
        let (length, mut sent) = (readings.steps.len(), 0);
        while sent < length && readings.advance()? {
            let is_observed = self.observes(observing, length - sent - 1);
            let step = (&readings.steps[sent], is_observed);
            let reply = reply_to(step, readings.first(), replies, pacer.as_deref_mut());
            let outcome = reply.and_then(|reply| {
                readings.sift(reply, |mut reply, expected, previous| {
                    pacer.iter().for_each(|it| it.put_in_order(&mut reply.outputs, expected));
                    self.follow((reply, is_observed), expected, previous, replies, notes)
                })
            });
            sent += 1;
            let symptom = match outcome {
                // The pacer's times hold only for the steps as they were planned.
                Ok(None) if pacer.is_some() && readings.has_strayed() => {
                    readings.is_cut_short = sent < length;
                    break;
                }
                Ok(None) => continue,
                Ok(Some(symptom)) => symptom,
                Err(error) => symptom_of_error(error)?,
            };
            let (steps, expected) = (&readings.steps[..sent], &readings.first().expected);
            let mut trace = FailingTrace::new(steps, observing, expected, symptom);
            if let Replies::Live(implementation) = replies {
                trace.exchange = implementation.last_exchange();
            }
            return Ok(Some(trace));
        }
        let Replies::Live(implementation) = replies else { return Ok(None) };
        let error = implementation.clean_up().err();
        error
            .map(|error| FailingTrace::at_end(&readings.steps[..sent], observing, error))
            .transpose()
    }

    /// Judges the implementation's side of the step that the model has just taken.
    fn follow(
        self,
        (reply, is_observed): (Reply, bool),
        expected: &Simulation<'a>,
        previous: &mut Option<Reply>,
        replies: &mut Replies<'_>,
        notes: &mut Notes,
    ) -> Result<Option<Symptom>, ImplementationError> {
        let symptom = self.judge.judge(expected, previous.as_ref(), &reply, notes);
        if is_observed {
            self.judge.note_unreported(expected, previous.as_ref(), &reply, notes);
        }
        let needs_checks = is_observed && self.judge.compares_state() && reply.state.is_none();
        *previous = Some(reply);
        match symptom {
            None if needs_checks => check_states(expected, replies, notes),
            symptom => Ok(symptom),
        }
    }
}

fn reply_to(
    (stimulus, is_observed): (&Stimulus, bool),
    Reading { expected, bindings, .. }: &Reading<'_>,
    replies: &mut Replies<'_>,
    pacer: Option<&mut Pacer<'_>>,
) -> Result<Reply, ImplementationError> {
    let take = |implementation: &mut dyn Implementation, wait_until| {
        let call = &expected.model().call(stimulus);
        let request = StepRequest { is_observed, wait_until, ..StepRequest::of(call) };
        bindings.send(implementation, request)
    };
    match (replies, pacer) {
        (Replies::Recorded(replies), _) => Ok(replies.next().expect("each step has a reply")),
        (Replies::Live(implementation), None) => take(*implementation, None),
        (Replies::Live(implementation), Some(pacer)) => pacer.pace(*implementation, take),
    }
}

pub(super) fn check_states(
    expected: &Simulation<'_>,
    replies: &mut Replies<'_>,
    Notes { visibility, .. }: &mut Notes,
) -> Result<Option<Symptom>, ImplementationError> {
    let model = expected.model();
    visibility.lacked_state = true;
    let states = || model.active_states(expected.config());
    let lines = states().into_iter().flat_map(|state| &model[state].shows);
    let lines: Vec<_> = lines.map(String::as_str).collect();
    let whole = match replies {
        Replies::Live(implementation) if !lines.is_empty() => {
            implementation.check(Expected::Lines(&lines))?
        }
        _ => Check::Absent,
    };
    let is_checked = whole != Check::Absent;
    visibility.has_state |= is_checked;
    if let Some(symptom) = symptom_of(whole) {
        return Ok(Some(symptom));
    }
    for state in states() {
        let check = match replies {
            Replies::Live(implementation) => {
                implementation.check(Expected::State(model[state].shown_name()))?
            }
            Replies::Recorded(_) => Check::Absent,
        };
        visibility.has_state |= check != Check::Absent;
        if check == Check::Absent && !is_checked && model[state].is_atomic() {
            visibility.note_unchecked(state);
        }
        if let Some(symptom) = symptom_of(check) {
            return Ok(Some(symptom));
        }
    }
    Ok(None)
}

fn symptom_of(check: Check) -> Option<Symptom> {
    match check {
        Check::Absent | Check::Passed => None,
        Check::Failed(why) => Some(Symptom::FailedCheck(why)),
        Check::Differs { missing, unexpected } => Some(Symptom::Lines { missing, unexpected }),
    }
}
