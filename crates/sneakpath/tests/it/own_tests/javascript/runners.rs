use super::{MUTATE, UNITS, assert_survivors, installed, suite_of};
use crate::own_tests::{score_fast, survivors, tally};

const TYPED: &str =
    "export const unit = (): string => 'kg';\nexport const spare = (): 'lb' => 'lb';";

#[test]
#[ignore = "needs Jest"]
fn jest_runs_with_its_set_up_mocks_and_environments_but_no_threshold() {
    let package = r#"{"scripts": {"test": "jest --reporters default absent --coverage --reporters=gone --maxWorkers 1"}, "jest": {
        "setupFilesAfterEnv": ["./jest.setup.js"], "resetModules": true, "transform": {},
        "coverageThreshold": {"global": {"lines": 101}}}}"#;
    let test = "/** @jest-environment ./own-environment.test-d.js */
        jest.mock('fs'); jest.mock('vm'); jest.useFakeTimers();
        const { spare } = require('./units.js');
        test(`spare is ${spare()}`, () => expect(isSetUp && isOwn).toBe(true));
        test('unit', () => expect(require('./units.js').unit()).toBe('kg'));
        test.skip('skipped', () => {});";
    let environment = "module.exports = class extends require('jest-environment-node').default {
        async setup() { this.global.isOwn = true; } };";
    let sandbox = installed(&[
        ("package.json", package),
        ("jest.setup.js", "globalThis.isSetUp = true;"),
        ("own-environment.test-d.js", environment),
        ("units.js", &format!("// @ts-check\n{UNITS}")),
        ("units.test.js", &test.replace("*/", "*/\n// @ts-check")),
        ("other.test.js", "test('other', () => {});"),
    ]);
    assert_eq!(suite_of(&assert_survivors(&sandbox, "", &["lb"])), ("Jest", 3));
}

#[test]
#[ignore = "needs Jest"]
fn a_survivor_that_ts_jest_refuses_counts_in_no_score() {
    let config = r#"{"compilerOptions": {"lib": ["es5"], "types": [], "skipLibCheck": true, "esModuleInterop": true}}"#;
    let test = "import { unit } from './units';\ndeclare const test: any, expect: any;
        test('unit', () => expect(unit()).toBe('kg'));";
    let sandbox = installed(&[
        ("package.json", r#"{"jest": {"preset": "ts-jest"}}"#),
        ("tsconfig.json", config),
        ("units.ts", TYPED),
        ("units.test.ts", test),
    ]);
    let scores = score_fast(&sandbox, MUTATE);
    assert_eq!((tally(&scores), &scores["code_mutants"]["not_viable"]), ((1, 1), &1.into()));
}

#[test]
#[ignore = "needs Vitest"]
fn vitest_runs_with_its_aliases_set_up_pool_and_environment() {
    let config = "export default { resolve: { alias: { '@': import.meta.dirname } },
        test: { setupFiles: './vitest.setup.js', pool: 'vmThreads', environment: 'jsdom' } };";
    let test = "import { describe, expect, it, vi } from 'vitest';
        import { spare, unit } from '@/units';
        vi.mock('node:fs'); vi.useFakeTimers();
        describe('units', () => {
          it('unit', () => expect(isSetUp && unit()).toBe('kg'));
          it('spare', () => void spare());
        });";
    let sandbox = installed(&[
        ("package.json", r#"{"type": "module", "scripts": {"test": "vitest --coverage"}}"#),
        ("vitest.config.js", config),
        ("vitest.setup.js", "globalThis.isSetUp = true;"),
        ("units.ts", TYPED),
        ("units.test.ts", test),
    ]);
    let scores = assert_survivors(&sandbox, "", &["lb"]);
    assert_eq!(suite_of(&scores), ("Vitest", 2));
    // Only marks around each test can tell that.
    assert_eq!(survivors(&scores, "reason"), ["unseen"]);
}

#[test]
#[ignore = "needs Vitest"]
fn a_survivor_that_vitests_check_of_types_refuses_counts_in_no_score() {
    let config = r#"{"compilerOptions": {"lib": ["es5"], "types": []}, "files": ["units.ts", "units.test-d.ts"]}"#;
    let sandbox = installed(&[
        ("package.json", r#"{"scripts": {"test": "vitest run --globals --typecheck"}}"#),
        ("tsconfig.json", config),
        ("units.ts", "export const unit = 'kg';"),
        (
            "units.test-d.ts",
            "import { unit } from './units';\ndeclare const test: any;\ntest('type', (): 'kg' => unit);",
        ),
        ("units.test.js", "import { unit } from './units';\ntest('runs', () => void unit);"),
    ]);
    sandbox.write("other.ts", "export const spare = 'lb';");
    let scores = score_fast(&sandbox, MUTATE);
    assert_eq!((tally(&scores), suite_of(&scores).1), ((0, 1), 1));
}

#[test]
#[ignore = "needs Mocha"]
fn mocha_runs_with_its_settings_and_the_root_hooks_of_other_files() {
    let code = format!("{UNITS}exports.close = () => 'closed';");
    let test = "const assert = require('assert'), { unit, spare, close } = require('../units');
        describe('units', () => {
          after(() => assert.equal(close(), 'closed'));
          it('unit', () => assert.equal(process.isSetUp && unit(), 'kg'));
          it(`spare is ${spare()}`, () => {});
        });";
    let sandbox = installed(&[
        ("package.json", "{}"),
        (".mocharc.json", r#"{"spec": "spec", "check-leaks": true, "reporter": "dot"}"#),
        ("units.js", &code),
        ("spec/hooks.js", "before(() => { process.isSetUp = true; }); it('other', () => {});"),
        ("spec/units.js", test),
    ]);
    assert_eq!(suite_of(&assert_survivors(&sandbox, "", &["lb"])), ("Mocha", 3));
    assert_eq!(suite_of(&assert_survivors(&sandbox, "--suite spec/units.js", &["lb"])).1, 2);
}
