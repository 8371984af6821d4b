import assert from "node:assert";
import { test } from "node:test";

import { Typed } from "./typed";

test("narrows", () => assert.deepEqual(["ab", 2].map((each) => new Typed().measure(each)), [2, 6]));
test("names", () => assert.deepEqual(new Typed().names().map((name) => name), ["b"]));
