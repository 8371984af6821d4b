//! What `test` does behind the short suite, and what it says of all that it left out.

use serde_json::json;

use crate::sandbox::{DOOR, Sandbox, failing_inputs};

const COUNTER: &str = "machine Counter
var n: 0..2 = 0
input inc: 0..2
initial S
S : inc / n = (n + 1) % 3; return n
";

const WRAPPING: &str = "class Counter:
    calls = 0
    def inc(self):
        self.calls = (self.calls + 1) % 32
        return self.calls % 3
";

const SLOT: &str = "machine Slot
input put, has: bool
observer size: int = active(Full) ? 1 : 0
initial Empty
Empty -> Full : put
Full -> Full : put
Full -> Empty : after 10s
Full : has / return true
Empty : has / return false
";

/// `size` drops what has expired, and `has` forgets to.
const STALE: &str = "import time
class Slot:
    until = None
    def put(self):
        self.until = time.monotonic() + 10
    def has(self):
        return self.until is not None
    def size(self):
        if self.until is not None and time.monotonic() >= self.until:
            self.until = None
        return int(self.until is not None)
";

fn wrapping() -> Sandbox {
    Sandbox::with(&[("counter.sneak", COUNTER), ("counter.py", WRAPPING)])
}

fn replay_of(verdicts: &serde_json::Value) -> &str {
    verdicts["failures"][0]["replay"].as_str().unwrap()
}

#[test]
#[ignore = "needs Python"]
fn a_plain_run_finds_what_the_short_suite_misses_and_saves_it() {
    let sandbox = wrapping();
    let verdicts = sandbox.run("test --impl counter.py --json --junit j.xml").exits(1).json();
    assert_eq!(verdicts["deeper"]["ended_by"], "failure");
    assert_eq!(verdicts["failures"][0]["steps"].as_array().unwrap().len(), 32);
    assert_eq!(verdicts["failures"].as_array().unwrap().len(), 1);
    assert!(verdicts["failed"].as_u64() >= Some(1));
    assert!(sandbox.read("j.xml").contains(": inc x32\""));
    sandbox.shell(replay_of(&verdicts)).exits(1).prints("inc x32");
    assert_eq!(sandbox.run("test --impl counter.py --json").json(), verdicts);
}

#[test]
#[ignore = "needs Python"]
fn a_named_suite_or_criterion_runs_just_that_unless_an_effort_is_typed() {
    let sandbox = wrapping();
    sandbox.run("generate -o s.json").exits(0);
    let deeper = |flags: &str, status| {
        sandbox.run(&format!("test --impl counter.py --json {flags}")).exits(status).json()["deeper"].take()
    };
    for flags in ["--criterion default", "--suite s.json", "--effort 0"] {
        assert_eq!(deeper(flags, 0), json!(null), "{flags}");
    }
    deeper("--suite s.json --effort 5000steps", 1);
    sandbox.write("sneakpath.toml", "effort = '20 steps'");
    assert_eq!(deeper("", 0)["ended_by"], "steps");
    assert_eq!(deeper("--criterion default", 0), json!(null));
    sandbox.write("sneakpath.toml", "criteria = 'transitions'");
    assert_eq!(deeper("", 0), json!(null));
    sandbox.write("sneakpath.toml", "effort = 'lots'");
    sandbox.run("test --impl counter.py").exits(2).complains("sneakpath.toml:1").complains("30s");
}

#[test]
#[ignore = "needs Python"]
fn a_pass_says_how_far_it_went() {
    let sandbox = Sandbox::door();
    let run = sandbox.run("test --impl door.py --effort 300000steps").exits(0);
    run.prints("deeper: ").prints("complete: an implementation with at most 10 states");
}

#[test]
#[ignore = "needs Python"]
fn no_guarantee_rests_on_what_was_not_compared() {
    let sandbox = Sandbox::door();
    sandbox.write("door.sneak", format!("{DOOR}observer is_open: bool = active(Open)\n"));
    let complete = |flags: &str| {
        let run = sandbox.run(&format!("test --impl door.py --effort 250000steps --json {flags}"));
        run.exits(0).json()["deeper"]["complete"].take()
    };
    assert_eq!(complete("")["inputs"], 2);
    assert_eq!(complete("--oracle outputs"), json!(null));
    sandbox.edit("door.sneak", "is_open", "is_ajar");
    assert_eq!(complete(""), json!(null));
}

#[test]
#[ignore = "needs Python"]
fn an_exported_test_leaves_its_observers_unread_too() {
    let sandbox = Sandbox::door();
    sandbox.write("door.sneak", format!("{DOOR}observer is_open: bool = active(Open)\n"));
    let steps = json!([{"input": "push"}, {"input": "pull"}, {"input": "push"}]);
    let reads = |observe: &str| {
        sandbox
            .write("s.json", json!({"tests": [{"observe": observe, "steps": steps}]}).to_string());
        sandbox.run("export --impl door.py --suite s.json -o test_door.py").exits(0);
        sandbox.read("test_door.py").matches(".is_open").count()
    };
    assert_eq!([reads("each-step"), reads("at-end")], [3, 1]);
}

