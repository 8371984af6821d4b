//! What `go test -json`, or the program of one package's tests, has printed.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::Deserialize;
use sneakpath_engine::Cause;
use sneakpath_mutate::Verdict;
use sneakpath_mutate::own_tests::{Report, TestResult, verdict_of};
use sneakpath_process::{Ending, abridged};

/// Starts each line that `testing` itself prints under `-test.v=test2json`.
const FRAME: char = '\x16';

/// As `go doc test2json` describes it.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Event {
    action: String,
    package: String,
    test: String,
    output: String,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Running,
    /// It waits to run in parallel with others.
    Paused,
    Passed,
    Failed,
    Skipped,
}

impl State {
    /// The word is an event's action, or the same in capitals.
    fn after(word: &str) -> Option<Self> {
        Some(match &*word.to_ascii_lowercase() {
            "run" | "cont" => Self::Running,
            "pause" => Self::Paused,
            "pass" => Self::Passed,
            "fail" => Self::Failed,
            "skip" => Self::Skipped,
            _ => return None,
        })
    }
}

#[derive(Default)]
struct Test {
    state: State,
    output: String,
}

/// The run of one package's tests.
#[derive(Default)]
pub(super) struct Package {
    /// In the order in which they started.
    tests: IndexMap<String, Test>,
    state: State,
    /// What no test has printed.
    pub output: String,
}

impl Package {
    /// For what its program has printed, with no `go test` around it.
    pub fn of_output(ending: &Ending, is_framed: bool) -> Self {
        let (mut package, mut current) = (Self::default(), "");
        for line in ending.stdout.split_inclusive('\n') {
            let (printed, own) = match line.rsplit_once(FRAME) {
                Some(parts) => parts,
                None if !is_framed && (line.starts_with("=== ") || line.starts_with("--- ")) => {
                    ("", line)
                }
                None => (line, ""),
            };
            package.add_output(current, printed);
            match Vec::from_iter(own.split_whitespace())[..] {
                ["===" | "---", word, ref rest @ ..] => {
                    current = rest.first().copied().unwrap_or_default();
                    package.advance(current, word.trim_end_matches(':'));
                }
                [] => {}
                _ => current = "",
            }
        }
        package.output += &ending.stderr;
        package.state = if verdict_of(ending).is_failure() { State::Failed } else { State::Passed };
        package
    }

    /// A subtest's end is not its test's.
    fn advance(&mut self, test: &str, word: &str) {
        match State::after(word) {
            Some(state) if test.is_empty() => self.state = state,
            Some(state) if !test.contains('/') => {
                let known = &mut self.tests.entry(test.to_owned()).or_default().state;
                // Under `-count` or `-cpu` it runs again.
                *known = if *known == State::Failed { State::Failed } else { state };
            }
            _ => {}
        }
    }

    fn add_output(&mut self, test: &str, text: &str) {
        let test = self.tests.get_mut(test.split('/').next().unwrap_or_default());
        let is_frame = ["=== ", "--- PASS"].iter().any(|it| text.trim_start().starts_with(it));
        if !is_frame {
            test.map_or(&mut self.output, |test| &mut test.output).push_str(text);
        }
    }

    /// A test that was cut off has none. The status of the program decides, and `TestMain` may pardon a failure.
    fn results(&self, unit: &str) -> Vec<TestResult> {
        let result = |(name, test): (&String, &Test)| {
            let verdict = match test.state {
                State::Failed if self.state != State::Passed => {
                    Verdict::failed(Cause::Wrong, abridged(test.output.trim()))
                }
                State::Failed | State::Passed => Verdict::Passed,
                _ => return None,
            };
            Some(TestResult { unit: unit.to_owned(), name: format!("{unit}.{name}"), verdict })
        };
        self.tests.iter().filter_map(result).collect()
    }

    /// A panic ends the program, and is printed after the failure of its test.
    fn blame_panic(&self, results: &mut [TestResult]) {
        let outputs = self.tests.values().map(|test| &test.output).chain([&self.output]);
        let panic = outputs.flat_map(|it| it.lines()).find(|line| line.starts_with("panic: "));
        let last = results.iter_mut().rfind(|result| result.verdict.is_failure());
        if let Some((panic, last)) = panic.zip(last) {
            last.verdict = Verdict::failed(Cause::Error, panic.to_owned());
        }
    }

    /// The results, with one for a failure that no finished test explains.
    fn all_results(&self, unit: &str) -> Vec<TestResult> {
        let mut results = self.results(unit);
        self.blame_panic(&mut results);
        if self.state == State::Failed && !results.iter().any(|it| it.verdict.is_failure()) {
            let cut = self.tests.iter().rfind(|(_, test)| test.state == State::Running);
            let name = cut.map(|(name, _)| format!("{unit}.{name}")).unwrap_or_default();
            let output = cut.map_or("", |(_, test)| &test.output).to_owned() + &self.output;
            let verdict = Verdict::failed(Cause::Crash, abridged(output.trim()));
            results.push(TestResult { unit: unit.to_owned(), name, verdict });
        }
        results
    }

    /// For a program that was started alone.
    pub fn report(&self, unit: &str, ending: &Ending) -> Report {
        let is_cut = self.tests.values().any(|test| test.state == State::Running);
        match is_cut || ending.status.is_none() {
            true => Report::new(self.results(unit), false, ending),
            false => Report {
                results: self.all_results(unit),
                end: Verdict::Passed,
                account: ending.account(),
            },
        }
    }
}

/// One run of `go test -json`.
pub(super) struct Session {
    /// By their import paths, since they run in any order.
    pub packages: BTreeMap<String, Package>,
    /// Its output is as it would be without `-json`.
    pub ending: Ending,
    /// The part of that which is no package's, and so holds no times.
    build_output: String,
    has_refused: bool,
}

impl Session {
    pub fn of_events(ending: Ending) -> Self {
        let (mut packages, mut stdout) = (BTreeMap::<_, Package>::new(), String::new());
        let (mut has_refused, mut build_output) = (false, String::new());
        for line in ending.stdout.lines() {
            let plain = || Event { output: format!("{line}\n"), ..Event::default() };
            let Event { action, package, test, output } =
                serde_json::from_str(line).unwrap_or_else(|_| plain());
            // Before Go 1.24, only the summary's line tells it.
            let summaries = [" [build failed]\n", " [setup failed]\n"];
            has_refused |= action == "build-fail"
                || test.is_empty()
                    && output.starts_with("FAIL\t")
                    && summaries.iter().any(|it| output.ends_with(it));
            stdout += &output;
            if package.is_empty() {
                build_output += &output;
            }
            if !package.is_empty() {
                let package = packages.entry(package).or_default();
                package.advance(&test, &action);
                package.add_output(&test, &output);
            }
        }
        Self { packages, ending: Ending { stdout, ..ending }, build_output, has_refused }
    }

    /// The compiler's words, if it could not build some package, or did not come so far.
    pub fn refusal(&self) -> Option<String> {
        let has_failed =
            self.ending.status.is_some_and(|status| status.code().is_some_and(|it| it != 0));
        let has_failure = self.packages.values().any(|it| it.state == State::Failed);
        let Ending { status, stderr, .. } = &self.ending;
        let words =
            Ending { status: *status, stdout: self.build_output.clone(), stderr: stderr.clone() };
        (has_failed && (self.has_refused || !has_failure)).then(|| words.account())
    }

    pub fn report(&self) -> Report {
        let results = self.packages.iter().flat_map(|(name, package)| package.all_results(name));
        Report::new(results.collect(), true, &self.ending)
    }
}
