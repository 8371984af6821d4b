//! Follows a package's test script down to the commands that build and that test.

use std::path::{Path, PathBuf};

use super::delegation::{Call, calls_of};
use super::programs::{self, COVERAGE_TOOLS, Purpose};
use super::shell::{self, Command, Word, assignment, line_of};
use super::tool::Tool;
use crate::javascript::package::{Package, json_in, texts};

/// The first of these that runs any test is the project's.
const TEST_SCRIPTS: &[&str] = &["test", "test:unit"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Build,
    CheckTypes,
    /// The runner's own arguments start at this word.
    Tests(Tool, usize),
    /// Tests of a runner that we do not know.
    Command,
}

/// One command of a script.
#[derive(Clone, Debug)]
pub(super) struct Step {
    pub kind: Kind,
    pub words: Vec<Word>,
    pub scope: Scope,
}

/// Where a command runs.
#[derive(Clone, Debug, Default)]
pub(super) struct Scope {
    pub folder: PathBuf,
    /// Assignments for a shell, in order.
    pub variables: Vec<String>,
    /// The scripts that have led here, each with the folder of its package.
    pub scripts: Vec<(PathBuf, String)>,
}

impl Scope {
    /// With the programs that are installed for this folder.
    pub fn entering(&self, folder: &Path) -> Self {
        let bins = folder.ancestors().map(|above| above.join("node_modules/.bin"));
        let bins = bins.filter(|bin| bin.is_dir()).map(|bin| format!("{}:", bin.display()));
        let mut scope = Self { folder: folder.into(), ..self.clone() };
        scope.variables.push(assignment("PATH", &String::from_iter(bins)) + "\"$PATH\"");
        scope
    }

    /// With the variables that package managers give a script.
    fn running(&self, package: &Package, script: &str) -> Self {
        let mut scope = self.entering(&package.folder);
        let manifest = package.folder.join("package.json");
        let mut set = |name: &str, value: &str| scope.variables.push(assignment(name, value));
        set("npm_lifecycle_event", script);
        set("npm_package_json", &manifest.to_string_lossy());
        set("npm_package_name", package.name());
        set("npm_package_version", package.manifest["version"].as_str().unwrap_or_default());
        for (key, value) in package.manifest["config"].as_object().into_iter().flatten() {
            let key = key.replace(|it: char| !it.is_ascii_alphanumeric(), "_");
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            set(&format!("npm_package_config_{key}"), &text);
        }
        if self.scripts.is_empty() {
            set("INIT_CWD", &package.folder.to_string_lossy());
        }
        scope.scripts.push((package.folder.clone(), script.into()));
        scope
    }

    /// What a shell is given to run these words here.
    pub fn line(&self, words: &[Word]) -> String {
        let folder = Word::literal(self.folder.to_string_lossy()).text;
        format!(
            "cd {folder} || exit; set -a; {}; set +a; {}",
            self.variables.join("; "),
            line_of(words)
        )
    }
}

impl Step {
    pub fn tool(&self) -> Option<Tool> {
        if let Kind::Tests(tool, _) = self.kind { Some(tool) } else { None }
    }

    pub fn is_test(&self) -> bool {
        matches!(self.kind, Kind::Tests(..) | Kind::Command)
    }
}

/// `None` if the package has no script that runs a test.
pub(super) fn test_steps(package: &Package) -> Option<Vec<Step>> {
    TEST_SCRIPTS.iter().find_map(|&script| {
        let mut found = Found::default();
        let call = Call { package: package.clone(), script: script.into(), arguments: Vec::new() };
        package.script(script).map(|_| found.follow(&call, &Scope::default()))?;
        let steps = found.settled();
        steps.iter().any(Step::is_test).then_some(steps)
    })
}

/// Each with whether its purpose is a guess.
#[derive(Default)]
struct Found(Vec<(Step, bool)>);

impl Found {
    /// A command of unknown purpose prepares the tests that follow it. If none do, it is the test.
    fn settled(self) -> Vec<Step> {
        let mut steps = Vec::<Step>::new();
        for (mut step, is_guess) in self.0.into_iter().rev() {
            let package = |step: &Step| step.scope.scripts.last().map(|(folder, _)| folder.clone());
            let prepares = |later: &Step| {
                later.tool().is_some()
                    && package(later)
                        .zip(package(&step))
                        .is_some_and(|(its, own)| its.starts_with(own))
            };
            if is_guess && steps.iter().any(prepares) {
                step.kind = Kind::Build;
            }
            if step.kind != Kind::Build || steps.iter().any(Step::is_test) {
                steps.push(step);
            }
        }
        steps.reverse();
        steps
    }

