// Turns the model's values into arguments, and results into JSON.

import { inspect } from "node:util";

import { namesIn } from "./declarations.mjs";

/**
 * @typedef {{kind: string, element: string, is_set: boolean, enumeration: [string, string[]] | null}} Shape
 * @typedef {[string, unknown][]} Members The names and values of an enum.
 */

/**
 * What `insert_card`, `insertCard` and `INSERT CARD` share.
 * @param {string} name
 */
export function letters(name) {
  return name.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
}

/**
 * The enum that a declared type names, or else the one of the model's name. A plain object or a
 * class with static fields serves as one too.
 * @param {import("./program.mjs").Program} program
 * @param {string} type
 * @param {string | undefined} modelsName
 * @returns {Members}
 */
export function enumOf(program, type, modelsName) {
  const names = namesIn(type);
  if (names.includes("string")) return [];
  const declared = program.variable((name) => names.includes(name));
  const found =
    typeof declared === "object" || modelsName
      ? (declared ?? program.variable((name) => letters(name) === letters(modelsName ?? "")))
      : undefined;
  const members = Object(found) === found && !Array.isArray(found) ? Object.entries(found) : [];
  // TypeScript also maps each number back to its name.
  return members.filter(([name]) => Number.isNaN(Number(name)));
}

/**
 * What the parameter expects in place of a value in JSON.
 * @param {any} value
 * @param {Shape} shape
 * @param {string} type
 * @param {Members} members
 * @param {any} owner The class under test.
 */
export function argument(value, shape, type, members, owner) {
  if (typeof value === "number" && !type.includes("bigint")) return value;
  const names = namesIn(type);
  const item = (/** @type {any} */ each) => {
    if (typeof each === "number" && names.includes("bigint")) return BigInt(each);
    if (typeof each !== "string") return each;
    const isMeant = (/** @type {unknown} */ name) =>
      typeof name === "string" && letters(name) === letters(each);
    const member =
      members.find(([name]) => isMeant(name)) ?? members.find(([, own]) => isMeant(own));
    return member ? member[1] : each;
  };
  if (!Array.isArray(value)) return item(value);
  const items = value.map(item);
  if (names.includes(owner.name)) return new owner(items);
  const wantsSet = names.some((name) => /^(Readonly)?Set$/.test(name));
  return wantsSet || (shape.is_set && !names.some((name) => name.endsWith("Array")))
    ? new Set(items)
    : items;
}

/**
 * A Map stands for its keys.
 * @param {any} result
 * @returns {unknown[] | undefined}
 */
export function itemsOf(result) {
  if (result instanceof Map) return [...result.keys()];
  return typeof result === "object" && result?.[Symbol.iterator] ? [...result] : undefined;
}

/**
 * What a method's result or a state stands for.
 * @param {any} result
 * @param {Members} members
 * @returns {string[]}
 */
export function texts(result, members) {
  if (result == null || result === "") return [];
  if (typeof result === "string") return [result];
  if (Buffer.isBuffer(result)) return texts(result.toString(), members);
  const member = members.find(([, value]) => value === result);
  if (member) return [member[0]];
  if (typeof result === "symbol") return texts(result.description, members);
  const items = itemsOf(result)?.flatMap((item) => texts(item, members));
  if (items) return result instanceof Set ? items.sort() : items;
  const isNameless = !result.toString || result.toString === Object.prototype.toString;
  return [isNameless ? inspect(result, { breakLength: Infinity, depth: 1 }) : String(result)];
}

/**
 * A result or an observed value, as JSON can carry it.
 * @param {any} result
 * @param {Shape} shape
 * @param {Members} members
 * @returns {unknown}
 */
export function plain(result, shape, members) {
  const name = shape.enumeration && members.find(([, value]) => value === result)?.[0];
  if (name && shape.enumeration?.[1].some((own) => letters(own) === letters(name))) return name;
  if (["boolean", "string", "bigint"].includes(typeof result) || Number.isFinite(result))
    return result;
  if (typeof result === "symbol" && shape.enumeration) return result.description;
  if (Object(result) !== result) return { foreign: String(result) };
  // Libraries for decimals and big numbers agree on this name.
  if (typeof result.toNumber === "function") return plain(result.toNumber(), shape, members);
  const items = result instanceof String ? undefined : itemsOf(result);
  if (items) return items.map((item) => plain(item, shape, members));
  const text = texts(result, members).join("");
  // An instance that a class holds in a static field is a member of that enum.
  if (shape.enumeration && Object.values(result.constructor ?? {}).includes(result)) return text;
  // Such as a URL.
  const hasText = result.toString && result.toString !== Object.prototype.toString;
  const isOther = [Number, Boolean, BigInt, Function].some((kind) => result instanceof kind);
  if (shape.element === "text" && hasText && !isOther) return text;
  return { foreign: `${text} (an object of the class ${result.constructor?.name ?? "Object"})` };
}
