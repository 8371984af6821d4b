//! Each run checks a few of its verdicts as plain edits, and mends itself where they are wrong.

use super::{c_project, score, score_fast, tally};
use crate::sandbox::Sandbox;

fn fallback(sandbox: &Sandbox) -> ((u64, u64), String) {
    let scores = score(sandbox, "");
    (tally(&scores), scores["suites"][0]["audit"]["fallback"].as_str().unwrap().to_owned())
}

#[test]
fn survivors_that_a_plain_edit_kills_are_all_judged_again() {
    // No switch changes the text that this reads.
    let sandbox = c_project("./fee; grep -qF 'n * 3' fee.c");
    for _ in 0..2 {
        let (kills, why) = fallback(&sandbox);
        assert_eq!(kills, (4, 4));
        assert!(why.contains("every survivor is run as a plain edit"), "{why}");
    }
    let again = sandbox.run("score").exits(0).complains("which is slower");
    assert!(!again.stderr.contains("earlier run"), "{}", again.stderr);
}

#[test]
fn kills_that_a_plain_edit_does_not_repeat_are_all_judged_again() {
    let (kills, why) = fallback(&c_project("[ $(./fee) = 15 ] || ! grep -q sneakpath fee.c"));
    assert_eq!(kills, (0, 4));
    assert!(why.contains("every killed mutant"), "{why}");
}

#[test]
fn a_file_that_seems_unreached_is_tried_as_a_plain_edit() {
    let sandbox = c_project("[ $(./fee) = 15 ] && grep -qF '7 - 2' tax.c");
    sandbox.write("tax.c", "int tax(void) { return 7 - 2; }\n");
    sandbox.edit("sneakpath.toml", "'fee.c'", "['fee.c', 'tax.c']");
    sandbox.edit("sneakpath.toml", "main.c", "main.c tax.c");
    assert_eq!(fallback(&sandbox).0, (8, 8));
}

#[test]
fn reused_results_that_no_longer_hold_are_found_again() {
    let outside = Sandbox::with(&[("strict", "yes")]);
    let sandbox = c_project(&format!("[ $(./fee) = 15 ] || [ ! -s {:?} ]", outside.path("strict")));
    assert_eq!(tally(&score_fast(&sandbox, "")), (4, 4));
    assert_eq!(score_fast(&sandbox, "")["reused_cells"], 4);
    outside.write("strict", "");
    let scores = sandbox.run("score --json").exits(0).complains("no longer holds").json();
    assert_eq!((tally(&scores), &scores["reused_cells"]), ((0, 4), &0.into()));
}

#[test]
fn tests_that_run_none_of_the_code_give_no_score() {
    c_project("true").run("score").exits(3).complains("no test reaches");
}
