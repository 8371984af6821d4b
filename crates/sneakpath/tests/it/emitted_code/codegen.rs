//! Generated classes, run by the real drivers against their own models.

use std::fs;
use std::path::Path;

use crate::sandbox::{Sandbox, quoted};
use crate::tools::tool;

const EVERYTHING: &str = include_str!("../../../../engine/tests/it/models/everything.sneak");

const PARTS: &str = include_str!("parts/parts.sneak");

pub const AWKWARD: &str = r#"machine `class "x" */ \\u0022`
enum List { `a b`, `a-b`, None }
enum State { name, Other }
var self: 0..2 = 0
var outputs: set(List, 3) = {}
var `größe`: State = Other
input class(list: 0..2, len: List), list, `1st`, ack, ACK, `+`, `-`, wait, state, `名前`(str: State)
input boom, toString: List
output `"quoted" \\ \u{202e}`, `a b`(x: set(List, 3)), `日本`(x: State)
observer int: int = self
observe state
initial `top`
otherwise ignore
top -> `"""` : class [list != self] / self = list; outputs += {len}; emit `a b`(outputs)
`"""` -> TOP : list, `1st`, ack / emit `"quoted" \\ \u{202e}`
TOP -> top : ACK, `+`, wait
TOP -> `"""` : `-`, state
TOP : `名前` / emit `日本`(`größe`); `größe` = str
TOP : boom / throw RuntimeException
top : toString [len(outputs) > 0] / return outputs[0]
"#;

const ARITHMETIC: &str = r#"machine Arithmetic
enum Colour { Red, Green, Blue }
const BIG = 4_000_000_000
var names: set({"x", "y", "z"}, 3) = {}
input ints(a: -3..3, b: -2..2), reals(a: -5..5), name(it: {"x", "y", "z"})
input lists(xs: list(-1..1, 2), colours: set(Colour, 2))
output whole(n: int), part(x: real), flag(b: bool), text(t: {"x", "y", "z"}), colour(c: Colour)
initial On
On : ints [b != 0] / {
  emit whole(a / b); emit whole(a % b); emit whole(-a - (b - a) * -b)
  emit whole((BIG * 2_000_000_000 + a) / b); emit whole(100_000 * 100_000 + min(a, b, 1))
  emit flag((a < b) == (b < 0)); emit flag(!(a == b) && (a > 0 || b > 0))
}
On : reals / {
  let x = a / 2.0
  emit whole(round(x)); emit whole(floor(x)); emit whole(ceil(x))
  emit part(x % 2); emit part(max(abs(x), 1))
}
On : name / names += {it}; for each in names { emit text(each) }
On : lists / {
  let more = updated(xs + [1000, 1000], 0, 1000) - [0, 1]
  emit flag(more[0] == more[len(more) - 1]); emit flag(xs == [1]); emit flag(0 in xs)
  emit whole(sum(more) + min(more) * max(more) + index_of(xs, 1))
  for each in colours + {Green} { emit colour(each) }
}
"#;

/// Where each language's driver finds the class.
const PYTHON: (&str, &str) = ("made.py", ":");
const JAVA: (&str, &str) = ("Made.java", "");

#[track_caller]
fn passes(model: &str, (file, separator): (&str, &str)) -> Sandbox {
    let sandbox = Sandbox::with(&[("model.sneak", model)]);
    let made = sandbox.run(&format!("codegen -o {file} --json")).exits(0).json();
    let methods = made["methods"].as_object().unwrap().iter();
    let entries = methods.map(|(name, member)| format!("{} = {member}\n", serde_json::json!(name)));
    sandbox.write("sneakpath.toml", format!("[methods]\n{}", String::from_iter(entries)));
    let class = if separator.is_empty() { "" } else { made["class"].as_str().unwrap() };
    // A search through maps or choices is slow.
    let is_large = model.contains(": map(") || model.contains("choose ");
    let bounds = if is_large { "--criterion default --budget 1000" } else { "" };
    let run = sandbox.run(&format!("test {bounds} --impl {file}{separator}{class}")).exits(0);
    assert!(!run.stderr.contains("never reports"), "{}", run.stderr);
    sandbox
}

