//! `sneakpath convert`

use serde_json::json;

use crate::sandbox::{DOOR, Sandbox};

const FORMATS: [(&str, &str); 5] = [
    ("sneak", "sneak"),
    ("scxml", "scxml"),
    ("dot", "dot"),
    ("mermaid", "mmd"),
    ("plantuml", "puml"),
];

/// It takes every input in every state, so what a format does with the rest does not matter.
const SWITCH: &str = "machine Switch
input push, pull
output on, off, stuck
initial Up
Up -> Down : push / emit on
Up -> Up : pull / emit stuck
Down -> Up : pull / emit off
Down -> Down : push / emit stuck
";

#[test]
fn each_format_reads_back_as_the_same_machine() {
    let sandbox = Sandbox::with(&[("switch.sneak", SWITCH)]);
    for (format, extension) in FORMATS {
        let copy = format!("copy.{extension}");
        assert_eq!(sandbox.run(&format!("convert switch.sneak -o {copy}")).exits(0).stdout, "");
        let printed = sandbox.run(&format!("convert switch.sneak --to {format}")).exits(0);
        assert_eq!(printed.stdout, sandbox.read(&copy));

        sandbox.run(&format!("test switch.sneak --impl {copy}")).exits(0);
        sandbox.edit(&copy, "stuck", "jammed");
        sandbox.run(&format!("test switch.sneak --impl {copy}")).exits(1);
    }
}

#[test]
fn every_format_but_sneak_names_its_losses_with_their_lines() {
    let model = format!("{DOOR}invariant active(Shut) || active(Open)\nscenario once = push\n");
    let sandbox = Sandbox::with(&[("door.sneak", &model)]);
    let whole = sandbox.run("convert --to sneak --json").exits(0).json();
    assert_eq!(whole["losses"], json!([]));
    assert!(whole["text"].as_str().unwrap().contains("invariant active(Shut) || active(Open)"));

    for (format, _) in &FORMATS[1..] {
        let command = format!("convert door.sneak --to {format}");
        sandbox.run(&command).exits(0).complains("invariants are left out").complains("sneak:8");
        let result = sandbox.run(&format!("{command} --json")).exits(0).json();
        assert_eq!(result["format"], *format);
        let places = json!([{"file": "door.sneak", "line": 9}]);
        let loss = json!({"message": "scenarios are left out", "places": places});
        assert!(result["losses"].as_array().unwrap().contains(&loss), "{result}");
    }
}

#[test]
fn an_earlier_result_is_overwritten_but_no_source_is() {
    let sandbox = Sandbox::atm();
    for source in ["atm.sneak", "./atm.sneak", "atm.py", "sneakpath.toml"] {
        let before = sandbox.read(source);
        sandbox.run(&format!("convert --to sneak -o {source}")).exits(2).complains("overwritten");
        assert_eq!(sandbox.read(source), before);
    }
    sandbox.write("stale.mmd", "stateDiagram-v2\n[*] --> Stale\nStale --> Stale : go\n");
    sandbox.run("convert stale.mmd -o atm.mmd").exits(0);
    sandbox.run("convert atm.mmd -o ./atm.mmd").exits(2).complains("is an input");
    sandbox.run("convert atm.sneak -o atm.mmd").exits(0);
    assert!(sandbox.read("atm.mmd").contains("Idle --> AwaitPin"));
}

#[test]
fn the_format_must_be_named_and_agree_with_the_extension() {
    let sandbox = Sandbox::door();
    sandbox.run("convert").exits(2).complains("name a format with --to");
    sandbox.run("convert --to dot -o door.scxml").exits(2).complains("but --to says dot");
    assert!(!sandbox.path("door.scxml").exists());
}
