// Runs a script just as its test would: nothing else runs between two steps that are not awaited.

import { settle } from "../driver/clock.mjs";
import { isOmitted, make } from "./arguments.mjs";
import { isDoubtful, isGarbage, raised } from "./blame.mjs";
import { Misfit, guard } from "./guards.mjs";
import { inspect } from "./inspection.mjs";
import { EVENTS } from "./members.mjs";
import { valueAt } from "./modules.mjs";
import { COLLECTION } from "./owners.mjs";
import { MAX_PARTS, encode, encodeByFields } from "./results.mjs";

/**
 * @typedef {import("./catalogue.mjs").Callable} Callable
 * @typedef {import("./declared.mjs").Datum} Datum
 */

const VOID = { void: [] };
/** In milliseconds. A test would really wait so long for a promise. */
const LONGEST_SLEEP = 100;
const { stringify } = JSON;

/** The state of one script. */
class Progress {
  /** @type {any[]} What each step gave. */
  earlier = [];
  /** @type {Datum[]} */
  results = [];
  /** @type {[number, number, Datum][]} */
  changes = [];
  areTypesGuessed = false;
  hasDoubtfulValue = false;
  /** What the present step is doing, should it throw. */
  when = "call";

  /** @param {import("./catalogue.mjs").Catalogue["named"]} named */
  constructor(named) {
    this.named = named;
  }
}

export class Runner {
  /** @type {unknown[]} Errors that no call has thrown: from a timer, or a promise that nothing awaits. */
  #strays = [];
  /** @type {boolean | undefined} */
  #isStale;
  #now = new Progress(new Map());

  /**
   * @param {import("./catalogue.mjs").Catalogue} catalogue
   * @param {import("./modules.mjs").Modules} modules
   * @param {import("../driver/clock.mjs").Clock} clock
   */
  constructor(catalogue, modules, clock) {
    this.catalogue = catalogue;
    this.modules = modules;
    this.clock = clock;
    process.on("unhandledRejection", (error) => this.#strays.push(error));
    process.on("uncaughtException", (error) => {
      if (!guard.isOn) throw error;
      this.#strays.push(error);
    });
  }

  /**
   * @param {any[]} script
   * @param {boolean} keepsState
   * @param {boolean} isMutated Garbage is then the mutant's doing, and a result like any other.
   */
  async run(script, keepsState, isMutated) {
    const { clock, modules } = this;
    clock.reset();
    this.#isStale ??= modules.isStale();
    if (this.#isStale && !keepsState) await modules.reload();
    const now = (this.#now = new Progress(this.catalogue.named));
    const { stackTraceLimit } = Error;
    [Error.stackTraceLimit, guard.isOn, guard.breach, clock.isUsed] = [0, true, "", false];
    this.#strays.length = 0;
    for (const step of script) {
      let result;
      try {
        now.when = "call";
        result = Array.isArray(step) ? this.#call(step) : this.#other(step);
        if (result instanceof Promise) result = await result;
        const isSuspect = now.hasDoubtfulValue && !isMutated && Array.isArray(step);
        if (isSuspect && isGarbage(result, script)) throw new Misfit("it gives garbage");
      } catch (error) {
        result = this.#raised(error);
      }
      if (guard.breach) result = this.#raised(new Misfit(guard.breach));
      now.results.push(result);
      if (result?.raised && result.raised.blame !== "deliberate") break;
    }
    if (modules.program.isAsync) await settle();
    if (now.results.length > 0) this.#blameLastStep();
    [Error.stackTraceLimit, guard.isOn] = [stackTraceLimit, false];
    this.#isStale = modules.isStale();
    const leaves_state = this.#isStale && (modules.program.snapshot?.seesChange() ?? true);
    return { results: now.results, changes: now.changes, uses_time: clock.isUsed, leaves_state };
  }

  /** What goes wrong after a test's last statement fails it too. */
  #blameLastStep() {
    if (!guard.breach && this.#strays.length === 0) return;
    const error = guard.breach ? new Misfit(guard.breach) : this.#strays[0];
    const result = this.#raised(error);
    if (result.raised.blame === "deliberate") result.raised.blame = "misfit";
    this.#now.results.splice(-1, 1, result);
  }

  /** @param {unknown} error */
  #raised(error) {
    const { areTypesGuessed, when, named } = this.#now;
    const importable = (/** @type {Error} */ { constructor }) =>
      [...named].find(([, place]) => valueAt(place) === constructor)?.[0];
    return raised(error, areTypesGuessed, when, importable);
  }

  /** @param {{wait?: number, inspect: number}} step */
  #other({ wait, inspect: step }) {
    if (wait === undefined) return inspect(this.#now.earlier[step]);
    return this.clock.advance(wait).then(
      () => VOID,
      (error) => (this.#strays.push(error), VOID),
    );
  }

  /** @param {any[]} step */
  #call([index, receiver, data]) {
    const callable = this.catalogue.callables[index];
    const object = this.#now.earlier[receiver];
    const given = this.#now.results[receiver];
    const owner = (given?.typed?.[1] ?? given)?.object?.class;
    const isThere =
      callable.owner === COLLECTION
        ? !owner && Object.hasOwn(Object(object), data[0] ?? callable.name)
        : callable.place || owner === callable.owner?.name;
    if (!isThere) throw new Misfit("it has no such object");
    const values = this.#arguments(callable, data);
    const isData = (/** @type {Datum} */ it) =>
      typeof it === "object" && it?.earlier === undefined && !it?.callback && !isOmitted(it);
    const before = values.map((value, at) => isData(data[at]) && stringify(encode(value)));
    const noteChanges = () =>
      before.forEach((text, at) => {
        const after = text && encode(values[at]);
        if (text && stringify(after) !== text)
          this.#now.changes.push([this.#now.results.length, at, after]);
      });
    let value;
    try {
      value = perform(callable, object, values);
      if (callable.member.manner?.is_async && value?.then) value = Promise.resolve(value);
    } finally {
      if (!(value instanceof Promise)) noteChanges();
    }
    if (!(value instanceof Promise)) return this.#result(callable, value);
    return this.#awaited(callable, value).finally(noteChanges);
  }

  /**
   * @param {Callable} callable
   * @param {Datum[]} data
   */
  #arguments({ member }, data) {
    const now = this.#now;
    let count = data.length;
    while (count > 0 && isOmitted(data[count - 1])) count--;
    return data.slice(0, count).map((datum, at) => {
      const { input, traits } = member.parameters[at];
      if (isOmitted(datum) && traits.is_rest) throw new Misfit("an argument is left out");
      if (isOmitted(datum)) return undefined;
      const isWrong = traits.wrong_values?.includes(datum);
      if (traits.is_guessed || isWrong) {
        now.areTypesGuessed = true;
        now.hasDoubtfulValue ||= isWrong || isDoubtful(datum, input.sort);
      }
      return make(datum, traits, now);
    });
  }

  /**
   * @param {Callable} callable
   * @param {Promise<unknown>} promise
   */
  async #awaited(callable, promise) {
    this.#now.when = "await";
    if (!(await this.clock.settles(promise, LONGEST_SLEEP))) throw new Misfit("it keeps waiting");
    const result = this.#result(callable, await promise);
    return result === VOID ? result : { typed: ["promise", result] };
  }

