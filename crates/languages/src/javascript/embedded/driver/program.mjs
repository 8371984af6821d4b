// Loads the user's modules, again whenever a test has changed them. Node loads the libraries.

import fs from "node:fs";
import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import vm from "node:vm";

import { HarnessError, describe } from "./errors.mjs";
import { importPackage } from "./packages.mjs";
import { Snapshot } from "./snapshot.mjs";
import { Source } from "./sources.mjs";

/** @typedef {{source: Source, evaluate: (code: string) => any}} Scope */

const ASYNCHRONOUS = /\b(async|Promise|then|nextTick|queueMicrotask|setImmediate)\b/;
const ENDINGS = ["", ".ts", ".js", "/index.ts", "/index.js"];

export class Program {
  /** @type {Map<string, Source>} */
  sources = new Map();
  /** @type {Map<string, vm.Module>} */
  #modules = new Map();
  /** @type {Map<string, {exports: any}>} */
  #commonJs = new Map();
  /** @type {Map<string, Scope>} */
  scopes = new Map();
  /** @type {Set<unknown>} What libraries export, which a reset leaves alone. */
  #foreign = new Set();
  /** @type {Snapshot | undefined} */
  snapshot;
  #mayStrip = true;
  /** Whether anything may be left to run after a call returns. */
  isAsync = false;

  /** @type {Map<string, unknown>} What the target's package exports. */
  #packageVariables = new Map();

  /**
   * @param {string} file For a library, the folder that it is imported from.
   * @param {string | null} library
   */
  constructor(file, library) {
    this.file = fs.realpathSync(file);
    this.library = library;
  }

  isPristine() {
    return this.snapshot?.holds() ?? false;
  }

