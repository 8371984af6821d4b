//! Whole web applications in Chromium: the example, and one that others wrote.

use std::sync::LazyLock;

use crate::emitted_code::playwright::playwright;
use crate::sandbox::{Sandbox, failing_inputs};
use crate::tools::tool;

/// With this gone, Undo forgets a save. It takes writing, saving and undoing, in that order.
pub const KEEPS_SAVED_TEXT: &str = "if (now) note.text = now.text;";

/// The default suite of the hand-written model, which takes seconds to generate.
static SUITE: LazyLock<String> = LazyLock::new(|| {
    let sandbox = Sandbox::example("notes");
    sandbox.run("generate -o suite.json").exits(0);
    sandbox.read("suite.json")
});

/// The default suite covers these too, in four times the steps.
const TRANSITIONS: &str = "--criterion transitions";

#[track_caller]
fn assert_found(sandbox: Sandbox, tests: &str, [file, right, wrong]: [&str; 3], shortest: &str) {
    sandbox.edit(file, right, wrong);
    let failures = failing_inputs(&sandbox.run(&format!("test {tests} --json")).exits(1).json());
    assert!(failures.iter().any(|inputs| inputs == shortest), "{failures:?}");
}

#[test]
#[ignore = "needs Chromium"]
fn the_editor_passes_its_hand_written_model() {
    let sandbox = Sandbox::with(&[("suite.json", &SUITE)]);
    sandbox.run("init --example notes").exits(0);
    let run = sandbox.run("test --suite suite.json").exits(0).prints("PASS");
    assert_eq!(run.stderr, "");
}

#[test]
#[ignore = "needs Chromium"]
fn a_title_that_is_accepted_twice_is_found_and_shrunk() {
    let refusal = r#"isTaken ? "That title is taken." : """#;
    let bug = ["notebook.js", refusal, r#""""#];
    assert_found(Sandbox::example("notes"), TRANSITIONS, bug, "new name new name");
}

#[test]
#[ignore = "needs Chromium"]
fn a_save_that_saves_nothing_is_found_and_shrunk() {
    let bug = ["editor.js", "note.text = note.draft;", ""];
    assert_found(Sandbox::example("notes"), TRANSITIONS, bug, "new name write save");
}

#[test]
#[ignore = "needs Chromium"]
fn an_undo_that_forgets_a_save_is_found_and_shrunk() {
    let sandbox = Sandbox::example("notes");
    sandbox.write("suite.json", &*SUITE);
    let bug = ["notebook.js", KEEPS_SAVED_TEXT, ""];
    assert_found(sandbox, "--suite suite.json", bug, "new name write save undo");
}

#[test]
#[ignore = "needs Chromium"]
fn the_editor_passes_the_model_ripped_from_it_until_it_changes() {
    let sandbox = Sandbox::example("notes");
    let run = sandbox.run("rip index.html -o ripped.sneak --events 20 -j 1").exits(0);
    run.complains("`test` will not read sneakpath.toml");
    sandbox.run("test ripped.sneak --impl index.html").exits(0).prints("PASS");
    sandbox.edit("editor.js", "count === 1", "count <= 1");
    sandbox.run("test ripped.sneak --impl index.html").exits(1).prints(r#"text "0 notes""#);
}

#[test]
#[ignore = "needs TodoMVC, Playwright and Chromium"]
fn todomvc_passes_the_model_ripped_from_it_also_under_playwright() {
    let page = tool("node/node_modules/todomvc/examples/vanillajs/index.html");
    let sandbox = Sandbox::with(&[("sneakpath.toml", &format!("impl = {page:?}"))]);
    sandbox.run("rip -o todos.sneak --events 15 -j 1").exits(0);
    assert!(sandbox.read("todos.sneak").contains(r#"text "1 item left""#));
    sandbox.run("test todos.sneak").exits(0).prints("PASS");
    sandbox.run("export todos.sneak --criterion transitions -o todos.spec.mjs").exits(0);
    playwright(&sandbox, "").exits(0).prints(" passed");
}
