//! What kills a mutant, under any test command.

use super::{c_project, score, score_fast, tally};
use crate::sandbox::Sandbox;

#[test]
fn a_test_whose_name_changes_kills_only_by_failing() {
    let sandbox = c_project("echo 1..1; echo \"ok 1 - the fee is $(./fee)\"");
    assert_eq!(tally(&score_fast(&sandbox, "")), (0, 4));
    sandbox.write(
        "check.sh",
        "echo 1..1; [ $(./fee) = 15 ] || printf 'not '; echo \"ok 1 - $(./fee)\"",
    );
    assert_eq!(tally(&score_fast(&sandbox, "")), (4, 4));
}

#[test]
fn a_test_that_is_skipped_or_missing_kills_nothing() {
    let lines = "[ $(./fee) = 15 ] && printf '1..2\\nok 1 - a\\nok 2 - b\\n' || printf '1..1\\nok 1 - a # SKIP\\n'";
    assert_eq!(tally(&score_fast(&c_project(lines), "")), (0, 4));
}

#[test]
fn a_failure_that_no_test_owns_kills() {
    let sandbox = c_project("printf '1..1\\nok 1 - a\\n'; [ $(./fee) = 15 ]");
    assert_eq!(tally(&score_fast(&sandbox, "")), (4, 4));
}

#[test]
fn a_test_that_is_expected_to_fail_is_left_out_of_junit_xml() {
    let cases = "<s><testcase name=\"a\"/><testcase name=\"b\"><skipped/><failure/></testcase></s>";
    let sandbox = c_project(&format!("./fee; echo '{cases}' >\"$1\""));
    sandbox.edit("sneakpath.toml", "check.sh", "check.sh {report}");
    assert_eq!(score_fast(&sandbox, "")["suites"][0]["tests"], 1);
}

#[test]
fn a_failure_that_does_not_repeat_kills_nothing() {
    let counter = Sandbox::with(&[]);
    let runs = counter.path("runs");
    let sandbox = c_project(&format!("./fee; echo >>{runs:?}; [ $(wc -l <{runs:?}) != 5 ]"));
    sandbox.edit("sneakpath.toml", "mutate", &format!("writable = {:?}\nmutate", counter.path("")));
    let scores = score(&sandbox, "--jobs 1");
    assert_eq!(tally(&scores), (0, 4));
    assert_eq!(scores["suites"][0]["audit"]["flaky_tests"][0], "the test command");
}

#[test]
fn a_mutant_that_only_the_plain_edit_s_compiler_refuses_is_not_viable() {
    let sandbox = c_project("./fee");
    sandbox.edit("sneakpath.toml", "cc ", "cc -Werror=div-by-zero ");
    sandbox.write("fee.c", "int fee(int n) { return n * 0; }\nint used(void) { return 1; }\n");
    sandbox.write("main.c", "int used(void);\nint main(void) { return !used(); }\n");
    let scores = score_fast(&sandbox, "");
    assert_eq!((tally(&scores), &scores["code_mutants"]["not_viable"]), ((0, 2), &2.into()));
}
