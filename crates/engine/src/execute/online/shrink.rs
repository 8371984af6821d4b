//! Shortens a failure as far as the implementation repeats itself.
//!
//! The same steps may pass next time, so each shorter test gets more tries the rarer the failure is.

use sneakpath_model::Stimulus;

use super::mismatch::Mismatch;
use super::tester::{Tester, Verdict};
use crate::Observing;
use crate::execute::experiments::Kind;
use crate::execute::verdicts::{Failure, RunError};
use crate::shorten::{halvings, replaced};

/// Even where steps are dear, so many are spent.
const LEAST_STEPS: usize = 40;
/// Each hang costs a whole deadline, and each crash a new process.
const MAX_HANGS: usize = 3;
const MAX_CRASHES: usize = 30;
/// How often a test is repeated to learn how often it fails.
const SAMPLES: usize = 20;
/// A shorter test gets so many tries for each that the failure usually needs.
const TRIES_PER_FAILURE: usize = 3;

/// One for each cause, the shortest first. Each mismatch comes with the place of its test.
pub(super) fn failures(
    tester: &mut Tester<'_>,
    mut mismatches: Vec<(usize, Mismatch)>,
    spare_steps: usize,
) -> Result<Vec<Failure>, RunError> {
    let mut failures = Vec::new();
    mismatches.sort_by_key(|(_, it)| it.trace.steps.len());
    let mut allowance = spare_steps.max(LEAST_STEPS);
    while !mismatches.is_empty() {
        tester.progress.begin("shrinking", None);
        let (test, best) = mismatches.remove(0);
        let cause = |it: &Mismatch| (it.trace.culprit, it.trace.kind());
        let alike = mismatches.extract_if(.., |(_, it)| cause(it) == cause(&best));
        let tests = alike.map(|(test, _)| test).chain([test]).collect();
        let shrunk_from = best.trace.steps.len();
        let mut shrinker =
            Shrinker { began: tester.work, tester, best, allowance, hangs: 0, crashes: 0 };
        let flaky = shrinker.shrink()?;
        allowance = shrinker.allowance;
        failures.push(Failure { tests, shrunk_from, flaky, ..shrinker.best.into() });
    }
    failures.sort_by_key(|failure| failure.steps.len());
    Ok(failures)
}

struct Shrinker<'s, 'a> {
    tester: &'s mut Tester<'a>,
    best: Mismatch,
    /// The steps that may still be sent.
    allowance: usize,
    /// The tester's work when it began.
    began: usize,
    hangs: usize,
    crashes: usize,
}

impl Shrinker<'_, '_> {
    /// Says whether the shortest test was seen to pass too.
    fn shrink(&mut self) -> Result<bool, RunError> {
        // Looking only at the end hides the step that goes wrong.
        if self.best.trace.observing == Observing::AtEnd {
            let steps = self.best.trace.steps.clone();
            self.fails(&steps, Observing::EachStep, TRIES_PER_FAILURE)?;
        }
        // Single tries are cheap, and are enough for most of a long test.
        while self.pass(1)? {}
        loop {
            let (runs, failed) = self.sample()?;
            if failed == runs || !self.pass(TRIES_PER_FAILURE * runs / failed.max(1))? {
                return Ok(failed < runs);
            }
        }
    }

    /// How often the best test was run, and how often it failed.
    fn sample(&mut self) -> Result<(usize, usize), RunError> {
        let (mut runs, mut failed) = (0, 0);
        let samples = if self.tester.is_dear() { 1 } else { SAMPLES };
        while runs < samples && self.can_go_on() {
            let (steps, observing) = (self.best.trace.steps.clone(), self.best.trace.observing);
            runs += 1;
            failed += usize::from(self.fails(&steps, observing, 1)?);
        }
        Ok((runs, failed))
    }

    /// Tries each cut and each plainer step once. Says whether any helped.
    fn pass(&mut self, tries: usize) -> Result<bool, RunError> {
        let (before, observing) = (self.best.trace.steps.clone(), self.best.trace.observing);
        for size in halvings((before.len() / 2).max(1)) {
            let mut at = 0;
            while let steps = &self.best.trace.steps
                && at + size < steps.len()
                && self.can_go_on()
            {
                let shorter = replaced(steps, at..at + size, &[]);
                if !self.fails(&shorter, observing, tries)? {
                    at += if steps_are_few(&shorter) { 1 } else { size };
                }
            }
        }
        let mut at = 0;
        while at < self.best.trace.steps.len() && self.can_go_on() {
            let plainer = self.plainer(at);
            if !plainer.map_or(Ok(false), |steps| self.fails(&steps, observing, tries))? {
                at += 1;
            }
        }
        Ok(self.best.trace.steps != before)
    }

    /// The best test with two waits made one, or with the plainest arguments in a step.
    fn plainer(&self, at: usize) -> Option<Vec<Stimulus>> {
        let (model, steps) = (self.tester.model(), &self.best.trace.steps);
        let mut step = steps[at].clone();
        if Some(step.input) == model.wait {
            let next = steps.get(at + 1).filter(|next| next.input == step.input)?;
            step.args[0] = step.args[0].saturating_add(next.args[0]);
            return Some(replaced(steps, at..at + 2, &[step]));
        }
        step.args = model[step.input].plainest_args();
        (step != steps[at]).then(|| replaced(steps, at..at + 1, &[step]))
    }

    fn can_go_on(&self) -> bool {
        self.allowance > 0
            && self.hangs < MAX_HANGS
            && self.crashes < MAX_CRASHES
            && !self.tester.is_weary(self.began)
    }

    /// Whether the steps fail in a like way in one of so many tries. That is then the best.
    fn fails(
        &mut self,
        steps: &[Stimulus],
        observing: Observing,
        tries: usize,
    ) -> Result<bool, RunError> {
        for _ in 0..tries {
            if !self.can_go_on() {
                break;
            }
            let ended = self.tester.replay(steps, observing)?;
            self.allowance = self.allowance.saturating_sub(ended.test.steps.len() + 1);
            let Verdict::Failed(mismatch) = ended.verdict else { continue };
            let kind = mismatch.trace.kind();
            self.hangs += usize::from(kind == Kind::Hang);
            self.crashes += usize::from(kind == Kind::Crash);
            if kind == self.best.trace.kind() {
                self.best = *mismatch;
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Whether every place can be tried for a cut.
fn steps_are_few(steps: &[Stimulus]) -> bool {
    steps.len() <= 24
}
