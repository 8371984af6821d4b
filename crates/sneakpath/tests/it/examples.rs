//! The example systems: each is a sound model, whose suite tells its class from a faulty one.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// Gives the steps of the default suite.
fn passes_but_not_with(example: &str, right: &str, wrong: &str) -> Vec<Value> {
    let sandbox = Sandbox::example(example);
    assert_eq!(sandbox.run("check --json").exits(0).json()["findings"], json!([]));
    sandbox.run("generate -o suite.json").exits(0);
    assert_eq!(sandbox.run("test --suite suite.json").exits(0).stderr, "");
    let drawn = sandbox.run("draw --suite suite.json --json").exits(0).json();
    assert_eq!(drawn["not_covered"], json!({"states": 0, "transitions": 0}));

    sandbox.edit(&format!("{example}.py"), right, wrong);
    sandbox.run("test --suite suite.json").exits(1);

    let suite: Value = serde_json::from_str(&sandbox.read("suite.json")).unwrap();
    let tests = suite["tests"].as_array().unwrap().iter();
    tests.flat_map(|test| test["steps"].as_array().unwrap().clone()).collect()
}

#[test]
fn the_ordered_set_s_suite_overflows_it() {
    let steps = passes_but_not_with("ordset", "MAX_RESIZES = 1", "MAX_RESIZES = 2");
    assert!(steps.iter().any(|step| step["error"] == "OverflowException"));
}

#[test]
fn the_cruise_control_s_suite_reaches_top_speed() {
    let steps = passes_but_not_with("cruise_control", "TOP_SPEED = 120.0", "TOP_SPEED = 121.0");
    assert!(steps.iter().any(|step| step["observed"]["speed"] == 120.0));
}

#[test]
fn the_cd_player_s_suite_sees_a_forgotten_track() {
    let switch = "self._powered = not self._powered";
    passes_but_not_with("cd_player", switch, &format!("{switch}; self._track = 1"));
}

#[test]
fn the_traffic_lights_suite_sees_a_late_change() {
    passes_but_not_with("traffic_lights", "WAIT_MS = 20_000", "WAIT_MS = 20_001");
}
