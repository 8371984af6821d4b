//! A copy of the user's project, which is all that mutation ever writes to.
//!
//! Its temporary folder holds:
//!
//! | folder | holds |
//! | --- | --- |
//! | `tree` | the project under its whole path, as `tree/home/ann/shop`, and links to what is around it |
//! | `tmp` | the temporary files of the programs that run in it |
//! | `control` | the files that steer a runtime in it |

mod fingerprint;
mod foreign;
mod snapshot;
mod survey;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;
use std::{env, fs, io};

use indexmap::IndexMap;
use sneakpath_process::{
    BuildError, Confinement, TemporaryFolder, end_strays_in, os, remove_tree, unconfined,
};
use tracing::debug;

pub use self::fingerprint::Fingerprint;
pub use self::foreign::{Foreign, ForeignFolders, Pointers};
pub(crate) use self::snapshot::Snapshot;
use self::survey::{Stand, survey};

/// The user's project.
#[derive(Clone, Debug)]
pub struct Original {
    /// The folder that is copied. It is absolute, and has no links in it.
    pub root: PathBuf,
    pub foreign: ForeignFolders,
    /// Where programs in a copy may write besides: caches, and what the user has opened.
    pub writable: Vec<PathBuf>,
    pub overlay: Option<Overlay>,
}

/// A file that is about to be replaced, as every copy has it.
#[derive(Clone, Debug)]
pub struct Overlay {
    /// Absolute, and without links.
    pub file: PathBuf,
    /// With none, the copies lack the file.
    pub text: Option<String>,
}

impl Original {
    /// The overlay's path from the root and its text, if the copies have that file.
    fn added_file(&self) -> Option<(&Path, &str)> {
        let Overlay { file, text } = self.overlay.as_ref()?;
        Some((file.strip_prefix(&self.root).ok()?, text.as_deref()?))
    }
}

/// It is deleted when it is dropped.
pub struct ProjectCopy {
    outer: TemporaryFolder,
    original: Original,
    root: PathBuf,
    environment: Mutex<IndexMap<OsString, OsString>>,
}

impl ProjectCopy {
    pub fn of(original: &Original) -> Result<Self, BuildError> {
        let copy = || {
            let outer = unconfined(TemporaryFolder::new)?;
            let (root, environment) = (PathBuf::new(), Mutex::default());
            let mut copy = Self { outer, original: original.clone(), root, environment };
            copy.root = copy.mirror(&original.root);
            fs::create_dir(copy.temporary())?;
            fs::create_dir(copy.control())?;
            copy.fill()?;
            copy.redirect_variables();
            Ok(copy)
        };
        let copy = copy().map_err(|source| BuildError::System {
            problem: format!("cannot copy {} to mutate it", original.root.display()),
            source,
        })?;
        if let Some((file, text)) = original.added_file() {
            copy.write(file, text)?;
        }
        Ok(copy)
    }

    fn fill(&self) -> io::Result<()> {
        let stands = survey(&self.original)?;
        for (path, stand) in &stands {
            let place = self.mirror(path);
            let made = match stand {
                Stand::Folder => fs::create_dir(place),
                Stand::File => os::copy_with_time(path, &place),
                Stand::SameLink(text) => os::symlink(text, place),
                Stand::LinkInside(target) => os::symlink(self.mirror(target), place),
                Stand::Lent | Stand::Neighbour => os::symlink(path, place),
                Stand::Pointer => self.copy_pointer(path, &place),
            };
            // Another run's draft may be renamed meanwhile, and no test can read what we cannot.
            let is_lost = |error: &io::Error| {
                !path.exists() || error.kind() == io::ErrorKind::PermissionDenied
            };
            made.or_else(|error| if is_lost(&error) { Ok(()) } else { Err(error) })?;
        }
        let files = stands.values().filter(|stand| **stand == Stand::File).count();
        let (from, to) = (self.original.root.display(), self.root.display());
        debug!("copied {files} files of {from} to {to}");
        Ok(())
    }

    fn copy_pointer(&self, file: &Path, place: &Path) -> io::Result<()> {
        let [old, new] = [&self.original.root, &self.root].map(|root| root.to_string_lossy());
        fs::write(place, fs::read_to_string(file)?.replace(&*old, &new))?;
        fs::set_permissions(place, file.metadata()?.permissions())
    }

