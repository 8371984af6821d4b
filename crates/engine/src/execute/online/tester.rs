//! An implementation under online tests, one at a time.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::time::Duration;

use rustc_hash::FxHashSet;
use sneakpath_model::{InputId, MAX_OUTCOMES, Machine, Mark, Model, Stimulus, grouped};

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
    /// The steps that have been judged.
    pub judged: usize,
    /// The outcomes that have been followed.
    pub work: usize,
    /// The inputs that by themselves had too many.
    pub too_wide: BTreeSet<InputId>,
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
        let names = self.too_wide.iter().map(|&input| format!("`{}`", self.model()[input].name));
        (!self.too_wide.is_empty()).then(|| {
            format!(
                "{} was not tested where it has over {} outcomes that its reply does not tell \
                 apart: choose from fewer, or use a handle for an id and a window for a delay",
                Vec::from_iter(names).join(", "),
                grouped(MAX_OUTCOMES)
            )
        })
    }

    pub fn refuse_pass_on_nothing(&self) -> Result<(), RunError> {
        let level = self.judge.level.filter(|&level| level < Oracle::Full);
        match (self.judged, self.notes.visibility.is_blind()) {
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
        self.unjudged += usize::from(matches!(ended.verdict, Verdict::Unjudged));
        Ok(ended)
    }

    /// The whole milliseconds since the reset began.
    pub fn clock(&self) -> i64 {
        self.implementation.elapsed(Clock::Test).unwrap_or(Duration::ZERO).as_millis() as i64
    }
}
