// The kill matrix. A canvas stays in sight over a scrolling area of the full size, and only the
// cells under it are painted.

import { cellClass, cellWords, operatorOf, placeOf, rowOf } from "./data.mjs";
import { run, statusOf, suites } from "./data.mjs";
import { openMutant } from "./detail.mjs";
import { find } from "./dom.mjs";
import { elided, elidedApart, shortTestNames } from "./names.mjs";

/** @import { Mutant, View } from "./data.mjs" */

/** @typedef {{row: number, column: number}} Spot Either is -1 in the headings. */
/** @typedef {ReturnType<typeof gridOf>} Grid */

const CELL_HEIGHT = 16;
const NARROWEST_CELL = 14;
const WIDEST_CELL = 40;
const LETTER_WIDTH = 6.7;
const LABEL_MARGIN = 12;
/** The most letters of a test's name. */
const HEAD_LETTERS = 36;
/** @type {Record<string, [rows: number, columns: number]>} */
const MOVES = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-20, 0],
  PageDown: [20, 0],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

const viewport = find("#viewport", HTMLElement);
const canvas = find("#viewport canvas", HTMLCanvasElement);
const colourScheme = matchMedia("(prefers-color-scheme: dark)");

/** @param {Mutant} mutant */
function rowLabel(mutant) {
  return `${placeOf(mutant)} ${operatorOf(mutant)}`;
}

/** @param {string[]} labels */
function roomFor(labels) {
  const letters = labels.reduce((most, label) => Math.max(most, label.length), 0);
  return Math.ceil(letters * LETTER_WIDTH) + LABEL_MARGIN;
}

/** @param {View} view */
function gridOf({ suite, mutants }) {
  const { tests } = suites[suite];
  const names = shortTestNames(tests.map((test) => run.tests[test].name));
  const labels = elidedApart(names, HEAD_LETTERS);
  const side = Math.min(roomFor(mutants.map(rowLabel)), Math.round(viewport.clientWidth * 0.55));
  const fair = Math.floor((viewport.clientWidth - side) / tests.length);
  const width = Math.max(NARROWEST_CELL, Math.min(WIDEST_CELL, fair));
  return { mutants, suite, tests, labels, side, width, head: roomFor(labels) };
}

/** The colours come from the page, so that they follow its theme. */
function paletteOf() {
  /** @param {string} selector */
  const style = (selector) => getComputedStyle(find(selector, Element));
  const names = ["kill", "unseen", "reached", "skipped", "unsure", "blank"];
  const cells = names.map((name) => [name, style(`.swatch.${name}`).backgroundColor]);
  return {
    cells: Object.fromEntries(cells),
    ink: style("body").color,
    quiet: style("#pointed").color,
    font: `11px ${style("body").getPropertyValue("--mono")}`,
  };
}

/**
 * Sizes the scrolling area and the canvas, which is then blank.
 * @param {Grid} grid
 */
function penFor({ mutants, tests, side, width, head }) {
  const { style } = find("#extent", HTMLElement);
  style.width = `${side + tests.length * width}px`;
  style.height = `${head + mutants.length * CELL_HEIGHT}px`;
  const shownWidth = Math.min(viewport.clientWidth, side + tests.length * width);
  const shownHeight = viewport.clientHeight;
  canvas.width = shownWidth * devicePixelRatio;
  canvas.height = shownHeight * devicePixelRatio;
  canvas.style.width = `${shownWidth}px`;
  canvas.style.height = `${shownHeight}px`;
  const pen = canvas.getContext("2d");
  pen?.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}

/**
 * @param {Grid} grid
 * @param {Spot} cursor
 */