    /// A variable such as `PATH` or `VIRTUAL_ENV` may name a place in the project.
    fn redirect_variables(&self) {
        // What is left out of the copy, such as an environment in a cache, is used where it is.
        let redirect = |path: PathBuf| match self.path_of(&path) {
            inside if inside.exists() || !path.exists() => inside,
            _ => path,
        };
        for (name, value) in env::vars_os() {
            if env::split_paths(&value).any(|path| path.starts_with(&self.original.root))
                && let Ok(value) = env::join_paths(env::split_paths(&value).map(redirect))
            {
                self.export(name, value);
            }
        }
        self.export("TMPDIR", self.temporary());
    }

    /// It has the original's name.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// A folder above the root that stands for none of the user's, and so may be written to.
    pub fn outermost(&self) -> &Path {
        self.outer.path()
    }

    /// Where a runtime finds its orders if no variable tells it.
    pub fn control(&self) -> PathBuf {
        self.outer.path().join("control")
    }

    /// What `TMPDIR` is for the programs that run in it.
    pub fn temporary(&self) -> PathBuf {
        self.outer.path().join("tmp")
    }

    pub(crate) fn empty_temporary(&self) -> io::Result<()> {
        fs::create_dir_all(self.temporary())?;
        fs::read_dir(self.temporary())?.try_for_each(|entry| remove_tree(&entry?.path()))
    }

    fn tree(&self) -> PathBuf {
        self.outer.path().join("tree")
    }

    fn mirror(&self, path: &Path) -> PathBuf {
        self.tree().iter().chain(path.iter().skip(1)).collect()
    }

    /// The user's own path for one in the copy.
    pub fn original_of(&self, path: &Path) -> PathBuf {
        Path::new("/").join(path.strip_prefix(self.tree()).unwrap_or(path))
    }

    /// Where an absolute path of the project is in the copy. Any other stays as it is.
    pub fn path_of(&self, path: &Path) -> PathBuf {
        if path.starts_with(&self.original.root) { self.mirror(path) } else { path.into() }
    }

    /// The same for a word of a command, which may be no path.
    pub fn word_of(&self, word: &str) -> String {
        self.path_of(word.as_ref()).display().to_string()
    }

    /// A program's output, with the user's own paths in place of the copy's.
    pub(crate) fn as_original(&self, text: &str) -> String {
        text.replace(&*self.tree().to_string_lossy(), "")
    }

    fn environment(&self) -> MutexGuard<'_, IndexMap<OsString, OsString>> {
        self.environment.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Sets a variable for every program that runs in the copy.
    pub fn export(&self, name: impl Into<OsString>, value: impl Into<OsString>) {
        self.environment().insert(name.into(), value.into());
    }

    /// What those programs get for a variable.
    pub fn variable(&self, name: &str) -> Option<OsString> {
        self.environment().get(OsStr::new(name)).cloned().or_else(|| env::var_os(name))
    }

    /// For all programs that run in the copy.
    pub(crate) fn confinement(&self) -> Confinement {
        Confinement {
            folder: self.outer.path().into(),
            writable: self.original.writable.clone(),
            environment: self.environment().clone().into_iter().collect(),
            memory: None,
            is_offline: false,
        }
    }

    /// For code that is called with made-up arguments. It could otherwise delete its own sources.
    pub(crate) fn isolation(&self) -> Confinement {
        let (folder, writable) = (self.temporary(), Vec::new());
        Confinement { folder, writable, is_offline: true, ..self.confinement() }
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
                    "it is among the installed libraries, or in a large folder that git ignores; \
                     copy it out first",
                ));
            }
            fs::create_dir_all(folder)?;
            let permissions = path.metadata().map(|old| old.permissions());
            let _ = fs::remove_file(&path);
            fs::write(&path, text)?;
            // The kernel's own stamps are coarse, so a build that has just ended could seem newer.
            fs::File::open(&path)?.set_modified(SystemTime::now())?;
            permissions.map_or(Ok(()), |permissions| fs::set_permissions(&path, permissions))
        };
        write().map_err(BuildError::file("mutate", inner))
    }
}

impl Drop for ProjectCopy {
    fn drop(&mut self) {
        end_strays_in(self.outer.path());
    }
}
