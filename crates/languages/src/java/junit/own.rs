//! The build tool's own command, which is the judge.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use sneakpath_engine::Cause;
use sneakpath_mutate::Verdict;
use sneakpath_mutate::own_tests::{Job, Report, Run, Runner, TestResult};
use sneakpath_process::{BuildError, abridged};

use super::build_tool::{Build, Goal};
use super::jvms::has_failure;
use super::products::class_folders;
use super::recompile::class_of;
use super::reports::{self, Case};
use super::survey::Survey;

pub(super) struct OwnRunner {
    build: Build,
    job: Job,
    /// Where the build's own classes are, once that is asked.
    class_folders: OnceCell<Vec<PathBuf>>,
}

impl OwnRunner {
    pub fn new(build: Build, job: Job) -> Self {
        Self { build, job, class_folders: OnceCell::new() }
    }
}

impl Runner for OwnRunner {
    fn command(&self) -> String {
        self.build.command()
    }

    fn is_strict(&self) -> bool {
        self.build.is_strict(&self.job)
    }

    fn check(&mut self) -> Result<(), BuildError> {
        self.build.compile(&self.job)
    }

    fn has_compiled(&self, source: &Path) -> bool {
        let folders = self.class_folders.get_or_init(|| {
            let forks = Survey::read(&self.build, &self.job).map(|it| it.forks).unwrap_or_default();
            Vec::from_iter(class_folders(&forks, &self.job).into_iter().map(Path::to_owned))
        });
        let class = class_of(source).with_extension("class");
        // Another source may have that name, as one for a later Java does.
        let is_namesake = |it: &&PathBuf| it.file_name() == source.file_name();
        source.ancestors().any(|it| it.ends_with("src/main/java"))
            && self
                .job
                .sources
                .iter()
                .filter(is_namesake)
                .all(|it| it == source || class_of(it) != class_of(source))
            && folders.iter().any(|folder| folder.join(&class).is_file())
    }

    fn run(&mut self, run: &Run<'_>) -> Result<Report, BuildError> {
        let (Self { build, job, .. }, mut watched) = (self, None);
        // The first run of any judge has no mutant.
        Survey::take_once(build, job, |build, agent| {
            watched = Some(test(build, Goal::Survey { agent }, job, run.patience));
        })?;
        match watched.transpose()? {
            Some(report) if !has_failure(&report) => Ok(report),
            // A failure counts only with no agent of ours.
            _ => test(build, Goal::Test { may_stop_early: run.may_stop_early }, job, run.patience),
        }
    }
}

fn test(
    build: &mut Build,
    goal: Goal<'_>,
    job: &Job,
    patience: Duration,
) -> Result<Report, BuildError> {
    let start = SystemTime::now();
    let ending = build.run(goal, job, patience)?;
    let cases = reports::since(start, &build.top).into_iter().flat_map(|it| it.cases);
    let mut report = Report::new(cases.filter_map(result).collect(), true, &ending);
    if ending.status.is_some() && build.tool.has_crashed(&report.account) {
        report.end = Verdict::failed(Cause::Crash, abridged(&report.account));
    }
    // A module may write no report, and the tool has been told to go on after a failure.
    if !has_failure(&report) && build.tool.has_failed(&report.account) {
        report.end = Verdict::failed(Cause::Wrong, abridged(&report.account));
    }
    Ok(report)
}

/// Named as `Results.java` names it, unless the tool has only a display name.
fn result(Case { class, name, verdict, .. }: Case) -> Option<TestResult> {
    let unit = class.split('$').next().unwrap_or_default().to_owned();
    let name = if name.is_empty() { name } else { format!("{class}.{}", name.replace("()", "")) };
    Some(TestResult { unit, name, verdict: verdict? })
}
