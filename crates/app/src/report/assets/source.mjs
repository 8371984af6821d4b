// A file's text, with its mutants beside its lines.

import { go, hrefWith } from "./address.mjs";
import { statusOf } from "./data.mjs";
import { counted, find, grouped, link, make, offer } from "./dom.mjs";
import { mutantRow } from "./list.mjs";

/** @import { Address } from "./address.mjs" */
/** @import { Mutant, View } from "./data.mjs" */

/** The browser lays out only the blocks that are in sight. */
const LINES_IN_BLOCK = 100;
const LINES_LINKED = 60;

const fileChoice = find("#shown-file", HTMLSelectElement);
const linesFrame = find("#lines", HTMLElement);

/**
 * @param {Mutant[]} mutants
 * @param {View} view
 */
function marker(mutants, view) {
  const statuses = mutants.map((mutant) => statusOf(mutant, view.suite));
  const worst = ["survived", "unknown", "killed"].find((it) => statuses.includes(it)) ?? "other";
  const count = statuses.filter((status) => status === worst).length || mutants.length;
  const toggle = make("button", `badge ${worst}`, `${count} ${worst}`);
  toggle.title = `${counted(mutants.length, "mutant")} on this line`;
  toggle.ariaExpanded = "false";
  const list = make("ul", "mutants");
  toggle.addEventListener("click", () => {
    toggle.ariaExpanded = String(!list.isConnected);
    if (list.isConnected) return list.remove();
    list.replaceChildren(...mutants.map((mutant) => mutantRow(mutant, view)));
    toggle.parentElement?.after(list);
  });
  return toggle;
}

/**
 * @param {View} view
 * @param {string} name
 * @param {string} text
 */
function rowsOfSource(view, name, text) {
  /** @type {Mutant[][]} */
  const byLine = [];
  for (const mutant of view.anywhere) {
    const lines = mutant.changes.filter(({ file }) => file === name).map(({ line }) => line);
    for (const line of new Set(lines)) (byLine[line] ??= []).push(mutant);
  }
  // Where the run has no text, the lines that have mutants are shown all the same.
  const lines = text ? text.trimEnd().split(/\r?\n/) : byLine.slice(1).map(() => "");
  return lines.flatMap((line, index) => {
    const own = byLine[index + 1];
    const mark = own ? marker(own, view) : make("span", "");
    const row = make("div", "row", make("span", "", `${index + 1}`), mark, make("code", "", line));
    row.classList.toggle("alive", mark.classList.contains("survived"));
    row.dataset.line = `${index + 1}`;
    return [row];
  });
}

/**
 * The worst file comes first, and those with no mutants last.
 * @param {View} view
 * @param {Address} address
 */
function chooseFile({ family, suite, mutants, anywhere }, address) {
  /** @type {Map<string, number>} */
  const survivors = new Map(family.mutated.map((file) => [file, 0]));
  for (const { changes } of anywhere.filter((it) => statusOf(it, suite) === "survived")) {
    survivors.set(changes[0].file, (survivors.get(changes[0].file) ?? 0) + 1);
  }
  const names = [...new Set([...family.mutated, ...family.files.map(({ file }) => file)])];
  const chosen = address.source || address.file || (mutants[0]?.changes[0].file ?? names[0]);
  if (!names.includes(chosen)) names.push(chosen);
  /** @param {string} name */
  const remark = (name) => {
    const count = survivors.get(name);
    return count === undefined ? " (no mutants)" : count ? ` (${counted(count, "survivor")})` : "";
  };
  offer(
    fileChoice,
    names.map((name) => [name, name + remark(name)]),
    chosen,
  );
  return chosen;
}

/**
 * @param {string} source
 * @param {HTMLElement[]} alive The rows that have survivors.
 */
function linkSurvivors(source, alive) {
  const links = alive.slice(0, LINES_LINKED).flatMap(({ dataset: { line = "" } }) => {
    return [" ", link(hrefWith({ chapter: "source", source, line, mutant: "" }), line)];
  });
  const more =
    alive.length > LINES_LINKED ? ` and ${grouped(alive.length - LINES_LINKED)} more` : "";
  const words = alive.length ? ["Lines with survivors:", ...links, more] : [];
  find("#surviving", HTMLElement).replaceChildren(...words);
}

/**
 * Scrolls the frame, and not the page.
 * @param {HTMLElement} row
 */
function scrollToRow(row) {
  // The height of a block that is out of sight is only a guess.
  for (const block of [row.parentElement, row.parentElement?.previousElementSibling]) {
    block?.classList.add("measured");
  }
  const offset = row.getBoundingClientRect().top - linesFrame.getBoundingClientRect().top;
  linesFrame.scrollTop += offset - linesFrame.clientHeight / 4;
}

/**
 * It opens at the line of the address, or else at the first survivor.
 * @param {View} view
 * @param {Address} address
 */
export function showSource(view, address) {
  const name = chooseFile(view, address);
  const text = view.family.files.find(({ file }) => file === name)?.text;
  const rows = rowsOfSource(view, name, text ?? "");
  linesFrame.replaceChildren();
  if (!text) {
    const isEmpty = text === "" && !view.family.mutated.includes(name);
    const why = isEmpty ? "This file is empty." : "The run does not hold the text of this file.";
    linesFrame.append(make("p", "quiet", why));
  }
  for (let start = 0; start < rows.length; start += LINES_IN_BLOCK) {
    linesFrame.append(make("div", "block", ...rows.slice(start, start + LINES_IN_BLOCK)));
  }
  const alive = rows.filter((row) => row.classList.contains("alive"));
  linkSurvivors(name, alive);
  const current = rows.find((row) => row.dataset.line === address.line);
  current?.setAttribute("aria-current", "location");
  current?.querySelector("button")?.click();
  linesFrame.scrollTop = 0;
  const first = current ?? alive.at(0);
  if (first) scrollToRow(first);
}

fileChoice.addEventListener("input", () => {
  go(hrefWith({ chapter: "source", source: fileChoice.value, line: "", mutant: "" }), "source");
});
