// Finds what a module exports, and says how a test imports that.

import { EventEmitter } from "node:events";
import { basename, dirname } from "node:path";
import * as streams from "node:stream";

import { isClass } from "../driver/classes.mjs";
import { propertiesOf } from "../driver/members.mjs";
import { below, valueAt } from "./modules.mjs";

/**
 * @typedef {import("./modules.mjs").Module} Module
 * @typedef {import("./modules.mjs").Place} Place
 * @typedef {{name: string, value: any, place: Place, holder: any}} Export
 */

/** Objects within objects are searched for functions down to so many names. */
const LONGEST_PATH = 3;

/**
 * All that is public, with the members of exported objects and functions. It runs no getter,
 * but those by which a module exports.
 * @param {Module} module
 * @returns {Export[]}
 */
export function exportsOf(module) {
  const top = { module, path: [] };
  const names = Object.keys(module.exported).filter((name) => !name.startsWith("_"));
  // What has a name of its own is imported by that.
  names.sort((one, other) => Number(one === "default") - Number(other === "default"));
  /** @type {Export[]} It grows as it is walked. */
  const found = names.map((name) => {
    const value = module.exported[name];
    const own = name === "default" ? nameOfDefault(module) : name;
    return { name: own, value, place: below(top, name), holder: undefined };
  });
  const searched = new Set();
  for (const { value, place } of found) {
    if (!holdsExports(value) || place.path.length >= LONGEST_PATH || searched.has(value)) continue;
    searched.add(value);
    const isWhole = module.isCommonJs && place.path.length === 1;
    const base = platformBaseOf(value);
    for (const [name, property] of propertiesOf(value)) {
      if (name in base && !Object.hasOwn(value, name)) continue;
      const isWanted = isWhole || Object(property.value) === property.value;
      if (name.startsWith("_") || !isWanted || !("value" in property)) continue;
      found.push({ name, value: property.value, place: below(place, name), holder: value });
    }
  }
  return found;
}

/**
 * Not arrays, maps and the like, whose methods are the language's.
 * @param {unknown} value
 */
function holdsExports(value) {
  if (typeof value === "function") return true;
  if (Object(value) !== value) return false;
  const maker = Object.getPrototypeOf(value)?.constructor;
  return !maker || maker === Object || !isOfPlatform(maker);
}

/**
 * Whether it is the language's or Node's.
 * @param {Function} value
 */
export function isOfPlatform(value) {
  const homes = [globalThis, streams, { EventEmitter }];
  return homes.some((home) => Reflect.get(home, value.name) === value);
}

/**
 * What an object or a class inherits from the platform.
 * @param {any} value
 * @returns {object}
 */
function platformBaseOf(value) {
  const base = Object.getPrototypeOf(value);
  if (!base) return {};
  const maker = typeof base === "function" && base.prototype ? base : base.constructor;
  return typeof maker === "function" && isOfPlatform(maker) ? base : platformBaseOf(base);
}

/**
 * Its own, or else one after the module, as in `rangeParser`.
 * @param {Module} module
 */
function nameOfDefault({ exported, specifier, file }) {
  const value = exported.default;
  const own = typeof value === "function" ? value.name : "";
  if (/^[\w$]{2,}$/.test(own) && !["default", "exports"].includes(own)) return own;
  const stem = file ? basename(specifier).replace(/\..*/, "") : basename(specifier);
  const folder = basename(dirname(specifier));
  const words = stem !== "index" ? stem : /^(\.|src|lib)$/.test(folder) ? "subject" : folder;
  const name = words.replace(/^[^a-z]+|[^a-z\d]+(.?)/gi, (_, next = "") => next.toUpperCase());
  const first = isClass(value) ? name.charAt(0).toUpperCase() : name.charAt(0).toLowerCase();
  return name ? first + name.slice(1) : "subject";
}

/**
 * For the printer. An `export` that is empty stands for all of a CommonJS module.
 * @param {Place} place
 */
export function importOf({ module, path }) {
  const { specifier, file, isCommonJs } = module;
  const isTakenApart = isCommonJs && path.length > 1 && canTakeApart(module);
  const [name, ...rest] = isTakenApart ? path.slice(1) : path;
  return {
    module: specifier,
    is_library: !file,
    is_commonjs: isCommonJs,
    export: isCommonJs && !isTakenApart ? "" : name,
    name: name === "default" ? nameOfDefault(module) : name,
    whole: nameOfDefault(module),
    path: rest,
  };
}

/**
 * Whether its functions work without it.
 * @param {Module} module
 */
function canTakeApart(module) {
  const whole = valueAt({ module, path: ["default"] });
  const needsIt = (/** @type {PropertyDescriptor} */ { value }) =>
    typeof value === "function" && !isClass(value) && /\bthis\b/.test(String(value));
  return whole.constructor === Object && ![...propertiesOf(whole).values()].some(needsIt);
}
