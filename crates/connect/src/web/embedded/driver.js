// Runs before each document's own scripts, after page.js. It keeps count of the work that the page
// has begun, and defines `sneakpathDriver`, which the Rust side calls.
(() => {
  /** No event tells that there was nowhere to go back to. */
  const HISTORY_MS = 300;
  /** A socket or a worker need not answer at all, so it gets only this long. */
  const ANSWER_MS = 500;
  /** What starts so often while the page is waited for is taken to go on for ever. */
  const REPEATS = 3;
  const MAX_BUSY_TURNS = 20;
  const STILL = "* { scroll-behavior: auto !important; caret-color: transparent !important }";

  const page = /** @type {any} */ (globalThis);
  // Taken now, since a page's own scripts may declare the same names.
  const { Event, History, MessageChannel, Promise, Set, Storage, history, stop } = window;
  const { setTimeout, clearTimeout, requestAnimationFrame } = window;
  const now = performance.now.bind(performance);

  /**
   * A job's `kind` is the same each time that the same code starts it.
   * @typedef {{ kind: string, began: number }} Job
   * @type {{ jobs: Set<Job>, starts: Map<string, number>, changes: number, wake: () => void,
   *   roots: Set<Document | ShadowRoot>, targets?: EventTarget[], hasMissed?: boolean }}
   */
  const work = sharedWork() ?? {
    jobs: new Set(),
    starts: new Map(),
    changes: 0,
    wake() {},
    roots: new Set(),
  };
  /** @type {Set<Job>} Those of this frame. */
  const ownJobs = new Set();
  let hasLeft = false;
  const parsed = new Promise((resolve) => {
    for (const event of ["DOMContentLoaded", "readystatechange"]) {
      document.addEventListener(event, () => {
        // A load that is cut short gets complete with no DOMContentLoaded.
        if (event === "DOMContentLoaded" || document.readyState === "complete") resolve(0);
      });
    }
  });

  function sharedWork() {
    try {
      return page.top.sneakpathDriver?.work;
    } catch {
      // A frame from another origin is not read, so it is not waited for.
      return undefined;
    }
  }

  /** @param {string} kind @returns {() => void} Ends the job. */
  function begin(kind) {
    const job = { kind, began: now() };
    work.jobs.add(job);
    ownJobs.add(job);
    work.starts.set(kind, (work.starts.get(kind) ?? 0) + 1);
    return () => {
      ownJobs.delete(job);
      if (work.jobs.delete(job)) work.changes += 1;
      work.wake();
    };
  }

  /** @param {any} owner @param {string} name @param {(call: (args?: any[]) => any, args: any[], self: any) => any} around */
  function wrap(owner, name, around) {
    owner[name] = new Proxy(owner[name], {
      apply: (own, self, args) => around((given = args) => own.apply(self, given), args, self),
    });
  }

  /** @param {string} kind @param {EventTarget} target @param {string[]} events */
  function beginUntil(kind, target, events) {
    const end = begin(kind);
    for (const event of events) target.addEventListener(event, end, { once: true });
    return end;
  }

  /** @param {string} kind @param {Promise<unknown>} promise */
  function during(kind, promise) {
    // The page gets the new promise, so that a rejection that it ignores is still uncaught.
    return promise.finally(begin(kind));
  }

  /** @param {string[]} starters @param {string[]} cancellers */
  function watchTimers(starters, cancellers) {
    const ends = new Map();
    const end = (/** @type {unknown} */ id) => {
      ends.get(id)?.();
      ends.delete(id);
    };
    for (const name of starters) {
      wrap(page, name, (call, [callback, ...rest]) => {
        if (typeof callback !== "function") return call();
        const delay = Number(rest[0]) || 0;
        /** @this {unknown} @param {unknown[]} args */
        function run(...args) {
          if (name !== "setInterval") end(id);
          if (!hasLeft) callback.apply(this, args);
        }
        const id = call([run, ...rest]);
        const source = String(callback).slice(0, 120);
        // Only their delays tell bound functions apart.
        const kind = `${name} ${source.includes("[native code]") ? delay : source}`;
        ends.set(id, begin(kind));
        return id;
      });
    }
    for (const name of cancellers) wrap(page, name, (call, [id]) => (end(id), call()));
  }

  function watchRequests() {
    const kindOf = (/** @type {any} */ url) => `request ${String(url?.url ?? url).split("?")[0]}`;
    wrap(page, "fetch", (call, [url]) => during(kindOf(url), call()));
    for (const name of ["json", "text", "blob", "arrayBuffer", "formData"]) {
      wrap(Response.prototype, name, (call, _, self) => during(kindOf(self), call()));
    }
    const urls = new WeakMap();
    wrap(XMLHttpRequest.prototype, "open", (call, [, url], self) => (urls.set(self, url), call()));
    wrap(XMLHttpRequest.prototype, "send", (call, _, self) => {
      call();
      if (self.readyState !== self.DONE) beginUntil(kindOf(urls.get(self)), self, ["loadend"]);
    });
    const storing = (/** @type {string[]} */ events) => (/** @type {() => any} */ call) => {
      const result = call();
      beginUntil("database", result, events);
      return result;
    };
    wrap(IDBFactory.prototype, "open", storing(["success", "error", "blocked"]));
    wrap(IDBDatabase.prototype, "transaction", storing(["complete", "abort"]));
    for (const name of ["back", "forward", "go"]) {
      wrap(History.prototype, name, (call) => {
        setTimeout(beginUntil("history", window, ["popstate"]), HISTORY_MS);
        call();
      });
    }
  }

  function watchMessages() {
    /** @param {string} kind */
    const asking =
      (kind) => (/** @type {() => void} */ call, /** @type {any} */ _, /** @type {any} */ self) => {
        call();
        setTimeout(beginUntil(kind, self, ["message", "error", "close"]), ANSWER_MS);
      };
    wrap(Worker.prototype, "postMessage", asking("worker"));
    wrap(WebSocket.prototype, "send", asking("socket"));
    page.WebSocket = new Proxy(WebSocket, {
      construct(own, args, target) {
        const socket = Reflect.construct(own, args, target);
        beginUntil("request for a socket", socket, ["open", "close"]);
        return socket;
      },
    });
  }

  /** Takes each animation to its end. Switched off, it would not send the events that pages await. */
  function endAnimations() {
    const roots = [...work.roots].filter((root) => root.isConnected);
    const all = roots.flatMap((root) => root.getAnimations());
    const running = all.filter((it) => it.playState === "running" && it.playbackRate !== 0);
    // One that follows the scroll position has no end in time.
    const timed = running.filter((it) => typeof it.currentTime === "number");
    for (const animation of timed) {
      if (animation.effect?.getComputedTiming().endTime !== Infinity) animation.finish();
      else Object.assign(animation, { playbackRate: 0, currentTime: 0 });
    }
    // Their events come with the next frame.
    if (timed.length > 0) requestAnimationFrame(begin("animation"));
  }

  /** After this frame's events, or the wait for the next frame would end with this one. */
  function endAnimationsSoon() {
    requestAnimationFrame(endAnimations);
  }

  function watchAnimations() {
    wrap(Element.prototype, "animate", (call) => (endAnimationsSoon(), call()));
    if (!("startViewTransition" in document)) return;
    wrap(Document.prototype, "startViewTransition", (call) => {
      const [transition, end] = [call(), begin("view transition")];
      transition.finished.then(end, end);
      return transition;
    });
  }

  function watchDocument() {
    const observer = new MutationObserver((records) => {
      work.changes += 1;
      // A dialog's `close` event comes with the next frame.
      const isToggled = records.some((record) => record.attributeName === "open");
      if (isToggled) requestAnimationFrame(begin("frame"));
      for (const node of /** @type {any[]} */ (records.flatMap((it) => [...it.addedNodes]))) {
        const isLoading = node.localName === "script" && node.src && !node.noModule;
        if (isLoading && document.readyState === "complete") {
          beginUntil(`request ${node.src}`, node, ["load", "error"]);
        }
      }
    });
    const still = new CSSStyleSheet();
    still.replaceSync(STILL);
    const watch = (/** @type {Document | ShadowRoot} */ root) => {
      observer.observe(root, {
        subtree: true,
        childList: true,
        attributes: true,
        characterData: true,
      });
      root.adoptedStyleSheets.push(still);
      work.roots.add(root);
      root.addEventListener("transitionrun", endAnimationsSoon, true);
      root.addEventListener("animationstart", endAnimationsSoon, true);
      return root;
    };
    watch(document);
    wrap(Element.prototype, "attachShadow", (call) => watch(call()));
  }

  function watchLeaving() {
    for (const event of ["beforeunload", "pagehide", "unload", "visibilitychange"]) {
      // What a page saves as it goes must not reach the next test.
      addEventListener(event, (it) => hasLeft && it.stopImmediatePropagation(), true);
    }
    addEventListener("pagehide", () => {
      for (const job of ownJobs) work.jobs.delete(job);
      work.wake();
    });
    // These need no request, so the browser's side does not get to refuse them.
    page.navigation?.addEventListener("navigate", (/** @type {any} */ event) => {
      if (window === top && !/^https?:/.test(event.destination.url)) event.preventDefault();
    });
  }

  /** A widget may move once it is aimed at. The page must not see the click that misses it. */
  function watchClicks() {
    const check = (/** @type {Event} */ event) => {
      if (!event.isTrusted) return;
      if (event.type === "pointerdown" && work.targets) {
        work.hasMissed = !work.targets.some((it) => event.composedPath().includes(it));
        work.targets = undefined;
      }
      if (!work.hasMissed) return;
      event.stopImmediatePropagation();
      // Else no `mousedown` would follow, which alone can keep the focus where it is.
      if (event.type !== "pointerdown") event.preventDefault();
    };
    for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "dblclick"]) {
      addEventListener(type, check, true);
    }
  }

  /** Lets the tasks run that are queued by now. */
  function turn() {
    return new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(port1.close());
      port2.postMessage(0);
    });
  }

  /**
   * Waits until the page is at rest, and reads it.
   * @param {number} bound In milliseconds.
   * @param {string[]} endless The kinds of job not to wait for.
   */
  async function settle(bound, endless) {
    // However slow the machine is, a page is not read before its scripts have run.
    await parsed;
    const began = now();
    const pending = () => [...work.jobs].filter((job) => !endless.includes(job.kind));
    const left = () => began + bound - now();
    work.starts.clear();
    for (let quiet = 0, busy = 0; quiet < 2 && busy < MAX_BUSY_TURNS && left() > 0; ) {
      endAnimations();
      const changes = work.changes;
      if (pending().length > 0) {
        const timer = setTimeout(() => work.wake(), left());
        await new Promise((resolve) => (work.wake = () => resolve(0)));
        clearTimeout(timer);
        quiet = 0;
      } else {
        await turn();
        if (changes === work.changes && pending().length === 0) quiet += 1;
        else [quiet, busy] = [0, busy + 1];
      }
    }
    const busy = left() > 0 ? { endless: [], slow: [] } : culprits(pending(), bound);
    return { gui: page.sneakpath.gui(), busy, has_missed: work.hasMissed === true };
  }

  /** The kinds of job that kept the page from rest. @param {Job[]} pending @param {number} bound */
  function culprits(pending, bound) {
    const isRequest = (/** @type {string} */ kind) => kind.startsWith("request ");
    const stuck = pending.filter((job) => now() - job.began > bound * 0.9);
    for (const job of stuck) work.jobs.delete(job);
    const goesOn = (/** @type {[string, number]} */ [kind, count]) =>
      count >= REPEATS || (count > 1 && pending.some((job) => job.kind === kind));
    const repeated = [...work.starts].filter(goesOn).map(([kind]) => kind);
    // A timer that polls is to blame, and not its request, which an action may make too.
    const timers = repeated.filter((kind) => !isRequest(kind));
    const kinds = [...new Set(stuck.map((job) => job.kind))];
    const endless = [
      ...kinds.filter((it) => !isRequest(it)),
      ...(timers.length > 0 ? timers : repeated),
    ];
    return { endless, slow: kinds.filter(isRequest) };
  }

  /** Sets a field that takes no keys. @param {any} field @param {() => void} change */
  function enter(field, change) {
    change();
    for (const type of ["input", "change"]) {
      field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
    }
    return { is_done: true };
  }

  /** @param {any} field @param {string} text */
  function prepareTyping(field, text) {
    const isField = field.matches("input, textarea") || field.isContentEditable;
    if (!isField || field.readOnly) return { missing: "it takes no text" };
    if (/^(date.*|time|month|week|color|range)$/.test(field.type)) {
      // Past the setter that React puts on the element itself.
      return enter(field, () => Reflect.set(Object.getPrototypeOf(field), "value", text, field));
    }
    if (field.select) field.select();
    else field.ownerDocument.getSelection().selectAllChildren(field);
    return {};
  }

  /** @param {any} list @param {string} label */
  function choose(list, label) {
    const isIt = (/** @type {any} */ it) => it.label.replace(/\s+/g, " ").trim() === label;
    const option = [...(list.options ?? [])].find((it) => isIt(it) && it.matches(":enabled"));
    if (!option) return { missing: `it has no option ${JSON.stringify(label)}` };
    return enter(list, () => (list.selectedIndex = option.index));
  }

  /** @param {string} verb @param {any} element @param {string} text */
  function ready(verb, element, text) {
    if (verb !== "hover" && element.matches(":disabled")) return { missing: "it is disabled" };
    if (["type", "press", "select"].includes(verb)) {
      element.focus();
      if (verb === "press") return {};
      return verb === "type" ? prepareTyping(element, text) : choose(element, text);
    }
    const isChecked = element.checked === true || element.ariaChecked === "true";
    if (verb === (isChecked ? "check" : "uncheck")) return { is_done: true };
    return page.sneakpath.aim(element);
  }

  /**
   * Does what comes before an action's mouse and key events.
   * @param {string} verb @param {any} locator @param {string} text
   * @param {boolean} mustHit Whether a click on anything else is held back.
   */
  function prepare(verb, locator, text, mustHit) {
    endAnimations();
    [work.targets, work.hasMissed] = [undefined, false];
    const { element, host, warning, missing } = page.sneakpath.find(locator);
    if (missing) return { missing };
    if (host && !page.sneakpath.isRevealed(element)) {
      return { ...page.sneakpath.aim(host), needs_hover: true };
    }
    if (mustHit) work.targets = page.sneakpath.clickTargets(element);
    return { warning, ...ready(verb, element, text) };
  }

  /** Stops the page for good, ahead of a reset. @param {string} [next] The URL to be loaded. */
  function leave(next) {
    hasLeft = true;
    for (let at = 0; at in page; at += 1) {
      try {
        page[at].sneakpathDriver.leave();
      } catch {
        // It is from another origin.
      }
    }
    stop();
    page.sessionStorage.clear();
    page.localStorage.clear();
    page.name = "";
    Storage.prototype.setItem = () => {};
    // Else a URL with a fragment would only scroll.
    if (next?.includes("#"))
      History.prototype.replaceState.call(history, null, "", "?sneakpath-left");
  }

  watchTimers(["setTimeout", "setInterval"], ["clearTimeout", "clearInterval"]);
  watchTimers(["requestAnimationFrame"], ["cancelAnimationFrame"]);
  watchTimers(["requestIdleCallback"], ["cancelIdleCallback"]);
  watchRequests();
  watchMessages();
  watchAnimations();
  watchDocument();
  watchLeaving();
  watchClicks();
  page.sneakpathDriver = { work, settle, prepare, leave };
})();
