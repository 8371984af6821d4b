// A file's text, with its mutants beside its lines.

import { statusOf } from "./data.mjs";
import { counted, find, make, offer } from "./dom.mjs";
import { mutantRow } from "./list.mjs";

/** @import { Mutant, View } from "./data.mjs" */

/** The browser lays out only the blocks that are in sight. */
const LINES_IN_BLOCK = 100;

/**
 * @param {Mutant[]} mutants
 * @param {number} suite
 */
function marker(mutants, suite) {
  const statuses = mutants.map((mutant) => statusOf(mutant, suite));
  const worst = ["survived", "unknown", "killed"].find((it) => statuses.includes(it)) ?? "other";
  const count = statuses.filter((status) => status === worst).length || mutants.length;
  const button = make("button", `badge ${worst}`, `${count} ${worst}`);
  button.title = `${counted(mutants.length, "mutant")} on this line`;
  button.ariaExpanded = "false";
  const list = make("ul", "mutants");
  button.addEventListener("click", () => {
    button.ariaExpanded = String(!list.isConnected);
    if (list.isConnected) return list.remove();
    list.replaceChildren(...mutants.map((mutant) => mutantRow(mutant, suite)));
    button.parentElement?.after(list);
  });
  return button;
}

/**
 * @param {View} view
 * @param {string} name
 */
function linesOf({ family, mutants, suite }, name) {
  const text = family.files.find(({ file }) => file === name)?.text;
  if (!text) return [make("p", "quiet", "The run holds no source text.")];
  /** @type {Mutant[][]} */
  const byLine = [];
  for (const mutant of mutants) {
    const lines = mutant.changes.filter(({ file }) => file === name).map(({ line }) => line);
    for (const line of new Set(lines)) (byLine[line] ??= []).push(mutant);
  }
  const blocks = [];
  for (const [index, line] of text.trimEnd().split(/\r?\n/).entries()) {
    if (index % LINES_IN_BLOCK === 0) blocks.push(make("div", "block"));
    const own = byLine[index + 1];
    const mark = own ? marker(own, suite) : make("span", "");
    const row = make("div", "row", make("span", "", `${index + 1}`), mark, make("code", "", line));
    row.classList.toggle("alive", mark.classList.contains("survived"));
    blocks[blocks.length - 1].append(row);
  }
  return blocks;
}

/** @param {View} view */
export function showSource(view) {
  const choice = find("#file", HTMLSelectElement);
  const names = view.family.files.map(({ file }) => file);
  offer(
    choice,
    names.map((name) => [name, name]),
  );
  const show = () => find("#lines", HTMLElement).replaceChildren(...linesOf(view, choice.value));
  choice.onchange = show;
  show();
}
