"""A cash machine with one account. Each method returns what the machine does, if anything."""

from __future__ import annotations

PIN = 1234
MAX_ATTEMPTS = 3
OPENING_BALANCE = 100


class Atm:
    def __init__(self) -> None:
        self.balance = OPENING_BALANCE
        self.has_card = False
        self.signed_in = False
        self.attempts_left = MAX_ATTEMPTS
        self.requested: int | None = None

    def card(self) -> str | None:
        if self.has_card:
            return None
        self.has_card = True
        self.attempts_left = MAX_ATTEMPTS
        return "ask_pin"

    def pin(self, code: int) -> str | None:
        if not self.has_card or self.signed_in or self._locked():
            return None
        if code == PIN:
            self.signed_in = True
            return "menu"
        self.attempts_left -= 1
        return "retain" if self._locked() else "retry"

    def withdraw(self, amount: int) -> str | None:
        if not self.signed_in or self.requested is not None:
            return None
        if not self._can_pay(amount):
            return "refused"
        self.requested = amount
        return "ask_confirm"

    def confirm(self) -> str | None:
        if self.requested is None:
            return None
        self.balance -= self.requested
        self.requested = None
        return "cash"

    def cancel(self) -> str | None:
        if self.requested is not None:
            self.requested = None
            return "menu"
        if not self.has_card or self._locked():
            return None
        self._end_session()
        return "eject"

    def service(self) -> str | None:
        if not self._locked():
            return None
        self._end_session()
        self.balance = OPENING_BALANCE
        return "ready"

    def _can_pay(self, amount: int) -> bool:
        return 0 < amount <= self.balance

    def _locked(self) -> bool:
        return self.has_card and self.attempts_left == 0

    def _end_session(self) -> None:
        self.has_card = False
        self.signed_in = False
