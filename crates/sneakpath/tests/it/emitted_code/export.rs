//! Exported tests, run by the real frameworks.

use crate::sandbox::{Run, Sandbox, quoted};
use crate::tools::tool;

const AWKWARD_MODEL: &str = r#"machine Odd
input `class`, `größe`, `two words`, measure
output `say "hi" \\u000a */ ??/`, `日本語`
output reading(value: real, unit: 0..9)
initial `it's \\u000a */ ??/`
otherwise ignore
`it's \\u000a */ ??/` -> `ends in \\` : `class` / emit `say "hi" \\u000a */ ??/`
`ends in \\` -> `it's \\u000a */ ??/` : `größe` / emit `日本語`
`ends in \\` : measure / emit reading(0.1 + 0.2, _)
"#;

const AWKWARD_SUITE: &str = r#"{"format": 1, "tests": [
  {"name": "class", "steps": [{"input": "class"}, {"input": "measure"}, {"input": "größe"}]},
  {"name": "CLASS", "steps": [{"input": "two words"}]},
  {"name": "\"\"\" */ \\u0022 ??/\nexit(3) \u202e \u2028 @@tests@@ \\", "steps": [{"input": "class"}]},
  {"name": "1 тест 😀", "steps": [{"input": "größe"}]}]}"#;

/// File, source, and the name of the exported file.
const AWKWARD_CLASSES: [(&str, &str, &str); 6] = [
    (
        "odd.py",
        r#"class Odd:
    def class_(self): return 'say "hi" \\u000a */ ??/'
    def größe(self):
        was_measured, self.measured = self.measured, False
        return "日本語" if was_measured else None
    def two_words(self): pass
    measured = False
    def measure(self):
        self.measured = True
        return "reading(0.3, 7)"
"#,
        "test_odd.py",
    ),
    (
        "odd.mjs",
        r#"export class Odd {
  class() { return 'say "hi" \\u000a */ ??/'; }
  async größe() { return this.measured ? "日本語" : null; }
  twoWords() {}
  measure() { this.measured = true; return ["reading(0.3, 7)"]; }
}"#,
        "odd.test.mjs",
    ),
    (
        "Odd.java",
        r#"public class Odd {
  private boolean measured;
  public String class_() { return "say \"hi\" \\u000a */ ??/"; }
  public String größe() { return measured ? "日本語" : null; }
  public void twoWords() {}
  public String measure() { measured = true; return "reading(0.3, 7)"; }
}"#,
        "OddTest.java",
    ),
    (
        "odd.c",
        r#"static int measured;
void odd_reset(void) { measured = 0; }
const char *odd_class(void) { return "say \"hi\" \\u000a */ ?\?/"; }
const char *odd_size(void) { return measured ? "日本語" : 0; }
void odd_two_words(void) {}
const char *odd_measure(void) { measured = 1; return "reading(0.3, 7)"; }
"#,
        "odd_test.c",
    ),
    (
        "odd.rs",
        r#"#[derive(Default)]
pub struct Odd { measured: bool }
impl Odd {
    pub fn class(&self) -> &str { "say \"hi\" \\u000a */ ??/" }
    pub fn größe(&self) -> Option<&str> { self.measured.then_some("日本語") }
    pub fn two_words(&self) {}
    pub fn measure(&mut self) -> String { self.measured = true; "reading(0.3, 7)".into() }
}"#,
        "odd_test.rs",
    ),
    (
        "odd.go",
        r#"package odd
type Odd struct{ measured bool }
func (*Odd) Class() string { return "say \"hi\" \\u000a */ ??/" }
func (o *Odd) Größe() (string, bool) { return "日本語", o.measured }
func (*Odd) TwoWords() {}
func (o *Odd) Measure() string { o.measured = true; return "reading(0.3, 7)" }
"#,
        "odd_test.go",
    ),
];

const LAMP_MODEL: &str = "machine Lamp
enum Colour { DarkRed, Blue }
var shade: Colour = Blue
input paint(to: Colour)
input sum(parts: list(0..2, 2)): int
input fail
observer colour: Colour = shade
initial New
otherwise ignore
New -> WellUsed : paint / shade = to
New : sum / return len(parts)
WellUsed : sum / return len(parts)
WellUsed : fail / throw Broken
";

