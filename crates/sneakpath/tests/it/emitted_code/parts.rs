//! Exported tests and stubs of optional values, records, maps, timers, handles and expressions.

use super::export::{run_exported, tells_apart};
use crate::sandbox::{Sandbox, quoted};
use crate::tools::tool;

const DEPOT: &str = include_str!("../drivers/conformance/depot.sneak");
const PARTS: &str = include_str!("parts/parts.sneak");
const FEW_TESTS: &str = "--criterion default --budget 300";

#[track_caller]
fn exported(sandbox: Sandbox, target: &str, file: &str) -> Sandbox {
    sandbox.run(&format!("export {FEW_TESTS} --impl {target} -o {file}")).exits(0);
    sandbox
}

fn depot(file: &str, source: &str) -> Sandbox {
    Sandbox::with(&[("depot.sneak", DEPOT), (file, source)])
}

/// One of the examples, with its usual tests of another implementation.
#[track_caller]
fn finds_only_the_mistake(file: &str, source: &str, tests: &str, [right, wrong]: [&str; 2]) {
    let sandbox = Sandbox::example(file.split('.').next().unwrap());
    sandbox.write(file, source);
    sandbox.run(&format!("export --budget 1000 --impl {file} -o {tests}")).exits(0);
    tells_apart(&sandbox, file, tests, right, wrong);
}

#[test]
#[ignore = "needs pytest"]
fn pytest_checks_values_with_parts_on_a_virtual_clock() {
    let sandbox = depot("depot.py", include_str!("../drivers/conformance/depot.py"));
    let sandbox = exported(sandbox, "depot.py:Depot", "test_depot.py");
    tells_apart(&sandbox, "depot.py", "test_depot.py", "pop(ticket, None)", "get(ticket)");

    let expiring = include_str!("../../../../../examples/expiring/expiring.py");
    finds_only_the_mistake("expiring.py", expiring, "test_it.py", ["10_000_", "10_001_"]);
    let todos = include_str!("../../../../../examples/todos/todos.py");
    finds_only_the_mistake("todos.py", todos, "test_it.py", ["next(self._ids)", "100"]);
}

#[test]
#[ignore = "needs JUnit"]
fn junit_checks_values_with_parts_on_a_clock_that_the_class_takes() {
    let sandbox = depot("Depot.java", include_str!("../drivers/conformance/Depot.java"));
    let run = sandbox.run(&format!("export {FEW_TESTS} --impl Depot.java"));
    run.exits(2).complains("takes no `Clock`");
    sandbox.edit("Depot.java", "System.currentTimeMillis()", "clock.millis()");
    let takes_clock =
        "long until; java.time.Clock clock; Depot(java.time.Clock it) { clock = it; }";
    sandbox.edit("Depot.java", "long until;", takes_clock);
    let sandbox = exported(sandbox, "Depot.java", "DepotTest.java");
    tells_apart(&sandbox, "Depot.java", "DepotTest.java", "reserved.remove", "reserved.get");
}

#[test]
#[ignore = "needs TypeScript"]
fn node_checks_values_with_parts_on_a_virtual_clock() {
    let sandbox = depot("depot.ts", include_str!("../drivers/conformance/depot.ts"));
    let export = |status| {
        let modules = quoted(&tool("node/node_modules"));
        let line = format!("export {FEW_TESTS} --impl depot.ts:Depot -o depot.test.mjs");
        sandbox.shell(&format!("NODE_PATH={modules} sneakpath {line}")).exits(status)
    };
    export(2).complains("export it");
    sandbox.edit("depot.ts", "enum Size", "export enum Size");
    sandbox.edit("depot.ts", "class Parcel", "export class Parcel");
    export(0);
    // Not every Node runs TypeScript.
    let esbuild = quoted(&tool("node/node_modules/.bin/esbuild"));
    sandbox.shell(&format!("{esbuild} depot.ts --outfile=depot.mjs")).exits(0);
    sandbox.edit("depot.test.mjs", "depot.ts", "depot.mjs");
    tells_apart(&sandbox, "depot.mjs", "depot.test.mjs", "this.reserved.delete(ticket);", "");
}

#[test]
#[ignore = "needs Go 1.25"]
fn go_test_checks_values_with_parts_on_a_virtual_clock() {
    let sandbox = depot("depot.go", include_str!("parts/depot.go"));
    let sandbox = exported(sandbox, "depot.go:Depot", "depot_test.go");
    tells_apart(&sandbox, "depot.go", "depot_test.go", "delete(d.Reserved, ticket)", "");
}

