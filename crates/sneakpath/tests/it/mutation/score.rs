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

const TAGGED: &str = "input push, pull\noutput creak\nShut -> Open : push / emit creak @OPENS\n\
                      Open -> Shut : pull @SHUTS\n";

#[test]
fn coverage_of_any_suite_lists_what_is_left_by_line_and_by_tag() {
    let sandbox = Sandbox::with(&[("m.sneak", TAGGED), ("weak.json", WEAK)]);
    let score = "score --suite weak.json --coverage edge-pairs,requirements,scenarios";
    sandbox
        .run(score)
        .exits(0)
        .prints("m.sneak:3  transition-pairs: Shut -push-> Open -pull-> Shut")
        .prints("m.sneak:4  requirements: all of @SHUTS")
        .prints("@SHUTS  4 goals")
        .prints("`scenarios` has no goals: the model has no scenario");
    let scores = sandbox.run(&format!("{score} --json")).exits(0).json();
    let coverage = &scores["suites"][0]["coverage"];
    assert_eq!(coverage[2]["criterion"], "requirements");
    assert_eq!((&coverage[2]["percent"], &coverage[3]["percent"]), (&json!(50.0), &json!(null)));
    assert_eq!(coverage[2]["open"][0]["line"], 4);
    assert_eq!(coverage[1]["open_by_tag"], json!({"OPENS": 2, "SHUTS": 2}));
}

#[test]
fn each_suite_is_measured_under_the_criteria_of_the_others() {
    let sandbox = Sandbox::with(&[("m.sneak", TAGGED)]);
    let scores = sandbox.run("score --criterion states,event-pairs --json").exits(0).json();
    let covered = |suite: usize| scores["suites"][suite]["coverage"][2]["covered"].clone();
    assert_eq!((covered(0), covered(1)), (json!(0), json!(2)));
    sandbox.run("score --coverage random").exits(2).complains("no goals");
}

#[test]
#[ignore = "slow"]
fn prime_paths_of_a_dense_graph_stop_at_the_budget_and_say_what_is_left() {
    let mut text =
        format!("input {}\n", (0..14).map(|to| format!("to{to}")).collect::<Vec<_>>().join(", "));
    for (from, to) in (0..14).flat_map(|from| (0..14).map(move |to| (from, to))) {
        text += &format!("S{from} -> S{to} : to{to}\n");
    }
    let sandbox = Sandbox::with(&[("dense.sneak", &text)]);
    let run = sandbox.run("generate --criterion prime-paths -o suite.json").exits(0);
    run.prints("15,625").prints("only a lower bound").prints("past the budget, never searched");
}

#[test]
#[ignore = "slow"]
fn past_the_budget_every_transfer_mutant_of_a_mealy_machine_counts() {
    // Each state gives its own answer to `ask`, so just a transition before an `ask` is checked.
    let state = |at| {
        let next = (at + 1) % 400;
        format!("S{at} -> S{next} : go\nS{at} -> S{at} : ask / emit is({at})\n")
    };
    let states: String = (0..400).map(state).collect();
    let model = format!("input go, ask\noutput is(n: 0..399)\n{states}");
    let suite = r#"{"tests": [{"steps": [{"input": "go"}, {"input": "ask"}]}]}"#;
    let sandbox = Sandbox::with(&[("ring.sneak", &model), ("one.json", suite)]);
    let command = "score ring.sneak --suite one.json --operators transfer,missing";
    let scores = sandbox.run(&format!("{command} --json --min-score 0.12")).exits(0).json();
    let mutants = json!({"total": 320_000, "equivalent": 0, "unspecified": 0, "unknown": 0, "unsampled": 0, "listed": 10_800});
    assert_eq!(scores["model_mutants"], mutants);
    assert_eq!(scores["suites"][0]["model_killed"], 399 + 2);
    let text = sandbox.run(&format!("{command} --min-score 0.13")).exits(1);
    text.prints("all 319,200 transfer").prints("seeded sample of 10,000").complains("401/320,000");
    sandbox.run("report -o report.html").exits(0);
    assert!(sandbox.read("report.html").contains("401 of 320,000 killed"));
}

#[test]
fn unspecified_mutants_are_named_apart_from_the_equivalent_ones() {
    let switch = "input on, off\noutput ok\ninitial Off\nOff -> On : on / emit ok\nOn -> Off : off / emit ok";
    let sandbox = Sandbox::with(&[("switch.sneak", switch)]);
    let run = sandbox.run("score --matrix kills.csv").exits(0);
    run.prints("4 can be killed, 0 equivalent, 3 unspecified, 0 unknown").prints("4/4 100.0%");
    assert_eq!(sandbox.read("kills.csv").matches(",unspecified,").count(), 3);
    let counts = &sandbox.run("score --json").exits(0).json()["model_mutants"];
    assert_eq!((&counts["equivalent"], &counts["unspecified"]), (&json!(0), &json!(3)));
    sandbox.run("report -o report.html").exits(0);
    assert!(sandbox.read("report.html").contains("7 mutants, 3 unspecified"));
    sandbox.run("score --operators transfer").exits(2).complains("no test is sure to show any");
}
