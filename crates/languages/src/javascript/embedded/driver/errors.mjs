// What goes wrong, in words.

import { basename } from "node:path";
import { inspect } from "node:util";

/** The class cannot be tested, which says nothing about any test. */
export class HarnessError extends Error {}

/**
 * The error's class and those that it derives from. A `name` of its own comes first.
 * @param {any} error
 * @returns {string[]}
 */
export function classesOf(error) {
  if (!(error instanceof Error)) return ["Error"];
  const names = [];
  for (let at = Object.getPrototypeOf(error); at !== Object.prototype; ) {
    names.push(at.constructor.name);
    at = Object.getPrototypeOf(at);
  }
  return names.includes(error.name) ? names : [String(error.name), ...names];
}

/**
 * `RangeError: message (file.mjs:12)`, with the innermost line that is the user's.
 * @param {any} error
 * @param {Map<string, import("./sources.mjs").Source>} sources
 */
export function describe(error, sources) {
  if (!(error instanceof Error)) {
    return `Error: ${typeof error === "string" ? error : inspect(error)}`;
  }
  const text = classesOf(error)[0] + (error.message ? `: ${error.message}` : "");
  const frames = String(error.stack).matchAll(/^ +at (?:.*? \(|async )?(\/.*):(\d+):(\d+)\)?$/gm);
  for (const [, file, line, column] of frames) {
    const source = sources.get(file);
    if (source) return `${text} (${basename(file)}:${source.lineOf(+line, +column)})`;
  }
  return text;
}
