//! The build tool's own command, which is the judge.

use std::time::SystemTime;

use sneakpath_engine::Cause;
use sneakpath_mutate::Verdict;
use sneakpath_mutate::own_tests::{Job, Report, Run, Runner, TestResult};
use sneakpath_process::{BuildError, abridged};

use super::build_tool::{Build, Goal};
use super::reports::{self, Case};

pub(super) struct OwnRunner {
    pub build: Build,
    pub job: Job,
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

    fn run(&mut self, run: &Run<'_>) -> Result<Report, BuildError> {
        let (start, goal) = (SystemTime::now(), Goal::Test { may_stop_early: run.may_stop_early });
        let ending = self.build.run(goal, &self.job, run.patience)?;
        let cases = reports::since(start, &self.build.top).into_iter().flat_map(|it| it.cases);
        let mut report = Report::new(cases.filter_map(result).collect(), true, &ending);
        if ending.status.is_some() && self.build.tool.has_crashed(&report.account) {
            report.end = Verdict::failed(Cause::Crash, abridged(&report.account));
        }
        // A module may write no report, and the tool has been told to go on after a failure.
        let has_failure = report.results.iter().any(|result| result.verdict.is_failure());
        if !has_failure && !report.end.is_failure() && self.build.tool.has_failed(&report.account) {
            report.end = Verdict::failed(Cause::Wrong, abridged(&report.account));
        }
        Ok(report)
    }
}

/// Named as `Results.java` names it, unless the tool has only a display name.
fn result(Case { class, name, verdict }: Case) -> Option<TestResult> {
    let unit = class.split('$').next().unwrap_or_default().to_owned();
    let name = if name.is_empty() { name } else { format!("{class}.{}", name.replace("()", "")) };
    Some(TestResult { unit, name, verdict: verdict? })
}
