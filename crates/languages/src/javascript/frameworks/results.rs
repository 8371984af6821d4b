//! What the hooks in a runner have written down.

use std::fs;
use std::path::Path;

use serde::Deserialize;
use sneakpath_engine::Cause;
use sneakpath_mutate::Verdict;
use sneakpath_mutate::own_tests::{Report, TestResult};
use sneakpath_process::Ending;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Line {
    Result { unit: String, name: String, fault: Option<Fault> },
    End { checks_types: bool },
}

#[derive(Deserialize)]
struct Fault {
    kind: FaultKind,
    why: String,
}

#[derive(Clone, Copy, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
enum FaultKind {
    Failure,
    Error,
    Crash,
    /// Of a type checker.
    Refusal,
}

/// Of one run of one runner.
pub(super) struct Outcome {
    pub report: Report,
    /// `None` if it did not come so far as to tell.
    pub checks_types: Option<bool>,
    /// What a type checker said against the code, if one did.
    pub refusal: Option<String>,
}

impl Outcome {
    /// Reads and removes the file.
    pub fn of(file: &Path, ending: &Ending) -> Self {
        let bytes = fs::read(file).unwrap_or_default();
        let _ = fs::remove_file(file);
        // The status has the last word, as where a project has told its runner to ignore an error.
        let has_passed = ending.status.is_some_and(|status| status.success());
        let (mut results, mut end, mut refusal) = (Vec::new(), None, None);
        for line in String::from_utf8_lossy(&bytes).lines() {
            let (unit, name, fault) = match serde_json::from_str(line) {
                Ok(Line::Result { unit, name, fault }) => {
                    (unit, name, fault.filter(|_| !has_passed))
                }
                Ok(Line::End { checks_types }) => {
                    end = Some(checks_types);
                    continue;
                }
                Err(_) => continue,
            };
            if let Some(Fault { kind, why }) = &fault
                && (*kind == FaultKind::Refusal || has_type_error(why))
            {
                refusal.get_or_insert_with(|| why.clone());
            }
            if fault.is_some() || !name.is_empty() {
                let verdict = fault.map_or(Verdict::Passed, Fault::verdict);
                results.push(TestResult { unit, name, verdict });
            }
        }
        let report = Report::new(results, end.is_some(), ending);
        let is_refused = end.is_none() && !has_passed && has_type_error(&report.account);
        let refusal = refusal.or_else(|| is_refused.then(|| report.account.clone()));
        Self { report, checks_types: end, refusal }
    }
}

impl Fault {
    fn verdict(self) -> Verdict {
        let cause = match self.kind {
            FaultKind::Failure => Cause::Wrong,
            FaultKind::Error | FaultKind::Refusal => Cause::Error,
            FaultKind::Crash => Cause::Crash,
        };
        Verdict::failed(cause, self.why)
    }
}

/// Whether TypeScript or esbuild has refused the code in this output.
pub(super) fn is_refusal(output: &str) -> bool {
    has_type_error(output)
        || ["Build failed with ", "Transform failed with "].iter().any(|it| output.contains(it))
            && output.contains(": ERROR: ")
}

/// As TypeScript writes one: `TS2322: `, perhaps with colours.
fn has_type_error(text: &str) -> bool {
    text.split("TS").skip(1).any(|rest| {
        let after = rest.trim_start_matches(|it: char| it.is_ascii_digit());
        rest.len() - after.len() >= 4 && after.starts_with(':')
    })
}
