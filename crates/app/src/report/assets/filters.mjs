// The filters, which decide what the list, the source and the matrix show.

import { amend, go, hrefOf, hrefWith, lastCause } from "./address.mjs";
import { functionOf, isReason, run, statusOf, suites } from "./data.mjs";
import { counted, find, grouped, offer } from "./dom.mjs";

/** @import { Address } from "./address.mjs" */
/** @import { Family, Mutant, View } from "./data.mjs" */

/** What needs attention comes first. */
const STATUSES = [
  "survived",
  "unknown",
  "killed",
  "unspecified",
  "marked",
  "equivalent",
  "not viable",
];

/**
 * By the name of a filter, the values that a mutant has.
 * @type {Record<string, (mutant: Mutant, suite: number) => string[]>}
 */
const FACETS = {
  status: (mutant, suite) => [statusOf(mutant, suite)],
  file: ({ changes }) => [changes[0].file],
  function: ({ changes }) => [functionOf(changes[0])],
  operator: ({ changes }) => [...new Set(changes.map(({ operator }) => operator))],
  reason: ({ outcomes }, suite) => [outcomes[suite]].filter(isReason),
};

/** Each is the id of a control, and a name in the address. */
export const FILTERS = ["text", "family", "suite", ...Object.keys(FACETS)];

/** @param {Mutant} mutant */
function searchedText({ id, changes }) {
  const parts = changes.map((it) => [`${it.file}:${it.line}`, it.function, it.operator]);
  const code = changes.map((it) => [it.before + it.old + it.after, it.new]);
  return [id, ...parts.flat(), ...code.flat()].join("\n").toLowerCase();
}

/**
 * A filter with nothing to choose from is hidden.
 * @param {string} name
 * @param {[value: string, label: string][]} choices
 * @param {string} chosen
 * @param {boolean} isOfUse
 */
function showFilter(name, choices, chosen, isOfUse) {
  const select = find(`#${name}`, HTMLSelectElement);
  offer(select, choices, chosen);
  if (select.parentElement) select.parentElement.hidden = !isOfUse;
}

/**
 * Each count is what the list would have with that choice. The chosen value stays even at 0.
 * @param {string} name
 * @param {string} chosen
 * @param {Mutant[]} passing Those that pass all other filters.
 * @param {View} view
 */
function showFacet(name, chosen, passing, { family, suite }) {
  const counts = new Map(chosen ? [[chosen, 0]] : []);
  for (const value of passing.flatMap((mutant) => FACETS[name](mutant, suite))) {
    counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  /** @type {[string, string][]} */
  const choices = [...counts].map(([value, count]) => [value, `${value} (${grouped(count)})`]);
  choices.sort(([one], [other]) => one.localeCompare(other, "en"));
  const all = new Set(family.mutants.flatMap((mutant) => FACETS[name](mutant, suite)));
  const isOfPlace = name === "file" || name === "function";
  showFilter(name, [["", "any"], ...choices], chosen, !isOfPlace || all.size > 1 || chosen !== "");
}

/**
 * By status, then the worst file first, then by line.
 * @param {Family} family
 * @param {number} suite
 */
function inOrder({ mutants, mutated }, suite) {
  const files = new Map(mutated.map((file, rank) => [file, rank]));
  /** @param {Mutant} mutant */
  const statusRank = (mutant) => STATUSES.indexOf(statusOf(mutant, suite));
  /** @param {Mutant} mutant */
  const fileRank = ({ changes }) => files.get(changes[0].file) ?? 0;
  return mutants.toSorted(
    (one, other) =>
      statusRank(one) - statusRank(other) ||
      fileRank(one) - fileRank(other) ||
      one.changes[0].line - other.changes[0].line,
  );
}

/**
 * Shows the family and the suite. The first family and all suites have no name in an address.
 * @param {Address} address
 */
function scopeOf(address) {
  const family = run.families.find(({ name }) => name === address.family) ?? run.families[0];
  const named = run.suites.findIndex(({ name }) => name === address.suite);
  const suite = named < 0 ? run.suites.length : named;
  const families = run.families.map(({ name }, index) => choice(index ? name : "", `the ${name}`));
  const [familyValue] = families[run.families.indexOf(family)];
  showFilter("family", families, familyValue, families.length > 1);
  const names = suites.map(({ name }, index) => choice(run.suites[index] ? name : "", name));
  showFilter("suite", names, names[suite][0], run.suites.length > 1);
  const isLost = Boolean(address.suite) && named < 0;
  return { family, suite, remark: isLost ? ` This run has no suite ${address.suite}.` : "" };
}

/**
 * @param {string} value
 * @param {string} label
 * @returns {[string, string]}
 */
function choice(value, label) {
  return [value, label];
}

/**
 * Sets the controls to the address, and gives what they leave.
 * @param {Address} address
 * @returns {View}
 */
export function applyFilters(address) {
  const { family, suite, remark } = scopeOf(address);
  const search = find("#text", HTMLInputElement);
  if (search.value !== (address.text ?? "")) search.value = address.text ?? "";
  const sought = search.value.trim().toLowerCase();
  const found = inOrder(family, suite).filter((it) => !sought || searchedText(it).includes(sought));
  const chosen = Object.keys(FACETS).filter((name) => address[name]);
  /** @param {...string} ignored */
  const passing = (...ignored) => {
    const names = chosen.filter((name) => !ignored.includes(name));
    return found.filter((mutant) =>
      names.every((name) => FACETS[name](mutant, suite).includes(address[name] ?? "")),
    );
  };
  const view = { family, suite, mutants: passing(), anywhere: passing("file", "function") };
  for (const name in FACETS) showFacet(name, address[name] ?? "", passing(name), view);

  const total = counted(family.mutants.length, `${family.name} mutant`);
  const none = view.mutants.length ? "" : " None passes all the filters.";
  const words = `${grouped(view.mutants.length)} of ${total}.${none}${remark}`;
  find("#found", HTMLElement).textContent = words;
  const clear = find("#clear", HTMLAnchorElement);
  clear.href = hrefOf({ family: address.family, suite: address.suite });
  clear.hidden = !sought && !chosen.length;
  return view;
}

const form = find("#filters", HTMLFormElement);
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLInputElement || target instanceof HTMLSelectElement)) return;
  const { id, value } = target;
  // The source follows the file, and the files of one family are not those of the other.
  const source = id === "file" || id === "family" ? { source: "", line: "" } : {};
  const place = id === "family" ? { file: "", function: "" } : {};
  const href = hrefWith({ chapter: "mutants", mutant: "", ...source, ...place, [id]: value });
  // Back undoes a whole search, and not its last letter.
  if (id === "text" && lastCause() === "text") amend(href);
  else go(href, id);
});
