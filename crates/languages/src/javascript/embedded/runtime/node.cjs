// Gives the runtime its two files under Node, and makes it the global `$sneakpath`.
"use strict";

const { openSync, readFileSync, readSync, writeSync } = require("node:fs");
const { join } = require("node:path");

const { createRuntime } = require("./core.cjs");

const MAX_BYTES = 2 ** 31;
const SECONDS_PER_CHECK = 0.01;
// Bound now, since the program may patch them.
const { uptime, kill, pid } = process;
const { rss } = process.memoryUsage;

/**
 * @param {string} folder
 * @returns {Parameters<typeof createRuntime>[1]}
 */
function hostIn(folder) {
  const orders = openSync(join(folder, "orders"), "r");
  const trace = openSync(join(folder, "trace"), "a");
  const bytes = Buffer.alloc(1 << 12);
  let checked = 0;
  return {
    read() {
      readSync(orders, bytes, 0, bytes.length, 0);
      return bytes.toString("latin1", 0, bytes.indexOf(10));
    },
    write: (lines) => void writeSync(trace, lines),
    // V8's own limit cannot be set once it runs, and leaves buffers out.
    guard() {
      if (uptime() - checked < SECONDS_PER_CHECK) return;
      checked = uptime();
      if (rss() < MAX_BYTES) return;
      writeSync(2, "the mutant took more than 2 GiB of memory\n");
      kill(pid, "SIGKILL");
    },
  };
}

const folder = process.env.SNEAKPATH_CONTROL;
const sizes = JSON.parse(readFileSync(join(__dirname, "sizes.json"), "utf8"));
const runtime = createRuntime(
  sizes,
  folder ? hostIn(folder) : { read: () => "0 0 0 0", write() {} },
);
process.on("exit", runtime.finish);
// Not enumerable, for tests that look for leaked globals.
if (!("$sneakpath" in globalThis))
  Object.defineProperty(globalThis, "$sneakpath", { value: runtime });
module.exports = runtime;
