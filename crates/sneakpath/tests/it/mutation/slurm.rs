//! `--executor slurm`, on a real Slurm.

use std::cell::RefCell;
use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use super::slurm_cluster::Cluster;
use crate::sandbox::{BINARY, DOOR, DOOR_CLASS, Run, Sandbox};

const FOLDER: &str = "Bob's \"door\" %j 100% $HOME `id`\nand more";
const ARGUMENT: &str = "it's \"%a\" $HOME \\ : *\r\n#SBATCH --hold";
const TASKS: &str = "squeue --noheader --array --format=%i";
const PATIENCE: Duration = Duration::from_secs(120);

/// In a job, it can be held up or broken from outside, through files that are no sources.
const ADAPTER: &str = r#"import json, os, sys, time
from door import Door

assert sys.argv[1:] == [os.environ["ARGUMENT"]], sys.argv
signs = os.environ["SIGNS"] + "/%s-" + os.environ.get("SLURM_ARRAY_TASK_ID", "local")
if os.path.exists(signs % "break"):
    sys.exit("this node is broken")
for line in sys.stdin:
    request = json.loads(line)
    if request["op"] == "step":
        while os.path.exists(signs % "hold"):
            open(signs % "held", "w").close()
            time.sleep(0.05)
        reply = {"outputs": getattr(door, request["input"])()}
    else:
        door, reply = Door(), {"protocol": 1}
    print(json.dumps(reply), flush=True)
"#;

/// Its second and third calls fail.
const FLAKY_SQUEUE: &str = r#"#!/bin/sh
echo >>"$SIGNS/calls"
case $(wc -l <"$SIGNS/calls") in 2 | 3) echo "Socket timed out" >&2 && exit 1 ;; esac
exec /usr/bin/squeue "$@"
"#;

struct Project<'a> {
    cluster: &'a Cluster,
    sandbox: Sandbox,
}

/// A Sneakpath whose standard error goes to a file in the project, as under `nohup`.
struct Submitter {
    child: RefCell<Child>,
    log: PathBuf,
}

#[track_caller]
fn wait_until(mut holds: impl FnMut() -> bool, instead: impl Fn() -> String) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "waited in vain:\n{}", instead());
        std::thread::sleep(Duration::from_millis(50));
    }
}

impl<'a> Project<'a> {
    fn new(cluster: &'a Cluster) -> Self {
        let sandbox = Sandbox::with(&[("signs/squeue", FLAKY_SQUEUE)]);
        fs::set_permissions(sandbox.path("signs/squeue"), PermissionsExt::from_mode(0o755))
            .unwrap();
        for (name, text) in [("door.sneak", DOOR), ("door.py", DOOR_CLASS), ("talk.py", ADAPTER)] {
            sandbox.write(&format!("{FOLDER}/{name}"), text);
        }
        sandbox.write(&format!("{FOLDER}/sneakpath.toml"), "writable = '../signs'");
        Self { cluster, sandbox }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.sandbox.path(FOLDER).join(name)
    }

    fn sneakpath(&self, args: &str) -> Command {
        let mut command = self.cluster.command(BINARY);
        command.current_dir(self.path("")).args(shlex::split(args).unwrap());
        command.env("SIGNS", self.sandbox.path("signs")).env("ARGUMENT", ARGUMENT);
        // A user's own filter must not hide the jobs.
        command.env("SQUEUE_STATES", "FAILED");
        command
    }

    fn score(&self, flags: &str) -> Command {
        let usual = "score door.sneak --mutate door.py --criterion transitions --timeout 120";
        let mut command = self.sneakpath(&format!("{usual} {flags}"));
        command.args(["--", "python3", "talk.py", ARGUMENT]);
        command
    }

    fn start(&self, command: &mut Command) -> Submitter {
        let log = self.path("nohup.out");
        fs::write(&log, "").unwrap();
        let file = File::options().append(true).open(&log).unwrap();
        let child = command.stdout(file.try_clone().unwrap()).stderr(file).spawn().unwrap();
        Submitter { child: child.into(), log }
    }

    fn raise(&self, sign: &str) {
        self.sandbox.write(&format!("signs/{sign}"), "");
    }

    /// Waits for the sign, and takes it down.
    #[track_caller]
    fn take(&self, sign: &str) {
        let path = self.sandbox.path("signs").join(sign);
        wait_until(|| fs::remove_file(&path).is_ok(), || format!("no sign {sign}"));
    }

