// Serves a JavaScript or TypeScript class over the adapter protocol. Embedded in Sneakpath; needs
// Node 20. The protocol is on descriptors 3 and 4, where no print and no subprocess meets it.

import { readSync, writeSync } from "node:fs";

import { HarnessError } from "./errors.mjs";
import { Program } from "./program.mjs";
import { Subject } from "./subject.mjs";

const [REQUESTS, REPLIES] = [3, 4];
// Bound now, since the program may patch them.
const { parse, stringify } = JSON;
const { exit } = process;

/** No text of the user's starts so. It carries whole numbers that are too big for a double. */
const BIG = `bigint${Math.random()}:`;

function* lines() {
  /** @type {Buffer[]} */
  let parts = [];
  const chunk = Buffer.alloc(1 << 16);
  for (let size; (size = readSync(REQUESTS, chunk)) > 0; ) {
    let rest = chunk.subarray(0, size);
    for (let end; (end = rest.indexOf("\n")) >= 0; rest = rest.subarray(end + 1)) {
      yield Buffer.concat([...parts, rest.subarray(0, end)]).toString();
      parts = [];
    }
    parts.push(Buffer.from(rest));
  }
}

/** @param {string} line */
function decode(line) {
  if (!/\d{16}/.test(line)) return parse(line);
  const marked = line.replace(/"(?:\\.|[^"\\])*"|-?\d[\d.eE+-]*/g, (token) =>
    /^-?\d+$/.test(token) && !Number.isSafeInteger(+token) ? `"${BIG}${token}"` : token,
  );
  return parse(marked, (_, value) =>
    value?.startsWith?.(BIG) ? BigInt(value.slice(BIG.length)) : value,
  );
}

/** @param {unknown} reply */
function encode(reply) {
  try {
    const line = stringify(reply);
    if (!line.includes("\\ud")) return line;
  } catch {
    // It holds a BigInt.
  }
  const line = stringify(reply, (_, value) => {
    if (typeof value === "bigint") return BIG + value;
    // Half a surrogate pair is no text in UTF-8.
    return typeof value === "string" ? Buffer.from(value).toString() : value;
  });
  return line.replace(new RegExp(`"${BIG}(-?\\d+)"`, "g"), "$1");
}

/** @param {unknown} reply */
function send(reply) {
  const bytes = Buffer.from(`${encode(reply)}\n`);
  for (let done = 0; done < bytes.length; ) done += writeSync(REPLIES, bytes, done);
}

/**
 * @param {Subject} subject
 * @param {Record<string, any>} request
 */
async function answer(subject, request) {
  switch (request.op) {
    case "hello":
      return send({ protocol: 1, batch: true, has_clock: true, ...(await subject.describe()) });
    case "bind":
      subject.bind(request);
      return send({});
    case "reset":
      await subject.reset();
      return send({});
    case "step":
    case "wait": {
      const reply = await subject.perform(subject.prepare(request));
      return send(typeof reply === "string" ? { outputs: [reply] } : reply);
    }
    case "run": {
      const calls = request.calls.map((/** @type {object} */ call) => subject.prepare(call));
      for (const test of request.tests) send(await subject.runTest(calls, test));
      return;
    }
    case "check":
      return send(await subject.check(request.state));
    default:
      throw new HarnessError(`the JavaScript driver does not support \`${request.op}\``);
  }
}

// The file is not the main script, so its own command line stays idle.
const [file] = process.argv.splice(2);
// A promise that never settles is a hang, and no quiet exit.
setInterval(() => {}, 1 << 30);

/** @type {Subject | undefined} */
let subject;
process.on("unhandledRejection", (reason) => subject?.strays.push(reason));
for (const line of lines()) {
  const request = decode(line);
  try {
    await answer((subject ??= new Subject(new Program(file), request.driver)), request);
  } catch (error) {
    if (!(error instanceof HarnessError)) throw error;
    send({ harness_error: error.message });
  }
}
exit(0);
