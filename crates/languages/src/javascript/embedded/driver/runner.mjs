// Runs a user's `node:test` tests, one at a time and as often as asked, for mutation.

import fs from "node:fs";
import { basename, dirname, join, relative } from "node:path";

import { decode, lines, send } from "./channel.mjs";
import { settle } from "./clock.mjs";
import { Context, interrupt } from "./context.mjs";
import { describe } from "./errors.mjs";
import { Program } from "./program.mjs";
import { Registry } from "./registry.mjs";
import { runtimeAbove } from "./runtime.mjs";

const CODE = /(?<!\.d)\.[cm]?[jt]s$/;
const TEST_NAME = /^test[-.]|[-._]test\.\w+$/;
const LONGEST_REASON = 2000;
// Bound now, since a test may patch it.
const { exit } = process;

const [root, place] = process.argv.splice(2);
const runtime = runtimeAbove(root);
/** @type {Program["sources"]} */
const sources = new Map();
/** @type {unknown[]} What was thrown where no test could catch it. */
const strays = [];

/** As under `node --test`, each file has its own instances of the user's modules. */
class TestFile {
  /** @type {Map<string, import("./registry.mjs").Test>} */
  tests = new Map();
  #isUsed = false;
  #isStale = false;
  /** @type {import("./snapshot.mjs").Snapshot | undefined} */
  #imports;

  /** @param {string} path */
  constructor(path) {
    this.name = relative(root, path);
    this.registry = new Registry(this.name);
    this.program = new Program(path, { sources, takesSnapshots: false });
  }

  async load() {
    this.registry = new Registry(this.name);
    this.program.standIns.set("node:test", this.registry.exports());
    this.tests.clear();
    await this.program.load();
    for (const test of await this.registry.finish()) {
      const full = [...test.groups, test].map(({ name }) => name).join(" > ");
      let name = full;
      for (let count = 2; this.tests.has(name); count++) name = `${full} (${count})`;
      this.tests.set(name, test);
    }
    this.#isUsed = this.#isStale = false;
    if (runtime?.isBaseline()) this.#imports = this.program.snapshotOfImports();
  }

  hasChanged() {
    return this.#imports?.holds() === false;
  }

  /** It loads afresh only if one of its tests is asked for. */
  renew() {
    this.#isStale = this.#isUsed;
  }

  /**
   * @param {string} name
   * @returns {Promise<unknown[]>} What went wrong.
   */
  async run(name) {
    if (this.#isStale) await this.load();
    const test = this.tests.get(name);
    this.#isUsed = true;
    if (!test) return [new Error("the file no longer declares this test")];
    const errors = await Context.run(test, this.registry);
    if (this.program.isAsync) await settle();
    errors.push(...strays.splice(0));
    interrupt();
    return errors;
  }
}

/**
 * @param {string} folder
 * @returns {string[]}
 */
function testFilesIn(folder) {
  return fs
    .readdirSync(folder)
    .sort()
    .filter((name) => name !== "node_modules" && !name.startsWith("."))
    .flatMap((name) => {
      const path = join(folder, name);
      if (fs.lstatSync(path).isDirectory()) return testFilesIn(path);
      const isTest = () => TEST_NAME.test(name) || fs.readFileSync(path).includes("node:test");
      return CODE.test(name) && isTest() ? [path] : [];
    });
}

/** @type {Map<string, TestFile>} By the names of their tests. */
const files = new Map();
const allFiles = () => [...new Set(files.values())];

async function list() {
  if (!fs.existsSync(place)) return { error: `there is no ${relative(root, place)}` };
  for (const path of fs.statSync(place).isDirectory() ? testFilesIn(place) : [place]) {
    const file = new TestFile(path);
    try {
      await file.load();
    } catch (error) {
      return { error: `${file.name}: ${error instanceof Error ? error.message : error}` };
    }
    for (const name of file.tests.keys()) files.set(name, file);
  }
  if (files.size > 0) return { tests: [...files.keys()] };
  const name = join(basename(dirname(place)), basename(place));
  return { error: `${name} has no tests of node:test; for another framework, use --test-command` };
}

/** @param {string} name */
async function verdictOn(name) {
  runtime?.next();
  const file = files.get(name);
  if (!file) return { error: "there is no such test" };
  const errors = await file.run(name).catch((error) => [error]);
  // The test may have caught the runtime's error.
  if (runtime?.hasOverrun()) return { error: "it runs far too long" };
  if (errors.length === 0) return {};
  // Under a mutant, nobody reads the reason.
  const isRead = !runtime || runtime.isBaseline();
  const why = isRead ? describe(errors[0], sources).slice(0, LONGEST_REASON) : "it failed";
  return Object(errors[0]).code === "ERR_ASSERTION" ? { failure: why } : { error: why };
}

const stray = (/** @type {unknown} */ error) => {
  strays.push(error);
  interrupt(error);
};
process.on("uncaughtException", stray).on("unhandledRejection", stray);
process.on("beforeExit", () => {
  // The turn of the loop keeps the process alive for the tests that follow.
  if (interrupt(new Error("the test waits for something that can no longer happen"))) settle();
});

for (const line of lines()) {
  const request = decode(line);
  if (request.op === "list") send(await list());
  else if (request.op === "run") for (const name of request.tests) send(await verdictOn(name));
  else if (request.op === "changed") send({ changed: allFiles().some((it) => it.hasChanged()) });
  else {
    if (request.op === "renew") for (const file of allFiles()) file.renew();
    else runtime?.next();
    send({});
  }
}
exit(0);
