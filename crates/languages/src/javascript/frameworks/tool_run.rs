//! Runs one step of a script whose runner we know.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;
use sneakpath_mutate::own_tests::{Job, Report, Role, Run, Warmth, run_to_end};
use sneakpath_process::{BuildError, Invocation};

use super::arguments::{Goal, Wishes, arguments_for, forces_exit, has_name_filter};
use super::results::Outcome;
use super::script::Step;
use super::server::{RELAY, Server};
use super::shell::{Word, assignment, shell};
use super::tool::{Tool, code_in, is_named_as_test};
use crate::javascript::placer::runtime_in;

/// It has to fit on a command line. In place of a longer one, whole files run.
const LONGEST_PATTERN: usize = 50_000;

/// What the steps of one script share.
pub(super) struct Site {
    pub job: Job,
    pub hooks: PathBuf,
    /// The files or folders that the user chose.
    pub named: Option<Vec<PathBuf>>,
}

pub(super) struct ToolRunner {
    tool: Tool,
    step: Step,
    /// The word at which the runner's own arguments start.
    start: usize,
    /// What the names of its units start with.
    prefix: String,
    /// The file for them. Its request and its pipes are named after that.
    results: PathBuf,
    has_several_files: bool,
    /// Whether it checks types as it loads the code. `None` until a run has told.
    checks_types: Option<bool>,
    server: Server,
    /// Whether a test has failed in a warm run with no mutant.
    has_misled: bool,
}

impl ToolRunner {
    pub fn new(tool: Tool, start: usize, step: Step, prefix: String, results: PathBuf) -> Self {
        let tests = || code_in(&step.scope.folder, usize::MAX).filter(|it| is_named_as_test(it));
        let has_several_files = tool == Tool::Jest && tests().nth(1).is_some();
        let line = step.scope.line(&step.words);
        let has_checker = line.contains("ts-node") && !line.to_lowercase().contains("transpile");
        let (checks_types, server) = (has_checker.then_some(true), Server::default());
        Self {
            tool,
            step,
            start,
            prefix,
            results,
            has_several_files,
            checks_types,
            server,
            has_misled: false,
        }
    }

    fn own_arguments(&self) -> &[Word] {
        &self.step.words[self.start..]
    }

    /// For node:test it would only add runs, whose cost is in starting Node.
    pub fn can_choose_tests(&self) -> bool {
        match self.tool {
            Tool::NodeTest => false,
            Tool::Jest => !has_name_filter(self.own_arguments()),
            Tool::Vitest | Tool::Mocha => true,
        }
    }

    pub fn warmth(&self) -> Warmth {
        match self.tool {
            _ if self.server.has_refused() => Warmth::Nothing,
            Tool::Mocha => Warmth::Framework,
            Tool::Vitest => Warmth::Sandboxes,
            // Not behind `react-scripts`, which has arguments of its own.
            Tool::Jest if self.step.words[self.start - 1].program() == "jest" => Warmth::Sandboxes,
            Tool::Jest | Tool::NodeTest => Warmth::Nothing,
        }
    }

    pub fn stop(&mut self) {
        self.server.stop();
    }

    pub fn cool(&mut self) {
        self.has_misled = true;
        self.stop();
    }

    pub fn checks_types(&self) -> bool {
        self.checks_types == Some(true)
    }

    /// Gives the refusal of its compiler, with as few tests as that takes.
    pub fn check(&mut self, site: &Site) -> Result<(), BuildError> {
        if self.checks_types == Some(false) {
            return Ok(());
        }
        let run = Run::until_failure(site.job.settings.build_deadline);
        self.run_for(Goal::Types, site, &run).map(drop)
    }

    /// The units of the run are without the prefix.
    pub fn run(&mut self, site: &Site, run: &Run<'_>) -> Result<Report, BuildError> {
        self.run_for(Goal::Tests, site, run)
    }

