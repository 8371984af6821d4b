import assert from "node:assert/strict";
import { beforeEach, describe, it } from "node:test";

import { Desk } from "./desk.mjs";

describe("a desk", () => {
  let desk;
  const returnedOn = (day) => {
    desk.borrow("ann", "atlas");
    desk.today = day;
    return desk.giveBack("ann", "atlas");
  };

  beforeEach(() => {
    desk = new Desk();
    desk.stock("atlas", 1);
    desk.stock("primer", 5);
  });

  it("needs a loan period", () => assert.throws(() => new Desk(0), RangeError));
  it("needs a limit", () => assert.throws(() => new Desk(7, 0), RangeError));
  it("refuses no copies", () => assert.throws(() => desk.stock("atlas", 0), RangeError));
  it("refuses half a copy", () => assert.throws(() => desk.stock("atlas", 1.5), RangeError));
  it("has none of an unknown title", () => assert.equal(desk.available("novel"), 0));
  it("adds copies", () => {
    desk.stock("atlas", 2);
    assert.equal(desk.available("atlas"), 3);
  });
  it("lends a copy", () => {
    assert.equal(desk.borrow("ann", "primer"), "lent");
    assert.deepEqual([desk.available("primer"), desk.available("atlas")], [4, 1]);
  });
  it("runs out", () => {
    desk.borrow("ann", "atlas");
    assert.equal(desk.borrow("bob", "atlas"), "unavailable");
  });
  it("limits each reader", () => {
    const answers = ["ann", "ann", "ann", "ann", "bob"].map((who) => desk.borrow(who, "primer"));
    assert.deepEqual(answers, ["lent", "lent", "lent", "too many", "lent"]);
  });
  it("numbers holds", () => {
    const places = ["ann", "bob", "ann"].map((who) => desk.hold(who, "atlas"));
    assert.deepEqual(places, [1, 2, 1]);
  });
  it("holds no unknown title", () => assert.throws(() => desk.hold("ann", "novel"), /unknown/));
  it("keeps a held copy", () => {
    desk.hold("ann", "atlas");
    assert.equal(desk.borrow("bob", "atlas"), "unavailable");
  });
  it("ends a hold with the loan", () => {
    desk.hold("ann", "atlas");
    assert.equal(desk.borrow("ann", "atlas"), "lent");
    assert.equal(desk.hold("bob", "atlas"), 1);
  });
  it("renews twice", () => {
    desk.borrow("ann", "atlas");
    const answers = [1, 2, 3].map(() => desk.renew("ann", "atlas"));
    assert.deepEqual(answers, [true, true, false]);
  });
  it("moves the due day", () => {
    desk.borrow("ann", "atlas");
    desk.renew("ann", "atlas");
    desk.today = 43;
    assert.equal(desk.giveBack("ann", "atlas"), 20);
  });
  it("renews nothing late", () => {
    desk.borrow("ann", "atlas");
    desk.today = 22;
    assert.equal(desk.renew("ann", "atlas"), false);
  });
  it("renews nothing held", () => {
    desk.borrow("ann", "atlas");
    desk.hold("bob", "atlas");
    assert.equal(desk.renew("ann", "atlas"), false);
  });
  it("knows whose loan it is", () => {
    desk.borrow("ann", "atlas");
    assert.throws(() => desk.giveBack("bob", "atlas"), /no such loan/);
  });
  it("shelves a return", () => {
    returnedOn(3);
    assert.equal(desk.available("atlas"), 1);
  });
  it("charges nothing on the due day", () => assert.equal(returnedOn(21), 0));
  it("charges for a day", () => assert.equal(returnedOn(22), 20));
  it("charges for a week", () => assert.equal(desk.fineFor(7), 140));
  it("charges more after a week", () => assert.equal(desk.fineFor(9), 240));
  it("caps a fine", () => assert.equal(desk.fineFor(60), 1000));
  it("blocks a debtor", () => {
    returnedOn(40);
    assert.equal(desk.borrow("ann", "primer"), "blocked");
  });
  it("takes part of a debt", () => {
    returnedOn(24);
    assert.deepEqual([desk.pay("ann", 25), desk.owed("ann")], [0, 35]);
  });
  it("gives change", () => {
    returnedOn(22);
    assert.deepEqual([desk.pay("ann", 50), desk.owed("ann")], [30, 0]);
  });
  it("takes no empty payment", () => assert.throws(() => desk.pay("ann", 0), RangeError));
  it("lists nothing on the due day", () => {
    desk.borrow("ann", "atlas");
    desk.today = 21;
    assert.deepEqual(desk.overdue(), []);
  });
  it("lists the oldest first", () => {
    desk.borrow("ann", "atlas");
    desk.borrow("bob", "primer");
    desk.renew("ann", "atlas");
    desk.today = 50;
    assert.deepEqual(desk.overdue(), ["primer", "atlas"]);
  });
});
