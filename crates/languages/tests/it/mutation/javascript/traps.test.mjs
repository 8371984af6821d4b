import assert from "node:assert/strict";
import { beforeEach, describe, it } from "node:test";

import loose from "./loose.cjs";
import { Traps } from "./traps.mjs";

describe("traps", () => {
  let traps;
  beforeEach(() => (traps = new Traps()));
  it("fields", () => assert.deepEqual([traps.box(), traps.start], [{ size: 2 }, 4]));
  it("chains", () => {
    assert.equal(traps.chain(null), "undefined");
    assert.equal(traps.chain({ next: { value: 5 } }), 5);
  });
  it("labels", () => assert.equal(traps.labels([[1, 0, 1], [1]]), 2));
  it("cases", () => assert.deepEqual([traps.kind(-1), traps.kind(7)], ["low 2", 7]));
  it("caches", () => assert.equal(traps.cache(), 1));
  it("caches again", () => assert.equal(traps.cache(), 1));
  it("suspends", async () => {
    assert.deepEqual([...traps.count(), await traps.later()], [undefined, 1, 9]);
  });
  it("old style", () => {
    const { isStrict, twice } = loose.kinds;
    assert.deepEqual([isStrict(), twice(true), twice(false)], [true, 1, undefined]);
  });
});
