//! Which mutants a project's own tests meet.

use super::{score, score_switched, survivors, tally};
use crate::mutation::with_pytest;
use crate::sandbox::Sandbox;

/// Its test calls `fee`, and checks nothing.
fn untested(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with(files);
    let settings = "mutate = 'src'\nbuild = 'cc -o fee main.c src/fee.c'\ntest_command = './fee'\n";
    sandbox.write("sneakpath.toml", settings);
    sandbox.write("main.c", "int fee(int);\nvoid count(int n) {}\nint main(void) { fee(5); }\n");
    sandbox
}

#[test]
#[ignore = "needs pytest"]
fn by_default_a_lost_decorator_survives_and_logging_has_no_mutants() {
    let code = "import logging\n\ndef checked(view):\n    return view\n\n@checked\ndef name():\n    \
                logging.info('asked %d', 1)\n    return 'shop'\n";
    let test = "import shop\ndef test_it():\n    assert shop.name() == 'shop'\n";
    let sandbox = with_pytest(&[("shop.py", code), ("test_shop.py", test)]);
    let (scores, _) = score_switched(&sandbox, "--mutate --jobs 1");
    assert_eq!((tally(&scores), survivors(&scores, "old")), ((2, 3), vec!["@checked"]));
    sandbox.run("select").exits(0);
}

#[test]
fn lean_is_the_default_and_adds_to_whole_operators() {
    let sandbox = untested(&[("src/fee.c", "int fee(int n) { return n * 3; }\n")]);
    let new = |arguments| survivors(&score(&sandbox, arguments), "new").join(", ");
    assert_eq!(new(""), "n / 3, 4");
    assert_eq!(new("--operators lean,lvr"), "n / 3, 0, -3, 4");
}

#[test]
fn what_markers_and_patterns_leave_out_is_counted_or_named() {
    let code = "void count(int);\nint fee(int n) {\n  count(n * 2);\n  n *= 4; // pragma: no mutate\n  return -n;\n}\n";
    let sandbox = untested(&[("src/fee.c", code), ("src/old/a.c", code), ("src/b_table.c", code)]);
    sandbox.edit("sneakpath.toml", "mutate", "exclude = 'src/old'\nskip_calls = ['cou*']\nmutate");
    let scores = score(&sandbox, "--exclude '*_table.c'");
    assert_eq!(survivors(&scores, "file"), ["src/fee.c"; 2]);
    assert_eq!(scores["code_mutants"]["skipped"], 5);
    let shown = sandbox.run("score --exclude '*_table.c' --all").prints("5 mutants left out by");
    shown.prints("excluded by a pattern: src/b_table.c, src/old/a.c");
    sandbox.run("score --exclude src").exits(2).complains("every file is excluded");
    sandbox.run("score --exclude '['").exits(2).complains("unclosed character class");
}
