"""The cash machine with three planted bugs."""

from __future__ import annotations

from atm import PIN, Atm


class FaultyAtm(Atm):
    def cancel(self) -> str | None:
        output = super().cancel()
        # A wrong target: cancelling a withdrawal shows the menu, but ends the session.
        if output == "menu":
            self._end_session()
        return output

    def _can_pay(self, amount: int) -> bool:
        # A wrong boundary: the whole balance cannot be withdrawn.
        return 0 < amount < self.balance

    def pin(self, code: int) -> str | None:
        # A sneak path: the right PIN still works after the card is kept.
        if self._locked() and code == PIN:
            self.attempts_left = 1
        return super().pin(code)
