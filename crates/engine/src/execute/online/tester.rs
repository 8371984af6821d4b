//! An implementation under online tests, one at a time.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashSet;
use sneakpath_model::{InputId, MAX_OUTCOMES, Machine, Mark, Model, ObserverId, Stimulus, grouped};

use super::mismatch::Mismatch;
use super::ongoing::Ongoing;
use crate::execute::implementation::{Clock, Implementation, StepCost};
use crate::execute::judge::{Judge, Notes, Oracle};
use crate::execute::verdicts::RunError;
use crate::{FaultTrace, Observing, Progress, Test};

/// The outcomes that one part of a run may follow, since choices that never show can pile up.
const MAX_WORK: usize = 2_000_000;
/// How often steps are sent again, to see whether a doubtful failure comes back.
const CONFIRMATIONS: usize = 3;

/// An implementation, and what all its tests so far have shown.
pub(super) struct Tester<'a> {
    pub machine: &'a Machine<'a>,
    pub judge: &'a Judge<'a>,
    pub implementation: &'a mut dyn Implementation,
    pub progress: &'a dyn Progress,
    pub notes: Notes,
    pub covered: FxHashSet<Mark>,
    pub has_moved: bool,
    pub unjudged: usize,
    /// The first error in the model that a step would have met.
    pub fault: Option<FaultTrace>,
    /// The steps of the tests that have passed.
    judged: usize,
    /// The outcomes that have been followed.
    pub work: usize,
    /// The inputs that by themselves had too many.
    pub too_wide: BTreeSet<InputId>,
    /// The inputs at which the implementation chose a number that the model cannot go on with.
    pub undefined: BTreeSet<InputId>,
    /// The observers that have turned out not to tell what was chosen.
    pub missing: Arc<[ObserverId]>,
}

pub(super) enum Verdict {
    Passed,
    Failed(Box<Mismatch>),
    Unjudged,
}

/// The steps that were sent, and what came of them.
pub(super) struct Ended {
    pub test: Test,
    pub verdict: Verdict,
}

impl<'a> Tester<'a> {
    pub fn new(
        machine: &'a Machine<'a>,
        judge: &'a Judge<'a>,
        implementation: &'a mut dyn Implementation,
        progress: &'a dyn Progress,
    ) -> Self {
        Self {
            machine,
            judge,
            implementation,
            progress,
            notes: Notes::default(),
            covered: FxHashSet::default(),
            has_moved: false,
            unjudged: 0,
            fault: None,
            judged: 0,
            work: 0,
            too_wide: BTreeSet::new(),
            undefined: BTreeSet::new(),
            missing: Arc::default(),
        }
    }

    pub fn model(&self) -> &'a Model {
        self.machine.model()
    }

    pub fn is_in_real_time(&self) -> bool {
        self.model().wait.is_some() && self.implementation.properties().waits_in_real_time
    }

    /// Whether steps are too slow to be spent on trying again and again.
    pub fn is_dear(&self) -> bool {
        self.is_in_real_time() || self.implementation.properties().step_cost == StepCost::High
    }

    /// Whether a part of the run that began at this [`Self::work`] has had its share.
    pub fn is_weary(&self, began: usize) -> bool {
        self.work - began > MAX_WORK
    }

    /// Which steps could not be tested, and why.
    pub fn unfollowed(&self) -> Option<String> {
        let model = self.model();
        let named = |inputs: &BTreeSet<InputId>| quoted(inputs.iter().map(|&it| &model[it].name));
        let too_wide = named(&self.too_wide).map(|names| {
            let advice = match quoted(self.missing.iter().map(|&it| &model[it].name)) {
                Some(observers) => {
                    format!("have {observers} reported and compared, or choose from fewer")
                }
                None => "choose from fewer, or use a handle for an id and a window for a delay"
                    .to_owned(),
            };
            let most = grouped(MAX_OUTCOMES);
            format!(
                "{names} was not tested where it has over {most} outcomes that its reply does not \
                 tell apart: {advice}"
            )
        });
        let undefined = named(&self.undefined).map(|names| {
            format!(
                "{names} was not tested where the chosen number leads to an error in the model, \
                 or past 64 bits"
            )
        });
        too_wide.into_iter().chain(undefined).reduce(|one, other| format!("{one}; {other}"))
    }

    pub fn why_unjudged(&self) -> &'static str {
        match self.is_in_real_time() {
            true => "real time, or what an earlier test left behind, may explain the replies",
            false => "what an earlier test left behind may explain the replies",
        }
    }

    pub fn refuse_pass_on_nothing(&self) -> Result<(), RunError> {
        let level = self.judge.level.filter(|&level| level < Oracle::Full);
        match (self.judged, self.notes.visibility.is_blind()) {
            (0, _) if self.unjudged > 0 => {
                Err(RunError::Untimely(format!("no test got a verdict: {}", self.why_unjudged())))
            }
            (0, _) => Err(self.unfollowed().map_or(RunError::NoSteps, RunError::Refused)),
            (_, true) => Err(level.map_or(RunError::NothingToCompare, RunError::NothingAtLevel)),
            (_, false) => Ok(()),
        }
    }

    pub fn begin(&mut self, observing: Observing) -> Result<Ongoing<'_, 'a>, RunError> {
        Ongoing::begin(self, observing)
    }

    /// Sends the steps for as long as every candidate allows the next.
    pub fn replay(&mut self, steps: &[Stimulus], observing: Observing) -> Result<Ended, RunError> {
        let (mut test, mut steps) = (self.begin(observing)?, Cow::from(steps));
        for at in 0..steps.len() {
            let Some(prospect) = test.consider(steps[at].clone(), MAX_OUTCOMES) else { break };
            let names = Rc::clone(&test.names);
            test.send(prospect, at + 1 == steps.len())?;
            // Where the steps so far turn out to have meant other handles, so do the rest.
            if !test.names.order.starts_with(&names.order) && test.steps != steps[..=at] {
                steps = names.all_renamed(&steps, &test.names).into();
            }
        }
        test.finish()
    }

    /// A late timer, or what an earlier test left behind, can cause a wrong reply. Where one may
    /// have, the failure counts only if it comes back.
    pub fn confirm(&mut self, mut ended: Ended) -> Result<Ended, RunError> {
        if let Verdict::Failed(mismatch) = &ended.verdict
            && mismatch.trace.is_doubtful()
            && (self.implementation.start_afresh() || self.is_in_real_time() && mismatch.is_timed)
        {
            for _ in 0..CONFIRMATIONS {
                let again = self.replay(&ended.test.steps, ended.test.observing)?;
                if matches!(again.verdict, Verdict::Failed(_)) {
                    return Ok(again);
                }
            }
            ended.verdict = Verdict::Unjudged;
        }
        match ended.verdict {
            Verdict::Passed => self.judged += ended.test.steps.len(),
            Verdict::Unjudged => self.unjudged += 1,
            Verdict::Failed(_) => {}
        }
        Ok(ended)
    }

    /// The whole milliseconds since the reset began.
    pub fn clock(&self) -> i64 {
        self.implementation.elapsed(Clock::Test).unwrap_or(Duration::ZERO).as_millis() as i64
    }
}

/// Nothing, if there are no names.
fn quoted<'n>(names: impl Iterator<Item = &'n String>) -> Option<String> {
    names.map(|name| format!("`{name}`")).reduce(|all, name| format!("{all}, {name}"))
}
