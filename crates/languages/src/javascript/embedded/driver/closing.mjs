// Closes an object after its test.

import { settle } from "./clock.mjs";

// Early versions of Node 20 lack the symbols.
const CLOSERS = [Reflect.get(Symbol, "asyncDispose"), Reflect.get(Symbol, "dispose"), "close"];

/**
 * Gives the mistakes that closing showed. `close` and the model's inputs may refuse, as an object
 * that is not open does. A dispose method that relies on neither has to work in any state.
 * @param {any} instance
 * @param {string[]} inputs The names of the methods that inputs call.
 * @param {(result: unknown) => Promise<unknown>} awaited
 * @returns {Promise<unknown[]>}
 */
export async function close(instance, inputs, awaited) {
  const closer = CLOSERS.find((key) => key && typeof instance?.[key] === "function");
  if (!closer) return [];
  try {
    await awaited(instance[closer]());
    return [];
  } catch (error) {
    const stack = String(Object(error).stack);
    if (inputs.some((name) => name === "close" || stack.includes(`.${name} (`))) return [];
    return error instanceof ReferenceError || !instance.close ? [error] : [];
  } finally {
    // Closing may reject what the test left pending, which must not reach the next test.
    await settle();
  }
}
