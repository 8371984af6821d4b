// Lists what a test could call. What is there comes from the loaded code, and its types from the
// source. None of the code is called, so every mutant lists the same.

import { isClass } from "../driver/classes.mjs";
import { HarnessError } from "../driver/errors.mjs";
import { Declared, parameter, undeclared, visitSorts } from "./declared.mjs";
import { exportsOf, importOf, isOfPlatform } from "./exports.mjs";
import { EVENTS, constructorsOf, membersOf } from "./members.mjs";
import { valueAt } from "./modules.mjs";
import { COLLECTION, Owners } from "./owners.mjs";

/**
 * @typedef {import("./declared.mjs").Member} Member
 * @typedef {import("./declared.mjs").Sort} Sort
 * @typedef {import("./exports.mjs").Export} Export
 * @typedef {import("./modules.mjs").Place} Place
 * @typedef {import("./owners.mjs").Owner} Owner
 *
 * @typedef {object} Callable
 * @property {"new" | "call" | "read" | "write" | "spread" | "listen" | "item"} form
 * @property {string} name
 * @property {Member} member
 * @property {Owner} [owner]
 * @property {Place} [place] Unset if it needs an object.
 * @property {boolean} [isHelper]
 */

/** @type {Record<string, string[]>} Standard classes, with texts to make them from. */
const STANDARD = {
  Date: ["2020-01-15T12:00:00Z", "2020-01-16T12:00:00Z", "2020-02-29T12:30:45Z", "1999-12-31"],
  Error: ["failed"],
  RegExp: ["a", "^a+$", "\\d+"],
  URL: ["https://example.com/", "http://example.org:8080/a/b?c=1#d"],
};
/** @type {import("./modules.mjs").Module} */
const GLOBALS = { file: "", specifier: "", exported: globalThis, isCommonJs: false };
/** @type {Record<string, string>} Any other form is a method. */
const USAGES = { new: "constructor", read: "getter", write: "setter" };

export class Catalogue {
  /** @type {Callable[]} */
  callables = [];
  /** @type {Map<string, Place>} The enums and the classes of errors that a test can import. */
  named = new Map();
  /** @type {[string, string][]} */
  #passedOver = [];
  /** @type {Set<string>} The files under test. */
  #files = new Set();
  /** @type {Set<unknown>} */
  #listed = new Set();

  /**
   * @param {import("./declared.mjs").Job} job
   * @param {import("./modules.mjs").Modules} modules
   */
  constructor(job, modules) {
    this.job = job;
    this.modules = modules;
    this.declared = new Declared(job.members);
    this.owners = new Owners(modules);
  }

