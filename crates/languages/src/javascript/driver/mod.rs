//! Starts the driver for JavaScript and TypeScript.

pub(super) mod declarations;
pub(super) mod doc_comment;
pub(super) mod imports;

use std::path::{Path, PathBuf};

use serde::Deserialize;
use sneakpath_connect::LanguageTable;
use sneakpath_connect::driver::{Abilities, Built, Driver, Job, Library, Loaded};
use sneakpath_process::{BuildCache, BuildError, Invocation, Words};

use crate::launch::{unpack, with_protocol_moved};

const FILES: &[(&str, &str)] = &embedded!(
    "../embedded",
    [
        "driver/arguments.mjs",
        "driver/channel.mjs",
        "driver/classes.mjs",
        "driver/clock.mjs",
        "driver/closing.mjs",
        "driver/declarations.mjs",
        "driver/errors.mjs",
        "driver/expressions.mjs",
        "driver/handles.mjs",
        "driver/members.mjs",
        "driver/packages.mjs",
        "driver/program.mjs",
        "driver/runtime.mjs",
        "driver/server.mjs",
        "driver/snapshot.mjs",
        "driver/sources.mjs",
        "driver/subject.mjs",
        "driver/typescript.mjs",
        "driver/values.mjs",
    ]
);

const OLDEST_NODE: u32 = 20;

/// The driver loads the user's ES modules itself, so that it can run them again.
const FLAGS: [&str; 3] =
    ["--experimental-vm-modules", "--experimental-import-meta-resolve", "--no-warnings"];

/// The `[node]` table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    pub(super) interpreter: Option<String>,
    pub(super) flags: Words,
}

impl LanguageTable for Options {}

#[derive(Debug)]
pub(super) struct JavaScriptDriver;

impl Driver for JavaScriptDriver {
    fn build(&self, job: &Job<'_>) -> Result<Built, BuildError> {
        let options = job.settings.languages.get::<Options>();
        let invocation = node(job.folder, &options, job.builds, "driver/server.mjs")?;
        Ok(Built { invocation: invocation.arg(&job.file), binding: None })
    }

    fn abilities(&self) -> Abilities {
        Abilities::ALL
    }

    fn library(&self, text: &str, folder: &Path) -> Option<Library> {
        imports::library(text, folder)
    }

    fn declarations(&self, sources: &[Loaded]) -> serde_json::Value {
        serde_json::json!(Vec::from_iter(sources.iter().map(declarations::declared_by)))
    }
}

/// The folder of the driver's scripts, and of the caller's, which import them.
pub(super) fn scripts(builds: &BuildCache) -> Result<PathBuf, BuildError> {
    unpack(builds, "node", &[FILES, super::caller::FILES].concat())
}

/// Runs one of those [`scripts`].
pub(super) fn node(
    folder: &Path,
    options: &Options,
    builds: &BuildCache,
    script: &str,
) -> Result<Invocation, BuildError> {
    let node = options.interpreter.as_deref().unwrap_or("node");
    let version = builds.run(&Invocation::new(folder, node).arg("--version"))?;
    let major = version.trim_start_matches('v').split('.').next().unwrap_or_default();
    if major.parse().is_ok_and(|major: u32| major < OLDEST_NODE) {
        return Err(BuildError::NoTool(format!(
            "`{node}` is {}, and Node {OLDEST_NODE} is needed",
            version.trim()
        )));
    }
    let script = scripts(builds)?.join(script);
    Ok(with_protocol_moved(folder, node).args(FLAGS).args(&options.flags.0).arg(script))
}