function paint(grid, cursor) {
  const { mutants, tests, side, width, head } = grid;
  const pen = penFor(grid);
  if (!pen) return;
  const { clientWidth, clientHeight, scrollLeft, scrollTop } = viewport;
  const palette = paletteOf();
  pen.font = palette.font;
  pen.textBaseline = "middle";
  pen.strokeStyle = palette.ink;
  pen.lineWidth = 2;

  const first = Math.floor(scrollLeft / width);
  const columns = [...tests.keys()].slice(first, Math.ceil((scrollLeft + clientWidth) / width));
  /** @param {number} column */
  const leftOf = (column) => side + column * width - scrollLeft;
  const letters = Math.floor((side - LABEL_MARGIN) / LETTER_WIDTH);
  const end = Math.min(mutants.length, (scrollTop + clientHeight) / CELL_HEIGHT);
  for (let row = Math.floor(scrollTop / CELL_HEIGHT); row < end; row++) {
    const cells = rowOf(mutants[row]);
    const top = head + row * CELL_HEIGHT - scrollTop;
    for (const column of columns) {
      pen.fillStyle = palette.cells[cellClass(cells[tests[column]])];
      pen.fillRect(leftOf(column), top, width - 1, CELL_HEIGHT - 1);
    }
    if (row === cursor.row && viewport.matches(":focus-visible")) {
      pen.strokeRect(leftOf(cursor.column) + 1, top + 1, width - 3, CELL_HEIGHT - 3);
    }
    pen.clearRect(0, top, side, CELL_HEIGHT);
    pen.fillStyle = statusOf(mutants[row], grid.suite) === "survived" ? palette.ink : palette.quiet;
    pen.fillText(elided(rowLabel(mutants[row]), letters), 6, top + CELL_HEIGHT / 2);
  }
  pen.clearRect(0, 0, clientWidth, head);
  pen.fillStyle = palette.quiet;
  pen.rotate(-Math.PI / 2);
  for (const column of columns) {
    const middle = leftOf(column) + width / 2;
    if (middle > side) pen.fillText(grid.labels[column], 6 - head, middle);
  }
}

/**
 * @param {Grid} grid
 * @param {MouseEvent} event
 * @returns {Spot}
 */
function pointedAt({ side, width, head }, { offsetX, offsetY }) {
  return {
    row: offsetY < head ? -1 : Math.floor((offsetY - head + viewport.scrollTop) / CELL_HEIGHT),
    column: offsetX < side ? -1 : Math.floor((offsetX - side + viewport.scrollLeft) / width),
  };
}

/**
 * Gives the whole names below the matrix.
 * @param {Grid} grid
 * @param {Spot} spot
 */
function describe({ mutants, tests }, { row, column }) {
  const [mutant, test] = [mutants[row], tests[column]];
  const words = mutant ? [`${operatorOf(mutant)} at ${placeOf(mutant)}`] : [];
  if (test != null) words.push(`test ${run.tests[test].name}`);
  if (test != null && mutant) words.push(cellWords(rowOf(mutant)[test], test));
  find("#pointed", HTMLElement).textContent = words.join(" · ");
}

/**
 * Moves the cursor within the grid, and scrolls to keep it in sight.
 * @param {Grid} grid
 * @param {Spot} cursor
 * @param {[rows: number, columns: number]} move
 */
function moveCursor({ mutants, tests, side, width, head }, cursor, [rows, columns]) {
  /** @type {(value: number, least: number, most: number) => number} */
  const within = (value, least, most) => Math.max(least, Math.min(value, most));
  cursor.row = within(cursor.row + rows, 0, mutants.length - 1);
  cursor.column = within(cursor.column + columns, 0, tests.length - 1);
  const [top, left] = [cursor.row * CELL_HEIGHT, cursor.column * width];
  const { scrollTop, scrollLeft, clientHeight, clientWidth } = viewport;
  viewport.scrollTop = within(scrollTop, top + CELL_HEIGHT + head - clientHeight, top);
  viewport.scrollLeft = within(scrollLeft, left + width + side - clientWidth, left);
}

/** @param {View} view */
export function showMatrix(view) {
  let grid = gridOf(view);
  const cursor = { row: 0, column: 0 };
  const repaint = () => paint(grid, cursor);
  /** @param {Spot} spot */
  const open = ({ row }) => view.mutants[row] && openMutant(view.mutants[row]);
  viewport.onscroll = viewport.onblur = colourScheme.onchange = repaint;
  window.onresize = () => {
    grid = gridOf(view);
    repaint();
  };
  canvas.onclick = (event) => open(pointedAt(grid, event));
  canvas.onmousemove = (event) => describe(grid, pointedAt(grid, event));
  viewport.onfocus = () => {
    describe(grid, cursor);
    repaint();
  };
  viewport.onkeydown = (event) => {
    // Alt and an arrow is Back or Forward.
    if (event.altKey || event.metaKey || !(event.key === "Enter" || event.key in MOVES)) return;
    event.preventDefault();
    if (event.key === "Enter") return open(cursor);
    moveCursor(grid, cursor, MOVES[event.key]);
    describe(grid, cursor);
    repaint();
  };
  // The canvas of a longer list would keep the area from shrinking.
  canvas.style.height = "0";
  describe(grid, { row: -1, column: -1 });
  repaint();
}
