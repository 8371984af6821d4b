// Runs Mocha again and again in one process. It is the first module that Mocha is told to require.
//
// The first run is Mocha's own, and tells the options and the files. For each later one, the globals
// are put back, and all modules load anew but for Mocha and the compilers. That includes libraries,
// which may hold what an earlier mutant gave them.
"use strict";

const isPreloaded = "$sneakpath" in globalThis;

const { existsSync, readFileSync, realpathSync } = require("node:fs");
const Module = require("node:module");
const { dirname, extname, join, resolve } = require("node:path");
const { pathToFileURL } = require("node:url");
const { isModuleNamespaceObject } = require("node:util/types");

const run = require("./run.cjs");
const server = require("./server.cjs");
const { noteCommonState, noteListeners, noteProperties } = require("./shared_state.cjs");

const KEPT_PACKAGES =
  `mocha @babel/(?!polyfill|runtime)[^/]+ babel-(?!polyfill|runtime)[^/]+ @swc/core
  @swc-node/[^/]+ coffee-?script esbuild esbuild-register pirates sucrase ts-node tsconfig-paths tsx
  typescript`.split(/\s+/);
/** An addon cannot be loaded twice. */
const KEPT = new RegExp(`/node_modules/(${KEPT_PACKAGES.join("|")})/(?!node_modules/)|\\.node$`);
const HOOK_EVENTS = ["beforeAll", "beforeEach", "afterEach", "afterAll"];
const OWN_PRELOAD = /(^|\s)(-r|--require|--import)[= ]"?(\.|\/(?!\S*\/node_modules\/))/;

if (isPreloaded || OWN_PRELOAD.test([process.env.NODE_OPTIONS, ...process.execArgv].join(" "))) {
  server.refuse("an option of Node loads a module of the project");
}
if (!Module.register) server.refuse("this Node cannot load an ES module anew");

const fromMocha = Module.createRequire(realpathSync(process.argv[1]));
const Mocha = fromMocha("mocha");
/** The number of the run, which the thread of the hooks reads. */
const round = new Int32Array(new SharedArrayBuffer(4));
Module.register(pathToFileURL(join(__dirname, "fresh_imports.mjs")), { data: { round, KEPT } });

requireWhatWasOnlyRegistered();

const firstModules = new Set(Object.keys(require.cache));
const takeListeners = noteListeners();
const restoreGlobals = noteCommonState();
let restoreLoaders = () => true;

/**
 * Node registers a CommonJS module that an ES module imports before it runs it. If it remembers the
 * same `require` from an earlier run, it takes that for a cycle. So a new file has to ask again.
 */
function requireWhatWasOnlyRegistered() {
  const plainRequire = Module.prototype.require;
  /** @type {(this: Module, name: string) => unknown} */
  function checkedRequire(name) {
    const exported = plainRequire.call(this, name);
    const isEmpty = Object(exported) === exported && Reflect.ownKeys(exported).length === 0;
    if (!isEmpty || round[0] === 0 || this.filename?.startsWith(__dirname)) return exported;
    let file;
    try {
      file = Module.createRequire(this.filename).resolve(name);
    } catch {
      // It is a mock, with no file.
      return exported;
    }
    if (require.cache[file]?.loaded !== false) return exported;
    return Module.createRequire(join(__dirname, `run-${round[0]}`, "index.js"))(file);
  }
  Object.assign(Module.prototype, { require: checkedRequire });
}

/** The compilers are hooked in by now. They stay so, and none may be hooked in twice. */
function noteLoaders() {
  restoreLoaders = noteProperties([Module, Module.prototype, require.extensions]);
  const tsNode = /** @type {any} */ (process)[Symbol.for("ts-node.register.instance")];
  if (!tsNode) return;
  // The others keep what they have compiled.
  const [compile, compiled] = [tsNode.compile, new Map()];
  tsNode.compile = (/** @type {string} */ code, /** @type {string} */ file) => {
    const key = `${file}\0${code}`;
    if (!compiled.has(key)) compiled.set(key, compile(code, file));
    return compiled.get(key);
  };
}

function tidy() {
  const isWhole = restoreGlobals() && restoreLoaders();
  for (const [file, module] of Object.entries(require.cache)) {
    if (firstModules.has(file) || file.startsWith(__dirname) || KEPT.test(file)) continue;
    if (round[0] > 0 && isModuleNamespaceObject(module?.exports)) {
      server.refuse("CommonJS requires an ES module, which cannot be loaded anew");
    }
    delete require.cache[file];
  }
  return isWhole;
}

