console.log("loading");

enum Colour {
  Red,
  DarkBlue,
}

class Overflow extends Error {}

let tickets = 0;

export class Shelf {
  readonly items = new Set<number>();
  colour = Colour.Red;
  #isLit = false;

  constructor(private readonly capacity: number) {}

  get size(): number {
    return this.items.size;
  }

  isLit(): boolean {
    return this.#isLit;
  }

  put(item: number): string | string[] {
    console.log("putting", item);
    if (this.size === this.capacity) throw new Overflow("no room");
    this.items.add(item);
    return this.size === this.capacity ? ["stored", "full"] : "stored";
  }

  take(item: number): boolean {
    return this.items.delete(item);
  }

  discard(): string {
    this.items.clear();
    return "emptied";
  }

  paint(colour: Colour): Colour {
    const before = this.colour;
    this.colour = colour === Colour.Red ? Colour.Red : Colour.DarkBlue;
    return before;
  }

  total(weights: bigint[]): bigint {
    return weights.reduce((sum, weight) => sum + weight, 0n);
  }

  half(weight: number): number {
    return weight / 2;
  }

  echo(word: string): string {
    return word;
  }

  async fetch(): Promise<number> {
    await new Promise((resolve) => setTimeout(resolve));
    return this.size;
  }

  ticket(): number {
    return ++tickets;
  }

  light(): void {
    this.#isLit = true;
    setTimeout(() => (this.#isLit = false), 200);
  }
}
