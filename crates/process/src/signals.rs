//! What a signal does to the children and to the jobs on a cluster.

use std::sync::atomic::{AtomicBool, Ordering};
use std::{io, thread};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::{group, slurm};

/// Makes Ctrl-C, SIGTERM and SIGHUP end every child, and then exit with 128 plus the signal.
pub fn end_children_on_signal() -> io::Result<()> {
    static IS_SET: AtomicBool = AtomicBool::new(false);
    if IS_SET.swap(true, Ordering::Relaxed) {
        return Ok(());
    }
    let hangup = (!hangup_is_ignored()).then_some(SIGHUP);
    let mut signals = Signals::new([SIGINT, SIGTERM].into_iter().chain(hangup))?;
    thread::Builder::new().name("signals".to_owned()).spawn(move || {
        if let Some(signal) = signals.forever().next() {
            // After a lost connection, the next run takes the jobs over.
            let _watched = slurm::cancel_watched_if(signal != SIGHUP);
            group::exit_with_children(128 + signal);
        }
    })?;
    Ok(())
}

/// Whether this is a run under `nohup`. Only Linux tells without unsafe code.
fn hangup_is_ignored() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok())
        .is_some_and(|mask| mask & (1 << (SIGHUP - 1)) != 0)
}
