//! What users stored with a release opens, whole, in every later one.
//!
//! A folder of `frozen` is a project as one release wrote it. Add a folder for each new format, and
//! never edit one. `kills.csv` is the matrix of its stored `score`.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::json;

use crate::sandbox::Sandbox;

const STORE: &str = ".sneakpath/runs.db";
/// The model stands in for the class, so that no Python is needed.
const TEST: &str = "test --suite suite.json --impl kettle.sneak";

fn format_1() -> Sandbox {
    let sandbox = Sandbox::with(&[]);
    sandbox.copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/frozen/format-1"), "");
    sandbox.write(STORE, fs::read(sandbox.path("runs.db")).unwrap());
    sandbox
}

/// The first two columns of a matrix.
fn mutants_in(matrix: &str) -> BTreeSet<[&str; 2]> {
    let cells = matrix.lines().skip(1).map(|row| Vec::from_iter(row.splitn(3, ',')));
    cells.map(|cells| [cells[0], cells[1]]).collect()
}

#[test]
fn the_model_and_the_suite_mean_what_they_did() {
    let sandbox = format_1();
    let size = sandbox.run("check --json").exits(0).json();
    assert_eq!([&size["states"], &size["transitions"], &size["configurations"]], [4, 7, 46]);
    // Reading a suite holds each of its expectations to the model.
    let verdicts = sandbox.run(&format!("{TEST} --json")).exits(0).json();
    assert_eq!([&verdicts["passed"], &verdicts["steps"]], [2, 11]);
}

#[test]
#[ignore = "needs Python"]
fn the_configuration_the_study_and_the_marked_mutants_mean_what_they_did() {
    let sandbox = format_1();
    let verdicts = sandbox.run("test --json").exits(0).json();
    assert_eq!([&verdicts["passed"], &verdicts["steps"]], [2, 11]);

    let scores = sandbox.run("score --json --matrix now.csv").exits(0).json();
    assert_eq!(scores["code_mutants"]["marked"], 1);
    let (then, now) = (sandbox.read("kills.csv"), sandbox.read("now.csv"));
    let now = mutants_in(&now);
    assert!(mutants_in(&then).iter().all(|it @ [kind, _]| *kind == "model" || now.contains(it)));
    sandbox.run("study study.toml").exits(0);
}

#[test]
fn the_store_gives_back_every_run_and_takes_more() {
    let sandbox = format_1();
    let kinds = || {
        let listed = sandbox.run("report --list --json").exits(0).json();
        json!(Vec::from_iter(listed["runs"].as_array().unwrap().iter().map(|run| &run["kind"])))
    };
    assert_eq!(kinds(), json!(["test", "score", "study"]));
    let report = |run: u32| {
        sandbox.run(&format!("report --run {run} -o {run}.html")).exits(0);
        sandbox.read(&format!("{run}.html"))
    };
    assert!(report(1).contains("brew"));
    let (scored, matrix) = (report(2), sandbox.read("kills.csv"));
    assert!(mutants_in(&matrix).iter().all(|[_, id]| scored.contains(id)));
    assert!(report(3).contains("Two ways to test a kettle"));

    let selected = sandbox.run("select --json").exits(0).json();
    let kills = &selected["kills"];
    assert_eq!([&kills["runs"][0], &kills["model_mutants"], &kills["code_mutants"]], [2, 14, 17]);

    sandbox.run(TEST).exits(0);
    assert_eq!(kinds(), json!(["test", "score", "study", "test"]));
}

#[test]
fn a_file_of_a_newer_format_is_refused_and_left_as_it_is() {
    for (file, old, new, command) in [
        ("kettle.sneak", "format 1", "format 2\n%% new syntax", "check"),
        ("suite.json", r#""format":1"#, r#""format":2"#, "harden -o suite.json"),
        ("sneakpath.toml", "format = 1", "new_key = true\nformat = 2", "test"),
        ("study.toml", "format = 1", "new_key = true\nformat = 2", "study study.toml"),
    ] {
        let sandbox = format_1();
        sandbox.edit(file, old, new);
        let newer = sandbox.read(file);
        let refusal = sandbox.run(command).exits(2).complains(file).complains("format").stderr;
        assert_eq!(refusal.matches("error").count(), 1, "{refusal}");
        assert_eq!(sandbox.read(file), newer);
    }

    const LAST_BYTE_OF_USER_VERSION: usize = 63;
    let sandbox = format_1();
    let mut newer = fs::read(sandbox.path(STORE)).unwrap();
    newer[LAST_BYTE_OF_USER_VERSION] = 2;
    sandbox.write(STORE, &newer);
    for command in ["report", "score", "select"] {
        sandbox.run(command).exits(2).complains("runs.db has format 2");
    }
    sandbox.run(TEST).exits(0).complains("runs.db has format 2");
    assert!(fs::read(sandbox.path(STORE)).unwrap() == newer);
}
