"use strict";
import { log } from "node:console";

export class Till {
  static open = true;

  pay(a, b, c) {
    log({ "key": "paid" });
    return a-b*-c;
  }
}
