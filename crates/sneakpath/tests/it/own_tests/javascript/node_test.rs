use super::{MUTATE, UNITS, UNITS_TEST, assert_survivors, installed, suite_of};
use crate::own_tests::{score_switched, tally};
use crate::sandbox::Sandbox;

#[test]
#[ignore = "needs Node.js"]
fn a_node_test_that_is_renamed_skipped_or_gone_kills_nothing() {
    let code =
        "module.exports = { title: 'title', runs: 'runs', is: 'is', todo: 'todo', unit: 'kg' };";
    let test = "const test = require('node:test'), facts = require('./facts.js');
        test(`of ${facts.title}`, (t) => t.assert.equal(facts.unit, 'kg'));
        test('skipped', { skip: !facts.runs }, () => {});
        if (facts.is) test('gone', () => {});
        test('to do', { todo: true }, (t) => t.assert.equal(facts.todo, 'todo'));";
    let sandbox = Sandbox::with(&[("facts.js", code), ("facts.test.js", test)]);
    assert_survivors(&sandbox, "", &["title", "runs", "is", "todo"]);
}

#[test]
#[ignore = "needs Node.js"]
fn node_tests_keep_their_order_their_hooks_and_their_modules() {
    let code = "export const add = (log) => log.push('item');\nexport const close = () => 'closed';
        export const spare = () => 'lb';";
    let test = "import assert from 'node:assert';
        import { after, before, describe, it } from 'node:test';
        import { add, close, spare } from './till.mjs';
        import * as aliased from '#till';
        const log = [];
        before(() => log.push('open'));
        after(() => assert.equal(close(), 'closed'));
        describe('a sale', () => {
          it('acts', () => { add(log); spare(); assert.equal(aliased.add, add); });
          it('asserts', () => assert.deepEqual(log, ['open', 'item']));
        });";
    let package = r##"{"imports": {"#till": "./till.mjs"}}"##;
    let sandbox =
        Sandbox::with(&[("package.json", package), ("till.mjs", code), ("till.test.mjs", test)]);
    assert_eq!(suite_of(&assert_survivors(&sandbox, "", &["lb"])), ("node:test", 2));
}

#[test]
#[ignore = "needs Node.js"]
fn a_named_file_gets_the_options_of_the_test_script_and_runs_alone() {
    let package = r#"{"scripts": {"test": "MODE=x node -r ./setup.js --test --test-reporter spec *.test.js"}}"#;
    let test = format!("if (!globalThis.isSetUp || !process.env.MODE) throw 1;\n{UNITS_TEST}");
    let sandbox = Sandbox::with(&[
        ("package.json", package),
        ("setup.js", "globalThis.isSetUp = !0;"),
        ("units.js", UNITS),
        ("units.test.js", &test),
        ("other.test.js", "throw 1;"),
    ]);
    sandbox.write("sneakpath.toml", "mutate = ['units.js']");
    assert_survivors(&sandbox, "--suite units.test.js", &["lb"]);
}

#[test]
#[ignore = "needs Node.js"]
fn a_node_test_file_that_runs_with_no_parent_is_judged_alike() {
    let script = "const assert = require('assert'), { unit, spare } = require('./units.js');
        assert.ok(process.env.NODE_TEST_CONTEXT); spare(); assert.equal(unit(), 'kg');";
    let sandbox = Sandbox::with(&[
        ("package.json", r#"{"scripts": {"test": "node --test"}}"#),
        ("units.js", UNITS),
        ("units.test.js", script),
    ]);
    let (scores, log) = score_switched(&sandbox, MUTATE);
    assert_eq!(tally(&scores), (1, 2));
    assert!(log.contains("exec node --test-concurrency") && !log.contains("by itself"), "{log}");
}

#[test]
#[ignore = "needs TypeScript"]
fn named_typescript_tests_run_through_the_projects_compiler() {
    let code = "export enum Kind { Mass }\nexport const unit = (kind: Kind): string => 'kg';";
    let test = "import test from 'node:test';\nimport { Kind, unit } from '../src/units';
        test('unit', (t) => t.assert.equal(unit(Kind.Mass), 'kg'));";
    let sandbox = installed(&[("src/units.ts", code), ("test/units.test.ts", test)]);
    assert_survivors(&sandbox, "--suite test", &[]);
}

#[test]
#[ignore = "needs Node.js"]
fn a_failing_node_test_is_named_with_its_command() {
    let sandbox =
        Sandbox::with(&[("units.js", &UNITS.replace("kg", "g")), ("units.test.js", UNITS_TEST)]);
    let run = sandbox.run(&format!("score {MUTATE}")).exits(1);
    run.complains("node --test units.test.js").complains("units.test.js > unit");
}