    #[track_caller]
    fn sees_an_empty_queue(&self) {
        let queue = || self.cluster.shell("squeue --noheader");
        wait_until(|| queue().is_empty(), queue);
    }
}

impl Submitter {
    fn text(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child.borrow()), signal).unwrap();
    }

    fn status(&self) -> Option<ExitStatus> {
        self.child.borrow_mut().try_wait().unwrap()
    }

    #[track_caller]
    fn says(&self, text: &str) {
        wait_until(|| self.text().contains(text) || self.status().is_some(), || self.text());
        assert!(self.text().contains(text), "no `{text}` in:\n{}", self.text());
    }

    #[track_caller]
    fn exits(&self, status: i32) {
        wait_until(|| self.status().is_some(), || self.text());
        assert_eq!(self.status().unwrap().code(), Some(status), "{}", self.text());
    }
}

impl Drop for Submitter {
    fn drop(&mut self) {
        let child = self.child.get_mut();
        let _ = child.kill().and_then(|()| child.wait());
    }
}

fn run(command: &mut Command) -> Run {
    command.output().unwrap().into()
}

#[test]
#[ignore = "needs Slurm and Python"]
fn campaigns_on_a_real_slurm_survive_mishaps_and_equal_local_runs() {
    let cluster = Cluster::start();
    let sockets = cluster.shell("ss --no-header --listening --numeric --tcp --udp");
    let addresses = sockets.lines().map(|line| line.split_whitespace().nth(4).unwrap());
    let mut addresses: Vec<_> = addresses.collect();
    addresses.sort_unstable();
    assert_eq!(addresses, ["127.0.0.1:6817", "127.0.0.1:6818"]);

    a_troubled_campaign_gives_the_local_matrix(&Project::new(&cluster));
    std::thread::scope(|scope| {
        scope.spawn(|| a_study_gives_the_local_data(&Project::new(&cluster)));
        a_shard_that_is_always_lost_ends_the_campaign(&Project::new(&cluster));
    });
    Project::new(&cluster).sees_an_empty_queue();
}

fn a_troubled_campaign_gives_the_local_matrix(project: &Project<'_>) {
    let flags = "--executor slurm --shards 4 --shard-dir 'on nfs' --matrix ../slurm.csv --jobs 2 \
                 --slurm-partition long --slurm-time 7 --slurm-memory 90M \
                 --slurm-option '--comment=a b' --json";
    let score = || project.score(flags);
    project.raise("hold-2");
    project.raise("hold-3");

    let interrupted = project.start(&mut score());
    interrupted.says("2 of 4 done, 2 running");
    let asked = project.cluster.shell("squeue --noheader --format='%P %l %m %c %k'");
    assert_eq!(asked.lines().next(), Some("long 7:00 90M 2 a b"));
    interrupted.signal(Signal::INT);
    interrupted.exits(130);
    interrupted.says("the jobs are cancelled");
    project.sees_an_empty_queue();

    let killed = project.start(&mut score());
    killed.says("kept 2 finished shards");
    killed.says("submitted shards 2-3");
    drop(killed);

    let path = format!("{}:{}", project.sandbox.path("signs").display(), env!("PATH"));
    let last = project.start(score().env("PATH", path));
    last.says("found shards 2-3 in the queue");
    last.says("Socket timed out");
    // The second sign is from a job that is among its tests now.
    project.take("held-2");
    project.take("held-2");
    project.cluster.shell(&format!("scancel $({TASKS} | grep '_2$')"));
    last.says("shard 2/4 of round 1 ended without a result");
    project.take("hold-2");
    project.take("hold-3");
    last.exits(0);
    last.says("round 2: submitted shards 1-4");
    assert_eq!(last.text().matches("without a result").count(), 1, "{}", last.text());

    let campaign = fs::read_dir(project.path("on nfs")).unwrap().next().unwrap().unwrap().path();
    let log = |shard| fs::read_to_string(campaign.join(format!("round-1/shard-{shard}.log")));
    let logs = [1, 2, 3, 4].map(|shard| log(shard).unwrap());
    assert_eq!(logs.each_ref().map(|log| log.matches(" starts on ").count()), [1, 3, 2, 1]);
    assert!(logs[1].contains("CANCELLED"), "{}", logs[1]);

    let twin = Project::new(project.cluster);
    let local = run(&mut twin.score("--json --matrix ../local.csv")).exits(0).json();
    assert!(local["suites"][0]["code_killed"].as_u64().unwrap() >= 4, "{local}");
    assert_eq!(project.sandbox.read("slurm.csv"), twin.sandbox.read("local.csv"));
    // The merge had as little left to run as a rerun has, so the cells are the jobs'.
    let merged: Value = serde_json::from_str(last.text().lines().last().unwrap()).unwrap();
    assert_eq!(merged, run(&mut twin.score("--json")).exits(0).json());

    // No result of the earlier source serves the new one.
    fs::write(project.path("door.py"), format!("{DOOR_CLASS}\n")).unwrap();
    let held = |more: &str| project.score(&format!("{flags} --slurm-option --hold {more}"));
    project.start(&mut held("")).says("round 1: submitted shards 1-4");
    // Nor does --fresh take over those jobs.
    let fresh = project.start(&mut held("--fresh"));
    fresh.says("round 1: submitted shards 1-4");
    fresh.says("4 waiting (JobHeldUser)");
    fs::write(project.path("door.py"), DOOR_CLASS).unwrap();
    project.cluster.shell(&format!("scontrol release $({TASKS} | grep '_1$')"));
    fresh.exits(2);
    fresh.says("shard 1/4 saw other sources than this run began with");
    fresh.says("the file door.py");
}

