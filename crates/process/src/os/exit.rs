//! How a child ended.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use signal_hook::consts::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};

/// The signals by which a program's own mistakes end it.
const FAULTS: [i32; 7] = [SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP];

/// The end of a sentence about a child: `exited with status 1`.
pub fn describe_exit(status: ExitStatus) -> String {
    match (status.code(), status.signal().and_then(signal_hook::low_level::signal_name)) {
        (Some(code), _) => format!("exited with status {code}"),
        (None, Some(signal)) => format!("was killed by {signal}"),
        (None, None) => format!("was killed by {status}"),
    }
}

/// From the number that `waitpid` gave to another process.
pub fn exit_status(raw: i32) -> ExitStatus {
    ExitStatus::from_raw(raw)
}

/// Whether a mistake of its own ended it, such as a bad pointer.
pub fn is_fault(status: &ExitStatus) -> bool {
    // A shell around the program reports a signal as 128 plus its number.
    let signal = status.signal().or(status.code().map(|code| code - 128));
    signal.is_some_and(|signal| FAULTS.contains(&signal))
}
