//! Starts the runner for pytest.

use std::path::Path;

use sneakpath_mutate::Framework;
use sneakpath_mutate::own_tests::{Job, Runner, Suite};
use sneakpath_process::BuildError;

use super::PYTHON;
use super::driver::Options;

#[derive(Debug)]
pub(super) struct Pytest;

impl Framework for Pytest {
    fn claims(&self, sample: &Path) -> bool {
        PYTHON.kind_of(sample).is_some()
    }

    fn build(&self, tests: &Path, job: &Job<'_>) -> Result<Box<dyn Suite>, BuildError> {
        let options = &job.settings.languages.get::<Options>();
        let invocation = options
            .invocation("pytest_runner", &job.folder, job.builds)?
            .arg(tests)
            .arg(job.builds.scratch())
            .args(options.paths(&job.folder)?)
            .envs(&job.environment);
        Ok(Box::new(Runner::new(invocation, job).forking()))
    }
}