#[test]
fn other_formats_say_that_types_with_parts_are_lost() {
    let run = Sandbox::example("todos").run("convert -o model.scxml");
    run.complains("timers and handles are left out");
}

fn examples() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    let folders = fs::read_dir(root).unwrap().flatten().filter(|it| it.path().is_dir());
    let files = folders.flat_map(|folder| fs::read_dir(folder.path()).unwrap().flatten());
    let models =
        files.map(|file| file.path()).filter(|it| it.extension() == Some("sneak".as_ref()));
    let stem = |path: &Path| path.file_stem().unwrap().to_str().unwrap().to_owned();
    models.map(|path| (stem(&path), fs::read_to_string(path).unwrap())).collect()
}

#[test]
#[ignore = "needs mypy"]
fn python_classes_pass_their_suites_and_mypy() {
    let all = Sandbox::with(&[]);
    // A server may answer one input with a value or with outputs, which no method can.
    let models = examples().into_iter().filter(|(name, _)| name != "learned").map(|it| it.1);
    let models: Vec<_> =
        models.chain([EVERYTHING, AWKWARD, ARITHMETIC, PARTS].map(String::from)).collect();
    assert!(models.len() > 10);
    for (number, model) in models.iter().enumerate() {
        all.write(&format!("made{number}.py"), passes(model, PYTHON).read("made.py"));
    }
    all.shell(&format!("{} --strict .", quoted(&tool("linters/bin/mypy")))).exits(0);
}

#[test]
#[ignore = "needs Java"]
fn java_classes_pass_their_suites_and_the_linter() {
    let hardest = ["atm", "ordset", "cd_player", "traffic_lights", "sender"];
    let models = examples().into_iter().filter(|(name, _)| hardest.contains(&name.as_str()));
    let models =
        models.map(|(_, it)| it).chain([EVERYTHING, AWKWARD, ARITHMETIC, PARTS].map(String::from));
    let all = Sandbox::with(&[]);
    for (number, model) in models.enumerate() {
        let class = passes(&model, JAVA).read("Made.java");
        all.write(&format!("p{number}/Made.java"), format!("package p{number};\n{class}"));
    }
    all.shell("javac -encoding UTF-8 -Xlint:all -Werror p*/Made.java").exits(0);
}

#[test]
#[ignore = "needs Java"]
fn java_methods_stay_small_on_a_large_mealy_machine() {
    let arrow = |at: usize| format!("s{at} -> s{} : go / emit o{}\n", (at + 1) % 4000, at % 3);
    let arrows = String::from_iter((0..4000).map(arrow));
    passes(&format!("machine Ring\ninput go\noutput o0, o1, o2\ninitial s0\n{arrows}"), JAVA);
}

#[test]
#[ignore = "needs Python"]
fn a_class_that_is_changed_fails() {
    let sandbox = passes(ARITHMETIC, PYTHON);
    sandbox.edit("made.py", "else -(-a // b)", "else a // b");
    sandbox.run("test --impl made.py:Arithmetic").exits(1);
}

#[test]
fn codegen_replaces_only_its_own_files() {
    let sandbox = Sandbox::door();
    sandbox.run("codegen -o door.py").exits(2).complains("is not overwritten");
    sandbox.run("codegen -o made.py").exits(0);
    sandbox.run("codegen -o made.py").exits(0);
    assert_eq!(sandbox.run("codegen --language Python").exits(0).stdout, sandbox.read("made.py"));
    sandbox.run("codegen").exits(2).complains("--to");
    sandbox.run("codegen --to java -o made.py").exits(2).complains("another language");
    sandbox.run("codegen -o my-door.java").exits(2).complains("MyDoor.java");
}

#[test]
fn outputs_that_a_method_cannot_give_are_pointed_out() {
    let model =
        "machine M\ninput get: int\noutput beep\ninitial A\nA : get / emit beep; return 1\n";
    let sandbox = Sandbox::with(&[("m.sneak", model)]);
    sandbox.run("codegen --to python").exits(0).complains("cannot also return this output");
}
