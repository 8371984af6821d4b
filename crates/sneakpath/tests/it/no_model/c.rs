//! C's caller, and the tests that are written for C.

use serde_json::json;

use crate::sandbox::Sandbox;

const STACK: [(&str, &str); 2] =
    [("include/stack.h", include_str!("c/stack.h")), ("src/stack.c", include_str!("c/stack.c"))];
const BUILD: &str = "cc -std=c11 -pedantic -Wall -Wextra -Werror -Iinclude -o pinned pinned.c";

#[test]
fn the_tests_of_a_c_module_kill_what_the_search_says_they_do() {
    let sandbox = Sandbox::with(&STACK);
    let harden = "harden --mutate src/stack.c -o pinned.c --effort 5000steps --jobs 1 --json";
    let claimed = sandbox.run(harden).exits(0).json();
    assert_eq!(claimed["code_mutants"]["survivors"], json!([]));
    let written = sandbox.read("pinned.c");
    assert!(written.contains(", &stack) == STACK_OK);") && written.contains("stack_free(stack);"));
    sandbox.write("sneakpath.toml", format!("build = {BUILD:?}\ntest_command = \"./pinned\"\n"));
    sandbox.run("score --mutate src/stack.c --jobs 1 --min-score 100").exits(0);
}

#[test]
fn c_tests_pass_each_kind_of_argument_and_include_the_files_that_they_need() {
    let sandbox = Sandbox::with(&STACK);
    sandbox.write("src/kinds.c", include_str!("c/kinds.c"));
    let harden = "harden --mutate src/kinds.c -o pinned.c --effort 8000steps --jobs 1";
    sandbox.run(harden).exits(0).prints("apply: it takes a pointer to a function");
    let written = sandbox.read("pinned.c");
    for part in
        ["top_plus(stack, ", "EXPECT_REAL(got.x, ", "tally.total", "negated", "\\351\"", "u);"]
    {
        assert!(written.contains(part), "no `{part}` in:\n{written}");
    }
    sandbox.shell(&format!("{BUILD} && ./pinned")).exits(0);
}

#[test]
fn what_is_undefined_or_unsteady_in_c_is_never_asserted() {
    let sandbox = Sandbox::with(&[("hazards.c", include_str!("c/hazards.c"))]);
    let harden = "harden --mutate hazards.c -o pinned.c --effort 20000steps --jobs 1 --json";
    let crashes = sandbox.run(harden).exits(0).json()["crashes"].to_string();
    for crash in ["status 3", "AssertionFailure", "a signed sum overflows", "first([])"] {
        assert!(crashes.contains(crash), "no `{crash}` in {crashes}");
    }
    // An index beyond the list would be the script's own fault.
    assert!(!crashes.contains("at(["), "{crashes}");
    let written = sandbox.read("pinned.c");
    assert!(written.contains("sign("));
    for call in ["quits(", "overflows(", "recurses(", "unset(", "stamp(", "saves(", "listens("] {
        assert!(!written.contains(call), "`{call}` is in:\n{written}");
    }
}

#[test]
fn c_texts_that_are_too_long_to_show_are_still_compared() {
    let old = "#include <string.h>
        const char *rule(void) { static char line[500]; memset(line, '-', 498); return line; }";
    let sandbox = Sandbox::with(&[("old.c", old), ("new.c", &old.replace("498", "499"))]);
    sandbox.run("compare old.c new.c --effort 500steps").exits(1).prints("rule()");
}

#[test]
#[ignore = "needs python3"]
fn the_faulty_c_atm_differs_from_the_python_one_and_the_sound_one_does_not() {
    let sandbox = Sandbox::atm();
    let same = sandbox.run("compare atm.py atm.c --effort 5000steps --json").exits(0).json();
    assert!(same["compared"].as_array().unwrap().contains(&json!("Atm.card")), "{same}");
    sandbox.run("compare atm.py faulty_atm.c --effort 100000steps").exits(1);
}
