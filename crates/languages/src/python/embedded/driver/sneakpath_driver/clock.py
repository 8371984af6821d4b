"""A virtual clock behind the modules `time` and `datetime`, and the waits of threads."""

from __future__ import annotations

import contextlib
import heapq
import importlib
import itertools
import os
import time
import types
from collections.abc import Callable, Iterator
from typing import Any

from . import calendars, waiting
from .scheduler import Scheduler

MICROSECONDS = 1_000_000
START = 1000 * MICROSECONDS
"""Not zero, which programs take for "never"."""
MIDNIGHT = 946_684_800
"""The Unix time of START: 1 January 2000, in UTC."""
LONGEST_WAIT = 1e12
"""In seconds. A program may wait for an infinite time."""
MAX_GAIN = 499
"""In microseconds. More would show in a reading that is rounded to milliseconds."""


class Clock:
    def __init__(self, has_real_date: bool, errors: list[BaseException]) -> None:
        """With a real date there is a real server too, whose client's threads stay real."""
        self.is_on = True
        self.now = START
        self.reading = (START, 0)
        """When the clock was last read, and what it had gained by then."""
        self.slack = 0.0
        """The seconds of all waits that were too short to move `now`."""
        self.timers: list[tuple[int, int, Callable[[], object]]] = []
        self.other: Any = (START, self.reading, [], [])
        """The time, reading, timers and results of the instance that is not running."""
        self.order = itertools.count()
        self.results: list[object] = []
        """What the timers' functions returned."""
        self.after_timer: Callable[[], None] = lambda: None
        self.errors = errors
        """Gets the exceptions that end threads."""
        self.scheduler = Scheduler(self)
        self.real_sleep = time.sleep
        # It keeps its own reference to the real clock, which its timeouts need.
        importlib.import_module("subprocess")
        # Its polls would go on for ever if the clock stood still.
        connections = importlib.import_module("multiprocessing.connection")
        vars(connections)["time"] = types.SimpleNamespace(**vars(time))
        for name in ("monotonic", "perf_counter"):
            self.replace(time, name, self.seconds)
            self.replace(time, f"{name}_ns", self.ns)
        if not has_real_date:
            calendars.install(self)
        self.replace(time, "sleep", self.sleep)
        self.restore_locks = waiting.install(self, has_threads=not has_real_date)
        # A forked child has none of the threads, and nothing to move its clock.
        os.register_at_fork(after_in_child=lambda: setattr(self, "is_on", False))

    def replace(self, owner: object, name: str, virtual: Callable[..., object]) -> None:
        """Whoever imports the replacement gets the real thing again once the clock is off."""
        real = getattr(owner, name)

        def either(*arguments: object, **named: object) -> object:
            return (virtual if self.is_on else real)(*arguments, **named)

        setattr(owner, name, either if isinstance(owner, type) else Unbound(either))

    def turn_off(self) -> None:
        self.reset()
        self.is_on = False
        self.restore_locks()

    def on_deadlock(self) -> None:
        """The main thread is about to wait for what nothing will bring about."""

    def is_busy(self) -> bool:
        """Whether anything has been left to happen later."""
        return bool(self.timers or self.results or self.scheduler.strands)

    def stop(self) -> None:
        """Ends the threads, and drops the timers."""
        self.scheduler.end_threads()
        self.timers.clear()
        self.scheduler.wake_residents()

    def reset(self) -> None:
        self.stop()
        self.now, self.reading, self.slack = START, (START, 0), 0.0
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
        return self.microseconds() / MICROSECONDS + self.slack

    def exact_seconds(self) -> float:
        return self.now / MICROSECONDS + self.slack

    def ns(self) -> int:
        return self.microseconds() * 1000

    def wall_microseconds(self) -> int:
        return MIDNIGHT * MICROSECONDS + self.microseconds() - START

    def wall_seconds(self) -> float:
        return self.wall_microseconds() / MICROSECONDS + self.slack

    def sleep(self, seconds: float) -> None:
        if seconds < 0:
            raise ValueError("sleep length must be non-negative")
        if not self.scheduler.is_in_charge():
            self.real_sleep(seconds)
        elif (wait := self.scheduler.new_wait()).strand:
            self.scheduler.block(wait, self.due_after(seconds))
        else:
            self.advance(seconds)

    def due_after(self, seconds: float) -> int:
        """A loop that waits for what is left of its time may be left with a rounding error."""
        span = round(max(min(seconds, LONGEST_WAIT), 0) * MICROSECONDS)
        if span == 0 and seconds > 0:
            self.slack += seconds
        return self.now + span

    def schedule(self, seconds: float, run: Callable[[], object]) -> None:
        self.schedule_at(self.due_after(seconds), run)

    def schedule_at(self, due: int, run: Callable[[], object]) -> None:
        heapq.heappush(self.timers, (due, next(self.order), run))

    def next_due(self) -> int | None:
        return self.timers[0][0] if self.timers else None

    def fire_next(self) -> None:
        due, _, run = heapq.heappop(self.timers)
        self.now = max(self.now, due)
        if (result := run()) is not None:
            self.results.append(result)
        self.scheduler.run_ready()

    def advance(self, seconds: float) -> None:
        end = self.due_after(seconds)
        self.scheduler.run_ready()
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
