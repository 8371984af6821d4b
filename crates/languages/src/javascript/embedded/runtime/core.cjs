// What woven code calls, as the global `$sneakpath`: the switches, and the counts of one test.
// It uses nothing but the language, so it runs in a page too. Its host brings all else.
"use strict";

/**
 * @typedef {object} Host
 * @property {() => string} read The line of orders.
 * @property {(lines: string) => void} write Appends to the trace.
 * @property {() => void} [guard] Called every few ticks while a mutant is active.
 */

/**
 * @param {{probes: number, changes: number}} sizes
 * @param {Host} host
 */
function createRuntime(sizes, host) {
  const [TRACES_ALL, TRACES_CALLS] = [1, 2];
  const TICKS_PER_GUARD = 16;
  const LONGEST_HASHED = 1000;
  // Bound now, since the program may patch them.
  const { imul, min } = Math;
  const { stringify } = JSON;

  const on = new Uint8Array(sizes.changes);
  const traced = new Uint8Array(sizes.probes);
  const counts = new Float64Array(sizes.probes);
  const hashes = new Int32Array(2 * sizes.probes);
  const double = new Float64Array(1);
  const halves = new Int32Array(double.buffer);
  // Made once, since a mutant that catches it meets it again at every tick.
  const endless = new (class Endless extends Error {})("the mutant runs far too long");

  /** @type {number[]} */
  let touched = [];
  let [orders, limit, tracing, isMutated] = ["", Infinity, 0, false];
  let [ticks, alarm, calls, depth, hasOverrun] = [0, 0, 0, 0, false];
  /** Until the first `next()`, the program may be ended at any time. */
  let isEager = true;
  let [reportedTicks, reportedCalls] = [0, 0];
  /** A hash that holds it never repeats, so Sneakpath concludes nothing from that hash. */
  let unique = Math.floor(Math.random() * 2 ** 30);

  function obey() {
    const line = host.read();
    if (line === orders) return;
    const [most, what, active, ...rest] = (orders = line).split(" ").map(Number);
    [limit, tracing, isMutated] = [most || Infinity, what, active > 0];
    on.fill(0);
    traced.fill(tracing >= TRACES_ALL ? 1 : 0);
    for (const change of rest.slice(0, active)) on[change] = 1;
    for (const probe of rest.slice(active + 1)) traced[probe] = 1;
  }

  function report() {
    [reportedTicks, reportedCalls] = [ticks, calls];
    host.write(`k ${ticks} ${calls}\n`);
  }

  /** All that a tick does only now and then. */
  function ring() {
    if (ticks > limit) {
      if (!hasOverrun) host.write("o\n");
      hasOverrun = true;
      throw endless;
    }
    if (isEager && ticks >= 2 * reportedTicks) report();
    if (isMutated) host.guard?.();
    alarm = min(limit, isMutated ? ticks + TICKS_PER_GUARD : isEager ? 2 * ticks - 1 : 2 ** 30);
  }

  function tick() {
    if (++ticks > alarm) ring();
  }

  /** @param {number} probe */
  function count(probe) {
    if (counts[probe]++ > 0) return;
    touched.push(probe);
    if (isEager) host.write(`f ${probe}\n`);
  }

  /** @param {number} probe */
  function hit(probe) {
    if (traced[probe]) count(probe);
    if (++ticks > alarm) ring();
  }

  /** @type {(probe: number, word: number) => void} */
  function mix(probe, word) {
    const low = imul(hashes[2 * probe] ^ word, 0x9e3779b1) + 1;
    const high = imul(hashes[2 * probe + 1] + word, 0x85ebca6b) + 1;
    hashes[2 * probe] = low ^ (low >>> 15);
    hashes[2 * probe + 1] = high ^ (high >>> 13);
  }

  /** @type {(probe: number, value: unknown) => void} */
  function hash(probe, value) {
    if (typeof value === "number") {
      double[0] = value === value ? value : NaN;
      mix(probe, 1);
      mix(probe, halves[0]);
      mix(probe, halves[1]);
    } else if (typeof value === "boolean" || value == null) {
      mix(probe, value ? 2 : value === false ? 3 : value === null ? 4 : 5);
    } else if (
      typeof value === "bigint" ||
      (typeof value === "string" && value.length <= LONGEST_HASHED)
    ) {
      const text = `${value}`;
      mix(probe, typeof value === "string" ? 6 : 7);
      mix(probe, text.length);
      for (let at = 0; at < text.length; at++) mix(probe, text.charCodeAt(at));
    } else {
      // An object is its identity, which no other run shares.
      mix(probe, 8);
      mix(probe, ++unique);
    }
  }

  /** @type {(value: unknown, room: number) => unknown} */
  function plain(value, room) {
    if (typeof value === "bigint")
      return Number.isSafeInteger(Number(value)) ? Number(value) : null;
    if (typeof value === "string") return value.length <= LONGEST_HASHED ? value : null;
    if (typeof value === "number" || typeof value === "boolean") return value;
    const items = Array.isArray(value) || value instanceof Set ? [...value] : undefined;
    const fits = items && room > 0 && items.length <= LONGEST_HASHED;
    return fits ? items.map((item) => plain(item, room - 1)) : null;
  }

  function leave() {
    if (depth > 0) depth--;
  }

  /** The lines for all that was counted. The counts start afresh. */
  function takeCounts() {
    let lines = "";
    for (const probe of touched) {
      const sum = (hashes[2 * probe] >>> 11) * 2 ** 32 + (hashes[2 * probe + 1] >>> 0);
      lines += `h ${probe} ${counts[probe]} ${sum}\n`;
      counts[probe] = hashes[2 * probe] = hashes[2 * probe + 1] = 0;
    }
    lines += `k ${ticks} ${calls}\n`;
    touched = [];
    ticks = alarm = calls = depth = reportedTicks = reportedCalls = 0;
    hasOverrun = false;
    return lines;
  }

  /** A call of a generator or an async function, during which other code runs. */
  class Frame {
    isRunning = true;

    /** @param {unknown} [value] */
    pause(value) {
      if (this.isRunning) leave();
      this.isRunning = false;
      return value;
    }

    /** @param {unknown} [value] */
    resume(value) {
      if (!this.isRunning) depth++;
      this.isRunning = true;
      return value;
    }
  }

  obey();
  return {
    on,
    tick,
    hit,
    leave,
    Frame,
    obey,

    /** @type {(probe: number, condition: unknown) => unknown} The next probe is for "false". */
    branch(probe, condition) {
      hit(condition ? probe : probe + 1);
      return condition;
    },

    /** @type {(probe: number) => number} A site counts before its value, which may throw. */
    reach(probe) {
      if (traced[probe]) count(probe);
      return probe;
    },

    /** @type {(probe: number, value: unknown) => unknown} */
    seen(probe, value) {
      if (traced[probe]) hash(probe, value);
      return value;
    },

    /** Says whether the call is to be recorded. */
    enter() {
      tick();
      if (depth++ > 0) return false;
      if (++calls >= 2 * reportedCalls && isEager) report();
      return tracing === TRACES_CALLS;
    },

    /** @type {(name: string, values: unknown[]) => void} */
    record(name, values) {
      while (values.length > 0 && values.at(-1) === undefined) values.pop();
      host.write(`c ${stringify([name, ...values.map((value) => plain(value, 2))])}\n`);
    },

    /** Ends the trace of one test, and takes the orders for the next. */
    next() {
      host.write(`${takeCounts()}t\n`);
      isEager = false;
      obey();
    },

    /** For the program's exit, and for a test framework's hook, which adds the mark of a test. */
    flush(mark = "") {
      if (isEager) host.write(takeCounts() + mark);
    },
  };
}

if (typeof module === "object") module.exports = { createRuntime };
