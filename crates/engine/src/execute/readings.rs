//! The ways in which a test's replies can be read, where they leave open which handle is which.
//!
//! A set of two new handles does not tell which of them the model made first. Each order is then a
//! *reading*, with a run of the model of its own, and the test fails only when none fits. The steps
//! are named as the first reading has them. If that drops out, they may have meant other handles
//! than planned: the test has *strayed*.

use std::borrow::Cow;

use sneakpath_model::Stimulus;

use super::handles::{Bindings, MAX_READINGS, too_many_readings};
use super::implementation::{ImplementationError, Reply};
use super::oracle::Symptom;
use super::simulation::Simulation;
use super::verdicts::RunError;

pub(super) struct Reading<'a> {
    pub expected: Simulation<'a>,
    pub bindings: Bindings<'a>,
    previous: Option<Reply>,
}

pub(super) struct Readings<'a, 's> {
    /// At least one.
    all: Vec<Reading<'a>>,
    pub steps: Cow<'s, [Stimulus]>,
    /// How many of them have been taken.
    taken: usize,
    /// The [order](Bindings::order) to try first.
    likely: Vec<usize>,
    /// Whether the next step is impossible in some reading.
    pub is_cut_short: bool,
}

impl<'a, 's> Readings<'a, 's> {
    pub fn new(start: &Simulation<'a>, steps: &'s [Stimulus], likely: Vec<usize>) -> Self {
        let (expected, bindings) = (start.clone(), Bindings::new(start.model()));
        let all = vec![Reading { expected, bindings, previous: None }];
        Self { all, steps: steps.into(), taken: 0, likely, is_cut_short: false }
    }

    pub fn first(&self) -> &Reading<'a> {
        &self.all[0]
    }

    pub fn has_strayed(&self) -> bool {
        matches!(self.steps, Cow::Owned(_))
    }

    /// Takes the next step on the model, and says whether every reading allows it.
    pub fn advance(&mut self) -> Result<bool, RunError> {
        let (stimulus, has_strayed) = (&self.steps[self.taken], self.has_strayed());
        let (first, others) = self.all.split_first_mut().expect("one reading always stays");
        self.is_cut_short = match first.expected.step(stimulus) {
            Err(refusal) if !has_strayed => {
                return Err(RunError::Refused(first.expected.explain(stimulus, &refusal)));
            }
            Err(_) => true,
            Ok(()) => !others.iter_mut().all(|other| {
                let own = first.bindings.renamed(stimulus, &other.bindings);
                own.is_some_and(|own| other.expected.step(&own).is_ok())
            }),
        };
        self.taken += 1;
        Ok(!self.is_cut_short)
    }

    /// Keeps the readings of a reply that `judge` finds nothing wrong with. If there are none, it
    /// gives the symptom of the first.
    pub fn sift(
        &mut self,
        reply: Reply,
        mut judge: impl FnMut(
            Reply,
            &Simulation<'a>,
            &mut Option<Reply>,
        ) -> Result<Option<Symptom>, ImplementationError>,
    ) -> Result<Option<Symptom>, ImplementationError> {
        if let [only] = &mut self.all[..]
            && only.expected.model().handles.is_empty()
        {
            return judge(reply, &only.expected, &mut only.previous);
        }
        let (mut fitting, mut symptom, mut is_guess) = (Vec::new(), None, false);
        let room = MAX_READINGS / self.all.len();
        for Reading { expected, bindings, previous } in &self.all {
            for (bindings, reply) in bindings.readings(&reply, expected, room) {
                let mut previous = previous.clone();
                is_guess |= bindings.is_guess;
                match judge(reply, expected, &mut previous)? {
                    None => {
                        fitting.push(Reading { expected: expected.clone(), bindings, previous })
                    }
                    found => symptom = symptom.or(found),
                }
            }
        }
        if fitting.is_empty() {
            return if is_guess { Err(too_many_readings()) } else { Ok(symptom) };
        }
        self.adopt(fitting);
        Ok(None)
    }

    /// One that leaves the steps so far as they were planned goes first.
    fn adopt(&mut self, mut fitting: Vec<Reading<'a>>) {
        let old = &self.all[0].bindings;
        let is_heir = |it: &Reading<'_>| it.bindings.order.starts_with(&old.order);
        fitting.sort_by_key(|it| (!is_heir(it), !self.likely.starts_with(&it.bindings.order)));
        if !is_heir(&fitting[0]) {
            let sent = &self.steps[..self.taken];
            match fitting.iter().position(|it| old.all_renamed(sent, &it.bindings) == sent) {
                Some(at) => fitting.swap(0, at),
                None => self.steps = old.all_renamed(&self.steps, &fitting[0].bindings).into(),
            }
        }
        self.all = fitting;
    }
}
