// Keeps the code from what no test should do, and from ending the process or using its streams.

import childProcess from "node:child_process";
import dgram from "node:dgram";
import dns from "node:dns";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import net from "node:net";
import os from "node:os";
import workers from "node:worker_threads";

import { isPlatformAsking, isProjectAsking } from "./asker.mjs";

const CHANGES_FILES =
  /^(appendFile|l?ch(mod|own)|copyFile|cp|createWriteStream|(sym|un)?link|l?utimes|mkdir|mkdtemp|rename|rm|rmdir|truncate|watch|watchFile|writeFile)(Sync)?$/;
const LOOKS_AT_FILES =
  /^(access|createReadStream|exists|glob|l?stat|open|openAsBlob|opendir|readdir|readFile|readlink|realpath|statfs)(Sync)?$/;
/** @type {[string, object, string[]][]} */
const QUESTIONS = [
  ["the home folder", os, ["homedir"]],
  ["the temporary folder", os, ["tmpdir"]],
  ["the working folder", process, ["cwd"]],
  ["the user", os, ["userInfo"]],
  ["the user", process, ["getuid", "geteuid", "getgid", "getegid"]],
  ["the host's name or addresses", os, ["hostname", "networkInterfaces"]],
  ["the number of CPUs", os, ["cpus", "availableParallelism"]],
];
const TAKES_DESCRIPTOR = /^(close|f[a-z]+|readv?|readFile|writev?)(Sync)?$/;

/** The script is at fault, and the code is not. */
export class Misfit extends Error {}

export const guard = {
  /** Off while modules load, since their compiler needs files and processes. */
  isOn: false,
  /** What the code has tried since this was emptied. It may have caught the error. */
  breach: "",
  /** @type {Set<string>} The variables that the project has read while the guard was off. */
  variables: new Set(),
};

/** @param {string} what */
function refuse(what) {
  guard.breach = `it ${what}`;
  throw new Misfit(guard.breach);
}

function isCodeAsking() {
  return guard.isOn && !isPlatformAsking();
}

/**
 * @param {any} holder
 * @param {string[]} names
 * @param {(values: any[]) => boolean} isRefused
 * @param {string} [what] What such a call does, if its name does not say.
 */
function watch(holder, names, isRefused = () => guard.isOn, what) {
  for (const name of names.filter((each) => typeof holder[each] === "function")) {
    const deed = what ?? `calls \`${name}\``;
    holder[name] = new Proxy(holder[name], {
      apply: (real, self, values) =>
        isRefused(values) ? refuse(deed) : Reflect.apply(real, self, values),
      construct: (real, values, target) =>
        isRefused(values) ? refuse(deed) : Reflect.construct(real, values, target),
    });
  }
}

function guardFiles() {
  // All below the first that is free are those of the protocol, the runtime and Node.
  const free = fs.openSync("/dev/null", "r");
  fs.closeSync(free);
  const isOurs = (/** @type {unknown} */ it) => typeof it === "number" && it < free;
  const onlyReads = (/** @type {unknown} */ flags) =>
    !flags || flags === "r" || typeof flags === "function";
  for (const holder of [fs, fs.promises]) {
    const named = (/** @type {RegExp} */ form) => Object.keys(holder).filter((it) => form.test(it));
    watch(holder, named(CHANGES_FILES));
    watch(holder, named(TAKES_DESCRIPTOR), ([first]) => guard.isOn && isOurs(first));
    watch(holder, ["open", "openSync"], ([, flags]) => guard.isOn && !onlyReads(flags));
    watch(holder, named(LOOKS_AT_FILES), isCodeAsking, "looks at a file");
  }
}

/** With other answers, a test would fail on another machine, or do there what was never seen here. */
function guardMachine() {
  for (const [what, holder, names] of QUESTIONS)
    watch(holder, names, isCodeAsking, `asks for ${what}`);
  const check = (/** @type {string | symbol} */ name) => {
    if (typeof name !== "string") return;
    if (name !== "NODE_ENV" && isCodeAsking()) refuse("uses the environment");
    if (name && !guard.isOn && isProjectAsking()) guard.variables.add(name);
  };
  process.env = new Proxy(process.env, {
    get: (real, name) => (check(name), Reflect.get(real, name)),
    set: (real, name, value) => (check(name), Reflect.set(real, name, value)),
    has: (real, name) => (check(name), Reflect.has(real, name)),
    getOwnPropertyDescriptor: (real, name) => (
      check(name),
      Reflect.getOwnPropertyDescriptor(real, name)
    ),
    ownKeys: (real) => (check(""), Reflect.ownKeys(real)),
  });
}

function silence() {
  /** @type {(holder: any, name: string) => void} */
  const mute = (holder, name) => {
    const real = holder[name].bind(holder);
    holder[name] = (/** @type {unknown[]} */ ...values) =>
      guard.isOn ? (name === "write" ? true : undefined) : real(...values);
  };
  for (const name of ["log", "info", "debug", "warn", "error", "trace"]) mute(console, name);
  for (const stream of [process.stdout, process.stderr]) mute(stream, "write");
}

export function installGuards() {
  silence();
  guardFiles();
  guardMachine();
  watch(childProcess, Object.keys(childProcess));
  watch(workers, ["Worker"]);
  watch(net.Socket.prototype, ["connect"]);
  watch(net.Server.prototype, ["listen"]);
  watch(dgram, ["createSocket"]);
  for (const holder of [dns, dns.promises]) {
    const asks = Object.keys(holder).filter((name) => /^(lookup|resolve|reverse)/.test(name));
    watch(holder, asks);
  }
  watch(globalThis, ["fetch"]);
  watch(Atomics, ["wait"]);
  watch(process, ["chdir", "kill", "umask"]);
  watch(process, ["exit", "abort"], () => true);
  const stdin = Object.getOwnPropertyDescriptor(process, "stdin");
  Object.defineProperty(process, "stdin", {
    get: () => (guard.isOn ? refuse("reads the terminal") : stdin?.get?.call(process)),
  });
  syncBuiltinESMExports();
}
