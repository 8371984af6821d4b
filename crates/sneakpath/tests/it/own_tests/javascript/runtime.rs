use super::{UNITS, assert_survivors, installed};
use crate::own_tests::survivors;
use crate::sandbox::Sandbox;

#[test]
#[ignore = "needs Node.js"]
fn mutants_follow_children_threads_and_contexts() {
    let code =
        "globalThis.where = { child: () => 'child', fork: () => 'fork', thread: () => 'thread',
        context: () => 'context', spare: () => 'lb' };";
    let test = "const test = require('node:test'), { execFileSync, fork } = require('child_process');
        const { once } = require('events'), file = require.resolve('./where.js');
        const load = `require(${JSON.stringify(file)});`;
        test('child', (t) => t.assert.equal(execFileSync(process.execPath,
          ['-p', `${load} where.spare(), where.child()`], { env: {} }), 'child\\n'));
        test('fork', async (t) => t.assert.deepEqual(
          (await fork('test-data/fork.js', { silent: true }).stdout.toArray()).join(''), 'fork\\n'));
        test('thread', async (t) => t.assert.deepEqual(await once(new (require('worker_threads').Worker)(
          `${load} require('worker_threads').parentPort.postMessage(where.thread())`,
          { eval: true, env: {} }), 'message'), ['thread']));
        test('context', (t) => t.assert.equal(require('vm').runInNewContext(
          `${require('fs').readFileSync(file)}; where.context()`), 'context'));";
    let sandbox = Sandbox::with(&[
        ("where.js", code),
        ("where.test.js", test),
        ("test-data/fork.js", "require('../where.js'); console.log(where.fork());"),
    ]);
    let scores = assert_survivors(&sandbox, "", &["lb"]);
    assert_ne!(survivors(&scores, "reason"), ["not reached"]);
}

#[test]
#[ignore = "needs Vitest"]
fn the_runtime_loads_in_a_bundle_that_the_script_builds() {
    let build = "esbuild src/units.js --bundle --minify --format=esm --outfile=lib/units.mjs";
    let package = format!(r#"{{"scripts": {{"pretest": "{build}", "test": "node --test"}}}}"#);
    let test = "import test from 'node:test';\nimport units from './lib/units.mjs';
        test('unit', (t) => t.assert.equal(units.unit(), 'kg'));";
    let sandbox =
        installed(&[("package.json", &package), ("src/units.js", UNITS), ("units.test.mjs", test)]);
    assert_survivors(&sandbox, "", &["lb"]);
}
