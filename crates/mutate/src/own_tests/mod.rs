//! The user's own tests, with a result for each.
//!
//! A *runner* is a program that keeps a framework loaded, and answers JSON lines:
//!
//! | request | reply |
//! | --- | --- |
//! | `{"op":"list"}` | `{"tests":["name", ...]}`, without the skipped ones; or `{"error":"why"}` |
//! | `{"op":"run","tests":["name", ...]}` | a line for each, after `next()` and the test: `{}` if it passed, else `{"failure":"why"}` for an assertion or `{"error":"why"}` |
//! | `{"op":"flush"}` | `{}`, after `next()` |
//! | `{"op":"changed"}` | `{"changed":false}` if the state of the mutated code is surely as it was loaded |
//! | `{"op":"renew"}` | `{}` once the tests and the code are as they were loaded; or `{"error":"why not"}` |
//!
//! A runner that *forks* serves one host after another, each in a fresh child. Its `list` brings the
//! `control` folder, and it answers `{"op":"end"}` with `{}` once the child is gone.

mod command;
pub mod process;
mod reports;
mod runner;

use std::fmt::Debug;
use std::path::{Path, PathBuf};

use sneakpath_connect::Settings;
use sneakpath_process::{BuildCache, BuildError, Environment, Invocation};
use tracing::debug;

pub use self::runner::Runner;
use crate::copy::ProjectCopy;
use crate::harness::{Harness, HarnessError, Host};

/// A way to run the user's tests. It is chosen by the tests, so one language may have several.
pub trait Framework: Debug + Sync {
    /// Whether these tests are written for it. `sample` is a typical file among them, or the
    /// manifest of their package. Its path is absolute, so it can be read, as can the files around
    /// it. The first framework that claims them runs them.
    fn claims(&self, sample: &Path) -> bool;

    /// What it needs to run the file or folder that the user named. Both are absolute paths. The
    /// error is the end of a sentence about that name.
    fn locate(&self, named: &Path) -> Result<PathBuf, &'static str> {
        Ok(named.into())
    }

    /// Whether what it locates holds the code under test too.
    fn includes_code(&self) -> bool {
        false
    }

    /// `tests` is what [`Self::locate`] gave, in the copy.
    fn build(&self, tests: &Path, job: &Job<'_>) -> Result<Box<dyn Suite>, BuildError>;
}

/// Tests that the user wrote, and how they are run.
#[derive(Clone, Debug)]
pub enum OwnSuite {
    /// The path is from [`Framework::locate`].
    InFramework(&'static dyn Framework, PathBuf),
    Command(Vec<String>),
}

impl OwnSuite {
    /// `None` for a command.
    pub fn path(&self) -> Option<&Path> {
        if let Self::InFramework(_, path) = self { Some(path) } else { None }
    }
}

/// The [`Harness`] of an [`OwnSuite`].
pub struct OwnTests {
    pub suite: OwnSuite,
    /// Its folder is absolute.
    pub settings: Settings,
}

/// What a framework builds from. The paths are those of the copy.
pub struct Job<'a> {
    pub root: &'a Path,
    pub folder: PathBuf,
    pub settings: &'a Settings,
    pub builds: &'a BuildCache,
    /// What a program needs to prefer the copy to an installed one.
    pub environment: Environment,
}

/// Tests that are built.
pub trait Suite: Send + Sync {
    /// The names of those that are not skipped.
    fn list(&self) -> Result<Vec<String>, HarnessError>;

    /// As [`Harness::start`].
    fn start(&self, control: &Path) -> Result<Box<dyn Host<String> + '_>, HarnessError>;
}

/// What [`OwnTests`] builds.
pub struct BuiltTests {
    suite: Box<dyn Suite>,
    _builds: BuildCache,
}

impl BuiltTests {
    /// As [`Suite::list`].
    pub fn list(&self) -> Result<Vec<String>, HarnessError> {
        self.suite.list()
    }
}

impl Harness for OwnTests {
    type Test = String;
    type Built = BuiltTests;

    const SHARES_STATE: bool = true;

    fn build(&self, copy: &ProjectCopy) -> Result<BuiltTests, HarnessError> {
        let (settings, folder) = (&self.settings, copy.path_of(&self.settings.folder));
        let builds = BuildCache::open(settings.cache.as_deref(), settings.build_deadline)?;
        if let Some(build) = &settings.build {
            builds.run(&Invocation::of_words(&folder, &build.0)?)?;
        }
        let job = Job {
            root: copy.root(),
            folder,
            settings,
            builds: &builds,
            environment: copy.environment(),
        };
        let suite = match &self.suite {
            OwnSuite::Command(words) => command::build(&job, words)?,
            OwnSuite::InFramework(framework, tests) => {
                debug!("the framework of {} is {framework:?}", tests.display());
                framework.build(&copy.path_of(tests), &job)?
            }
        };
        Ok(BuiltTests { suite, _builds: builds })
    }

    fn start<'a>(
        &'a self,
        built: &'a BuiltTests,
        control: &Path,
    ) -> Result<Box<dyn Host<String> + 'a>, HarnessError> {
        built.suite.start(control)
    }

    fn name(&self, test: &String) -> String {
        test.clone()
    }
}
