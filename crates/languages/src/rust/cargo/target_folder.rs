//! Where cargo builds for one copy. The first that is built gives all others their dependencies.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use sneakpath_mutate::own_tests::Job;
use sneakpath_process::{BuildError, os, remove_tree};
use walkdir::WalkDir;

use crate::launch::touch_sources;

const LOCK_FILE: &str = "Cargo.lock";
/// The folder that cargo gives tests for their files.
const TEMPORARY: &str = "tmp";
/// Where tests of compile errors, such as trybuild's, keep their own dependencies.
const BUILT_BY_TESTS: &str = "tests";
const PROGRAM_FOLDERS: [&str; 4] = ["debug", "debug/deps", "release", "release/deps"];

pub(super) struct TargetFolder {
    path: PathBuf,
    lock_file: PathBuf,
    /// A copy of the first build, once this folder has started from it or has been it.
    seed: Option<PathBuf>,
    /// Its [entries](Self::entries) after the last build.
    built: HashSet<PathBuf>,
}

impl TargetFolder {
    /// `top` is the root of the workspace.
    pub fn open(top: &Path, job: &Job) -> Result<Self, BuildError> {
        let (path, usual) = (job.builds.scratch().join("target"), top.join("target"));
        fs::create_dir(&path).map_err(BuildError::file("make", &path))?;
        // Some tests look for a program at `target/debug`.
        if usual.symlink_metadata().is_err() {
            os::symlink(&path, &usual).map_err(BuildError::file("make", &usual))?;
        }
        Ok(Self { path, lock_file: top.join(LOCK_FILE), seed: None, built: HashSet::new() })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// `command` tells this build from others of the same workspace.
    pub fn build_in<T>(
        &mut self,
        command: &str,
        job: &Job,
        build: impl Fn() -> Result<T, BuildError>,
    ) -> Result<T, BuildError> {
        let cannot_copy = BuildError::file("copy the build in", &self.path);
        let mut first = None;
        if self.seed.is_none() {
            let place = self.lock_file.strip_prefix(&job.root).unwrap_or(&self.lock_file);
            let key = [place.as_os_str().as_encoded_bytes(), command.as_bytes()];
            let seed = job.builds.cached("cargo-target", &key, |seed| {
                first = Some(build()?);
                let _ = fs::copy(&self.lock_file, seed.join(LOCK_FILE));
                copy_build(&self.path, &seed.join("target")).map_err(cannot_copy)
            })?;
            if first.is_none() {
                copy_build(&seed.join("target"), &self.path).map_err(cannot_copy)?;
                // The project's own crates hold the paths of the copy that they were built in.
                touch_sources(&job.root, &["rs"]).map_err(cannot_copy)?;
            }
            self.seed = Some(seed);
        }
        if let Some(seed) = self.seed.as_ref().filter(|_| !self.lock_file.exists()) {
            // Without it cargo chooses the versions again, which only takes longer.
            let _ = fs::copy(seed.join(LOCK_FILE), &self.lock_file);
        }
        self.clear_leavings()?;
        let result = first.map_or_else(build, Ok);
        self.built = self.entries().map_err(BuildError::file("read", &self.path))?;
        result
    }

    /// Those of the places that tests know: its top, and the folders of their own programs.
    fn entries(&self) -> io::Result<HashSet<PathBuf>> {
        let mut entries = HashSet::new();
        let inner = PROGRAM_FOLDERS.iter().map(|it| self.path.join(it)).filter(|it| it.is_dir());
        for folder in inner.chain([self.path.clone()]) {
            for entry in fs::read_dir(folder)? {
                entries.insert(entry?.path());
            }
        }
        Ok(entries)
    }

    /// Removes what tests have written here, since it is outside the copy.
    pub fn clear_leavings(&self) -> Result<(), BuildError> {
        let clear = || {
            for path in self.entries()? {
                if path == self.path.join(TEMPORARY) {
                    remove_tree(&path).and_then(|()| fs::create_dir(&path))?;
                } else if !self.built.contains(&path) && path != self.path.join(BUILT_BY_TESTS) {
                    remove_tree(&path)?;
                }
            }
            Ok(())
        };
        if self.built.is_empty() {
            Ok(())
        } else {
            clear().map_err(BuildError::file("clear", &self.path))
        }
    }
}

/// With the times of the files, which cargo goes by.
fn copy_build(from: &Path, to: &Path) -> io::Result<()> {
    for entry in WalkDir::new(from).into_iter().filter_entry(|it| it.file_name() != "incremental") {
        let entry = entry?;
        let (old, kind) = (entry.path(), entry.file_type());
        let new = to.join(old.strip_prefix(from).unwrap_or(old));
        // The compiler replaces a library, and never writes into one.
        let is_library = old.extension().is_some_and(|it| it == "rlib" || it == "rmeta");
        if kind.is_dir() {
            fs::create_dir_all(new)?;
        } else if kind.is_symlink() {
            os::symlink(fs::read_link(old)?, new)?;
        } else if kind.is_file() && !(is_library && fs::hard_link(old, &new).is_ok()) {
            os::copy_with_time(old, &new)?;
        }
    }
    Ok(())
}