/// File, source, and the name of the exported file. Each is made with the argument 7.
const LAMP_CLASSES: [(&str, &str, &str); 6] = [
    (
        "lamp.py",
        "import enum
class Colour(enum.Enum): DARK_RED = 1; BLUE = 2
class Broken(Exception): pass
class Lamp:
    def __init__(self, watts): self.colour, self.state = Colour.BLUE, 'new'
    async def paint(self, to: Colour):
        if self.state == 'new': self.colour, self.state = Colour(to), 'WELL_USED'
    def sum(self, parts): return len(parts) + 0
    def fail(self):
        if self.state != 'new': raise Broken()
",
        "test_lamp.py",
    ),
    (
        "lamp.mjs",
        "class Broken extends Error {}
export default class Lamp {
  constructor(watts) { this.colour = 'blue'; this.state = 'new'; }
  paint(to) { if (this.state === 'new') [this.colour, this.state] = [to, 'wellUsed']; }
  async sum(parts) { return parts.length + 0; }
  fail() { if (this.state !== 'new') throw new Broken(); }
}",
        "lamp.test.mjs",
    ),
    (
        "Lamp.java",
        "public class Lamp {
  public enum Colour { DARK_RED, BLUE }
  static class Broken extends Exception {}
  public Colour colour = Colour.BLUE;
  private boolean used;
  public Lamp(long watts) {}
  public void paint(Colour to) { if (!used) colour = to; used = true; }
  public Long sum(java.util.List<Long> parts) { return (long) parts.size() + 0; }
  public void fail() throws Broken { if (used) throw new Broken(); }
  public boolean wellUsed() { return used; }
}",
        "LampTest.java",
    ),
    (
        "lamp.c",
        r#"typedef enum { LAMP_DARK_RED, LAMP_BLUE } colour;
typedef struct { colour shade; int used; const char *error; } lamp;
void lamp_init(lamp *it, int watts) { it->shade = LAMP_BLUE; it->used = watts != 7; }
void lamp_paint(lamp *it, colour to) { it->error = 0; if (!it->used++) it->shade = to; }
int lamp_sum(lamp *it, const int *parts, int count) { it->error = 0; (void)parts; return count + 0; }
void lamp_fail(lamp *it) { it->error = it->used ? "Broken: no light" : 0; }
const char *lamp_error(lamp *it) { return it->error; }
colour lamp_colour(lamp *it) { return it->shade; }
const char *lamp_state(lamp *it) { return it->used ? "well_used" : "new"; }
"#,
        "lamp_test.c",
    ),
    (
        "lamp.rs",
        "#[derive(Clone, Copy)] pub enum Colour { DarkRed, Blue }
pub enum State { New, WellUsed }
#[derive(Debug)] pub enum Fault { Broken }
pub struct Lamp { pub colour: Colour, used: bool }
impl Lamp {
    pub fn new(watts: u8) -> Self { Self { colour: Colour::Blue, used: watts != 7 } }
    pub fn paint(&mut self, to: Colour) { if !self.used { self.colour = to; } self.used = true; }
    pub async fn sum(&self, parts: &[u8]) -> usize { parts.len() + 0 }
    pub fn fail(&self) -> Result<(), Fault> { if self.used { Err(Fault::Broken) } else { Ok(()) } }
    pub fn state(&self) -> State { if self.used { State::WellUsed } else { State::New } }
}",
        "lamp_test.rs",
    ),
    (
        "lamp.go",
        r#"package lamp
import "errors"
type Colour int
const ( DarkRed Colour = iota; Blue )
type State uint8
const ( StateNew State = iota; StateWellUsed )
var ErrBroken = errors.New("no light")
type Lamp struct { Colour Colour; used bool }
func NewLamp(watts uint8) (*Lamp, error) { return &Lamp{Blue, watts != 7}, nil }
func (l *Lamp) Paint(to Colour) { if !l.used { l.Colour = to }; l.used = true }
func (*Lamp) Sum(parts ...uint8) int { return len(parts) + 0 }
func (l *Lamp) Fail() error { if l.used { return ErrBroken }; return nil }
func (l *Lamp) State() State { if l.used { return StateWellUsed }; return StateNew }
"#,
        "lamp_test.go",
    ),
];

