use serde_json::{Value, json};

use crate::sandbox::{DOOR, Sandbox};

#[test]
fn the_default_suite_of_the_atm_is_short_and_kills_all_transfer_faults() {
    let sandbox = Sandbox::atm();
    let made = sandbox.run("generate -o suite.json --json").exits(0).json();
    assert!(made["steps"].as_u64().unwrap() <= 200);
    assert_eq!(made["goals"]["unknown"], 0);
    let scores =
        sandbox.run("score --suite suite.json --operators transfer --json").exits(0).json();
    assert_eq!(scores["model_mutants"]["total"], 44);
    assert_eq!(scores["suites"][0]["model_killed"], 44);
    assert_eq!(scores["suites"][0]["steps"], made["steps"]);
}

#[test]
fn the_same_input_gives_the_same_bytes_with_one_step_a_line() {
    let sandbox = Sandbox::atm();
    let made = sandbox.run("generate --criterion default,random --jobs 1 -o a.json --json").json();
    sandbox
        .run("generate ./atm.sneak --criterion default --criterion random -j 3 -o new/b.json")
        .exits(0);
    let text = sandbox.read("a.json");
    assert_eq!(text, sandbox.read("new/b.json"));
    assert_eq!(made["steps"], text.lines().filter(|line| line.contains("\"input\"")).count());
    let suite: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(suite["format"], 1);
    assert_eq!(suite["made_by"]["criteria"], json!(["default", "random"]));
}

#[test]
fn random_suites_have_the_size_asked_for_and_follow_the_seed() {
    let sandbox = Sandbox::door();
    let random = "generate --criterion random --tests 3 --length 17";
    let made = sandbox.run(&format!("{random} --json")).exits(0).json();
    assert_eq!((&made["tests"], &made["steps"]), (&json!(3), &json!(51)));
    let listing = |seed: u8| sandbox.run(&format!("{random} --seed {seed}")).stdout;
    assert_ne!(listing(1), listing(2));
}

#[test]
fn without_a_file_the_tests_are_listed() {
    let run = Sandbox::door().run("generate --criterion Transitions").exits(0);
    run.prints("  push  Open  / opened\n  pull  Shut  / closed\n").prints("1 test, 2 steps");
}

#[test]
fn a_long_list_of_goals_is_cut_unless_all_is_asked_for() {
    let never: String = (10..35).map(|n| format!("A -> A : go [n == {n}]\n")).collect();
    let text = format!("machine M\ninput go(n: 0..9)\ninitial A\nA -> A : go [n < 5]\n{never}");
    let sandbox = Sandbox::with(&[("m.sneak", &text)]);
    let listed = |flag: &str| {
        let run = sandbox.run(&format!("generate --criterion transitions {flag}")).exits(0);
        (run.stdout.matches("m.sneak:").count(), run.stdout.contains("and 5 more"))
    };
    assert_eq!([listed(""), listed("--all")], [(20, true), (25, false)]);
}

#[test]
fn no_source_is_ever_overwritten() {
    let sandbox = Sandbox::door();
    sandbox.write("adapter", "the user's own");
    sandbox.write("sneakpath.toml", "command = ['sh', 'adapter']");
    std::os::unix::fs::symlink("door.sneak", sandbox.path("link.json")).unwrap();
    for source in ["door.sneak", "./door.py", "adapter", "sneakpath.toml", "link.json"] {
        for command in ["generate -o", "harden -o", "test --junit"] {
            sandbox.run(&format!("{command} {source}")).exits(2).complains("not overwritten");
        }
    }
    assert_eq!(sandbox.read("door.sneak"), DOOR);
}

#[test]
fn a_misspelt_criterion_gets_a_suggestion() {
    Sandbox::door()
        .run("generate --criterion boundries")
        .exits(2)
        .complains("did you mean `boundaries`?");
}

#[test]
fn a_complete_suite_states_its_guarantee_or_is_refused_with_its_size() {
    let toggle = "input a, b\noutput on, off\ninitial A\notherwise ignore\n\
        A -> B : a / emit on\nB -> A : a / emit off\n";
    let sandbox = Sandbox::with(&[("m.sneak", toggle)]);
    let made = sandbox.run("generate m.sneak --criterion complete --extra-states 1 --json").json();
    assert_eq!(made["complete"], json!({"states": 2, "extra_states": 1, "inputs": 2}));
    let refused = sandbox.run("generate m.sneak --criterion wp --extra-states 40");
    refused.exits(2).complains("lower `--extra-states`");
}

#[test]
fn a_tour_of_several_tests_says_why() {
    let fork = "input a, b\noutput x\ninitial A\nA -> B : a / emit x\nA -> C : b\n";
    let sandbox = Sandbox::with(&[("fork.sneak", fork), ("door.sneak", DOOR)]);
    let tour = |args: &str| sandbox.run(&format!("generate --criterion tour {args}")).exits(0);
    tour("fork.sneak").prints("tour: it takes 2 tests, since no single test covers every");
    let several = tour("fork.sneak --json").json();
    assert_eq!(several["tour"], json!({"tests": 2, "single_test": "impossible"}));
    assert!(!tour("door.sneak").prints("1 test, 2 steps").stdout.contains("it takes"));
    let single = tour("door.sneak --json").json();
    assert_eq!(single["tour"], json!({"tests": 1, "single_test": "found"}));
}

#[test]
fn the_guarantee_claims_no_more_than_was_shown() {
    let seen = "input a, b\ninitial A\nA -> B : a\nB -> A : b\nB -> B : a\n";
    let stuck = "var n: 0..1 = 0\ninput a\noutput x\ninitial A\nA -> B : a [n > 0] / emit x\n";
    let sandbox =
        Sandbox::with(&[("seen.sneak", seen), ("stuck.sneak", stuck), ("door.sneak", DOOR)]);
    let complete = |args: &str| sandbox.run(&format!("generate --criterion complete {args}"));
    complete("seen.sneak")
        .prints("at most 3 states (being just reset counts as one) that passes")
        .prints("that the model allows");
    complete("door.sneak").prints("at most 2 states that passes");
    assert_eq!(complete("stuck.sneak --json").exits(0).json().get("complete"), None);
}

#[test]
fn all_round_trips_of_a_large_machine_without_data_are_taken() {
    let (states, inputs) = (200, 100);
    let names: Vec<_> = (0..inputs).map(|input| format!("i{input}")).collect();
    let mut text = format!("input {}\ninitial S0\n", names.join(", "));
    for (state, input) in (0..states).flat_map(|state| (0..inputs).map(move |it| (state, it))) {
        text += &format!("S{state} -> S{} : i{input}\n", (state + input) % states);
    }
    let sandbox = Sandbox::with(&[("m.sneak", &text)]);
    let made = sandbox.run("generate m.sneak --criterion round-trip --json").exits(0).json();
    let leaves = states * inputs - (states - 1);
    assert_eq!(made["goals"]["total"], leaves);
    assert_eq!(made["goals"]["covered"], leaves);
}
