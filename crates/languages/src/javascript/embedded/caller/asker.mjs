// Tells who has called a guarded function.

import { fileURLToPath } from "node:url";

const DRIVER = new URL("../driver/", import.meta.url);
const LOADERS = ["node:", DRIVER.href, fileURLToPath(DRIVER)];
/** These ask on behalf of whoever calls them. */
const RELAYS = new Set([
  ...["node:path", "node:os", "node:url", "node:internal/url", "node:internal/util"],
  ...[import.meta.url, new URL("guards.mjs", import.meta.url).href],
]);
const FRAMES = 12;

/** The files of the calls that have led here, the innermost first. */
function askers() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { stackTraceLimit: FRAMES });
  Error.prepareStackTrace = (_, sites) => sites.map((site) => site.getFileName() ?? "");
  const files = /** @type {string[]} */ (/** @type {unknown} */ (new Error().stack));
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return files.filter((file) => file && !RELAYS.has(file));
}

/** @param {string} [file] */
function isPlatform(file) {
  return LOADERS.some((start) => file?.startsWith(start));
}

/** Whether Node or the driver asks for its own ends, such as to load a module. */
export function isPlatformAsking() {
  return isPlatform(askers()[0]);
}

/** Whether the project's own code asks, by itself or through a library. */
export function isProjectAsking() {
  const asker = askers().find((file) => !file.includes("/node_modules/"));
  return asker !== undefined && !isPlatform(asker);
}
