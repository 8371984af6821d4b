//! Starts the Python driver.

use std::path::PathBuf;

use serde::Deserialize;

use super::{Built, Job};
use crate::invocation::Invocation;

const DRIVER: &str = include_str!("../../drivers/python_driver.py");

/// The driver travels in the environment, which leaves no file behind and keeps `ps` readable.
/// The working folder leaves the search path, so that the user's files cannot shadow its imports.
const BOOTSTRAP: &str = "import os, sys; sys.path[:] = filter(None, sys.path); \
     exec(compile(os.environ.pop('SNEAKPATH_DRIVER'), '<sneakpath>', 'exec'))";

/// The `[python]` table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    interpreter: Option<PathBuf>,
}

pub(super) fn build(job: &Job<'_>) -> Result<Built, String> {
    let interpreter = job.settings.python.interpreter.as_deref().unwrap_or("python3".as_ref());
    let invocation = Invocation::new(job.folder, interpreter)
        .args(["-u", "-c", BOOTSTRAP])
        .arg(&job.file)
        .env("SNEAKPATH_DRIVER", DRIVER)
        .env("PYTHONDONTWRITEBYTECODE", "1")
        // A failure must replay, also where it depends on the order of a set.
        .env("PYTHONHASHSEED", std::env::var_os("PYTHONHASHSEED").unwrap_or_else(|| "0".into()));
    Ok(Built { invocation, binding: None })
}
