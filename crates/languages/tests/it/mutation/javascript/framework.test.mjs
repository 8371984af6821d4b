import assert from "node:assert/strict";
import test, { after, afterEach, before, beforeEach, describe, it, mock } from "node:test";

import { sign } from "./sign.mjs";

const log = [];

describe("hooks", () => {
  before(() => log.push("before"));
  beforeEach(() => log.push("each"));
  afterEach(() => log.push("done"));
  after(() => assert.equal(log.splice(0).join(" "), "before each inner test done"));
  describe("inner", async () => {
    await null;
    beforeEach(() => log.push("inner"));
    it("runs", () => log.push("test"));
  });
});

describe("state", () => {
  const seen = [];
  it("is fresh", () => assert.equal(seen.push(sign(1)), 1));
});

for (const value of [1, 2]) test("same name", () => console.log(sign(value)));

test("subtests", async (t) => {
  await t.test("inner", (t) => t.assert.equal(sign(5), 1));
  await t.test("known to fail", { todo: true }, () => assert.fail());
});

test("callback", (t, done) => setImmediate(() => done(sign(5) === 1 ? null : new Error("no"))));

test("mocks", (t) => {
  assert.equal(Math.abs(-1), 1);
  t.mock.method(Math, "abs", mock.fn(sign));
  assert.equal(Math.abs(7), 1);
});

test.skip("skipped", () => assert.fail());
it.todo("to do");
describe("left out", { skip: "why" }, () => it("fails", () => assert.fail()));

test("never settles", () => new Promise((resolve) => sign(5) && resolve()));
