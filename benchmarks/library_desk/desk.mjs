// The lending desk of a library. Days are whole numbers, and money is in cents.

export class Desk {
  #copies = new Map();
  #loans = [];
  #holds = new Map();
  #fines = new Map();

  constructor(loanDays = 21, mostLoans = 3) {
    if (loanDays < 1 || mostLoans < 1) throw new RangeError("limits must be positive");
    this.loanDays = loanDays;
    this.mostLoans = mostLoans;
    this.today = 0;
  }

  stock(title, count) {
    if (!Number.isInteger(count) || count <= 0) throw new RangeError("bad count");
    this.#copies.set(title, (this.#copies.get(title) ?? 0) + count);
  }

  available(title) {
    let lent = 0;
    for (const loan of this.#loans) {
      if (loan.title === title) lent += 1;
    }
    return (this.#copies.get(title) ?? 0) - lent;
  }

  borrow(reader, title) {
    if (this.owed(reader) >= 500) return "blocked";
    const own = this.#loans.filter((loan) => loan.reader === reader);
    if (own.length >= this.mostLoans) return "too many";
    const queue = this.#holds.get(title) ?? [];
    const place = queue.indexOf(reader);
    const ahead = place < 0 ? queue.length : place;
    if (this.available(title) <= ahead) return "unavailable";
    if (place >= 0) queue.splice(place, 1);
    this.#loans.push({ reader, title, due: this.today + this.loanDays, renewals: 0 });
    return "lent";
  }

  hold(reader, title) {
    if (!this.#copies.has(title)) throw new Error("unknown title");
    const queue = this.#holds.get(title) ?? [];
    if (!queue.includes(reader)) queue.push(reader);
    this.#holds.set(title, queue);
    return queue.indexOf(reader) + 1;
  }

  renew(reader, title) {
    const loan = this.#loan(reader, title);
    if (loan.due < this.today || loan.renewals === 2) return false;
    if (this.#holds.get(title)?.length > 0) return false;
    loan.renewals += 1;
    loan.due += this.loanDays;
    return true;
  }

  giveBack(reader, title) {
    const loan = this.#loan(reader, title);
    this.#loans.splice(this.#loans.indexOf(loan), 1);
    const fine = this.fineFor(this.today - loan.due);
    this.#fines.set(reader, this.owed(reader) + fine);
    return fine;
  }

  fineFor(daysLate) {
    let fine = 0;
    for (let day = 1; day <= daysLate; day++) {
      fine += day > 7 ? 50 : 20;
    }
    return Math.min(fine, 1000);
  }

  pay(reader, amount) {
    if (amount <= 0) throw new RangeError("bad amount");
    const paid = Math.min(amount, this.owed(reader));
    this.#fines.set(reader, this.owed(reader) - paid);
    return amount - paid;
  }

  owed(reader) {
    return this.#fines.get(reader) ?? 0;
  }

  overdue() {
    const late = this.#loans.filter((loan) => loan.due < this.today);
    return late.sort((one, other) => one.due - other.due).map((loan) => loan.title);
  }

  #loan(reader, title) {
    const loan = this.#loans.find((each) => each.reader === reader && each.title === title);
    if (!loan) throw new Error("no such loan");
    return loan;
  }
}
