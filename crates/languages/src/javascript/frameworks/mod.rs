//! node:test, Jest, Vitest and Mocha, as a package's `test` script starts them.
//!
//! [`script`] follows that script down to its commands. [`runner`] runs them, each runner with the
//! [`arguments`] that load our hooks into it. In a woven copy, a [`server`] keeps it warm.

mod arguments;
mod delegation;
mod programs;
mod results;
mod runner;
mod scope;
mod script;
mod server;
mod shell;
mod tool;
mod tool_run;

use std::path::{Path, PathBuf};

use serde_json::json;
use sneakpath_mutate::Framework;
use sneakpath_mutate::own_tests::{Job, Runner};
use sneakpath_process::BuildError;

use self::runner::ScriptRunner;
use self::scope::Scope;
use self::script::{Kind, Step, test_steps};
use self::shell::{Word, assignment};
pub(super) use self::tool::{Tool, code_in, is_named_as_test};
use super::JAVASCRIPT;
use super::driver::{self, Options};
use super::package::{Package, workspace_of};
use crate::launch::unpack;

pub(super) const ALL: &[&dyn Framework] = &[
    &Tests(Some(Tool::Vitest)),
    &Tests(Some(Tool::Jest)),
    &Tests(Some(Tool::Mocha)),
    &Tests(Some(Tool::NodeTest)),
    &Tests(None),
];

const HOOKS: &[(&str, &str)] = &embedded!(
    "../embedded/frameworks",
    [
        "fresh_imports.mjs",
        "jest_filter.cjs",
        "jest_reporter.cjs",
        "jest_server.cjs",
        "mocha_reporter.cjs",
        "mocha_server.cjs",
        "node_marks.cjs",
        "node_reporter.cjs",
        "node_typescript.mjs",
        "run.cjs",
        "server.cjs",
        "shared_state.cjs",
        "vitest_marks.mjs",
        "vitest_reporter.mjs",
        "vitest_server.cjs"
    ]
);
/// How far below the top of a package its first test of node:test may be.
const DEEPEST_TEST: usize = 4;

/// Those of one runner, or of a script that starts none which we know. A script that starts
/// several goes by the name of the first.
#[derive(Debug, PartialEq, Eq)]
struct Tests(Option<Tool>);

impl Tests {
    /// What tests the project in this folder.
    fn of_project(folder: &Path) -> Option<Self> {
        let Some(package) = Package::at(folder) else {
            // Deeper down, such a folder is a part of something else.
            let tests = ["", "test", "tests"]
                .iter()
                .flat_map(|it| Vec::from_iter(code_in(&folder.join(it), 1)));
            let is_apart = Package::around(folder).next().is_none();
            return (is_apart && has_node_tests(tests)).then_some(Self(Some(Tool::NodeTest)));
        };
        if let Some(steps) = test_steps(&package) {
            return Some(Self(steps.iter().find_map(Step::tool)));
        }
        // A workspace may hold the tools of its members, which run them.
        if package.members().iter().any(|member| test_steps(member).is_some()) {
            return None;
        }
        let files = || code_in(folder, DEEPEST_TEST);
        let tool = Tool::of_package(&package)
            .or_else(|| has_node_tests(files()).then_some(Tool::NodeTest))
            .or_else(|| {
                let top = Package::at(workspace_of(folder)?)?;
                let tool = steps_over(&top, folder).iter().find_map(Step::tool);
                tool.filter(|_| files().any(|file| is_named_as_test(&file)))
            });
        tool.map(|tool| Self(Some(tool)))
    }
}

impl Framework for Tests {
    fn name(&self) -> &'static str {
        match self.0 {
            Some(Tool::NodeTest) => "node:test",
            Some(Tool::Jest) => "Jest",
            Some(Tool::Vitest) => "Vitest",
            Some(Tool::Mocha) => "Mocha",
            None => "npm test",
        }
    }

    fn runs_in(&self, folder: &Path) -> bool {
        Self::of_project(folder).as_ref() == Some(self)
    }

    fn claims(&self, sample: &Path) -> bool {
        let tool = || Tool::of_file(sample).or_else(|| tool_for(sample));
        JAVASCRIPT.kind_of(sample).is_some() && self.0 == Some(tool().unwrap_or(Tool::NodeTest))
    }

    fn open(&self, tests: &Path, job: Job) -> Result<Box<dyn Runner>, BuildError> {
        let hooks = unpack(&job.builds, "node-hooks", HOOKS)?;
        let is_own =
            |steps: &Vec<Step>| self.0.is_none() || steps.iter().any(|it| it.tool() == self.0);
        let whole = Package::at(tests).and_then(|package| test_steps(&package)).filter(is_own);
        let (mut steps, named) = match (whole, self.0) {
            (None, Some(tool)) => steps_for(tool, tests, &hooks, &job)?,
            (whole, _) => (whole.unwrap_or_default(), None),
        };
        let options = job.settings.languages.get::<Options>();
        steps.iter_mut().for_each(|step| apply(&options, step, &job.folder));
        Ok(Box::new(ScriptRunner::new(steps, named, hooks, job)?))
    }
}

