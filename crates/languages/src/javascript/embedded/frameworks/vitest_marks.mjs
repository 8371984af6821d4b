// Marks each test of Vitest in the trace. It is the first of the project's set-up files.

import { createRequire } from "node:module";

// @ts-ignore The project has it.
import { afterAll, beforeEach } from "vitest";

/** The reporter fills in its path, as it copies this file into the project. */
const shared = "SHARED";
/** @type {typeof import("./run.cjs")} */
const run = createRequire(shared)(shared);

if (run.request.isWarm) {
  /** @type {typeof import("./server.cjs")} */
  const server = createRequire(shared)("./server.cjs");
  afterAll(() => server.lookForStrays());
}

beforeEach((/** @type {any} */ { task }) => {
  const titles = [];
  // Older versions have a suite with no name, or the file itself, around the others.
  for (let part = task; part && !part.filepath; part = part.suite) {
    if (part.name || part.suite || part === task) titles.unshift(part.name);
  }
  run.beginTest(task.file.filepath, titles);
  return run.endTest;
});
