//! Tells a fault from what earlier tests left behind, where nothing resets the implementation.

use super::experiments::FailingTrace;
use super::implementation::Implementation;
use super::judge::Notes;
use super::trial::Trial;
use super::verdicts::RunError;
use crate::Test;

/// The deeper tests that have passed on such an implementation.
#[derive(Default)]
pub(super) struct Leftovers(Vec<Test>);

impl Leftovers {
    pub fn note(
        &mut self,
        tests: &[Test],
        failures: &[Option<FailingTrace>],
        on: &dyn Implementation,
    ) {
        if on.properties().lacks_reset {
            let passed = tests.iter().zip(failures).filter(|(_, failure)| failure.is_none());
            self.0.extend(passed.map(|(test, _)| test.clone()));
        }
    }

    /// Whether state outlives a test: one that passed now fails, or one that failed now passes.
    /// The short suite runs twice, since the failures may by chance have restored the start.
    pub fn explain(
        &self,
        trial: Trial<'_>,
        short_suite: &[Test],
        failures: &[FailingTrace],
        implementation: &mut dyn Implementation,
    ) -> Result<bool, RunError> {
        if !implementation.properties().lacks_reset
            || failures.iter().any(FailingTrace::is_crash_or_hang)
        {
            return Ok(false);
        }
        let failed = Vec::from_iter(failures.iter().map(FailingTrace::as_test));
        let passed = short_suite.iter().chain(short_suite).chain(&self.0).map(|test| (test, true));
        for (test, has_passed) in passed.chain(failed.iter().map(|test| (test, false))) {
            match trial.run_live(test, implementation, &mut Notes::default()) {
                Ok(Some(failure)) if failure.is_crash_or_hang() => return Ok(false),
                Ok(failure) if failure.is_none() != has_passed => return Ok(true),
                Ok(_) | Err(RunError::Untimely(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(false)
    }
}
