// Ends each woven file, on one line and without these comments. It is in the oldest syntax, since
// any tool may have to parse it, and it imports nothing that a bundler would look for.
// eslint-disable-next-line no-unused-vars
function $sneakpathLoad() {
  var near = globalThis.process;
  // A bare context of `vm` has no `process`, but its global object comes from a realm that has.
  if (!near || !near.versions) near = globalThis.constructor.constructor("return process")();
  var builtin = near.getBuiltinModule || require;
  // A test runner's sandbox has its own `process` and modules, which it mocks and resets.
  var real = builtin("vm").runInThisContext("process");
  if (real.getBuiltinModule) builtin = real.getBuiltinModule;
  else if (real.mainModule) builtin = real.mainModule.require.bind(real.mainModule);
  var host = "HOST";
  builtin("module").createRequire(host)(host).publishIn(globalThis);
}
