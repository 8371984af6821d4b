// Notes how the objects are that all code in a process shares, and puts them back so.
"use strict";

const { syncBuiltinESMExports } = require("node:module");

// Bound now, since a test may patch them.
const { defineProperty, deleteProperty, getOwnPropertyDescriptor, ownKeys } = Reflect;
const { is } = Object;

/** Those that tests patch. To load all of Node's would take longer than many runs. */
const BUILT_IN =
  `assert buffer child_process crypto dns events fs fs/promises http https net os path
  perf_hooks readline stream timers timers/promises tty url util zlib`.split(/\s+/);
/** To run every getter would load modules, and warn of old ones. */
const BEHIND_SETTERS = [
  ["buffer", "INSPECT_MAX_BYTES"],
  ["events", "captureRejections"],
  ["events", "defaultMaxListeners"],
  ["http", "globalAgent"],
  ["process", "title"],
];
/** An emitter's own accounts, which its methods keep. */
const OF_AN_EMITTER = new Set(/** @type {PropertyKey[]} */ (["_events", "_eventsCount"]));

/** @type {(value: unknown) => value is object} */
const isObject = (value) => Object(value) === value;

/** @type {(object: object, key: PropertyKey) => any} No getter runs. */
const valueOf = (object, key) => getOwnPropertyDescriptor(object, key)?.value;

/** The globals and Node's modules, with their classes and the prototypes of those. */
function commonObjects() {
  const modules = BUILT_IN.map((name) => require(`node:${name}`));
  const held = (/** @type {object} */ object) => ownKeys(object).map((key) => valueOf(object, key));
  const classes = modules.flatMap(held).filter((it) => isObject(it) && valueOf(it, "prototype"));
  const globals = held(globalThis).filter((it) => isObject(it) && it !== globalThis);
  const prototypes = [...globals, ...classes].map((it) => valueOf(it, "prototype"));
  const { env, argv, stdout, stderr } = process;
  const ofProcess = [globalThis, process, env, argv, stdout, stderr];
  return new Set([...ofProcess, ...modules, ...globals, ...prototypes].filter(isObject));
}

/** @type {(one: PropertyDescriptor, other?: PropertyDescriptor) => boolean} */
const isAlike = (one, other) =>
  other !== undefined && is(one.value, other.value) && one.get === other.get;

/**
 * @param {Iterable<object>} objects
 * @param {{keepsAdditions?: boolean}} [wishes]
 * @returns {() => boolean} Puts their properties back, and tells whether it could.
 */
function noteProperties(objects, { keepsAdditions = false } = {}) {
  const noted = [...objects].map((object) => {
    const keys = ownKeys(object);
    const about = keys.map((key) => getOwnPropertyDescriptor(object, key) ?? {});
    return { object, keys, about, known: new Set(keys) };
  });
  return () => {
    let [isWhole, hasChanged] = [true, false];
    for (const { object, keys, about, known } of noted) {
      for (const key of keepsAdditions ? [] : ownKeys(object)) {
        // A library fixes a symbol on purpose, to be set up only once, as `fetch` does.
        if (!known.has(key) && !deleteProperty(object, key)) isWhole &&= typeof key === "symbol";
      }
      for (let at = 0; at < keys.length; at++) {
        if (isAlike(about[at], getOwnPropertyDescriptor(object, keys[at]))) continue;
        if (OF_AN_EMITTER.has(keys[at])) continue;
        hasChanged = true;
        if (!defineProperty(object, keys[at], about[at])) isWhole = false;
      }
    }
    if (hasChanged) syncBuiltinESMExports();
    return isWhole;
  };
}

/**
 * As `noteProperties` for the common objects, and for the settings that no property shows.
 * @param {{keepsAdditions?: boolean}} [wishes]
 */
function noteCommonState(wishes) {
  const restore = noteProperties(commonObjects(), wishes);
  const settings = BEHIND_SETTERS.map(([name, key]) => {
    const holder = require(`node:${name}`);
    return { holder, key, value: holder[key] };
  });
  const mask = process.umask(0o022);
  process.umask(mask);
  return () => {
    const isWhole = restore();
    for (const { holder, key, value } of settings) if (holder[key] !== value) holder[key] = value;
    process.umask(mask);
    return isWhole;
  };
}

/** @returns {() => [string | symbol, any][]} Takes off, and gives, the listeners added since. */
function noteListeners() {
  /** @type {import("node:events").EventEmitter} */
  const emitter = process;
  const all = () =>
    emitter
      .eventNames()
      .flatMap((event) => emitter.rawListeners(event).map((listener) => ({ event, listener })));
  const known = new Set(all().map(({ listener }) => listener));
  return () =>
    all()
      .filter(({ listener }) => !known.has(listener))
      .map(({ event, listener }) => {
        emitter.off(event, /** @type {any} */ (listener));
        return [event, listener];
      });
}

module.exports = { noteCommonState, noteListeners, noteProperties };
