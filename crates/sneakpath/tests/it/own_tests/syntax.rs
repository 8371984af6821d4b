//! JSX, syntax that a grammar does not know, and the files that are passed over.

use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use super::{c_project, score, score_fast, survivors, tally};
use crate::sandbox::Sandbox;
use crate::tools::tool;

const SUM: &str = "def total(a):\n    return a + 2\n";
const CHECK: &str = "--test-command 'python3 check.py' --operators aor --jobs 1";

/// As `file:line: why`.
fn passed_over(scores: &Value) -> Vec<String> {
    let entry = |it: &Value| {
        let line = it.get("line").map_or(String::new(), |line| format!(":{line}"));
        format!("{}{line}: {}", it["file"].as_str().unwrap(), it["why"].as_str().unwrap())
    };
    scores["code_mutants"]["passed_over"].as_array().unwrap().iter().map(entry).collect()
}

#[test]
#[ignore = "needs Node.js and esbuild"]
fn jsx_is_switched_in_attributes_children_spreads_and_hooks() {
    let view = r#"const h = (tag, props, ...children) => ({ tag, ...props, children });
const useState = (first) => [first()];
export function View({ rest }) {
  const [count] = useState(() => 'one');
  return <p id="plain" title="a &amp; b\n" {...rest('spread')}>
    {count && <b lang="unseen" alt="&lt;">{'child'}</b>}
  </p>;
}"#;
    let check = r#"const { id, title, more, children } = require('./out.cjs').View({ rest: (more) => ({ more }) });
require('node:assert').deepEqual(
  [id, title, more, children[0].children, children[0].alt], ['plain', 'a & b\\n', 'spread', ['child'], '<']);"#;
    let esbuild = tool("node/node_modules/.bin/esbuild");
    for name in ["view.js", "view.jsx", "view.tsx"] {
        let flags = "--loader:.js=jsx --jsx-factory=h --format=cjs --outfile=out.cjs";
        let script = format!("{esbuild:?} {name} {flags} && node check.cjs");
        let sandbox = Sandbox::with(&[(name, view), ("check.cjs", check), ("check.sh", &script)]);
        let line = format!("--test-command 'sh check.sh' --mutate {name} --operators lvr --jobs 1");
        let scores = score_fast(&sandbox, &line);
        assert_eq!((tally(&scores), survivors(&scores, "old")), ((6, 7), vec!["\"unseen\""]));
        // Only a switch can tell that.
        assert_eq!(survivors(&scores, "reason"), ["unseen"]);
    }
}

#[test]
#[ignore = "needs Python"]
fn python_that_is_passed_over_keeps_its_indentation_and_its_strings() {
    // The grammar refuses a line that is indented less within brackets, after an operator.
    let code = "def text(a):\n\tif a:\n\t\tfor _ in (1 +\n1,):  # it's\n\t\t\tb = '''x\n y'''\n\
                \t\telse: b += 'z\\\n!'\n\t\treturn b, a + 2\n";
    let check = "from fee import text\nassert text(5) == ('x\\n yz!', 7)\n";
    let sandbox = Sandbox::with(&[("fee.py", code), ("check.py", check)]);
    let scores = score_fast(&sandbox, &format!("{CHECK} --mutate fee.py"));
    assert_eq!(tally(&scores), (5, 5));
    assert_eq!(passed_over(&scores), ["fee.py:3: a construct that cannot be read as Python"]);
    assert_eq!(scores["suites"][0]["statements"]["total"], 3);
}

#[test]
#[ignore = "needs Python"]
fn a_file_that_is_really_broken_fails_its_tests_or_is_refused_with_its_line() {
    let broken = format!("{SUM}y = = 2\n");
    let files = [("fee.py", &*broken), ("check.py", "import fee"), ("bad.py", "\ny = = 2\n")];
    let sandbox = Sandbox::with(&files);
    sandbox.run(&format!("score {CHECK} --mutate fee.py")).exits(1).complains("SyntaxError");
    let named = sandbox.run(&format!("score {CHECK} --mutate fee.py bad.py"));
    named.exits(2).complains("bad.py:2: cannot read this as Python");
}

