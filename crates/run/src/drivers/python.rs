//! Starts the Python driver.

use std::path::PathBuf;

use serde::Deserialize;

use super::generated::write_files;
use super::{Built, Job};
use crate::invocation::Invocation;

const FILES: &[(&str, &str)] = &embedded!(
    "python",
    [
        "sneakpath_driver/__init__.py",
        "sneakpath_driver/clock.py",
        "sneakpath_driver/loop.py",
        "sneakpath_driver/members.py",
        "sneakpath_driver/program.py",
        "sneakpath_driver/server.py",
        "sneakpath_driver/snapshot.py",
        "sneakpath_driver/subject.py",
        "sneakpath_driver/values.py",
    ]
);

/// The working folder leaves the search path, so that the user's files cannot shadow its imports.
const BOOTSTRAP: &str = "import sys; sys.path[:] = [*filter(None, sys.path), sys.argv.pop(1)]; \
     from sneakpath_driver.server import serve; serve()";

/// The `[python]` table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    interpreter: Option<PathBuf>,
    /// Further folders to import from.
    paths: Vec<PathBuf>,
}

pub(super) fn build(job: &Job<'_>) -> Result<Built, String> {
    let options = &job.settings.python;
    let paths: Vec<_> = options.paths.iter().map(|path| job.folder.join(path)).collect();
    if let Some(missing) = paths.iter().find(|path| !path.exists()) {
        return Err(format!(
            "`paths` under [python] names {}, which does not exist",
            missing.display()
        ));
    }
    let key: Vec<_> = FILES.iter().map(|(_, text)| text.as_bytes()).collect();
    let driver = job.workshop.cached("python", &key, |folder| write_files(folder, FILES))?;
    let interpreter = options.interpreter.as_deref().unwrap_or("python3".as_ref());
    let invocation = Invocation::new(job.folder, interpreter)
        .args(["-u", "-c", BOOTSTRAP])
        .arg(std::path::absolute(&driver).unwrap_or(driver))
        .arg(&job.file)
        .args(paths)
        .env("PYTHONDONTWRITEBYTECODE", "1")
        // A failure must replay, also where it depends on the order of a set.
        .env("PYTHONHASHSEED", std::env::var_os("PYTHONHASHSEED").unwrap_or_else(|| "0".into()));
    Ok(Built { invocation, binding: None })
}
