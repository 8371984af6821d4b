// The modules that calls start from, and the way from one of them to a value.

import { realpathSync } from "node:fs";
import { relative } from "node:path";

import { importPackage } from "../driver/packages.mjs";
import { Program } from "../driver/program.mjs";

/**
 * @typedef {object} Module
 * @property {string} file Empty for a library.
 * @property {string} specifier A library's name, or the path from the project's root.
 * @property {any} exported CommonJS has all that it exports below `default`.
 * @property {boolean} isCommonJs
 *
 * @typedef {{module: Module, path: string[]}} Place The path starts with the name of an export.
 */

export class Modules {
  /** @type {Map<string, Module>} */
  #all = new Map();
  /** How often they have run again. */
  loads = 0;
  #setsTimers = false;

  /**
   * @param {import("./declared.mjs").Job} job
   * @param {import("../driver/clock.mjs").Clock} clock
   */
  constructor({ root, folder }, clock) {
    this.root = realpathSync(root);
    this.folder = folder;
    this.clock = clock;
    this.program = new Program(folder, null);
  }

  /** @param {string} path */
  async ofFile(path) {
    const file = realpathSync(path);
    let module = this.#all.get(file);
    if (!module) {
      const loaded = await this.program.add(file);
      const isCommonJs = Boolean(this.program.sources.get(file)?.commonJs);
      const exported = asWritten(loaded, isCommonJs);
      const specifier = relative(this.root, file);
      module = { file, specifier, exported, isCommonJs: isCommonJs && exported === loaded };
      this.#all.set(file, module);
    }
    return module;
  }

  /** @param {string} specifier */
  async ofLibrary(specifier) {
    const { exported, isCommonJs } = await importPackage(specifier, this.folder);
    this.program.isAsync = true;
    const own = isCommonJs ? { default: exported.default } : exported;
    const module = { file: "", specifier, exported: own, isCommonJs };
    this.#all.set(specifier, module);
    return module;
  }

  /** Those that have been asked for, and then those that they import. */
  async all() {
    for (const file of [...this.program.scopes.keys()]) await this.ofFile(file);
    return [...this.#all.values()];
  }

  /** From now on, a change to what the modules hold is seen. */
  watch() {
    this.#setsTimers = this.clock.timers.size > 0;
    this.program.watch();
  }

  /** Whether they may differ from how they started. Only a new run sets their timers again. */
  isStale() {
    return this.#setsTimers || !this.program.isPristine();
  }

  async reload() {
    this.program.forget();
    for (const module of this.#all.values()) {
      if (!module.file) continue;
      const isCommonJs = Boolean(this.program.sources.get(module.file)?.commonJs);
      module.exported = asWritten(await this.program.add(module.file), isCommonJs);
    }
    this.loads += 1;
    this.watch();
  }
}

/**
 * What a compiler has made of an ES module counts as one.
 * @param {any} loaded
 * @param {boolean} isCommonJs
 */
function asWritten(loaded, isCommonJs) {
  return isCommonJs && loaded.default?.__esModule ? loaded.default : loaded;
}

/** @param {Place} place */
export function valueAt({ module, path }) {
  let value = module.exported;
  for (const name of path) value = value[name];
  return value;
}

/**
 * @param {Place} place
 * @param {string} name
 * @returns {Place}
 */
export function below({ module, path }, name) {
  return { module, path: [...path, name] };
}
