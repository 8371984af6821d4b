//! Reducing, ordering and picking tests.

use serde_json::{Value, json};

use crate::sandbox::{DOOR, Sandbox};

/// Named tests, each of inputs without arguments.
fn suite(tests: &[(&str, &str)]) -> String {
    let test = |(name, inputs): &(&str, &str)| {
        let steps = inputs.split(' ').map(|input| json!({"input": input}));
        json!({"name": name, "steps": Vec::from_iter(steps)})
    };
    json!({"format": 1, "tests": Vec::from_iter(tests.iter().map(test))}).to_string()
}

fn door() -> Sandbox {
    let sandbox = Sandbox::door();
    let all = "pull push push pull pull push pull";
    sandbox.write("all.json", suite(&[("idle", "pull pull"), ("short", "push"), ("whole", all)]));
    sandbox
}

fn names(result: &Value, list: &str) -> Vec<String> {
    let tests = result[list].as_array().unwrap().iter();
    tests.map(|test| test["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_reduced_suite_kills_as_many_and_says_that_only_the_model_was_mutated() {
    let sandbox = Sandbox::example("cd_player");
    sandbox.run("generate --criterion random --tests 40 --length 8 -o all.json").exits(0);
    let run = sandbox.run("select --suite all.json -o few.json").exits(0);
    run.prints("scored just now").prints("Only mutants of the model").prints("proved to be");
    assert!(!sandbox.path(".sneakpath/runs.db").exists());
    let scored = sandbox.run("score --suite all.json --suite few.json --json").json();
    let [all, few] = [0, 1].map(|suite| &scored["suites"][suite]);
    assert_eq!(all["model_killed"], few["model_killed"]);
    assert!(few["steps"].as_u64() < all["steps"].as_u64());

    let again = sandbox.run("select --json").exits(0).json();
    assert_eq!(again["kills"]["runs"], json!([1]));
    assert_eq!(again["kills"]["model_mutants"], all["model_killed"]);
    assert_eq!(again["after"]["steps"], few["steps"]);
}

#[test]
#[ignore = "needs Python"]
fn a_test_that_only_the_code_needs_stays_until_the_code_changes() {
    let sandbox = door();
    let counting = "    pulls = 0\n    def pull(self):\n        self.pulls += 1\n        \
                    if self.pulls > 9:\n            self.pulls = 0\n            return None\n";
    sandbox.edit("door.py", "    def pull(self):\n", counting);
    let (whole, many) =
        ("pull push push pull pull push pull", ["pull"; 10].join(" ") + " push pull");
    sandbox.write("all.json", suite(&[("short", "push"), ("whole", whole), ("many", &many)]));
    assert_eq!(names(&sandbox.run("select --suite all.json --json").json(), "selected"), ["whole"]);

    sandbox.run("score --suite all.json --impl door.py:Door --mutate --operators std").exits(0);
    sandbox.run("score --suite all.json").exits(0);
    let result = sandbox.run("select --suite all.json --json").exits(0).json();
    assert_eq!(names(&result, "selected"), ["whole", "many"]);
    assert_eq!(result["kills"]["runs"], json!([1, 2]));

    sandbox.edit("door.py", "> 9", "> 10");
    let run = sandbox.run("select --suite all.json").exits(0);
    run.prints("left out: door.py").prints("Only mutants of the model").prints("  many  12 steps");
    sandbox.write("door.sneak", format!("{DOOR}\n\n"));
    sandbox.run("select --suite all.json").exits(0).prints("scored just now").prints("door.sneak");
}

#[test]
fn a_generated_suite_comes_back_from_the_store_with_its_arguments() {
    let sandbox = Sandbox::example("account");
    let scored = sandbox.run("score --criterion random --operators guard --json").json();
    let result = sandbox.run("select --suite random -o few.json --json").exits(0).json();
    assert_eq!(result["kills"]["runs"], json!([1]));
    let few = sandbox.run("score --suite few.json --operators guard --json").json();
    assert_eq!(few["suites"][0]["model_killed"], scored["suites"][0]["model_killed"]);
}

#[test]
fn an_ordered_suite_keeps_every_test_and_shows_faults_sooner() {
    let sandbox = door();
    let result = sandbox.run("select --suite all.json --prioritise -o next.json --json").json();
    assert_eq!(names(&result, "selected"), ["short", "whole", "idle"]);
    assert!(result["apfd"]["after"].as_f64() > result["apfd"]["before"].as_f64());
    let again = sandbox.run("select --suite next.json --prioritize --json").json();
    assert_eq!(again["apfd"]["before"], result["apfd"]["after"]);
}

#[test]
fn a_pick_fits_repeats_and_learns_from_each_new_run() {
    let sandbox = Sandbox::example("cd_player");
    sandbox.run("generate --criterion random --tests 40 --length 6 -o pool.json").exits(0);
    let pick = |more: &str| {
        let result = sandbox.run(&format!("select --suite pool.json --max-steps 20 --json {more}"));
        let result = result.exits(0).json();
        assert_eq!(result["after"], json!({"tests": 3, "steps": 18}));
        result
    };
    assert_ne!(pick("--strategy random"), pick("--strategy random --seed 1"));
    let covered = |strategy| pick(strategy)["sites"]["covered"].as_u64();
    assert!(covered("--strategy coverage") > covered("--strategy random"));
    assert_eq!(pick("")["forecast"]["runs"], json!([]));

    // None of the pool's tests is ever run.
    sandbox.run("score --criterion random --seed 5").exits(0);
    let result = pick("");
    let forecast = &result["forecast"];
    assert_eq!(forecast["runs"], json!([1]));
    assert!(forecast["coefficients"]["visited"].as_f64() > Some(0.0));
    assert!(forecast["fitness"].as_f64() >= forecast["fitness_by_coverage"].as_f64());
    assert_eq!(result, pick("--jobs 1"));
}

#[test]
fn the_focus_decides_which_faults_a_pick_goes_for() {
    let tests = ["a", "b", "c", "d"];
    let killed = |file: &str, test: &str, line: usize| {
        json!({"id": format!("{file}{line}"), "mutatorName": "Block", "status": "Killed",
               "location": {"start": {"line": line, "column": 1}, "end": {"line": line, "column": 2}},
               "coveredBy": [test], "killedBy": [test]})
    };
    let file = |name: &str, test: &str, lines: usize| {
        let mutants = Vec::from_iter((1..=lines).map(|line| killed(name, test, line)));
        json!({"language": "javascript", "source": "x\n".repeat(lines), "mutants": mutants})
    };
    let files = json!({"big.js": file("big", "a", 9), "lib/small.js": file("small", "b", 6),
                       "c.js": file("c", "c", 5), "d.js": file("d", "d", 5)});
    let sandbox = Sandbox::with(&[("report.json", &report(&tests, files))]);
    sandbox.run("score --import report.json").exits(0);
    let pick = |more| {
        names(
            &sandbox.run(&format!("select --max-steps 1 --json {more}")).exits(0).json(),
            "selected",
        )
    };
    assert_eq!(pick(""), ["a"]);
    assert_eq!(pick("--focus lib"), ["b"]);
    sandbox.run("select --max-steps 1 --focus bog.js").exits(2).complains("did you mean `big.js`");
}

fn report(tests: &[&str], files: Value) -> String {
    let tests = Vec::from_iter(tests.iter().map(|name| json!({"id": name, "name": name})));
    json!({"schemaVersion": "1.0", "files": files, "testFiles": {"test.js": {"tests": tests}}})
        .to_string()
}

#[test]
fn an_imported_report_keeps_the_tests_behind_unknown_cells_and_unnamed_kills() {
    let mutant = |id: &str, status: &str, covering: &[&str], killing: &[&str]| {
        json!({"id": id, "mutatorName": "Block", "status": status, "testsCompleted": 1,
               "location": {"start": {"line": 1, "column": 1}, "end": {"line": 1, "column": 2}},
               "coveredBy": covering, "killedBy": killing})
    };
    let mutants = [
        mutant("1", "Killed", &["a", "b", "d"], &["a"]),
        mutant("2", "Killed", &["a", "b", "d"], &["b"]),
        mutant("3", "Timeout", &["c"], &[]),
    ];
    let files = json!({"f.js": {"language": "javascript", "source": "x\n", "mutants": mutants}});
    let sandbox =
        Sandbox::with(&[("report.json", &report(&["a", "b", "c", "d"], files)), ("f.js", "x\r\n")]);
    sandbox.run("select").exits(2).complains("no model here and no stored run");
    sandbox.run("score --import report.json").exits(0);
    let result = sandbox.run("select --suite report.json --json").exits(0).json();
    assert_eq!(names(&result, "dropped"), ["d"]);
    assert_eq!((&result["proved_least"], &result["kills"]["changed"]), (&json!(false), &json!([])));
    sandbox.run("select -o few.json").exits(2).complains("no suite file");
    sandbox.write("f.js", "y\n");
    sandbox.run("select").exits(0).prints("Changed since that run, or not found: f.js");
}

#[test]
#[ignore = "needs Python"]
fn own_tests_are_named_once_they_have_been_scored() {
    let tests = "import unittest\nfrom fee import fee\nclass T(unittest.TestCase):\n    \
        def test_both(self):\n        self.assertEqual((fee(3), fee(4)), (3, 0))\n    \
        def test_weak(self):\n        fee(3)\n";
    let source = "def fee(n):\n    return 0 if n > 3 else n\n";
    let sandbox = Sandbox::with(&[("fee.py", source), ("test_fee.py", tests)]);
    sandbox.run("select --suite test_fee.py").exits(2).complains("first run `sneakpath score");
    sandbox.run("score --suite test_fee.py --mutate fee.py --operators ror").exits(0);
    let dropped =
        names(&sandbox.run("select --suite ./test_fee.py --json").exits(0).json(), "dropped");
    assert!(matches!(&dropped[..], [name] if name.ends_with("test_weak")), "{dropped:?}");
    sandbox.run("select --max-steps 2").exits(0).prints("picked 1 test");
}

#[test]
fn unusable_requests_are_refused_with_the_reason() {
    let sandbox = door();
    sandbox.write("long.json", suite(&[("long", "push pull")]));
    sandbox.write("none.json", suite(&[]));
    for (arguments, reason) in [
        ("--suite long.json --max-steps 1", "the shortest has 2 steps"),
        ("--suite none.json", "no test"),
        ("--suite al.json", "did you mean all.json"),
        ("--suite all.json -o door.sneak", "not overwritten"),
        ("--max-steps 5 --strategy random --focus guard", "only the adaptive"),
        ("--max-steps 5 --prioritise", "cannot be used with"),
        ("--strategy random", "--max-steps"),
    ] {
        sandbox.run(&format!("select {arguments}")).exits(2).complains(reason);
    }
}

#[test]
fn a_selection_from_a_circular_suite_is_circular_too() {
    let sandbox = Sandbox::door();
    sandbox.run("generate --criterion transfer-faults -o all.json").exits(0);
    sandbox.run("select --suite all.json -o few.json").exits(0);
    let score = sandbox.run("score --suite few.json").exits(0);
    score.prints("circular: few.json was made to kill the transfer mutants");
}

#[test]
#[ignore = "needs Python"]
fn a_sample_of_the_mutants_proves_nothing_of_the_rest() {
    let sandbox = door();
    sandbox.run("score --impl door.py:Door --mutate --sample 2").exits(0);
    let run = sandbox.run("select").exits(0).prints("Only some of their mutants were scored");
    run.prints("No kill of those mutants is lost, and this is the fewest steps by what is known");
}
