// Tells whose doing an exception is, and which results only a value of the wrong type gives.

import { Misfit } from "./guards.mjs";

/**
 * @typedef {import("./declared.mjs").Datum} Datum
 * @typedef {import("./declared.mjs").Sort} Sort
 */

/** What arithmetic, or a conversion to a text, makes of a value of the wrong type. */
const GARBAGE = /NaN|\[object \w+\]|=> |[^"]undefined|undefined[^"]|(?<!"typed":\[)"undefined"/;
const EXHAUSTED = /^(Maximum call stack|Invalid string length|Array buffer allocation)/;
const STANDARD = ["TypeError", "RangeError", "SyntaxError", "URIError", "EvalError", "Error"];

/** @type {WeakSet<object>} */
const madeByCode = new WeakSet();

/** The engine's own errors are of the same classes, but it does not make them by these names. */
export function markDeliberateErrors() {
  for (const real of [TypeError, ReferenceError]) {
    const marked = (/** @type {object} */ error) => (madeByCode.add(error), error);
    /** @type {Function} */
    const marking = new Proxy(real, {
      apply: (_, __, values) => marked(Reflect.construct(real, values)),
      construct: (_, values, target) => marked(Reflect.construct(real, values, target)),
    });
    real.prototype.constructor = marking;
    Reflect.set(globalThis, real.name, marking);
  }
}

/**
 * @param {any} error
 * @param {boolean} areTypesGuessed Whether the script has passed a value that no type vouches for.
 */
function blameFor(error, areTypesGuessed) {
  if (!(error instanceof Error)) return "deliberate";
  if (error instanceof Misfit) return "misfit";
  if (error.constructor.name === "Endless") return "endless";
  const { code, syscall } = /** @type {NodeJS.ErrnoException} */ (error);
  if (syscall) return "misfit";
  if (madeByCode.has(error)) return "deliberate";
  if (error instanceof TypeError && (!code || code === "ERR_INVALID_ARG_TYPE"))
    return areTypesGuessed ? "misfit" : "crash";
  const isExhausted = error instanceof RangeError && EXHAUSTED.test(error.message);
  const isBug = isExhausted || error instanceof ReferenceError || code === "ERR_ASSERTION";
  return isBug ? "crash" : "deliberate";
}

/**
 * @param {any} error
 * @param {boolean} areTypesGuessed
 * @param {string} when `call`, `await` or `spread`.
 * @param {(error: Error) => string | undefined} importable The name of its class, if a test can
 * import that.
 * @returns {Datum}
 */
export function raised(error, areTypesGuessed, when, importable) {
  const blame = blameFor(error, areTypesGuessed);
  if (!(error instanceof Error)) {
    const message = Object(error) === error ? "" : String(error);
    return { raised: { class: typeof error, message, blame, handle: JSON.stringify({ when }) } };
  }
  const own = error.constructor.name;
  // Under Jest, an error of Node's is of no class that the test can name.
  const isNodes = /^ERR_/.test(Reflect.get(error, "code")) && STANDARD.includes(error.name);
  const isStandard = !isNodes && Reflect.get(globalThis, own) === error.constructor;
  const handle = JSON.stringify({
    when,
    name: String(error.name),
    class: isStandard ? own : importable(error),
    is_plain: isStandard && Object.keys(error).length === 0 && !("cause" in error),
  });
  const name = isNodes || !own ? String(error.name) : own;
  return { raised: { class: name, message: String(error.message), blame, handle } };
}

/**
 * Whether the code may never have been meant for this value: it is no number, and nothing says that
 * it may be something else.
 * @param {Datum} value
 * @param {Sort} sort
 * @returns {boolean}
 */
export function isDoubtful(value, sort) {
  if (sort === "any") return typeof value !== "number";
  if (value === null) return true;
  if (sort.one_of) return sort.one_of.some((/** @type {Sort} */ it) => isDoubtful(value, it));
  const item = sort.list ?? sort.set ?? sort.map?.[1];
  const items = Array.isArray(value) ? value : (value.set ?? value.map?.map(second));
  if (item && items) return items.some((/** @type {Datum} */ it) => isDoubtful(it, item));
  if (sort.callback) return true;
  return (sort.record ?? []).some((/** @type {any} */ { name, sort }) => {
    const given = value.record?.find((/** @type {any} */ [own]) => own === name)?.[1];
    return given === undefined || isDoubtful(given, sort);
  });
}

/** @param {unknown[]} pair */
function second(pair) {
  return pair[1];
}

/**
 * @param {Datum} result
 * @param {unknown[]} script What it has passed in may come back.
 */
export function isGarbage(result, script) {
  return GARBAGE.test(JSON.stringify(result)) && !/NaN|undefined/.test(JSON.stringify(script, big));
}

/** @type {(key: string, value: unknown) => unknown} */
const big = (_, value) => (typeof value === "bigint" ? String(value) : value);
