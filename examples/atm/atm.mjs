// A cash machine with one account. Each method returns what the machine does, if anything.

const PIN = 1234;
const MAX_ATTEMPTS = 3;
const OPENING_BALANCE = 100;

export class Atm {
  #balance = OPENING_BALANCE;
  #hasCard = false;
  #signedIn = false;
  #attemptsLeft = MAX_ATTEMPTS;
  /** @type {number | null} */
  #requested = null;

  card() {
    if (this.#hasCard) return null;
    this.#hasCard = true;
    this.#attemptsLeft = MAX_ATTEMPTS;
    return "ask_pin";
  }

  /** @param {number} code */
  pin(code) {
    if (!this.#hasCard || this.#signedIn || this.#isLocked()) return null;
    if (code === PIN) {
      this.#signedIn = true;
      return "menu";
    }
    this.#attemptsLeft -= 1;
    return this.#isLocked() ? "retain" : "retry";
  }

  /** @param {number} amount */
  withdraw(amount) {
    if (!this.#signedIn || this.#requested !== null) return null;
    if (amount <= 0 || amount > this.#balance) return "refused";
    this.#requested = amount;
    return "ask_confirm";
  }

  confirm() {
    if (this.#requested === null) return null;
    this.#balance -= this.#requested;
    this.#requested = null;
    return "cash";
  }

  cancel() {
    if (this.#requested !== null) {
      this.#requested = null;
      return "menu";
    }
    if (!this.#hasCard || this.#isLocked()) return null;
    this.#endSession();
    return "eject";
  }

  service() {
    if (!this.#isLocked()) return null;
    this.#endSession();
    this.#balance = OPENING_BALANCE;
    return "ready";
  }

  #isLocked() {
    return this.#hasCard && this.#attemptsLeft === 0;
  }

  #endSession() {
    this.#hasCard = false;
    this.#signedIn = false;
  }
}