    fn run_for(&mut self, goal: Goal, site: &Site, run: &Run<'_>) -> Result<Report, BuildError> {
        let folder = &self.step.scope.folder;
        let units = run.units.map(|all| Vec::from_iter(all.iter().map(|it| joined(folder, it))));
        let pattern = run.units.zip(run.tests).map(|(units, tests)| self.pattern(units, tests));
        let pattern = pattern.filter(|it| it.len() <= LONGEST_PATTERN);
        let cold = Wishes {
            goal,
            folder,
            hooks: &site.hooks,
            cache: site.job.builds.scratch(),
            named: site.named.as_deref(),
            units: units.as_deref(),
            pattern: pattern.as_deref(),
            is_woven: site.job.role == Role::Woven,
            is_warm: false,
            may_stop_early: run.may_stop_early,
            has_several_files: self.has_several_files,
        };
        let mut ending = None;
        if run.is_warm && self.warmth() != Warmth::Nothing {
            let start = self.request(site, run, &Wishes { is_warm: true, ..cold })?;
            ending = self.server.run(&start, &self.results, run.patience)?;
        }
        let start_anew = || run_to_end(&self.request(site, run, &cold)?, run.patience);
        let ending = ending.map_or_else(start_anew, Ok)?;
        let Outcome { mut report, checks_types, refusal } = Outcome::of(&self.results, &ending);
        if report.results.is_empty() {
            self.step.insist_on_program(&ending)?;
        }
        if self.tool != Tool::Mocha {
            // These order their files by the time that each took before.
            report.results.sort_by(|one, other| one.unit.cmp(&other.unit));
        }
        self.checks_types = self.checks_types.max(checks_types);
        match refusal.filter(|_| self.checks_types() && site.job.role != Role::Woven) {
            Some(account) => Err(self.step.refusal(account)),
            None => Ok(report),
        }
    }

    /// Writes down what is wanted, and gives the command that would heed it.
    fn request(
        &self,
        Site { job, .. }: &Site,
        run: &Run<'_>,
        wishes: &Wishes<'_>,
    ) -> Result<Invocation, BuildError> {
        let (request, own) = (self.results.with_added_extension("request"), self.own_arguments());
        let wanted =
            wishes.wanted().map(|all| Vec::from_iter(all.iter().map(|it| it.to_string_lossy())));
        let text = json!({
            "folder": wishes.folder.to_string_lossy(),
            "prefix": self.prefix,
            "wanted": wanted,
            "tests": run.tests,
            "pattern": wishes.pattern,
            "mayStopEarly": run.may_stop_early,
            "wantsOnlyTypes": wishes.goal == Goal::Types,
            "mayLoadLess": !self.has_misled,
            "isWarm": wishes.is_warm,
            "forcesExit": self.tool == Tool::Jest && forces_exit(own, wishes),
            "results": self.results.to_string_lossy(),
            "temporary": job.temporary.to_string_lossy(),
            "cache": wishes.cache.to_string_lossy(),
            "runtime": wishes.is_woven.then(|| runtime_in(&job.root).display().to_string()),
        });
        fs::write(&request, text.to_string()).map_err(BuildError::file("write", &request))?;
        // A warm run that was refused may have left some.
        let _ = fs::remove_file(&self.results);

        // In place of the shell, so that a signal which ends it is seen as one.
        let mut words = vec![Word::literal("exec")];
        words.extend(self.step.words[..self.start].iter().cloned());
        words.extend(arguments_for(self.tool, own, wishes));
        let mut scope = self.step.scope.clone();
        if wishes.is_warm && self.tool == Tool::Vitest {
            // It keeps what it has compiled there. The reporter gives the tests their own again.
            scope.export(&assignment("TMPDIR", &wishes.cache.to_string_lossy()));
        }
        let shell = match wishes.is_warm {
            true => shell(&job.root, &[RELAY, &scope.line(&words)].concat()).arg(&self.results),
            false => shell(&job.root, &scope.line(&words)),
        };
        Ok(shell.env("SNEAKPATH_REQUEST", request))
    }

    /// A regular expression for these tests, as Jest and Vitest name them: without the file, and
    /// with spaces between the titles. It may fit a few others too.
    fn pattern(&self, units: &[String], tests: &[String]) -> String {
        let choice = |test: &String| {
            let name = test.strip_prefix(&self.prefix)?;
            let titles = units.iter().find_map(|it| name.strip_prefix(it)?.strip_prefix(" > "))?;
            // A title may hold the separator too.
            Some(Vec::from_iter(titles.split(" > ").map(escaped)).join(" (?:> )?"))
        };
        // Some versions of Vitest put the file, or a space, before the titles.
        let start = if self.tool == Tool::Vitest { "(?:^| )" } else { "^" };
        format!("{start}(?:{})$", Vec::from_iter(tests.iter().filter_map(choice)).join("|"))
    }
}

fn escaped(text: &str) -> String {
    let escape = |it: char| match it.is_ascii() && !it.is_ascii_alphanumeric() && it != ' ' {
        true => format!("\\x{:02x}", u32::from(it)),
        false => it.to_string(),
    };
    text.chars().map(escape).collect()
}

/// A unit's path may start with `..`.
fn joined(folder: &Path, unit: &str) -> PathBuf {
    match (unit.strip_prefix("../"), folder.parent()) {
        (Some(rest), Some(above)) => joined(above, rest),
        _ => folder.join(unit),
    }
}
