// Tells whether a test changed the state of modules, far quicker than running them again.

import { IDENTIFIER } from "./sources.mjs";

/** @typedef {import("./program.mjs").Scope} Scope */

const MAX_OBJECTS = 2000;
const TRANSPARENT = [
  null,
  Object.prototype,
  Array.prototype,
  Map.prototype,
  Set.prototype,
  RegExp.prototype,
];
const NO_VARIABLES = new Set(["arguments", "this", "require", "module", "await", "yield"]);

/**
 * Every word of the source that is a variable at its top level.
 * @param {Scope} scope
 */
function variablesOf({ source, evaluate }) {
  return [...new Set(source.code.match(IDENTIFIER))].filter((name) => {
    try {
      const value = NO_VARIABLES.has(name) ? undefined : evaluate(`({ ${name} })`);
      return (
        value && !(name in globalThis && Object.is(value[name], Reflect.get(globalThis, name)))
      );
    } catch {
      return false;
    }
  });
}

/**
 * All that the object holds in the open.
 * @param {any} object
 */
function partsOf(object) {
  const parts = object instanceof Map || object instanceof Set ? [...object.entries()].flat() : [];
  for (const key of Reflect.ownKeys(object)) {
    parts.push(key, Reflect.getOwnPropertyDescriptor(object, key)?.value);
  }
  return parts;
}

export class Snapshot {
  /** @type {{read: () => unknown[], copy: unknown[]}[]} */
  #watches = [];

  /**
   * @param {Scope[]} scopes
   * @param {Set<unknown>} foreign
   * @param {boolean} isComplete Whether these are all the scopes.
   */
  constructor(scopes, foreign, isComplete) {
    const variables = scopes.map((scope) => (scope.source.variables ??= variablesOf(scope)));
    const code = scopes.map(({ source }) => source.code);
    this.isComplete =
      isComplete && !code.some((text) => /\bstatic\s+(accessor\s+#?|#)[\w$]+\s*[=;\n]/.test(text));
    /** @type {Set<any>} It grows as it is walked. */
    const reached = new Set();
    const watch = (/** @type {() => unknown[]} */ read) => {
      const copy = read();
      this.#watches.push({ read, copy });
      for (const part of copy) if (Object(part) === part && !foreign.has(part)) reached.add(part);
    };
    scopes.forEach(({ evaluate }, index) => watch(evaluate(`() => [${variables[index]}]`)));
    for (const value of reached) {
      this.isComplete &&= reached.size < MAX_OBJECTS && hidesNothing(value, code);
      if (!this.isComplete) break;
      if (typeof value === "function") watch(() => staticsOf(value));
      else watch(() => partsOf(value));
    }
  }

  holds() {
    return this.isComplete && !this.seesChange();
  }

  seesChange() {
    return this.#watches.some(({ read, copy }) => {
      const now = read();
      return now.length !== copy.length || now.some((part, at) => !Object.is(part, copy[at]));
    });
  }
}

/**
 * A class's static fields. Its methods are not enumerable.
 * @param {Function} owner
 */
function staticsOf(owner) {
  return Object.entries(owner).flat();
}

/**
 * An instance may have private fields, and a function that a call made may have a closure. One
 * that starts a line, or is assigned at the start of one, is taken to be at the top level.
 * @param {any} value
 * @param {string[]} code
 */
function hidesNothing(value, code) {
  if (typeof value !== "function") {
    const isAccessor = (/** @type {PropertyDescriptor} */ each) => each.get !== undefined;
    return (
      TRANSPARENT.includes(Object.getPrototypeOf(value)) &&
      !Object.values(Object.getOwnPropertyDescriptors(value)).some(isAccessor)
    );
  }
  const own = Function.prototype.toString.call(value);
  return code.some((text) => {
    const at = text.indexOf(own);
    const before = text.slice(text.lastIndexOf("\n", at) + 1, at);
    return at >= 0 && /^(export (default )?)?(((const|let|var) )?[\w$.]+ = )?$/.test(before);
  });
}