    fn follow(&mut self, Call { package, script, arguments }: &Call, outer: &Scope) {
        let is_running = outer.scripts.contains(&(package.folder.clone(), script.clone()));
        if is_running || programs::is_lint_script(script) {
            return;
        }
        let none = &Vec::new();
        let parts = [
            (format!("pre{script}"), none),
            (script.clone(), arguments),
            (format!("post{script}"), none),
        ];
        for (name, arguments) in parts {
            let Some(text) = package.script(&name) else { continue };
            let mut scope = outer.running(package, &name);
            // A script that its own `pre` or `post` calls would never end either.
            scope.scripts.insert(outer.scripts.len(), (package.folder.clone(), script.clone()));
            for command in shell::chain(&format!("{text} {}", line_of(arguments))) {
                self.add(&command, &mut scope);
            }
        }
    }

    fn add(&mut self, Command { words, is_compound }: &Command, scope: &mut Scope) {
        match &words[..] {
            _ if *is_compound => self.add_other(words, scope),
            [cd, folder] if cd.value == "cd" => {
                let folder = scope.folder.join(&folder.value);
                scope.folder = folder.canonicalize().unwrap_or(folder);
            }
            [export, rest @ ..] if export.value == "export" => {
                scope.variables.extend(rest.iter().filter_map(Word::assignment));
            }
            _ => self.add_simple(words, scope.clone()),
        }
    }

    fn add_simple(&mut self, words: &[Word], mut scope: Scope) {
        let Some((first, rest)) = words.split_first() else { return };
        if let Some(variable) = first.assignment() {
            scope.variables.push(variable);
            return self.add_simple(rest, scope);
        }
        if let Some(calls) = calls_of(words, &scope.folder) {
            return calls.iter().for_each(|call| self.follow(call, &scope));
        }
        if COVERAGE_TOOLS.contains(&first.program()) {
            let is_program = |word: &Word| {
                ["npm", "pnpm", "yarn", "node"].contains(&word.value.as_str())
                    || Tool::started_by(std::slice::from_ref(word)).is_some()
            };
            let (options, command) = programs::split_coverage(rest, is_program);
            if first.program() == "nyc" {
                scope.variables.extend(preloads_of_nyc(options, &scope.folder));
            }
            // Istanbul takes the command's own options after `--`.
            let is_kept = |word: &&Word| first.program() != "istanbul" || word.value != "--";
            return self
                .add_simple(&Vec::from_iter(command.iter().filter(is_kept).cloned()), scope);
        }
        let next = rest.first().map_or("", |word| word.value.as_str());
        let is_installed = |name: &str| {
            scope.folder.ancestors().any(|it| it.join("node_modules/.bin").join(name).is_file())
        };
        match (first.program(), next) {
            ("cross-env", _) => self.add_simple(rest, scope),
            ("env", _) if !next.starts_with('-') => self.add_simple(rest, scope),
            ("npx" | "pnpm" | "yarn", _) if is_installed(next) => self.add_simple(rest, scope),
            ("npm" | "pnpm" | "yarn", "exec" | "run")
            | ("npx", "--no-install" | "--no" | "--yes" | "-y" | "--")
                if rest.get(1).is_some_and(|word| is_installed(&word.value)) =>
            {
                self.add_simple(&rest[1..], scope);
            }
            _ => match Tool::started_by(words) {
                Some((tool, start)) => {
                    let step =
                        Step { kind: Kind::Tests(tool, start), words: words.to_vec(), scope };
                    self.0.push((step, false));
                }
                None => self.add_other(words, &scope),
            },
        }
    }

    fn add_other(&mut self, words: &[Word], scope: &Scope) {
        let names = Vec::from_iter(scope.scripts.iter().map(|(_, name)| name.as_str()));
        let purpose = programs::purpose_of(words, &names);
        let script = names.last().copied().unwrap_or_default();
        let kind = match purpose {
            Purpose::Nothing => return,
            Purpose::Build => Kind::Build,
            Purpose::CheckTypes => Kind::CheckTypes,
            Purpose::Test | Purpose::Unknown if script.starts_with("pretest") => Kind::Build,
            Purpose::Test | Purpose::Unknown => Kind::Command,
        };
        let step = Step { kind, words: words.to_vec(), scope: scope.clone() };
        self.0.push((step, purpose == Purpose::Unknown));
    }
}

/// The modules that nyc has each process load, such as a compiler, as an option of Node's.
fn preloads_of_nyc(options: &[Word], folder: &Path) -> Option<String> {
    let mut modules = texts(&json_in(&folder.join("package.json"))["nyc"]["require"]);
    for file in [".nycrc", ".nycrc.json"] {
        modules.extend(texts(&json_in(&folder.join(file))["require"]));
    }
    for (at, option) in options.iter().enumerate() {
        let next = options.get(at + 1).filter(|_| ["--require", "-i"].contains(&&*option.value));
        let named = option.value.strip_prefix("--require=").or(next.map(|it| it.value.as_str()));
        modules.extend(named.map(str::to_owned));
    }
    let flags =
        String::from_iter(modules.iter().map(|it| format!(" --require {}", serde_json::json!(it))));
    (!flags.is_empty())
        .then(|| format!("NODE_OPTIONS=\"$NODE_OPTIONS\"{}", Word::literal(flags).text))
}
