//! Starts the runner for pytest.

use std::path::Path;

use super::Job;
use super::runner::Runner;

/// `tests` is a file or folder of the copy.
pub(super) fn build(job: &Job<'_>, tests: &Path) -> Result<Runner, String> {
    let options = &job.settings.python;
    let invocation = options
        .invocation("pytest_runner", &job.folder, job.workshop)?
        .arg(tests)
        .arg(job.workshop.scratch())
        .args(options.paths(&job.folder)?)
        .envs(&job.environment);
    Ok(Runner::new(invocation, job).forking())
}
