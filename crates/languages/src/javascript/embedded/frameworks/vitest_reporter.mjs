// A reporter for Vitest. In a woven copy it adds the file that marks each test in the trace.

import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const require = createRequire(import.meta.url);
/** @type {typeof import("./run.cjs")} */
const run = require("./run.cjs");

/** A seed above this is the time, which Vitest takes when the project names none. */
const LARGEST_CHOSEN_SEED = 1e12;

/**
 * @param {any} file
 * @param {any} task A test, a suite or that file.
 * @param {string[]} titles
 */
function report(file, task, titles) {
  const { state, errors } = task.result ?? {};
  const fault = state === "fail" ? run.faultOf(errors?.[0]) : undefined;
  for (const inner of task.tasks ?? []) report(file, inner, [...titles, inner.name]);
  if (file.meta?.typecheck) {
    if (fault && errors?.length) run.reportFile(file.filepath, { ...fault, kind: "refusal" });
  } else if (task.tasks) {
    if (fault && errors?.length) run.reportFile(file.filepath, fault);
  } else if (fault || state === "pass") {
    run.reportTest(file.filepath, titles, fault);
  }
}

/**
 * Vitest has the compiler keep its notes among the installed libraries, where a mutant may not write.
 * @param {{checker: string}} typecheck
 * @param {number} project
 */
function moveCompilersNotes(typecheck, project) {
  if (!["tsc", "vue-tsc"].includes(typecheck.checker)) return;
  const file = join(run.cache, `checker-${project}`);
  const line = `exec ${typecheck.checker} "$@" --tsBuildInfoFile "$0.tsbuildinfo"`;
  writeFileSync(file, `#!/bin/sh\n${line}\n`, { mode: 0o755 });
  typecheck.checker = file;
}

/** @param {string} root For a DOM environment, Vite serves no file outside the project. */
function placeMarks(root) {
  const file = join(root, ".sneakpath-marks.mjs");
  const text = readFileSync(require.resolve("./vitest_marks.mjs"), "utf8");
  const shared = () => JSON.stringify(require.resolve("./run.cjs"));
  writeFileSync(file, text.replace('"SHARED"', shared));
  return file;
}

export default class Reporter {
  /** @type {any} */
  #vitest;
  /** @type {any[]} */
  #configs = [];
  #hasReported = false;

  /** @param {any} vitest */
  onInit(vitest) {
    this.#vitest = vitest;
    const projects = [vitest, ...(vitest.projects ?? [])];
    this.#configs = [...new Set(projects.map(({ config }) => config))];
    for (const [project, config] of this.#configs.entries()) {
      // Each mutant has to meet the same order.
      if (config.sequence?.seed > LARGEST_CHOSEN_SEED) config.sequence.seed = 1;
      if (config.typecheck?.enabled) moveCompilersNotes(config.typecheck, project);
      if (!run.isWoven) continue;
      config.setupFiles = [placeMarks(config.root), ...config.setupFiles];
      if (config.typecheck) config.typecheck.enabled = false;
    }
  }

  /** @type {(modules: unknown, errors?: any[]) => void} */
  onTestRunEnd(_, errors = []) {
    if (this.#hasReported) return;
    this.#hasReported = true;
    for (const file of this.#vitest.state.getFiles()) report(file, file, []);
    for (const error of errors) {
      const fault = run.faultOf(error);
      const isOfTypes = error?.name === "TypeCheckError";
      run.reportFile(undefined, isOfTypes ? { ...fault, kind: "refusal" } : fault);
    }
    run.reportEnd({ checksTypes: this.#configs.some(({ typecheck }) => typecheck?.enabled) });
  }

  /** @type {(files: unknown, errors?: any[]) => void} Its name before Vitest 3. */
  onFinished(files, errors) {
    this.onTestRunEnd(files, errors);
  }
}
