//! Follows a package's test script down to the commands that build and that test.

use std::path::Path;

use sneakpath_process::{BuildError, Ending};

use super::delegation::{Call, calls_of};
use super::programs::{self, COVERAGE_TOOLS, Purpose};
use super::scope::Scope;
use super::shell::{self, Command, Word, line_of};
use super::tool::Tool;
use crate::javascript::package::{Package, json_in, texts};

/// The first of these that runs any test is the project's.
const TEST_SCRIPTS: &[&str] = &["test", "test:unit"];
/// The shell's status for a program that it cannot find.
const NOT_FOUND: i32 = 127;
/// They change the shell that runs the later commands of a script.
const SHELL_SETTERS: &[&str] = &[".", "source", "export", "set", "ulimit", "umask", "unset"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Build,
    /// It may be a build that later tests need, or a test itself. So its failure kills.
    Preparation,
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

impl Step {
    pub fn tool(&self) -> Option<Tool> {
        if let Kind::Tests(tool, _) = self.kind { Some(tool) } else { None }
    }

    pub fn may_build(&self) -> bool {
        matches!(self.kind, Kind::Build | Kind::Preparation)
    }

    pub fn is_test(&self) -> bool {
        matches!(self.kind, Kind::Tests(..) | Kind::Command)
    }

    pub fn refusal(&self, account: String) -> BuildError {
        BuildError::TestsFailed { tool: line_of(&self.words), account }
    }

    /// An error if it ended so because its program is not installed.
    pub fn insist_on_program(&self, ending: &Ending) -> Result<(), BuildError> {
        let program = &self.words[0].value;
        let is_missing = ending.status.and_then(|status| status.code()) == Some(NOT_FOUND)
            && ending.stderr.contains(&format!("{program}: "));
        match is_missing {
            true => Err(BuildError::NoTool(format!(
                "`{}` cannot start, since `{program}` is not installed. Install the project's \
                 dependencies, as with `npm install`",
                line_of(&self.words)
            ))),
            false => Ok(()),
        }
    }
}

/// `None` if the package has no script that runs a test.
pub(super) fn test_steps(package: &Package) -> Option<Vec<Step>> {
    TEST_SCRIPTS.iter().find_map(|&script| {
        let mut found = Found::default();
        let call = Call::new(package, script, &[]);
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
            let precedes_tests = steps.iter().any(Step::is_test);
            if is_guess && steps.iter().any(prepares) {
                step.kind = Kind::Preparation;
            } else if step.kind == Kind::Preparation && !precedes_tests {
                step.kind = Kind::Command;
            }
            if step.kind != Kind::Build || precedes_tests {
                steps.push(step);
            }
        }
        steps.reverse();
        steps
    }

    fn follow(&mut self, Call { package, script, arguments }: &Call, outer: &Scope) {
        if outer.scripts.contains(&(package.folder.clone(), script.clone())) {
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
            self.add_all(&shell::chain(&format!("{text} {}", line_of(arguments))), scope);
        }
    }

    /// The commands of one shell.
    fn add_all(&mut self, commands: &[Command], mut scope: Scope) {
        let mut sourced = None;
        for Command { words, is_compound, pieces } in commands {
            let first = words[0].value.as_str();
            let is_setter = pieces.len() == 1 && SHELL_SETTERS.contains(&first);
            match &words[..] {
                [_, rest @ ..] if is_setter && [".", "source"].contains(&first) => {
                    // Not every `sh` knows `source`.
                    let words = [&[Word::literal(".")], rest].concat();
                    let before = scope.clone();
                    scope.prelude.push(format!("{} || exit", line_of(&words)));
                    sourced = Some((self.0.len(), words, before));
                }
                _ if is_setter => scope.prelude.push(format!("{} || exit", line_of(words))),
                _ if *is_compound => self.add_compound(words, pieces, &scope),
                [_, folder] if first == "cd" => {
                    let folder = scope.folder.join(&folder.value);
                    scope.change_folder(folder.canonicalize().unwrap_or(folder));
                }
                _ if words.iter().all(|word| word.assignment().is_some()) => {
                    scope.prelude.push(line_of(words));
                }
                _ => self.add_simple(words, scope.clone()),
            }
        }
        // A file that is sourced for no later test may hold tests itself.
        if let Some((at, words, scope)) = sourced
            && !self.0[at..].iter().any(|(step, _)| step.is_test())
        {
            let later = self.0.split_off(at);
            self.add_other(&words, &scope);
            self.0.extend(later);
        }
    }

    /// It runs whole, and is no test only if none of its pieces may be one.
    fn add_compound(&mut self, words: &[Word], pieces: &[Vec<Word>], scope: &Scope) {
        let mut inner = Self::default();
        let pieces = Vec::from_iter(pieces.iter().map(|piece| Command::of_piece(piece)));
        inner.add_all(&pieces, scope.clone());
        let has = |kind| inner.0.iter().any(|(step, _)| step.kind == kind);
        let has_test = inner.0.iter().any(|(step, is_guess)| step.is_test() && !is_guess);
        let mut kinds =
            [Kind::Preparation, Kind::Command, Kind::Build, Kind::CheckTypes].into_iter();
        let kind = if has_test { Some(Kind::Command) } else { kinds.find(|&kind| has(kind)) };
        let Some(kind) = kind else { return };
        let is_guess = kind == Kind::Command && !has_test;
        self.push(kind, is_guess, words, scope);
    }

    fn add_simple(&mut self, words: &[Word], mut scope: Scope) {
        let Some((first, rest)) = words.split_first() else { return };
        if let Some(variable) = first.assignment() {
            scope.export(&variable);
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
            if first.program() == "nyc"
                && let Some(preloads) = preloads_of_nyc(options, &scope.folder)
            {
                scope.export(&preloads);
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
        let purpose = programs::purpose_of(words, &scope.script_names());
        let kind = match purpose {
            Purpose::Nothing => return,
            Purpose::Build => Kind::Build,
            Purpose::CheckTypes => Kind::CheckTypes,
            Purpose::Test | Purpose::Unknown => Kind::Command,
        };
        self.push(kind, purpose == Purpose::Unknown, words, scope);
    }

    fn push(&mut self, kind: Kind, is_guess: bool, words: &[Word], scope: &Scope) {
        let prepares = kind == Kind::Command && programs::is_preparing(&scope.script_names());
        let kind = if prepares { Kind::Preparation } else { kind };
        self.0.push((Step { kind, words: words.to_vec(), scope: scope.clone() }, is_guess));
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
