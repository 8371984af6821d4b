// Has one Vitest run tests again and again. Each file of tests gets a new worker, and only what Vite
// has compiled stays.
"use strict";

const { statSync } = require("node:fs");
const { basename } = require("node:path");

const run = require("./run.cjs");
const server = require("./server.cjs");

/** @param {any} config Gives what its runs would share, or how they would differ. */
function obstacleIn({ browser, changed, globalSetup, isolate, pool, poolOptions, related, shard }) {
  if (isolate === false || poolOptions?.[pool]?.isolate === false) return "isolation is off";
  if (browser?.enabled || !["forks", "threads"].includes(pool)) return "its pool keeps its workers";
  if (globalSetup?.length > 0) return "a global set-up would run only once";
  return changed || related || shard ? "it chooses among its files" : undefined;
}

/**
 * Whether Vite has compiled a file that a test has written, and which the next may write otherwise.
 * @param {any} project
 * @param {number} start
 */
function holdsWrittenFile(project, start) {
  const vite = project.vite ?? project.server;
  const graphs = Object.values(vite.environments ?? [vite]).map((it) => it.moduleGraph);
  const files = graphs.flatMap((graph) => [...graph.fileToModulesMap.keys()]);
  const places = [run.request.folder, run.request.temporary];
  return files.some((file) => {
    if (basename(file).startsWith(".sneakpath") || file.includes("/node_modules/")) return false;
    if (!places.some((place) => file.startsWith(`${place}/`))) return false;
    return (statSync(file, { throwIfNoEntry: false })?.ctimeMs ?? Infinity) > start;
  });
}

/**
 * It never returns.
 * @param {any} vitest
 * @param {() => void} prepare Sets it up for the present request.
 */
async function serve(vitest, prepare) {
  const [start, projects] = [Date.now(), /** @type {any[]} */ (vitest.projects)];
  const obstacle = [vitest, ...projects].map(({ config }) => obstacleIn(config)).find(Boolean);
  if (obstacle) server.refuse(obstacle);
  // Vitest has chosen a folder for its own files by now, and that one is not emptied between runs.
  process.env.TMPDIR = run.request.temporary;
  // The last option is ours, and takes no value.
  const filters = process.argv.slice(process.argv.findLastIndex((it) => it.startsWith("-")) + 1);
  // Before version 3, these have other names, and a file is a pair.
  const find = vitest.globTestSpecifications ?? vitest.globTestFiles;
  const runFiles = vitest.runTestSpecifications ?? vitest.runFiles;
  /** @type {any[]} */
  const all = await find.call(vitest, filters);
  for (;;) {
    prepare();
    const files = all.filter((file) => run.isWanted(file.moduleId ?? file[1]));
    await runFiles.call(vitest, files, true);
    const hasErrors = vitest.state.getUnhandledErrors().length > 0;
    if (hasErrors && !vitest.config.dangerouslyIgnoreUnhandledErrors) process.exitCode = 1;
    server.turn(() => !projects.some((project) => holdsWrittenFile(project, start)));
  }
}

module.exports = { serve };
