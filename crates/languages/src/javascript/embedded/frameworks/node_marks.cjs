// Marks each test of node:test in the trace. It is loaded before each file of tests.
"use strict";

const { isMainThread } = require("node:worker_threads");

// A process that a test starts inherits the option that loads this, and must stay as it is.
const TAKEN = "SNEAKPATH_TESTS_ARE_MARKED";

if (isMainThread && process.env.NODE_TEST_CONTEXT && !process.env[TAKEN]) {
  process.env[TAKEN] = "1";
  process.execArgv = process.execArgv.filter((option) => !option.endsWith(__filename));
  const run = require("./run.cjs");
  const file = process.argv[1];
  let isInTest = false;
  require("node:test").beforeEach((/** @type {any} */ test) => {
    // A subtest, or a test that runs at the same time.
    if (isInTest) return;
    isInTest = true;
    run.beginTest(file, [test.fullName ?? test.name]);
    test.after(() => {
      isInTest = false;
      run.endTest();
    });
  });
}
