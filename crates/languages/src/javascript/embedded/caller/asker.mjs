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

/** Whether Node or the driver asks for its own ends, such as to load a module. */
export function isPlatformAsking() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { stackTraceLimit: FRAMES });
  Error.prepareStackTrace = (_, sites) => sites.map((site) => site.getFileName());
  const files = /** @type {(string | null)[]} */ (/** @type {unknown} */ (new Error().stack));
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  const asker = files.find((file) => file && !RELAYS.has(file));
  return LOADERS.some((start) => asker?.startsWith(start));
}
