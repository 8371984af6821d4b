use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use rustix::process::{Pid, Signal, kill_process};
use sneakpath_connect::{Interface, Settings};
use sneakpath_engine::StepRequest;
use sneakpath_process::end_children_on_signal;

use crate::project::{Project, READY, after_reset, call, command, launch};

/// A child and a grandchild that only KILL ends.
const STUBBORN: &str = "trap '' TERM; sleep 600 & echo $$ $! >new; mv new pids; wait";
const HOST_FOLDER: &str = "SNEAKPATH_TEST_HOST_FOLDER";

#[track_caller]
fn eventually(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
        thread::sleep(Duration::from_millis(10));
    }
}

fn family(project: &Project) -> Vec<String> {
    eventually(|| project.path("pids").exists());
    let pids = fs::read_to_string(project.path("pids")).unwrap();
    pids.split_whitespace().map(String::from).collect()
}

/// A zombie is dead: not every container has a process that reaps orphans.
fn is_alive(pid: &String) -> bool {
    if Path::new("/proc/self").exists() {
        return fs::read_to_string(format!("/proc/{pid}/stat"))
            .is_ok_and(|stat| !stat.contains(") Z"));
    }
    Command::new("kill").args(["-0", pid]).output().unwrap().status.success()
}

#[test]
fn dropping_an_adapter_ends_its_whole_group() {
    let project = Project::new(&[]);
    let adapter = project.ready(STUBBORN);
    let family = family(&project);
    assert_eq!(family.iter().filter(|pid| is_alive(pid)).count(), 2);
    drop(adapter);
    assert!(!family.iter().any(is_alive));
}

#[test]
fn term_comes_before_kill() {
    let project = Project::new(&[]);
    let adapter = project.ready("trap ': >tidied; exit' TERM; sleep 600 & echo $$ >pids; wait");
    family(&project);
    drop(adapter);
    assert!(project.path("tidied").exists());
}

/// Runs this test binary again in the role of Sneakpath, and signals it in the middle of a step.
fn signalled(wrapper: &str, signals: &[Signal]) -> (ExitStatus, Vec<String>) {
    let project = Project::new(&[("adapter.sh", &format!("{READY}; {STUBBORN}"))]);
    let mut host = Command::new(wrapper)
        .arg(env::current_exe().unwrap())
        .args(["--exact", "children::no_child_outlives_a_signal"])
        .env(HOST_FOLDER, &project.settings.folder)
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let family = family(&project);
    assert!(family.iter().all(is_alive));
    for &signal in signals {
        kill_process(Pid::from_child(&host), signal).unwrap();
    }
    (host.wait().unwrap(), family)
}

fn act_as_host(folder: &Path) {
    end_children_on_signal().unwrap();
    let settings =
        Settings { folder: folder.into(), step_deadline: Duration::MAX, ..Settings::default() };
    let mut adapter =
        after_reset(launch(&command(&["sh", "adapter.sh"]), &settings, &Interface::default()));
    panic!("the signal was reported as {:?}", adapter.step(StepRequest::of(&call("go", &[]))));
}

#[test]
fn no_child_outlives_a_signal() {
    if let Some(folder) = env::var_os(HOST_FOLDER) {
        act_as_host(folder.as_ref());
    }
    // SIGTERM follows SIGHUP for the case that the tests themselves run under nohup.
    for (signals, codes) in [
        (&[Signal::INT][..], &[130][..]),
        (&[Signal::TERM], &[143]),
        (&[Signal::HUP, Signal::TERM], &[129, 143]),
    ] {
        let (status, family) = signalled("env", signals);
        assert!(status.code().is_some_and(|code| codes.contains(&code)), "{status}");
        assert!(!family.iter().any(is_alive));
    }
}

#[test]
fn no_child_outlives_sigkill_for_long() {
    let (status, family) = signalled("env", &[Signal::KILL]);
    assert_eq!(status.signal(), Some(9));
    eventually(|| !family.iter().any(is_alive));
}

#[test]
#[cfg(target_os = "linux")]
fn a_run_under_nohup_survives_a_hangup() {
    assert_eq!(signalled("nohup", &[Signal::HUP, Signal::TERM]).0.code(), Some(143));
}
