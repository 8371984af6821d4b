// What the hooks of all test runners share: Sneakpath's request, the results, and the marks in the trace.
"use strict";

const { closeSync, existsSync, openSync, readFileSync, writeSync } = require("node:fs");
const { relative } = require("node:path");
const { stripVTControlCharacters } = require("node:util");

/**
 * @typedef {object} Request
 * @property {string} folder Where the runner starts.
 * @property {string} prefix What the name of each unit starts with.
 * @property {string[] | null} wanted The files or folders to run, if not all.
 * @property {string[] | null} tests The names of the tests to run, if not all.
 * @property {string | null} pattern Fits those, where a runner joins a test's titles with spaces.
 * @property {boolean} mayStopEarly Whether the first failure may end the run.
 * @property {boolean} mayLoadLess Whether chosen tests have so far done without the other files.
 * @property {boolean} wantsOnlyTypes Whether no test need run, if types can be checked without.
 * @property {boolean} isWarm Whether the process is to stay for further runs.
 * @property {boolean} forcesExit Whether the command ends what the tests leave open.
 * @property {string} results The file for them.
 * @property {string} temporary The tests' `TMPDIR`.
 * @property {string} cache A folder that outlasts the run.
 * @property {string | null} runtime That of a woven copy.
 */

const LONGEST_REASON = 4000;
// Bound now, since a test may patch it.
const { parse, stringify } = JSON;
const requestFile = process.env.SNEAKPATH_REQUEST ?? "";

/** @type {Request} */
const request = parse(readFileSync(requestFile, "utf8"));
/** @type {{flush(mark?: string): void, obey(): void} | undefined} Loaded before any mock is. */
const runtime =
  request.runtime && existsSync(request.runtime) ? require(request.runtime) : undefined;
let [results, unwritten, hasFailed] = [openSync(request.results, "a"), "", false];

/** Takes the next request, and the orders that come with it. */
function renew() {
  Object.assign(request, parse(readFileSync(requestFile, "utf8")));
  closeSync(results);
  [results, unwritten, hasFailed] = [openSync(request.results, "a"), "", false];
  runtime?.obey();
}

/** @param {object} line */
function say(line) {
  unwritten += `${stringify(line)}\n`;
  try {
    writeSync(results, unwritten);
    unwritten = "";
  } catch {
    // A test has replaced the file system below `fs`, as mock-fs does. It will put it back.
  }
}

/** @param {string} file */
const unitOf = (file) => request.prefix + relative(request.folder, file);

/** @type {(file: string, titles: string[]) => string} */
const nameOf = (file, titles) => [unitOf(file), ...titles].join(" > ");

/**
 * @typedef {object} Fault
 * @property {"failure" | "error" | "crash" | "refusal"} kind A failure is that of an assertion.
 * @property {string} why
 */

/**
 * @param {any} error Whatever a test has thrown.
 * @returns {Fault}
 */
function faultOf(error) {
  const isAssertion = error?.code === "ERR_ASSERTION" || /Assertion/.test(error?.name);
  const why = [error?.stack, error?.message, error].find((it) => it && typeof it === "string");
  return { kind: isAssertion ? "failure" : "error", why: why ?? "it failed" };
}

/** @type {(unit: string, name: string, fault?: Fault) => void} */
function report(unit, name, fault) {
  hasFailed ||= fault !== undefined;
  const why = fault && stripVTControlCharacters(fault.why).slice(0, LONGEST_REASON);
  say({ result: { unit, name, fault: fault && { ...fault, why } } });
}

module.exports = {
  isWoven: runtime !== undefined,
  request,
  renew,
  faultOf,
  /** What a reporter has learnt for the server around it. */
  notes: { hasGlobalSetup: false },
  nameOf,

  /** Whether a test has failed, and the rest need not run. */
  mayStop: () => hasFailed && request.mayStopEarly,

  /** @param {string} file */
  isWanted: (file) =>
    request.wanted?.some((path) => file === path || file.startsWith(`${path}/`)) ?? true,

  /** @type {(file: string, titles: string[]) => void} */
  beginTest: (file, titles) => runtime?.flush(`b ${stringify(nameOf(file, titles))}\n`),

  endTest: () => runtime?.flush("e\n"),

  flush: () => runtime?.flush(),

  /** @type {(file: string, titles: string[], fault?: Fault) => void} */
  reportTest: (file, titles, fault) => report(unitOf(file), nameOf(file, titles), fault),

  /** @type {(file: string | undefined, fault: Fault) => void} For a fault that no test owns. */
  reportFile: (file, fault) => report(file ? unitOf(file) : "", "", fault),

  /** @param {{checksTypes: boolean}} facts */
  reportEnd: ({ checksTypes }) => say({ end: { checks_types: checksTypes } }),
};
