// What the hooks of all test runners share: Sneakpath's request, the results, and the marks in the trace.
"use strict";

const { existsSync, openSync, readFileSync, writeSync } = require("node:fs");
const { relative } = require("node:path");
const { stripVTControlCharacters } = require("node:util");

/**
 * @typedef {object} Request
 * @property {string} folder Where the runner starts.
 * @property {string} prefix What the name of each unit starts with.
 * @property {string[] | null} wanted The files or folders to run, if not all.
 * @property {string} results The file for them.
 * @property {string} cache A folder that outlasts the run.
 * @property {string | null} runtime That of a woven copy.
 */

const LONGEST_REASON = 4000;
// Bound now, since a test may patch it.
const { stringify } = JSON;

/** @type {Request} */
const request = JSON.parse(readFileSync(process.env.SNEAKPATH_REQUEST ?? "", "utf8"));
const results = openSync(request.results, "a");
/** @type {{flush(mark: string): void} | undefined} Loaded before any test can mock what it needs. */
const runtime =
  request.runtime && existsSync(request.runtime) ? require(request.runtime) : undefined;
let unwritten = "";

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

/** @param {Fault} [fault] */
const shortened = (fault) =>
  fault && { ...fault, why: stripVTControlCharacters(fault.why).slice(0, LONGEST_REASON) };

module.exports = {
  isWoven: runtime !== undefined,
  cache: request.cache,
  faultOf,

  /** @param {string} file */
  isWanted: (file) =>
    request.wanted?.some((path) => file === path || file.startsWith(`${path}/`)) ?? true,

  /** @type {(file: string, titles: string[]) => void} */
  beginTest: (file, titles) => runtime?.flush(`b ${stringify(nameOf(file, titles))}\n`),

  endTest: () => runtime?.flush("e\n"),

  /** @type {(file: string, titles: string[], fault?: Fault) => void} */
  reportTest: (file, titles, fault) =>
    say({ result: { unit: unitOf(file), name: nameOf(file, titles), fault: shortened(fault) } }),

  /** @type {(file: string | undefined, fault: Fault) => void} For a fault that no test owns. */
  reportFile: (file, fault) =>
    say({ result: { unit: file ? unitOf(file) : "", name: "", fault: shortened(fault) } }),

  /** @param {{checksTypes: boolean}} facts */
  reportEnd: ({ checksTypes }) => say({ end: { checks_types: checksTypes } }),
};
