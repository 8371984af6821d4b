//! Process groups that end when Sneakpath does, however it ends.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, WaitOptions, kill_process, kill_process_group,
    test_kill_process_group, waitid, waitpid,
};

use crate::log::ChildLog;
use crate::{confinement, os, temporary};

/// The time between TERM and KILL.
const GRACE: Duration = Duration::from_secs(1);

/// Ends the group on the last line of its standard input, when that closes. Only Sneakpath holds the
/// other end, so this works after a SIGKILL too, and unlike Linux's parent-death signal it reaches
/// grandchildren.
const WATCHDOG: &str = r#"id=; while read -r line; do id=$line; done; [ -n "$id" ] && kill -s TERM -- "-$id" && sleep 1 && kill -s KILL -- "-$id""#;

/// Watchdogs that guard no group at present. Starting one takes longer than many a test does.
fn idle_watchdogs() -> MutexGuard<'static, Vec<Child>> {
    static IDLE: Mutex<Vec<Child>> = Mutex::new(Vec::new());
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn new_watchdog() -> io::Result<Child> {
    Command::new("/bin/sh")
        .args(["-c", WATCHDOG, "sneakpath-watchdog"])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .process_group(0)
        .spawn()
        .map_err(|error| io::Error::other(format!("its watchdog needs /bin/sh: {error}")))
}

/// An empty text is no group.
fn guard(watchdog: &mut Child, group: &str) -> io::Result<()> {
    let pipe = watchdog.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
    pipe.write_all(format!("{group}\n").as_bytes())
}

/// The groups that a signal must end.
fn running() -> MutexGuard<'static, Vec<Pid>> {
    static RUNNING: Mutex<Vec<Pid>> = Mutex::new(Vec::new());
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Held while a child is not yet among the running, so that a signal cannot miss it. Workers share
/// it, since starting a short test takes as long as running it.
static BIRTHS: RwLock<()> = RwLock::new(());

/// A child and all that it starts. Dropping it ends them.
pub struct Group {
    leader: Child,
    /// `None` only as it is dropped.
    watchdog: Option<Child>,
    is_killed: bool,
    /// `None` once its end is told, or if the log is off.
    log: Option<ChildLog>,
}

impl Group {
    /// Starts the command as the leader of a new group.
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        Self::spawn_writing_to(command, &[])
    }

    /// The same for a command whose output goes to these readable files. Unless it succeeds, the
    /// log of `--verbose` shows what it added to them.
    pub fn spawn_writing_to(command: &mut Command, files: &[&File]) -> io::Result<Self> {
        let log = ChildLog::prepare(command, files);
        let mut group = Self::start(command)
            .inspect_err(|error| log.iter().for_each(|log| log.did_not_start(error)))?;
        group.log = log.inspect(|log| log.started(group.id()));
        Ok(group)
    }

    fn start(command: &mut Command) -> io::Result<Self> {
        let idle = idle_watchdogs().pop();
        let alive = idle.and_then(|mut idle| matches!(idle.try_wait(), Ok(None)).then_some(idle));
        let mut watchdog = alive.map_or_else(new_watchdog, Ok)?;
        let birth = BIRTHS.read().unwrap_or_else(PoisonError::into_inner);
        let leader = match confinement::spawn(command.process_group(0)) {
            Ok(leader) => leader,
            Err(error) => {
                idle_watchdogs().push(watchdog);
                return Err(error);
            }
        };
        let is_guarded = guard(&mut watchdog, &leader.id().to_string());
        running().push(Pid::from_child(&leader));
        drop(birth);
        let group = Self { leader, watchdog: Some(watchdog), is_killed: false, log: None };
        is_guarded.map(|()| group)
    }

    pub(crate) fn id(&self) -> u32 {
        self.leader.id()
    }

    /// Whether one of them has a socket that listens. Only Linux tells; elsewhere it is false.
    pub fn listens(&self) -> bool {
        os::group_listens(self.id())
    }

    /// Ends them at once, and waits for the leader alone: where orphans are reaped late, as in
    /// many containers, the others would stay members for all of the grace.
    pub fn kill(&mut self) {
        self.log_end_if_over();
        let _ = kill_process_group(Pid::from_child(&self.leader), Signal::KILL);
        self.log_end(None);
        self.is_killed = self.exit_within(GRACE).is_some();
    }

    /// Whether the leader has ended or does so within `patience`. The system still knows it then.
    pub(crate) fn ends_within(&self, patience: Duration) -> bool {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let leader = Pid::from_child(&self.leader);
        let has_ended = || !matches!(waitid(WaitId::Pid(leader), options), Ok(None));
        wait_until(patience, has_ended);
        has_ended()
    }

    /// How the leader ended, if it has or does so within `patience`.
    pub fn exit_within(&mut self, patience: Duration) -> Option<ExitStatus> {
        let mut status = None;
        wait_until(patience, || {
            status = self.leader.try_wait().ok().flatten();
            status.is_some()
        });
        if status.is_some() {
            self.log_end(status);
        }
        status
    }

    /// A leader may have ended by itself without anyone asking.
    fn log_end_if_over(&mut self) {
        if self.log.is_some() {
            self.exit_within(Duration::ZERO);
        }
    }

    fn log_end(&mut self, status: Option<ExitStatus>) {
        if let Some(log) = self.log.take() {
            log.ended(self.id(), status);
        }
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        let leader = Pid::from_child(&self.leader);
        self.log_end_if_over();
        if !self.is_killed {
            end(&[leader]);
        }
        self.log_end(None);
        running().retain(|other| *other != leader);
        if let Some(mut watchdog) = self.watchdog.take()
            && guard(&mut watchdog, "").is_ok()
        {
            idle_watchdogs().push(watchdog);
        }
    }
}