/// Code that does not compile gives status 9, so that it is not taken for a failing test.
pub fn run_exported(sandbox: &Sandbox, file: &str) -> Run {
    let (stem, extension) = file.rsplit_once('.').unwrap();
    let line = match extension {
        "py" => format!("{} -B -m pytest -q {file}", quoted(&tool("pytest/bin/python"))),
        "mjs" => format!("node --test {file}"),
        "java" => {
            let jar = quoted(&tool("junit/junit-platform-console-standalone.jar"));
            format!(
                "javac -J-XX:TieredStopAtLevel=1 -encoding UTF-8 -cp {jar} -sourcepath . -d out \
                 {file} || exit 9; java -XX:TieredStopAtLevel=1 -jar {jar} execute -cp out \
                 -c {stem} --fail-if-no-tests --details summary"
            )
        }
        "go" => {
            let files = format!("{}.go {file}", stem.trim_end_matches("_test"));
            format!(
                "test -z \"$(gofmt -l {file})\" && go test -c -o tests {files} || exit 9; ./tests"
            )
        }
        "c" => format!("cc -std=c11 -Wall -Wextra -Werror {file} -o tests || exit 9; ./tests"),
        _ => format!("rustc --edition 2021 -D warnings --test {file} -o tests || exit 9; ./tests"),
    };
    sandbox.shell(&format!("export LC_ALL=C.UTF-8; {line}"))
}

/// The tests pass, and fail once `old` has become `new` in the source.
#[track_caller]
pub fn tells_apart(sandbox: &Sandbox, source: &str, exported: &str, old: &str, new: &str) -> Run {
    run_exported(sandbox, exported).exits(0);
    sandbox.edit(source, old, new);
    run_exported(sandbox, exported).exits(if exported.ends_with(".rs") { 101 } else { 1 })
}

fn atm_is_told_from_a_faulty_one(source: &str, exported: &str, old: &str, new: &str) {
    let sandbox = Sandbox::atm();
    sandbox.run(&format!("export atm.sneak --impl {source} -o {exported}")).exits(0);
    let run = tells_apart(&sandbox, source, exported, old, new);
    assert!((run.stdout + &run.stderr).contains("ask_confirm"));
}

#[test]
#[ignore = "needs pytest"]
fn pytest_tells_the_atm_from_a_faulty_one() {
    atm_is_told_from_a_faulty_one("atm.py", "tests/test_atm.py", "amount <= ", "amount < ");
}

#[test]
#[ignore = "needs JUnit"]
fn junit_tells_the_atm_from_a_faulty_one() {
    atm_is_told_from_a_faulty_one("Atm.java", "AtmTest.java", "amount <= ", "amount < ");
}

#[test]
#[ignore = "needs Node.js"]
fn node_tells_the_atm_from_a_faulty_one() {
    atm_is_told_from_a_faulty_one(
        "atm.mjs",
        "test/atm.test.mjs",
        "amount > this",
        "amount >= this",
    );
}

#[test]
fn cc_tells_the_atm_from_a_faulty_one() {
    atm_is_told_from_a_faulty_one("atm.c", "tests.d/atm_test.c", "amount <= ", "amount < ");
}

#[test]
#[ignore = "needs Go"]
fn go_test_tells_the_atm_from_a_faulty_one() {
    atm_is_told_from_a_faulty_one("atm.go", "atm_test.go", "amount > a.", "amount >= a.");
}

