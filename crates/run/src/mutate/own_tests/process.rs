//! Runs a process as a test.

use std::path::Path;
use std::time::Duration;

use sneakpath_engine::Cause;

use super::super::harness::{Host, Verdict};
use crate::adapter::describe_exit;
use crate::capture::{Ending, capture};
use crate::control;
use crate::invocation::Invocation;
use crate::quote::abridged;

/// With a `control` folder, a runtime in it follows the orders there. It is an error only if it
/// does not start.
pub(super) fn run(
    invocation: &Invocation,
    control: Option<&Path>,
    patience: Duration,
) -> Result<Ending, String> {
    let mut command = invocation.command();
    command.envs(control.map(|folder| (control::VARIABLE, folder)));
    capture(&mut command, patience).map_err(|error| invocation.explain(&error))
}

impl Ending {
    /// It passes by exiting with 0.
    pub(super) fn verdict(&self) -> Verdict {
        let cause = match self.status {
            Some(status) if status.success() => return Verdict::Passed,
            Some(status) if status.code().is_some() => Cause::Wrong,
            Some(_) => Cause::Crash,
            None => Cause::Hang,
        };
        Verdict::failed(cause, abridged(&self.account()))
    }

    /// How it ended, and all that it printed.
    pub(super) fn account(&self) -> String {
        let how = self.status.map_or_else(|| "did not end in time".to_owned(), describe_exit);
        let lines = self.stdout.lines().chain(self.stderr.lines());
        lines.fold(format!("it {how}"), |account, line| account + "\n  " + line)
    }
}

/// A cold host: `run` starts a process for the test of that name.
pub(super) struct Cold<F>(pub F);

impl<F: FnMut(&str, Duration) -> Result<Verdict, String>> Host<String> for Cold<F> {
    fn run(&mut self, tests: &[&String], patience: Duration) -> Vec<Verdict> {
        vec![self.0(tests[0], patience).unwrap_or_else(|why| Verdict::failed(Cause::Crash, why))]
    }

    fn flush(&mut self) {}
}
