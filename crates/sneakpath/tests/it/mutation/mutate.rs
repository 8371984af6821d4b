//! `score --mutate`, on Python, which is the quickest to build.

use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};

use crate::sandbox::{BINARY, DOOR, DOOR_CLASS, Sandbox};
use crate::tools::tool;

const FEE: &str = "def fee(n):
    if n > 10:
        return 0
    return 5

def unused(n):
    return n < 3
";

const FEE_TESTS: &str = "from fee import fee

def test_large():
    assert fee(20) == 0

def test_small():
    fee(1)
";

const OWN: &str = "score --suite test_fee.py --mutate fee.py --operators ror";

pub fn with_pytest(files: &[(&str, &str)]) -> Sandbox {
    let python = tool("pytest/bin/python");
    let sandbox = Sandbox::with(files);
    sandbox.write("sneakpath.toml", format!("[python]\ninterpreter = {python:?}\n"));
    sandbox
}

fn fees() -> Sandbox {
    with_pytest(&[("fee.py", FEE), ("test_fee.py", FEE_TESTS)])
}

fn survivors(scores: &Value) -> &[Value] {
    scores["suites"][0]["code_survivors"].as_array().unwrap()
}

/// Takes the one figure that may differ between two runs.
fn take_reused(scores: &mut Value) -> u64 {
    scores["reused_cells"].take().as_u64().unwrap()
}

#[test]
#[ignore = "needs pytest"]
fn own_tests_need_no_model_and_each_survivor_has_its_reason() {
    let sandbox = fees();
    let scores = sandbox.run(&format!("{OWN} --json")).exits(0).json();
    let suite = &scores["suites"][0];
    assert!(scores.get("model_mutants").is_none() && suite.get("model_killed").is_none());
    assert_eq!([&suite["tests"], &suite["steps"]], [2, 2]);
    assert_eq!([&suite["branches"]["covered"], &suite["branches"]["total"]], [2, 2]);
    let reason = |new: &str| {
        let is_it = |it: &&Value| it["new"].as_str().unwrap().contains(new);
        survivors(&scores).iter().find(is_it).map(|it| it["reason"].as_str().unwrap())
    };
    assert_eq!(reason("n <= 3"), Some("not-reached"));
    assert_eq!(reason("n >= 10"), Some("uninfected"));
    assert_eq!(reason("n != 10"), Some("unseen"));
    assert_eq!(reason("n < 10"), None);

    let run = sandbox.run(&format!("{OWN} --min-score 90")).exits(1);
    run.complains("under --min-score")
        .prints("    - if n > 10:\n    + if n != 10:")
        .prints("reused");
}

#[test]
#[ignore = "needs pytest"]
fn a_marked_mutant_is_equivalent_only_while_no_test_kills_it() {
    let sandbox = fees();
    let scores = sandbox.run(&format!("{OWN} --json")).exits(0).json();
    let id = survivors(&scores).iter().find(|it| it["new"] == "n >= 10").unwrap()["id"].as_str();
    let marks = format!("\u{feff}{} = 'never ten'\r\n000000000000 = 'gone'\r\n", id.unwrap());
    sandbox.write("sneakpath-ignore.toml", marks);
    let marked =
        sandbox.run(&format!("{OWN} --json")).exits(0).complains("have: 000000000000").json();
    assert_eq!(marked["code_mutants"]["marked"], 1);
    assert_eq!(survivors(&marked).len(), survivors(&scores).len() - 1);

    sandbox.edit("test_fee.py", "fee(1)", "assert fee(10) == 5");
    let killed = sandbox.run(&format!("{OWN} --json")).exits(0).complains("kills it").json();
    assert_eq!([&killed["code_mutants"]["marked"], &killed["reused_cells"]], [0, 0]);

    sandbox.write("bad.toml", "\n0123456789ab = ' '");
    sandbox
        .run(&format!("{OWN} --ignore bad.toml"))
        .exits(2)
        .complains("bad.toml:2")
        .complains("reason");
}

#[test]
#[ignore = "needs pytest"]
fn own_tests_are_measured_on_the_model_beside_a_generated_suite() {
    let tests = "from door import Door\ndef test_push():\n    assert Door().push() == 'opened'\n";
    let sandbox = with_pytest(&[
        ("door.sneak", DOOR),
        ("door.py", DOOR_CLASS),
        ("tests/test_door.py", tests),
    ]);
    let run = "score door.sneak --impl door.py --suite tests --criterion default --mutate --json";
    let scores = sandbox.run(run).exits(0).json();
    let [own, generated] = [0, 1].map(|suite| &scores["suites"][suite]);
    assert_eq!([&own["coverage"][0]["covered"], &generated["coverage"][0]["covered"]], [1, 2]);
    for killed in ["model_killed", "code_killed"] {
        assert!((1..generated[killed].as_u64().unwrap()).contains(&own[killed].as_u64().unwrap()));
    }
    assert_eq!(scores["reused_cells"], 0);
    let pair = &scores["code_complementarity"][0];
    assert_eq!(pair["suites"], json!(["tests", "default"]));
    let count = |name: &str| pair[name].as_u64().unwrap();
    assert_eq!(own["code_killed"], count("both") + count("only_first"));
    assert_eq!(generated["code_killed"], count("both") + count("only_second"));
}

