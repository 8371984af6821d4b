// Mutants as rows that open.

import { operatorOf, placeOf } from "./data.mjs";
import { openMutant, statusBadge } from "./detail.mjs";
import { find, make } from "./dom.mjs";

/** @import { Mutant, View } from "./data.mjs" */

const FIRST_ROWS = 15;
const FURTHER_ROWS = 200;

/**
 * @param {Mutant} mutant
 * @param {number} suite
 */
export function mutantRow(mutant, suite) {
  const [change] = mutant.changes;
  const brief = make("code", "", change.new);
  if (!change.inWords) {
    const replacement = change.new ? make("ins", "", change.new) : "nothing";
    brief.replaceChildren(make("del", "", change.old.slice(0, 80)), " → ", replacement);
  }
  const place = make("span", "", placeOf(mutant));
  const operator = make("span", "quiet", operatorOf(mutant));
  const button = make("button", "", statusBadge(mutant, suite), place, operator, brief);
  button.addEventListener("click", () => openMutant(mutant));
  return make("li", "", button);
}

/** @param {View} view */
export function showList({ mutants, suite }) {
  const list = find("#list", HTMLElement);
  const more = find("#more", HTMLButtonElement);
  /** @param {number} count */
  const extend = (count) => {
    const next = mutants.slice(list.children.length, list.children.length + count);
    list.append(...next.map((mutant) => mutantRow(mutant, suite)));
    more.hidden = list.children.length === mutants.length;
  };
  list.replaceChildren();
  extend(FIRST_ROWS);
  more.onclick = () => extend(FURTHER_ROWS);
}
