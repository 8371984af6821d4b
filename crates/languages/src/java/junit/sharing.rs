//! What one copy of the project learns or builds, and the others take over.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use sneakpath_mutate::own_tests::Job;
use sneakpath_process::BuildError;

use super::build_tool::Build;

/// Stands for the folder of a copy in JSON.
const COPY: &str = "\\u0000";

/// Copies differ only in this path, and its length is the same for all.
pub(super) fn copy_of(job: &Job) -> String {
    job.temporary.parent().unwrap_or(&job.root).display().to_string()
}

/// The same in each copy.
pub(super) fn key_of(build: &Build, job: &Job) -> Vec<u8> {
    format!("{} {:?}", build.module.display(), build.classes).replace(&copy_of(job), "").into()
}

pub(super) fn write(file: PathBuf, value: &impl Serialize, job: &Job) -> Result<(), BuildError> {
    let text = serde_json::to_string(value).map_err(BuildError::unreadable)?;
    fs::write(&file, text.replace(&in_json(job), COPY)).map_err(BuildError::file("write", &file))
}

/// Its paths lead into the job's copy.
pub(super) fn read<T: DeserializeOwned>(file: &Path, job: &Job) -> Result<T, BuildError> {
    let text = fs::read_to_string(file).map_err(BuildError::file("read", file))?;
    serde_json::from_str(&text.replace(COPY, &in_json(job))).map_err(BuildError::unreadable)
}

fn in_json(job: &Job) -> String {
    let quoted = serde_json::Value::from(copy_of(job)).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}
