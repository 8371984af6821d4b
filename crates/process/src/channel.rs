//! One line to a child and one line back, within a deadline.
//!
//! The calling thread polls all three pipes, so none of them can block another.

use std::cell::Cell;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio};

use crate::group::Group;
use crate::log::{self, Transcript};
use crate::os;
use crate::quote::Tail;

/// The longest line that a child may send.
pub const MAX_LINE_BYTES: usize = 16 << 20;
const CHUNK_BYTES: usize = 64 << 10;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// How often to ask whether the child lives: a grandchild can hold its pipes open after its death.
const PULSE: Duration = Duration::from_millis(50);
/// The time that a child gets to exit after it has closed its output.
const EXIT_LAG: Duration = Duration::from_secs(1);
/// The time that a child gets to exit by itself after we have closed its input.
pub const FAREWELL: Duration = Duration::from_millis(200);

/// Why no line came back.
#[derive(Debug)]
pub enum ChannelError {
    Exited(ExitStatus),
    ClosedOutput,
    /// The deadline passed, perhaps in the middle of a line.
    Late {
        unfinished: Vec<u8>,
    },
    TooLong,
    /// A line was waiting before the request, so replies no longer belong to their requests.
    Unasked(Vec<u8>),
    Io(io::Error),
}

impl From<io::Error> for ChannelError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

/// A child that answers lines. Dropping it ends the child.
pub struct Channel {
    group: Group,
    /// A pipe is `None` once it is closed.
    stdin: Option<PipeWriter>,
    stdout: Option<PipeReader>,
    stderr: Option<PipeReader>,
    lines: Lines,
    tail: Tail,
    transcript: Transcript,
    chunk: Box<[u8]>,
    /// As last seen, since the system forgets a child that has been waited for.
    cpu_time: Cell<Duration>,
}

impl Channel {
    /// Starts the command, with pipes for its three streams.
    pub fn open(command: &mut Command) -> io::Result<Self> {
        let (child_stdin, stdin) = io::pipe()?;
        let (stdout, child_stdout) = io::pipe()?;
        let (stderr, child_stderr) = io::pipe()?;
        ioctl_fionbio(&stdin, true)?;
        ioctl_fionbio(&stdout, true)?;
        ioctl_fionbio(&stderr, true)?;
        let group =
            Group::spawn(command.stdin(child_stdin).stdout(child_stdout).stderr(child_stderr));
        // While the command holds the child's ends, the pipes never close.
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Self {
            group: group?,
            stdin: Some(stdin),
            stdout: Some(stdout),
            stderr: Some(stderr),
            lines: Lines::default(),
            tail: Tail::default(),
            transcript: Transcript::default(),
            chunk: vec![0; CHUNK_BYTES].into(),
            cpu_time: Cell::default(),
        })
    }

    /// Sends `request`, and returns the next line that is not blank.
    pub fn exchange(
        &mut self,
        request: &[u8],
        deadline: Duration,
    ) -> Result<Vec<u8>, ChannelError> {
        if let Some(line) = self.lines.take()? {
            return Err(ChannelError::Unasked(line));
        }
        self.converse(request, deadline)
    }

    /// The next line of a reply that has several.
    pub fn receive(&mut self, deadline: Duration) -> Result<Vec<u8>, ChannelError> {
        self.lines.take()?.map_or_else(|| self.converse(&[], deadline), Ok)
    }

    fn converse(&mut self, mut unsent: &[u8], deadline: Duration) -> Result<Vec<u8>, ChannelError> {
        let start = Instant::now();
        loop {
            unsent = self.write(unsent)?;
            let timeout = deadline.saturating_sub(start.elapsed()).min(PULSE);
            self.wait(timeout, !unsent.is_empty())?;
            // Asked before reading, so that a reply sent just before the exit is not lost.
            let exit = (start.elapsed() >= PULSE).then(|| self.exit());
            let fresh = read(&mut self.stdout, &mut self.chunk)?;
            self.lines.push(fresh);
            if let Some(line) = self.lines.take()? {
                return Ok(line);
            }
            if let Some(status) = exit.flatten().filter(|_| fresh.is_empty()) {
                return Err(ChannelError::Exited(status));
            }
            if self.stdout.is_none() {
                let exit = self.exit_within(EXIT_LAG);
                return Err(exit.map_or(ChannelError::ClosedOutput, ChannelError::Exited));
            }
            if start.elapsed() >= deadline {
                return Err(ChannelError::Late {
                    unfinished: std::mem::take(&mut self.lines.bytes),
                });
            }
        }
    }

    /// Forgets standard error so far, which belongs to an earlier test.
    pub fn forget_stderr(&mut self) {
        self.tail.clear();
    }

    /// The processor time of the child and all that it started. Only Linux tells; elsewhere it is zero.
    pub fn cpu_time(&self) -> Duration {
        let now = os::cpu_time_of_tree(self.group.id()).unwrap_or_default();
        self.cpu_time.set(self.cpu_time.get().max(now));
        self.cpu_time.get()
    }

    /// How the child ended, if it has.
    pub fn exit(&mut self) -> Option<ExitStatus> {
        self.exit_within(Duration::ZERO)
    }

    fn exit_within(&mut self, patience: Duration) -> Option<ExitStatus> {
        self.group.ends_within(patience).then(|| self.cpu_time())?;
        self.group.exit_within(Duration::ZERO)
    }

    /// Closes the child's input, and gives how it then ended by itself, if it did in time.
    pub fn dismiss(&mut self, patience: Duration) -> Option<ExitStatus> {
        self.stdin.take()?;
        let start = Instant::now();
        loop {
            let exit = self.exit_within(PULSE);
            if exit.is_some() || start.elapsed() >= patience {
                return exit;
            }
            // A full pipe would keep it from exiting.
            let _ = self.read_stderr();
        }
    }

    /// Ends the child, and returns `message` followed by the last lines of its standard error.
    pub fn close_with(mut self, message: String) -> String {
        // One chunk is all that a pipe holds. The message stands without it if the read fails.
        let _ = self.read_stderr();
        self.transcript.tell(self.group.id());
        self.tail.appended_to(message)
    }

    fn read_stderr(&mut self) -> io::Result<()> {
        let fresh = read(&mut self.stderr, &mut self.chunk)?;
        self.tail.push(fresh);
        self.transcript.push(fresh);
        Ok(())
    }

    /// Writes what the pipe takes now, and returns the rest.
    fn write<'a>(&mut self, bytes: &'a [u8]) -> io::Result<&'a [u8]> {
        let Some(stdin) = self.stdin.as_mut().filter(|_| !bytes.is_empty()) else { return Ok(&[]) };
        match stdin.write(bytes) {
            Ok(count) => Ok(&bytes[count..]),
            Err(error) if is_transient(&error) => Ok(bytes),
            // What the child printed, and how it ended, say more than the broken pipe.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(&[]),
            Err(error) => Err(error),
        }
    }

    /// Waits for any pipe, and keeps standard error flowing.
    fn wait(&mut self, timeout: Duration, writing: bool) -> io::Result<()> {
        let stderr = self.stderr.iter().map(|pipe| PollFd::new(pipe, PollFlags::IN));
        let stdout = self.stdout.iter().map(|pipe| PollFd::new(pipe, PollFlags::IN));
        let stdin = self.stdin.iter().map(|pipe| PollFd::new(pipe, PollFlags::OUT));
        let mut pipes: Vec<_> = stderr.chain(stdout).chain(stdin.filter(|_| writing)).collect();
        match poll(&mut pipes, Some(&Timespec::try_from(timeout).map_err(io::Error::other)?)) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        if self.stderr.is_some() && !pipes[0].revents().is_empty() {
            self.read_stderr()?;
        }
        Ok(())
    }
}

