//! Where programs are built, away from the user's sources, and how build tools are run.

use std::fs;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use tempfile::TempDir;

use crate::build_error::BuildError;
use crate::group::Group;
use crate::invocation::Invocation;
use crate::temporary::{TemporaryFolder, temporary_file};

const MAX_BYTES_READ: u64 = 16 << 20;

/// The folders of one build, and the time that each of its tools may take. Its paths are absolute.
pub struct BuildCache {
    /// Kept between runs.
    cache: PathBuf,
    scratch: TemporaryFolder,
    deadline: Duration,
}

impl BuildCache {
    /// Without a `cache` that can be written, every run builds afresh.
    pub fn open(cache: Option<&Path>, deadline: Duration) -> Result<Self, BuildError> {
        let scratch = TemporaryFolder::new().map_err(|source| BuildError::System {
            problem: "cannot make a temporary folder".to_owned(),
            source,
        })?;
        // Tools run in other folders than Sneakpath does.
        let cache = cache.and_then(|cache| std::path::absolute(cache).ok());
        let cache = cache.filter(|cache| is_writable(cache));
        Ok(Self { cache: cache.unwrap_or_else(|| scratch.path().into()), scratch, deadline })
    }

    /// A folder that lasts as long as the program does.
    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// The lasting folder for `key`, which `make` fills the first time. The key must hold all that
    /// the result depends on. The folder is renamed afterwards, so that no run sees half of it.
    pub fn cached(
        &self,
        kind: &str,
        key: &[&[u8]],
        make: impl FnOnce(&Path) -> Result<(), BuildError>,
    ) -> Result<PathBuf, BuildError> {
        Self::cached_in(&self.cache, kind, key, make)
    }

    /// As [`Self::cached`], but shared by all of a user's projects, where that can be written.
    pub fn cached_for_user(
        &self,
        kind: &str,
        key: &[&[u8]],
        make: impl FnOnce(&Path) -> Result<(), BuildError>,
    ) -> Result<PathBuf, BuildError> {
        let named = |name| std::env::var_os(name).map(PathBuf::from).filter(|at| at.is_absolute());
        let shared = named("XDG_CACHE_HOME").or_else(|| Some(named("HOME")?.join(".cache")));
        let shared = shared.map(|at| at.join("sneakpath")).filter(|at| is_writable(at));
        Self::cached_in(shared.as_ref().unwrap_or(&self.cache), kind, key, make)
    }

    fn cached_in(
        cache: &Path,
        kind: &str,
        key: &[&[u8]],
        make: impl FnOnce(&Path) -> Result<(), BuildError>,
    ) -> Result<PathBuf, BuildError> {
        let mut hasher = blake3::Hasher::new();
        for part in key {
            hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
        }
        let folder = cache.join(format!("{kind}-{}", &hasher.finalize().to_hex()[..16]));
        if folder.is_dir() {
            tracing::debug!("the {kind} build is in the cache already: {}", folder.display());
            return Ok(folder);
        }
        let cannot_write = BuildError::file("write in", cache);
        let draft = TempDir::new_in(cache).map_err(cannot_write)?;
        make(draft.path())?;
        // Another run may have been quicker, with the same result.
        fs::rename(draft.path(), &folder)
            .or_else(|error| folder.is_dir().then_some(()).ok_or(error))
            .map_err(cannot_write)?;
        Ok(folder)
    }

    /// Runs a tool that has to succeed, and gives its standard output and standard error together.
    pub fn run(&self, tool: &Invocation) -> Result<String, BuildError> {
        let cannot_keep = |source| BuildError::System {
            problem: format!("cannot keep the output of `{}`", tool.name()),
            source,
        };
        let mut file = temporary_file().map_err(cannot_keep)?;
        let writer = || file.try_clone().map_err(cannot_keep);
        let mut command = tool.command();
        command.stdin(Stdio::null()).stdout(writer()?).stderr(writer()?);
        let status = Group::spawn_writing_to(&mut command, &[&file])
            .map_err(|error| tool.explain(&error))?
            .exit_within(self.deadline)
            .ok_or_else(|| BuildError::Late { tool: tool.name(), deadline: self.deadline })?;
        let mut bytes = Vec::new();
        file.rewind()
            .and_then(|()| file.take(MAX_BYTES_READ).read_to_end(&mut bytes))
            .map_err(cannot_keep)?;
        let output = String::from_utf8_lossy(&bytes).into_owned();
        if status.success() {
            Ok(output)
        } else {
            Err(BuildError::Failed { tool: tool.name(), output })
        }
    }
}

fn is_writable(folder: &Path) -> bool {
    fs::create_dir_all(folder).is_ok() && tempfile::tempfile_in(folder).is_ok()
}
