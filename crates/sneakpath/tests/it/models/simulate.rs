use serde_json::json;

use crate::sandbox::{DOOR, OVERFLOWING, Sandbox};

#[test]
fn each_step_shows_its_state_changes_and_outputs() {
    let run = Sandbox::atm().run("simulate atm.sneak card pin(7) service").exits(0);
    let expected = "\
start    Idle, tries = 0, balance = 100, pending = 0
card     AwaitPin  / ask_pin
pin(7)   AwaitPin, tries = 1  / retry
service  AwaitPin  / no output
";
    assert_eq!(run.stdout, expected);
}

#[test]
fn the_json_has_steps_as_in_a_suite_and_the_model_may_be_left_out() {
    let step = json!({"input": "push", "args": {}, "outputs": ["opened"], "state": ["Open"]});
    let steps = Sandbox::door().run("simulate push --json").exits(0).json();
    assert_eq!(steps, json!({"initial": ["Shut"], "steps": [step]}));
}

#[test]
fn an_error_in_the_model_is_a_finding() {
    let sandbox = Sandbox::with(&[("m.sneak", OVERFLOWING)]);
    sandbox.run("simulate m.sneak up up").exits(0);
    sandbox.run("simulate m.sneak up up up").exits(1).prints("n = 2").complains("m.sneak:6");
}

#[test]
fn an_impossible_or_unknown_step_is_unusable() {
    let sandbox =
        Sandbox::with(&[("m.sneak", &DOOR.replace("otherwise ignore", "otherwise impossible"))]);
    sandbox
        .run("simulate m.sneak push push")
        .exits(2)
        .complains("step 2: `push` is impossible in Open");
    sandbox.run("simulate m.sneak psuh").exits(2).complains("did you mean `push`?");
    sandbox.run("simulate m.sneak push(1)").exits(2).complains("takes 0 arguments");
}
