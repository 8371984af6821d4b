// Lets Node load TypeScript through the project's compiler, for tests that no script says how to run.

import fs from "node:fs";
import { register } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import vm from "node:vm";
import { isMainThread } from "node:worker_threads";

const TYPED = /\.[cm]?ts$/;
/** Hooks run in a thread of their own, which loads this file again. */
const AS_HOOKS = "?hooks";

/** @type {{compiler: string, cache: string}} The driver's module, and a folder for what it makes. */
let places;

if (isMainThread && !import.meta.url.endsWith(AS_HOOKS) && process.env.SNEAKPATH_TYPESCRIPT) {
  register(import.meta.url + AS_HOOKS, { data: JSON.parse(process.env.SNEAKPATH_TYPESCRIPT) });
}

/** @param {typeof places} data */
export function initialize(data) {
  places = data;
}

/** @type {import("node:module").ResolveHook} An import may leave the ending out, or write `.js`. */
export async function resolve(specifier, context, next) {
  if (/^\.{1,2}(\/|$)/.test(specifier) && context.parentURL?.startsWith("file:")) {
    const path = fileURLToPath(new URL(specifier, context.parentURL));
    const typed = path.replace(/js$/, "ts");
    const likely = [
      path,
      typed,
      ...[".ts", ".js", "/index.ts", "/index.js"].map((it) => path + it),
    ];
    if (TYPED.test(context.parentURL)) likely.unshift(typed);
    const file = likely.find((each) => fs.existsSync(each) && fs.statSync(each).isFile());
    if (file && file !== path) return next(pathToFileURL(file).href, context);
  }
  return next(specifier, context);
}

/** @type {import("node:module").LoadHook} */
export async function load(url, context, next) {
  if (!url.startsWith("file:") || !TYPED.test(new URL(url).pathname)) return next(url, context);
  const file = fileURLToPath(url);
  const source = await translated(file);
  const format = !file.endsWith(".mts") && isScript(source) ? "commonjs" : "module";
  return { format, source, shortCircuit: true };
}

/** @param {string} file */
async function translated(file) {
  /** @type {typeof import("../driver/typescript.mjs")} */
  const { compiled, keepTranslationsIn } = await import(pathToFileURL(places.compiler).href);
  keepTranslationsIn(places.cache);
  return compiled(file, fs.readFileSync(file, "utf8")).code;
}

/** @param {string} code */
function isScript(code) {
  try {
    return Boolean(vm.compileFunction(code));
  } catch {
    return false;
  }
}
