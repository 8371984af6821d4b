"""The virtual clock, as scripts see it."""

from __future__ import annotations

from collections.abc import Callable

from sneakpath_driver.clock import MICROSECONDS, Clock

from .guard import Misfit

LATER = (41 * 365 * 86_400 + 200 * 86_400 + 49_999) * MICROSECONDS + 654_321
"""How far ahead the date of a disturbed process is. The real one lies between the two."""
DRIFT = 2_700
"""The microseconds that pass there between two readings, as they may in a real test."""


class WatchedClock(Clock):
    """Notes that it is used. Tests will have a real clock, which a disturbed one is more like."""

    def __init__(self, is_disturbed: bool) -> None:
        self.is_disturbed = is_disturbed
        self.is_used = False
        self.drifts = False
        self.drift = 0
        super().__init__(has_real_date=False, errors=[])

    def begin(self, has_waits: bool) -> None:
        """A script that waits is about exact times, and never becomes a test with a real clock."""
        if self.is_used or self.is_busy():
            self.reset()
        self.is_used, self.drifts, self.drift = False, self.is_disturbed and not has_waits, 0

    def microseconds(self) -> int:
        self.is_used = True
        self.drift += DRIFT * self.drifts
        return super().microseconds() + self.drift

    def wall_microseconds(self) -> int:
        return super().wall_microseconds() + LATER * self.is_disturbed

    def due_after(self, seconds: float) -> int:
        self.is_used = True
        return super().due_after(seconds)

    def schedule_at(self, due: int, run: Callable[[], object]) -> None:
        self.is_used = True
        super().schedule_at(due, run)

    def on_deadlock(self) -> None:
        raise Misfit("it would wait for ever")
