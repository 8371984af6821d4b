//! Runs a child to its end, and keeps what it printed.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use crate::group::Group;
use crate::os::exit::describe_exit;
use crate::temporary::temporary_file;
use crate::{confinement, os};

/// Of each stream, only the end is kept.
const MAX_BYTES_KEPT: u64 = 16 << 20;
const TIME_BETWEEN_WEIGHINGS: Duration = Duration::from_millis(50);

/// How a child ended, and what it printed.
#[derive(Debug)]
pub struct Ending {
    /// `None` if the deadline ended it.
    pub status: Option<ExitStatus>,
    pub stdout: String,
    pub stderr: String,
}

impl Ending {
    /// For a child of a child, which has printed to this file if it came so far.
    pub fn with_output_in(file: &Path, status: Option<ExitStatus>) -> io::Result<Self> {
        let stdout = File::open(file).map_or(Ok(String::new()), |it| end_of(it, MAX_BYTES_KEPT))?;
        Ok(Self { status, stdout, stderr: String::new() })
    }

    /// How it ended, and all that it printed.
    pub fn account(&self) -> String {
        let how = self.status.map_or_else(|| "did not end in time".to_owned(), describe_exit);
        let lines = self.stdout.lines().chain(self.stderr.lines());
        lines.fold(format!("it {how}"), |account, line| account + "\n  " + line)
    }
}

/// Runs it to its end or for `patience`, and then ends all that it started.
pub fn capture(command: &mut Command, patience: Duration) -> io::Result<Ending> {
    let log = || {
        // Its own kind of error, lest it read as a program that is missing.
        let explain = |error| io::Error::other(format!("cannot keep its output: {error}"));
        temporary_file().map_err(explain)
    };
    let (stdout, stderr) = (log()?, log()?);
    command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    let status = wait(Group::spawn_writing_to(command, &[&stdout, &stderr])?, patience);
    let text = |file| end_of(file, MAX_BYTES_KEPT);
    Ok(Ending { status, stdout: text(stdout)?, stderr: text(stderr)? })
}

fn wait(mut group: Group, patience: Duration) -> Option<ExitStatus> {
    let Some(most) = confinement::current().and_then(|it| it.memory) else {
        return group.exit_within(patience);
    };
    let start = Instant::now();
    while start.elapsed() < patience {
        if let Some(status) = group.exit_within(TIME_BETWEEN_WEIGHINGS) {
            return Some(status);
        }
        if os::most_memory_in_tree(group.id()) > most {
            group.kill();
        }
    }
    None
}

/// The last bytes of a file, as text.
pub(crate) fn end_of(mut file: File, max_bytes: u64) -> io::Result<String> {
    let (mut bytes, length) = (Vec::new(), file.metadata()?.len());
    if length > 0 {
        file.seek(SeekFrom::Start(length.saturating_sub(max_bytes)))?;
        file.take(max_bytes).read_to_end(&mut bytes)?;
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
