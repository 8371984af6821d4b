//! `--since`: which lines count as changed, and what happens when none has a mutant.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const FEE: &str = "int fee(int n) {
    if (n > 0) {
        /* Three each. */
        n = n * 3; // cents
    }
    return n;
}
int tax(int n) { return n + 1; }
int tip(int n) { return n + 2; }
";
const MAIN: &str =
    "#include <stdio.h>\nint fee(int);\nint main(void) { printf(\"%d\\n\", fee(5)); }\n";
const SETTINGS: &str = "mutate = 'src'\noperators = ['aor']\n\
    build = 'sh -c \"cc -o fee main.c src/*.c\"'\ntest_command = 'sh check.sh'\n";

/// A project in C, committed on the branch `main`. Only `fee` is tested.
pub fn repository() -> Sandbox {
    let sandbox = Sandbox::with(&[
        ("sneakpath.toml", SETTINGS),
        ("src/fee.c", FEE),
        ("main.c", MAIN),
        ("check.sh", "./fee | grep -qx 15"),
    ]);
    git(&sandbox, "git init -qb main && git add . && git commit -qm base");
    sandbox
}

pub fn git(sandbox: &Sandbox, commands: &str) {
    let user = "export GIT_AUTHOR_NAME=a GIT_COMMITTER_NAME=a EMAIL=a@example.org";
    sandbox.shell(&format!("{user}; {commands}")).exits(0);
}

fn lines_with_survivors(sandbox: &Sandbox, revision: &str) -> Vec<String> {
    let scores = sandbox.run(&format!("score --since {revision} --json")).exits(0).json();
    let survivors = scores["suites"][0]["code_survivors"].as_array().unwrap();
    let place = |it: &Value| format!("{}:{}", it["file"].as_str().unwrap(), it["line"]);
    let mut places = Vec::from_iter(survivors.iter().map(place));
    places.dedup();
    places
}

