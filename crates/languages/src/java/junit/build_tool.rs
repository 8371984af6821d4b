//! What Maven and Gradle have in common.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sneakpath_mutate::own_tests::{Job, run_to_end, verdict_of};
use sneakpath_process::{BuildCache, BuildError, Ending, Invocation, on_path};

use super::gradle::Gradle;
use super::maven::Maven;
use super::test_files;
use crate::java::driver::{BuildToolName, Options};

/// Maven comes first where a project has both, since it starts sooner.
const TOOLS: [&dyn Tool; 2] = [&Maven, &Gradle];
/// For the tool's own JVM. It starts sooner so, and then needs more stack to compile a long chain of calls.
pub(super) const QUICK_START: &str = "-XX:TieredStopAtLevel=1 -Xss16m";
/// What a build file says to have its compiler refuse more than the language does.
const STRICTNESS: [&str; 4] = ["werror", "failonwarning", "errorprone", "error_prone"];
/// What it says where the build may run the project's code, which a mutant would then change.
const OWN_CODE: [&str; 4] = ["exec-maven-plugin", "<java ", "javaexec", "annotationprocessor"];
/// JaCoCo's agent opens `java.lang` to reflection, and tests come to rely on that. So where it is
/// left out, these flags stand in. Java 8 does not know the second.
pub(super) const IN_PLACE_OF_JACOCO: [&str; 2] =
    ["-XX:+IgnoreUnrecognizedVMOptions", "--add-opens=java.base/java.lang=ALL-UNNAMED"];
/// How a tool says that it lacks a library, and how Gradle says so of a plugin.
const WANTS: [&str; 2] = ["offline mode", "was not found in any of the following sources"];

/// What a build tool is asked for.
#[derive(Clone, Copy)]
pub(super) enum Goal<'a> {
    /// All that the tests need, and not the tests.
    Compile,
    Test {
        may_stop_early: bool,
    },
    /// All tests, with this flag for their JVMs.
    Survey {
        agent: &'a str,
    },
}

pub(super) trait Tool: Sync {
    fn name(&self) -> BuildToolName;

    fn build_files(&self) -> &'static [&'static str];

    /// The installed command, and the script with which a project brings its own.
    fn programs(&self) -> (&'static str, &'static str);

    /// Whether the wrapper in this folder can start with no download.
    fn has_downloaded(&self, folder: &Path) -> bool;

    /// The folder to start in, and what a user would type there after the program.
    fn usual_words(&self, build: &Build) -> (PathBuf, Vec<String>);

    fn invocation(
        &self,
        build: &Build,
        goal: Goal<'_>,
        job: &Job,
    ) -> Result<Invocation, BuildError>;

    /// A command that shows the jars and source roots of the module's code, and compiles nothing.
    fn paths_invocation(
        &self,
        build: &Build,
        builds: &BuildCache,
    ) -> Result<Invocation, BuildError>;

    /// By the output of that command. It may give other paths too.
    fn paths_in(&self, output: &str) -> Vec<PathBuf>;

    /// By the output of a command that failed.
    fn has_refused(&self, output: &str) -> bool;

    /// Whether it says that a test has failed, which its status may not show.
    fn has_failed(&self, _output: &str) -> bool {
        false
    }

    /// Whether a JVM of tests ended early, which the tool's status may not show.
    fn has_crashed(&self, _output: &str) -> bool {
        false
    }
}

/// One project's tests under its build tool.
pub(super) struct Build {
    pub tool: &'static dyn Tool,
    pub program: PathBuf,
    /// The folder of the build file that is nearest to the tests.
    pub module: PathBuf,
    /// That of the whole build.
    pub top: PathBuf,
    /// The classes that the user has named. Empty for those that the build chooses.
    pub classes: Vec<String>,
    /// Until the tool says that it lacks something.
    pub is_offline: bool,
}

pub(super) fn is_project(folder: &Path) -> bool {
    TOOLS.iter().any(|tool| builds(*tool, folder))
}

fn builds(tool: &dyn Tool, folder: &Path) -> bool {
    tool.build_files().iter().any(|name| folder.join(name).is_file())
}

impl Build {
    /// `None` if the tests are to run with no build tool.
    pub fn of(tests: &Path, job: &Job) -> Result<Option<Self>, BuildError> {
        let options = job.settings.languages.get::<Options>();
        let Some(mut build) = Self::around(tests, &job.root, &options)? else { return Ok(None) };
        let wholes = ["", "src", "src/test", "src/test/java"];
        if wholes.iter().all(|it| build.module.join(it) != tests) {
            build.classes = test_files::classes_in(&test_files::in_java(tests))?;
        }
        Ok(Some(build))
    }

    /// That of the module which has this file or folder.
    pub fn around(
        place: &Path,
        root: &Path,
        options: &Options,
    ) -> Result<Option<Self>, BuildError> {
        let inside = || place.ancestors().take_while(|folder| folder.starts_with(root));
        let is_wanted = |tool: &&dyn Tool| match options.build_tool {
            Some(name) => name == tool.name(),
            None => !options.has_class_path(),
        };
        let tools_of =
            |folder| TOOLS.into_iter().filter(is_wanted).filter(move |it| builds(*it, folder));
        let Some(module) = inside().find(|folder| tools_of(*folder).next().is_some()) else {
            return match options.build_tool {
                None | Some(BuildToolName::None) => Ok(None),
                Some(_) => Err(BuildError::Settings(
                    "the tests have no build file of the `build_tool` under [java]".to_owned(),
                )),
            };
        };
        let top = super::workspace_of(module).filter(|top| top.starts_with(root));
        let top = top.unwrap_or(module);
        let startable = tools_of(module).find_map(|tool| Some((tool, program(tool, top)?)));
        let (tool, program) = startable.ok_or_else(|| {
            let names = Vec::from_iter(tools_of(module).map(|tool| tool.programs().0));
            BuildError::NoTool(format!(
                "the command `{} test` was not found: install it, or name JUnit's jars as \
                 `class_path` under [java]",
                names.join(" test` or `")
            ))
        })?;
        let (module, top) = (module.to_owned(), top.to_owned());
        Ok(Some(Self { tool, program, module, top, classes: Vec::new(), is_offline: true }))
    }

