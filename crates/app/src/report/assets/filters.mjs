// The filters, which decide what the list, the source and the matrix show.

import { run, statusOf, suites } from "./data.mjs";
import { counted, find, offer } from "./dom.mjs";
import { showList } from "./list.mjs";
import { showMatrix } from "./matrix.mjs";
import { showSource } from "./source.mjs";

/** @import { Mutant } from "./data.mjs" */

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

const form = find("#filters", HTMLFormElement);
const familyChoice = find("#family", HTMLSelectElement);
const suiteChoice = find("#suite", HTMLSelectElement);

/**
 * Offers the values that the mutants have, with their counts, and gives the test for the choice.
 * @param {string} selector
 * @param {Mutant[]} mutants
 * @param {(mutant: Mutant) => string[]} valuesOf
 * @returns {(mutant: Mutant) => boolean}
 */
function facet(selector, mutants, valuesOf) {
  const select = find(selector, HTMLSelectElement);
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const mutant of mutants) {
    for (const value of new Set(valuesOf(mutant))) counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  /** @type {[string, string][]} */
  const choices = [...counts.keys()].sort().map((it) => [it, `${it} (${counts.get(it)})`]);
  offer(select, [["", "any"], ...choices]);
  const chosen = select.value;
  return (mutant) => !chosen || valuesOf(mutant).includes(chosen);
}

/** @param {Mutant} mutant */
function searchedText({ id, changes }) {
  const parts = changes.map((it) => [`${it.file}:${it.line}`, it.function, it.operator]);
  const code = changes.map((it) => [it.before + it.old + it.after, it.new]);
  return [id, ...parts.flat(), ...code.flat()].join("\n").toLowerCase();
}

function applyFilters() {
  const family = run.families[Number(familyChoice.value)];
  const suite = Number(suiteChoice.value);
  const all = family.mutants;
  const sought = find("#text", HTMLInputElement).value.trim().toLowerCase();
  const filters = [
    facet("#status", all, (mutant) => [statusOf(mutant, suite)]),
    facet("#operator", all, ({ changes }) => changes.map(({ operator }) => operator)),
    facet("#reason", all, ({ outcomes }) => run.reasons.filter((it) => it === outcomes[suite])),
  ];
  if (sought) filters.push((mutant) => searchedText(mutant).includes(sought));
  /** @param {Mutant} mutant */
  const rank = (mutant) => STATUSES.indexOf(statusOf(mutant, suite));
  const mutants = all.filter((mutant) => filters.every((passes) => passes(mutant)));
  mutants.sort((one, other) => rank(one) - rank(other));

  const total = counted(all.length, `${family.name} mutant`);
  find("#found", HTMLElement).textContent = `${mutants.length.toLocaleString("en")} of ${total}`;
  for (const show of [showList, showSource, showMatrix]) show({ family, suite, mutants });
}

run.families.forEach(({ name }, index) => familyChoice.add(new Option(`the ${name}`, `${index}`)));
suites.forEach(({ name }, index) => suiteChoice.add(new Option(name, `${index}`)));
suiteChoice.value = `${run.suites.length}`;
form.addEventListener("input", applyFilters);
form.addEventListener("submit", (event) => event.preventDefault());
applyFilters();
