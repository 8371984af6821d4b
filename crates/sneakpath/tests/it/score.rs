use serde_json::json;

use crate::sandbox::Sandbox;

const WEAK: &str = r#"{"tests": [{"name": "mine", "steps": [{"input": "push"}]}]}"#;

fn door_with_weak_suite() -> Sandbox {
    let sandbox = Sandbox::door();
    sandbox.write("weak.json", WEAK);
    sandbox
}

#[test]
fn suites_stand_in_the_order_given() {
    let sandbox = door_with_weak_suite();
    let scores = sandbox
        .run("score --criterion random,mutants --suite weak.json --criterion transitions --json");
    let scores = scores.exits(0).json();
    let column = |field: &str| {
        json!(scores["suites"].as_array().unwrap().iter().map(|it| &it[field]).collect::<Vec<_>>())
    };
    assert_eq!(column("name"), json!(["random", "mutants", "weak.json", "transitions"]));
    assert_eq!(column("circular"), json!([false, true, false, false]));
    assert_eq!(column("code_killed"), json!([0, 0, 0, 0]));
    assert_eq!(scores["code_mutants"], json!({"total": 0, "equivalent": 0}));
    assert_eq!(scores["suites"][1]["model_ms"], 100.0);
}

#[test]
fn each_survivor_comes_with_its_line_and_a_test_that_kills_it() {
    let run = door_with_weak_suite().run("score --suite weak.json --operators missing").exits(0);
    run.prints("1/2  50.0%")
        .prints("1 survivor of weak.json\n  door.sneak:7")
        .prints("killed by  push, pull");
}

#[test]
fn a_score_against_the_mutants_that_made_the_suite_is_called_circular() {
    let sandbox = Sandbox::door();
    sandbox.run("score").exits(0).prints("circular: default");
    sandbox.run("generate --criterion transfer-faults -o s.json").exits(0);
    sandbox
        .run("score --suite s.json")
        .prints("circular: s.json was made to kill the transfer mutants");
    assert!(
        !sandbox
            .run("score --suite s.json --operators output")
            .exits(0)
            .stdout
            .contains("circular")
    );
}

#[test]
fn a_score_under_the_minimum_is_a_finding() {
    let sandbox = door_with_weak_suite();
    let score = "score --suite weak.json --operators missing --min-score";
    sandbox.run(&format!("{score} 50%")).exits(0);
    sandbox.run(&format!("{score} 50.1")).exits(1).complains("under --min-score");
    sandbox.run(&format!("{score} 101")).exits(2);
}

#[test]
fn there_is_no_score_without_mutants_or_without_steps() {
    let sandbox = door_with_weak_suite();
    sandbox.run("score --suite weak.json --operators guard").exits(2).complains("no mutant");
    sandbox.write("empty.json", r#"{"tests": []}"#);
    sandbox.run("score --suite empty.json").exits(2).complains("no steps");
}

#[test]
fn hardening_keeps_the_tests_and_kills_the_survivors() {
    let sandbox = door_with_weak_suite();
    let harden = "harden --suite weak.json -o weak.json --json";
    assert!(sandbox.run(harden).exits(0).json()["added"]["steps"].as_u64().unwrap() > 0);
    assert!(sandbox.read("weak.json").contains(r#""name":"mine""#));
    sandbox.run("score --suite weak.json --min-score 100").exits(0);
    assert_eq!(sandbox.run(harden).exits(0).json()["added"], json!({"tests": 0, "steps": 0}));
}
