//! What `sbatch` is told.

use std::ffi::OsString;
use std::fs::File;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use crate::capture::end_of;
use crate::quote::Tail;

/// The text of [`Submission::script`].
pub const SCRIPT: &str = include_str!("job.sh");

/// With one of these, the jobs or their logs could not be found again.
const RESERVED: &str =
    "array chdir cluster clusters error job-name open-mode output quiet test-only wait wrap";
const LOG_END_BYTES: u64 = 16 * 1024;

/// What each task of an array runs. All paths are absolute, and the same on every node.
pub struct Submission<'a> {
    pub options: &'a [String],
    pub script: &'a Path,
    pub logs: &'a Path,
    pub working_folder: &'a Path,
    pub command: Vec<OsString>,
}

/// Why an option cannot be passed to `sbatch`.
#[derive(Debug, thiserror::Error)]
pub enum OptionError {
    #[error("write one long option of sbatch, as in --account=lab")]
    NotOneLongOption,
    #[error("with --{0}, Sneakpath could not follow its jobs")]
    Reserved(String),
}

/// Checks an option of the user's for `sbatch`.
pub fn option(text: &str) -> Result<String, OptionError> {
    let name = text.strip_prefix("--").and_then(|rest| rest.split('=').next());
    match name.filter(|name| !name.is_empty() && !name.contains(char::is_whitespace)) {
        None => Err(OptionError::NotOneLongOption),
        Some(name) if RESERVED.split(' ').any(|it| it == name) => {
            Err(OptionError::Reserved(name.to_owned()))
        }
        Some(_) => Ok(text.to_owned()),
    }
}

/// The task that this process is, inside a job.
pub fn own_task() -> Option<usize> {
    std::env::var("SLURM_ARRAY_TASK_ID").ok()?.parse().ok()
}

impl Submission<'_> {
    pub(super) fn arguments(&self, name: &str, tasks: &[usize]) -> Vec<OsString> {
        let mut all: Vec<OsString> = self.options.iter().map(Into::into).collect();
        let (name, tasks) = (format!("--job-name={name}"), format!("--array={}", ranges(tasks)));
        all.extend(["--open-mode=append", "--parsable", &name, &tasks].map(Into::into));
        for stream in ["--output=", "--error="] {
            all.push(OsString::from_vec([stream.as_bytes(), &log_pattern(self.logs)].concat()));
        }
        all.extend([self.script, self.logs, self.working_folder].map(Into::into));
        all.extend(self.command.iter().cloned());
        all
    }

    /// `message`, followed by the end of a task's log.
    pub fn with_log(&self, task: usize, message: &str) -> String {
        let path: PathBuf = self.logs.join(format!("shard-{task}.log"));
        let Ok(text) = File::open(&path).and_then(|file| end_of(file, LOG_END_BYTES)) else {
            let logs = self.logs.display();
            return format!(
                "{message}\nit left no log: it never started, or its node lacks {logs}"
            );
        };
        let mut tail = Tail::default();
        tail.push(text.as_bytes());
        tail.appended_to(format!("{message}\nits log is {}", path.display()))
    }
}

/// Slurm adds its own words to the log, such as that the time ran out. A backslash turns off all
/// of a pattern, so then the log has only what the script sends there.
fn log_pattern(folder: &Path) -> Vec<u8> {
    let folder = folder.as_os_str().as_bytes();
    if folder.contains(&b'\\') {
        return b"/dev/null".into();
    }
    let pieces: Vec<_> = folder.split(|&byte| byte == b'%').collect();
    [&pieces.join(&b"%%"[..])[..], b"/shard-%a.log"].concat()
}

/// Ascending numbers, as in `1-3,7`.
pub fn ranges(numbers: &[usize]) -> String {
    let text = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    Vec::from_iter(numbers.chunk_by(|one, next| one + 1 == *next).map(text)).join(",")
}
