// A reporter for Vitest. In a woven copy it adds the file that marks each test in the trace.

import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const require = createRequire(import.meta.url);
/** @type {typeof import("./run.cjs")} */
const run = require("./run.cjs");

/** A seed above this is the time, which Vitest takes when the project names none. */
const LARGEST_CHOSEN_SEED = 1e12;
const MARKS = ".sneakpath-marks.mjs";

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
  const file = join(run.request.cache, `checker-${project}`);
  const line = `exec ${typecheck.checker} "$@" --tsBuildInfoFile "$0.tsbuildinfo"`;
  writeFileSync(file, `#!/bin/sh\n${line}\n`, { mode: 0o755 });
  typecheck.checker = file;
}

/** @param {string} root For a DOM environment, Vite serves no file outside the project. */
function placeMarks(root) {
  const text = readFileSync(require.resolve("./vitest_marks.mjs"), "utf8");
  const shared = () => JSON.stringify(require.resolve("./run.cjs"));
  writeFileSync(join(root, MARKS), text.replace('"SHARED"', shared));
}

export default class Reporter {
  /** @type {any} */
  #vitest;
  /** @type {any[]} */
  #configs = [];
  /** Files of tests, as they have run. */
  #reported = new WeakSet();
  #hasEnded = false;

  /** @param {any} vitest */
  async onInit(vitest) {
    this.#vitest = vitest;
    const projects = [vitest, ...(vitest.projects ?? [])];
    this.#configs = [...new Set(projects.map(({ config }) => config))];
    for (const [project, config] of this.#configs.entries()) {
      // Each mutant has to meet the same order.
      if (config.sequence?.seed > LARGEST_CHOSEN_SEED) config.sequence.seed = 1;
      if (config.typecheck?.enabled) {
        moveCompilersNotes(config.typecheck, project);
        config.typecheck.only ||= run.request.wantsOnlyTypes;
      }
      if (!run.isWoven) continue;
      config.setupFiles = [join(config.root, MARKS), ...config.setupFiles];
      if (config.typecheck) config.typecheck.enabled = false;
    }
    const ownPatterns = this.#configs.map((config) => config.testNamePattern);
    const prepare = () => {
      const { pattern, mayStopEarly } = run.request;
      this.#hasEnded = false;
      for (const [project, config] of this.#configs.entries()) {
        config.testNamePattern = pattern ? new RegExp(pattern) : ownPatterns[project];
        config.bail = mayStopEarly ? 1 : 0;
        if (run.isWoven) placeMarks(config.root);
      }
    };
    if (run.request.isWarm) await require("./vitest_server.cjs").serve(vitest, prepare);
    else prepare();
  }

  /** @type {(modules: unknown, errors?: any[]) => void} */
  onTestRunEnd(_, errors = []) {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    for (const file of this.#vitest.state.getFiles()) {
      if (!this.#reported.has(file)) report(file, file, []);
      this.#reported.add(file);
    }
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
