//! A copy of the user's project, which is all that mutation ever writes to.

mod fingerprint;
mod foreign;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{fs, io};

use sneakpath_process::{BuildError, Environment, os};
use tempfile::TempDir;
use tracing::debug;

pub use self::fingerprint::Fingerprint;
pub use self::foreign::{Foreign, ForeignFolders};

const MAX_FILES: usize = 100_000;
const MAX_BYTES: u64 = 2 << 30;

/// It is deleted when it is dropped.
pub struct ProjectCopy {
    /// It holds the copy under the original's name, which some build tools go by.
    _outer: TempDir,
    original: PathBuf,
    root: PathBuf,
    environment: Mutex<Environment>,
}

impl ProjectCopy {
    /// `original` is absolute, and has no links in it.
    pub(crate) fn of(original: &Path, foreign: &ForeignFolders) -> Result<Self, BuildError> {
        let copy = || {
            let outer = tempfile::Builder::new().prefix("sneakpath-").tempdir()?;
            let root =
                outer.path().canonicalize()?.join(original.file_name().unwrap_or("root".as_ref()));
            for name in &foreign.inherited {
                let mut above = original.ancestors().skip(1).map(|above| above.join(name));
                if let Some(packages) = above.find(|path| path.is_dir()) {
                    os::symlink(packages, outer.path().join(name))?;
                }
            }
            let copy = Self {
                _outer: outer,
                original: original.into(),
                root,
                environment: Mutex::default(),
            };
            copy.fill(foreign).map(|()| copy)
        };
        copy().map_err(|source| BuildError::System {
            problem: format!("cannot copy {} to mutate it", original.display()),
            source,
        })
    }

    fn fill(&self, foreign: &ForeignFolders) -> io::Result<()> {
        let (mut folders, mut files, mut bytes) = (vec![self.original.clone()], 0, 0);
        while let Some(folder) = folders.pop() {
            fs::create_dir(self.path_of(&folder))?;
            for entry in fs::read_dir(&folder)? {
                let entry = entry?;
                let (path, kind) = (entry.path(), entry.file_type()?);
                let foreign = foreign.kind_of(&path);
                if foreign == Some(Foreign::Installed) {
                    os::symlink(&path, self.path_of(&path))?;
                } else if foreign.is_some() || self.root.starts_with(&path) {
                    continue;
                } else if kind.is_dir() {
                    folders.push(path);
                } else if kind.is_symlink() {
                    if let Ok(target) = path.canonicalize() {
                        os::symlink(self.path_of(&target), self.path_of(&path))?;
                    }
                } else if kind.is_file() {
                    let mut copy = || {
                        let about = entry.metadata()?;
                        (files, bytes) = (files + 1, bytes + about.len());
                        if files > MAX_FILES || bytes > MAX_BYTES {
                            return Err(io::Error::other(
                                "it has more than 100,000 files or 2 GiB",
                            ));
                        }
                        fs::copy(&path, self.path_of(&path))?;
                        // So `make` rebuilds what is woven, and nothing else.
                        fs::File::open(self.path_of(&path))?.set_modified(about.modified()?)
                    };
                    // Another run's draft may be renamed meanwhile.
                    copy().or_else(|error| if path.exists() { Err(error) } else { Ok(()) })?;
                }
            }
        }
        debug!(
            "copied {files} files ({bytes} bytes) of {} to {}",
            self.original.display(),
            self.root.display()
        );
        Ok(())
    }

    /// It has the original's name.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Sets a variable for every program that runs in the copy.
    pub fn export(&self, name: &'static str, value: OsString) {
        self.environment.lock().unwrap_or_else(PoisonError::into_inner).push((name, value));
    }

    pub(crate) fn environment(&self) -> Environment {
        self.environment.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Where an absolute path of the project is in the copy. Any other stays as it is.
    pub fn path_of(&self, path: &Path) -> PathBuf {
        path.strip_prefix(&self.original)
            .map_or_else(|_| path.into(), |inner| self.root.join(inner))
    }

    /// The present text of a file, by its path from the root.
    pub fn read(&self, inner: &Path) -> Result<String, BuildError> {
        fs::read_to_string(self.root.join(inner)).map_err(BuildError::file("mutate", inner))
    }

    /// Replaces a file, and never writes through a link to one outside the copy.
    pub fn write(&self, inner: &Path, text: &str) -> Result<(), BuildError> {
        let path = self.root.join(inner);
        let write = || {
            let folder = path.parent().unwrap_or(&self.root);
            let existing = folder.ancestors().find_map(|above| above.canonicalize().ok());
            if !existing.is_some_and(|existing| existing.starts_with(&self.root)) {
                return Err(io::Error::other(
                    "it is among the installed libraries; copy it out first",
                ));
            }
            fs::create_dir_all(folder)?;
            let permissions = path.metadata().map(|old| old.permissions());
            let _ = fs::remove_file(&path);
            fs::write(&path, text)?;
            permissions.map_or(Ok(()), |permissions| fs::set_permissions(&path, permissions))
        };
        write().map_err(BuildError::file("mutate", inner))
    }
}