/** @type {(folder: string) => boolean} */
function holdsEsModules(folder) {
  const manifest = join(folder, "package.json");
  if (existsSync(manifest)) return JSON.parse(readFileSync(manifest, "utf8")).type === "module";
  return dirname(folder) !== folder && holdsEsModules(dirname(folder));
}

/** @param {string} file Mocha may require an ES module, which would give that of the first run. */
async function load(file) {
  const ending = extname(file);
  if (ending.startsWith(".m") || (!ending.startsWith(".c") && holdsEsModules(dirname(file)))) {
    try {
      return await import(pathToFileURL(file).href);
    } catch (error) {
      if (/** @type {any} */ (error)?.code !== "ERR_UNKNOWN_FILE_EXTENSION") throw error;
    }
  }
  return Module.createRequire(fromMocha.resolve("mocha"))(file);
}

/** @param {string} name As `--require` takes it. `undefined` for a module that stays loaded. */
function fileToRequire(name) {
  const isPath = existsSync(name) || existsSync(`${name}.js`);
  if (!isPath && KEPT.test(`/node_modules/${name}/`)) return undefined;
  return require.resolve(isPath ? resolve(name) : name, { paths: [".", dirname(process.argv[1])] });
}

/** @type {Map<string, boolean>} Whether each file has tests, and adds no hook for those of others. */
const keepsToItself = new Map();

/**
 * To load the files takes longer than to run a few tests. So a run of chosen tests, which makes no
 * survivor, passes over those that only add other tests.
 * @param {any} mocha
 * @param {{files: string[], file?: string[]}} options The second are those of `--file`.
 */
async function loadTests(mocha, { files, file: setUps = [] }) {
  const { suite } = mocha;
  let [hasTests, hasHooks] = [false, false];
  for (const event of ["suite", "test"]) suite.on(event, () => (hasTests = true));
  for (const event of HOOK_EVENTS) suite.on(event, () => (hasHooks = true));
  const { tests, mayLoadLess } = run.request;
  for (const file of files.map((it) => resolve(it))) {
    if (tests && mayLoadLess && keepsToItself.get(file) && !run.isWanted(file)) continue;
    [hasTests, hasHooks] = [false, setUps.some((it) => resolve(it) === file)];
    suite.emit("pre-require", globalThis, file, mocha);
    suite.emit("require", await load(file), file, mocha);
    suite.emit("post-require", globalThis, file, mocha);
    if (!keepsToItself.has(file)) keepsToItself.set(file, hasTests && !hasHooks);
  }
}

/** @param {any} options */
async function runAgain(options) {
  const plugins = [];
  for (const file of (options.require ?? []).map(fileToRequire).filter(Boolean)) {
    const exported = await load(file);
    plugins.push((isModuleNamespaceObject(exported) && exported.default) || exported || {});
  }
  restoreLoaders();
  const mocha = new Mocha({
    ...options,
    bail: run.request.mayStopEarly,
    rootHooks: undefined,
    globalSetup: plugins.flatMap((it) => it.mochaGlobalSetup ?? []),
    globalTeardown: plugins.flatMap((it) => it.mochaGlobalTeardown ?? []),
  });
  for (const { mochaHooks: hooks } of plugins) {
    if (hooks) mocha.rootHooks?.(typeof hooks === "function" ? await hooks() : hooks);
  }
  await loadTests(mocha, options);
  mocha.run();
}

/** @type {any} */
let firstOptions;

/**
 * Follows the end of each run.
 * @param {any} options
 * @param {number} failures
 */
async function follow(options, failures) {
  firstOptions ??= options;
  const hasFailed = failures > 0 && !options.passOnFailingTestSuite;
  process.exitCode = hasFailed ? 1 : 0;
  await server.untilIdle(options.exit || run.mayStop());
  const listeners = takeListeners();
  try {
    process.exitCode = hasFailed ? 1 : 0;
    server.playExit(listeners);
    server.lookForStrays();
    server.turn(tidy);
    round[0]++;
    await runAgain(firstOptions);
  } catch (error) {
    // As where a file of tests does not load.
    console.error(error);
    process.exit(1);
  }
}

module.exports = { follow, noteLoaders };