  async list() {
    for (const each of await this.#exportsUnderTest()) this.#addExport(each);
    await this.#addNeededTypes();
    this.#addOpeners();
    for (const { name, value, place } of await this.#allExports())
      if (value?.prototype instanceof Error && !this.named.has(name)) this.named.set(name, place);
    this.modules.watch();
    const sources = [...this.modules.program.sources.values()];
    return {
      callables: this.callables.map((callable) => this.#describe(callable)),
      passed_over: this.#passedOver,
      notes: {
        named: Object.fromEntries([...this.named].map(([name, at]) => [name, importOf(at)])),
        sets_timers: sources.some(({ code }) => /\bset(Timeout|Interval)\(/.test(code)),
      },
    };
  }

  async #exportsUnderTest() {
    const found = [];
    for (const { file, library, name } of this.job.sources) {
      try {
        const module = await (file
          ? this.modules.ofFile(file)
          : this.modules.ofLibrary(library ?? ""));
        this.#files.add(module.file);
        const all = exportsOf(module);
        const wanted = name ? within(all, name) : all;
        if (name && wanted.length === 0) throw new HarnessError(`it does not export \`${name}\``);
        found.push(...wanted);
      } catch (error) {
        const why = this.modules.program.refusal("importing it", error).message;
        const words = error instanceof HarnessError ? error.message : why;
        this.#passedOver.push([file?.slice(this.job.root.length + 1) ?? library ?? "", words]);
      }
    }
    if (this.#passedOver.length < this.job.sources.length) return found;
    throw new HarnessError(this.#passedOver.map((each) => each.join(": ")).join("\n"));
  }

  async #allExports() {
    return (await this.modules.all()).flatMap(exportsOf);
  }

  /** @param {Export} exported */
  #addExport(exported) {
    const { name, value, place, holder } = exported;
    if (typeof value !== "function") {
      const isTop = place.path.length <= (place.module.isCommonJs ? 2 : 1);
      if (isTop && ["number", "string", "boolean"].includes(typeof value))
        this.callables.push({ form: "read", name, place, member: undeclared([]) });
      return;
    }
    const owner = holder?.prototype && this.owners.ofPrototype(holder.prototype);
    const holders = [owner?.declaredAs, holder?.constructor?.name, place.path.at(-2), ""];
    const names = [place.path.at(-1) ?? "", value.name];
    const scopes = holders.filter((each) => each !== undefined);
    const members = this.declared.ofFunction(value, names, scopes, place.module.file);
    const isForeign = isOfPlatform(value) || this.modules.program.isForeign(value);
    const isPrivate = members[0].is_private && members[0].owner;
    if (this.#listed.has(value) || isForeign || isPrivate) return;
    if (owner && this.declared.isPrivate(owner.declaredAs, name)) return;
    this.#listed.add(value);
    if (this.#isClass(value, members[0])) return this.#addClass(exported, false);
    for (const member of members) this.callables.push({ form: "call", name, owner, place, member });
  }

  /**
   * A function with a capital may still be a factory.
   * @param {Function} value
   * @param {Member} member
   */
  #isClass(value, member) {
    const hasMethods = Object.getOwnPropertyNames(value.prototype ?? {}).length > 1;
    const isFactory = member.name && !hasMethods && !/^class\b|\bthis\./.test(String(value));
    return isClass(value) && !isFactory;
  }

  /**
   * @param {Export} exported
   * @param {boolean} isHelper
   */
  #addClass({ name, value, place }, isHelper) {
    const { file } = place.module;
    const isKnownByExport = this.declared.ofObjects(value.name).length === 0;
    const declaredAs = isKnownByExport && name in this.job.homes ? name : value.name;
    const owner = this.owners.add({ name, declaredAs, file, find: () => valueAt(place) });
    const members = constructorsOf(owner, this.declared);
    if (this.job.abstract.includes(declaredAs)) return;
    if (members[0].is_private && members[0].owner)
      this.#passedOver.push([name, "its constructor is not public"]);
    else
      for (const member of members)
        this.callables.push({ form: "new", name: "new", owner, place, member, isHelper });
    this.#addMembers(owner, isHelper);
  }

  /**
   * @param {Owner} owner
   * @param {boolean} isHelper Then only its getters are listed.
   */
  #addMembers(owner, isHelper) {
    const own = membersOf(owner, this.declared).filter(({ form }) => form === "read" || !isHelper);
    this.callables.push(...own.map((callable) => ({ ...callable, isHelper })));
  }

  /** Adds the classes, shapes and enums that parameters and results have, and then theirs. */
  async #addNeededTypes() {
    const tried = new Set();
    for (const { member, isHelper, form } of this.callables) {
      /** @type {[string, boolean][]} With whether it is needed as a result. */
      const needs = [];
      /** @type {(isResult: boolean) => (sort: Sort) => void} */
      const note = (isResult) => (sort) => {
        const enums = sort.among?.flatMap((/** @type {any} */ it) => it?.member?.[0] ?? []);
        for (const name of sort.object ?? enums ?? []) needs.push([name, isResult]);
      };
      for (const { input } of member.parameters) visitSorts(input.sort, note(false));
      if (form !== "new") visitSorts(member.returns, note(!isHelper));
      for (const [name, isResult] of needs) {
        if (!tried.has(name)) await this.#addType(name, isResult);
        tried.add(name);
      }
    }
  }

  /**
   * @param {string} name
   * @param {boolean} isResult
   */
  async #addType(name, isResult) {
    if (this.owners.fitting(name).length > 0) return;
    const home = Object.hasOwn(this.job.homes, name) ? this.job.homes[name] : undefined;
    if (!home)
      return Object.hasOwn(STANDARD, name) ? this.#addStandard(name) : this.#addShape(name);
    const isLoadable = !/\.d\.[cm]?ts$|\/node_modules\//.test(home);
    const module = isLoadable ? await this.modules.ofFile(home).catch(() => undefined) : undefined;
    const exported = (await this.#allExports()).find((each) => each.name === name);
    if (typeof exported?.value === "object") this.named.set(name, exported.place);
    else if (typeof exported?.value === "function") this.#addClass(exported, true);
    else if (module && isResult) {
      const { file } = module;
      const scope = () => this.modules.program.scopes.get(file);
      const find = () => scope()?.evaluate(`typeof ${name} === "function" && ${name}`);
      if (!find()) return;
      const owner = this.owners.add({ name, declaredAs: name, file, find });
      this.#addMembers(owner, !this.#files.has(file));
    }
  }

  /** @param {string} name */
  #addShape(name) {
    if (name === EVENTS) {
      const owner = this.owners.add({ name, declaredAs: name, file: "", methods: [] });
      this.callables.push({ form: "spread", name: "events", owner, member: undeclared([]) });
    }
    const functions = this.declared.ofObjects(name).filter(({ role }) => role === "function");
    if (functions.length === 0) return;
    const methods = functions.map((each) => each.name);
    const owner = this.owners.add({ name, declaredAs: name, file: functions[0].file, methods });
    this.#addMembers(owner, false);
  }