#[test]
#[ignore = "needs pytest and Git"]
fn only_changed_lines_and_untracked_files_are_mutated_since_a_revision() {
    let sandbox = fees();
    sandbox.shell("git init -q && git add . && git -c user.name=a -c user.email=a@example.org commit -qm a").exits(0);
    let since = "score --suite test_fee.py --mutate . --operators ror --json --since";
    sandbox.edit("fee.py", "n < 3", "n < 4");
    sandbox.write("new.py", "def odd(n):\n    return n == 1\n");
    let scores = sandbox.run(&format!("{since} HEAD")).exits(0).json();
    let place = |it: &Value| format!("{}:{}", it["file"].as_str().unwrap(), it["line"]);
    let mut places: Vec<_> = survivors(&scores).iter().map(place).collect();
    places.dedup();
    assert_eq!(places, ["fee.py:7", "new.py:2"]);
    assert_eq!(scores["suites"][0]["code_killed"], 0);
}

#[test]
#[ignore = "needs pytest"]
fn nothing_to_score_and_a_bad_baseline_are_errors_that_say_why() {
    let sandbox = fees();
    sandbox
        .run("score --suite test_fee.py --mutate fee.py --operators jsi")
        .exits(2)
        .complains("no mutant");
    sandbox.run("score --suite test_fee.py").exits(2).complains("add --mutate");
    sandbox
        .run("score --suite test_fee.py --mutate fe.py")
        .exits(2)
        .complains("did you mean fee.py");
    sandbox.run("score --test-command ./missing --mutate fee.py").exits(3).complains("missing");
    sandbox.edit("test_fee.py", "== 0", "== 1");
    sandbox.run(OWN).exits(1).complains("test_large` fails on the unmutated code");
    let counter = Sandbox::with(&[]);
    let flaky =
        format!("import fee, os\ndef test_once():\n    os.mkdir({:?})\n", counter.path("mark"));
    sandbox.write("test_fee.py", flaky);
    sandbox.edit(
        "sneakpath.toml",
        "[python]",
        &format!("writable = {:?}\n[python]", counter.path("")),
    );
    sandbox.run(OWN).exits(1).complains("test_once` is flaky");
}

#[test]
#[ignore = "needs Python"]
fn a_killed_run_resumes_to_the_same_result_and_leaves_the_sources_alone() {
    // With this variable set, the first mutant that turns `half` wrong stalls the run.
    let check = "import os, time\nfrom fee import *\nassert fee(20) == 0\n\
        if half(8) != 4 and 'STALL' in os.environ:\n    open(os.environ['STALL'], 'w')\n    time.sleep(60)\n\
        assert half(8) == 4\n";
    let source =
        format!("{FEE}\ndef half(n):\n    return 4 if n == 8 else 0\n").replace('\n', "\r\n");
    let sandbox = Sandbox::with(&[("fee.py", &source), ("check.py", check)]);
    let (line, outside) = (
        "score --test-command 'python3 check.py' --mutate fee.py --operators ror --json",
        Sandbox::with(&[]),
    );
    sandbox.write("sneakpath.toml", format!("writable = {:?}", outside.path("")));
    let mut command = sandbox.command(BINARY);
    command.args(shlex::split(line).unwrap()).stdout(Stdio::null());
    command.env("STALL", outside.path("stalled")).env("TMPDIR", outside.path(""));
    let mut run = command.spawn().unwrap();
    while !outside.path("stalled").exists() {
        assert_eq!(run.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(5));
    }
    run.kill().unwrap();
    run.wait().unwrap();

    let [mut resumed, mut again, mut fresh] =
        ["", "", "--fresh"].map(|flag| sandbox.run(&format!("{line} {flag}")).exits(0).json());
    assert!((1..take_reused(&mut again)).contains(&take_reused(&mut resumed)));
    assert_eq!(take_reused(&mut fresh), 0);
    assert_eq!([&resumed, &again], [&fresh, &fresh]);
    assert_eq!(sandbox.read("fee.py"), source);
    assert_eq!(
        sandbox.shell("LC_ALL=C ls -A").stdout,
        ".sneakpath\ncheck.py\nfee.py\nsneakpath.toml\n"
    );
}

#[test]
#[ignore = "needs Python"]
fn two_runs_at_once_agree_and_leave_a_store_that_serves_a_third() {
    let sandbox = Sandbox::door();
    let score =
        || sandbox.run("score door.sneak --impl door.py --mutate --order 2 --json").exits(0).json();
    let [mut one, mut other] =
        std::thread::scope(|scope| [0, 1].map(|_| scope.spawn(score)).map(|it| it.join().unwrap()));
    let mut third = score();
    let [.., reused] = [&mut one, &mut other, &mut third].map(take_reused);
    assert!(reused > 0);
    assert_eq!([&one, &other], [&third, &third]);
}

#[test]
fn a_store_that_cannot_be_written_is_only_a_warning() {
    let sandbox = Sandbox::door();
    sandbox.write(".sneakpath", "a file");
    sandbox
        .run("score door.sneak")
        .exits(0)
        .complains("the run is not saved")
        .prints("model mutants");
}
