//! Reads what `ctest` prints. Its JUnit file would be lost in a hang, and tells nothing of the trace.

use serde_json::json;
use sneakpath_engine::Cause;
use sneakpath_mutate::Verdict;
use sneakpath_mutate::own_tests::TestResult;

use super::listing::Listing;

/// Of a failed test's output, so many bytes explain it.
const MAX_REASON_BYTES: usize = 2000;

#[derive(Default)]
pub(super) struct Transcript {
    pub results: Vec<TestResult>,
    /// The lines that runtimes have written among CTest's, with marks around those of each test.
    pub trace: String,
    /// All other lines.
    pub words: String,
}

impl Transcript {
    pub fn read(text: &str, listing: &Listing) -> Self {
        let (mut transcript, mut running, mut is_explaining) = (Self::default(), None, false);
        for line in text.lines() {
            if is_of_runtime(line) {
                transcript.trace.extend([line, "\n"]);
                continue;
            }
            transcript.words.extend([line, "\n"]);
            if let Some((number, name)) = start_in(line) {
                transcript.trace += &format!("b {}\n", json!(name));
                (running, is_explaining) = (Some((number, name)), false);
            } else if let Some((number, name)) = running
                && let Some((_, outcome)) = line.split_once(&format!(" #{number}: {name} "))
            {
                transcript.trace += "e\n";
                let verdict = verdict_of(outcome.trim_start_matches(['.', ' ', '*']));
                (running, is_explaining) = (None, verdict.is_some());
                let (unit, name) = (listing.unit_of(name).to_owned(), name.to_owned());
                transcript.results.extend(verdict.map(|verdict| TestResult {
                    unit,
                    name,
                    verdict,
                }));
            } else if let Some(last) = transcript.results.last_mut()
                && let Verdict::Failed { why, .. } = &mut last.verdict
            {
                is_explaining &= why.len() < MAX_REASON_BYTES && !line.contains("% tests passed");
                why.extend(is_explaining.then_some(["\n", line]).into_iter().flatten());
            }
        }
        transcript
    }
}

fn is_of_runtime(line: &str) -> bool {
    match line.split_once(' ') {
        Some(("f" | "h" | "k", numbers)) => numbers.split(' ').all(|it| it.parse::<u64>().is_ok()),
        Some(("c", call)) => call.starts_with("[\""),
        _ => line == "o",
    }
}

/// `    Start 3: name`
fn start_in(line: &str) -> Option<(usize, &str)> {
    let (number, name) = line.trim_start().strip_prefix("Start ")?.split_once(": ")?;
    Some((number.trim().parse().ok()?, name))
}

/// `None` for a test that is skipped or disabled.
fn verdict_of(outcome: &str) -> Option<Verdict> {
    let cause = match outcome.split([' ', ':']).next().unwrap_or_default() {
        "Passed" => return Some(Verdict::Passed),
        "Skipped" => return None,
        _ if outcome.contains("(Disabled)") => return None,
        "Failed" => Cause::Wrong,
        "Timeout" => Cause::Hang,
        "Not" => Cause::Error,
        _ => Cause::Crash,
    };
    Some(Verdict::failed(cause, Vec::from_iter(outcome.split_whitespace()).join(" ")))
}
