//! What the drivers for Python and JavaScript do beyond the conformance test.

use super::conformance::{node_modules, test};
use crate::sandbox::{BINARY, Run, Sandbox};

const COUNTER: &str = "var n: 0..3 = 0
input up: int
initial On
On : up [n < 3] / n += 1; return n
";

const BAG: &str = "var held: set(1..2, 2) = {}
input of(items: set(1..2, 2)), single(item: 1..2)
input union(other: set(1..2, 2)): set(1..2, 2)
observer items: set(1..2, 2) = held
initial Unmade
Unmade -> Made : of / held = items
Unmade -> Made : single / held = {item}
Made : single / held = {item}
Made : union / return held + other
";

const ALARM: &str = "input arm, disarm
output ring
initial Off
otherwise ignore
Off -> Armed : arm
Armed -> Off : disarm
Armed -> Off : after 300ms / emit ring
";

/// The first file is the target.
#[track_caller]
fn run(model: &str, settings: &str, files: &[(&str, &str)]) -> Run {
    let sandbox = Sandbox::with(files);
    sandbox.write("model.sneak", format!("machine Model\n{model}"));
    sandbox.write("sneakpath.toml", format!("model = 'model.sneak'\n{settings}"));
    test(&sandbox, files[0].0, &["--criterion", "default,random"])
}

#[test]
#[ignore = "needs Python"]
fn python_state_is_restored_wherever_it_hides() {
    for (setup, next) in [
        ("import itertools; n = itertools.count(1)", "return next(n)"),
        ("n = {'deep': ([],)}", "n['deep'][0].append(1); return len(n['deep'][0])"),
        ("def n(): pass\nn.count = 0", "n.count += 1; return n.count"),
        ("class E(Exception): pass\nn = E(0)", "n.args = (n.args[0] + 1,); return n.args[0]"),
        (
            "def make():\n n = 0\n def up():\n  nonlocal n; n += 1; return n\n return up\nf = make()",
            "return f()",
        ),
        ("", "import late; late.n += 1; return late.n"),
    ] {
        let source = format!("{setup}\nclass Counter:\n def up(self): {next}");
        let files = [("counter.py", &*source), ("lib/late.py", "n = 0")];
        run(COUNTER, "[python]\npaths = ['lib']", &files).exits(0);
    }
}

#[test]
#[ignore = "needs TypeScript"]
fn javascript_state_is_restored_wherever_it_hides() {
    let (module, script) = ("export default", "module.exports =");
    for (file, setup, export, body) in [
        ("a.mjs", "const n = { deep: [[]] };", module, "up() { return n.deep[0].push(1); }"),
        ("a.mjs", "const f = ((n) => () => ++n)(0);", module, "up() { return f(); }"),
        ("a.mjs", "", module, "static #n = 0; up() { return ++Counter.#n; }"),
        ("a.js", "", module, "static n = 0; up() { return ++Counter.n; }"),
        ("a.mjs", "import { next } from './b.cjs';", module, "up() { return next(); }"),
        ("a.mjs", "", module, "async up() { return (await import('./b.cjs')).next(); }"),
        ("a.js", "const b = require('./b.cjs');", script, "up() { return b.next(); }"),
        ("a.cjs", "exports.n = 0;", "exports.Counter =", "up() { return ++exports.n; }"),
        ("a.ts", "import { next, N } from './c';", module, "up(): N { return next(); }"),
    ] {
        let source = format!("{setup}\n{export} class Counter {{ {body} }}");
        let b = "let n = 0;\nexports.next = () => ++n;";
        let c = "export type N = number;\nlet n = 0;\nexport const next = (): N => ++n;";
        run(COUNTER, "", &[(file, &source), ("b.cjs", b), ("c.ts", c)]).exits(0);
    }
}

#[test]
#[ignore = "needs Python and Node.js"]
fn modules_that_no_test_changes_run_once() {
    let python = "import dataclasses, enum
open('runs', 'a').write('.')
LIMITS = {'most': [3]}
class Kind(enum.Enum): ONE = 1
@dataclasses.dataclass
class Counter:
    n: int = 0
    def up(self): self.n += 1; return self.n";
    let javascript = "import fs from 'node:fs';
fs.appendFileSync('runs', '.');
const LIMITS = { most: [3] };
const next = (n) => n + 1;
export class Counter { n = 0; up() { return (this.n = next(this.n)); } }";
    for file in [("counter.py", python), ("counter.mjs", javascript)] {
        let sandbox = Sandbox::with(&[file, ("model.sneak", &format!("machine Model\n{COUNTER}"))]);
        test(&sandbox, file.0, &["--criterion", "random"]).exits(0);
        assert_eq!(sandbox.read("runs"), ".", "{}", file.0);
    }
}

