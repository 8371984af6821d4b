//! Starts the Python driver.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use sneakpath_connect::LanguageTable;
use sneakpath_connect::driver::{Abilities, Built, Driver, Job, Library};
use sneakpath_process::{BuildError, Invocation};

use super::imports;
use crate::launch::unpack;

pub(super) const FILES: &[(&str, &str)] = &embedded!(
    "embedded/driver",
    [
        "sneakpath_driver/__init__.py",
        "sneakpath_driver/arguments.py",
        "sneakpath_driver/calendars.py",
        "sneakpath_driver/calls.py",
        "sneakpath_driver/clock.py",
        "sneakpath_driver/ending.py",
        "sneakpath_driver/expressions.py",
        "sneakpath_driver/handles.py",
        "sneakpath_driver/hints.py",
        "sneakpath_driver/link.py",
        "sneakpath_driver/loop.py",
        "sneakpath_driver/maker.py",
        "sneakpath_driver/members.py",
        "sneakpath_driver/ownership.py",
        "sneakpath_driver/program.py",
        "sneakpath_driver/scheduler.py",
        "sneakpath_driver/server.py",
        "sneakpath_driver/snapshot.py",
        "sneakpath_driver/subject.py",
        "sneakpath_driver/threads.py",
        "sneakpath_driver/values.py",
        "sneakpath_driver/waiting.py",
    ]
);

/// The `[python]` table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    pub(super) interpreter: Option<PathBuf>,
    /// Further folders to import from.
    paths: Vec<PathBuf>,
}

impl LanguageTable for Options {
    fn inputs(&self) -> Vec<PathBuf> {
        self.paths.clone()
    }
}

impl Options {
    pub(crate) fn paths(&self, folder: &Path) -> Result<Vec<PathBuf>, BuildError> {
        let paths: Vec<_> = self.paths.iter().map(|path| folder.join(path)).collect();
        match paths.iter().find(|path| !path.exists()) {
            Some(missing) => Err(BuildError::Settings(format!(
                "`paths` under [python] names {}, which does not exist",
                missing.display()
            ))),
            None => Ok(paths),
        }
    }
}

/// A failure must replay, also where it depends on the order of a set.
pub(super) fn with_fixed_hashes(python: Invocation) -> Invocation {
    python.env("PYTHONHASHSEED", std::env::var_os("PYTHONHASHSEED").unwrap_or_else(|| "0".into()))
}

/// Starts the server of one of our packages, which are in `packages`.
pub(super) fn serving(folder: &Path, python: &Path, package: &str, packages: &Path) -> Invocation {
    // The working folder leaves the search path, so that the user's files cannot shadow its imports.
    let bootstrap = format!(
        "import sys; sys.path[:] = [*filter(None, sys.path), sys.argv.pop(1)]; \
         from {package}.server import serve; serve()"
    );
    with_fixed_hashes(Invocation::new(folder, python))
        .env("PYTHONDONTWRITEBYTECODE", "1")
        .args(["-u", "-c", &bootstrap])
        .arg(packages)
}

#[derive(Debug)]
pub(super) struct PythonDriver;

impl Driver for PythonDriver {
    fn build(&self, job: &Job<'_>) -> Result<Built, BuildError> {
        let options = &job.settings.languages.get::<Options>();
        let paths = options.paths(job.folder)?;
        let python = options.interpreter.as_deref().unwrap_or("python3".as_ref());
        let packages = unpack(job.builds, "python", FILES)?;
        let invocation =
            serving(job.folder, python, "sneakpath_driver", &packages).arg(&job.file).args(paths);
        Ok(Built { invocation, binding: None })
    }

    fn abilities(&self) -> Abilities {
        Abilities::ALL
    }

    fn library(&self, text: &str, folder: &Path) -> Option<Library> {
        imports::library(text, folder)
    }
}
