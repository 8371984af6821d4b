//! A campaign's folder, which is all that is remembered of it.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use sneakpath_process::slurm;
use sneakpath_process::slurm::Jobs;

use crate::error::{Error, Result};
use crate::files;
use crate::files::id_of;

/// It keeps the folder out of the project's copies, so a growing log is no change of the sources.
const CACHE_TAG: (&str, &str) = ("CACHEDIR.TAG", "Signature: 8a477f597d28d172789f06886806bc55\n");

pub struct Folder {
    path: PathBuf,
    _lock: File,
}

impl Folder {
    /// Runs with the same `key` share one, but never at the same time.
    pub fn open(parent: &Path, key: &str) -> Result<Self> {
        let path = parent.join(format!("slurm-{}", id_of(key)));
        files::write(&path.join(CACHE_TAG.0), |file| file.write_all(CACHE_TAG.1.as_bytes()))?;
        let path = path.canonicalize().map_err(unusable(&path))?;
        let lock = File::create(path.join("lock")).map_err(unusable(&path))?;
        // Some shared file systems have no locks, which is no reason to stop.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            let why = format!("another Sneakpath is running the campaign in {}", path.display());
            return Err(Error::Input(why));
        }
        let folder = Self { path, _lock: lock };
        files::write(&folder.script(), |file| file.write_all(slurm::SCRIPT.as_bytes()))?;
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn script(&self) -> PathBuf {
        self.path.join("job.sh")
    }

    pub fn make_round(&self, round: usize) -> Result<PathBuf> {
        let path = self.round(round);
        files::make_folder(&path)?;
        Ok(path)
    }

    pub fn jobs(&self, round: usize) -> Jobs {
        let campaign = id_of(self.path.as_os_str().as_encoded_bytes());
        Jobs::named(format!("sneakpath-{campaign}-{round}"))
    }

    /// Cancels the jobs of earlier runs, and removes their results.
    pub fn clear(&self) -> Result<()> {
        for round in (1..=super::MAX_ROUNDS).filter(|&round| self.round(round).is_dir()) {
            self.jobs(round).cancel().map_err(|error| Error::Harness(error.to_string()))?;
            fs::remove_dir_all(self.round(round)).map_err(unusable(&self.path))?;
        }
        Ok(())
    }

    fn round(&self, round: usize) -> PathBuf {
        self.path.join(format!("round-{round}"))
    }
}

fn unusable(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::Input(format!("cannot use {}: {error}", path.display()))
}