#[test]
#[ignore = "needs Git"]
fn a_change_with_no_mutant_passes_and_runs_no_test() {
    let sandbox = repository();
    sandbox.write("check.sh", "exit 1");
    let score = "score --since main --operators aor,std --min-score 100";
    for (old, new) in [
        ("int fee", "int fee"),
        ("Three each.", "Three\n each, n * 3."),
        ("// cents", "// in cents"),
        ("int tip(int n) { return n + 2; }\n", ""),
        ("\n", "\r\n"),
        ("int fee", "extern int unused;\nint fee"),
    ] {
        sandbox.write("src/fee.c", FEE.replace(old, new));
        let text = sandbox.run(score).exits(0).stdout;
        assert_eq!(text, "No changed line has a mutant to score (since main).\n", "{new}");
    }
    let files = "--sarif s.sarif --junit j.xml --markdown s.md --matrix m.json";
    let scores = sandbox.run(&format!("{score} {files} --json")).exits(0).json();
    assert_eq!(scores["code_mutants"]["total"], 0);
    assert_eq!(scores["suites"][0]["code_ms"], Value::Null);
    assert_eq!(scores["suites"][0]["code_survivors"], json!([]));
    assert!(sandbox.read("s.sarif").contains(r#""results":[]"#));
    assert!(sandbox.read("j.xml").contains(r#"failures="0""#));
    assert!(sandbox.read("s.md").contains("No changed line has a mutant"));
    sandbox.run("report").exits(0);

    for shard in ["1/2", "2/2"] {
        sandbox.run(&format!("{score} --shard {shard}")).exits(0);
    }
    sandbox.run(&format!("{score} --merge .sneakpath/shards")).exits(0).prints("No changed line");
    sandbox.run("score --since main --mutate check.sh").exits(2).complains("nothing to mutate");
}

#[test]
#[ignore = "needs Git"]
fn a_line_whose_mutants_are_all_marked_or_not_compiled_passes() {
    let sandbox = repository();
    sandbox.edit("src/fee.c", "n + 2", "n + 3");
    let scores = sandbox.run("score --since main --json").exits(0).json();
    let survivors = scores["suites"][0]["code_survivors"].as_array().unwrap();
    let marks = String::from_iter(survivors.iter().map(|it| format!("{} = 'unused'\n", it["id"])));
    sandbox.write("marks.toml", marks);
    let score = "score --since main --min-score 100";
    sandbox.run(score).exits(1);
    sandbox.run(&format!("{score} --ignore marks.toml")).exits(0).prints("No changed line");

    sandbox.write(
        "src/fee.c",
        format!("{FEE}#ifdef RARE\nint f(int n) {{ return n + 4; }}\n#endif\n"),
    );
    sandbox.run(score).exits(0).prints("No changed line");
}

#[test]
#[ignore = "needs Git"]
fn a_model_s_suites_and_harden_need_no_mutant_either() {
    let sandbox = Sandbox::door();
    sandbox.write("door.py", "def broken(n):\n    if n:\n        '''Old.'''\n        raise n\n");
    git(&sandbox, "git init -q && git add . && git commit -qm base");
    sandbox.edit("door.py", "Old.", "New.");
    let options = "door.sneak --impl door.py:Door --mutate --since HEAD";
    let scores = sandbox.run(&format!("score {options} --min-score 100 --json")).exits(0).json();
    assert_eq!(scores["suites"][0]["model_ms"], 100.0);
    assert_eq!(scores["code_mutants"]["total"], 0);
    sandbox.run(&format!("harden {options} -o s.json")).exits(0).prints("No changed line");
    assert!(sandbox.read("s.json").contains("push"));
}

#[test]
#[ignore = "needs Git"]
fn a_branch_counts_from_where_it_left_and_a_renamed_file_keeps_its_lines() {
    let sandbox = repository();
    sandbox.edit("src/fee.c", "n + 1", "n + 5");
    git(&sandbox, "git commit -qam theirs && git checkout -qb topic HEAD~1");
    git(&sandbox, "git mv src/fee.c 'src/the fée.c' && git config diff.renames false");
    sandbox.edit("src/the fée.c", "n + 2", "n + 3");
    git(&sandbox, "git commit -qam ours");
    assert_eq!(lines_with_survivors(&sandbox, "main"), ["src/the fée.c:9"]);
}

#[test]
#[ignore = "needs Git"]
fn a_submodule_counts_from_the_commit_that_the_project_had() {
    let (sandbox, library) = (repository(), repository());
    let url = crate::sandbox::quoted(&library.path(""));
    git(&sandbox, &format!("git -c protocol.file.allow=always submodule -q add {url} src/lib"));
    git(&sandbox, "git commit -qm library && git tag base");
    sandbox.run("score --since base").exits(0).prints("No changed line");
    sandbox.edit("src/lib/src/fee.c", "n + 2", "n + 3");
    git(&sandbox, "git -C src/lib commit -qam change");
    sandbox.edit("sneakpath.toml", "src/*.c", "src/lib/src/*.c");
    assert_eq!(lines_with_survivors(&sandbox, "base"), ["src/lib/src/fee.c:9"]);
}

#[test]
#[ignore = "needs Git"]
fn a_revision_that_is_missing_is_an_error_that_says_what_to_do() {
    let (origin, clone) = (repository(), Sandbox::with(&[]));
    origin.run("score --since nowhere").exits(2).complains("no such revision");
    git(&origin, "git checkout -qb topic && git commit -qm empty --allow-empty");
    let url = crate::sandbox::quoted(&origin.path(""));
    git(&clone, &format!("git clone -q --depth 1 file://{url} ."));
    clone.run("score --since origin/main").exits(2).complains("git fetch --unshallow");
    git(&clone, "git fetch -q --depth 1 origin main:refs/remotes/origin/main");
    clone.run("score --since main").exits(2).complains("did you mean origin/main?");
    clone.run("score --since origin/main").exits(0).complains("this clone is shallow");
}

#[test]
fn changed_code_that_cannot_be_read_fails_the_check() {
    let sandbox = Sandbox::with(&[("fee.c", "int fee(int n) { return n * 3; }\n")]);
    let commit = "git -c user.name=a -c user.email=a@example.com commit -qm first";
    sandbox.shell(&format!("git init -q && git add . && {commit}")).exits(0);
    sandbox.write("tax.c", b"/* \xe9 */ int tax(int n) { return n - 2; }\n");
    let check = "score --test-command true --mutate . --since HEAD";
    sandbox.run(check).exits(0);
    sandbox.run(&format!("{check} --min-score 80")).exits(1).complains("tax.c:1 has changed");
}
