//! `score --mutate` on the user's own tests, where each verdict must be that of their own command.

mod audit;
mod c;
mod cargo;
mod first_kill;
mod go;
mod java;
mod javascript;
mod operators;
mod pytest;
mod reruns;
mod syntax;
mod verdicts;
mod world;

use serde_json::Value;

use crate::sandbox::Sandbox;

/// The JSON of a run with these further arguments, which ends well.
#[track_caller]
pub fn score(sandbox: &Sandbox, arguments: &str) -> Value {
    sandbox.run(&format!("score {arguments} --all --json")).exits(0).json()
}

/// The same, for a run that needs no slower way. So the runner is right, and not just the audit.
#[track_caller]
pub fn score_fast(sandbox: &Sandbox, arguments: &str) -> Value {
    let scores = score(sandbox, arguments);
    assert_eq!(scores["suites"][0]["audit"]["fallback"], Value::Null);
    scores
}

/// The killed mutants, and all that compile.
pub fn tally(scores: &Value) -> (u64, u64) {
    let count = |value: &Value| value.as_u64().unwrap();
    (count(&scores["suites"][0]["code_killed"]), count(&scores["code_mutants"]["total"]))
}

/// One field of each survivor, such as `old` or `reason`.
pub fn survivors<'a>(scores: &'a Value, field: &str) -> Vec<&'a str> {
    let survivors = scores["suites"][0]["code_survivors"].as_array().unwrap();
    survivors.iter().map(|survivor| survivor[field].as_str().unwrap()).collect()
}

/// A program with four mutants, each of which keeps it from printing 15, and a script that tests it.
fn c_project(script: &str) -> Sandbox {
    let settings = "mutate = 'fee.c'\noperators = ['aor']\nbuild = 'cc -o fee main.c fee.c'\n\
                    test_command = 'sh check.sh'\n";
    let main = "#include <stdio.h>\nint fee(int);\nint main(void) { printf(\"%d\\n\", fee(5)); }\n";
    Sandbox::with(&[
        ("sneakpath.toml", settings),
        ("fee.c", "int fee(int n) { return n * 3; }\n"),
        ("main.c", main),
        ("check.sh", script),
    ])
}

/// The JSON and the log of a run that needs no slower way, and has a switch for every mutant.
#[track_caller]
fn score_switched(sandbox: &Sandbox, arguments: &str) -> (Value, String) {
    let run = sandbox.run(&format!("score {arguments} --all --json --verbose")).exits(0);
    let log = run.stderr.clone();
    assert!(!log.contains("no switch serves it"), "{log}");
    let scores = run.json();
    assert_eq!(scores["suites"][0]["audit"]["fallback"], Value::Null, "{log}");
    (scores, log)
}

/// The old text of each mutant that counts in no score, and whose reason holds these words.
fn uncounted<'a>(scores: &'a Value, reason: &str) -> Vec<&'a str> {
    let all = scores["code_mutants"]["uncounted"].as_array().unwrap().iter();
    let chosen = all.filter(|mutant| mutant["reason"].as_str().unwrap().contains(reason));
    chosen.map(|mutant| mutant["old"].as_str().unwrap()).collect()
}
