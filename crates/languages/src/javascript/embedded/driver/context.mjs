// Runs one test of `node:test` with its hooks, and is the `t` that it gets.

import { createRequire } from "node:module";
import timers from "node:timers";

import { Group, declared, isLeftOut, realModule } from "./registry.mjs";

/** @typedef {import("./registry.mjs").Test} Test */

// Bound now, since a test may mock them.
const { setTimeout, clearTimeout } = timers;

export class Context {
  /** @type {unknown[]} */
  #errors = [];
  /** @type {Promise<unknown> | undefined} Subtests run one after another. */
  #subtests;
  /** @type {any} */
  #mock;
  /** @type {AbortController | undefined} */
  #controller;
  /** @type {number | undefined} */
  #planned;
  #assertions = 0;
  #isTodo = false;
  #test;
  #registry;

  /**
   * @param {Test} test
   * @param {import("./registry.mjs").Registry} registry
   */
  constructor(test, registry) {
    this.#test = test;
    this.#registry = registry;
    this.#planned = test.options.plan;
    this.name = test.name;
    this.group = new Group(test.name, test.options);
  }

  /**
   * Runs a test as if it were the only one: within its own `before` and `after`.
   * @param {Test} test
   * @param {import("./registry.mjs").Registry} registry
   * @returns {Promise<unknown[]>} What went wrong.
   */
  static async run(test, registry) {
    const around = new Context(test, registry);
    for (const { hooks } of test.groups)
      if (hooks.before.length) await around.#callAll(hooks.before);
    if (!around.#errors.length) around.#errors.push(...(await new Context(test, registry).#run()));
    for (const { hooks } of test.groups.toReversed())
      if (hooks.after.length) await around.#callAll(hooks.after);
    around.#close();
    return around.#errors;
  }

  async #run() {
    const { groups, body } = this.#test;
    const outer = this.#registry.running;
    for (const { hooks } of groups)
      if (hooks.beforeEach.length) await this.#callAll(hooks.beforeEach);
    this.#registry.running = this;
    if (body && !this.#errors.length) await this.#callAll([body]);
    for (let awaited; awaited !== this.#subtests; ) await (awaited = this.#subtests);
    this.#registry.running = outer;
    if (this.#planned !== undefined && this.#planned !== this.#assertions)
      this.#errors.push(new Error(`planned ${this.#planned} assertions, made ${this.#assertions}`));
    for (const { hooks } of groups.toReversed())
      if (hooks.afterEach.length) await this.#callAll(hooks.afterEach);
    if (this.group.hooks.after.length) await this.#callAll(this.group.hooks.after);
    this.#close();
    return this.#isTodo ? [] : this.#errors;
  }

  #close() {
    this.#mock?.reset();
    this.#controller?.abort();
  }

  /** @param {Function[]} functions */
  async #callAll(functions) {
    try {
      for (const each of functions) {
        const result = each.length < 2 ? each.call(this, this) : this.#withCallback(each);
        if (typeof result?.then === "function") await this.#inTime(result);
      }
    } catch (error) {
      this.#errors.push(error);
    }
  }

  /** @param {Function} body */
  #withCallback(body) {
    return new Promise((resolve, reject) => {
      body.call(this, this, (/** @type {unknown} */ error) => (error ? reject(error) : resolve(0)));
    });
  }

  /** @param {Promise<unknown>} promise */
  #inTime(promise) {
    const { timeout } =
      [...this.#test.groups, this.#test].findLast(({ options }) => options.timeout)?.options ?? {};
    /** @type {NodeJS.Timeout | undefined} */
    let timer;
    return new Promise((resolve, reject) => {
      waiting.push(reject);
      if (Number.isFinite(timeout))
        timer = setTimeout(() => reject(new Error(`timed out after ${timeout} ms`)), timeout);
      promise.then(resolve, reject);
    }).finally(() => clearTimeout(timer));
  }

  /** @param {unknown[]} values */
  test(...values) {
    const test = { ...declared(values), groups: [...this.#test.groups, this.group] };
    this.#assertions += 1;
    if (isLeftOut(test)) return Promise.resolve();
    const run = async () => {
      // From a bare `before()` within the test.
      await this.#callAll(this.group.hooks.before.splice(0));
      this.#errors.push(...(await new Context(test, this.#registry).#run()));
    };
    return (this.#subtests = (this.#subtests ?? Promise.resolve()).then(run));
  }

  /** @returns {string} */
  get fullName() {
    return [...this.#test.groups.slice(1), this].map(({ name }) => name).join(" > ");
  }

  get mock() {
    return (this.#mock ??= new (realModule().mock.constructor)());
  }

  get signal() {
    return (this.#controller ??= new AbortController()).signal;
  }

  get assert() {
    return new Proxy(createRequire(import.meta.url)("node:assert"), {
      get:
        (assert, name) =>
        (/** @type {unknown[]} */ ...values) => {
          this.#assertions += 1;
          return assert[name](...values);
        },
    });
  }

  /** @param {number} count */
  plan(count) {
    this.#planned = count;
  }

  /** @param {Function} hook */
  before(hook) {
    this.#subtests = (this.#subtests ?? Promise.resolve()).then(() => this.#callAll([hook]));
  }

  /** @param {Function} hook */
  after(hook) {
    this.group.hooks.after.push(hook);
  }

  /** @param {Function} hook */
  beforeEach(hook) {
    this.group.hooks.beforeEach.push(hook);
  }

  /** @param {Function} hook */
  afterEach(hook) {
    this.group.hooks.afterEach.push(hook);
  }

  todo() {
    this.#isTodo = true;
  }

  // As in Node, the test goes on, and can still fail.
  skip() {}

  diagnostic() {}

  runOnly() {}
}

/** @type {((error: unknown) => void)[]} Each ends the wait for a test or a hook. */
const waiting = [];

/**
 * Fails whatever is being waited for, and says whether there may have been anything.
 * @param {unknown} [error]
 */
export function interrupt(error) {
  const rejects = waiting.splice(0);
  for (const reject of rejects) reject(error);
  return rejects.length > 0;
}
