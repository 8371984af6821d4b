//! One process serves many mutants, and none of them meets what another has left.

use super::{MUTATE, UNITS, installed};
use crate::own_tests::{score_switched, survivors};
use crate::sandbox::Sandbox;

const MOCHA: &str = r#"{"scripts": {"test": "mocha"}}"#;
const REFUSAL: &str = "the runner cannot be kept warm";

/// Checks the texts that survive, and gives the log.
#[track_caller]
fn log_of(sandbox: &Sandbox, expected: &[&str]) -> String {
    let (scores, log) = score_switched(sandbox, MUTATE);
    let texts = survivors(&scores, "old").into_iter().map(|old| old.trim_matches('\''));
    assert_eq!(Vec::from_iter(texts), expected, "{log}");
    assert_ne!(scores["suites"][0]["code_killed"], 0);
    log
}

/// The same, where no mutant has needed a cold run. Gives how often a warm process was started.
#[track_caller]
fn warm_starts(sandbox: &Sandbox, expected: &[&str]) -> usize {
    let log = log_of(sandbox, expected);
    for sign in [REFUSAL, "kept warm", "with no mutant, in", "did not repeat", "by itself"] {
        assert!(!log.contains(sign), "{log}");
    }
    log.lines().filter(|line| line.contains("starts:") && line.contains("mkfifo")).count()
}

#[test]
#[ignore = "needs Mocha"]
fn mocha_keeps_nothing_in_modules_libraries_globals_or_the_environment() {
    let code = "const store = require('store'), fs = require('fs'); let own;
        exports.all = () => [own ??= 'module', store.it ??= 'library', globalThis.it2 ??= 'global',
          process.env.IT ||= 'variable', fs.it ??= 'builtin', shared.it ??= 'setup',
          process.umask(fs.constants.S_IRWXO) != fs.constants.S_IRWXO && 'mask'];
        exports.spare = () => 'lb';";
    let setup = "globalThis.shared ??= {};
        exports.mochaHooks = { beforeEach() { this.code = require('../lib/code'); } };";
    let test = "it('a > (b [', function () { this.code.spare();
        require('assert').equal(this.code.all().join(), 'module,library,global,variable,builtin,setup,mask'); });";
    let sandbox = installed(&[
        ("package.json", r#"{"scripts": {"test": "mocha --exit -r test/setup test/*.spec.js"}}"#),
        ("sneakpath.toml", "mutate = ['lib/code.js']"),
        ("lib/code.js", code),
        ("lib/node_modules/store/index.js", ""),
        ("test/setup.js", setup),
        ("test/code.spec.js", test),
    ]);
    assert_eq!(warm_starts(&sandbox, &["lb"]), 1);
}

#[test]
#[ignore = "needs Mocha"]
fn mocha_loads_es_modules_anew_and_each_only_once() {
    let test = "import assert from 'assert';\nimport * as units from '../units.js';
        import * as aliased from '#units';\nimport { kg } from './lib/outer.cjs';
        it('unit', () => { assert.equal(units, aliased); assert.equal(units.unit, kg); });";
    let package = r##"{"type": "module", "imports": {"#units": "./units.js"}, "scripts": {"test": "mocha"}}"##;
    let sandbox = installed(&[
        ("package.json", package),
        ("units.js", "export const unit = 'kg', spare = 'lb';"),
        ("test/lib/outer.cjs", "module.exports = require('./inner.cjs');"),
        ("test/lib/inner.cjs", "exports.kg = 'kg';"),
        ("test/units.js", test),
    ]);
    assert_eq!(warm_starts(&sandbox, &["lb"]), 1);
}

#[test]
#[ignore = "needs Mocha"]
fn a_test_that_needs_another_file_to_be_loaded_kills_only_what_it_checks() {
    let test = "const { unit, spare } = require('../units');
        it('unit', () => { spare(); require('assert').equal(isSetUp && unit(), 'kg'); });";
    let sandbox = installed(&[
        ("package.json", MOCHA),
        ("units.js", UNITS),
        ("test/a.js", "globalThis.isSetUp = true; it('other', () => {});"),
        ("test/b.js", test),
    ]);
    log_of(&sandbox, &["lb"]);
}

#[test]
#[ignore = "needs Mocha"]
fn mocha_runs_cold_where_a_module_cannot_be_loaded_anew() {
    let test = "it('unit', () => require('assert').equal(require('../units.mjs').unit, 'kg'));";
    let sandbox = installed(&[
        ("package.json", MOCHA),
        ("units.mjs", "export const unit = 'kg', spare = 'lb';"),
        ("test/units.js", test),
    ]);
    assert!(log_of(&sandbox, &["lb"]).contains(REFUSAL));
}

#[test]
#[ignore = "needs Mocha"]
fn a_warm_mocha_heeds_checks_at_its_exit_and_is_replaced_if_a_handle_stays_open() {
    let test = "const assert = require('assert'), { unit, spare } = require('../units');
        process.on('exit', () => assert.equal(spare(), 'lb'));
        it('unit', () => { const timer = setInterval(() => {}, 9); assert.equal(unit(), 'kg'); clearInterval(timer); });";
    let sandbox = installed(&[("package.json", MOCHA), ("units.js", UNITS), ("test/a.js", test)]);
    assert!(warm_starts(&sandbox, &[]) > 1);
}

#[test]
#[ignore = "needs Jest"]
fn a_warm_jest_takes_back_the_patch_that_a_failed_test_has_left() {
    let code = "exports.all = () => ['one', 'two'];\nexports.spare = () => 'lb';";
    let test = "const os = require('os'), { all, spare } = require('./code.js');
        describe('a > (b', () => test('[c\\\\', () => {
          expect(os.type).not.toBeNull();
          const { type } = os;
          os.type = null; spare(); expect(all()).toEqual(['one', 'two']); os.type = type;
        }));";
    let sandbox = installed(&[
        ("package.json", r#"{"jest": {"transform": {}}}"#),
        ("code.js", code),
        ("code.test.js", test),
    ]);
    assert_eq!(warm_starts(&sandbox, &["lb"]), 1);
}

#[test]
#[ignore = "needs Vitest"]
fn a_warm_vitest_keeps_no_state_and_no_earlier_failure() {
    let code = "export const unit = () => globalThis.kept ??= 'kg';
        export const spare = () => 'lb';";
    let test = "import { spare, unit } from './code.js';
        test('a > (b [', () => { spare(); expect(unit()).toBe('kg'); });";
    let sandbox = installed(&[
        ("package.json", r#"{"type": "module", "scripts": {"test": "vitest --globals"}}"#),
        ("code.js", code),
        ("code.test.js", test),
        ("again.test.js", test),
    ]);
    assert_eq!(warm_starts(&sandbox, &["lb"]), 1);
}

#[test]
#[ignore = "needs Jest"]
fn jest_s_global_set_up_meets_each_mutant() {
    let sandbox = installed(&[
        (
            "package.json",
            r#"{"scripts": {"test": "jest"}, "jest": {"globalSetup": "./test/setup.js"}}"#,
        ),
        ("units.js", "exports.unit = 'kg';"),
        (
            "test/setup.js",
            "module.exports = () => { process.env.UNIT = require('../units').unit; };",
        ),
        (
            "test/units.test.js",
            "require('../units'); it('unit', () => expect(process.env.UNIT).toBe('kg'));",
        ),
    ]);
    assert!(log_of(&sandbox, &[]).contains(REFUSAL));
}