/// The runner that the packages around a file would run it with.
pub(super) fn tool_for(file: &Path) -> Option<Tool> {
    Package::around(file).find_map(|package| {
        let by_script = steps_over(&package, file).iter().find_map(Step::tool);
        by_script.or_else(|| Tool::of_package(&package))
    })
}

fn has_node_tests(mut files: impl Iterator<Item = PathBuf>) -> bool {
    files.any(|file| Tool::of_file(&file) == Some(Tool::NodeTest))
}

/// The steps of a package's test script, without the tests that start in a folder apart from `path`.
fn steps_over(package: &Package, path: &Path) -> Vec<Step> {
    let mut steps = test_steps(package).unwrap_or_default();
    steps.retain(|step| !step.is_test() || path.starts_with(&step.scope.folder));
    steps
}

/// For tests that are not all of a script's: the steps, and the paths that they are to run.
fn steps_for(
    tool: Tool,
    tests: &Path,
    hooks: &Path,
    job: &Job,
) -> Result<(Vec<Step>, Option<Vec<PathBuf>>), BuildError> {
    let mut named = vec![tests.to_owned()];
    if tool == Tool::NodeTest && tests.is_dir() {
        let is_test =
            |file: &PathBuf| Tool::of_file(file).map_or(is_named_as_test(file), |it| it == tool);
        named = code_in(tests, usize::MAX).filter(is_test).collect();
    }
    if named.is_empty() {
        let name = tests.file_name().unwrap_or_default().display();
        return Err(BuildError::Settings(format!(
            "no file in {name} imports node:test or is named as a test, so `node --test` has \
             nothing to run; for another runner, give --test-command CMD"
        )));
    }
    let packages =
        Vec::from_iter(Package::around(tests).filter(|it| it.folder.starts_with(&job.root)));
    for package in &packages {
        let mut steps = steps_over(package, tests);

        if let Some(first) = steps.iter().position(|step| step.tool() == Some(tool)) {
            steps.truncate(first + 1);
            steps.retain(|step| !step.is_test() || step.tool() == Some(tool));
            if tool == Tool::NodeTest && !loads_typescript(&steps[steps.len() - 1]) {
                steps.iter_mut().try_for_each(|step| add_typescript(step, &named, hooks, job))?;
            }
            return Ok((steps, Some(named)));
        }
    }
    let user = packages.iter().find(|package| Tool::of_package(package) == Some(tool));
    let folder = match tool {
        Tool::NodeTest if Package::at(tests).is_none() => &job.folder,
        _ => user.or(packages.first()).map_or(&job.folder, |package| &package.folder),
    };
    let mut words = vec![Word::literal(tool.program())];
    words.extend((tool == Tool::NodeTest).then(|| Word::literal("--test")));
    let mut step =
        Step { kind: Kind::Tests(tool, 1), words, scope: Scope::default().entering(folder) };
    add_typescript(&mut step, &named, hooks, job)?;
    Ok((vec![step], (tool == Tool::NodeTest || tests != folder).then_some(named)))
}

fn loads_typescript(step: &Step) -> bool {
    let line = step.scope.line(&step.words);
    ["tsx", "ts-node", "loader", "register", "-types"].iter().any(|sign| line.contains(sign))
}

/// Node 20 cannot load TypeScript by itself, and no later one can load all of it.
fn add_typescript(
    step: &mut Step,
    named: &[PathBuf],
    hooks: &Path,
    job: &Job,
) -> Result<(), BuildError> {
    let is_typed =
        |file: &PathBuf| file.extension().is_some_and(|it| it.to_string_lossy().ends_with("ts"));
    let is_built = job.settings.build.is_some();
    let is_needed = named.iter().any(is_typed) || !is_built && job.sources.iter().any(is_typed);
    if let (Kind::Tests(Tool::NodeTest, start), true) = (step.kind, is_needed) {
        let compiler = driver::scripts(&job.builds)?.join("driver/typescript.mjs");
        let cache = job.builds.scratch().to_string_lossy();
        let places = json!({"compiler": compiler.to_string_lossy(), "cache": cache});
        step.scope.export(&assignment("SNEAKPATH_TYPESCRIPT", &places.to_string()));
        let option = format!("--import={}", hooks.join("node_typescript.mjs").display());
        step.words.insert(start, Word::literal(option));
    }
    Ok(())
}

/// The `[node]` table, whose paths start at `folder`.
fn apply(Options { interpreter, flags }: &Options, step: &mut Step, folder: &Path) {
    let node =
        interpreter.as_ref().map(|it| if it.contains('/') { folder.join(it) } else { it.into() });
    if let Some(home) = node.as_deref().and_then(Path::parent).filter(|it| it.is_absolute()) {
        step.scope.export(&(assignment("PATH", &format!("{}:", home.display())) + "\"$PATH\""));
    }
    if let Kind::Tests(Tool::NodeTest, start) = step.kind
        && step.words[start - 1].value == "node"
    {
        let node = node.map_or_else(|| "node".into(), |it| it.display().to_string());
        step.words.splice(start - 1..start, [&node].into_iter().chain(&flags.0).map(Word::literal));
    }
}
