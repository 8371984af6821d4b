//! Keeps the program away from the protocol's channel, and its statics away from the next test.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::{self, ExitStatus};

const DEFAULT_HANDLER: usize = 0;

unsafe extern "C" {
    safe fn dup2(from: i32, to: i32) -> i32;
    safe fn raise(signal: i32) -> i32;
    fn signal(signal: i32, handler: usize) -> usize;
    fn fork() -> i32;
    fn waitpid(child: i32, status: *mut i32, options: i32) -> i32;
}

/// Moves the protocol off descriptors 0 and 1. Gives the requests, and where the replies go.
pub fn take_channel() -> io::Result<(File, File)> {
    let requests = io::stdin().as_fd().try_clone_to_owned()?;
    let replies = io::stdout().as_fd().try_clone_to_owned()?;
    if dup2(File::open("/dev/null")?.as_raw_fd(), 0) < 0 || dup2(2, 1) < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok((requests.into(), replies.into()))
}

/// Gives the line that `work` makes in a copy of this process. If the copy dies, this process dies
/// in the same way.
pub fn in_copy(work: impl FnOnce() -> String) -> io::Result<String> {
    let (reader, mut writer) = UnixStream::pair()?;
    // SAFETY: the program's code runs only in copies, so this process has one thread.
    let child = unsafe { fork() };
    if child < 0 {
        return Err(io::Error::last_os_error());
    } else if child == 0 {
        let sent = writer.write_all((work() + "\n").as_bytes());
        process::exit(sent.is_err().into());
    }
    drop(writer);
    let (mut line, mut status) = (String::new(), 0);
    BufReader::new(reader).read_line(&mut line)?;
    // SAFETY: the status is a live integer.
    unsafe { waitpid(child, &mut status, 0) };
    let status = ExitStatus::from_raw(status);
    if status.success() && line.pop() == Some('\n') {
        return Ok(line);
    }
    if let Some(number) = status.signal() {
        // SAFETY: this only takes away the handler that Rust installs for stack overflows.
        unsafe { signal(number, DEFAULT_HANDLER) };
        raise(number);
    }
    process::exit(status.code().unwrap_or(1))
}
