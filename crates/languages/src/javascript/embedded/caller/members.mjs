// What can be done with the objects of a class or a shape.

import { EventEmitter } from "node:events";

import { overloads, parameter, undeclared } from "./declared.mjs";
import { isOfPlatform } from "./exports.mjs";

/**
 * @typedef {import("./catalogue.mjs").Callable} Callable
 * @typedef {import("./declared.mjs").Declared} Declared
 * @typedef {import("./declared.mjs").Member} Member
 * @typedef {import("./owners.mjs").Owner} Owner
 */

/** The owner of an array in which a listener collects what an emitter gives it. */
export const EVENTS = "EmittedEvents";

/**
 * Its own, or those of the nearest base that has any.
 * @param {Owner} owner
 * @param {Declared} declared
 */
export function constructorsOf(owner, declared) {
  for (const [maker, name] of lineOf(owner)) {
    const isOwn = (/** @type {Member} */ it) =>
      it.role === "function" &&
      (it.owner ? it.owner === name && it.name === "constructor" : it.name === name);
    const found = declared.members.filter(isOwn);
    if (found.length > 0) return overloads(found, owner.file);
    if (maker.length > 0) return [undeclared(maker)];
  }
  return [undeclared([])];
}

/**
 * @param {Owner} owner
 * @param {Declared} declared
 */
export function membersOf(owner, declared) {
  /** @type {Callable[]} */
  const callables = [];
  /** @type {(form: Callable["form"], name: string, member?: Member) => void} */
  const add = (form, name, member = undeclared([])) =>
    void callables.push({ form, name, owner, member });
  const taken = new Set(["constructor"]);
  const events = new Set();
  for (const [maker, scope] of lineOf(owner)) {
    const properties = Object.getOwnPropertyDescriptors(maker?.prototype ?? {});
    const own = declared.ofObjects(scope);
    for (const event of own.flatMap((each) => each.emits ?? [])) events.add(event);
    for (const name of [...Object.keys(properties), ...own.map((each) => each.name)]) {
      if (taken.has(name)) continue;
      taken.add(name);
      // A `.d.ts` need not repeat what a class overrides.
      const overrides = maker && name in Object(Object.getPrototypeOf(maker.prototype));
      const isImplied = overrides && !own.some((each) => each.name === name && each.is_private);
      if (isImplied ? name.startsWith("_") : declared.isPrivate(scope, name)) continue;
      const { value, get, set } = Object.hasOwn(properties, name) ? properties[name] : {};
      const methods = own.filter((it) => it.name === name && it.role === "function");
      const getter = declared.ofProperty(scope, name, "getter");
      const setter = declared.ofProperty(scope, name, "setter");
      if (typeof value === "function") {
        const all = declared.ofFunction(value, [name, value.name], [scope], owner.file);
        for (const member of all) add("call", name, member);
      } else if (methods.length > 0) {
        for (const member of overloads(methods, owner.file)) add("call", name, member);
      } else if (get || getter) add("read", name, getter);
      if ((set || (setter && !maker)) && !setter?.is_private)
        add("write", name, setter ?? undeclared({ length: 1 }));
    }
  }
  const prototype = owner.find?.().prototype;
  if (prototype?.[Symbol.iterator]) add("spread", "items");
  if (prototype instanceof EventEmitter && events.size > 0) {
    const parameters = [parameter("event", { among: [...events] })];
    add("listen", "on", { ...undeclared([]), parameters, returns: { object: [EVENTS] } });
  }
  return callables;
}

/**
 * The class and its bases, but for those of the platform, each with the name that it is declared by.
 * @param {Owner} owner
 * @returns {[any, string][]}
 */
function lineOf({ find, declaredAs }) {
  /** @type {[any, string][]} */
  const line = [[find?.(), declaredAs]];
  for (let at = find?.().prototype; at && (at = Object.getPrototypeOf(at)); ) {
    const base = at.constructor;
    if (base?.prototype !== at || isOfPlatform(base)) break;
    line.push([base, base.name]);
  }
  return line;
}
