// Makes the arguments of a call. The printer must write just the same values.

import { Misfit } from "./guards.mjs";
import { valueAt } from "./modules.mjs";

/**
 * @typedef {import("./declared.mjs").Datum} Datum
 * @typedef {{earlier: unknown[], named: Map<string, import("./modules.mjs").Place>}} Context
 */

/** @param {Datum} datum */
export function isOmitted(datum) {
  return datum?.omitted !== undefined;
}

/**
 * @param {Datum} datum
 * @param {import("./declared.mjs").Traits} traits
 * @param {Context} context
 * @returns {any}
 */
export function make(datum, traits, context) {
  if (typeof datum === "number" || typeof datum === "bigint")
    return traits.has_bigints && Number.isInteger(Number(datum)) ? BigInt(datum) : Number(datum);
  if (typeof datum !== "object" || datum === null) return datum;
  const part = (/** @type {Datum} */ each) => make(each, traits, context);
  if (Array.isArray(datum)) return datum.map(part);
  const [[kind, inner]] = Object.entries(datum);
  switch (kind) {
    case "omitted":
    case "void":
      return undefined;
    case "earlier":
      return context.earlier[inner];
    case "real":
      return Number(inner.replace("inf", "Infinity"));
    case "tuple":
      return inner.map(part);
    case "set":
      return new Set(inner.map(part));
    case "map":
      return isObject(inner, traits)
        ? Object.fromEntries(inner.map(part))
        : new Map(inner.map(part));
    case "record":
      return Object.fromEntries(
        inner.filter((/** @type {any} */ it) => !isOmitted(it[1])).map(part),
      );
    case "bytes":
      return traits.has_buffers ? Buffer.from(inner) : new Uint8Array(inner);
    case "member":
      return memberOf(inner, context);
    case "callback":
      return callback(inner, traits, part);
    case "typed":
      if (inner[0] === "undefined") return undefined;
      if (inner[0] === "bigint") return BigInt(inner[1]);
  }
  throw new Misfit(`no argument is made of a \`${kind}\``);
}

/**
 * Whether a map goes as a plain object, as is usual in JavaScript.
 * @param {[Datum, Datum][]} entries
 * @param {import("./declared.mjs").Traits} traits
 */
function isObject(entries, traits) {
  const isKey = (/** @type {Datum} */ key) => typeof key === "string" || Number.isInteger(key);
  return !traits.has_maps && entries.every(([key]) => isKey(key));
}

/**
 * @param {[string, string]} member
 * @param {Context} context
 */
function memberOf([enumeration, name], { named }) {
  const place = named.get(enumeration);
  if (!place) throw new Misfit(`\`${enumeration}\` is not exported`);
  return valueAt(place)[name];
}

/**
 * @param {Datum} kind
 * @param {import("./declared.mjs").Traits} traits
 * @param {(datum: Datum) => unknown} part
 */
function callback(kind, traits, part) {
  /** @type {(value?: unknown) => unknown} */
  let plain = () => part(kind.gives);
  if (kind === "echoes") plain = (value) => value;
  if (kind === "throws") {
    plain = () => {
      throw new Error("failed");
    };
  }
  return traits.has_async_callbacks ? async (/** @type {unknown} */ it) => plain(it) : plain;
}
