type Coin = 1 | 2 | "note";

interface Payer {
  pay(coin: Coin): 0 | 1;
}

export const isDear = (price: number, name: string): boolean => price > 9 && name === "";
