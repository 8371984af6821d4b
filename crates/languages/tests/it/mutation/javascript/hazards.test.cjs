const assert = require("node:assert");
const test = require("node:test");

const hazards = require("./hazards.cjs");

test("loop", () => hazards.loop(2));
test("crash", () => hazards.crash(true));
test("hog", () => hazards.hog([]));
test("recurse", () => assert.equal(hazards.recurse(2), "end"));
