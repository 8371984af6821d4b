use serde_json::json;

use crate::sandbox::{DOOR, OVERFLOWING, Sandbox};

const COUNTER: &str = "machine Counter
var n: int = 0
input up
output ok
initial On
On -> On : up [n >= 0] / n += 1; emit ok
On -> Off : up [n < 0]
";

#[test]
fn a_sound_model_gives_its_size() {
    let found = Sandbox::atm().run("check --json").exits(0).json();
    let size = json!({"states": 5, "transitions": 11, "inputs": 6, "configurations": 16160, "exhaustive": true});
    for (field, value) in size.as_object().unwrap() {
        assert_eq!(found[field], *value, "{field}");
    }
    assert_eq!(found["findings"], json!([]));
}

#[test]
fn an_error_found_by_exploring_is_a_finding_with_its_trace() {
    let sandbox = Sandbox::with(&[("m.sneak", OVERFLOWING)]);
    sandbox.run("check").exits(1).prints("m.sneak:6").prints("leaves its range").prints("up x3");
    let finding = &sandbox.run("check --json").exits(1).json()["findings"][0];
    assert_eq!((&finding["severity"], &finding["line"]), (&json!("error"), &json!(6)));
    assert_eq!(finding["steps"].as_array().unwrap().len(), 3);
}

#[test]
fn the_other_commands_refuse_a_model_with_an_error() {
    let sandbox = Sandbox::with(&[("m.sneak", OVERFLOWING)]);
    for command in ["generate", "test --impl m.sneak", "score", "harden -o s.json"] {
        assert_eq!(sandbox.run(command).exits(2).complains("up x3").stdout, "");
    }
}

#[test]
fn a_dead_end_and_an_impossible_guard_are_only_warnings() {
    let text = "machine M\ninput go(n: 0..9)\noutput ok\ninitial A\n\
        A -> B : go [n <= 9] / emit ok\nA -> A : go [n > 9]\n";
    let sandbox = Sandbox::with(&[("m.sneak", text)]);
    sandbox
        .run("check")
        .exits(0)
        .prints("dead end")
        .prints("m.sneak:6")
        .prints("0 errors, 2 warnings");
    sandbox
        .run("generate --criterion transitions")
        .exits(0)
        .prints("infeasible: ")
        .prints("m.sneak:6");
}

#[test]
fn an_unbounded_counter_ends_with_an_explanation_and_no_false_proof() {
    let sandbox = Sandbox::with(&[("m.sneak", COUNTER)]);
    sandbox
        .run("check")
        .exits(0)
        .prints("not exhaustive")
        .prints("unbounded and still growing: `n`")
        .prints("--budget");
    let found = sandbox.run("check --json --budget 1,000").exits(0).json();
    assert_eq!(found["exhaustive"], false);
    assert!((1000..1260).contains(&found["configurations"].as_u64().unwrap()));
    let generate = "generate --criterion transitions --budget 1e3";
    sandbox.run(generate).exits(0).prints("unknown: ").prints("--budget").prints("m.sneak:7");
    let goals = &sandbox.run(&format!("{generate} --json")).json()["goals"];
    assert_eq!(*goals, json!({"total": 2, "covered": 1, "infeasible": 0, "unknown": 1}));
}

#[test]
fn empty_cut_off_binary_and_absurdly_nested_files_are_unusable() {
    let deep = |open: &str| open.repeat(200_000).into_bytes();
    let sandbox = Sandbox::with(&[]);
    for (name, bytes) in [
        ("empty.sneak", Vec::new()),
        ("empty.dot", Vec::new()),
        ("cut.sneak", DOOR.trim_end_matches("closed\n").into()),
        ("cut.dot", b"digraph g { a -> b [label=\"x/".to_vec()),
        ("binary.sneak", (0..=255).cycle().take(5000).collect()),
        ("deep.sneak", [DOOR.as_bytes(), b"Open -> Open : push [", &deep("(")].concat()),
        ("deep.dot", [b"digraph ", &deep("{")[..]].concat()),
    ] {
        sandbox.write(name, bytes);
        sandbox.run(&format!("check {name}")).exits(2).complains(name);
    }
}

#[test]
fn a_huge_or_missing_file_is_refused_by_name() {
    let sandbox = Sandbox::door();
    std::fs::File::create(sandbox.path("huge.sneak")).unwrap().set_len(1 << 30).unwrap();
    sandbox.run("check huge.sneak").exits(2).complains("larger than 256 MiB");
    sandbox.run("check dor.sneak").exits(2).complains("did you mean door.sneak?");
}
