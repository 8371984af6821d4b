//! Results, exceptions, observers and time, from the model to a Python class and back.

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox};

const TANK: &str = r#"machine Tank
enum Mode { Slow, Fast }
var level: real 0..100 = 0.0
input fill(litres: real 0..10): real within 0.01
input drain, ticket: int
input label(mode: Mode, name: {"a", "b", "c"}, loud: bool, marks: list(0..9, 4))
output alarm(code: int)
observer volume: real within 0.01 = level
initial Open
otherwise ignore
Open : fill [level + litres <= 100.0] / level += litres; return level
Open : drain [level == 0.0] / throw LookupError
Open : drain [else] / level = 0.0
Open : ticket / return _
Open : label
Open -> Shut : after 10s / emit alarm(_)
"#;

/// It is a little off, raises a subclass, and gives what it likes where the model has a wildcard.
const TANK_CLASS: &str = "import enum
class Mode(enum.Enum):
    SLOW, FAST = 1, 2
class Tank:
    level = now = 0
    def get_volume(self): return self.level - 0.002
    def fill(self, litres):
        self.level += litres
        return self.level + 0.001
    def drain(self):
        if not self.level: raise KeyError('dry')
        self.level = 0
    def ticket(self): return id(self)
    def label(self, mode, name, loud, marks): assert mode in (Mode.SLOW, Mode.FAST)
    def advance(self, ms):
        self.now += ms
        if self.now - ms < 10000 <= self.now: return f'alarm({id(self)})'
";

const STEPS: &str = "fill(7.25) wait(3s) ticket 'label(Fast,c,true,[1,9,3,7])' drain drain \
                     wait(3s) wait(3s) wait(2s)";

/// The suite is what `simulate` prints.
fn tank() -> (Sandbox, Value) {
    let sandbox = Sandbox::with(&[("tank.sneak", TANK), ("tank.py", TANK_CLASS)]);
    let steps = sandbox.run(&format!("simulate {STEPS} --json")).exits(0).json()["steps"].take();
    sandbox.write("suite.json", json!({"tests": [{"steps": steps}]}).to_string());
    (sandbox, steps)
}

fn test(sandbox: &Sandbox) -> Run {
    sandbox.run("test --suite suite.json --impl tank.py --budget 2000")
}

fn with_fault(right: &str, wrong: &str) -> Run {
    let (sandbox, _) = tank();
    sandbox.edit("tank.py", right, wrong);
    test(&sandbox)
}

#[test]
fn steps_hold_waits_values_errors_and_observers() {
    let (_, steps) = tank();
    assert_eq!(
        (&steps[0]["value"], &steps[0]["observed"]),
        (&json!(7.25), &json!({"volume": 7.25}))
    );
    assert_eq!(steps[1]["wait_ms"], 3000);
    assert_eq!(steps[2].get("value"), None);
    assert_eq!(steps[5]["error"], "LookupError");
    assert_eq!(steps[8]["outputs"], json!(["alarm(_)"]));
}

#[test]
#[ignore = "needs Python"]
fn tolerances_subclasses_and_wildcards_pass() {
    assert_eq!(test(&tank().0).exits(0).stderr, "");
}

