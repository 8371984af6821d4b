// Imports the package that a target names.

import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

import { HarnessError } from "./errors.mjs";
import { isVariableName } from "./expressions.mjs";

/**
 * As a module in the folder would find it. Only `require` looks in NODE_PATH.
 * @param {string} specifier
 * @param {string} folder
 */
function locate(specifier, folder) {
  const parent = pathToFileURL(join(folder, "index.js"));
  try {
    const url = import.meta.resolve(specifier, parent);
    if (/^node:|\.[cm]?js$/.test(url)) return url;
  } catch {
    // It may still be found in the other way.
  }
  try {
    return pathToFileURL(createRequire(parent).resolve(specifier)).href;
  } catch {
    throw new HarnessError(`there is no package \`${specifier}\` for ${folder}: install it`);
  }
}

/**
 * What it exports, and those of the exports that can be variables.
 * @param {string} specifier
 * @param {string} folder
 */
export async function importPackage(specifier, folder) {
  const url = locate(specifier, folder);
  const loaded = await import(url);
  // A compiler's CommonJS has the whole module as its default.
  const isCompiled = loaded.default?.__esModule && "default" in loaded.default;
  const exported = isCompiled ? loaded.default : loaded;
  const main = exported.default;
  const all = { ...(typeof main === "function" ? { [main.name]: main } : main), ...exported };
  const variables = new Map(Object.entries(all).filter(([name]) => isVariableName(name)));
  variables.set("require", createRequire(join(folder, "index.js")));
  const { cache } = createRequire(import.meta.url);
  const isCommonJs = !isCompiled && url.startsWith("file:") && fileURLToPath(url) in cache;
  return { exported, variables, isCommonJs };
}
