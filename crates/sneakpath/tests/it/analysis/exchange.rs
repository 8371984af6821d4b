//! Reports of other tools in, and matrices out.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const SOURCE: &str = "const fee = (n) =>\r\n  /* é😀 */ n > 3 ? 0 : n;\n";

/// Three tests, and a mutant for each of these entries.
fn stryker(disable_bail: bool, mutants: Value) -> String {
    let mutants = mutants.as_array().unwrap().iter().enumerate().map(|(id, own)| {
        let mut mutant = json!({
            "id": format!("m{id}"), "mutatorName": "EqualityOperator", "replacement": "n >= 3",
            "location": {"start": {"line": 2, "column": 13}, "end": {"line": 2, "column": 18}},
        });
        mutant.as_object_mut().unwrap().extend(own.as_object().unwrap().clone());
        mutant
    });
    let tests = [("a", "=small"), ("b", "large"), ("c", "other")];
    json!({
        "schemaVersion": "1.0", "thresholds": {"high": 80, "low": 60},
        "config": {"disableBail": disable_bail},
        "files": {"fee.js": {"language": "javascript", "source": SOURCE, "mutants": Vec::from_iter(mutants)}},
        "testFiles": {"test.js": {"tests": tests.map(|(id, name)| json!({"id": id, "name": name}))}},
    })
    .to_string()
}

fn every_status() -> Value {
    json!([
        {"status": "Killed", "coveredBy": ["a", "b"], "killedBy": ["a"], "testsCompleted": 2},
        {"status": "Killed", "coveredBy": ["a", "b"], "killedBy": ["a"], "testsCompleted": 1},
        {"status": "Killed", "static": true, "coveredBy": [], "killedBy": ["b"], "testsCompleted": 3},
        {"status": "Survived", "coveredBy": ["b"], "testsCompleted": 1},
        {"status": "NoCoverage", "coveredBy": []},
        {"status": "Timeout", "coveredBy": ["c"]},
        {"status": "RuntimeError", "coveredBy": ["c"]},
        {"status": "CompileError"},
        {"status": "Ignored"},
    ])
}

/// A mutation for each status and its elements about tests.
fn pit(mutations: &[(&str, &str)]) -> String {
    let mutation = |(index, (status, tests)): (usize, &(&str, &str))| {
        format!(
            "<mutation status='{status}'><sourceFile>Till.java</sourceFile>\
             <mutatedClass>shop.Till$Fee</mutatedClass><mutatedMethod>of</mutatedMethod>\
             <lineNumber>3</lineNumber><mutator>org.pitest.MathMutator</mutator>\
             <indexes><index>{index}</index></indexes>{tests}\
             <description>Replaced addition with subtraction</description></mutation>\n"
        )
    };
    let mutations: String = mutations.iter().enumerate().map(mutation).collect();
    format!("<?xml version=\"1.0\"?>\n<mutations>\n{mutations}</mutations>\n")
}

/// A word for each mutant, with a sign for each test: killed, passed, not reached or unknown.
fn cells(sandbox: &Sandbox, report: &str) -> String {
    sandbox.run(&format!("score --import {report} --matrix cells.csv")).exits(0);
    let rows: Vec<_> =
        csv::Reader::from_path(sandbox.path("cells.csv")).unwrap().records().flatten().collect();
    let sign = |row: &csv::StringRecord| match &row[9] {
        "killed" => "K",
        "passed" => "p",
        "not-reached" => ".",
        "not-run" => "?",
        "not-viable" => "broken",
        other => panic!("{other}"),
    };
    let mutants = rows.chunk_by(|one, next| one[1] == next[1]);
    Vec::from_iter(mutants.map(|rows| rows.iter().map(sign).collect::<String>())).join(" ")
}

#[test]
fn cells_that_stryker_does_not_settle_stay_unknown() {
    let (bail, full) = (stryker(false, every_status()), stryker(true, every_status()));
    let sandbox = Sandbox::with(&[("bail.json", &bail), ("full.json", &full)]);
    assert_eq!(cells(&sandbox, "bail.json"), "K?.. K?.. ?K?. .p.. .... ..?K ..?. broken");
    assert_eq!(cells(&sandbox, "full.json"), "Kp.. K?.. pKp. .p.. .... ..?K ..?. broken");
    assert!(sandbox.read("cells.csv").contains(",fee.js,2,,full.json,a,'=small,killed,1,wrong\n"));

    let run = sandbox.run("score --import bail.json --json").exits(0);
    let scores = run.complains("left out 1 mutant").json();
    assert_eq!(scores["suites"][0]["code_killed"], 4);
    assert_eq!(scores["suites"][0]["tests"], 3);
    assert_eq!(scores["code_mutants"]["equivalent"], 0);
    assert!(sandbox.path(".sneakpath/runs.db").exists());
}

