// Runs Jest again and again in one process. Jest takes it for a filter of files, and waits for it
// for ever.
//
// Each file of tests gets a sandbox with modules of its own, so only Node's have to be put back.
"use strict";

const isPreloaded = "$sneakpath" in globalThis;

const { existsSync, readFileSync, realpathSync } = require("node:fs");
const { createRequire } = require("node:module");

const run = require("./run.cjs");
const server = require("./server.cjs");
const { noteCommonState, noteListeners } = require("./shared_state.cjs");

/** @param {string} file */
const isWoven = (file) =>
  file.startsWith(`${run.request.folder}/`) &&
  !/\/(node_modules|\.sneakpath)\//.test(file) &&
  existsSync(file) &&
  readFileSync(file, "utf8").includes("function $sneakpathLoad");

async function serve() {
  if (isPreloaded) server.refuse("the mutated code is loaded before the tests are");
  const jest = createRequire(realpathSync(process.argv[1]))("jest-cli");
  const filter = `--filter=${require.resolve("./jest_filter.cjs")}`;
  const own = process.argv.slice(2).map((word) => (word.endsWith(__filename) ? filter : word));
  const takeListeners = noteListeners();
  // Jest loads its own parts as it needs them, and those add what they need.
  const restore = noteCommonState({ keepsAdditions: true });
  for (;;) {
    const { wanted, pattern, mayStopEarly, forcesExit } = run.request;
    const names = pattern ? [`--testNamePattern=${pattern}`] : [];
    // Jest's own `--bail` would end the process.
    for (const files of wanted && mayStopEarly ? wanted.map((file) => [file]) : [wanted]) {
      run.request.wanted = files;
      await jest.run([...own, ...names]);
      if (run.mayStop()) break;
    }
    if (run.notes.hasGlobalSetup || Object.keys(require.cache).some(isWoven))
      server.refuse("the project's code runs outside Jest's sandboxes");
    server.playExit(takeListeners());
    await server.untilIdle(forcesExit || run.mayStop());
    server.lookForStrays();
    server.turn(restore);
  }
}

/** @type {Promise<void> | undefined} Jest asks once for each of its projects. */
let serving;

module.exports = () => (serving ??= serve());
