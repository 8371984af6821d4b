// Marks each test of node:test in the trace. It is loaded before each file of tests.
"use strict";

const { isMainThread } = require("node:worker_threads");

// A process that a test starts inherits the option that loads this, and must stay as it is.
const TAKEN = "SNEAKPATH_TESTS_ARE_MARKED";

const isParent = process.execArgv.includes("--test");

if (isMainThread && !isParent && !process.env[TAKEN]) {
  process.env[TAKEN] = "1";
  const isOurs = (/** @type {string} */ option) =>
    option.endsWith(__filename) || option.startsWith("--test-reporter");
  process.execArgv = process.execArgv.filter((option) => !isOurs(option));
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
  // A file that runs with no parent has its reporter by now. Its code may ask if it is under test.
  process.env.NODE_TEST_CONTEXT ??= "child-v8";
}
