//! Starts the caller, for Python code that has no model.

use serde_json::json;
use sneakpath_connect::calls::{Caller, Job};
use sneakpath_process::{BuildError, Environment, Invocation};

use super::driver::{self, Options};
use super::pytest::interpreter_for;
use crate::launch::unpack;

const FILES: &[(&str, &str)] = &embedded!(
    "embedded/driver",
    [
        "sneakpath_caller/__init__.py",
        "sneakpath_caller/blame.py",
        "sneakpath_caller/catalogue.py",
        "sneakpath_caller/data.py",
        "sneakpath_caller/entry.py",
        "sneakpath_caller/guard.py",
        "sneakpath_caller/hints.py",
        "sneakpath_caller/keywords.py",
        "sneakpath_caller/machine.py",
        "sneakpath_caller/members.py",
        "sneakpath_caller/names.py",
        "sneakpath_caller/openers.py",
        "sneakpath_caller/project.py",
        "sneakpath_caller/runner.py",
        "sneakpath_caller/server.py",
        "sneakpath_caller/signatures.py",
        "sneakpath_caller/sorts.py",
        "sneakpath_caller/standard.py",
        "sneakpath_caller/state.py",
        "sneakpath_caller/stubs.py",
        "sneakpath_caller/syntax.py",
        "sneakpath_caller/timing.py",
        "sneakpath_caller/usage.py",
        "sneakpath_caller/variables.py",
    ]
);

#[derive(Debug)]
pub(super) struct PythonCaller;

impl Caller for PythonCaller {
    fn build(&self, job: &Job<'_>) -> Result<Invocation, BuildError> {
        let options = job.settings.languages.get::<Options>();
        let sources = Vec::from_iter(job.sources.iter().map(|code| {
            let file = code.file().unwrap_or(job.folder).to_string_lossy();
            json!({ "file": file, "library": code.library(), "name": code.name })
        }));
        let paths = options.paths(job.folder)?;
        let paths = Vec::from_iter(paths.iter().map(|path| path.to_string_lossy()));
        let task =
            json!({ "root": job.root.to_string_lossy(), "paths": paths, "sources": sources });
        let python = options.interpreter.clone().unwrap_or_else(|| interpreter_for(job.folder));
        let packages = unpack(job.builds, "python-caller", &[driver::FILES, FILES].concat())?;
        Ok(driver::serving(job.folder, &python, "sneakpath_caller", &packages)
            .arg(task.to_string()))
    }

    fn disturbance(&self) -> Environment {
        // With any one seed, half of all pairs of texts would keep their order in a set.
        vec![("PYTHONHASHSEED", "random".into()), ("SNEAKPATH_DISTURBED", "1".into())]
    }
}
