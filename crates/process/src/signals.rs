//! What a signal does to the children and to the jobs on a cluster.

use std::sync::atomic::{AtomicBool, Ordering};
use std::{io, thread};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::{group, os, slurm};

/// Makes Ctrl-C, SIGTERM and SIGHUP end every child, remove the temporary folders, and then exit
/// with 128 plus the signal.
pub fn end_children_on_signal() -> io::Result<()> {
    static IS_SET: AtomicBool = AtomicBool::new(false);
    if IS_SET.swap(true, Ordering::Relaxed) {
        return Ok(());
    }
    // A run under `nohup` goes on.
    let hangup = (!os::ignores_signal(SIGHUP)).then_some(SIGHUP);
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
