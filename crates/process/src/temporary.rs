//! Temporary files and folders, which are gone afterwards even if a signal ends the run.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::{confinement, group, os};

/// How the name of each folder starts.
pub const TEMPORARY_PREFIX: &str = "sneakpath-";
/// Other threads go on writing while a signal is handled.
const ATTEMPTS_TO_REMOVE: usize = 20;

fn existing() -> MutexGuard<'static, Vec<PathBuf>> {
    static EXISTING: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    EXISTING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Where the children of this thread may write.
fn place() -> PathBuf {
    confinement::current().map_or_else(std::env::temp_dir, |it| it.folder.clone())
}

/// It is deleted when it is dropped.
#[derive(Debug)]
pub struct TemporaryFolder(PathBuf);

impl TemporaryFolder {
    pub fn new() -> io::Result<Self> {
        let mut existing = existing();
        let folder = tempfile::Builder::new().prefix(TEMPORARY_PREFIX).tempdir_in(place())?;
        let path = folder.path().canonicalize()?;
        let _ = folder.keep();
        existing.push(path.clone());
        Ok(Self(path))
    }

    /// Absolute, and without links.
    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for TemporaryFolder {
    fn drop(&mut self) {
        let _ = remove_tree(&self.0);
        existing().retain(|other| *other != self.0);
    }
}

/// A file with no name, which a child can open again as `/dev/stdout`.
pub fn temporary_file() -> io::Result<File> {
    tempfile::tempfile_in(place())
}

/// Removes a file, a link or a whole folder, also where a test has taken away the right to.
pub fn remove_tree(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        Ok(about) if about.is_dir() => fs::remove_dir_all(path).or_else(|_| {
            os::make_executable(path)?;
            fs::read_dir(path)?.try_for_each(|entry| remove_tree(&entry?.path()))?;
            fs::remove_dir(path)
        }),
        _ => fs::remove_file(path),
    }
}

/// Removes every folder, and then ends this process.
pub(crate) fn exit_without_leftovers(status: i32) -> ! {
    // The lock is never released, so no thread makes another folder.
    let existing = existing();
    for folder in existing.iter() {
        group::kill_all_from(folder, &[]);
        (0..ATTEMPTS_TO_REMOVE).find(|_| remove_tree(folder).is_ok() && !folder.exists());
    }
    std::process::exit(status)
}