#[test]
fn cc_checks_values_with_parts() {
    let sandbox = depot("depot.c", include_str!("../drivers/conformance/depot.c"));
    let sandbox = exported(sandbox, "depot.c", "depot_test.c");
    tells_apart(&sandbox, "depot.c", "depot_test.c", "{{1, slot}, 2}", "{{1, slot}, 1}");

    let expiring = include_str!("../drivers/native/expiring.c");
    finds_only_the_mistake("expiring.c", expiring, "tests.c", ["now >=", "now >"]);
    let todos = include_str!("../drivers/native/todos.c");
    finds_only_the_mistake("todos.c", todos, "tests.c", ["(TodoId){slot,", "(TodoId){0,"]);
}

#[test]
#[ignore = "slow"]
fn rustc_checks_values_with_parts() {
    let sandbox = depot("depot.rs", include_str!("../drivers/conformance/depot.rs"));
    let sandbox = exported(sandbox, "depot.rs", "depot_test.rs");
    tells_apart(&sandbox, "depot.rs", "depot_test.rs", "vec![1, slot]", "vec![slot]");

    let todos = include_str!("../drivers/native/todos.rs");
    finds_only_the_mistake("todos.rs", todos, "tests.rs", ["self.made += 1", "self.made = 1"]);
}

#[test]
#[ignore = "needs pytest"]
fn outputs_may_have_records_maps_and_new_handles() {
    let sandbox = Sandbox::with(&[("parts.sneak", PARTS)]);
    sandbox.run("codegen -o parts.py").exits(0);
    // The names of a record's fields may be left out, and its own may be given.
    sandbox.edit(
        "parts.py",
        r#""{" + ",".join(f"{key}:{text(each)}""#,
        r#""Point{" + ",".join(text(each)"#,
    );
    let export = "export --criterion transitions --budget 300 --impl parts.py:Parts";
    sandbox.run(&format!("{export} -o test_parts.py")).exits(0);
    tells_apart(&sandbox, "parts.py", "test_parts.py", "Point{", "Point{0,");
}

#[test]
#[ignore = "needs pytest, JUnit, Node.js and Go"]
fn a_library_is_exported_with_its_expressions_and_what_they_emit() {
    let model = "machine Stack\nvar items: list(0..1, 1) = []\ninput push(x: 0..1), top: 0..1?
output full(x: 0..1)\nobserver size: int = len(items)\ninitial S
S : push [len(items) == 0] / items = [x]\nS : push [else] / emit full(x)
S : top / return len(items) == 0 ? none : items[0]\n";
    for (target, construct, push, top, size, tests) in [
        (
            "collections:deque",
            "deque(maxlen=5)",
            "emit('full', x) if it else it.append(x)",
            "it[0] if it else None",
            "len(it)",
            "test_it.py",
        ),
        (
            "node:events:EventEmitter",
            "Object.assign(new EventEmitter(), { all: [] })",
            "if (it.all.length) emit('full', x); else it.all.push(x)",
            "it.all[0]",
            "it.all.length + 0",
            "it.test.mjs",
        ),
        (
            "java.util.ArrayDeque",
            "new ArrayDeque<Integer>()",
            "{ if (it.isEmpty()) it.push(x); else emit(\"full\", x); }",
            "it.peek()",
            "it.size() + 0",
            "StackTest.java",
        ),
    ] {
        let methods = format!("push = {push:?}\ntop = {top:?}\nsize = {size:?}");
        let settings =
            format!("impl = {target:?}\nconstruct = {construct:?}\n[methods]\n{methods}");
        let sandbox = Sandbox::with(&[("stack.sneak", model), ("sneakpath.toml", &settings)]);
        sandbox.run(&format!("export -o {tests}")).exits(0);
        run_exported(&sandbox, tests).exits(0);
    }
    let source = "package stack\ntype Config struct{ Room int }\ntype Stack struct{ All []int; room int }
func New(config Config) *Stack { return &Stack{room: config.Room} }
func (s *Stack) Push(x int, full func()) { if len(s.All) < s.room { s.All = append(s.All, x) } else { full() } }
func (s *Stack) Top() (int, bool) { for _, x := range s.All { return x, true }; return 0, false }\n";
    let settings = "impl = 'stack.go:Stack'\narguments = { room = 1 }\n[methods]
push = 'it.Push(x, func() { emit(\"full\", strconv.Itoa(x)) })'\nsize = 'len(it.All)'";
    let files = [("stack.sneak", model), ("sneakpath.toml", settings), ("stack.go", source)];
    let sandbox = Sandbox::with(&files);
    sandbox.run("export -o stack_test.go").exits(0);
    tells_apart(&sandbox, "stack.go", "stack_test.go", "else { full() }", "");
}