#[test]
fn every_source_file_that_is_passed_over_in_a_folder_is_named() {
    let sandbox = c_project("./fee | grep -qx 15");
    let code = "int f(int n) { return n + 1; }\n";
    let silent = [".hidden.c", "tests/a.cpp", "fee_test.c", "ignored.c", "notes.txt", "plain.html"];
    for name in ["a.cpp", "App.vue", "build/b.c", "examples/c.c", "lib/vendor/d.c", "e.min.js"] {
        sandbox.write(name, code);
    }
    silent.iter().for_each(|name| sandbox.write(name, code));
    sandbox.write(".gitignore", "ignored.c");
    sandbox.write("bad.py", "y = = 2");
    sandbox.write("latin.c", b"\n/* caf\xe9 */");
    sandbox.write("made.c", format!("/* A tool has generated this.\n   DO NOT EDIT. */\n{code}"));
    sandbox.write("page.html", "<script>go(1 + 2)</script>");
    std::fs::File::create(sandbox.path("huge.py")).unwrap().set_len(33 << 20).unwrap();
    symlink("fee.c", sandbox.path("link.c")).unwrap();
    symlink("lib", sandbox.path("linked")).unwrap();
    let expected = [
        "App.vue: Vue is not mutated",
        "a.cpp: C++ is not mutated",
        "bad.py:1: cannot read this as Python",
        "build/b.c: a build product",
        "check.sh: Shell is not mutated",
        "e.min.js: named as a tool's settings, output or declarations",
        "examples/c.c: an example, a benchmark or documentation",
        "huge.py: larger than 32 MiB",
        "latin.c:2: not UTF-8",
        "lib/vendor/d.c: vendored",
        "link.c: a link",
        "linked: a link",
        "made.c: generated",
        "page.html: a page that is not the implementation",
    ];
    let scores = score(&sandbox, "--mutate .");
    assert_eq!((passed_over(&scores), tally(&scores)), (expected.map(String::from).into(), (4, 4)));

    sandbox.run("score --mutate latin.c fee.c").exits(2).complains("latin.c:2: only UTF-8");
    sandbox.run("score --mutate lib").exits(2).complains("vendored: lib/vendor/d.c");
}

#[test]
fn a_named_file_is_mutated_and_the_text_lists_the_others_by_reason() {
    let sandbox = c_project("./fee | grep -qx 15");
    sandbox.edit("fee.c", "int fee", "// @generated\nint fee");
    (1..=7).for_each(|number| sandbox.write(&format!("{number}.kt"), ""));
    let names = "1.kt, 2.kt, 3.kt, 4.kt, 5.kt, 6.kt, 7.kt";
    let short = sandbox.run("score --mutate . fee.c").exits(0).prints("4 code mutants");
    short.prints(&format!("8 files passed over: {names} (Kotlin is not mutated), "));
    sandbox
        .run("score --mutate . fee.c --all")
        .exits(0)
        .prints(&format!("  Kotlin is not mutated: {names}\n"));
}

#[test]
#[ignore = "needs pytest"]
fn the_bare_command_mutates_what_the_project_ships() {
    let settings = format!("[python]\ninterpreter = {:?}\n", tool("pytest/bin/python"));
    let project = |home: &str| {
        Sandbox::with(&[
            ("sneakpath.toml", &settings),
            ("pytest.ini", &format!("[pytest]\npythonpath = {home}\n")),
            ("tests/test_fee.py", "import fee\ndef test_total():\n    assert fee.total(5) == 7\n"),
            (&format!("{home}/fee.py"), SUM),
        ])
    };
    let sandbox = project("src");
    for name in ["benchmarks/a.py", "doc/conf.py", "release.py", "scripts/b.py", "src/c.js"] {
        sandbox.write(name, "x = 1 + 2\n");
    }
    let bare = "--mutate --operators aor --jobs 1";
    let scores = score_fast(&sandbox, bare);
    let expected = [
        "benchmarks/a.py: an example, a benchmark or documentation",
        "doc/conf.py: an example, a benchmark or documentation",
        "release.py: a script or tool beside the product's code",
        "scripts/b.py: a script or tool beside the product's code",
        "src/c.js: no tests were found for JavaScript",
    ];
    assert_eq!((passed_over(&scores), tally(&scores)), (expected.map(String::from).into(), (5, 5)));
    assert_eq!(tally(&score_fast(&project("scripts"), bare)), (5, 5));
}

#[test]
#[ignore = "needs Python"]
fn harden_names_what_it_passes_over() {
    let sandbox = Sandbox::door();
    sandbox.write("fast.pyx", "");
    let line = "harden door.sneak --impl door.py --mutate . --sample 1 -o suite.json";
    let named = json!([{"file": "fast.pyx", "why": "Cython is not mutated"}]);
    let made = sandbox.run(&format!("{line} --json")).exits(0).json();
    assert_eq!(made["code_mutants"]["passed_over"], named);
    sandbox.run(line).exits(0).prints("1 file passed over: fast.pyx (Cython is not mutated)");
}

#[test]
#[ignore = "needs Python"]
fn lines_may_end_with_a_carriage_return_alone() {
    let check = "import sums\nsums.total(1)\n";
    let sandbox = Sandbox::with(&[("sums.py", &SUM.replace('\n', "\r")), ("check.py", check)]);
    let scores = score_fast(&sandbox, &format!("{CHECK} --mutate sums.py"));
    assert_eq!(
        (tally(&scores), &scores["suites"][0]["code_survivors"][0]["line"]),
        ((0, 5), &2.into())
    );
}
