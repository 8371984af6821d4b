// A reporter for Mocha, which also marks each test in the trace and leaves out those not wanted.
"use strict";

const run = require("./run.cjs");

const server = run.request.isWarm ? require("./mocha_server.cjs") : undefined;
// Mocha loads its reporter after all that it is told to require, and before any test.
server?.noteLoaders();

/** @type {(part: any) => string | undefined} The file that was loading as it was declared. */
const fileOf = (part) => (part?.parent && !part.parent.root && fileOf(part.parent)) || part?.file;

/** @param {any} hook */
const isOfEachTest = (hook) => /^"(before|after) each"/.test(hook.title);

function checksTypes() {
  const compiler = /** @type {any} */ (process)[Symbol.for("ts-node.register.instance")];
  return compiler !== undefined && !compiler.options?.transpileOnly;
}

/** @type {(test: any, fault?: import("./run.cjs").Fault) => void} */
const report = (test, fault) => run.reportTest(fileOf(test) ?? ".", test.titlePath(), fault);

/** @type {(suite: any, names: Set<string>) => void} Mocha passes over a suite with no test left. */
function choose(suite, names) {
  const nameOf = (/** @type {any} */ test) => run.nameOf(fileOf(test) ?? ".", test.titlePath());
  suite.tests = suite.tests.filter((/** @type {any} */ test) => names.has(nameOf(test)));
  for (const inner of suite.suites) choose(inner, names);
}

module.exports = class Reporter {
  /**
   * @param {any} runner
   * @param {any} options All of Mocha's.
   */
  constructor(runner, options) {
    // Mocha calls it in place of ending the process.
    if (server) this.done = (/** @type {number} */ failures) => server.follow(options, failures);
    // All files are loaded, since any of them may add a hook for all tests.
    runner.on("start", () => {
      const isWanted = (/** @type {any} */ { file }) => !file || run.isWanted(file);
      runner.suite.suites = runner.suite.suites.filter(isWanted);
      runner.suite.tests = runner.suite.tests.filter(isWanted);
      if (run.request.tests) choose(runner.suite, new Set(run.request.tests));
    });
    runner.on("test", (/** @type {any} */ test) => {
      run.beginTest(fileOf(test) ?? ".", test.titlePath());
    });
    // Mocha tells of a test's end before the hooks that follow it.
    runner.on("hook", (/** @type {any} */ hook) => isOfEachTest(hook) || run.endTest());
    for (const event of ["suite", "suite end", "pending"]) runner.on(event, run.endTest);
    runner.on("pass", (/** @type {any} */ test) => report(test));
    runner.on("fail", (/** @type {any} */ part, /** @type {unknown} */ error) => {
      const test = part.type !== "hook" ? part : isOfEachTest(part) && part.ctx?.currentTest;
      if (test && fileOf(test)) report(test, run.faultOf(error));
      else run.reportFile(fileOf(part), run.faultOf(error));
    });
    runner.on("end", () => run.reportEnd({ checksTypes: checksTypes() }));
  }
};
