//! Any test command.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use indexmap::IndexSet;
use regex::Regex;
use sneakpath_connect::mutant_switch::{Control, Orders};
use sneakpath_engine::Cause;
use sneakpath_process::{BuildError, Ending, Invocation, Words, os, remove_tree};

use super::report::{Report, TestResult, run_to_end, verdict_of};
use super::{Job, Role, Run, Runner, report_formats};
use crate::harness::{CommandError, Verdict};

/// Stands for the name of the one test to run.
const TEST: &str = "{test}";
/// Stands for the file or folder to write JUnit XML to.
const REPORT: &str = "{report}";
/// The name of the one test of a command that reports none.
const WHOLE: &str = "the test command";

/// How compilers say where they refuse. The first group is the file.
static REFUSED_PLACE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"([^\s/]+?)(:\d+:\d+: (fatal )?error[:\[]|:\d+: error:|(\(\d+,\d+\):|:\d+:\d+ -) error TS\d+)",
    )
});
/// How build tools and linkers say that they refuse.
static REFUSAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"COMPILATION ERROR|error: could not compile|\[(build|setup) failed\]|ld returned \d+ exit status|linker command failed",
    )
});

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is well formed")
}

/// Runs these words in the job's folder, as `docs/test-commands.md` describes.
pub fn command_runner(words: Vec<String>, job: Job) -> Result<Box<dyn Runner>, BuildError> {
    let command = Command { words, job, names: None };
    if command.has(TEST) && command.has(REPORT) {
        return Err(CommandError::BothPlaceholders.into());
    }
    if command.has(TEST) && command.job.settings.test_list.is_none() {
        return Err(CommandError::NoList.into());
    }
    Ok(Box::new(command))
}

struct Command {
    words: Vec<String>,
    job: Job,
    /// Of a command that runs one test.
    names: Option<Vec<String>>,
}

impl Command {
    fn has(&self, placeholder: &str) -> bool {
        self.words.iter().any(|word| word.contains(placeholder))
    }

    /// As `make test` does.
    fn compiles(&self) -> bool {
        self.job.settings.build.is_none()
    }

    fn report(&self) -> PathBuf {
        self.job.temporary.join("report.xml")
    }

    fn execute(&self, test: &str, run: &Run<'_>) -> Result<Ending, BuildError> {
        let report = self.report();
        remove_tree(&report).map_err(BuildError::file("remove", &report))?;
        let fill =
            |word: &String| word.replace(REPORT, &report.to_string_lossy()).replace(TEST, test);
        let words = Vec::from_iter(self.words.iter().map(fill));
        let ending = run_to_end(&Invocation::of_words(&self.job.folder, &words)?, run.patience)?;
        let account = ending.account();
        let has_failed = matches!(verdict_of(&ending), Verdict::Failed { cause: Cause::Wrong, .. });
        let is_in_a_test = report.exists() || report_formats::has_plan(&ending.stdout);
        if has_failed && self.compiles() && !is_in_a_test && self.is_refusal(&account) {
            return Err(BuildError::TestsFailed { tool: self.command(), account });
        }
        Ok(ending)
    }

    /// The tests of a parser may print the same words, but not about the mutated files.
    fn is_refusal(&self, output: &str) -> bool {
        let is_mutated = |name: &str| self.job.sources.iter().any(|source| source.ends_with(name));
        self.job.is_compiled && REFUSAL.is_match(output)
            || REFUSED_PLACE.captures_iter(output).any(|place| is_mutated(&place[1]))
    }

    /// For the sake of its compiler.
    fn run_once(&self) -> Result<(), BuildError> {
        let patience = self.job.settings.build_deadline;
        let first = self.names.iter().flatten().next().map_or("", String::as_str);
        self.execute(first, &Run::until_failure(patience)).map(drop)
    }

    fn list(&self, Words(words): &Words) -> Result<Vec<String>, CommandError> {
        let Job { folder, settings, .. } = &self.job;
        let file = folder.join(words.join(" "));
        let text = if file.is_file() && !os::is_executable(&file) {
            fs::read_to_string(&file).map_err(CommandError::UnreadableList)?
        } else {
            let ending = Invocation::of_words(folder, words)
                .and_then(|list| run_to_end(&list, settings.build_deadline))
                .map_err(CommandError::ListDidNotStart)?;
            if let Verdict::Failed { why, .. } = verdict_of(&ending) {
                return Err(CommandError::ListFailed { account: why });
            }
            ending.stdout
        };
        let names = text.trim_start_matches('\u{feff}').lines().map(str::trim);
        let names: IndexSet<_> =
            names.filter(|name| !name.is_empty() && !name.starts_with('#')).collect();
        Ok(names.into_iter().map(str::to_owned).collect())
    }
}

fn in_one_unit(results: report_formats::Results) -> Vec<TestResult> {
    let result = |(name, verdict)| TestResult { unit: WHOLE.to_owned(), name, verdict };
    results.into_iter().map(result).collect()
}

impl Runner for Command {
    fn command(&self) -> String {
        self.words.join(" ")
    }

    fn build(&mut self) -> Result<(), BuildError> {
        // A mutant may change the list, but a test that is gone or renamed kills nothing.
        let list = self.job.settings.test_list.as_ref().filter(|_| self.has(TEST));
        if let Some(list) = list.filter(|_| self.names.is_none() || self.job.role == Role::Woven) {
            self.names = Some(self.list(list)?);
        }
        if self.job.role == Role::Woven && self.job.is_compiled && self.compiles() {
            // What it builds now is kept for all runs. The limit ends its tests as they start.
            let orders = Orders { limit: 1, ..Orders::default() };
            let control = Control::in_folder(&self.job.control).and_then(|it| it.order(&orders));
            control.map_err(BuildError::file("write in", &self.job.control))?;
            self.run_once()?;
        }
        Ok(())
    }

    fn is_strict(&self) -> bool {
        self.job.is_compiled
    }

    fn check(&mut self) -> Result<(), BuildError> {
        if self.compiles() { self.run_once() } else { Ok(()) }
    }

    fn units_apart(&self) -> Option<Vec<String>> {
        self.names.clone()
    }

    fn run(&mut self, run: &Run<'_>) -> Result<Report, BuildError> {
        if let (Some(_), Some([test])) = (&self.names, run.units) {
            return Ok(Report::of_one(test, &self.execute(test, run)?));
        }
        let ending = self.execute(TEST, run)?;
        if self.has(REPORT) {
            return Ok(match report_formats::junit(&self.report()) {
                Ok(results) => Report::new(in_one_unit(results), true, &ending),
                Err(why) => {
                    let report = Report::new(Vec::new(), false, &ending);
                    Report { account: format!("{why}; {}", report.account), ..report }
                }
            });
        }
        let results = report_formats::tap(&ending.stdout);
        let is_complete = report_formats::is_complete(&ending.stdout);
        // TAP that is cut off may have no plan yet.
        let is_cut = verdict_of(&ending).is_failure() && ending.stdout.contains("TAP version");
        if results.is_empty() || !report_formats::has_plan(&ending.stdout) && !is_cut {
            let result =
                TestResult { unit: WHOLE.into(), name: WHOLE.into(), verdict: Verdict::Passed };
            let passed = Vec::from_iter((!verdict_of(&ending).is_failure()).then_some(result));
            return Ok(Report::new(passed, true, &ending));
        }
        Ok(Report::new(in_one_unit(results), is_complete, &ending))
    }
}
