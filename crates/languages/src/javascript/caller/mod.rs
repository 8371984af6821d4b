//! Starts the caller for JavaScript and TypeScript, and tells it what the sources declare.

mod evidence;
mod files;
mod members;
mod parameters;
mod results;
mod sorts;
mod types;
mod usage;

use serde_json::json;
use sneakpath_connect::calls::{Caller, Job};
use sneakpath_process::{BuildError, Environment, Invocation};

use self::members::Reader;
pub(super) use self::parameters::Traits;
pub(super) use self::results::Manner;
pub(super) use self::sorts::fits;
use self::types::Types;
use super::driver::{self, Options};
use crate::launch::write_files;

pub(super) const FILES: &[(&str, &str)] = &embedded!(
    "../embedded",
    [
        "caller/arguments.mjs",
        "caller/asker.mjs",
        "caller/blame.mjs",
        "caller/catalogue.mjs",
        "caller/declared.mjs",
        "caller/exports.mjs",
        "caller/guards.mjs",
        "caller/inspection.mjs",
        "caller/members.mjs",
        "caller/modules.mjs",
        "caller/owners.mjs",
        "caller/results.mjs",
        "caller/runner.mjs",
        "caller/server.mjs",
    ]
);
const JOB: &str = "job.json";

#[derive(Debug)]
pub(super) struct JavaScriptCaller;

impl Caller for JavaScriptCaller {
    fn build(&self, job: &Job<'_>) -> Result<Invocation, BuildError> {
        let files = files::reached_from(job);
        let types = Types::of(&files);
        let members = files.iter().flat_map(|file| Reader::new(file, &types).members());
        let sources = job.sources.iter().map(|code| {
            let file = code.file().map(|it| it.to_string_lossy());
            json!({"file": file, "library": code.library(), "name": code.name})
        });
        let told = json!({
            "root": job.root.to_string_lossy(),
            "folder": job.folder.to_string_lossy(),
            "sources": Vec::from_iter(sources),
            "members": Vec::from_iter(members),
            "homes": types.homes,
        "abstract": types.abstract_classes(),
        });
        write_files(job.builds.scratch(), &[(JOB, &told.to_string())])?;
        let options = job.settings.languages.get::<Options>();
        let node = driver::node(job.folder, &options, job.builds, "caller/server.mjs")?;
        Ok(node.arg(job.builds.scratch().join(JOB)))
    }

    fn disturbance(&self) -> Environment {
        vec![("LC_ALL", "de_DE.UTF-8".into())]
    }
}