#[test]
fn cells_that_pit_does_not_settle_stay_unknown() {
    let full = pit(&[
        (
            "KILLED",
            "<killingTests>T.a[x|y](T)|T.b[(T)</killingTests><succeedingTests>T.c</succeedingTests>",
        ),
        ("SURVIVED", "<killingTests/><succeedingTests>T.b[(T)|T.c</succeedingTests>"),
        ("TIMED_OUT", "<killingTests/><succeedingTests/><coveringTests>T.c</coveringTests>"),
        ("MEMORY_ERROR", "<killingTests/><succeedingTests/>"),
        ("RUN_ERROR", "<killingTests/><succeedingTests/><coveringTests>T.c</coveringTests>"),
        ("NO_COVERAGE", "<killingTests/><succeedingTests/><coveringTests/>"),
        ("NON_VIABLE", "<killingTests/><succeedingTests/>"),
    ]);
    let first = pit(&[
        ("KILLED", "<killingTest>T.a</killingTest>"),
        ("KILLED", "<killingTest>T.b</killingTest>"),
        ("SURVIVED", "<killingTest/>"),
    ]);
    let sandbox = Sandbox::with(&[("full.xml", &full), ("first.xml", &first)]);
    assert_eq!(cells(&sandbox, "full.xml"), "KKp. .pp. ..?K ???K ..?. .... broken");
    assert_eq!(cells(&sandbox, "first.xml"), "K? ?K pp");
    sandbox.run("score --import first.xml").exits(0).prints("shop/Till.java:3");
}

#[test]
fn an_exported_report_has_the_same_cells_and_places() {
    let sandbox = Sandbox::with(&[("in.json", &stryker(true, every_status()))]);
    sandbox.run("score --import in.json --matrix out.json").exits(0).prints("n >= 3 ? 0");
    assert_eq!(cells(&sandbox, "out.json"), cells(&sandbox, "in.json"));
    let [before, after] = ["in.json", "out.json"].map(|name| {
        let report: Value = serde_json::from_str(&sandbox.read(name)).unwrap();
        let mutant = &report["files"]["fee.js"]["mutants"][0];
        ["location", "replacement", "status"].map(|field| mutant[field].clone())
    });
    assert_eq!(before, after);
}

#[test]
fn model_mutants_are_exported_with_the_kills_that_are_scored() {
    let sandbox = Sandbox::door();
    let scores = sandbox.run("score door.sneak --criterion states --matrix m.json --json").json();
    let imported = sandbox.run("score --import m.json --json").exits(0).json();
    assert_eq!(imported["suites"][0]["code_killed"], scores["suites"][0]["model_killed"]);
    assert!(imported["suites"][0]["code_killed"].as_u64() > Some(0));
}

#[test]
fn an_unusable_report_is_refused_with_the_cause() {
    let good = stryker(false, every_status());
    for (text, cause) in [
        ("", "neither"),
        ("{\"tests\": []}", "missing field `schemaVersion` at line 1"),
        (&good.replace("\"1.0\"", "\"3\""), "schema version 3"),
        (&good.replace("Survived", "Alive"), "`Alive`"),
        (&stryker(false, json!([])), "no mutant"),
        ("<testsuite/>", "<mutations>"),
        (&pit(&[("ALIVE", "")]), "report:3"),
        (&pit(&[("KILLED", "")]).replace(">3<", ">x<"), "`x` is not a line number"),
        (&"<a>".repeat(100_000), "nested"),
    ] {
        Sandbox::with(&[("report", text)]).run("score --import report").exits(2).complains(cause);
    }
    let sandbox = Sandbox::with(&[("in.json", &good)]);
    sandbox.run("score --import in.json --matrix out.txt").exits(2).complains(".csv or .json");
    sandbox.run("score --import in.json --matrix ./in.json").exits(2).complains("is an input");
    assert_eq!(sandbox.read("in.json"), good);
}
