// A cash machine with one account, written around the screen that it shows.

const PIN = 1234;
const MAX_ATTEMPTS = 3;
const OPENING_BALANCE = 100;

type Screen =
  | { name: "welcome" }
  | { name: "pin"; attemptsLeft: number }
  | { name: "menu" }
  | { name: "confirm"; amount: number }
  | { name: "locked" };

export class Atm {
  private balance = OPENING_BALANCE;
  private screen: Screen = { name: "welcome" };

  card(): string | undefined {
    if (this.screen.name !== "welcome") return;
    return this.show({ name: "pin", attemptsLeft: MAX_ATTEMPTS }, "ask_pin");
  }

  pin(code: number): string | undefined {
    if (this.screen.name !== "pin") return;
    if (code === PIN) return this.show({ name: "menu" }, "menu");
    const attemptsLeft = this.screen.attemptsLeft - 1;
    if (attemptsLeft === 0) return this.show({ name: "locked" }, "retain");
    return this.show({ name: "pin", attemptsLeft }, "retry");
  }

  withdraw(amount: number): string | undefined {
    if (this.screen.name !== "menu") return;
    if (amount <= 0 || amount > this.balance) return "refused";
    return this.show({ name: "confirm", amount }, "ask_confirm");
  }

  confirm(): string | undefined {
    if (this.screen.name !== "confirm") return;
    this.balance -= this.screen.amount;
    return this.show({ name: "menu" }, "cash");
  }

  cancel(): string | undefined {
    if (this.screen.name === "confirm") return this.show({ name: "menu" }, "menu");
    if (this.screen.name !== "pin" && this.screen.name !== "menu") return;
    return this.show({ name: "welcome" }, "eject");
  }

  service(): string | undefined {
    if (this.screen.name !== "locked") return;
    this.balance = OPENING_BALANCE;
    return this.show({ name: "welcome" }, "ready");
  }

  private show(screen: Screen, message: string): string {
    this.screen = screen;
    return message;
  }
}
