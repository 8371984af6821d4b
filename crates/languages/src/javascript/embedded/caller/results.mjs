// Turns a result into the protocol's data. Two results that a test's strict comparison takes for
// equal give equal data, so keys are sorted.

import { createHash } from "node:crypto";
import { types } from "node:util";

/** @typedef {import("./declared.mjs").Datum} Datum */

const [MAX_LEVELS, MAX_LETTERS] = [4, 400];
export const MAX_PARTS = 60;
const [MAX_DIGEST_LEVELS, MAX_DIGEST_PARTS, LETTERS_IN_PART] = [50, 20_000, 200];
const UNDEFINED = { typed: ["undefined", null] };
const TOO_LARGE = Symbol("too large");
const { getPrototypeOf, keys } = Object;
const { stringify } = JSON;

/** @param {number} value */
export function number(value) {
  if (Object.is(value, -0)) return { real: "-0" };
  const isExact = Number.isInteger(value) ? Number.isSafeInteger(value) : Number.isFinite(value);
  return isExact ? value : { real: String(value) };
}

/** @param {any} value */
export function classOf(value) {
  if (typeof value === "string") return "String";
  const name = getPrototypeOf(value)?.constructor?.name;
  return typeof value === "function" ? "Function" : (typeof name === "string" && name) || "Object";
}

/**
 * What shows all the value of a standard object.
 * @param {any} value
 */
function textOf(value) {
  const prototype = getPrototypeOf(value);
  if (prototype === Date.prototype) return value.toJSON() ?? undefined;
  if (prototype === RegExp.prototype || prototype === URL.prototype) return String(value);
}

/**
 * @template T
 * @param {T[]} items
 */
function sorted(items) {
  const keyed = items.map((item) => /** @type {const} */ ([stringify(item), item]));
  return keyed.sort(([one], [other]) => (one < other ? -1 : 1)).map(([, item]) => item);
}

class Encoder {
  parts = 0;
  maxLevels = MAX_LEVELS;
  maxParts = MAX_PARTS;

  /** @param {string} value */
  text(value) {
    if (value.length > MAX_LETTERS || /\p{Surrogate}/u.test(value)) throw TOO_LARGE;
    return value;
  }

  /**
   * @param {any} value
   * @param {number} level
   * @returns {Datum}
   */
  datum(value, level) {
    if (level > this.maxLevels || ++this.parts > this.maxParts) throw TOO_LARGE;
    switch (typeof value) {
      case "undefined":
        return UNDEFINED;
      case "boolean":
        return value;
      case "number":
        return number(value);
      case "bigint":
        return {
          typed: ["bigint", Number.isSafeInteger(Number(value)) ? Number(value) : `${value}`],
        };
      case "string":
        return this.text(value);
    }
    if (value === null) return null;
    const data = typeof value === "object" ? this.#data(value, level + 1) : undefined;
    return data ?? { object: { class: classOf(value), text: textOf(value) } };
  }

  /**
   * @param {any} value
   * @param {number} level That of its parts.
   */
  #data(value, level) {
    const part = (/** @type {unknown} */ each) => this.datum(each, level);
    switch (getPrototypeOf(value)) {
      case Array.prototype: {
        if (value.length > this.maxParts) throw TOO_LARGE;
        const names = keys(value);
        if (value.length > 0 && names[value.length - 1] !== `${value.length - 1}`) return;
        const items = value.map(part);
        if (names.length === value.length) return items;
        const fields = this.record(value, names.slice(value.length), level);
        const both = { record: Object.entries({ items, fields }) };
        return fields && { typed: ["array with fields", both] };
      }
      case Object.prototype:
        return this.record(value, keys(value), level);
      case null: {
        const record = this.record(value, keys(value), level);
        return record && { typed: ["no prototype", record] };
      }
      case Set.prototype:
        return { set: sorted(Array.from(value, part)) };
      case Map.prototype:
        return { map: sorted(Array.from(value, (/** @type {unknown[]} */ it) => it.map(part))) };
      case Uint8Array.prototype:
      case Buffer.prototype: {
        this.parts += Math.floor(value.length / LETTERS_IN_PART);
        if (value.length > this.maxParts) throw TOO_LARGE;
        const bytes = { bytes: [...value] };
        return Buffer.isBuffer(value) ? { typed: ["Buffer", bytes] } : bytes;
      }
    }
  }

  /**
   * Nothing for an object with behaviour, which is no plain data.
   * @param {any} value
   * @param {string[]} names
   * @param {number} level
   */
  record(value, names, level) {
    if (types.isProxy(value) || Object.getOwnPropertySymbols(value).length > 0) return;
    const fields = [];
    for (const name of names.sort()) {
      const property = Object.getOwnPropertyDescriptor(value, name) ?? {};
      if (!("value" in property) || typeof property.value === "function") return;
      fields.push([name, this.datum(property.value, level)]);
    }
    return { record: fields };
  }
}

/** Gives the datum that a result would be, were the protocol's limits far wider. */
class WideEncoder extends Encoder {
  maxLevels = MAX_DIGEST_LEVELS;
  maxParts = MAX_DIGEST_PARTS;

  /** @param {string} value */
  text(value) {
    this.parts += Math.floor(value.length / LETTERS_IN_PART);
    if (this.parts > this.maxParts) throw TOO_LARGE;
    return value;
  }

  /**
   * A hash must not pass for all of a result that holds an object.
   * @param {any} value
   * @param {number} level
   */
  datum(value, level) {
    const datum = super.datum(value, level);
    if (datum?.object && !datum.object.text) throw TOO_LARGE;
    return datum;
  }
}

/** @param {unknown} value */
function digestOf(value) {
  const datum = ifSmall(() => new WideEncoder().datum(value, 1));
  if (datum !== undefined) return createHash("sha256").update(stringify(datum)).digest("base64");
}

/**
 * @param {() => Datum} encoding
 * @returns {Datum} Undefined if it is too large.
 */
function ifSmall(encoding) {
  try {
    return encoding();
  } catch (error) {
    if (error !== TOO_LARGE) throw error;
  }
}

/** @param {unknown} value */
export function encode(value) {
  const datum = ifSmall(() => new Encoder().datum(value, 1));
  return datum === undefined
    ? { object: { class: classOf(value), digest: digestOf(value) } }
    : datum;
}

/**
 * An array of objects of a class, by their fields, if all of those are public.
 * @param {any[]} objects
 * @param {(owner: string, field: string) => boolean} isPrivate
 */
export function encodeByFields(objects, isPrivate) {
  const encoder = new Encoder();
  const record = (/** @type {any} */ object) => {
    const names = Object(object) === object && !(Symbol.iterator in object) ? keys(object) : [];
    const isOpen = names.length > 0 && !names.some((name) => isPrivate(classOf(object), name));
    return isOpen ? encoder.record(object, names, 3) : undefined;
  };
  const records = ifSmall(() => objects.map(record));
  return records?.every(Boolean) ? { typed: ["objects", records] } : undefined;
}
