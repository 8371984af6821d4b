#!/usr/bin/env node
// No semicolons, on purpose.
import loose from "./loose.cjs"

const LIMIT = 2 + 1
let cached

export class Base {
  constructor(start = 2 * 2) { this.start = start }
}

export class Traps extends Base {
  static made = 0
  #step = LIMIT - 1
  box = () => ({ size: this.#step })

  constructor() {
    super()
    Traps.made++
    ;[this.low, this.high] = [1, 9]
  }

  get step() { return(this.#step) }

  chain(node) { return node?.next.value ?? typeof undeclared }

  labels(rows) {
    let found = 0
    outer: for (const row of rows)
      for (const cell of row)
        if (!cell) continue outer
        else found++
    return found
  }

  kind(value) {
    switch (value) { case 0: case-1:return`low ${this.step}` }
    return new loose.kinds.Plain(value).value
  }

  cache() { return cached ??= this.start % 3 }

  *count() { yield; yield* [this.low] }

  async later() {
    try { await Promise.reject(new Error("no")) } catch { return this.high }
  }
}