#[test]
#[ignore = "needs Python"]
fn a_stale_read_that_a_getter_mends_is_found_and_replayed() {
    let sandbox = Sandbox::with(&[("slot.sneak", SLOT), ("slot.py", STALE)]);
    let steps = json!([{"input": "put"}, {"wait_ms": 10000}, {"input": "has"}]);
    sandbox.write("s.json", json!({"tests": [{"steps": steps}]}).to_string());
    sandbox.run("test --impl slot.py --suite s.json").exits(0);
    sandbox.run("test --impl slot.py --suite s.json --oracle outputs").exits(1);
    let verdicts = sandbox.run("test --impl slot.py --json").exits(1).json();
    let replay = sandbox.shell(replay_of(&verdicts)).exits(1);
    replay.prints("put, wait(10s), has").prints("only if no observer is read on the way");
}

#[test]
#[ignore = "needs Python"]
fn a_class_that_keeps_a_fixed_file_passes_with_any_number_of_workers() {
    let class = "import pathlib, time
FILE = pathlib.Path('count.txt')
class Counter:
    def __init__(self):
        FILE.write_text('0')
    def inc(self):
        n = (int(FILE.read_text()) + 1) % 3
        time.sleep(0.0005)
        FILE.write_text(str(n))
        return n
";
    let sandbox = Sandbox::with(&[("counter.sneak", COUNTER), ("counter.py", class)]);
    sandbox.run("test --impl counter.py --jobs 4 --effort 300steps").exits(0);
    sandbox.run("test --impl counter.py --jobs 4 --criterion random --tests 60").exits(0);
}

#[test]
#[ignore = "needs Python"]
fn an_error_in_the_model_beyond_the_exploration_is_told() {
    let model = "var n: 0..300 = 0\nvar other: int = 0\ninput up, side\noutput ok\ninitial S\n\
        S : up / other += 1; n = other % 400; emit ok\nS : side / emit ok";
    let class = "class C:\n    def up(self): return 'ok'\n    def side(self): return 'ok'\n";
    let sandbox = Sandbox::with(&[("m.sneak", model), ("c.py", class)]);
    let run = sandbox.run("test --impl c.py --budget 10 --effort 50000steps").exits(0);
    run.complains("m.sneak:6: a deeper test met an error in the model");
}

#[test]
#[ignore = "needs Python"]
fn what_was_not_compared_or_tested_is_in_the_json_and_the_junit_xml() {
    let sandbox = Sandbox::door();
    let extra = "observer is_ajar: bool = false\nLocked -> Shut : push\n";
    sandbox.write("door.sneak", format!("{DOOR}{extra}"));
    let run = sandbox.run("test --impl door.py --effort 100steps --json --junit j.xml").exits(0);
    let verdicts = run.json();
    let missing = &verdicts["not_compared"][0];
    assert_eq!((&missing["kind"], &missing["names"]), (&json!("observer"), &json!(["is_ajar"])));
    assert_eq!(failing_inputs(&verdicts), [""; 0]);

    let text = sandbox.read("j.xml");
    let xml = roxmltree::Document::parse(&text).unwrap();
    let cases = xml.descendants().filter(|node| node.has_tag_name("testcase"));
    let (skipped, run): (Vec<_>, Vec<_>) =
        cases.partition(|case| case.children().any(|child| child.has_tag_name("skipped")));
    assert_eq!(
        Vec::from_iter(skipped.iter().map(|case| case.attribute("name").unwrap())),
        ["not compared: observer is_ajar", "not tested: Locked -> Shut : push"]
    );
    assert_eq!(json!(run.len()), verdicts["passed"]);
    assert!(run[0].attribute("name").unwrap().starts_with("1: pu"));
    assert!(text.contains("<property name=\"deeper\""));
}

#[test]
#[ignore = "needs Python"]
fn a_module_with_a_cache_a_lock_and_chance_runs_again_only_after_a_test_that_used_them() {
    let module = |step: &str| {
        format!(
            "import functools, random, threading
with open('loads.txt', 'a') as loads:
    loads.write('x')
random.seed(1)
LOCK = threading.Lock()
@functools.cache
def tally():
    return [0]
class Counter:
    n = 0
    def inc(self):
        self.n += 1
        {step}
"
        )
    };
    let loads = |step: &str| {
        let sandbox = Sandbox::with(&[("counter.sneak", COUNTER), ("counter.py", &module(step))]);
        sandbox.run("test --impl counter.py --criterion random --tests 9 --jobs 1").exits(0);
        sandbox.read("loads.txt").len()
    };
    // Listing its members may change the class once.
    assert!(loads("with LOCK: return self.n % 3") <= 2);
    for step in [
        "tally()[0] += 1; return tally()[0] % 3",
        "return self.n % 3 if self.n > 1 or random.randrange(10**6) == 140891 else 0",
        "return self.n % 3 if self.n > 1 or LOCK.acquire(blocking=False) else 0",
    ] {
        assert!(loads(step) >= 9, "{step}");
    }
}

#[test]
#[ignore = "needs Python"]
fn the_exploration_is_brief_only_where_all_that_it_has_left_is_to_count() {
    let explored = |limit: u32| {
        let model = format!(
            "var n: int = 0\ninput up: bool\ninitial S\nS : up / n += 1; return n > {limit}"
        );
        let class = format!(
            "class C:\n    n = 0\n    def up(self):\n        self.n += 1\n        return self.n > {limit}"
        );
        let sandbox = Sandbox::with(&[("m.sneak", &model), ("c.py", &class)]);
        sandbox.run("test --impl c.py --effort 9steps --json").exits(0).json()["steps"]
            .as_u64()
            .unwrap()
    };
    assert!(explored(5) < 100);
    assert!(explored(30_000) > 30_000);
}