#[test]
#[ignore = "needs Python and Node.js"]
fn inputs_construct_and_objects_stand_for_collections() {
    let python = "class Bag:
    def __init__(self, items): self.items = set(items)
    @classmethod
    def single(cls, item): return cls([item])
    def union(self, other: 'Bag'): return Bag(self.items | other.items)";
    let javascript = "export class Bag {
  constructor(items) { this.items = new Set(items); }
  static single(item) { return new Bag([item]); }
  /** @param {Bag} other */
  union(other) { return new Bag([...this.items, ...other.items]); }
}";
    for file in [("bag.py", python), ("bag.mjs", javascript)] {
        run(BAG, "[methods]\nof = 'new'", &[file]).exits(0);
    }
}

#[test]
#[ignore = "needs Python and Node.js"]
fn timers_follow_the_virtual_clock_and_give_outputs() {
    let asyncio = "import asyncio, time
class Alarm:
    timer = None
    async def arm(self):
        if not self.timer:
            self.timer = asyncio.get_running_loop().call_later(0.3, self.ring, time.time())
    def ring(self, since):
        self.timer = None
        return 'ring' if 0.3 <= time.time() - since < 0.301 else 'late'
    def disarm(self): self.timer = self.timer and self.timer.cancel()";
    let javascript = "export class Alarm {
  arm() {
    const [date, tick] = [new Date(), performance.now()];
    const isPunctual = () => Date.now() - date === 300 && performance.now() - tick === 300;
    this.timer ??= setInterval(() => this.disarm() ?? (isPunctual() ? 'ring' : 'late'), 300);
  }
  disarm() { this.timer = clearInterval(this.timer); }
}";
    for file in [("alarm.py", asyncio), ("alarm.mjs", javascript)] {
        run(ALARM, "", &[file]).exits(0);
    }
}

#[test]
#[ignore = "needs TypeScript"]
fn a_typescript_error_names_the_line_as_written() {
    let source =
        "type A = 1;\ninterface B {\n}\nexport class C {\n up() { throw new RangeError('no'); }\n}";
    run(COUNTER, "", &[("c.ts", source)]).exits(1).prints("RangeError: no (c.ts:5)");
}

#[test]
#[ignore = "needs TypeScript"]
fn declared_types_are_read_wherever_a_class_comes_from() {
    let model = "input twice(n: 1..2): int\ninitial On\nOn : twice / return 2 * n";
    let typed = "export class Base { twice(n: bigint) { return 2n * n; } }";
    let documented =
        "exports.Base = class { /** @param {bigint} n */ twice(n) { return 2n * n; } };";
    let constructor_function = "function Base() {
        /** @param {bigint} n */ function twice(n) { return 2n * n; }
        this.twice = twice;
    }";
    for (file, import) in [
        ("a.ts", "import { Base } from './lib';"),
        ("a.ts", "import { Base } from './lib/index.js';"),
        ("a.mjs", "const { Base } = await import('./b.cjs');"),
        ("a.cjs", "const { Base } = require('./b.cjs');"),
        ("a.cjs", "const { Base } = require(`${__dirname}/b.cjs`);"),
        ("a.mjs", "import { Base } from 'package';"),
        ("a.mjs", constructor_function),
    ] {
        let export = if file == "a.cjs" { "module.exports =" } else { "export default" };
        let source = format!("{import}\n{export} class A extends Base {{}}");
        let others = [("b.cjs", documented), ("node_modules/package/index.js", documented)];
        run(model, "", &[(file, &source), ("lib/index.ts", typed), others[0], others[1]]).exits(0);
    }
}

#[test]
#[ignore = "needs Node.js"]
fn whole_numbers_keep_all_64_bits_in_javascript() {
    let model =
        "input same(n: 9007199254740993..9007199254740993): int\ninitial On\nOn : same / return n";
    run(model, "", &[("a.mjs", "export class A { same(n) { return n + 0n; } }")]).exits(0);
}

#[test]
#[ignore = "needs TypeScript"]
fn a_lone_typescript_file_needs_only_a_tsc_on_the_path() {
    let sandbox = Sandbox::atm();
    let path =
        format!("{}:{}", node_modules().join(".bin").display(), std::env::var("PATH").unwrap());
    let mut command = sandbox.command(BINARY);
    command.args(["test", "--impl", "atm.ts:Atm"]).env("PATH", path).env_remove("NODE_PATH");
    Run::from(command.output().unwrap()).exits(0);
}
