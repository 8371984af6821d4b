//! Runs a process as a test.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use sneakpath_engine::Cause;

use super::super::control;
use super::super::harness::{Host, Verdict};
use crate::adapter::describe_exit;
use crate::group::Group;
use crate::invocation::Invocation;
use crate::quote::abridged;

/// Of each stream, only the end is kept.
const MOST_BYTES_READ: u64 = 16 << 20;

pub(super) struct Ending {
    /// `None` if the deadline ended it.
    pub status: Option<ExitStatus>,
    pub stdout: String,
    pub stderr: String,
}

/// Runs it to its end or for `patience`, and then ends all that it started. With a `control` folder,
/// a runtime in it follows the orders there. It is an error only if it does not start.
pub(super) fn run(
    invocation: &Invocation,
    control: Option<&Path>,
    patience: Duration,
) -> Result<Ending, String> {
    let cannot_log = |error| format!("cannot keep the output of `{}`: {error}", invocation.name());
    let log = || tempfile::tempfile().and_then(|file| Ok((file.try_clone()?, file)));
    let (stdout, stderr) = (log().map_err(cannot_log)?, log().map_err(cannot_log)?);
    let mut command = invocation.command();
    command.envs(control.map(|folder| (control::VARIABLE, folder)));
    let group = Group::spawn(command.stdin(Stdio::null()).stdout(stdout.0).stderr(stderr.0));
    let status = group.map_err(|error| invocation.explain(&error))?.exit_within(patience);
    let text = |file| end_of(file).map_err(cannot_log);
    Ok(Ending { status, stdout: text(stdout.1)?, stderr: text(stderr.1)? })
}

fn end_of(mut file: File) -> io::Result<String> {
    let (mut bytes, length) = (Vec::new(), file.stream_position()?);
    if length > 0 {
        file.seek(SeekFrom::Start(length.saturating_sub(MOST_BYTES_READ)))?;
        file.take(MOST_BYTES_READ).read_to_end(&mut bytes)?;
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

impl Ending {
    /// It passes by exiting with 0.
    pub fn verdict(&self) -> Verdict {
        let cause = match self.status {
            Some(status) if status.success() => return Verdict::Passed,
            Some(status) if status.code().is_some() => Cause::Wrong,
            Some(_) => Cause::Crash,
            None => Cause::Hang,
        };
        Verdict::failed(cause, abridged(&self.account()))
    }

    /// How it ended, and all that it printed.
    pub fn account(&self) -> String {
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
