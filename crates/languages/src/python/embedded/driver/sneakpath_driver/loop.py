"""The event loop that awaits results. Its timers follow the virtual clock, if that is on."""

from __future__ import annotations

import asyncio
import selectors
from collections.abc import Awaitable, Callable
from typing import Any

from .clock import Clock


class Selector(selectors.DefaultSelector):
    """The loop blocks here when it has nothing to do, which is the moment to step in."""

    def __init__(self, on_idle: Callable[[], bool]) -> None:
        super().__init__()
        self.on_idle = on_idle

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        events = super().select(0)
        return events if events or timeout == 0 or self.on_idle() else super().select(timeout)


class Loop(asyncio.SelectorEventLoop):
    def __init__(self, clock: Clock | None) -> None:
        super().__init__(Selector(self.on_idle))
        self.clock = clock
        self.is_settling = False
        asyncio.set_event_loop(self)
        if clock:
            clock.after_timer = self.settle
        self.pose_as_running()

    def pose_as_running(self) -> None:
        """Lets a plain method set a timer or start a task, as it could in a real application."""
        asyncio._set_running_loop(self if self.clock and self.clock.is_on else None)

    def on_idle(self) -> bool:
        """Whether there is something to do now."""
        if self.clock and self.clock.scheduler.run_ready():
            return True
        if self.is_settling:
            self.stop()
        elif self.clock and self.clock.timers:
            self.clock.fire_next()
        else:
            if self.clock and not self.clock.scheduler.has_outsiders():
                self.clock.on_deadlock()
            return False
        return True

    def call_at(  # type: ignore[override]
        self, when: float, callback: Any, *args: Any, context: Any = None
    ) -> asyncio.TimerHandle:
        if not (self.clock and self.clock.is_on):
            return super().call_at(when, callback, *args, context=context)
        handle = asyncio.TimerHandle(when, callback, args, self, context)
        self.clock.schedule(
            when - self.time(), lambda: None if handle.cancelled() else callback(*args)
        )
        return handle

    def run_forever(self) -> None:
        asyncio._set_running_loop(None)
        try:
            super().run_forever()
        finally:
            self.pose_as_running()

    def wait_for(self, result: Awaitable[object]) -> object:
        asyncio._set_running_loop(None)
        return self.run_until_complete(result)

    def settle(self) -> None:
        """Runs the tasks until each has ended or has to wait."""
        if not self.is_running():
            self.is_settling = True
            try:
                self.run_forever()
            finally:
                self.is_settling = False

    def cancel_tasks(self) -> None:
        if [task.cancel() for task in asyncio.all_tasks(self)]:
            self.settle()
        if self.clock and self.clock.is_on:
            self._default_executor = None  # Its threads end with the test.
