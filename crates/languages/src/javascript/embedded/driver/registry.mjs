// Stands in for `node:test`: collects one file's tests, so that each can run any number of times.

import { createRequire } from "node:module";

/**
 * @typedef {"before" | "after" | "beforeEach" | "afterEach"} When
 * @typedef {{name: string, options: Record<string, any>, body?: Function}} Declared
 * @typedef {Declared & {groups: Group[]}} Test
 */

/** @type {When[]} */
export const HOOKS = ["before", "after", "beforeEach", "afterEach"];

/** Loaded only when needed, since it is slow to load. */
export const realModule = () => createRequire(import.meta.url)("node:test");

/** A file, a suite, or a test with subtests. */
export class Group {
  /** @type {Record<When, Function[]>} */
  hooks = { before: [], after: [], beforeEach: [], afterEach: [] };
  /** @type {(Test | Group)[]} */
  members = [];

  /**
   * @param {string} name
   * @param {Record<string, any>} options
   */
  constructor(name, options) {
    this.name = name;
    this.options = options;
  }

  /** @returns {Test[]} */
  tests() {
    return this.members.flatMap((member) => (member instanceof Group ? member.tests() : [member]));
  }
}

/**
 * Each of the name, the options and the function may be left out.
 * @param {any[]} values
 * @returns {Declared}
 */
export function declared(values) {
  const [name, options, body] = ["string", "object", "function"].map((type) =>
    values.find((value) => typeof value === type),
  );
  return { name: name || body?.name || "<anonymous>", options: options ?? {}, body };
}

/** A failure of a `todo` test is none, so it judges nothing. */
export const isLeftOut = (/** @type {Declared} */ { options }) =>
  Boolean(options.skip || options.todo);

export class Registry {
  /** @type {import("./context.mjs").Context | undefined} The test that runs, for `test()` within it. */
  running;
  /** @type {Group[]} From the file inwards. */
  #groups;
  /** @type {{groups: Group[], body: Function}[]} */
  #suites = [];

  /** @param {string} file */
  constructor(file) {
    this.root = new Group(file, {});
    this.#groups = [this.root];
  }

  /** What `node:test` exports. */
  exports() {
    const test = withVariants((each) => this.#test(each));
    const describe = withVariants((each) => this.#suite(each));
    const mock = new Proxy(
      {},
      {
        get(_, name) {
          const value = realModule().mock[name];
          return typeof value === "function" ? value.bind(realModule().mock) : value;
        },
      },
    );
    const hooks = HOOKS.map((when) => [
      when,
      (/** @type {Function} */ hook) =>
        void (this.running?.group ?? this.#innermost()).hooks[when].push(hook),
    ]);
    const named = { test, it: test, describe, suite: describe, mock };
    return Object.assign(test, named, Object.fromEntries(hooks));
  }

  #innermost() {
    return this.#groups[this.#groups.length - 1];
  }

  /** @param {Declared} test */
  #test(test) {
    if (this.running) return this.running.test(test.name, test.options, test.body);
    if (test.body && !isLeftOut(test))
      this.#innermost().members.push({ ...test, groups: this.#groups });
    return Promise.resolve();
  }

  /** @param {Declared} suite */
  #suite(suite) {
    const { name, options, body } = suite;
    if (!body || isLeftOut(suite)) return Promise.resolve();
    if (this.running) return this.running.test(name, options, body);
    const [outer, group] = [this.#groups, new Group(name, options)];
    this.#innermost().members.push(group);
    this.#groups = [...outer, group];
    try {
      // One at a time, or what they declare after an `await` would land in the wrong suite.
      if (body.constructor.name === "AsyncFunction")
        this.#suites.push({ groups: this.#groups, body });
      else body.call({ name }, { name });
    } finally {
      this.#groups = outer;
    }
    return Promise.resolve();
  }

  /** Runs the bodies of async suites, once the file has loaded. */
  async finish() {
    for (const { groups, body } of this.#suites) {
      this.#groups = groups;
      await body({ name: this.#innermost().name });
    }
    return this.root.tests();
  }
}

/**
 * As in Node without `--test-only`, `only` means nothing.
 * @param {(each: Declared) => unknown} declare
 */
function withVariants(declare) {
  const plain = (/** @type {unknown[]} */ ...values) => declare(declared(values));
  const leaveOut = () => Promise.resolve();
  return Object.assign(plain, { only: plain, skip: leaveOut, todo: leaveOut });
}
