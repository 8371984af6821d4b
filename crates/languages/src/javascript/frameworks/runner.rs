//! Runs the steps of a test script in one copy.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use sneakpath_mutate::Verdict;
use sneakpath_mutate::own_tests::{
    Job, Report, Role, Run, Runner, Warmth, command_runner, run_to_end,
};
use sneakpath_process::{BuildCache, BuildError};

use super::results::is_refusal;
use super::script::{Kind, Step};
use super::shell::{SHELL, Word, line_of, shell};
use super::tool::Tool;
use super::tool_run::{Site, ToolRunner};

/// A step, as this copy runs it.
struct Part {
    step: Step,
    /// What the names of its units start with. It is empty if no other step has tests.
    prefix: String,
    /// Whether it runs once for each build, and not among the tests.
    is_prelude: bool,
    /// For tests of a runner that we know.
    tool: Option<ToolRunner>,
    /// For tests of a runner that we do not know.
    command: Option<Box<dyn Runner>>,
}

pub(super) struct ScriptRunner {
    parts: Vec<Part>,
    site: Site,
}

impl ScriptRunner {
    pub fn new(
        steps: Vec<Step>,
        named: Option<Vec<PathBuf>>,
        hooks: PathBuf,
        job: Job,
    ) -> Result<Self, BuildError> {
        let mut parts = Vec::<Part>::new();
        let has_several = steps.iter().filter(|step| step.is_test()).count() > 1;
        for step in steps {
            // A woven copy has no types to check.
            if step.kind == Kind::CheckTypes && job.role == Role::Woven {
                continue;
            }
            let follows_tests =
                |it: &Part| it.step.is_test() && it.step.scope.folder == step.scope.folder;
            let prefix =
                if has_several { prefix_of(&step, &parts, &job.root) } else { String::new() };
            let results = job.builds.scratch().join(format!("results-{}", parts.len()));
            let tool = match step.kind {
                Kind::Tests(tool, start) => {
                    Some(ToolRunner::new(tool, start, step.clone(), prefix.clone(), results))
                }
                _ => None,
            };
            parts.push(Part {
                prefix,
                is_prelude: step.kind == Kind::CheckTypes
                    || step.may_build() && !parts.iter().any(follows_tests),
                tool,
                command: (step.kind == Kind::Command)
                    .then(|| as_command(&step, &job))
                    .transpose()?,
                step,
            });
        }
        Ok(Self { parts, site: Site { job, hooks, named } })
    }

    /// The report has no results, but may end in a failure.
    fn prepare(&self, step: &Step, patience: Duration) -> Result<Report, BuildError> {
        let ending =
            run_to_end(&shell(&self.site.job.root, &step.scope.line(&step.words)), patience)?;
        step.insist_on_program(&ending)?;
        let report = Report::new(Vec::new(), true, &ending);
        if report.end.is_failure()
            && (step.kind != Kind::Preparation || is_refusal(&report.account))
        {
            return Err(step.refusal(report.account));
        }
        Ok(report)
    }

    /// The steps of the prelude that run with the build, and those that start each run.
    ///
    /// A step that may be a test must be able to fail or hang on a plain edit, so it belongs to the
    /// run. A woven copy builds with it, and each mutant that it reaches there becomes a plain edit.
    fn prelude(&self) -> (Vec<&Step>, Vec<&Step>) {
        let mut steps =
            Vec::from_iter(self.parts.iter().filter(|it| it.is_prelude).map(|it| &it.step));
        let may_kill =
            |step: &&Step| step.kind == Kind::Preparation && self.site.job.role != Role::Woven;
        let rest = steps.split_off(steps.iter().position(may_kill).unwrap_or(steps.len()));
        (steps, rest)
    }

    /// Runs the rest of the prelude, and gives its failure.
    fn start_run(&self, patience: Duration) -> Result<Option<Report>, BuildError> {
        let mut reports = self.prelude().1.into_iter().map(|step| self.prepare(step, patience));
        reports.find(|report| report.as_ref().map_or(true, |it| it.end.is_failure())).transpose()
    }

    fn tools(&self) -> impl Iterator<Item = &ToolRunner> {
        self.parts.iter().filter_map(|part| part.tool.as_ref())
    }

    fn tools_mut(&mut self) -> impl Iterator<Item = &mut ToolRunner> {
        self.parts.iter_mut().filter_map(|part| part.tool.as_mut())
    }

    fn run_part(&mut self, index: usize, run: &Run<'_>) -> Result<Report, BuildError> {
        let Part { command, tool, prefix, .. } = &mut self.parts[index];
        if let Some(command) = command {
            let mut report = command.run(&Run { units: None, ..*run })?;
            for result in &mut report.results {
                result.unit.insert_str(0, prefix);
                result.name.insert_str(0, prefix);
            }
            return Ok(report);
        }
        match tool {
            Some(tool) => tool.run(&self.site, run),
            None => self.prepare(&self.parts[index].step, run.patience),
        }
    }
}

impl Runner for ScriptRunner {
    fn command(&self) -> String {
        let shown = |Part { step, .. }: &Part| {
            let mut words = step.words.clone();
            if step.scope.scripts.is_empty() {
                let inner = |path: &PathBuf| {
                    path.strip_prefix(&step.scope.folder).unwrap_or(path).display().to_string()
                };
                words.retain(|word| !word.value.contains(&*self.site.hooks.to_string_lossy()));
                words.extend(self.site.named.iter().flatten().map(inner).map(Word::literal));
            }
            match step.scope.folder.strip_prefix(&self.site.job.folder) {
                Ok(inner) if inner != Path::new("") => {
                    format!("(cd {} && {})", inner.display(), line_of(&words))
                }
                _ => line_of(&words),
            }
        };
        Vec::from_iter(self.parts.iter().map(shown)).join(" && ")
    }

