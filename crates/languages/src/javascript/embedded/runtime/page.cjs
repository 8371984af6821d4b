// Gives the runtime its orders in a page, and makes it the global `$sneakpath`. Each test loads the
// page afresh, so a mutant is active from the first line, and the driver fetches the trace afterwards.
"use strict";

/**
 * @param {any} page The global object of a document.
 * @param {typeof import("./core.cjs").createRuntime} createRuntime
 * @param {{probes: number, changes: number}} sizes
 * @param {string} orders
 */
function installInPage(page, createRuntime, sizes, orders) {
  const KEY = "$sneakpath";
  /** @param {unknown} value */
  const publish = (value) => Object.defineProperty(page, KEY, { value });
  try {
    if (page.top !== page && page.top[KEY]) return publish(page.top[KEY]);
  } catch {
    // A frame of another origin counts for itself.
  }
  // What earlier documents of this test did. The program does not get to see it.
  let trace = "";
  try {
    trace = page.sessionStorage.getItem(KEY) ?? "";
    page.sessionStorage.removeItem(KEY);
  } catch {
    // A document with no origin has no storage, and none of the mutated code.
  }
  let isStarted = false;
  const runtime = createRuntime(sizes, {
    read: () => orders,
    write: (lines) => void (isStarted && (trace += lines)),
  });
  runtime.next();
  isStarted = true;

  let isTaken = false;
  const take = () => {
    runtime.next();
    isTaken = true;
    return trace;
  };
  page.addEventListener("pagehide", () => {
    if (!isTaken && page.top === page) page.sessionStorage.setItem(KEY, take());
  });
  return publish(Object.assign(runtime, { take }));
}

if (typeof module === "object") module.exports = { installInPage };
