//! What came of one run of the user's tests.

use std::fs;
use std::path::Path;
use std::time::Duration;

use serde::Deserialize;
use sneakpath_engine::Cause;
use sneakpath_process::{BuildError, Ending, Invocation, abridged, capture};

use crate::harness::Verdict;

/// A test that ran to its end. One that was skipped has no result.
#[derive(Clone, Debug)]
pub struct TestResult {
    pub unit: String,
    /// As it is shown, and so mostly with its unit. Tests of one name count as one. It is empty for
    /// a failure of the unit itself, such as a file that does not load.
    pub name: String,
    pub verdict: Verdict,
}

/// What came of one run.
#[derive(Debug, Default)]
pub struct Report {
    /// In the order in which they ran.
    pub results: Vec<TestResult>,
    /// A crash, a hang, or a failure that no test owns.
    pub end: Verdict,
    /// How the command ended, and what it printed.
    pub account: String,
}

/// What a hook in a test framework writes, one on each line.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Line {
    unit: String,
    name: String,
    /// Why an assertion failed.
    failure: Option<String>,
    /// Why the test failed in another way.
    error: Option<String>,
    /// The last line has only this.
    done: bool,
}

impl Report {
    /// `is_complete` tells whether the framework came to its end. If it did, its failed tests are
    /// why it has a bad status.
    pub fn new(results: Vec<TestResult>, is_complete: bool, ending: &Ending) -> Self {
        let has_failure = results.iter().any(|result| result.verdict.is_failure());
        let end = match verdict_of(ending) {
            Verdict::Failed { cause: Cause::Wrong, why, .. } if !is_complete => {
                Verdict::failed(Cause::Crash, why)
            }
            Verdict::Failed { cause: Cause::Wrong, .. } if has_failure => Verdict::Passed,
            end => end,
        };
        Self { results, end, account: ending.account() }
    }

    /// Reads and removes a file of JSON lines: `{"unit", "name"}` for each result, with `"failure"`
    /// or `"error"` if it is one, and at last `{"done": true}`.
    pub fn of_lines(file: &Path, ending: &Ending) -> Self {
        let bytes = fs::read(file).unwrap_or_default();
        let _ = fs::remove_file(file);
        let (mut results, mut is_complete) = (Vec::new(), false);
        for line in String::from_utf8_lossy(&bytes).lines() {
            let Ok(Line { unit, name, failure, error, done }) = serde_json::from_str(line) else {
                continue;
            };
            let failure = failure.map(|why| Verdict::failed(Cause::Wrong, why));
            let verdict = failure.or(error.map(|why| Verdict::failed(Cause::Error, why)));
            is_complete = done;
            results.extend((!done).then(|| TestResult {
                unit,
                name,
                verdict: verdict.unwrap_or_default(),
            }));
        }
        Self::new(results, is_complete, ending)
    }

    /// For a process that is one test, of the same name as its unit.
    pub fn of_one(name: &str, ending: &Ending) -> Self {
        let result =
            TestResult { unit: name.into(), name: name.into(), verdict: verdict_of(ending) };
        Self { results: vec![result], end: Verdict::Passed, account: ending.account() }
    }
}

/// It is an error only if the process does not start.
pub fn run_to_end(invocation: &Invocation, patience: Duration) -> Result<Ending, BuildError> {
    capture(&mut invocation.command(), patience).map_err(|error| invocation.explain(&error))
}

/// A process passes by exiting with 0.
pub fn verdict_of(ending: &Ending) -> Verdict {
    let cause = match ending.status {
        Some(status) if status.success() => return Verdict::Passed,
        Some(status) if status.code().is_some() => Cause::Wrong,
        Some(_) => Cause::Crash,
        None => Cause::Hang,
    };
    Verdict::failed(cause, abridged(&ending.account()))
}
