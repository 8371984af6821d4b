// The kill matrix. A canvas stays in sight over a scrolling area of the full size, and only the
// cells under it are painted.

import { cellClass, cellWords, operatorOf, placeOf, rowOf } from "./data.mjs";
import { run, statusOf, suites } from "./data.mjs";
import { openMutant } from "./detail.mjs";
import { find } from "./dom.mjs";

/** @import { View } from "./data.mjs" */

const CELL_HEIGHT = 16;
const NARROWEST_CELL = 14;
const WIDEST_CELL = 40;
/** The room for the names of the tests. */
const HEAD = 124;
const LETTER_WIDTH = 6.7;

const viewport = find("#viewport", HTMLElement);
const canvas = find("#viewport canvas", HTMLCanvasElement);
const colourScheme = matchMedia("(prefers-color-scheme: dark)");

/**
 * @param {string} text
 * @param {number} room
 */
function fitted(text, room) {
  const letters = Math.floor((room - 10) / LETTER_WIDTH);
  return text.length > letters ? `${text.slice(0, letters - 1)}…` : text;
}

/** @param {View} view */
function gridOf({ suite }) {
  const { tests } = suites[suite];
  const side = Math.min(240, Math.round(viewport.clientWidth * 0.45));
  const fair = Math.floor((viewport.clientWidth - side) / tests.length);
  return { tests, side, width: Math.max(NARROWEST_CELL, Math.min(WIDEST_CELL, fair)) };
}

/** The colours come from the page, so that they follow its theme. */
function paletteOf() {
  /** @param {string} selector */
  const style = (selector) => getComputedStyle(find(selector, Element));
  const names = ["kill", "unseen", "reached", "unsure", "blank"];
  const cells = names.map((name) => [name, style(`.swatch.${name}`).backgroundColor]);
  return {
    cells: Object.fromEntries(cells),
    ink: style("body").color,
    quiet: style("#pointed").color,
    font: `11px ${style("body").getPropertyValue("--mono")}`,
  };
}

/** @param {View} view */
function paint(view) {
  const { tests, side, width } = gridOf(view);
  const { style } = find("#extent", HTMLElement);
  style.width = `${side + tests.length * width}px`;
  style.height = `${HEAD + view.mutants.length * CELL_HEIGHT}px`;
  const { clientWidth, clientHeight, scrollLeft, scrollTop } = viewport;
  const shownWidth = Math.min(clientWidth, side + tests.length * width);
  canvas.width = shownWidth * devicePixelRatio;
  canvas.height = clientHeight * devicePixelRatio;
  canvas.style.width = `${shownWidth}px`;
  canvas.style.height = `${clientHeight}px`;
  const pen = canvas.getContext("2d");
  if (!pen) return;
  const palette = paletteOf();
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = palette.font;
  pen.textBaseline = "middle";

  const firstColumn = Math.floor(scrollLeft / width);
  const columns = tests.slice(firstColumn, Math.ceil((scrollLeft + clientWidth) / width));
  /** @param {number} column */
  const leftOf = (column) => side + (firstColumn + column) * width - scrollLeft;
  const end = Math.min(view.mutants.length, (scrollTop + clientHeight) / CELL_HEIGHT);
  for (let index = Math.floor(scrollTop / CELL_HEIGHT); index < end; index++) {
    const mutant = view.mutants[index];
    const row = rowOf(mutant);
    const top = HEAD + index * CELL_HEIGHT - scrollTop;
    columns.forEach((test, column) => {
      pen.fillStyle = palette.cells[cellClass(row[test])];
      pen.fillRect(leftOf(column), top, width - 1, CELL_HEIGHT - 1);
    });
    pen.clearRect(0, top, side, CELL_HEIGHT);
    pen.fillStyle = statusOf(mutant, view.suite) === "survived" ? palette.ink : palette.quiet;
    pen.fillText(fitted(`${placeOf(mutant)} ${operatorOf(mutant)}`, side), 6, top + 8);
  }
  pen.clearRect(0, 0, clientWidth, HEAD);
  pen.fillStyle = palette.quiet;
  pen.rotate(-Math.PI / 2);
  columns.forEach((test, column) => {
    const middle = leftOf(column) + width / 2;
    if (middle > side) pen.fillText(fitted(run.tests[test].name, HEAD), 6 - HEAD, middle);
  });
}

/**
 * @param {View} view
 * @param {MouseEvent} event
 */
function pointedAt(view, { offsetX, offsetY }) {
  const { tests, side, width } = gridOf(view);
  const row = Math.floor((offsetY - HEAD + viewport.scrollTop) / CELL_HEIGHT);
  const column = Math.floor((offsetX - side + viewport.scrollLeft) / width);
  return {
    mutant: offsetY < HEAD ? undefined : view.mutants.at(row),
    test: offsetX < side ? undefined : tests.at(column),
  };
}

/** @param {View} view */
export function showMatrix(view) {
  const repaint = () => paint(view);
  viewport.onscroll = window.onresize = colourScheme.onchange = repaint;
  canvas.onclick = (event) => {
    const { mutant } = pointedAt(view, event);
    if (mutant) openMutant(mutant);
  };
  canvas.onmousemove = (event) => {
    const { mutant, test } = pointedAt(view, event);
    const words = mutant ? [`${operatorOf(mutant)} at ${placeOf(mutant)}`] : [];
    if (test != null) words.push(`test ${run.tests[test].name}`);
    if (test != null && mutant) words.push(cellWords(rowOf(mutant)[test], test));
    find("#pointed", HTMLElement).textContent = words.join(" · ");
  };
  // The canvas of a longer list would keep the area from shrinking.
  canvas.style.height = "0";
  repaint();
}