fn a_shard_that_is_always_lost_ends_the_campaign(project: &Project<'_>) {
    let refused = run(&mut project.score("--executor slurm --slurm-partition none"));
    refused.exits(2).complains("invalid partition");

    project.raise("break-1");
    project.raise("hold-2");
    let flags = r"--executor slurm --shards 2 --shard-dir '../back\slash'";
    let first = project.start(&mut project.score(flags));
    first.says("submitted shards 1-2");
    first.signal(Signal::STOP);
    let mut second = project.score(flags);
    // Another's log would be one more source, and so make another campaign.
    run(second.stderr(File::options().append(true).open(&first.log).unwrap())).exits(2);
    first.says("another Sneakpath is running the campaign");
    first.signal(Signal::CONT);
    first.exits(3);
    first.says("shard 1/2 of round 1 ended without a result 3 times");
    first.says("this node is broken");
    assert_eq!(first.text().matches("submitted shard 1 as").count(), 2, "{}", first.text());
}

fn a_study_gives_the_local_data(project: &Project<'_>) {
    let study = "subjects = { path = 'door.sneak', impl = 'door.py:Door' }\ntechniques = 'tour'";
    fs::write(project.path("door.toml"), study).unwrap();
    let on_slurm =
        run(&mut project.sneakpath("study door.toml --json --executor slurm --shards 2"));
    let on_slurm = on_slurm.exits(0).complains("2 of 2 done").json();
    let local = run(&mut project.sneakpath("study door.toml --json --fresh")).exits(0).json();
    assert_eq!(on_slurm, local);
}

#[test]
fn mistakes_are_found_before_anything_is_submitted() {
    let sandbox = Sandbox::door();
    let score = |flags: &str| {
        let mut command = sandbox.command(BINARY);
        run(command.env("PATH", sandbox.path("bin")).arg("score").args(flags.split(' ')))
    };
    let slurm = "--impl door.py:Door --mutate --executor slurm";
    score(slurm).exits(3).complains("`sbatch` is not on the PATH");

    // These cannot be run, so an attempt would give status 3.
    for name in ["bin/sbatch", "bin/squeue", "bin/scancel"] {
        sandbox.write(name, "");
    }
    score(slurm).exits(3).complains("`squeue` did not start");
    for (flags, complaint) in [
        ("--executor slurm", "nothing to divide"),
        ("--executor slurm --impl dor.py:Door --mutate", "dor.py"),
        ("--impl door.py:Door --mutate --shards 4", "need --executor slurm"),
        (&format!("{slurm} --suite none.json"), "none.json"),
        (&format!("{slurm} --shard 1/2"), "leave out --shard"),
        (&format!("{slurm} --shards 1001"), "1..=1000"),
        (&format!("{slurm} --slurm-option --array=1-9"), "could not follow its jobs"),
        (&format!("{slurm} --slurm-option account=lab"), "one long option"),
    ] {
        score(flags).exits(2).complains(complaint);
    }
}