impl Drop for Channel {
    /// A child that stops at the end of its input gets to clean up before the group is signalled.
    fn drop(&mut self) {
        self.dismiss(FAREWELL);
        if log::is_on() && !self.exit().is_some_and(|status| status.success()) {
            let _ = self.read_stderr();
            self.transcript.tell(self.group.id());
        }
    }
}

/// Reads what the pipe holds now, and closes it at its end.
fn read<'a>(pipe: &mut Option<PipeReader>, chunk: &'a mut [u8]) -> io::Result<&'a [u8]> {
    match pipe.as_mut().map_or(Ok(0), |pipe| pipe.read(chunk)) {
        Ok(0) => *pipe = None,
        Ok(count) => return Ok(&chunk[..count]),
        Err(error) if is_transient(&error) => {}
        Err(error) => return Err(error),
    }
    Ok(&[])
}

fn is_transient(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

/// Output that has not been handed out yet.
#[derive(Default)]
struct Lines {
    bytes: Vec<u8>,
    /// No line ends before this offset, so a long line is searched only once.
    searched: usize,
}

impl Lines {
    fn push(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    /// The first whole line that is not blank.
    fn take(&mut self) -> Result<Option<Vec<u8>>, ChannelError> {
        let (mut start, mut found) = (0, None);
        while found.is_none() {
            let newline = memchr::memchr(b'\n', &self.bytes[self.searched..]);
            self.searched = newline.map_or(self.bytes.len(), |offset| self.searched + offset);
            let line = &self.bytes[start..self.searched];
            if line.len() > MAX_LINE_BYTES {
                return Err(ChannelError::TooLong);
            }
            if newline.is_none() {
                break;
            }
            let line = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line).trim_ascii();
            found = (!line.is_empty()).then(|| line.to_vec());
            self.searched += 1;
            start = self.searched;
        }
        self.bytes.drain(..start);
        self.searched -= start;
        Ok(found)
    }
}
