//! `--oracle` and `--jobs`.

use crate::sandbox::Sandbox;

#[test]
#[ignore = "needs Python"]
fn corrupted_contents_are_missed_at_state_and_found_at_contracts() {
    let sandbox = Sandbox::example("ordset");
    let steps = r#"{"input": "from_values", "args": {"values": [0, 1, 2, 3, 4]}},
        {"input": "add", "args": {"n": 5}}"#;
    sandbox.write("suite.json", format!(r#"{{"tests": [{{"steps": [{steps}]}}]}}"#));
    let test = |class: &str, level: &str| {
        sandbox.run(&format!("test --suite suite.json --impl {class}.py:OrdSet --oracle {level}"))
    };
    assert_eq!(test("ordset", "full").exits(0).stderr, "");
    assert_eq!(test("faulty_ordset", "state").exits(0).stderr, "");
    test("faulty_ordset", "contracts")
        .exits(1)
        .prints("` of add (ordset.sneak:35)")
        .prints("items = [-1,0,1,2,3,4], old(items) = [0,1,2,3,4]")
        .prints("--oracle contracts");
}

#[test]
#[ignore = "needs Python"]
fn the_configuration_sets_the_oracle_and_the_flag_overrides_it() {
    let sandbox = Sandbox::with(&[
        ("m.sneak", "machine M\ninput go\noutput ok\ninitial A\nA -> B : go / emit ok"),
        ("m.py", "class M:\n    state = 'A'\n    def go(self): return 'ok'\n"),
        ("sneakpath.toml", "impl = 'm.py:M'\n"),
    ]);
    sandbox.run("test").exits(0);
    sandbox.write("sneakpath.toml", "impl = 'm.py:M'\noracle = 'state'\n");
    sandbox.run("test").exits(1).prints("state B");
    sandbox.run("test --oracle outputs").exits(0);

    sandbox.edit("m.py", "state = 'A'", "def B(self): assert False, 'not in B'");
    sandbox.run("test").exits(1).prints("not in B");
    sandbox.edit("m.py", "def B(", "def other(");
    sandbox.run("test").exits(0).complains("the state was never reported");
    sandbox.run("test --oracle contracts").exits(0).complains("`contracts` added nothing");
    sandbox.edit("sneakpath.toml", "'state'", "'stat'");
    sandbox.run("test").exits(2).complains("did you mean `state`?");
}

#[test]
#[ignore = "needs Python"]
fn a_command_runs_once_unless_more_workers_are_asked_for() {
    let sandbox = Sandbox::atm();
    sandbox.write("start.sh", "echo >> starts\nexec python3 adapter.py\n");
    let starts = |flags: &str| {
        sandbox.write("starts", "");
        sandbox.run(&format!("test {flags} -- sh start.sh")).exits(0);
        sandbox.read("starts").lines().count()
    };
    assert_eq!([starts("--seed 1"), starts("--jobs 3")], [1, 3]);
    sandbox.write("sneakpath.toml", "jobs = 2\n");
    assert_eq!([starts("--seed 1"), starts("--jobs 1")], [2, 1]);
}

#[test]
#[ignore = "needs Python"]
fn the_report_is_the_same_on_any_number_of_workers() {
    let sandbox = Sandbox::atm();
    let report =
        |jobs| sandbox.run(&format!("test --impl faulty_atm.py:FaultyAtm -j {jobs}")).exits(1);
    assert_eq!(report(1).stdout, report(3).stdout);
}

#[test]
fn a_score_counts_only_what_the_oracle_compares() {
    let model = "machine M\nvar n: 0..1 = 0\ninput go\noutput ok\nobserver count: int = n\n\
        initial A\nA -> B : go / n = 1; emit ok\nB -> A : go / n = 0; emit ok";
    let sandbox = Sandbox::with(&[("m.sneak", model)]);
    let killed = ["outputs", "state", "full"].map(|level| {
        let score = sandbox.run(&format!("score --oracle {level} --json")).exits(0).json();
        score["suites"][0]["model_killed"].as_u64().unwrap()
    });
    assert!(killed[0] < killed[1] && killed[1] < killed[2], "{killed:?}");
    sandbox.run("score --oracle contracts").exits(2).complains("not evaluated on model mutants");
}
