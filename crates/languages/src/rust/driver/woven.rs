//! Builds a copy of a project that mutation has woven probes into.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use sneakpath_process::{BuildCache, BuildError, Invocation, os};

use crate::launch::touch_sources;

/// In the root of the copy.
pub(crate) const RUNTIME_FILE: &str = "sneakpath_runtime.rs";
/// How the names of the runtime's modules start.
pub(crate) const MODULE: &str = "sneakpath_runtime";
/// Woven code would break many of them.
pub(crate) const NO_LINTS: &str = "--cap-lints=allow";
/// In the outermost folder of the copy.
const WRAPPER: &str = "rustc-without-lints";

/// The root of the woven copy that a file is in.
pub(crate) fn root_of(file: &Path) -> Option<&Path> {
    file.ancestors().find(|folder| folder.join(RUNTIME_FILE).is_file())
}

/// Declares the module `mutation` of a harness, for code that is woven at `root` or not at all.
pub(crate) fn module(root: Option<&Path>) -> String {
    match root {
        Some(root) => format!("#[path = {:?}]\nmod mutation;", root.join(RUNTIME_FILE)),
        None => "mod mutation { pub fn next() {} pub fn report() {} \
                 pub fn unwind_on_overrun() {} pub fn has_overrun() -> bool { false } }"
            .to_owned(),
    }
}

/// For any cargo that starts in the copy. Unlike flags, a wrapper leaves the user's own flags alone.
pub(crate) fn silence_lints(outermost: &Path) -> Result<(), BuildError> {
    let (wrapper, folder) = (outermost.join(WRAPPER), outermost.join(".cargo"));
    let write = || {
        fs::write(&wrapper, format!("#!/bin/sh\nexec \"$@\" {NO_LINTS}\n"))?;
        os::make_executable(&wrapper)?;
        fs::create_dir_all(&folder)?;
        fs::write(folder.join("config.toml"), format!("build.rustc-wrapper = \"./{WRAPPER}\"\n"))
    };
    write().map_err(BuildError::file("write in", outermost))
}

/// If the copy at `root` is woven, the wrapper takes the place of the user's own.
pub(crate) fn without_lints(cargo: Invocation, root: &Path) -> Invocation {
    let wrapper = root.ancestors().map(|it| it.join(WRAPPER)).find(|it| it.is_file());
    wrapper.into_iter().fold(cargo, |cargo, wrapper| cargo.env("RUSTC_WRAPPER", wrapper))
}

/// The sole use of a folder that all copies are built in, so that dependencies compile once.
/// What is built there must be taken out before the turn ends.
pub(crate) struct Turn {
    pub folder: PathBuf,
    root: PathBuf,
    _lock: File,
}

impl Turn {
    pub fn take(builds: &BuildCache, root: &Path) -> Result<Self, BuildError> {
        let folder = builds.cached("cargo-mutants", &[], |_| Ok(()))?;
        let take = || {
            let folder = folder.canonicalize()?;
            let lock = File::create(folder.join("lock"))?;
            lock.lock()?;
            // Cargo goes by times, and would take this copy for one that was built after it was made.
            touch_sources(root, &["rs"])?;
            Ok::<_, io::Error>(Self { folder, root: root.into(), _lock: lock })
        };
        take().map_err(BuildError::file("build in", &folder))
    }

    /// A path of the copy, under a name that is the same for every copy. Else cargo would keep
    /// the products of each.
    pub fn steady(&self, path: &Path) -> Result<PathBuf, BuildError> {
        let link = self.folder.join("project");
        let _ = fs::remove_file(&link);
        os::symlink(&self.root, &link)
            .map_err(|source| BuildError::System { problem: link.display().to_string(), source })?;
        Ok(path.strip_prefix(&self.root).map_or_else(|_| path.into(), |inner| link.join(inner)))
    }

    pub fn prepare(&self, cargo: Invocation) -> Invocation {
        without_lints(cargo, &self.root)
    }

    /// Gives the lasting path of an executable.
    pub fn keep(&self, executable: &Path, builds: &BuildCache) -> Result<PathBuf, BuildError> {
        let kept = builds.scratch().join(executable.file_name().unwrap_or_default());
        // The linker makes a new file each time, so a link keeps the old one.
        fs::hard_link(executable, &kept)
            .or_else(|_| fs::copy(executable, &kept).map(drop))
            .map_err(BuildError::file("keep", executable))?;
        Ok(kept)
    }
}
