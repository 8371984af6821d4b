//! Runs that are killed, extended and repeated, and implementations that waver.

use serde_json::{Value, json};

use super::lock;
use crate::sandbox::Sandbox;

const LEARN: &str = "learn -o learned.sneak --effort 1000steps";

fn learn(sandbox: &Sandbox, flags: &str) -> Value {
    sandbox.run(&format!("{LEARN} --json {flags}")).exits(0).json()
}

/// The tests that the adapter got since the last look, each as one letter for an input.
fn tests_sent(sandbox: &Sandbox) -> Vec<String> {
    let log = sandbox.read("requests.log").replace('\n', "");
    sandbox.write("requests.log", "");
    log.split("reset").skip(1).map(str::to_owned).collect()
}

#[test]
#[ignore = "needs Python"]
fn the_steps_and_resets_are_those_that_the_adapter_got() {
    let sandbox = lock("");
    let (learned, tests) = (learn(&sandbox, ""), tests_sent(&sandbox));
    assert_eq!([&learned["steps"], &learned["resets"]], [tests.concat().len(), tests.len()]);
    assert_eq!(learned["rounds"].as_array().unwrap().last().unwrap()["states"], 3);
}

#[test]
#[ignore = "needs Python"]
fn a_killed_run_resumes_and_asks_nothing_again() {
    let sandbox = lock(
        "if os.path.exists('doomed'):
            time.sleep(0.003)
            if log.tell() > 400: os.kill(os.getppid(), 9)",
    );
    sandbox.write("doomed", "");
    assert_eq!(sandbox.run(LEARN).status, None);
    std::fs::remove_file(sandbox.path("doomed")).unwrap();
    let mut answered = tests_sent(&sandbox);
    answered.pop();

    let resumed = learn(&sandbox, "");
    assert_eq!([&resumed["states"], &resumed["reused_steps"]], [3, answered.concat().len()]);
    let is_repeat = |test: &&String| answered.iter().any(|old| old.starts_with(*test));
    assert_eq!(tests_sent(&sandbox).iter().find(is_repeat), None);
}

#[test]
#[ignore = "needs Python"]
fn added_inputs_build_on_what_was_seen_unless_the_code_has_changed() {
    let sandbox = lock("");
    let first = learn(&sandbox, "");
    let second = learn(&sandbox, "--input c --input b --input a");
    assert_eq!([&second["reused_steps"], &second["changes"]], [&first["steps"], &json!([])]);
    sandbox.run("test learned.sneak --effort 0").exits(0);

    sandbox.edit("lock.py", "\"no\"", "\"never\"");
    let third = learn(&sandbox, "--input a --input b --input c --input d");
    assert_eq!([&third["reused_steps"], &third["changes"][0]["new"]], [&json!(0), &json!("never")]);
}

#[test]
#[ignore = "needs Python"]
fn what_lies_behind_an_adapter_is_asked_anew_and_its_changes_are_shown() {
    let sandbox = lock("if name == 'a' and held == 2 and os.path.exists('new'): reply = {}");
    learn(&sandbox, "");
    sandbox.write("new", "");
    let changed = "CHANGED  a, a\n    was  no\n    now  no output\n";
    sandbox.run(LEARN).exits(0).prints(changed);
}

#[test]
fn a_model_of_ones_own_is_compared_with_what_is_learned() {
    let sandbox = Sandbox::door();
    sandbox
        .write("stuck.sneak", sandbox.read("door.sneak").replace("Open -> Shut", "Open -> Open"));
    let learned = learn(&sandbox, "--impl stuck.sneak --from door.sneak");
    assert_eq!(learned["changes"][0]["inputs"], json!(["push", "pull", "push"]));
}

#[test]
#[ignore = "needs Python"]
fn random_answers_are_shown_as_two_traces_and_give_no_model() {
    let sandbox = lock("if held == 2: reply = {'outputs': random.choice(['heads', 'tails'])}");
    let run = sandbox.run(&format!("{LEARN} --json")).exits(1).complains("is nondeterministic");
    let result = run.complains("/ heads\n").complains("/ tails\n").json();
    assert_ne!(result["conflict"]["answers"][0], result["conflict"]["answers"][1]);
    assert!(!sandbox.path("learned.sneak").exists());
}

#[test]
fn a_store_of_the_first_release_takes_observations_and_keeps_its_runs() {
    let sandbox = Sandbox::door();
    let frozen = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/frozen/format-1/runs.db");
    sandbox.write(".sneakpath/runs.db", std::fs::read(frozen).unwrap());
    let first = learn(&sandbox, "--impl door.sneak");
    assert_eq!(learn(&sandbox, "--impl door.sneak")["reused_steps"], first["steps"]);
    assert_eq!(learn(&sandbox, "--impl door.sneak --fresh")["rounds"], first["rounds"]);
    let listed = sandbox.run("report --list --json").exits(0).json();
    assert_eq!(listed["runs"].as_array().unwrap().len(), 3);
}
