// A reporter for `node --test`. A subtest is part of its parent's result.
"use strict";

const { resolve } = require("node:path");

const run = require("./run.cjs");

// Bound now, since a test may patch it.
const { exit } = process;

/** @typedef {{titles: string[], fault?: import("./run.cjs").Fault, isOfSuite?: boolean}} Result */

/** Without `--test`, Node runs one file in this very process. */
const onlyFile = process.execArgv.includes("--test") ? undefined : run.request.wanted?.[0];

/** @param {any} data Node reports each file as a test of that name, around those in it. */
const isFile = (data) => data.nesting === 0 && resolve(data.name) === data.file;

/** @param {any} error Node's own, around the one that was thrown. */
const faultOf = (error) => run.faultOf(error?.cause instanceof Object ? error.cause : error);

/**
 * @param {any} data The end of a test or a suite.
 * @param {Result[]} inner Of all that it holds.
 * @returns {Result[]}
 */
function resultsOf({ name, skip, todo, details: { type, error } }, inner) {
  const isOwn = error && error.failureType !== "subtestsFailed";
  if (type === "suite") {
    const results = inner.map((each) => ({ ...each, titles: [name, ...each.titles] }));
    return isOwn ? [...results, { titles: [], fault: faultOf(error), isOfSuite: true }] : results;
  }
  if ([skip, todo].some((mark) => mark !== undefined && mark !== false)) return [];
  const ofSubtest = isOwn ? undefined : inner.find((each) => each.fault)?.fault;
  return [{ titles: [name], fault: error && (ofSubtest ?? faultOf(error)) }];
}

/**
 * @param {string} file
 * @param {any} error
 * @param {string} output
 */
function reportFile(file, error, output) {
  // A script that only asserts is one test.
  if (!error) return run.reportTest(file, []);
  const why = `${error.message}\n${output.slice(-3000)}`;
  run.reportFile(file, { kind: error.signal || error.exitCode > 1 ? "crash" : "error", why });
}

/** @param {AsyncIterable<{type: string, data: any}>} events */
module.exports = async function* report(events) {
  /** @type {string | undefined} A test's own `file` may be a helper's, or that of its source map. */
  let running = onlyFile;
  let [output, hasTests] = ["", false];
  /** @type {Result[][]} By their depth, those whose parent has not ended. */
  let held = [];
  for await (const { type, data } of events) {
    if (type === "test:dequeue" && isFile(data)) {
      [running, output, held] = [data.file, "", []];
    } else if (["test:stdout", "test:stderr", "test:diagnostic"].includes(type)) {
      const text = type === "test:diagnostic" ? `${data.message}\n` : data.message;
      output += text;
      yield text;
    } else if (type === "test:pass" || type === "test:fail") {
      const file = running ?? data.file;
      hasTests = true;
      const inner = held.splice(data.nesting + 1).flat();
      if (isFile(data)) reportFile(file, data.details.error, output);
      else (held[data.nesting] ??= []).push(...resultsOf(data, inner));
      for (const { titles, fault, isOfSuite } of held[0]?.splice(0) ?? []) {
        if (fault && isOfSuite) run.reportFile(file, fault);
        else run.reportTest(file, titles, fault);
      }
      if (run.isWoven && run.mayStop()) {
        run.reportEnd({ checksTypes: false });
        exit(1);
      }
    }
  }
  if (onlyFile && !hasTests) reportFile(onlyFile, undefined, output);
  run.reportEnd({ checksTypes: false });
};
