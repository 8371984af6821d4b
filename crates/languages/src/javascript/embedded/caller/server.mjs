// Lists what is public in JavaScript or TypeScript, and runs scripts of calls on it. Embedded in
// Sneakpath; needs Node 20.

import { readFileSync } from "node:fs";
import { tmpdir } from "node:os";

import { decode, lines, send } from "../driver/channel.mjs";
import { Clock } from "../driver/clock.mjs";
import { HarnessError } from "../driver/errors.mjs";
import { runtimeAbove } from "../driver/runtime.mjs";
import { keepTranslationsIn } from "../driver/typescript.mjs";
import { markDeliberateErrors } from "./blame.mjs";
import { Catalogue } from "./catalogue.mjs";
import { guard, installGuards } from "./guards.mjs";
import { Modules } from "./modules.mjs";
import { Runner } from "./runner.mjs";

// Bound now, since the guards replace it.
const { exit } = process;

// The code's own command line stays idle.
const [jobFile] = process.argv.splice(2);
/** @type {import("./declared.mjs").Job} */
const job = JSON.parse(readFileSync(jobFile, "utf8"));
const runtime = runtimeAbove(job.root);
const clock = new Clock(false);
keepTranslationsIn(tmpdir());
markDeliberateErrors();
installGuards();

const modules = new Modules(job, clock);
const catalogue = new Catalogue(job, modules);
const runner = new Runner(catalogue, modules, clock);

for (const line of lines()) {
  const request = decode(line);
  if (request.op === "list") {
    try {
      const listing = await catalogue.list();
      const variables = Object.fromEntries([...guard.variables].map((name) => [name, null]));
      send({ ...listing, variables });
    } catch (error) {
      if (!(error instanceof HarnessError)) throw error;
      send({ error: error.message });
    }
    continue;
  }
  runtime?.next();
  const isMutated = runtime?.on.includes(1) ?? false;
  for (const script of request.scripts) {
    const run = await runner.run(script, request.keeps_state, isMutated);
    runtime?.next();
    send(run);
  }
}
exit(0);
