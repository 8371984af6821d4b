//! What `--verbose` tells of each child. The values of environment variables are never told.

#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::fs::File;
use std::process::{Command, ExitStatus};
use std::time::Instant;

use tracing::{Level, debug};

use crate::os::{self, exit::describe_exit};
use crate::quote::printable;

/// Of one stream of one child. Beyond it, the end is kept.
const MAX_BYTES: usize = 16 << 20;

pub(crate) fn is_on() -> bool {
    tracing::enabled!(Level::DEBUG)
}

/// A file that a child writes to, and how long it was before.
struct OutputFile {
    file: File,
    start: u64,
}

/// The entries about one child. There is none while the log is off.
pub(crate) struct ChildLog {
    /// As a shell would take it, with the working folder.
    command: String,
    files: Vec<OutputFile>,
    started: Instant,
}

impl ChildLog {
    /// Call it just before the start. `files` take the child's output.
    pub fn prepare(command: &Command, files: &[&File]) -> Option<Self> {
        if !is_on() {
            return None;
        }
        let from_now = |file: &&File| {
            Some(OutputFile { start: file.metadata().ok()?.len(), file: file.try_clone().ok()? })
        };
        let files = files.iter().filter_map(from_now).collect();
        Some(Self { command: describe(command), files, started: Instant::now() })
    }

    pub fn started(&self, id: u32) {
        debug!("process {id} starts: {}", self.command);
    }

    pub fn did_not_start(&self, error: &std::io::Error) {
        debug!("cannot start {}: {error}", self.command);
    }

    /// Without a status, Sneakpath ended it. Its output is told unless it succeeded.
    pub fn ended(self, id: u32, status: Option<ExitStatus>) {
        let how = status.map_or_else(|| "was stopped".to_owned(), describe_exit);
        debug!("process {id} {how} after {:.3} s", self.started.elapsed().as_secs_f64());
        if !status.is_some_and(|status| status.success()) {
            self.files.iter().for_each(|file| tell_output(id, &file.read()));
        }
    }
}

impl OutputFile {
    fn read(&self) -> Vec<u8> {
        let length = self.file.metadata().map_or(0, |file| file.len());
        // The file may have been emptied meanwhile.
        let start = if self.start <= length { self.start } else { 0 };
        let start = start.max(length.saturating_sub(MAX_BYTES as u64));
        let mut bytes = vec![0; (length - start) as usize];
        os::read_at(&self.file, &mut bytes, start).map(|()| bytes).unwrap_or_default()
    }
}

/// What a child wrote to a pipe. It stays empty while the log is off.
#[derive(Default)]
pub(crate) struct Transcript(Vec<u8>);

impl Transcript {
    pub fn push(&mut self, bytes: &[u8]) {
        if is_on() {
            self.0.extend_from_slice(bytes);
            if self.0.len() > 2 * MAX_BYTES {
                self.0.drain(..self.0.len() - MAX_BYTES);
            }
        }
    }

    /// Logs what has come since the last time.
    pub fn tell(&mut self, id: u32) {
        tell_output(id, &std::mem::take(&mut self.0));
    }
}

/// As one entry, so that the lines of children that run side by side do not mix.
fn tell_output(id: u32, bytes: &[u8]) {
    let bytes = bytes.trim_ascii_end();
    if !bytes.is_empty() {
        let text = String::from_utf8_lossy(bytes);
        let lines = Vec::from_iter(text.lines().map(|line| printable(line.chars())));
        debug!("process {id} wrote:\n  {}", lines.join("\n  "));
    }
}

fn describe(command: &Command) -> String {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    let quoted = words.map(|word| {
        let word = word.to_string_lossy();
        shlex::try_quote(&word).map_or_else(|_| word.to_string(), Cow::into_owned)
    });
    let line = Vec::from_iter(quoted).join(" ");
    let folder = command.get_current_dir().map(Into::into).or_else(|| std::env::current_dir().ok());
    printable(format!("{line} (in {})", folder.unwrap_or_default().display()).chars())
}
