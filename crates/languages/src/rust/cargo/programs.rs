//! Runs test programs that are built already, as cargo would.

use std::fs::OpenOptions;
use std::io::Write;
use std::time::Instant;

use serde_json::json;
use sneakpath_connect::mutant_switch::TRACE;
use sneakpath_engine::Cause;
use sneakpath_mutate::Verdict;
use sneakpath_mutate::own_tests::{Job, Report, Role, Run, TestResult, run_to_end, verdict_of};
use sneakpath_process::{BuildError, Ending, Invocation};

use super::libtest::{self, State};

/// Tells the runtime what stands before the name of a test's thread in that of the test.
const UNIT: &str = "SNEAKPATH_UNIT";

/// How the standard library says that it has got no memory.
const OUT_OF_MEMORY: &str = "memory allocation of ";

pub(super) struct Program {
    pub unit: String,
    pub kind: Kind,
}

pub(super) enum Kind {
    /// The tests of a library or a binary, or a file in `tests`.
    Target(Invocation),
    /// A documentation test.
    Example { program: Invocation, should_panic: bool },
    /// One that has only to compile, or not to.
    OnlyCompiled,
}

pub(super) fn run_all(
    programs: &[Program],
    run: &Run<'_>,
    job: &Job,
) -> Result<Report, BuildError> {
    let mut sitting = Sitting { run, job, start: Instant::now(), report: Report::default() };
    for Program { unit, kind } in programs {
        if run.units.is_some_and(|units| !units.contains(unit)) {
            continue;
        }
        match kind {
            Kind::Target(program) => sitting.run_target(unit, program)?,
            Kind::Example { program, should_panic } => {
                sitting.run_example(unit, program, *should_panic)?;
            }
            Kind::OnlyCompiled => sitting.add(unit, Verdict::Passed),
        }
        if sitting.is_over() {
            break;
        }
    }
    Ok(sitting.report)
}

struct Sitting<'a> {
    run: &'a Run<'a>,
    job: &'a Job,
    start: Instant,
    report: Report,
}

impl Sitting<'_> {
    fn is_over(&self) -> bool {
        let Report { results, end, .. } = &self.report;
        end.is_failure()
            || self.run.may_stop_early && results.iter().any(|it| it.verdict.is_failure())
    }

    fn add(&mut self, unit: &str, verdict: Verdict) {
        self.report.results.push(TestResult { unit: unit.into(), name: unit.into(), verdict });
    }

    fn mark(&self, line: &str) -> Result<(), BuildError> {
        if self.job.role != Role::Woven {
            return Ok(());
        }
        let trace = self.job.control.join(TRACE);
        let file = OpenOptions::new().append(true).open(&trace);
        file.and_then(|mut file| file.write_all(format!("{line}\n").as_bytes()))
            .map_err(BuildError::file("write", &trace))
    }

    /// What the program hits outside the tests that it marks itself stands under the unit's name.
    fn execute(&mut self, unit: &str, program: &Invocation) -> Result<Ending, BuildError> {
        self.mark(&format!("b {}", json!(unit)))?;
        let ending = run_to_end(program, self.run.patience.saturating_sub(self.start.elapsed()))?;
        if self.job.role == Role::Woven
            && ending.stderr.contains(OUT_OF_MEMORY)
            && verdict_of(&ending).is_failure()
        {
            // The runtime's limit also counts memory that is only reserved, so a plain edit must tell.
            return Err(BuildError::TestsFailed {
                tool: program.name(),
                account: ending.account(),
            });
        }
        if self.report.account.is_empty() || verdict_of(&ending).is_failure() {
            self.report.account = ending.account();
        }
        match ending.status {
            Some(_) => self.mark("e")?,
            None => self.report.end = verdict_of(&ending),
        }
        Ok(ending)
    }

    /// After a test that ends the process, the others get a new one.
    fn run_target(&mut self, unit: &str, program: &Invocation) -> Result<(), BuildError> {
        let prefix = format!("{unit}::");
        let tests = self.run.tests.into_iter().flatten();
        let chosen = Vec::from_iter(tests.filter_map(|name| name.strip_prefix(&prefix)));
        let program = program.clone().env(UNIT, &prefix).args(&chosen);
        let mut done = Vec::<String>::new();
        loop {
            let skips = done.iter().flat_map(|name| ["--skip", name]);
            let has_names = !done.is_empty() || !chosen.is_empty();
            let rest = program.clone().args(has_names.then_some("--exact")).args(skips);
            let ending = self.execute(unit, &rest)?;
            let (cases, verdict) = (libtest::cases(&ending.stdout), verdict_of(&ending));
            let results = libtest::results_of_target(cases.as_deref(), unit, &verdict);
            self.report.results.extend(results);
            let cases = cases.unwrap_or_default();
            let culprit = cases.last().filter(|case| case.state == State::Started);
            let is_cut = verdict.is_failure() && culprit.is_some_and(|it| !done.contains(&it.name));
            if !is_cut || self.is_over() {
                return Ok(());
            }
            done.extend(cases.into_iter().map(|case| case.name));
        }
    }

    fn run_example(
        &mut self,
        unit: &str,
        program: &Invocation,
        should_panic: bool,
    ) -> Result<(), BuildError> {
        let ending = self.execute(unit, program)?;
        let verdict = match ending.status.filter(|_| should_panic) {
            Some(status) if status.success() => Verdict::failed(Cause::Wrong, "it did not panic"),
            Some(_) => Verdict::Passed,
            None => verdict_of(&ending),
        };
        self.add(unit, verdict);
        Ok(())
    }
}
