// JSON lines on descriptors 3 and 4, where no print and no subprocess meets them.

import fs from "node:fs";

const [REQUESTS, REPLIES] = [3, 4];
// Bound now, since the program may patch them.
const { parse, stringify } = JSON;
const { readSync, writeSync } = fs;

/** No text of the user's starts so. It carries whole numbers that are too big for a double. */
const BIG = `bigint${Math.random()}:`;

export function* lines() {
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
export function decode(line) {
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
export function send(reply) {
  const bytes = Buffer.from(`${encode(reply)}\n`);
  for (let done = 0; done < bytes.length; ) done += writeSync(REPLIES, bytes, done);
}
