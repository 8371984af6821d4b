export enum Mode { Off = "off", On = "on" }
const enum Size { Small = 1, Large = Small << 1 }
const NAMES = ["a", "b"] as const;

class Base {
  constructor(protected readonly start: number) {}
}

export class Typed extends Base {
  mode: Mode = Mode.Off;

  constructor(private readonly extra = 3) {
    super(Size.Large);
  }

  measure(value: string | number): number {
    return typeof value === "string" ? value.length : value * this.extra!;
  }

  names() {
    return NAMES.slice(this.start - (1 as 1));
  }
}
