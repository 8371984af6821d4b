// The kinds of object that have methods: classes, and the shapes that factories return.

import { isOfPlatform } from "./exports.mjs";

/**
 * @typedef {object} Owner
 * @property {string} name No other has it.
 * @property {string} declaredAs
 * @property {string} file
 * @property {() => any} [find] Gives the class, which is a new one after each load. A shape has none.
 * @property {string[]} [methods] Those by which the objects of a shape are known.
 */

/** @type {Owner} Of the helpers that take any array or record. */
export const COLLECTION = { name: "[]", declaredAs: "[]", file: "" };

export class Owners {
  /** @type {Owner[]} */
  all = [];
  /** @type {Map<object, Owner>} */
  #byPrototype = new Map();
  #loads = -1;

  /** @param {import("./modules.mjs").Modules} modules */
  constructor(modules) {
    this.modules = modules;
  }

  /** @param {Owner} owner Its name may be taken. */
  add(owner) {
    const { name } = owner;
    for (let number = 2; this.all.some((each) => each.name === owner.name); number++)
      owner.name = name + number;
    this.all.push(owner);
    this.#loads = -1;
    return owner;
  }

  /** @param {object} prototype */
  ofPrototype(prototype) {
    if (this.#loads !== this.modules.loads) {
      const classes = this.all.filter((owner) => owner.find);
      this.#byPrototype = new Map(classes.map((owner) => [owner.find?.().prototype, owner]));
      this.#loads = this.modules.loads;
    }
    return this.#byPrototype.get(prototype);
  }

  /**
   * @param {any} value An object or a function.
   * @param {string | undefined} expected The shape that its maker is declared to give.
   */
  of(value, expected) {
    for (let at = Object.getPrototypeOf(value); at; at = Object.getPrototypeOf(at)) {
      const owner = this.ofPrototype(at);
      if (owner) return owner;
    }
    const has = (/** @type {string} */ name) => typeof (name ? value[name] : value) === "function";
    return this.all.find(({ name, methods }) =>
      name === expected ? methods?.some(has) : methods?.some(Boolean) && methods.every(has),
    );
  }

  /**
   * The names of those that may stand where a type of this name is declared.
   * @param {string} type
   */
  fitting(type) {
    const named = this.all.filter((owner) => owner.declaredAs === type || owner.name === type);
    const bases = named.flatMap((owner) => owner.find?.() ?? []).filter((it) => !isOfPlatform(it));
    const isDerived = (/** @type {Owner} */ owner) =>
      bases.some((base) => owner.find?.().prototype instanceof base);
    return [...new Set([...named, ...this.all.filter(isDerived)])].map(({ name }) => name);
  }
}
