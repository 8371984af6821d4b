//! What one copy of the project learns or builds, and the others take over.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use sneakpath_mutate::own_tests::Job;
use sneakpath_process::BuildError;

use super::build_tool::Build;
use super::test_files;
use crate::java::driver::RUNTIME_FILE;

/// Stands for the folder of a copy in JSON.
const COPY: &str = "\\u0000";

/// Copies differ only in this path, and its length is the same for all.
pub(super) fn copy_of(job: &Job) -> String {
    job.temporary.parent().unwrap_or(&job.root).display().to_string()
}

/// The same in each copy. It changes with the tests, to which `harden` adds between two runs.
pub(super) fn key_of(build: &Build, job: &Job) -> Vec<u8> {
    let is_test = |file: &PathBuf| {
        let inner = file.strip_prefix(&build.top).unwrap_or(file);
        let mut above_sources = inner.iter().take_while(|it| *it != "src");
        let is_built = above_sources.any(|it| it == "target" || it == "build");
        let is_woven = job.sources.contains(file) || file.ends_with(RUNTIME_FILE);
        test_files::is_test(file, &build.top) && !is_built && !is_woven
    };
    let mut tests = blake3::Hasher::new();
    for file in test_files::below(&build.top).into_iter().filter(is_test) {
        tests.update(&fs::read(file).unwrap_or_default());
    }
    let key = format!("{} {:?} {}", build.module.display(), build.classes, tests.finalize());
    key.replace(&copy_of(job), "").into()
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