  /**
   * Keeps the value for later steps.
   * @param {Callable} callable
   * @param {any} value
   * @returns {Datum}
   */
  #result({ form, member }, value) {
    const { earlier, results, named, when } = this.#now;
    earlier[results.length] = value;
    if (value === undefined) return VOID;
    if (form === "listen") return { object: { class: EVENTS } };
    if (Object(value) !== value) {
      const isIt = (/** @type {Datum} */ it) =>
        named.has(it?.member?.[0]) && make(it, {}, this.#now) === value;
      return member.returns.among?.find(isIt) ?? encode(value);
    }
    const owner = this.catalogue.owners.of(value, member.returns.object?.[0]);
    if (!owner && when === "call" && typeof value.next === "function" && Symbol.iterator in value)
      return this.#items(value);
    const datum = owner ? { object: { class: owner.name } } : this.#data(value);
    const first = datum.object ? earlier.indexOf(value) : -1;
    if (first >= 0 && first < results.length) datum.object.same_as = first;
    return datum;
  }

  /** @param {any} value */
  #data(value) {
    const datum = encode(value);
    if (!Array.isArray(datum) || !datum.some((it) => it?.object && !it.object.text)) return datum;
    const { declared } = this.catalogue;
    return encodeByFields(value, declared.isPrivate.bind(declared)) ?? datum;
  }

  /** @param {Iterable<unknown>} iterator */
  #items(iterator) {
    this.#now.when = "spread";
    const items = itemsOf(iterator);
    this.#now.earlier[this.#now.results.length] = items;
    return { typed: ["iterator", this.#data(items)] };
  }
}

/** @param {Iterable<unknown>} iterable */
function itemsOf(iterable) {
  const items = [];
  for (const item of iterable)
    if (items.push(item) > MAX_PARTS) throw new Misfit("it gives too many items");
  return items;
}

/**
 * @param {Callable} callable
 * @param {any} object
 * @param {unknown[]} values
 */
function perform({ form, name, place }, object, values) {
  if (place) {
    const { module, path } = place;
    object = valueAt({ module, path: path.slice(0, -1) });
    name = path[path.length - 1];
  }
  switch (form) {
    case "new":
      return new object[name](...values);
    case "call":
      return name ? object[name](...values) : object(...values);
    case "read":
      return object[name];
    case "item":
      return object[/** @type {string} */ (values[0])];
    case "write":
      return void (object[name] = values[0]);
    case "spread":
      return itemsOf(object);
    case "listen": {
      /** @type {unknown[][]} */
      const events = [];
      object.on(values[0], (/** @type {unknown[]} */ ...given) => events.push(given));
      return events;
    }
  }
}
