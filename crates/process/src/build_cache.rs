//! Where programs are built, away from the user's sources, and how build tools are run.

use std::fs;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use tempfile::TempDir;

use crate::group::Group;
use crate::invocation::Invocation;

const MAX_BYTES_READ: u64 = 16 << 20;

pub struct BuildCache {
    /// Kept between runs.
    cache: PathBuf,
    scratch: TempDir,
    deadline: Duration,
}

/// How a build tool ended.
pub struct Report {
    pub succeeded: bool,
    /// Its standard output and standard error together.
    pub text: String,
}

impl BuildCache {
    /// Without a `cache` that can be written, every run builds afresh.
    pub fn open(cache: Option<&Path>, deadline: Duration) -> Result<Self, String> {
        let scratch = tempfile::Builder::new().prefix("sneakpath-").tempdir();
        let scratch =
            scratch.map_err(|error| format!("cannot make a temporary folder: {error}"))?;
        let cache = cache.filter(|cache| is_writable(cache));
        Ok(Self { cache: cache.unwrap_or(scratch.path()).into(), scratch, deadline })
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
        make: impl FnOnce(&Path) -> Result<(), String>,
    ) -> Result<PathBuf, String> {
        Self::cached_in(&self.cache, kind, key, make)
    }

    /// As [`Self::cached`], but shared by all of a user's projects, where that can be written.
    pub fn cached_for_user(
        &self,
        kind: &str,
        key: &[&[u8]],
        make: impl FnOnce(&Path) -> Result<(), String>,
    ) -> Result<PathBuf, String> {
        let named = |name| std::env::var_os(name).map(PathBuf::from).filter(|at| at.is_absolute());
        let shared = named("XDG_CACHE_HOME").or_else(|| Some(named("HOME")?.join(".cache")));
        let shared = shared.map(|at| at.join("sneakpath")).filter(|at| is_writable(at));
        Self::cached_in(shared.as_ref().unwrap_or(&self.cache), kind, key, make)
    }

    fn cached_in(
        cache: &Path,
        kind: &str,
        key: &[&[u8]],
        make: impl FnOnce(&Path) -> Result<(), String>,
    ) -> Result<PathBuf, String> {
        let mut hasher = blake3::Hasher::new();
        for part in key {
            hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
        }
        let folder = cache.join(format!("{kind}-{}", &hasher.finalize().to_hex()[..16]));
        if !folder.is_dir() {
            let cannot_write = |error| format!("cannot write in {}: {error}", cache.display());
            let draft = TempDir::new_in(cache).map_err(cannot_write)?;
            make(draft.path())?;
            // Another run may have been quicker, with the same result.
            fs::rename(draft.path(), &folder)
                .or_else(|error| folder.is_dir().then_some(()).ok_or(error))
                .map_err(cannot_write)?;
        }
        Ok(folder)
    }

    /// Runs a tool to its end, whether it succeeds or not.
    pub fn attempt(&self, tool: &Invocation) -> Result<Report, String> {
        let cannot_log = |error| format!("cannot keep the output of `{}`: {error}", tool.name());
        let mut log = tempfile::tempfile().map_err(cannot_log)?;
        let (stdout, stderr) =
            (log.try_clone().map_err(cannot_log)?, log.try_clone().map_err(cannot_log)?);
        let group = Group::spawn(tool.command().stdin(Stdio::null()).stdout(stdout).stderr(stderr));
        let Some(status) = group.map_err(|error| tool.explain(&error))?.exit_within(self.deadline)
        else {
            let seconds = self.deadline.as_secs_f64();
            return Err(format!(
                "`{}` did not end within {seconds} s (`build_timeout` gives it longer)",
                tool.name()
            ));
        };
        let mut bytes = Vec::new();
        log.rewind()
            .and_then(|()| log.take(MAX_BYTES_READ).read_to_end(&mut bytes))
            .map_err(cannot_log)?;
        Ok(Report {
            succeeded: status.success(),
            text: String::from_utf8_lossy(&bytes).into_owned(),
        })
    }

    /// Runs a tool that has to succeed, and gives its output. The error is in the tool's own words.
    pub fn run(&self, tool: &Invocation) -> Result<String, String> {
        let Report { succeeded, text } = self.attempt(tool)?;
        if succeeded {
            return Ok(text);
        }
        let lines: Vec<_> = text.trim_end().lines().collect();
        Err(format!("`{}` failed:\n  {}", tool.name(), lines.join("\n  ")))
    }
}

fn is_writable(folder: &Path) -> bool {
    fs::create_dir_all(folder).is_ok() && tempfile::tempfile_in(folder).is_ok()
}
