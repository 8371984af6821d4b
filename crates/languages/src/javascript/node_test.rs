//! Tests of `node:test`, which the JavaScript driver's runner loads.

use std::path::Path;

use sneakpath_mutate::Framework;
use sneakpath_mutate::own_tests::{Job, Runner, Suite};
use sneakpath_process::BuildError;

use super::driver::Options;
use super::{JAVASCRIPT, driver};

#[derive(Debug)]
pub(super) struct NodeTest;

impl Framework for NodeTest {
    fn claims(&self, sample: &Path) -> bool {
        JAVASCRIPT.kind_of(sample).is_some()
    }

    fn build(&self, tests: &Path, job: &Job<'_>) -> Result<Box<dyn Suite>, BuildError> {
        let node = driver::script(
            "runner.mjs",
            &job.folder,
            &job.settings.languages.get::<Options>(),
            job.builds,
        )?;
        Ok(Box::new(Runner::new(node.args([job.root, tests]), job)))
    }
}
