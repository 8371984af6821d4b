//! Any test command. Each run is a process of its own, whose runtime is never told of a next test.

use std::collections::{HashSet, VecDeque};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use indexmap::{IndexMap, IndexSet};
use sneakpath_connect::mutant_switch::{Control, ORDERS, Orders, TRACE};
use sneakpath_engine::Cause;
use sneakpath_process::{BuildError, Ending, Environment, Invocation, Words, os};

use super::process::{self, Cold};
use super::reports::{self, Results};
use super::{Job, Suite};
use crate::harness::{CommandError, HarnessError, Host, ReportError, Verdict};

/// Stands for the name of the one test to run.
const TEST: &str = "{test}";
/// Stands for the file or folder to write JUnit XML to.
const REPORT: &str = "{report}";
/// The name of the one test of a command that reports none.
const WHOLE: &str = "the test command";
const MAX_RUNS_KEPT: usize = 256;

#[derive(Clone)]
struct Line {
    words: Vec<String>,
    folder: PathBuf,
    environment: Environment,
}

impl Line {
    fn has(&self, placeholder: &str) -> bool {
        self.words.iter().any(|word| word.contains(placeholder))
    }

    fn with(&self, placeholder: &str, value: &str) -> Result<Invocation, BuildError> {
        let words = Vec::from_iter(self.words.iter().map(|word| word.replace(placeholder, value)));
        let invocation = Invocation::of_words(&self.folder, &words)?;
        Ok(self.environment.iter().fold(invocation, |it, (name, value)| it.env(name, value)))
    }
}

pub(super) fn build(job: &Job<'_>, words: &[String]) -> Result<Box<dyn Suite>, HarnessError> {
    let (folder, environment) = (job.folder.clone(), job.environment.clone());
    let (line, deadline) =
        (Line { words: words.to_vec(), folder, environment }, job.settings.build_deadline);
    if line.has(TEST) {
        if line.has(REPORT) {
            return Err(CommandError::BothPlaceholders.into());
        }
        let Words(words) = job.settings.test_list.clone().ok_or(CommandError::NoList)?;
        return Ok(Box::new(Each { list: Line { words, ..line.clone() }, line, deadline }));
    }
    let all = All { line, deadline, runs: Mutex::default() };
    if job.settings.build.is_none() {
        all.compile()?;
    }
    Ok(Box::new(all))
}

/// A process for each test.
struct Each {
    line: Line,
    list: Line,
    deadline: Duration,
}

impl Suite for Each {
    fn list(&self) -> Result<Vec<String>, HarnessError> {
        let file = self.list.folder.join(self.list.words.join(" "));
        let text = if file.is_file() && !os::is_executable(&file) {
            fs::read_to_string(&file).map_err(CommandError::UnreadableList)?
        } else {
            let ending =
                self.list.with(TEST, TEST).and_then(|it| process::run(&it, None, self.deadline));
            let ending = ending.map_err(CommandError::ListDidNotStart)?;
            if let Verdict::Failed { why, .. } = process::verdict(&ending) {
                return Err(CommandError::ListFailed { account: why }.into());
            }
            ending.stdout
        };
        let names = text.trim_start_matches('\u{feff}').lines().map(str::trim);
        let names: IndexSet<_> =
            names.filter(|name| !name.is_empty() && !name.starts_with('#')).collect();
        Ok(names.into_iter().map(str::to_owned).collect())
    }

    fn start(&self, control: &Path) -> Result<Box<dyn Host<String> + '_>, HarnessError> {
        let control = control.to_owned();
        Ok(Box::new(Cold(move |test: &str, patience| {
            let ending = process::run(&self.line.with(TEST, test)?, Some(&control), patience)?;
            Ok(process::verdict(&ending))
        })))
    }
}

/// One process for all tests. They are asked for one at a time, so its results are kept till then.
struct All {
    line: Line,
    deadline: Duration,
    runs: Mutex<VecDeque<Run>>,
}

struct Run {
    control: PathBuf,
    orders: Vec<u8>,
    verdicts: IndexMap<String, Verdict>,
    whole: Verdict,
    /// To ask for a test again is to run it again.
    asked: HashSet<String>,
    /// The trace without its totals, which count for the first test only.
    hits: String,
}

impl All {
    fn execute(
        &self,
        control: Option<&Path>,
        patience: Duration,
    ) -> Result<(Ending, Option<Result<Results, ReportError>>), HarnessError> {
        if !self.line.has(REPORT) {
            return Ok((process::run(&self.line.with(REPORT, REPORT)?, control, patience)?, None));
        }
        let folder = tempfile::Builder::new()
            .prefix("sneakpath-")
            .tempdir()
            .map_err(HarnessError::Control)?;
        let report = folder.path().join("report.xml");
        let ending =
            process::run(&self.line.with(REPORT, &report.to_string_lossy())?, control, patience)?;
        Ok((ending, Some(reports::junit(&report))))
    }

