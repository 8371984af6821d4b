// Turns TypeScript into JavaScript, by Node itself or by the user's compiler. Types are not checked.

import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import Module, { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { basename, delimiter, dirname, join } from "node:path";

import { HarnessError } from "./errors.mjs";

/** @typedef {{code: string, map?: string}} Translation */

/** @type {((text: string, options?: object) => string) | undefined} */
const strip = /** @type {any} */ (Module).stripTypeScriptTypes;

/**
 * Nothing if this Node cannot strip types, or if that is not enough, as for an enum.
 * @param {string} text
 * @returns {Translation | undefined}
 */
export function stripped(text) {
  try {
    return strip && { code: strip(text) };
  } catch {
    return undefined;
  }
}

/** @type {string | undefined} */
let cache;

/** @param {string} folder Loading the compiler takes longer than most tests do. */
export function keepTranslationsIn(folder) {
  cache = folder;
}

/**
 * @param {string} file
 * @param {string} text
 * @returns {Translation}
 */
export function compiled(file, text) {
  if (!cache) return translated(file, text);
  const kept = join(cache, createHash("sha256").update(`${file}\0${text}`).digest("hex"));
  if (fs.existsSync(kept)) return JSON.parse(fs.readFileSync(kept, "utf8"));
  const { code, map } = translated(file, text);
  fs.writeFileSync(`${kept}.${process.pid}`, JSON.stringify({ code, map }));
  fs.renameSync(`${kept}.${process.pid}`, kept);
  return { code, map };
}

/**
 * @param {string} file
 * @param {string} text
 * @returns {Translation}
 */
function translated(file, text) {
  const compile = compilerFor(file);
  if (compile) return compile(text);
  const advice = `${basename(file)} needs a TypeScript compiler: run \`npm install --save-dev typescript\`, or put \`tsc\` on PATH`;
  if (!strip) throw new HarnessError(advice);
  // Some versions of Node can also translate what cannot be stripped.
  try {
    const code = strip(text, { mode: "transform", sourceMap: true });
    const map = code.match(/sourceMappingURL=data:.*base64,(.*)/)?.[1];
    return { code, map: map && Buffer.from(map, "base64").toString() };
  } catch (error) {
    throw new HarnessError(`${advice}. Node alone says: ${error}`);
  }
}

/**
 * A library is preferred to a command, which has to start anew for each file.
 * @param {string} file
 * @returns {((text: string) => Translation) | undefined}
 */
function compilerFor(file) {
  const own = installed("typescript", file);
  if (own?.transpileModule) return (text) => withTypeScript(own, file, text);
  const esbuild = installed("esbuild", file);
  if (esbuild) return (text) => withEsbuild(esbuild, file, text);
  const tsc = findTsc(file);
  if (!tsc) return undefined;
  const beside = installed("typescript", fs.realpathSync(tsc));
  if (beside?.transpileModule) return (text) => withTypeScript(beside, file, text);
  return (text) => withTsc(tsc, file, text);
}

/**
 * @param {string} name
 * @param {string} from
 */
function installed(name, from) {
  try {
    return createRequire(from)(name);
  } catch {
    return undefined;
  }
}

/** @param {string} file */
function findTsc(file) {
  const packages = createRequire(file).resolve.paths("typescript") ?? [];
  const path = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  const folders = [...packages.map((folder) => join(folder, ".bin")), ...path];
  return folders.map((folder) => join(folder, "tsc")).find((tsc) => fs.existsSync(tsc));
}

/** @param {string} file */
function optionsFor(file) {
  return {
    target: "es2022",
    module: file.endsWith(".cts") ? "commonjs" : "esnext",
    sourceMap: true,
  };
}

/**
 * @param {string} file
 * @param {string} words
 */
function refusal(file, words) {
  return new HarnessError(
    `${basename(file)} does not compile:\n  ${words.trim().replaceAll("\n", "\n  ")}`,
  );
}

/**
 * @param {any} ts
 * @param {string} file
 * @param {string} text
 */
function withTypeScript(ts, file, text) {
  const config = ts.findConfigFile(dirname(file), ts.sys.fileExists);
  const host = { ...ts.sys, readDirectory: () => [], onUnRecoverableConfigFileDiagnostic() {} };
  const project = config && ts.getParsedCommandLineOfConfigFile(config, {}, host)?.options;
  const { experimentalDecorators, emitDecoratorMetadata, useDefineForClassFields } = project ?? {};
  const { outputText, sourceMapText, diagnostics } = ts.transpileModule(text, {
    fileName: file,
    reportDiagnostics: true,
    compilerOptions: {
      ...optionsFor(file),
      experimentalDecorators,
      emitDecoratorMetadata,
      useDefineForClassFields,
    },
  });
  if (diagnostics.length === 0) return { code: outputText, map: sourceMapText };
  const style = {
    getCanonicalFileName: String,
    getCurrentDirectory: process.cwd,
    getNewLine: () => "\n",
  };
  throw refusal(file, ts.formatDiagnostics(diagnostics, style));
}

/**
 * @param {any} esbuild
 * @param {string} file
 * @param {string} text
 */
function withEsbuild(esbuild, file, text) {
  const format = file.endsWith(".cts") ? "cjs" : undefined;
  try {
    return esbuild.transformSync(text, {
      loader: "ts",
      target: "es2022",
      format,
      sourcemap: true,
      sourcefile: basename(file),
    });
  } catch (error) {
    throw refusal(file, /** @type {Error} */ (error).message);
  }
}

/**
 * From version 7, the compiler is a command and no library.
 * @param {string} tsc
 * @param {string} file
 * @param {string} text
 */
function withTsc(tsc, file, text) {
  const folder = fs.mkdtempSync(join(tmpdir(), "sneakpath-"));
  try {
    const compilerOptions = { ...optionsFor(file), noCheck: true, noResolve: true, types: [] };
    fs.writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions }));
    fs.writeFileSync(join(folder, basename(file)), text);
    const run = spawnSync(tsc, ["--project", "."], { cwd: folder, encoding: "utf8" });
    if (run.status !== 0) throw refusal(file, run.error?.message ?? run.stdout + run.stderr);
    const output = join(folder, basename(file).replace(/ts$/, "js"));
    return { code: fs.readFileSync(output, "utf8"), map: fs.readFileSync(`${output}.map`, "utf8") };
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}
