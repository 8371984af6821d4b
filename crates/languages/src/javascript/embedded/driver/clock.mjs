// A virtual clock behind the timers, `Date`, `performance.now` and `process.hrtime`.

import { syncBuiltinESMExports } from "node:module";
import timers from "node:timers";
import promises from "node:timers/promises";

const EPOCH = Date.UTC(2000, 0, 1);
/** Where `performance.now` starts. Not at zero, which programs take for "never". */
const UPTIME = 1_000_000;
/** In microseconds. More would show in a reading that is rounded to milliseconds. */
const MAX_GAIN = 499;
const { setImmediate, setTimeout: setRealTimeout } = timers;

/**
 * An arrow such as `() => (this.state = "Off")` returns a text without meaning to.
 * Mutation gives it a block, which starts by saying so.
 */
const ONLY_ASSIGNS = /^\(\)\s*=>\s*(\(?[\w$.#]+\s*\+?=[^=]|\{\s*"only assigns")/;

/** Lets promises and callbacks run that are ready. */
export function settle() {
  return new Promise((resolve) => setImmediate(resolve));
}

/** Notices real timers without a delay, which a quick test ends before. */
export class ShortTimers {
  #isSet = false;

  constructor() {
    const noticing = new Proxy(setRealTimeout, {
      apply: (real, self, values) => {
        this.#isSet ||= !(values[1] > 1);
        return Reflect.apply(real, self, values);
      },
    });
    for (const holder of [globalThis, timers]) Object.assign(holder, { setTimeout: noticing });
    syncBuiltinESMExports();
  }

  async runOut() {
    if (!this.#isSet) return;
    this.#isSet = false;
    await new Promise((resolve) => setRealTimeout(resolve));
  }
}

class Timer {
  due = 0;

  /**
   * @param {Clock} clock
   * @param {Function} callback
   * @param {unknown[]} values
   * @param {unknown} delay
   * @param {boolean} repeats
   */
  constructor(clock, callback, values, delay, repeats) {
    this.id = ++clock.lastId;
    this.clock = clock;
    this.callback = callback;
    this.values = values;
    this.delay = Math.max(Number(delay) || 0, repeats ? 1 : 0);
    this.repeats = repeats;
    this.refresh();
  }

  refresh() {
    this.due = this.clock.read() + this.delay;
    this.close().clock.timers.set(this.id, this);
    return this;
  }

  close() {
    this.clock.timers.delete(this.id);
    return this;
  }

  ref() {
    return this;
  }

  unref() {
    return this;
  }

  hasRef() {
    return true;
  }

  [Symbol.toPrimitive]() {
    return this.id;
  }
}

const start = () => ({ now: 0, reading: { at: 0, gain: 0 }, timers: new Map(), results: [] });

export class Clock {
  now = 0;
  /** When the clock was last read, and what it had gained by then. */
  reading = { at: 0, gain: 0 };
  lastId = 0;
  /** Whether it has been read, or a timer has been set, since this was cleared. */
  isUsed = false;
  /** @type {Map<number, Timer>} */
  timers = new Map();
  /** @type {unknown[]} What the timers' functions returned. */
  results = [];
  /** @type {(() => void)[]} */
  #undo = [];
  /** @type {Pick<Clock, "now" | "reading" | "timers" | "results"> | undefined} */
  #other;

  /** @param {boolean} hasRealDate */
  constructor(hasRealDate) {
    /** @type {(repeats: boolean) => (callback: Function, delay: unknown, ...values: unknown[]) => Timer} */
    const setter =
      (repeats) =>
      (callback, delay, ...values) =>
        new Timer(this, callback, values, delay, repeats);
    const clear = (/** @type {unknown} */ timer) => void this.timers.delete(Number(timer));
    /** @type {(delay: number, value: unknown, options?: {signal?: AbortSignal}) => Promise<unknown>} */
    const sleep = (delay, value, { signal } = {}) =>
      new Promise((resolve, reject) => {
        signal?.throwIfAborted();
        const timer = new Timer(this, resolve, [value], delay, false);
        signal?.addEventListener("abort", () => (timer.close(), reject(signal.reason)));
      });
    const setTimeout = Object.assign(setter(false), {
      [Symbol.for("nodejs.util.promisify.custom")]: sleep,
    });
    for (const holder of [globalThis, timers]) {
      this.#replace(holder, {
        setTimeout,
        setInterval: setter(true),
        clearTimeout: clear,
        clearInterval: clear,
      });
    }
    const now = () => EPOCH + Math.floor(this.read());
    const VirtualDate = new Proxy(Date, {
      construct: (real, values, target) =>
        Reflect.construct(real, values.length ? values : [now()], target),
      apply: (real) => new real(now()).toString(),
    });
    if (!hasRealDate) {
      this.#replace(Date, { now });
      this.#replace(globalThis, { Date: VirtualDate });
    }
    this.#replace(promises, { setTimeout: sleep });
    this.#replace(performance, { now: () => UPTIME + this.read() });
    const hrtime = ([seconds, nanoseconds] = [0, 0]) => {
      const passed = this.#microseconds() - seconds * 1e6 - Math.round(nanoseconds / 1000);
      return [Math.floor(passed / 1e6), (passed % 1e6) * 1000];
    };
    this.#replace(process, {
      hrtime: Object.assign(hrtime, { bigint: () => BigInt(this.#microseconds()) * 1000n }),
      uptime: () => this.#microseconds() / 1e6,
    });
    syncBuiltinESMExports();
  }

  /**
   * What the clocks in seconds and nanoseconds show. It gains one at each new time, which is more than floats round away, so
   * `now - then >= 0.2` holds after exactly 200 ms. Timers keep the exact time.
   */
  #microseconds() {
    const { at, gain } = this.reading;
    if (at !== this.now) this.reading = { at: this.now, gain: Math.min(gain + 1, MAX_GAIN) };
    return Math.round(this.read() * 1000) + this.reading.gain;
  }

  /**
   * @param {any} holder
   * @param {object} virtual
   */
  #replace(holder, virtual) {
    const real = Object.fromEntries(Object.keys(virtual).map((name) => [name, holder[name]]));
    this.#undo.push(() => Object.assign(holder, real));
    Object.assign(holder, virtual);
  }

  read() {
    this.isUsed = true;
    return this.now;
  }

  remove() {
    for (const undo of this.#undo) undo();
    syncBuiltinESMExports();
  }

  reset() {
    Object.assign(this, start());
    this.#other = undefined;
  }

  /** Changes between the time of the first object and that of the second. */
  swap() {
    const { now, reading, timers, results } = this;
    Object.assign(this, this.#other ?? start());
    this.#other = { now, reading, timers, results };
  }

  /**
   * Fires the earliest timer, if one is due by then.
   * @param {number} end
   */
  #fireBy(end) {
    /** @type {Timer | undefined} */
    let next;
    for (const timer of this.timers.values()) {
      if (timer.due <= end && (!next || timer.due < next.due)) next = timer;
    }
    if (!next) return false;
    this.now = next.due;
    if (next.repeats) next.refresh();
    else next.close();
    const result = next.callback(...next.values);
    const isText = typeof result === "string" || Array.isArray(result);
    if (isText && !ONLY_ASSIGNS.test(String(next.callback))) this.results.push(result);
    return true;
  }

  /** @param {number} ms */
  async advance(ms) {
    const end = this.now + ms;
    while (this.#fireBy(end)) await settle();
    this.now = end;
  }

  /**
   * Lets as much time pass as the promise needs, up to a limit. Says whether that has settled it.
   * @param {PromiseLike<unknown>} promise
   * @param {number} ms
   */
  async settles(promise, ms) {
    const end = this.now + ms;
    let isSettled = false;
    const note = () => (isSettled = true);
    promise.then(note, note);
    do await settle();
    while (!isSettled && this.#fireBy(end));
    return isSettled;
  }

  /** @param {PromiseLike<unknown>} promise */
  async waitFor(promise) {
    await this.settles(promise, Infinity);
    return promise;
  }
}
