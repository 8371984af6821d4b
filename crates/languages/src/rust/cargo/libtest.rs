//! Reads what Rust's test harness prints, which on a stable toolchain is only text.

use sneakpath_engine::Cause;
use sneakpath_mutate::Verdict;
use sneakpath_mutate::own_tests::TestResult;
use sneakpath_process::abridged;

/// With one thread, tests run in the order of their names, and each is named before it starts.
pub(super) const THREADS: &str = "RUST_TEST_THREADS";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Started,
    Passed,
    Failed,
    Ignored,
}

/// One test that the harness has named.
pub(super) struct Case {
    pub name: String,
    pub state: State,
    /// A documentation test that is not run.
    pub is_only_compiled: bool,
    /// What was printed while it ran, and what the harness has told of its failure.
    pub output: String,
}

impl Case {
    fn named_in(line: &str) -> Option<(Self, &str)> {
        let (title, rest) = line.strip_prefix("test ")?.split_once(" ... ")?;
        let compiled =
            [" - compile", " - compile fail"].iter().find_map(|it| title.strip_suffix(it));
        let name = compiled.or(title.strip_suffix(" - should panic")).unwrap_or(title);
        let state = if rest.starts_with("ignored") { State::Ignored } else { State::Started };
        let (name, is_only_compiled) = (name.trim_end().to_owned(), compiled.is_some());
        Some((Self { name, state, is_only_compiled, output: String::new() }, rest))
    }
}

/// `None` if the program has another harness, or none.
pub(super) fn cases(output: &str) -> Option<Vec<Case>> {
    let mut lines = output.lines().skip_while(|line| !is_heading(line));
    lines.next()?;
    let (mut cases, mut explained) = (Vec::<Case>::new(), None);
    for line in lines {
        let subject = line.strip_prefix("---- ").and_then(|it| it.strip_suffix(" stdout ----"));
        if let Some(name) = subject {
            explained = cases.iter().rposition(|case| case.name == name);
        } else if ["failures:", "successes:"].contains(&line) || is_heading(line) {
            explained = None;
        } else if let Some(place) = explained {
            cases[place].output.extend([line, "\n"]);
        } else if let Some((case, rest)) = Case::named_in(line) {
            cases.push(case);
            go_on(&mut cases, rest);
        } else {
            go_on(&mut cases, line);
        }
    }
    Some(cases)
}

fn is_heading(line: &str) -> bool {
    let count = line.strip_prefix("running ").and_then(|rest| rest.split_once(" test"));
    count.is_some_and(|(count, _)| count.parse::<usize>().is_ok())
}

/// A child process may print between a test's name and its result.
fn go_on(cases: &mut [Case], line: &str) {
    let is_open = |case: &Case| case.state == State::Started;
    match cases.last_mut().filter(|case| case.state != State::Ignored) {
        Some(case) if line.ends_with("FAILED") => case.state = State::Failed,
        Some(case) if is_open(case) && line.ends_with("ok") => case.state = State::Passed,
        Some(case) if is_open(case) => case.output.extend([line, "\n"]),
        _ => {}
    }
}

/// `whole` is the verdict on their process, which the results never contradict. `name_of` gives a
/// test's unit and name.
pub(super) fn results(
    cases: &[Case],
    unit: &str,
    whole: &Verdict,
    name_of: impl Fn(&Case) -> (String, String),
) -> Vec<TestResult> {
    let result = |(place, case): (usize, &Case)| {
        let verdict = match (case.state, whole) {
            (State::Ignored, _) => return None,
            (State::Failed, Verdict::Failed { .. }) => {
                Verdict::failed(Cause::Wrong, abridged(case.output.trim()))
            }
            (State::Started, Verdict::Failed { cause, why, .. }) if place + 1 == cases.len() => {
                Verdict::failed(if *cause == Cause::Hang { *cause } else { Cause::Crash }, why)
            }
            _ => Verdict::Passed,
        };
        let (unit, name) = name_of(case);
        Some(TestResult { unit, name, verdict })
    };
    let mut results = Vec::from_iter(cases.iter().enumerate().filter_map(result));
    if whole.is_failure() && !results.iter().any(|result| result.verdict.is_failure()) {
        results.push(TestResult { unit: unit.into(), name: String::new(), verdict: whole.clone() });
    }
    results
}

/// Those of one test program. Without a harness that names tests, it is one test.
pub(super) fn results_of_target(
    cases: Option<&[Case]>,
    unit: &str,
    whole: &Verdict,
) -> Vec<TestResult> {
    let name_of = |case: &Case| (unit.to_owned(), format!("{unit}::{}", case.name));
    match cases {
        Some(cases) => results(cases, unit, whole, name_of),
        None => vec![TestResult { unit: unit.into(), name: unit.into(), verdict: whole.clone() }],
    }
}

/// A documentation test's name holds its line, which weaving changes. So those of one item are
/// numbered instead.
pub(super) fn name_of_example(example: &Case, all: &[Case]) -> String {
    fn parts(case: &Case) -> (&str, usize) {
        let (item, line) = case.name.rsplit_once("(line ").unwrap_or((&case.name, ""));
        (item.trim_end_matches([' ', '-']), line.trim_end_matches(')').parse().unwrap_or(0))
    }
    let (item, line) = parts(example);
    let earlier = all.iter().map(parts).filter(|other| other.0 == item && other.1 < line);
    format!("{item} (example {})", earlier.count() + 1)
}
