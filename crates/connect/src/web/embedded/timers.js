// Holds a page's long timers until a test waits. Left alone, they would fire at whichever step the
// machine had reached by then. `sneakpathWait(ms)` lets those run that fall due in that time.

/** @param {number} soon In milliseconds. A timeout of less than this is not held. */
globalThis.sneakpathHoldTimers = (soon) => {
  /** No timer of up to this is held: it belongs to an animation, or only yields. */
  const SHORT_MS = 300;
  const page = /** @type {any} */ (globalThis);
  const { setTimeout } = window;
  /** @type {Map<number, { due: number, period?: number, run: () => void }>} */
  const held = new Map();
  // The page's own numbers never get so far.
  let lastId = 2 ** 30;
  let now = 0;

  for (const name of ["setTimeout", "setInterval"]) {
    page[name] = new Proxy(page[name], {
      apply(own, self, args) {
        const [callback, given, ...rest] = args;
        const delay = Number(given) || 0;
        const period = name === "setInterval" ? delay : undefined;
        const isSoon = delay <= SHORT_MS || (!period && delay < soon);
        if (isSoon || typeof callback !== "function") return own.apply(self, args);
        held.set(++lastId, { due: now + delay, period, run: () => callback.apply(page, rest) });
        return lastId;
      },
    });
  }
  for (const name of ["clearTimeout", "clearInterval"]) {
    page[name] = new Proxy(page[name], {
      apply: (own, self, args) => void (held.delete(args[0]) || own.apply(self, args)),
    });
  }

  /** Each fires at its real time too, since the page may look at the clock. @param {number} end */
  function runUntil(end) {
    const [first] = [...held].sort(([, one], [, other]) => one.due - other.due);
    if (!first || first[1].due > end) return void (now = end);
    const [id, timer] = first;
    setTimeout(() => {
      now = timer.due;
      try {
        if (!held.has(id)) return;
        if (timer.period) timer.due += timer.period;
        else held.delete(id);
        timer.run();
      } finally {
        runUntil(end);
      }
    }, timer.due - now);
  }

  page.sneakpathWait = (/** @type {number} */ ms) => {
    runUntil(now + ms);
    for (let at = 0; at in page; at += 1) {
      try {
        page[at].sneakpathWait(ms);
      } catch {
        // It is from another origin.
      }
    }
  };
};
