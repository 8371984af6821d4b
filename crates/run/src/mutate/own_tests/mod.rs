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

mod cargo;
mod command;
mod junit;
mod node;
mod process;
mod pytest;
mod reports;
mod runner;

use std::path::{Path, PathBuf};

use super::copy::ProjectCopy;
use super::harness::{Harness, Host};
use crate::Settings;
use crate::invocation::{Environment, Invocation};
use crate::workshop::Workshop;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Framework {
    /// Each of these has a file or folder of tests, as an absolute path.
    Pytest(PathBuf),
    Junit(PathBuf),
    Node(PathBuf),
    /// The crate's `Cargo.toml`, or a lone source file.
    Cargo(PathBuf),
    Command(Vec<String>),
}

pub struct OwnTests {
    pub framework: Framework,
    /// Its folder is absolute.
    pub settings: Settings,
}

/// What a framework's module builds from. The paths are those of the copy.
struct Job<'a> {
    root: &'a Path,
    folder: PathBuf,
    settings: &'a Settings,
    workshop: &'a Workshop,
    /// What a program needs to prefer the copy to an installed one.
    environment: Environment,
}

/// Tests that are built.
trait Suite: Send + Sync {
    fn list(&self) -> Result<Vec<String>, String>;

    fn start(&self, control: &Path) -> Result<Box<dyn Host<String> + '_>, String>;
}

pub struct BuiltTests {
    suite: Box<dyn Suite>,
    _workshop: Workshop,
}

impl BuiltTests {
    pub fn list(&self) -> Result<Vec<String>, String> {
        self.suite.list()
    }
}

impl Harness for OwnTests {
    type Test = String;
    type Built = BuiltTests;

    const SHARES_STATE: bool = true;

    fn build(&self, copy: &ProjectCopy) -> Result<BuiltTests, String> {
        let (settings, folder) = (&self.settings, copy.path_of(&self.settings.folder));
        let workshop = Workshop::open(settings.cache.as_deref(), settings.build_deadline)?;
        if let Some(build) = &settings.build {
            workshop.run(&Invocation::of_words(&folder, &build.0)?)?;
        }
        let job = Job {
            root: copy.root(),
            folder,
            settings,
            workshop: &workshop,
            environment: copy.environment(),
        };
        let suite: Box<dyn Suite> = match &self.framework {
            Framework::Command(words) => command::build(&job, words)?,
            Framework::Junit(tests) => Box::new(junit::build(&copy.path_of(tests), &job)?),
            Framework::Node(tests) => Box::new(node::runner(&copy.path_of(tests), &job)?),
            Framework::Pytest(tests) => Box::new(pytest::build(&job, &copy.path_of(tests))?),
            Framework::Cargo(file) => Box::new(cargo::Cargo::build(&copy.path_of(file), &job)?),
        };
        Ok(BuiltTests { suite, _workshop: workshop })
    }

    fn start<'a>(
        &'a self,
        built: &'a BuiltTests,
        control: &Path,
    ) -> Result<Box<dyn Host<String> + 'a>, String> {
        built.suite.start(control)
    }

    fn name(&self, test: &String) -> String {
        test.clone()
    }
}
