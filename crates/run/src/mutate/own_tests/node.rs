//! Tests of `node:test`, which the JavaScript driver's runner loads.

use std::path::Path;

use super::Job;
use super::runner::Runner;
use crate::drivers::node;

/// `tests` is a file or a folder of the copy.
pub(super) fn runner(tests: &Path, job: &Job<'_>) -> Result<Runner, String> {
    let node = node::script("runner.mjs", &job.folder, &job.settings.node, job.workshop)?;
    Ok(Runner::new(node.args([job.root, tests]), job))
}