#[test]
#[ignore = "slow"]
fn cargo_tells_the_atm_from_a_faulty_one() {
    let sandbox = Sandbox::atm();
    sandbox.write("rust/Cargo.toml", include_str!("../../../../../examples/atm/rust/Cargo.toml"));
    sandbox.write("rust/src/lib.rs", include_str!("../../../../../examples/atm/rust/src/lib.rs"));
    sandbox.run("export atm.sneak --impl rust -o rust/tests/model.rs").exits(0);
    let cargo = "cd rust && cargo test --offline --test model --target-dir target";
    sandbox.shell(cargo).exits(0).prints("test_card");
    sandbox.edit("rust/src/lib.rs", "amount > self.balance", "amount >= self.balance");
    sandbox.shell(cargo).exits(101).prints("ask_confirm");
}

#[test]
#[ignore = "needs pytest"]
fn pytest_imports_from_the_configured_paths() {
    let sandbox = Sandbox::door();
    sandbox.write("door.py", format!("import hinge\n{}", sandbox.read("door.py")));
    sandbox.write("parts/hinge.py", "");
    sandbox.write("sneakpath.toml", "impl = 'door.py'\npython.paths = ['parts']");
    for file in ["test_door.py", "tests/test_door.py"] {
        sandbox.run(&format!("export -o {file}")).exits(0);
        run_exported(&sandbox, file).exits(0);
    }
}

#[test]
#[ignore = "needs pytest"]
fn pytest_checks_results_observers_and_exceptions() {
    let sandbox = Sandbox::example("ordset");
    sandbox.run("export -o test_ordset.py").exits(0);
    tells_apart(
        &sandbox,
        "ordset.py",
        "test_ordset.py",
        "raise OverflowException",
        "raise KeyError",
    )
    .prints("KeyError");
}

#[test]
#[ignore = "needs JUnit"]
fn junit_checks_results_observers_and_exceptions() {
    let sandbox = Sandbox::with(&[
        ("ordset.sneak", include_str!("../../../../../examples/ordset/ordset.sneak")),
        ("OrdSet.java", include_str!("../../../../../examples/ordset/OrdSet.java")),
        (
            "OverflowException.java",
            include_str!("../../../../../examples/ordset/OverflowException.java"),
        ),
        (
            "sneakpath.toml",
            "impl = 'OrdSet.java'\n[methods]\nfrom_size = 'new'\nfrom_values = 'new'\n",
        ),
    ]);
    sandbox.run("export -o OrdSetTest.java").exits(0);
    tells_apart(&sandbox, "OrdSet.java", "OrdSetTest.java", "-1", "-2")
        .prints("AssertionFailedError");
}

#[test]
#[ignore = "needs pytest, JUnit, Node.js and Go"]
fn awkward_names_wildcards_and_reals_export_to_every_language() {
    for (source, text, exported) in AWKWARD_CLASSES {
        let files = [("odd.sneak", AWKWARD_MODEL), ("suite.json", AWKWARD_SUITE), (source, text)];
        let sandbox = Sandbox::with(&files);
        if source == "odd.c" {
            sandbox.write("sneakpath.toml", "[methods]\n'größe' = 'size'\n");
        }
        sandbox.run(&format!("export --suite suite.json --impl {source} -o {exported}")).exits(0);
        tells_apart(&sandbox, source, exported, "0.3,", "0.31,");
    }
}

#[test]
#[ignore = "needs pytest, JUnit, Node.js and Go"]
fn enumerations_lists_and_exceptions_export_to_every_language() {
    for (source, text, exported) in LAMP_CLASSES {
        let config = ("sneakpath.toml", "arguments = [7]");
        let sandbox = Sandbox::with(&[("lamp.sneak", LAMP_MODEL), config, (source, text)]);
        sandbox.run(&format!("export --impl {source} -o {exported}")).exits(0);
        tells_apart(&sandbox, source, exported, "+ 0", "+ 1");
    }
}

