// Hooks for Node's loader, which give each run of a warm Mocha its own instance of every ES module.

import { readFileSync } from "node:fs";

const MARK = "sneakpath-run";

/** @type {{round: Int32Array, KEPT: RegExp}} The number of the run, and the paths that it spares. */
let shared;
/** @type {Map<string, import("node:module").LoadFnOutput>} By a file's path and text. */
const compiled = new Map();

/** @param {typeof shared} data */
export function initialize(data) {
  shared = data;
}

/** @type {import("node:module").ResolveHook} */
export async function resolve(specifier, context, next) {
  const found = await next(specifier, context);
  const [url, round] = [new URL(found.url), Atomics.load(shared.round, 0)];
  const isKept = round === 0 || url.protocol !== "file:" || shared.KEPT.test(url.pathname);
  if (isKept || url.searchParams.has(MARK)) return found;
  url.search += `${url.search ? "&" : ""}${MARK}=${round}`;
  return { ...found, url: url.href };
}

/** @type {import("node:module").LoadHook} */
export async function load(url, context, next) {
  const file = new URL(url);
  if (file.protocol !== "file:" || !/\.m?tsx?$/.test(file.pathname)) return next(url, context);
  const key = `${file.pathname}\0${readFileSync(file, "utf8")}`;
  const output = compiled.get(key) ?? (await next(url, context));
  // Bytes are moved to the main thread, and so are gone.
  if (typeof output.source === "string") compiled.set(key, output);
  return { ...output, shortCircuit: true };
}