  /** @param {string} name */
  #addStandard(name) {
    const place = { module: GLOBALS, path: [name] };
    const owner = this.owners.add({ name, declaredAs: name, file: "", methods: [] });
    const parameters = [parameter("text", { among: STANDARD[name] })];
    const member = { ...undeclared([]), parameters };
    this.callables.push({ form: "new", name: "new", owner, place, member, isHelper: true });
  }

  /** They reach the objects within an array or a record. */
  #addOpeners() {
    const [owner, isHelper] = [COLLECTION, true];
    const member = { ...undeclared([]), parameters: [parameter("key")] };
    this.callables.push({ form: "read", name: "length", owner, member: undeclared([]), isHelper });
    this.callables.push({ form: "item", name: "item", owner, member, isHelper });
  }

  /** @param {Callable} callable */
  #describe({ form, name, owner, place, member, isHelper }) {
    const usage = place && form !== "new" ? "function" : (USAGES[form] ?? "method");
    const inputs = member.parameters.map(({ input }) => this.#withOwners(input));
    const { sort } = this.#withOwners({ sort: member.returns });
    const from = place?.module === GLOBALS ? { name: place.path[0] } : place && importOf(place);
    const parameters = member.parameters.map(({ traits }) => traits);
    return {
      name: name || "call",
      words: name === "toString" ? "text" : undefined,
      owner: owner?.name ?? "",
      usage,
      inputs,
      returns: form === "new" ? { object: [owner?.name] } : form === "write" ? "void" : sort,
      is_helper: isHelper,
      is_property: form === "read",
      handle: { ...member.manner, form: name ? form : "apply", from, parameters },
    };
  }

  /**
   * A copy in which each type of object stands for the owners that fit it.
   * @template {{sort: Sort}} T
   * @param {T} input
   */
  #withOwners(input) {
    const copy = structuredClone(input);
    visitSorts(copy.sort, (sort) => {
      sort.object &&= sort.object.flatMap((/** @type {string} */ it) => this.owners.fitting(it));
      if (!sort.object) delete sort.object;
    });
    return copy;
  }
}

/**
 * The export of this name, and all below it.
 * @param {Export[]} all
 * @param {string} name
 */
function within(all, name) {
  const last = name.split(".").at(-1);
  const top = all.find((each) => each.name === last) ?? all.find((it) => it.value?.name === last);
  return top ? [top, ...all.filter((each) => each.holder === top.value)] : [];
}