#[test]
#[ignore = "needs Python"]
fn a_suite_may_write_a_number_as_a_text() {
    let (sandbox, _) = tank();
    sandbox.edit("suite.json", ":7.25", r#":"7.25""#);
    test(&sandbox).exits(0);
}

#[test]
fn a_suite_that_disagrees_with_the_model_is_unusable() {
    for (right, wrong, complaint) in [
        (r#""value":7.25"#, r#""value":7.5"#, "expects the result 7.5"),
        ("LookupError", "Spill", "expects the exception Spill"),
        (r#""volume":7.25"#, r#""volume":1"#, "expects volume = 1"),
        ("volume", "depth", "no observer `depth`"),
        ("3000", "-1", "`wait_ms` must be"),
    ] {
        let (sandbox, _) = tank();
        sandbox.edit("suite.json", right, wrong);
        test(&sandbox).exits(2).complains(complaint);
    }
}

#[test]
#[ignore = "needs Python"]
fn a_wrong_result_exception_or_observer_fails() {
    for (right, wrong, got) in [
        ("+ 0.001", "+ 0.5", "got       the result 0.5"),
        ("return self.level + 0.001", "pass", "got       no result"),
        ("raise KeyError('dry')", "pass", "got       no exception"),
        ("KeyError", "ValueError", "got       an error: ValueError: dry"),
        ("- 0.002", "- 0.5", "got       volume = -0.5"),
    ] {
        with_fault(right, wrong).exits(1).prints(got);
    }
}

#[test]
#[ignore = "needs Python"]
fn arguments_of_every_type_shrink() {
    let label = "mode in (Mode.SLOW, Mode.FAST)";
    with_fault(label, "all(mark < 4 for mark in marks)")
        .exits(1)
        .prints(" label(Slow,a,false,[4]) ");
    with_fault(label, "mode is Mode.SLOW or name == 'a'")
        .exits(1)
        .prints(" label(Fast,b,false,[]) ");
    with_fault("+ 0.001", "+ (litres > 2.5)").exits(1).prints(" fill(3.0)");
}

#[test]
#[ignore = "needs Python"]
fn waits_merge_and_shrink_to_the_moment_of_the_failure() {
    with_fault("< 10000 <=", "< 7000 <=").exits(1).prints(" wait(7s) ");
}

#[test]
#[ignore = "needs Python"]
fn a_missing_observer_is_named_and_a_class_that_ignores_the_virtual_clock_fails() {
    with_fault("get_volume", "depth").exits(0).complains("not compared: volume");
    with_fault("advance", "go_on").exits(1).prints(" wait(");
}

const DOOR: &str = "machine Door\ninput open\noutput ok\ninitial S\nS : open / emit ok\n";

/// `open` makes the file `held`, and fails if that is there already.
fn door_with(file: &str, ending: &str, model: &str) -> crate::sandbox::Run {
    let source = match file {
        "door.py" => format!(
            "import os\nclass Door:\n    def open(self): open('held', 'x').close(); return 'ok'\n    {ending}\n"
        ),
        _ => format!(
            "import fs from 'node:fs';
            export class Door {{ open() {{ fs.writeFileSync('held', '', {{ flag: 'wx' }}); return 'ok'; }} {ending} }}"
        ),
    };
    let test = r#"{"steps":[{"input":"open"}]}"#;
    let suite = format!(r#"{{"tests":[{test},{test}]}}"#);
    Sandbox::with(&[("door.sneak", model), (file, &source), ("suite.json", &suite)])
        .run(&format!("test --suite suite.json --jobs 1 --impl {file}"))
}

#[test]
#[ignore = "needs Python and Node.js"]
fn an_object_is_closed_after_its_test() {
    for (file, ending) in [
        ("door.py", "def close(self): os.remove('held')"),
        ("door.py", "async def aclose(self): os.remove('held')"),
        ("door.py", "def __exit__(self, kind, error, trace): os.remove('held')"),
        ("door.mjs", "close() { fs.rmSync('held'); }"),
        ("door.mjs", "[Symbol.dispose]() { fs.rmSync('held', { force: true }); }"),
        (
            "door.mjs",
            "async [Symbol.asyncDispose]() { await fs.promises.rm('held', { force: true }); }",
        ),
    ] {
        door_with(file, ending, DOOR).exits(0);
    }
}

#[test]
#[ignore = "needs Python and Node.js"]
fn a_mistake_in_closing_fails_unless_the_model_closes() {
    let closes = DOOR.replace("input open", "input open, close");
    for (file, ending) in [
        ("door.py", "def close(self): os.remove('held'); misspelt"),
        ("door.mjs", "close() { fs.rmSync('held'); misspelt; }"),
    ] {
        door_with(file, ending, DOOR).exits(1).prints("misspelt");
        door_with(file, ending, &closes).exits(0);
    }
    let dispose = "[Symbol.dispose]() { fs.rmSync('held'); throw new Error('stuck'); }";
    door_with("door.mjs", dispose, DOOR).exits(1).prints("stuck");
    door_with("door.mjs", &format!("{dispose} close() {{}}"), DOOR).exits(0);
}

#[test]
#[ignore = "needs Node.js"]
fn the_module_of_an_import_outlives_a_garbage_collection() {
    let source = "import 'node:os'; import './first.mjs'; import { EOL } from 'node:os';
        import { sep } from 'node:path'; export class Door { open() { return EOL && sep && 'ok'; } }";
    Sandbox::with(&[
        ("door.sneak", DOOR),
        ("door.mjs", source),
        ("first.mjs", "gc();"),
        ("sneakpath.toml", "impl = 'door.mjs'\n[node]\nflags = '--expose-gc'\n"),
    ])
    .run("test --criterion default")
    .exits(0);
}