    /// A command such as `make test` compiles too. If it fails before any mutated code has run, the
    /// compiler has refused a mutant, which is no kill. The tick limit keeps the tests from running.
    fn compile(&self) -> Result<(), HarnessError> {
        let mut control = Control::new().map_err(HarnessError::Control)?;
        control.order(&Orders { limit: 1, ..Orders::default() }).map_err(HarnessError::Control)?;
        let (ending, _) = self.execute(Some(control.folder()), self.deadline)?;
        let has_run =
            control.drain().map_err(HarnessError::Control)?.iter().any(|trace| trace.overran);
        let account = ending.account();
        let is_refusal =
            matches!(process::verdict(&ending), Verdict::Failed { cause: Cause::Wrong, .. })
                && account.to_lowercase().contains("error:");
        if is_refusal && !has_run {
            return Err(CommandError::FailedEarly { account }.into());
        }
        Ok(())
    }

    fn run(
        &self,
        control: &Path,
        orders: Vec<u8>,
        patience: Duration,
    ) -> Result<Run, HarnessError> {
        let (ending, report) = self.execute(Some(control), patience)?;
        let results = match report {
            Some(report) => report.unwrap_or_default(),
            None => reports::tap(&ending.stdout),
        };
        let all_pass = results.iter().all(|(_, verdict)| matches!(verdict, Verdict::Passed));
        let is_complete = self.line.has(REPORT) || reports::is_complete(&ending.stdout);
        let (whole, mut verdicts) =
            (process::verdict(&ending), IndexMap::<_, _>::from_iter(results));
        // A failure that no test owns, such as a leak found at the exit, goes to the last.
        if let Some((_, last)) = verdicts.last_mut().filter(|_| all_pass && is_complete) {
            *last = whole.clone();
        }
        let trace = fs::read(control.join(TRACE)).map_err(HarnessError::Control)?;
        let trace = String::from_utf8_lossy(&trace);
        let is_shared = |line: &&str| line.starts_with("h ");
        let hits = trace.split_inclusive('\n').filter(is_shared).collect();
        Ok(Run {
            control: control.to_owned(),
            orders,
            verdicts,
            whole,
            asked: HashSet::new(),
            hits,
        })
    }

    fn verdict(
        &self,
        test: &str,
        control: &Path,
        patience: Duration,
    ) -> Result<Verdict, HarnessError> {
        let runs = || self.runs.lock().unwrap_or_else(PoisonError::into_inner);
        let orders = fs::read(control.join(ORDERS)).map_err(HarnessError::Control)?;
        let kept = {
            let mut runs = runs();
            runs.iter().position(|run| run.control == control).and_then(|at| runs.remove(at))
        };
        let mut run = match kept.filter(|run| run.orders == orders && !run.asked.contains(test)) {
            Some(run) => {
                let trace = fs::OpenOptions::new().append(true).open(control.join(TRACE));
                trace
                    .and_then(|mut trace| trace.write_all(run.hits.as_bytes()))
                    .map_err(HarnessError::Control)?;
                run
            }
            None => self.run(control, orders, patience)?,
        };
        run.asked.insert(test.to_owned());
        let verdict = match (run.verdicts.get(test), &run.whole) {
            (None, Verdict::Passed) if test != WHOLE => {
                Verdict::failed(Cause::Wrong, "it reported no result")
            }
            (own, whole) => own.unwrap_or(whole).clone(),
        };
        let mut runs = runs();
        runs.push_front(run);
        runs.truncate(MAX_RUNS_KEPT);
        Ok(verdict)
    }
}

impl Suite for All {
    fn list(&self) -> Result<Vec<String>, HarnessError> {
        let (ending, report) = self.execute(None, self.deadline)?;
        let mut names: Vec<_> = match report {
            Some(report) => {
                report.map_err(|why| CommandError::NoReport { why, account: ending.account() })?
            }
            None if reports::has_plan(&ending.stdout) => reports::tap(&ending.stdout),
            None => Vec::new(),
        }
        .into_iter()
        .map(|(name, _)| name)
        .collect();
        if names.is_empty() && !self.line.has(REPORT) {
            names.push(WHOLE.to_owned());
        }
        Ok(names)
    }

    fn start(&self, control: &Path) -> Result<Box<dyn Host<String> + '_>, HarnessError> {
        let control = control.to_owned();
        Ok(Box::new(Cold(move |test: &str, patience| self.verdict(test, &control, patience))))
    }
}
