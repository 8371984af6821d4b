"""A virtual clock behind the modules `time` and `datetime`, and `threading.Timer`."""

from __future__ import annotations

import contextlib
import heapq
import importlib
import itertools
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

from . import calendars

MICROSECONDS = 1_000_000
START = 1000 * MICROSECONDS
"""Not zero, which programs take for "never"."""
MIDNIGHT = 946_684_800
"""The Unix time of START: 1 January 2000, in UTC."""
MAX_GAIN = 499
"""In microseconds. More would show in a reading that is rounded to milliseconds."""


class Clock:
    def __init__(self, has_real_date: bool) -> None:
        self.is_on = True
        self.now = START
        self.reading = (START, 0)
        """When the clock was last read, and what it had gained by then."""
        self.timers: list[tuple[int, int, Callable[[], object]]] = []
        self.other: Any = (START, self.reading, [], [])
        """The time, reading, timers and results of the instance that is not running."""
        self.order = itertools.count()
        self.results: list[object] = []
        """What the timers' functions returned."""
        self.after_timer: Callable[[], None] = lambda: None
        # These keep their own reference to the real clock, which their timeouts need.
        for module in ("queue", "subprocess"):
            importlib.import_module(module)
        for name in ("monotonic", "perf_counter"):
            self.replace(time, name, self.seconds)
            self.replace(time, f"{name}_ns", self.ns)
        if not has_real_date:
            calendars.install(self)
        self.replace(time, "sleep", self.sleep)
        self.replace(threading.Timer, "start", self.start_timer)

    def replace(self, owner: object, name: str, virtual: Callable[..., object]) -> None:
        """Whoever imports the replacement gets the real thing again once the clock is off."""
        real = getattr(owner, name)

        def either(*arguments: object) -> object:
            return (virtual if self.is_on else real)(*arguments)

        setattr(owner, name, either if isinstance(owner, type) else Unbound(either))

    def reset(self) -> None:
        self.now, self.reading = START, (START, 0)
        self.timers.clear()
        self.results.clear()
        self.other = (START, self.reading, [], [])

    @contextlib.contextmanager
    def aside(self) -> Iterator[None]:
        """Is the clock of the second instance for a while."""
        self.swap()
        try:
            yield
        finally:
            self.swap()

    def swap(self) -> None:
        own = (self.now, self.reading, self.timers, self.results)
        self.now, self.reading, self.timers, self.results = self.other
        self.other = own

    def microseconds(self) -> int:
        """What all clocks show. It gains one at each new time, which is more than floats round
        away, so `now - then >= 0.2` holds after exactly 200 ms. Timers keep the exact time.
        """
        then, gain = self.reading
        if then != self.now:
            gain = min(gain + 1, MAX_GAIN)
            self.reading = (self.now, gain)
        return self.now + gain

    def seconds(self) -> float:
        return self.microseconds() / MICROSECONDS

    def ns(self) -> int:
        return self.microseconds() * 1000

    def wall_microseconds(self) -> int:
        return MIDNIGHT * MICROSECONDS + self.microseconds() - START

    def wall_seconds(self) -> float:
        return self.wall_microseconds() / MICROSECONDS

    def sleep(self, seconds: float) -> None:
        if threading.current_thread() is threading.main_thread():
            self.advance(seconds)
        else:  # A background loop must not drive the clock.
            threading.Event().wait(seconds)

    def start_timer(self, timer: Any) -> None:
        def run() -> object:
            if timer.finished.is_set():
                return None
            timer.finished.set()
            return timer.function(*timer.args, **timer.kwargs)

        timer.is_alive = lambda: not timer.finished.is_set()
        timer.join = lambda timeout=None: None
        self.schedule(timer.interval, run)

    def schedule(self, seconds: float, run: Callable[[], object]) -> None:
        due = self.now + round(max(seconds, 0) * MICROSECONDS)
        heapq.heappush(self.timers, (due, next(self.order), run))

    def fire_next(self) -> None:
        self.now, _, run = heapq.heappop(self.timers)
        self.results.append(run())

    def advance(self, seconds: float) -> None:
        end = self.now + round(seconds * MICROSECONDS)
        while self.timers and self.timers[0][0] <= end:
            self.fire_next()
            self.after_timer()
        self.now = max(self.now, end)


class Unbound:
    """Like a built-in function, it does not become a method where a class holds it."""

    def __init__(self, function: Callable[..., object]) -> None:
        self.function = function

    def __call__(self, *arguments: object) -> object:
        return self.function(*arguments)