    /// Changes with the module and with any build file, and not with the project's place.
    pub fn description(&self) -> Vec<u8> {
        const OTHERS: [&str; 2] = ["gradle.properties", "libs.versions.toml"];
        let module = self.module.strip_prefix(&self.top).unwrap_or(&self.module);
        let walk = walkdir::WalkDir::new(&self.top).max_depth(4).sort_by_file_name().into_iter();
        let names = [self.tool.build_files(), &OTHERS].concat();
        let files = walk.flatten().filter(|it| names.iter().any(|name| it.file_name() == *name));
        let texts = files.flat_map(|it| fs::read(it.path()).unwrap_or_default());
        module.as_os_str().as_encoded_bytes().iter().copied().chain(texts).collect()
    }

    /// As a user would type it.
    pub fn command(&self) -> String {
        let (folder, words) = self.tool.usual_words(self);
        let program = match self.program.strip_prefix(folder) {
            Ok(wrapper) => Path::new(".").join(wrapper),
            Err(_) => self.program.clone(),
        };
        format!("{} {}", program.display(), words.join(" "))
    }

    /// It is an error if the compiler refuses the code.
    pub fn run(
        &mut self,
        goal: Goal<'_>,
        job: &Job,
        patience: Duration,
    ) -> Result<Ending, BuildError> {
        let ending = run_to_end(&self.tool.invocation(self, goal, job)?, patience)?;
        if !verdict_of(&ending).is_failure() {
            return Ok(ending);
        }
        let account = ending.account();
        if self.is_offline && wants_download(&account) {
            self.is_offline = false;
            return self.run(goal, job, patience);
        }
        match matches!(goal, Goal::Compile) || self.tool.has_refused(&account) {
            true if lacks_junit(&account) => Err(BuildError::NoTool(format!(
                "`{}` cannot compile the tests: add the JUnit that they import to the build's dependencies",
                self.command()
            ))),
            true => Err(BuildError::TestsFailed { tool: self.command(), account }),
            false => Ok(ending),
        }
    }

    pub fn compile(&mut self, job: &Job) -> Result<(), BuildError> {
        self.run(Goal::Compile, job, job.settings.build_deadline).map(drop)
    }

    /// Whether warnings are errors.
    pub fn is_strict(&self, job: &Job) -> bool {
        self.mentions(&STRICTNESS, job)
    }

    pub fn may_run_own_code(&self, job: &Job) -> bool {
        self.mentions(&OWN_CODE, job)
    }

    /// Whether a build file above the mutated ones holds any of these words, in any case.
    pub fn mentions(&self, words: &[&str], job: &Job) -> bool {
        let folders = job.sources.iter().flat_map(|source| source.ancestors());
        let folders = BTreeSet::from_iter(folders.filter(|it| it.starts_with(&self.top)));
        let names = || self.tool.build_files().iter();
        let files = folders.into_iter().flat_map(|it| names().map(move |name| it.join(name)));
        let mut texts =
            files.filter_map(|file| Some(fs::read_to_string(file).ok()?.to_lowercase()));
        texts.any(|text| words.iter().any(|word| text.contains(word)))
    }
}

fn lacks_junit(account: &str) -> bool {
    let lacks = |package| account.contains(&format!("package {package} does not exist"));
    lacks("org.junit") || lacks("org.junit.jupiter.api")
}

/// By the output of a command that failed.
pub(super) fn wants_download(output: &str) -> bool {
    // A plugin may only remark that it is offline.
    let mut complaints =
        output.lines().filter(|it| !it.contains("[INFO]") && !it.contains("[DEBUG]"));
    complaints.any(|line| WANTS.iter().any(|it| line.contains(it)))
}

/// The project's wrapper, unless that would have to download what is installed anyway.
fn program(tool: &dyn Tool, top: &Path) -> Option<PathBuf> {
    let (installed, wrapper) = tool.programs();
    let wrapper = Some(top.join(wrapper)).filter(|it| sneakpath_process::os::is_executable(it));
    let installed = on_path(installed).map(|_| PathBuf::from(installed));
    if wrapper.is_some() && tool.has_downloaded(top) { wrapper } else { installed.or(wrapper) }
}

/// Whether a tool's home has the distribution that the settings of a wrapper name.
pub(super) fn has_distribution(settings: &Path, variable: &str, usually: &str) -> bool {
    let found = || {
        let text = fs::read_to_string(settings).ok()?;
        let line = text.lines().find(|line| line.starts_with("distributionUrl"))?;
        let name = line.trim_end().rsplit('/').next()?.strip_suffix(".zip")?;
        let home = std::env::var_os(variable).map(PathBuf::from);
        let home = home.or_else(|| Some(std::env::home_dir()?.join(usually)))?;
        // Maven's newer wrapper leaves out the `-bin`.
        let folders =
            [name, name.trim_end_matches("-bin")].map(|it| home.join("wrapper/dists").join(it));
        // A download that failed leaves its folder, with nothing unpacked.
        let mut entries = folders.iter().flat_map(|it| walkdir::WalkDir::new(it).max_depth(3));
        Some(entries.any(|entry| entry.is_ok_and(|it| it.file_name() == "bin")))
    };
    found().unwrap_or(false)
}