#[test]
#[ignore = "needs Python, Java, Node.js and Go"]
fn the_stub_of_every_language_fits_a_model_with_parts() {
    for language in ["python", "java", "javascript", "c", "rust", "go"] {
        let sandbox = Sandbox::with(&[("depot.sneak", DEPOT)]);
        sandbox.run(&format!("init depot.sneak --language {language}")).exits(0);
        sandbox.run("test --criterion transitions --budget 100").exits(1);
    }
}

const TOLD: &str = r#"machine Teller
record R { a: 0..1, b: 0..1?, t: {"x,y"} }
input say
output told(r: R, s: set(0..2, 2), m: map(0..1, list(0..1, 1), 2))
initial A
A : say / emit told(R(0, none, "x,y"), {1, 2}, {0: [1], 1: []})
"#;

/// `SAID` in the source stands for the output.
#[track_caller]
fn reads_parts_in_any_order(file: &str, source: &str, tests: &str) {
    let said = r#"told({"t": "x,y", "c": [5, 6], "a": 0}, [2, 1], {1: [], 0: [1]})"#;
    let source = source.replace("SAID", &format!("{said:?}"));
    let sandbox = Sandbox::with(&[("teller.sneak", TOLD), (file, &source)]);
    sandbox.run(&format!("export --criterion transitions --impl {file} -o {tests}")).exits(0);
    tells_apart(&sandbox, file, tests, "{1: [], 0: [1]}", "{1: [0], 1: []}");
}

#[test]
fn cc_reads_the_parts_of_an_output_in_any_order() {
    let source = "void teller_reset(void) {}\nconst char *teller_say(void) { return SAID; }";
    reads_parts_in_any_order("teller.c", source, "tests.c");
}

#[test]
#[ignore = "needs pytest, Node.js and Go"]
fn pytest_node_and_go_read_the_parts_of_an_output_in_any_order() {
    let go = "package teller\ntype Teller struct{}\nfunc (*Teller) Say() string { return SAID }";
    reads_parts_in_any_order("teller.go", go, "teller_test.go");
    let python = "class Teller:\n    def say(self): return SAID";
    reads_parts_in_any_order("teller.py", python, "test_it.py");
    let node = "export class Teller { say() { return SAID; } }";
    reads_parts_in_any_order("teller.mjs", node, "it.test.mjs");
}

#[test]
#[ignore = "needs JUnit"]
fn junit_and_rustc_read_the_parts_of_an_output_in_any_order() {
    let java = "public class Teller { public String say() { return SAID; } }";
    reads_parts_in_any_order("Teller.java", java, "TellerTest.java");
    let rust = "#[derive(Default)]\npub struct Teller;
impl Teller { pub fn say(&mut self) -> &'static str { SAID } }";
    reads_parts_in_any_order("teller.rs", rust, "tests.rs");
}

#[test]
#[ignore = "needs Python"]
fn two_new_handles_in_a_set_are_refused() {
    for (declared, shown) in
        [("output made(all: set(H, 2))", "emit made({a, b})"), ("", "return {a, b}")]
    {
        let result = if declared.is_empty() { ": set(H, 2)" } else { "" };
        let model = format!(
            "machine M\nhandle H(2)\ninput make(){result}\n{declared}\ninitial A
A -> B : make / {{ let a = new H; let b = new H; {shown} }}\n"
        );
        let source = "class M:\n    def make(self): pass";
        let sandbox = Sandbox::with(&[("m.sneak", &model), ("m.py", source)]);
        let run = sandbox.run("export --criterion transitions --impl m.py");
        run.exits(2).complains("several new handles");
    }
}

#[test]
#[ignore = "needs Python"]
fn a_class_keeps_the_names_of_fields_and_leaps_to_a_variable_threshold() {
    let model = r#"machine N
record R { class: {"a\"b"}, x: 0..1 }
var left: timer = 0
var limit: 0..2000 = 0
input go(d: 1..2)
output told(v: R)
initial Idle
otherwise ignore
Idle -> Run : go / left = 24h; limit = d * 1000
Run -> Idle [left <= limit] / emit told(R("a\"b", 1))
"#;
    let sandbox = Sandbox::with(&[("n.sneak", model)]);
    sandbox.run("codegen -o n.py").exits(0);
    sandbox.run("test --criterion transitions --impl n.py:N").exits(0);
}

#[test]
fn a_map_whose_keys_cannot_be_hashed_is_refused() {
    let model = "machine M\ninput put(m: map(list(0..1, 1), bool, 1))\ninitial S\nS : put\n";
    let sandbox = Sandbox::with(&[("m.sneak", model)]);
    sandbox.run("codegen --to python").exits(2).complains("cannot hash");
    sandbox.run("codegen --to java").exits(0).prints("Map<List<Long>, Boolean>");
}