  /** @returns {Promise<any>} What the file exports. */
  async load() {
    this.forget();
    const exported = await (this.library ? this.#addLibrary(this.library) : this.add(this.file));
    this.watch();
    return exported;
  }

  /** Each module will run again when it is next imported. */
  forget() {
    this.#modules.clear();
    this.#commonJs.clear();
    this.scopes.clear();
  }

  /** Takes what the modules hold now to be pristine. */
  watch() {
    this.snapshot = new Snapshot([...this.scopes.values()], this.#foreign, this.#isAllProbed());
  }

  /**
   * Runs a file, unless it has run.
   * @param {string} file
   * @returns {Promise<any>} What it exports.
   */
  async add(file) {
    try {
      return this.#source(file).commonJs
        ? { default: this.#require(file) }
        : (await this.#run(this.#module(file))).namespace;
    } catch (error) {
      if (error instanceof HarnessError) throw error;
      // Stripping keeps the import of a type that is not marked as one, and a compiler drops it.
      const stripped = [...this.sources.values()].filter((each) => each.isStripped);
      if (!(error instanceof SyntaxError) || stripped.length === 0)
        throw this.refusal("importing it", error);
      this.#mayStrip = false;
      for (const { file } of stripped.filter((each) => !this.scopes.has(each.file)))
        for (const table of [this.sources, this.#modules, this.#commonJs]) table.delete(file);
      for (const source of stripped) source.isStripped = false;
      for (const [file, { status }] of this.#modules)
        if (status !== "evaluated") this.#modules.delete(file);
      return this.add(file);
    }
  }

  /** @param {string} library */
  async #addLibrary(library) {
    try {
      const { exported, variables } = await importPackage(library, this.file);
      this.#packageVariables = variables;
      for (const value of variables.values())
        if (typeof value === "function") this.noteCode(String(value));
      return exported;
    } catch (error) {
      throw error instanceof HarnessError ? error : this.refusal("importing it", error);
    }
  }

  /** @param {unknown} value Whether a library exports it. */
  isForeign(value) {
    return this.#foreign.has(value);
  }

  /** @param {string} code Some that a step may run. */
  noteCode(code) {
    this.isAsync ||= ASYNCHRONOUS.test(code);
  }

  /**
   * The value of an expression, with the variables of the target's file or package in scope.
   * @param {string} code
   * @returns {any}
   */
  evaluate(code) {
    const scope = this.scopes.get(this.file);
    if (scope) return scope.evaluate(code);
    const names = [...this.#packageVariables.keys()].join(", ");
    return vm.runInThisContext(`(${names}) => ${code}`)(...this.#packageVariables.values());
  }

  /** A CommonJS module that returns early never shows its scope. */
  #isAllProbed() {
    return [...this.#commonJs.keys()].every(
      (file) => this.scopes.has(file) || file.endsWith(".json"),
    );
  }

  /**
   * @param {string} doing
   * @param {unknown} error
   */
  refusal(doing, error) {
    return new HarnessError(`${doing} raised ${describe(error, this.sources)}`);
  }

  /**
   * The value of a variable at the top of one of the modules, the user's own file first.
   * @param {(name: string) => boolean} isWanted
   */
  variable(isWanted) {
    for (const { source, evaluate } of [...this.scopes.values()].reverse()) {
      const name = source.variables?.find(isWanted);
      if (name) return evaluate(name);
    }
    for (const [name, value] of this.#packageVariables) if (isWanted(name)) return value;
  }

  /** @param {string} file */
  #source(file) {
    let source = this.sources.get(file);
    if (!source) {
      this.sources.set(file, (source = new Source(file, this.#mayStrip)));
      this.noteCode(source.code);
    }
    return source;
  }

  /** @param {Source} source */
  #probeFor(source) {
    this.snapshot = undefined; // It does not cover a module that a step imports.
    return (/** @type {Scope["evaluate"]} */ evaluate) => {
      this.scopes.set(source.file, { source, evaluate });
    };
  }

  /**
   * The user's file that an import names. TypeScript may leave the ending out, or write `.js`.
   * @param {string} specifier
   * @param {string} parent
   */
  #ownFile(specifier, parent) {
    if (!/^(\.{1,2}(\/|$)|\/|file:)/.test(specifier)) return undefined;
    const path = specifier.startsWith("file:")
      ? fileURLToPath(specifier)
      : resolve(dirname(parent), specifier);
    const typed = path.replace(/js$/, "ts");
    const likely = [...(parent.endsWith("ts") ? [typed] : []), ...ENDINGS.map((end) => path + end)];
    const file = likely.find((each) => fs.existsSync(each) && fs.statSync(each).isFile());
    const isCode = file && /\.([cm]?[jt]s|json)$/.test(file) && !specifier.includes("node_modules");
    return isCode ? fs.realpathSync(file) : undefined;
  }

  /** @param {any} exported */
  #library(exported) {
    if (!this.#foreign.has(exported)) {
      const members = Object.values(Object.getOwnPropertyDescriptors(Object(exported)));
      for (const value of [exported, ...members.map((each) => each.value)])
        this.#foreign.add(value);
    }
    return exported;
  }

  /** @param {string} file */
  #require(file) {
    let module = this.#commonJs.get(file);
    if (module) return module.exports;
    this.#commonJs.set(file, (module = { exports: {} }));
    if (file.endsWith(".json")) return (module.exports = JSON.parse(fs.readFileSync(file, "utf8")));
    const native = createRequire(file);
    const require = (/** @type {string} */ specifier) => {
      const own = this.#ownFile(specifier, file);
      return own && this.#isCommonJs(own) ? this.#require(own) : this.#library(native(specifier));
    };
    Object.assign(require, native, { main: undefined });
    const source = this.#source(file);
    const names = [require, module, file, dirname(file), this.#probeFor(source)];
    source.commonJs?.call(module.exports, module.exports, ...names);
    return module.exports;
  }

  /** @param {string} file */
  #isCommonJs(file) {
    return file.endsWith(".json") || this.#source(file).commonJs !== undefined;
  }

  /** @param {string} file */
  #module(file) {
    const module = this.#modules.get(file) ?? this.#newModule(file);
    this.#modules.set(file, module);
    return module;
  }

  /**
   * @param {string} file
   * @returns {vm.Module}
   */
  #newModule(file) {
    if (this.#isCommonJs(file)) {
      const exported = this.#require(file);
      return moduleOf({ ...exported, default: exported?.__esModule ? exported.default : exported });
    }
    const source = this.#source(file);
    const sneakpath = this.#probeFor(source);
    const url = pathToFileURL(file).href;
    return source.asModule({
      initializeImportMeta: (meta) => {
        const resolve = (/** @type {string} */ specifier) => import.meta.resolve(specifier, url);
        Object.assign(meta, { url, filename: file, dirname: dirname(file), resolve, sneakpath });
      },
      importModuleDynamically: async (specifier) => this.#run(await this.#import(specifier, file)),
    });
  }

  /**
   * @param {string} specifier
   * @param {string} parent
   */
  async #import(specifier, parent) {
    const own = this.#ownFile(specifier, parent);
    if (own) return this.#module(own);
    return moduleOf(
      this.#library(await import(import.meta.resolve(specifier, pathToFileURL(parent)))),
    );
  }

  /** @param {vm.Module} module */
  async #run(module) {
    if (module.status === "unlinked") {
      await module.link((specifier, parent) => this.#import(specifier, parent.identifier));
    }
    await module.evaluate();
    return module;
  }
}

/** Node crashes if it has collected one of these before it runs it. */
const notYetRun = new Set();

/** @param {Record<string, unknown>} exported */
function moduleOf(exported) {
  const module = new vm.SyntheticModule(Object.keys(exported), function () {
    for (const [name, value] of Object.entries(exported)) this.setExport(name, value);
    notYetRun.delete(module);
  });
  notYetRun.add(module);
  return module;
}