    fn build(&mut self) -> Result<(), BuildError> {
        self.tools_mut().for_each(ToolRunner::stop);
        for step in self.prelude().0 {
            let report = self.prepare(step, self.site.job.settings.build_deadline)?;
            if report.end.is_failure() {
                return Err(step.refusal(report.account));
            }
        }
        Ok(())
    }

    fn is_strict(&self) -> bool {
        // The name of a build step does not tell whether it checks types.
        let is_typed =
            |file: &PathBuf| file.extension().is_some_and(|it| it.to_string_lossy().contains("ts"));
        let is_checker = |Part { step, .. }: &Part| {
            step.kind == Kind::CheckTypes
                || step.may_build()
                    && (step.words[0].program() == "tsc"
                        || self.site.job.sources.iter().any(is_typed))
        };
        let is_built =
            self.site.job.settings.build.is_some() && self.site.job.sources.iter().any(is_typed);
        self.tools().any(ToolRunner::checks_types) || is_built || self.parts.iter().any(is_checker)
    }

    fn check(&mut self) -> Result<(), BuildError> {
        let is_late = |part: &Part| part.step.may_build() && !part.is_prelude;
        let patience = self.site.job.settings.build_deadline;
        if self.parts.iter().any(is_late) {
            return self.run(&Run::until_failure(patience)).map(drop);
        }
        if self.start_run(patience)?.is_some() {
            return Ok(());
        }
        let mut tools = self.parts.iter_mut().filter_map(|part| part.tool.as_mut());
        tools.try_for_each(|tool| tool.check(&self.site))
    }

    fn loads_all_units(&self) -> bool {
        self.parts.iter().any(|part| part.step.tool() == Some(Tool::Mocha))
    }

    fn can_choose_tests(&self) -> bool {
        let can_choose = |part: &Part| part.tool.as_ref().is_some_and(ToolRunner::can_choose_tests);
        self.parts.iter().filter(|part| part.step.is_test()).all(can_choose)
    }

    fn warmth(&self) -> Warmth {
        self.tools().map(ToolRunner::warmth).max().unwrap_or_default()
    }

    fn cool(&mut self) {
        self.tools_mut().for_each(ToolRunner::cool);
    }

    fn run(&mut self, run: &Run<'_>) -> Result<Report, BuildError> {
        let (start, mut whole) = (Instant::now(), Report::default());
        if let Some(failure) = self.start_run(run.patience)? {
            return Ok(failure);
        }
        let own = |part: &Part| {
            let units = run.units?.iter().filter_map(|unit| unit.strip_prefix(&part.prefix));
            Some(Vec::from_iter(units.map(str::to_owned)))
        };
        let units = Vec::from_iter(self.parts.iter().map(own));
        let is_asked = |index: usize| {
            self.parts[index].step.is_test()
                && units[index].as_ref().is_none_or(|own| !own.is_empty())
        };
        let is_needed = |&index: &usize| match &self.parts[index] {
            Part { is_prelude: true, .. } => false,
            Part { step, .. } if step.is_test() => is_asked(index),
            _ => (index..self.parts.len()).any(is_asked),
        };
        for index in Vec::from_iter((0..self.parts.len()).filter(is_needed)) {
            let patience = run.patience.saturating_sub(start.elapsed());
            let Report { results, end, account } =
                self.run_part(index, &Run { units: units[index].as_deref(), patience, ..*run })?;
            let has_failure = results.iter().any(|result| result.verdict.is_failure());
            whole.results.extend(results);
            (whole.end, whole.account) = (end, account);
            if whole.end.is_failure() || has_failure && run.may_stop_early {
                break;
            }
        }
        // Jest, Vitest and Mocha fail if there is no test, which is then reported as just that.
        let finds_none = ["No tests found", "No test files found"];
        let says_so = finds_none.iter().any(|it| whole.account.contains(it));
        if whole.results.is_empty() && run.units.is_none() && says_so {
            whole.end = Verdict::Passed;
        }
        Ok(whole)
    }
}

/// `[packages/cart] `, or `[test:edge] `. No two are alike.
fn prefix_of(step: &Step, earlier: &[Part], root: &Path) -> String {
    let folder =
        step.scope.folder.strip_prefix(root).unwrap_or(&step.scope.folder).to_string_lossy();
    let script = step.scope.scripts.last().map_or("", |(_, name)| name);
    let script = if script == "test" && !folder.is_empty() { "" } else { script };
    let label = format!("{folder} {script}").trim().to_owned();
    let numbered =
        |count| if count == 1 { format!("[{label}] ") } else { format!("[{label} {count}] ") };
    let is_free =
        |prefix: &String| !earlier.iter().any(|it| it.step.is_test() && it.prefix == *prefix);
    (1..).map(numbered).find(is_free).unwrap_or_default()
}

fn as_command(step: &Step, job: &Job) -> Result<Box<dyn Runner>, BuildError> {
    let builds = BuildCache::open(job.settings.cache.as_deref(), job.settings.build_deadline)?;
    // In a file, no text of the script can pass for a placeholder.
    let file = builds.scratch().join("test.sh");
    fs::write(&file, step.scope.line(&step.words)).map_err(BuildError::file("write", &file))?;
    let own = Job {
        role: job.role,
        root: job.root.clone(),
        folder: job.root.clone(),
        sources: job.sources.clone(),
        is_compiled: false,
        control: job.control.clone(),
        temporary: job.temporary.clone(),
        settings: job.settings.clone(),
        builds,
    };
    command_runner(vec![SHELL.into(), file.display().to_string()], own)
}
