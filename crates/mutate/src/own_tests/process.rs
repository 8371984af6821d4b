//! Runs a process as a test.

use std::path::Path;
use std::time::Duration;

use sneakpath_connect::mutant_switch;
use sneakpath_engine::Cause;
use sneakpath_process::{BuildError, Ending, Invocation, abridged, capture};

use crate::harness::{HarnessError, Host, Verdict};

/// With a `control` folder, a runtime in it follows the orders there. It is an error only if it
/// does not start.
pub fn run(
    invocation: &Invocation,
    control: Option<&Path>,
    patience: Duration,
) -> Result<Ending, BuildError> {
    let mut command = invocation.command();
    command.envs(control.map(|folder| (mutant_switch::VARIABLE, folder)));
    capture(&mut command, patience).map_err(|error| invocation.explain(&error))
}

/// A process passes by exiting with 0.
pub fn verdict(ending: &Ending) -> Verdict {
    let cause = match ending.status {
        Some(status) if status.success() => return Verdict::Passed,
        Some(status) if status.code().is_some() => Cause::Wrong,
        Some(_) => Cause::Crash,
        None => Cause::Hang,
    };
    Verdict::failed(cause, abridged(&ending.account()))
}

/// A cold host: `run` starts a process for the test of that name.
pub(super) struct Cold<F>(pub F);

impl<F: FnMut(&str, Duration) -> Result<Verdict, HarnessError>> Host<String> for Cold<F> {
    fn run(&mut self, tests: &[&String], patience: Duration) -> Vec<Verdict> {
        vec![
            self.0(tests[0], patience)
                .unwrap_or_else(|why| Verdict::failed(Cause::Crash, why.to_string())),
        ]
    }

    fn flush(&mut self) {}
}
