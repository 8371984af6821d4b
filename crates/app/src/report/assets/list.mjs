// Mutants as rows that open.

import { hrefOf, isPlainClick } from "./address.mjs";
import { operatorOf, placeOf, run } from "./data.mjs";
import { openMutant, statusBadge } from "./detail.mjs";
import { find, make } from "./dom.mjs";

/** @import { Mutant, View } from "./data.mjs" */

const FIRST_ROWS = 25;
const FURTHER_ROWS = 200;

/**
 * @param {Mutant} mutant
 * @param {View} view
 */
export function mutantRow(mutant, { family, suite }) {
  const [change] = mutant.changes;
  const brief = make("code", "", change.new);
  if (!change.inWords) {
    const replacement = change.new ? make("ins", "", change.new) : make("span", "", "nothing");
    brief.className = "replacement";
    brief.replaceChildren(make("del", "", change.old.slice(0, 80)), " → ", replacement);
  }
  const place = make("span", "", placeOf(mutant));
  place.title = change.file;
  const operator = make("span", "quiet", operatorOf(mutant));
  const row = make("a", "", statusBadge(mutant, suite), place, operator, brief);
  row.href = hrefOf({ family: family === run.families[0] ? "" : family.name, mutant: mutant.key });
  row.addEventListener("click", (event) => {
    if (!isPlainClick(event)) return;
    event.preventDefault();
    openMutant(mutant);
  });
  return make("li", "", row);
}

/** @param {View} view */
export function showList(view) {
  const list = find("#list", HTMLElement);
  const more = find("#more", HTMLButtonElement);
  /** @param {number} count */
  const extend = (count) => {
    const next = view.mutants.slice(list.children.length, list.children.length + count);
    const rows = next.map((mutant) => mutantRow(mutant, view));
    list.append(...rows);
    more.hidden = list.children.length === view.mutants.length;
    return rows;
  };
  list.replaceChildren();
  extend(FIRST_ROWS);
  more.onclick = () => extend(FURTHER_ROWS)[0].querySelector("a")?.focus();
}