/// Kills what children have started in this temporary folder, and what has then left their groups.
pub fn end_strays_in(folder: &Path) {
    let is_known = |group| running().iter().any(|own| own.as_raw_pid() == group);
    if os::processes_from(folder).into_iter().all(|(_, group)| is_known(group)) {
        return;
    }
    // No child is half started, and so in a group that is not known yet.
    let _births = BIRTHS.write().unwrap_or_else(PoisonError::into_inner);
    kill_all_from(folder, &running().clone());
}

pub(crate) fn kill_all_from(folder: &Path, spared: &[Pid]) {
    for (process, group) in os::processes_from(folder) {
        if spared.iter().all(|own| own.as_raw_pid() != group) {
            // It may have ended meanwhile.
            let _ = Pid::from_raw(process).map(|it| kill_process(it, Signal::KILL));
        }
    }
}

/// Errors are passed over: each means that the process is gone already.
fn end(groups: &[Pid]) {
    let is_empty = |group: &Pid| {
        // A zombie still counts as a member.
        let has_leader = matches!(waitpid(Some(*group), WaitOptions::NOHANG), Ok(None));
        test_kill_process_group(*group).is_err()
            || !has_leader && os::has_only_zombies(group.as_raw_pid())
    };
    let mut left = groups.to_vec();
    for signal in [Signal::TERM, Signal::KILL] {
        for group in &left {
            let _ = kill_process_group(*group, signal);
        }
        wait_until(GRACE, || {
            left.retain(|group| !is_empty(group));
            left.is_empty()
        });
    }
}

fn wait_until(patience: Duration, mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() && start.elapsed() < patience {
        // Soon at first, since many a child lives for less than a millisecond.
        thread::sleep(
            (start.elapsed() / 8).clamp(Duration::from_micros(100), Duration::from_millis(1)),
        );
    }
}

/// Ends every child, removes the temporary folders, and ends this process.
pub(crate) fn exit_with_children(status: i32) -> ! {
    // The locks are never released, so no thread starts another child,
    // or gets to report the death of this one as a crash.
    let _births = BIRTHS.write().unwrap_or_else(PoisonError::into_inner);
    let running = running();
    end(&running);
    temporary::exit_without_leftovers(status)
}
