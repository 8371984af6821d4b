// Shows all that an object holds, to guide the search. It runs none of the code.

import { types } from "node:util";
import v8 from "node:v8";

import { number } from "./results.mjs";

/** @typedef {import("./declared.mjs").Datum} Datum */

const [MAX_LEVELS, MAX_ITEMS, MAX_PARTS, MAX_LETTERS] = [5, 16, 150, 60];

/** @type {Function | undefined} */
let reader;

/**
 * V8's way for debuggers. It throws where V8 has none. The flag slows the loading of Node's own
 * modules, so it is set late.
 * @param {object} object
 * @param {string} name
 */
function readPrivate(object, name) {
  if (!reader) v8.setFlagsFromString("--allow-natives-syntax");
  reader ??= Function("object", "name", "return %GetPrivateMember(object, name)");
  return reader(object, name);
}

/** @type {WeakMap<object, string[]>} By the prototype. */
const privateFields = new WeakMap();

/** @param {object} object */
function privateFieldsOf(object) {
  const prototype = Object.getPrototypeOf(object);
  if (!prototype) return [];
  let names = privateFields.get(prototype);
  if (names) return names;
  let text = "";
  for (let at = prototype; at; at = Object.getPrototypeOf(at)) text += String(at.constructor);
  const isField = (/** @type {string} */ name) => {
    try {
      return !text.includes(`get ${name}(`) && typeof readPrivate(object, name) !== "function";
    } catch {
      return false;
    }
  };
  names = [...new Set(text.match(/#[\w$]+/g))].filter(isField);
  privateFields.set(prototype, names);
  return names;
}

/**
 * Null for an object of closures, whose variables cannot be seen.
 * @param {any} start
 * @returns {Datum}
 */
export function inspect(start) {
  const seen = new Set();
  let parts = 0;
  /** @type {(value: any, level: number) => Datum} */
  const look = (value, level) => {
    parts += 1;
    if (typeof value === "number" || typeof value === "bigint") return number(Number(value));
    if (typeof value === "string") return value.slice(0, MAX_LETTERS);
    if (typeof value === "boolean") return value;
    if (typeof value !== "object" || value === null || types.isProxy(value)) return null;
    if (level > MAX_LEVELS || parts > MAX_PARTS || seen.has(value)) return null;
    seen.add(value);
    const part = (/** @type {unknown} */ each) => look(each, level + 1);
    if (types.isDate(value)) return number(value.getTime());
    if (types.isSet(value)) return { set: first(Set.prototype.values.call(value)).map(part) };
    if (types.isMap(value))
      return { map: first(Map.prototype.entries.call(value)).map((entry) => entry.map(part)) };
    if (Array.isArray(value) || types.isTypedArray(value))
      return Array.from({ length: Math.min(value.length, MAX_ITEMS) }, (_, at) => part(value[at]));
    const fields = [];
    for (const name of Object.keys(value)) {
      const own = Object.getOwnPropertyDescriptor(value, name) ?? {};
      if ("value" in own && typeof own.value !== "function") fields.push([name, part(own.value)]);
    }
    for (const name of privateFieldsOf(value)) fields.push([name, part(readPrivate(value, name))]);
    return fields.length === 0 && level === 1 ? null : { record: fields };
  };
  return look(start, 1);
}

/** @param {Iterable<any>} items */
function first(items) {
  const some = [];
  for (const item of items) if (some.push(item) === MAX_ITEMS) break;
  return some;
}
