//! Starts the Python driver.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use sneakpath_connect::LanguageTable;
use sneakpath_connect::driver::{Built, Driver, Job};
use sneakpath_process::{BuildCache, BuildError, Invocation};

use crate::launch::unpack;

const FILES: &[(&str, &str)] = &embedded!(
    "embedded/driver",
    [
        "sneakpath_driver/__init__.py",
        "sneakpath_driver/calendars.py",
        "sneakpath_driver/clock.py",
        "sneakpath_driver/ending.py",
        "sneakpath_driver/link.py",
        "sneakpath_driver/loop.py",
        "sneakpath_driver/members.py",
        "sneakpath_driver/program.py",
        "sneakpath_driver/pytest_items.py",
        "sneakpath_driver/pytest_runner.py",
        "sneakpath_driver/server.py",
        "sneakpath_driver/snapshot.py",
        "sneakpath_driver/subject.py",
        "sneakpath_driver/threads.py",
        "sneakpath_driver/values.py",
    ]
);

/// The `[python]` table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    interpreter: Option<PathBuf>,
    /// Further folders to import from.
    paths: Vec<PathBuf>,
}

impl LanguageTable for Options {}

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

    /// Calls `serve` in a module of the driver.
    pub(crate) fn invocation(
        &self,
        module: &str,
        folder: &Path,
        builds: &BuildCache,
    ) -> Result<Invocation, BuildError> {
        let driver = unpack(builds, "python", FILES)?;
        // The working folder leaves the search path, so that the user's files cannot shadow its imports.
        let bootstrap = format!(
            "import sys; sys.path[:] = [*filter(None, sys.path), sys.argv.pop(1)]; \
             from sneakpath_driver.{module} import serve; serve()"
        );
        // A failure must replay, also where it depends on the order of a set.
        let seed = std::env::var_os("PYTHONHASHSEED").unwrap_or_else(|| "0".into());
        Ok(Invocation::new(folder, self.interpreter.as_deref().unwrap_or("python3".as_ref()))
            .args(["-u", "-c", &bootstrap])
            .arg(driver)
            .env("PYTHONDONTWRITEBYTECODE", "1")
            .env("PYTHONHASHSEED", seed))
    }
}

#[derive(Debug)]
pub(super) struct PythonDriver;

impl Driver for PythonDriver {
    fn build(&self, job: &Job<'_>) -> Result<Built, BuildError> {
        let options = &job.settings.languages.get::<Options>();
        let paths = options.paths(job.folder)?;
        let invocation =
            options.invocation("server", job.folder, job.builds)?.arg(&job.file).args(paths);
        Ok(Built { invocation, binding: None })
    }
}
