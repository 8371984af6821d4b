// Finds the runtime of mutation, which is at the top of a mutated copy of the project.

import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/**
 * It is loaded before the program is, since that may import the mutated files only later.
 * @param {string} path Absolute.
 * @returns {typeof import("../runtime/node.cjs") | undefined}
 */
export function runtimeAbove(path) {
  if (!process.env.SNEAKPATH_CONTROL) return undefined;
  const file = join(path, ".sneakpath-runtime", "node.cjs");
  if (existsSync(file)) return createRequire(file)(file);
  return dirname(path) === path ? undefined : runtimeAbove(dirname(path));
}
