// One mutant: its diff, its characteristics, and the tests that reach and kill it.

import { amend, currentAddress, go, hrefWith, lastCause } from "./address.mjs";
import { copyButton } from "./copying.mjs";
import { FIRST_KILL, NOT_REACHED, cellClass, cellWords, isReason, rowOf } from "./data.mjs";
import { operatorOf, placeOf, run, statusOf, suites } from "./data.mjs";
import { counted, find, grouped, link, make } from "./dom.mjs";

/** @import { Change, Family, Mutant, View } from "./data.mjs" */

const dialog = find("#detail", HTMLDialogElement);
const closer = find("#close", HTMLButtonElement);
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
  const target = { chapter: "source", source: change.file, line: `${change.line}`, mutant: "" };
  const place = link(hrefWith(target), `${change.file}:${change.line}`);
  return make("div", "", make("p", "place", place, within, copyButton(place, "place")), lines);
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
  const code = make("code", "", id);
  return factsOf([
    ["id", make("span", "", code, copyButton(code, "id"))],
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
      const reason = isReason(outcome) ? ` ${outcome}` : "";
      return [name, make("span", "", statusBadge(mutant, suite), reason)];
    }),
  );
}

/**
 * @param {Mutant} mutant
 * @param {Family} family
 */
function testsOf(mutant, { stopsAtFirstKill }) {
  const row = rowOf(mutant);
  const members = run.suites.map(({ tests }) => new Set(tests));
  const pooled = new Set(suites[run.suites.length].tests);
  /** @param {number} test */
  const item = (test) => {
    const owners = run.suites.filter((_, suite) => members[suite].has(test));
    const names = owners.map(({ name }) => name).join(", ");
    const where = names && run.suites.length > 1 ? ` (${names})` : "";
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
  const isUnsure = (test) => ["skipped", "unsure"].includes(cellClass(row[test]));
  const hasStopped = stopsAtFirstKill && row.some((code) => code >= FIRST_KILL);
  const [killers, others] = hasStopped
    ? ["First killed by", "Not tried, since it was already killed"]
    : ["Killed by", "Not known for"];
  return [
    ...group(killers, (test) => pooled.has(test) && kills(test)),
    ...group("Killed outside the suites by", (test) => !pooled.has(test) && kills(test)),
    ...group("Reached but not killed by", (it) => pooled.has(it) && !kills(it) && !isUnsure(it)),
    ...group(others, (test) => pooled.has(test) && isUnsure(test)),
  ];
}

/**
 * Previous and Next go round the list, if the mutant is in it.
 * @param {Mutant} mutant
 * @param {Mutant[]} listed
 */
function offerNeighbours(mutant, listed) {
  const index = listed.indexOf(mutant);
  const position = index < 0 ? "" : `${grouped(index + 1)} of ${grouped(listed.length)}`;
  find("#position", HTMLElement).textContent = position;
  for (const [selector, step] of Object.entries({ "#previous": -1, "#next": 1 })) {
    const control = find(selector, HTMLButtonElement);
    control.hidden = index < 0 || listed.length < 2;
    control.onclick = () =>
      amend(hrefWith({ mutant: listed.at((index + step) % listed.length)?.key }));
  }
}

/** @param {Mutant} mutant */
export function openMutant(mutant) {
  go(hrefWith({ mutant: mutant.key }), "mutant");
}

/**
 * @param {View} view
 * @param {string | undefined} key With none, the dialog closes.
 */
export function showMutant({ family, suite, mutants }, key) {
  const mutant = family.mutants.find((it) => it.key === key);
  const lost = find("#lost", HTMLElement);
  lost.hidden = !key || mutant !== undefined;
  lost.textContent = lost.hidden ? "" : `This run has no ${family.name} mutant ${key}.`;
  if (!mutant) return dialog.close();

  find("#detail-title", HTMLElement).textContent = `${operatorOf(mutant)} at ${placeOf(mutant)}`;
  const advice = run.reasons[mutant.outcomes[suite]];
  find("#facts", HTMLElement).replaceChildren(
    ...mutant.changes.map(diffOf),
    ...(advice ? [make("p", "note", advice)] : []),
    outcomesOf(mutant),
    ...testsOf(mutant, family),
    make("h3", "", "Characteristics"),
    characteristicsOf(mutant),
  );
  offerNeighbours(mutant, mutants);
  if (!dialog.open) {
    dialog.showModal();
    closer.focus();
  }
  dialog.scrollTop = 0;
}

closer.addEventListener("click", () => dialog.close());
dialog.addEventListener("close", () => {
  const isByAddress = dialog.open || !currentAddress().mutant || !find("#lost", HTMLElement).hidden;
  if (isByAddress) return;
  // Back must not open it again, and must not leave a page that was opened at this mutant.
  if (lastCause() === "mutant") history.back();
  else amend(hrefWith({ mutant: "" }));
});
