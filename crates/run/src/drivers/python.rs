//! Starts the Python driver.

use std::fs;
use std::path::PathBuf;

use serde::Deserialize;

use super::{Built, Job};
use crate::invocation::Invocation;

macro_rules! modules {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../drivers/python/sneakpath_driver/", $name, ".py")))),*]
    };
}

const MODULES: &[(&str, &str)] = &modules!(
    "__init__", "clock", "loop", "members", "program", "server", "snapshot", "subject", "values"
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
    let key: Vec<_> = MODULES.iter().map(|(_, text)| text.as_bytes()).collect();
    let driver = job.workshop.cached("python", &key, |folder| {
        let package = folder.join("sneakpath_driver");
        let write =
            |(name, text): &(&str, &str)| fs::write(package.join(format!("{name}.py")), text);
        fs::create_dir(&package)
            .and_then(|()| MODULES.iter().try_for_each(write))
            .map_err(|error| format!("cannot write the Python driver: {error}"))
    })?;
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
