//! What is called in JavaScript and TypeScript, and how its tests are written.

use std::os::unix::fs::symlink;

use serde_json::json;

use crate::sandbox::Sandbox;
use crate::tools::tool;

const UNTYPED: &str = "const { EventEmitter } = require('events')
const fs = require('fs')
class Bell extends EventEmitter {
  ring (times) { this.emit('rung', times * 2) }
  _tune () { return 440 }
}
function createCounter ({ step = 2 } = {}) {
  let count = 0
  return { next: () => (count += step) }
}
function paid (orders) { return orders.reduce((sum, order) => sum + order.amount * 2, 0) }
function greet (who) { return 'Hello ' + who }
function save (text) { try { fs.writeFileSync('saved', text) } catch {} }
function quit () { process.exit(1) }
module.exports = { Bell, createCounter, paid, greet, save, quit }
";

const TYPED: &str = r#"export enum Size { Small, Large }
interface Options { size?: Size }
export class Box<T> {
  #items: T[] = [];
  constructor(private options: Options, ...items: T[]) { this.#items = items; }
  first(): T | undefined { return this.#items[0]; }
  isLarge(): boolean { return this.options.size === Size.Large; }
}
export async function shout(text: string): Promise<string> {
  if (typeof text !== "string") throw new RangeError("no text");
  return text.toUpperCase();
}
"#;

const SLOPE: &str = "function slope(run) {\n  if (run === 0) throw new RangeError('flat');\n  \
                     return { slope: 6 / run };\n}\n";

fn project(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with(files);
    symlink(tool("node/node_modules"), sandbox.path("node_modules")).unwrap();
    sandbox
}

/// The file's text, after the framework has passed it.
fn harden(sandbox: &Sandbox, source: &str, file: &str, flags: &str, framework: &str) -> String {
    let line = format!("harden --mutate {source} -o {file} --effort 3000steps -j 1 --json {flags}");
    let result = sandbox.run(&line).exits(0).json();
    assert_eq!(result["confirmed_by"], framework, "{result}");
    sandbox.read(file)
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

#[test]
#[ignore = "needs Node"]
fn untyped_code_gets_the_arguments_that_its_uses_need() {
    let sandbox = Sandbox::with(&[("shop.js", UNTYPED)]);
    let tests = harden(&sandbox, "shop.js", "shop.test.js", "", "node:test");
    assert_has(&tests, &["require('./shop')\n", "bell.on('rung'", ".next()", "paid([{ amount: "]);
    for unfit in ["NaN", "[object", "_tune", "save(", "quit("] {
        assert!(!tests.contains(unfit), "`{unfit}` in:\n{tests}");
    }
}

#[test]
#[ignore = "needs Vitest"]
fn tests_in_typescript_pass_under_vitest_and_type_check() {
    let manifest = json!({"type": "module", "scripts": {"test": "vitest run"}}).to_string();
    let sandbox = project(&[("box.ts", TYPED), ("package.json", &manifest)]);
    let tests = harden(&sandbox, "box.ts", "box.test.ts", "--operators ror,twd,cod", "Vitest");
    assert_has(
        &tests,
        &["new Box<number>({ size: Size.Large }", "await expect(shout(null as never))"],
    );
    let options = "--noEmit --strict --skipLibCheck --target es2022 --module preserve --types node";
    sandbox.shell(&format!("node_modules/.bin/tsc {options} box.test.ts")).exits(0);
}

#[test]
#[ignore = "needs Jest and Mocha"]
fn a_function_that_is_the_whole_export_is_tested_with_the_projects_runner() {
    let code = format!("{SLOPE}module.exports = slope;\n");
    let expected =
        [("Jest", "expect(() => slope(0)).toThrow("), ("Mocha", "describe('slope', function")];
    for (runner, part) in expected {
        let manifest = json!({"scripts": {"test": runner.to_lowercase()}}).to_string();
        let sandbox = project(&[("slope.js", &code), ("package.json", &manifest)]);
        let tests = harden(&sandbox, "slope.js", "test/slope.test.js", "--operators ror", runner);
        assert_has(&tests, &["const slope = require('../slope');", part]);
    }
}

#[test]
#[ignore = "needs Node"]
fn module_state_is_put_back_and_time_passes_in_a_comparison() {
    let code = "let made = 0;
export class Lease {
  #end = Date.now() + 30000;
  number = ++made;
  holds() { if (Date.now() < this.#end) return true; return false; }
  token() { return Math.random(); }
}
";
    let longer = code.replace("30000", "31000");
    let sandbox = Sandbox::with(&[("old.mjs", code), ("same.mjs", code), ("new.mjs", &longer)]);
    let result = sandbox.run("compare old.mjs same.mjs --effort 3000steps --json").exits(0).json();
    assert!(result["compared"].as_array().unwrap().contains(&json!("Lease.number")), "{result}");
    sandbox.run("compare old.mjs new.mjs --effort 20000steps -o lease.test.mjs").exits(1);
    assert_has(&sandbox.read("lease.test.mjs"), &["mock.timers.tick("]);
    sandbox.shell("node --test lease.test.mjs").exits(1);
    sandbox.write("new.mjs", code);
    sandbox.shell("node --test lease.test.mjs").exits(0);
}

#[test]
#[ignore = "needs Node"]
fn a_call_that_looks_at_files_or_asks_about_the_machine_gets_no_test() {
    let code = "const fs = require('fs'), os = require('os'), path = require('path')
exports.clean = () => (fs.existsSync('cache.db') ? 1 : 2)
exports.purge = () => (process.env.APP_DIR ? 1 : 2)
const { APP_LIMIT = 20 } = process.env
exports.limit = () => Number(APP_LIMIT) + 1
exports.home = () => os.homedir() + '/.rc'
exports.full = () => path.resolve('a') + 'b'
exports.mode = () => (process.env.NODE_ENV === 'odd' ? 1 : 2)
exports.late = () => require('./late.json') + require('seven') + 1
";
    let files =
        [("app.js", code), ("late.json", "3"), ("node_modules/seven.js", "module.exports = 7")];
    let tests = harden(&Sandbox::with(&files), "app.js", "app.test.js", "", "node:test");
    assert_has(&tests, &["mode()", "late()"]);
    for call in ["clean(", "purge(", "home(", "full(", "limit(), 21"] {
        assert!(!tests.contains(call), "`{call}` in:\n{tests}");
    }
}

#[test]
#[ignore = "needs Node"]
fn a_test_lets_time_pass_and_reaches_into_an_array() {
    let code = "export class Mark { #at = 7; get at() { return this.#at; } }
export function marks() { return { all: [new Mark()] }; }
export class Token {
  #made = Date.now();
  isStale() { return Date.now() - this.#made > 60000; }
}
";
    let sandbox = Sandbox::with(&[("token.mjs", code)]);
    sandbox.run("harden --mutate token.mjs -o token.test.mjs --effort 8000steps").exits(0);
    let written = sandbox.read("token.test.mjs");
    assert!(written.contains("mock.timers.tick(") && written.contains(".all"), "{written}");
}
