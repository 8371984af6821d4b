//! How a child ended.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

/// The end of a sentence about a child: `exited with status 1`.
pub fn describe_exit(status: ExitStatus) -> String {
    match (status.code(), status.signal().and_then(signal_hook::low_level::signal_name)) {
        (Some(code), _) => format!("exited with status {code}"),
        (None, Some(signal)) => format!("was killed by {signal}"),
        (None, None) => format!("was killed by {status}"),
    }
}
