// The run, as `mutants.rs` writes it.

import { find } from "./dom.mjs";
import { shortPaths } from "./names.mjs";

const embedded = find("#data", HTMLScriptElement);
// It may have megabytes, which the document need not keep.
embedded.remove();

/**
 * @typedef {object} Change
 * @property {string} operator
 * @property {string} file
 * @property {number} line
 * @property {string} function
 * @property {string} before
 * @property {string} old
 * @property {string} new
 * @property {string} after
 * @property {boolean} inWords Whether `new` describes the change, and is no code.
 */

/**
 * @typedef {object} Mutant
 * @property {string} id
 * @property {string} key Its name in an address: the id, made unique. The page adds it.
 * @property {Change[]} changes
 * @property {string[]} outcomes A status or a reason for each suite, and last for all together.
 * @property {?string} remark
 * @property {?string} level
 * @property {?number} branchPoints
 * @property {?number} detectability
 * @property {string} cells Packed as in the store, in base 64.
 */

/**
 * @typedef {object} Family
 * @property {string} name
 * @property {string[]} mutated The files that have mutants, the worst first.
 * @property {{file: string, text: string}[]} files
 * @property {boolean} stopsAtFirstKill
 * @property {Mutant[]} mutants
 */

/**
 * @typedef {object} View What the filters leave.
 * @property {Family} family
 * @property {number} suite
 * @property {Mutant[]} mutants
 * @property {Mutant[]} anywhere The same without the filters by file and function.
 */

/**
 * @type {{
 *   tests: {name: string, steps: string, failsWhole: boolean}[],
 *   suites: {name: string, tests: number[]}[],
 *   reasons: Record<string, string>,
 *   adequacy: string,
 *   families: Family[],
 * }}
 */
export const run = JSON.parse(embedded.text);

for (const { mutants } of run.families) {
  // Another tool's report may start its ids anew in each file.
  const taken = new Set();
  for (const [index, mutant] of mutants.entries()) {
    mutant.key = taken.has(mutant.id) ? `${mutant.id}.${index}` : mutant.id;
    taken.add(mutant.key);
  }
}

const paths = [...new Set(run.families.flatMap(({ mutated }) => mutated))];
const shortFiles = new Map(shortPaths(paths).map((short, index) => [paths[index], short]));

const pool = new Set(run.suites.flatMap((suite) => suite.tests));
/** In the order of a mutant's outcomes. */
export const suites = [...run.suites, { name: "all suites", tests: [...pool] }];

export const NOT_REACHED = 1;
export const FIRST_KILL = 8;
const ROOM_FOR_CAUSES = 8;
const CAUSES = ["a wrong reply", "an error", "a crash", "an endless loop", "a hang"];
/** By a cell's code: its words, and its class in the legend. */
const PLAIN_CELLS = [
  ["not run", "skipped"],
  ["not reached", "blank"],
  ["passed", "reached"],
  ["never infected", "reached"],
  ["infected but never seen", "unseen"],
  ["harness error", "unsure"],
];

/**
 * The code of the cell for each test. Rows are unpacked only when shown, so that the page opens
 * quickly however many there are.
 * @param {Mutant} mutant
 */
export function rowOf(mutant) {
  const bytes = atob(mutant.cells);
  const row = new Float64Array(run.tests.length).fill(NOT_REACHED);
  let at = 0;
  const take = () => {
    for (let number = 0, scale = 1; ; scale *= 128) {
      const byte = bytes.charCodeAt(at++);
      number += (byte & 127) * scale;
      if (!(byte & 128)) return number;
    }
  };
  for (let end = 0; at < bytes.length; ) {
    const head = take();
    const start = end + (head & 1 ? take() : 0);
    if (head & 1 && start === end) break;
    end = start + (head & 2 ? take() : 1);
    row.fill(Math.floor(head / 4), start, end);
  }
  return row;
}

/** @param {number} code */
export function cellClass(code) {
  return code < FIRST_KILL ? PLAIN_CELLS[code][1] : "kill";
}

/**
 * @param {number} code
 * @param {number} test
 */
export function cellWords(code, test) {
  if (code < FIRST_KILL) return PLAIN_CELLS[code][0];
  const step = Math.floor((code - FIRST_KILL) / ROOM_FOR_CAUSES) + 1;
  const cause = CAUSES[(code - FIRST_KILL) % ROOM_FOR_CAUSES];
  if (run.tests[test].failsWhole) return `killed by ${cause === CAUSES[0] ? "a failure" : cause}`;
  return `killed at step ${step} by ${cause}`;
}

/** @param {string} outcome */
export function isReason(outcome) {
  return outcome in run.reasons;
}

/**
 * @param {Mutant} mutant
 * @param {number} suite
 */
export function statusOf(mutant, suite) {
  const outcome = mutant.outcomes[suite];
  if (outcome === "not run" || outcome === "harness error") return "unknown";
  return isReason(outcome) ? "survived" : outcome;
}

/** @param {Mutant} mutant */
export function operatorOf(mutant) {
  return mutant.changes.map((change) => change.operator).join("+");
}

/** @param {Change} change */
export function functionOf(change) {
  return change.function || "(top level)";
}

/** @param {Mutant} mutant */
export function placeOf({ changes: [{ file, line }] }) {
  return `${shortFiles.get(file)}:${line}`;
}