#[test]
#[ignore = "needs pytest, JUnit, Node.js and Go"]
fn the_state_is_checked_where_the_model_shows_nothing_else() {
    let model = "machine Lamp
        enum Colour { DarkRed, Blue }
        input paint(to: Colour)
        initial On
        otherwise ignore
        state On {
          initial New
          state New
          state WellUsed
          New -> WellUsed : paint
        }";
    let faults = [
        ("'WELL_USED'", "'new'"),
        ("'wellUsed'", "'on'"),
        ("return used;", "return !used;"),
        ("well_used", "well_used\\nnew"),
        ("{ State::WellUsed }", "{ State::New }"),
        ("return StateWellUsed", "return StateNew"),
    ];
    for ((source, text, exported), (old, new)) in LAMP_CLASSES.into_iter().zip(faults) {
        let config = ("sneakpath.toml", "arguments = [7]");
        let sandbox = Sandbox::with(&[("lamp.sneak", model), config, (source, text)]);
        sandbox.run(&format!("export --impl {source} -o {exported}")).exits(0);
        tells_apart(&sandbox, source, exported, old, new);
    }
}

#[test]
#[ignore = "needs JUnit"]
fn a_long_test_is_split_into_java_methods_that_compile() {
    let sandbox = Sandbox::atm();
    let walk = "--criterion random --tests 1 --length 6000";
    sandbox
        .run(&format!("export atm.sneak {walk} --to junit -o AtmTest.java"))
        .exits(0)
        .complains("guessed");
    assert!(sandbox.read("AtmTest.java").contains("_part2();"));
    run_exported(&sandbox, "AtmTest.java").exits(0).prints("1 tests successful");
}

#[test]
#[ignore = "needs Python"]
fn only_an_earlier_export_is_overwritten() {
    let sandbox = Sandbox::door();
    sandbox.write("notes.txt", "mine");
    for output in ["door.py", "door.sneak", "notes.txt"] {
        let before = sandbox.read(output);
        sandbox
            .run(&format!("export --impl door.py -o {output}"))
            .exits(2)
            .complains("not overwritten");
        assert_eq!(sandbox.read(output), before);
    }
    sandbox.run("export --impl door.py -o test_door.py").exits(0);
    sandbox.run("export --impl door.py -o test_door.py").exits(0);
}

#[test]
#[ignore = "needs Python"]
fn what_cannot_be_exported_is_named() {
    let sandbox = Sandbox::door();
    sandbox.run("export").exits(2).complains("--to");
    sandbox.run("export --impl door.py --to c").exits(2).complains("calls for pytest");
    sandbox.run("export --to c -- ./adapter").exits(2).complains("must be source code");

    sandbox.edit("door.sneak", "initial", "observer width: int = 3\ninitial");
    sandbox.run("export --impl door.py").exits(0).complains("`width`").prints("# Not checked:");

    sandbox.edit(
        "door.sneak",
        "otherwise ignore",
        "otherwise ignore\nOpen -> Shut : after 2s / emit closed",
    );
    sandbox.edit("door.py", "class Door", "from threading import Thread\nclass Door");
    sandbox.run("export --impl door.py").exits(2).complains("virtual clock");
}

#[test]
#[ignore = "needs pytest, JUnit and Node.js"]
fn exported_tests_tell_a_list_of_numbers_from_one_of_another_type() {
    let model = "machine Bag\ninput all: list(0..1, 1)\ninitial S\nS : all / return [1]\n";
    for (file, source, exported, right, wrong) in [
        ("bag.py", "class Bag:\n    def all(self): return [1]\n", "test_bag.py", "[1]", "[True]"),
        ("bag.mjs", "export class Bag { all() { return [1]; } }", "bag.test.mjs", "[1]", "['1']"),
        (
            "Bag.java",
            "class Bag { Object[] all = {1}; Object all() { return all; } }",
            "BagTest.java",
            "{1}",
            "{\"1\"}",
        ),
    ] {
        let sandbox = Sandbox::with(&[("bag.sneak", model), (file, source)]);
        sandbox.run(&format!("export --impl {file} -o {exported}")).exits(0);
        tells_apart(&sandbox, file, exported, right, wrong);
    }
    let texts = "#[derive(Default)] pub struct Bag; impl Bag { pub fn all(&mut self) -> Vec<char> { vec!['1'] } }";
    let sandbox = Sandbox::with(&[("bag.sneak", model), ("bag.rs", texts)]);
    sandbox.run("export --impl bag.rs -o bag_test.rs").exits(2).complains("gives `Vec<char>`");
}
