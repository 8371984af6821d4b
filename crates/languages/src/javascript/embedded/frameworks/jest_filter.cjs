// Chooses among the files that Jest has found.
"use strict";

const run = require("./run.cjs");

/** @param {string[]} files Jest 30 takes paths, and earlier versions take objects. */
module.exports = async (files) => ({
  filtered: files.filter(run.isWanted).flatMap((test) => [test, { test }]),
});
