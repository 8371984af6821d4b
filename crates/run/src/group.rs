//! Process groups that end when Sneakpath does, however it ends.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{
    Pid, Signal, WaitOptions, kill_process, kill_process_group, test_kill_process_group, waitpid,
};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

/// The time between TERM and KILL.
const GRACE: Duration = Duration::from_secs(1);

/// Ends the group `$1` when its standard input closes. Only Sneakpath holds the other end, so this
/// works after a SIGKILL too, and unlike Linux's parent-death signal it reaches grandchildren.
const WATCHDOG: &str = r#"read -r _; kill -s TERM -- "-$1" && sleep 1 && kill -s KILL -- "-$1""#;

#[derive(Clone, Copy, PartialEq)]
struct Pids {
    leader: Pid,
    watchdog: Pid,
}

/// The groups that a signal must end.
fn running() -> MutexGuard<'static, Vec<Pids>> {
    static RUNNING: Mutex<Vec<Pids>> = Mutex::new(Vec::new());
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A child and all that it starts. Dropping it ends them.
pub(crate) struct Group {
    pub leader: Child,
    watchdog: Child,
}

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        // Locked from the start, so that a signal cannot miss a child that is being born.
        let mut running = running();
        let mut leader = command.process_group(0).spawn()?;
        let watchdog = Command::new("/bin/sh")
            .args(["-c", WATCHDOG, "sneakpath-watchdog", &leader.id().to_string()])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn();
        let watchdog = watchdog.map_err(|error| {
            let _ = kill_process_group(Pid::from_child(&leader), Signal::KILL);
            let _ = leader.wait();
            io::Error::other(format!("its watchdog needs /bin/sh: {error}"))
        })?;
        let group = Self { leader, watchdog };
        running.push(group.pids());
        Ok(group)
    }

    /// How the leader ended, if it has or does so within `patience`.
    pub fn exit_within(&mut self, patience: Duration) -> Option<ExitStatus> {
        let mut status = None;
        wait_until(patience, || {
            status = self.leader.try_wait().ok().flatten();
            status.is_some()
        });
        status
    }

    fn pids(&self) -> Pids {
        Pids { leader: Pid::from_child(&self.leader), watchdog: Pid::from_child(&self.watchdog) }
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        let pids = self.pids();
        end(&[pids]);
        running().retain(|other| *other != pids);
    }
}

/// Errors are passed over: each means that the process is gone already.
fn end(groups: &[Pids]) {
    let is_empty = |group: &Pids| {
        // A zombie still counts as a member.
        let _ = waitpid(Some(group.leader), WaitOptions::NOHANG);
        test_kill_process_group(group.leader).is_err()
    };
    let mut left = groups.to_vec();
    for signal in [Signal::TERM, Signal::KILL] {
        for group in &left {
            let _ = kill_process_group(group.leader, signal);
        }
        wait_until(GRACE, || {
            left.retain(|group| !is_empty(group));
            left.is_empty()
        });
    }
    for group in groups {
        let _ = kill_process(group.watchdog, Signal::KILL);
        let _ = waitpid(Some(group.watchdog), WaitOptions::empty());
    }
}

fn wait_until(patience: Duration, mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() && start.elapsed() < patience {
        thread::sleep(Duration::from_millis(1));
    }
}

/// Makes Ctrl-C, SIGTERM and SIGHUP end every child, and then exit with 128 plus the signal.
/// Call it once, from `main`.
pub fn end_children_on_signal() -> io::Result<()> {
    let hangup = (!hangup_is_ignored()).then_some(SIGHUP);
    let mut signals = Signals::new([SIGINT, SIGTERM].into_iter().chain(hangup))?;
    thread::Builder::new().name("signals".to_owned()).spawn(move || {
        if let Some(signal) = signals.forever().next() {
            // The lock is never released, so no thread starts another child,
            // or gets to report the death of this one as a crash.
            let running = running();
            end(&running);
            std::process::exit(128 + signal);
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
