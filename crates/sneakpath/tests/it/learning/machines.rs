//! What is learned over given inputs, and how it is written.

use serde_json::json;

use super::lock;
use crate::sandbox::{DOOR, Sandbox};

const LEARN: &str = "learn -o learned.sneak";
const TEST: &str = "test learned.sneak --effort 300steps";

#[test]
fn a_model_is_learned_with_named_states_and_its_usual_answer() {
    let sandbox = Sandbox::door();
    let learned = sandbox.run(&format!("{LEARN} --impl door.sneak --json")).exits(0).json();
    assert_eq!([&learned["states"], &learned["transitions"]], [2, 2]);
    assert!(learned["guarantee"]["max_states"].as_u64().unwrap() > 2);
    let text = sandbox.read("learned.sneak");
    for line in ["bugs included", "otherwise ignore", "Start -> AfterPush : push / emit opened"] {
        assert!(text.contains(line), "{text}");
    }
    sandbox
        .run("test door.sneak --impl learned.sneak --criterion complete --extra-states 1")
        .exits(0);
}

#[test]
fn dot_is_written_too_and_only_an_unedited_model_is_replaced() {
    let (sandbox, learn) = (Sandbox::door(), "learn -o l.dot --impl door.sneak");
    sandbox.run(learn).exits(0);
    sandbox.run("test l.dot --impl door.sneak --effort 0").exits(0);
    sandbox.run(learn).exits(0).prints("Nothing has changed");
    sandbox.edit("l.dot", "opened", "ajar");
    sandbox.run(learn).exits(2).complains("was edited by hand");
    sandbox.run("learn -o door.sneak --impl l.dot").exits(2).complains("is not a learned model");
}

#[test]
fn results_exceptions_arguments_and_pauses_pass_their_own_test() {
    let source = r#"record Slot { size: 0..2, tags: list({"x"}, 1) }
        input put(n: 0..9, tag: {"x, y"}), peek: Slot?, `SYN+ACK(V,V,0)`
        output ring, `a b`
        initial Empty
        Empty -> Full : put [n < 5] / emit `a b`; emit ring
        Empty : put [else] / throw TooBig
        Empty : peek / return none
        Full : peek / return Slot(1, ["x"])
        Full -> Empty : after 2s / emit ring
        Full : `SYN+ACK(V,V,0)` / emit ring"#;
    let sandbox = Sandbox::with(&[("source.sneak", source)]);
    let inputs = r#"--input 'put(1, "x, y")' --input 'put(n=7, "x, y")' --input peek
        --input 'SYN+ACK(V,V,0)' --input 'wait(2000ms)'"#;
    sandbox.run(&format!("{LEARN} --impl source.sneak {inputs}")).exits(0).prints("2 states");
    let text = sandbox.read("learned.sneak");
    for line in [
        "Start : put [n == 7] / throw TooBig",
        "Start : peek / return none",
        r#": peek / return PeekResult(1, ["x"])"#,
        "-> Start : `wait(2s)` / emit ring",
    ] {
        assert!(text.contains(line), "{text}");
    }
    assert!(!text.contains("otherwise"), "{text}");
    sandbox.run(&format!("{TEST} --impl source.sneak")).exits(0);
}

#[test]
#[ignore = "needs Python"]
fn a_class_is_learned_over_calls_beside_the_configuration_of_another_model() {
    let sandbox = Sandbox::atm();
    sandbox.edit("atm.py", "def card(", "def insert(");
    let config =
        sandbox.read("sneakpath.toml") + "[methods]\ncard = 'insert'\nwithdraw = 'withdraw'";
    sandbox.write("sneakpath.toml", config);
    let inputs = "--input card --input 'pin(1234)' --input 'pin(0)' --input cancel";
    sandbox.run(&format!("{LEARN} {inputs}")).exits(0);
    assert!(sandbox.read("learned.sneak").contains(": pin [code == 1234] / emit menu"));
    sandbox.run(TEST).exits(0);
}

#[test]
#[ignore = "needs Python"]
fn a_step_that_crashes_is_named_and_never_sent_by_the_model() {
    let sandbox = lock("if name == 'c' and held == 2: os._exit(9)");
    let learn = "learn -o learned.sneak --input a --input b --input c --effort 150steps --json";
    let learned = sandbox.run(learn).exits(0).json();
    let why = "after a, a, it crashes, so the model does not send it there";
    assert_eq!(learned["left_open"], json!([{"name": "c", "why": why}]));
    sandbox.run(TEST).exits(0);
}

#[test]
#[ignore = "needs Python"]
fn a_secret_that_a_reply_repeats_reaches_neither_the_model_nor_the_store() {
    let sandbox = lock("if name == 'b': reply['outputs'].append(f'hello({sys.argv[1][6:]})')");
    let command = "-- python3 lock.py --key=swordfish";
    sandbox
        .run(&format!("{LEARN} --effort 1500steps {command}"))
        .exits(0)
        .prints("may be a secret");
    sandbox.shell("grep -r swordfish learned.sneak .sneakpath").exits(1);
    sandbox.run(&format!("{TEST} {command}")).exits(0);
}

#[test]
fn a_run_that_is_cut_short_claims_nothing() {
    let counter = "var n: int = 0\ninput up: int\ninitial On\nOn : up / n += 1; return n";
    let sandbox = Sandbox::with(&[("door.sneak", DOOR), ("counter.sneak", counter)]);
    let cut = sandbox.run("learn -o c.sneak --impl counter.sneak --effort 300steps --json");
    let cut = cut.exits(0).json();
    assert_eq!([&cut["ending"], &cut["guarantee"]], [&json!("out_of_budget"), &json!(null)]);
    assert!(sandbox.read("c.sneak").contains("Not guaranteed: the budget ended first"));
    sandbox.run("learn -o d.sneak --impl door.sneak --effort 0").exits(2).complains("no model yet");
}

#[test]
fn what_cannot_be_learned_is_refused() {
    let sandbox = Sandbox::door();
    for (arguments, why) in [
        ("-o l.txt --impl door.sneak", "ends in .sneak"),
        ("-o l.sneak -- true", "no inputs to learn over"),
        ("-o l.sneak --input 'f(1)' --input 'f(1,2)' -- true", "one list of parameters for `f`"),
        ("-o l.sneak --impl door.sneak --input pull --effort 99steps", "would test nothing"),
    ] {
        sandbox.run(&format!("learn {arguments}")).exits(2).complains(why);
    }
}
