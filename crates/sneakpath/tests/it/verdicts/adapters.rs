use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use crate::sandbox::{BINARY, DOOR_CLASS, Sandbox, failing_inputs};

#[test]
#[ignore = "needs Python"]
fn an_adapter_that_cannot_be_run_gives_status_3_and_the_cause() {
    let sandbox = Sandbox::door();
    sandbox.write("half.py", DOOR_CLASS.replace("def pull", "def tug"));
    for (implementation, cause) in [
        ("-- sh -c 'echo no licence >&2; exit 7'", "no licence"),
        ("--start-timeout 0.2 -- sleep 600", "hung before its greeting"),
        ("-- sh -c 'echo Welcome; cat'", "Welcome"),
        ("-- ./absent", "was not found"),
        ("--impl half.py", "pull"),
    ] {
        assert_eq!(
            sandbox.run(&format!("test --json {implementation}")).exits(3).complains(cause).stdout,
            ""
        );
    }
}

#[test]
#[ignore = "needs Python"]
fn a_crash_or_a_hang_fails_its_test_and_the_run_goes_on() {
    let sandbox = Sandbox::door();
    let suite = r#"{"tests": [{"steps": [{"input": "push"}, {"input": "pull"}]}, {"steps": [{"input": "push"}]}]}"#;
    sandbox.write("s.json", suite);
    for (mishap, got) in
        [("__import__('os')._exit(9)", "a crash"), ("__import__('time').sleep(600)", "a hang")]
    {
        sandbox.write("door.py", DOOR_CLASS.replace("'closed'", mishap));
        let verdicts =
            sandbox.run("test --suite s.json --impl door.py --timeout 2 --json").exits(1).json();
        assert_eq!([&verdicts["passed"], &verdicts["failed"]], [1, 1]);
        assert_eq!(failing_inputs(&verdicts), ["push pull"]);
        assert!(verdicts["failures"][0]["got"].as_str().unwrap().starts_with(got));
    }
}

#[test]
#[ignore = "needs Python"]
fn a_flood_on_standard_error_blocks_nothing() {
    let sandbox = Sandbox::door();
    let flood = "def push(self):\n        __import__('sys').stderr.write('x' * 2_000_000)";
    sandbox.write("door.py", DOOR_CLASS.replace("def push(self):", flood));
    assert_eq!(sandbox.run("test --impl door.py").exits(0).stderr, "");
}

#[test]
fn ctrl_c_leaves_no_child_behind() {
    let sandbox = Sandbox::door();
    let adapter = [
        "test",
        "--start-timeout",
        "600",
        "--",
        "sh",
        "-c",
        "echo $$ >new; mv new pid; exec sleep 600",
    ];
    let mut sneakpath = sandbox.command(BINARY).args(adapter).spawn().unwrap();
    let start = Instant::now();
    while !sandbox.path("pid").exists() {
        assert!(start.elapsed() < Duration::from_secs(60), "the adapter never started");
        std::thread::sleep(Duration::from_millis(10));
    }
    kill_process(Pid::from_child(&sneakpath), Signal::INT).unwrap();
    assert_eq!(sneakpath.wait().unwrap().code(), Some(130));
    let child = Pid::from_raw(sandbox.read("pid").trim().parse().unwrap()).unwrap();
    // A zombie is dead: not every container has a process that reaps orphans.
    let stat = std::fs::read_to_string(format!("/proc/{}/stat", child.as_raw_pid()));
    assert!(
        rustix::process::test_kill_process(child).is_err()
            || stat.is_ok_and(|stat| stat.contains(") Z"))
    );
}
