// A reporter for Jest. In a woven copy the tests run in its process, so it can mark them in the trace.
"use strict";

const run = require("./run.cjs");

/** @param {any[]} transformer */
const checksTypes = ([, path, options]) =>
  path.includes("ts-jest") && options?.diagnostics !== false && !options?.isolatedModules;

module.exports = class Reporter {
  /** @type {(test: {path: string}, start: any) => void} From Jest 29.6. */
  onTestCaseStart({ path }, { ancestorTitles, title }) {
    run.beginTest(path, [...ancestorTitles, title]);
  }

  onTestCaseResult() {
    run.endTest();
  }

  /** @type {(test: {path: string}, result: any) => void} */
  onTestResult({ path }, { testResults, testExecError, failureMessage }) {
    for (const { ancestorTitles, title, status, failureMessages } of testResults) {
      const titles = [...ancestorTitles, title];
      if (status === "passed") run.reportTest(path, titles);
      if (status !== "failed") continue;
      const why = failureMessages.join("\n");
      const kind = /^.*(expect|Assertion|assert\.)/.test(why) ? "failure" : "error";
      run.reportTest(path, titles, { kind, why });
    }
    if (testExecError) {
      run.reportFile(path, { kind: "error", why: failureMessage || testExecError.message || "" });
    }
  }

  /** @param {Set<{config: any}>} contexts */
  onRunComplete(contexts) {
    run.notes.hasGlobalSetup ||= [...contexts].some(
      ({ config }) => config.globalSetup || config.globalTeardown,
    );
    const transformers = [...contexts].flatMap(({ config }) => config.transform ?? []);
    run.reportEnd({ checksTypes: transformers.some(checksTypes) });
  }

  getLastError() {}
};
