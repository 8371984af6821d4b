//! Reads what `cargo test` and its test programs print together.

use std::collections::HashMap;

use sneakpath_engine::Cause;
use sneakpath_mutate::Verdict;
use sneakpath_mutate::own_tests::TestResult;
use sneakpath_process::abridged;

use super::libtest;

/// By the file name of each test program, the unit that it is.
pub(super) type Units = HashMap<String, String>;

/// What was printed from the start of one program to that of the next.
pub(super) struct Section<'a> {
    /// `None` for a crate's documentation tests.
    pub unit: Option<&'a str>,
    pub text: String,
}

pub(super) fn sections<'a>(output: &str, units: &'a Units) -> Vec<Section<'a>> {
    let mut sections = Vec::<Section<'a>>::new();
    for line in output.lines() {
        // The last program may have left its line open.
        let path = line.split_once("     Running ").and_then(|(_, rest)| rest.strip_suffix(')'));
        let unit = path.and_then(|path| units.get(path.rsplit('/').next()?));
        if unit.is_some() || line.contains("   Doc-tests ") {
            sections.push(Section { unit: unit.map(String::as_str), text: String::new() });
        } else if let Some(section) = sections.last_mut() {
            section.text.extend([line, "\n"]);
        }
    }
    sections
}

/// `whole` is the verdict on cargo itself.
pub(super) fn results(output: &str, units: &Units, whole: &Verdict) -> Vec<TestResult> {
    let (sections, mut results) = (sections(output, units), Vec::new());
    for (place, Section { unit, text }) in sections.iter().enumerate() {
        let verdict = match whole {
            Verdict::Passed => Verdict::Passed,
            Verdict::Failed { cause: Cause::Hang, .. } if place + 1 == sections.len() => {
                whole.clone()
            }
            Verdict::Failed { .. } => verdict_in(text),
        };
        let cases = libtest::cases(text);
        results.extend(match unit {
            Some(unit) => libtest::results_of_target(cases.as_deref(), unit, &verdict),
            None => {
                let cases = cases.unwrap_or_default();
                libtest::results(&cases, "", &verdict, |case| {
                    let name = libtest::name_of_example(case, &cases);
                    (name.clone(), name)
                })
            }
        });
    }
    results
}

fn verdict_in(section: &str) -> Verdict {
    match section.split_once("test failed, to rerun pass") {
        None => Verdict::Passed,
        Some((_, reason)) => {
            let cause = if reason.contains("(signal: ") { Cause::Crash } else { Cause::Wrong };
            Verdict::failed(cause, abridged(section.trim()))
        }
    }
}
