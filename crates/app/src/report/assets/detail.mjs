// One mutant: its diff, its characteristics, and the tests that reach and kill it.

import { FIRST_KILL, NOT_REACHED, cellClass, cellWords, rowOf } from "./data.mjs";
import { operatorOf, placeOf, run, statusOf, suites } from "./data.mjs";
import { counted, find, make } from "./dom.mjs";

/** @import { Change, Mutant } from "./data.mjs" */

const dialog = find("#detail", HTMLDialogElement);
/** A longer list of tests starts folded. */
const TESTS_UNFOLDED = 12;

/**
 * @param {Mutant} mutant
 * @param {number} suite
 */
export function statusBadge(mutant, suite) {
  const status = statusOf(mutant, suite);
  return make("span", `badge ${status}`, status);
}

/** @param {Change} change */
function diffOf(change) {
  const { old, after, inWords } = change;
  const before = change.before.trimStart();
  const lines = make("pre", "diff");
  if (inWords) {
    if (old) lines.append(before, make("del", "", old), after, "\n");
    lines.append(make("ins", "", change.new));
  } else {
    lines.append("- ", before, make("del", "", old), after, "\n");
    lines.append("+ ", before, make("ins", "", change.new), after);
  }
  const within = change.function && `, in ${change.function}`;
  return make("div", "", make("small", "", `${change.file}:${change.line}${within}`), lines);
}

/** @param {[string, ?(Node | string)][]} entries Those with no value are left out. */
function factsOf(entries) {
  const list = make("dl", "");
  for (const [name, value] of entries) {
    if (value != null) list.append(make("dt", "", name), make("dd", "", value));
  }
  return list;
}

/** @param {Mutant} mutant */
function characteristicsOf({ id, level, branchPoints, detectability, remark }) {
  const share = Math.round(100 * (detectability ?? 0));
  const detected = `${share}% of random suites that ${run.adequacy} kill it`;
  return factsOf([
    ["id", make("code", "", id)],
    ["level", level],
    ["branch points", branchPoints == null ? null : `${branchPoints} in its function`],
    ["detectability", detectability == null ? null : detected],
    ["remark", remark],
  ]);
}

/** @param {Mutant} mutant */
function outcomesOf(mutant) {
  return factsOf(
    run.suites.map(({ name }, suite) => {
      const outcome = mutant.outcomes[suite];
      const reason = run.reasons.includes(outcome) ? ` ${outcome}` : "";
      return [name, make("span", "", statusBadge(mutant, suite), reason)];
    }),
  );
}

/** @param {Mutant} mutant */
function testsOf(mutant) {
  const row = rowOf(mutant);
  const members = run.suites.map(({ tests }) => new Set(tests));
  const pooled = new Set(suites[run.suites.length].tests);
  /** @param {number} test */
  const item = (test) => {
    const owners = run.suites.filter((_, suite) => members[suite].has(test));
    const where = owners.length ? ` (${owners.map(({ name }) => name).join(", ")})` : "";
    const { name, steps } = run.tests[test];
    const words = `${where}: ${cellWords(row[test], test)}`;
    return make("li", "", make("code", "", name), words, make("div", "quiet", steps));
  };
  /**
   * @param {string} title
   * @param {(test: number) => boolean} belongs
   */
  const group = (title, belongs) => {
    const tests = [...row.keys()].filter((test) => row[test] !== NOT_REACHED && belongs(test));
    if (!tests.length) return [];
    const summary = make("summary", "", make("b", "", title), `: ${counted(tests.length, "test")}`);
    const details = make("details", "", summary, make("ul", "plain", ...tests.map(item)));
    details.open = tests.length <= TESTS_UNFOLDED;
    return [details];
  };
  /** @param {number} test */
  const kills = (test) => row[test] >= FIRST_KILL;
  /** @param {number} test */
  const isUnsure = (test) => cellClass(row[test]) === "unsure";
  return [
    ...group("Killed by", (test) => pooled.has(test) && kills(test)),
    ...group("Killed outside the suites by", (test) => !pooled.has(test) && kills(test)),
    ...group("Reached but not killed by", (it) => pooled.has(it) && !kills(it) && !isUnsure(it)),
    ...group("Not known for", (test) => pooled.has(test) && isUnsure(test)),
  ];
}

/** @param {Mutant} mutant */
export function openMutant(mutant) {
  const close = make("button", "close", "Close");
  close.addEventListener("click", () => dialog.close());
  const title = make("h2", "", `${operatorOf(mutant)} at ${placeOf(mutant)}`);
  title.id = "detail-title";
  dialog.replaceChildren(close, title, ...mutant.changes.map(diffOf));
  dialog.append(make("h3", "", "Characteristics"), characteristicsOf(mutant));
  dialog.append(make("h3", "", "Suites"), outcomesOf(mutant), ...testsOf(mutant));
  dialog.showModal();
  dialog.scrollTop = 0;
}
