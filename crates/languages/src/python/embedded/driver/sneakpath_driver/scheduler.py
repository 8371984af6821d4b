"""Runs the program's threads one at a time, so that they can wait on the virtual clock.

They are real threads. The main thread opens the gate of one, and waits until that has come to its
next wait. A thread that blocks where this cannot see, as on a socket, is let loose: it runs beside
the others until it next waits on the clock or a lock.
"""

from __future__ import annotations

import _thread
import collections
import contextlib
import sys
import threading
from collections.abc import Callable, Iterator
from time import monotonic, process_time, sleep  # The real ones, since the virtual come later.
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .clock import Clock

SAMPLE_SECONDS = 0.01
IDLE_SAMPLES = 25
"""A thread that uses no processor for so many has blocked. A busy machine delays one by less."""
WATCH_SECONDS = 0.1
MAX_SPINS = 100
"""After so many waits of no length at one moment, a thread waits for a millisecond."""
MAX_ENDINGS = 20
"""A thread that catches `Ended` so often is left waiting for ever."""


class Ended(BaseException):
    """Unwinds a thread whose test is over."""


def closed_gate() -> _thread.LockType:
    gate = _thread.allocate_lock()
    gate.acquire()
    return gate


class Strand:
    """A thread that takes turns."""

    def __init__(self, is_resident: Callable[[], bool]) -> None:
        self.is_resident = is_resident
        """Whether it serves a library, and so has to outlive the test."""
        self.gate = closed_gate()
        self.wait: Wait | None = None
        """The one in which it stands at its gate."""
        self.is_ended = False
        self.endings = 0
        self.spins = (0, 0)
        """The time of its last wait of no length, and how many it had then."""


class Wait:
    """One wait of a thread, which any other may end. That of the main thread has no strand."""

    def __init__(self, strand: Strand | None) -> None:
        self.strand = strand
        self.is_over = False


class Scheduler:
    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self.main = _thread.get_ident()
        self.guard = _thread.RLock()
        self.bell = closed_gate()
        """Tells the main thread to look again."""
        self.strands: dict[Strand, None] = {}
        self.residents: list[Strand] = []
        self.by_thread: dict[int, Strand] = {}
        self.ready: collections.deque[Strand] = collections.deque()
        self.running: set[Strand] = set()
        self.loose: set[Strand] = set()
        self.turns = 0
        self.is_watched = False

    def is_in_charge(self) -> bool:
        """Whether the calling thread waits on the virtual clock."""
        thread = _thread.get_ident()
        return self.clock.is_on and (thread == self.main or thread in self.by_thread)

    def new_wait(self) -> Wait:
        return Wait(self.by_thread.get(_thread.get_ident()))

    def ring(self) -> None:
        with contextlib.suppress(RuntimeError):  # It has rung already.
            self.bell.release()

    def wake(self, wait: Wait) -> None:
        with self.guard:
            wait.is_over = True
            if wait.strand and wait.strand.wait is wait:
                wait.strand.wait = None
                self.ready.append(wait.strand)
        if not self.running and _thread.get_ident() != self.main:
            self.ring()

    def block(self, wait: Wait, due: int | None) -> None:
        """Returns once the wait is over, or the time is due."""
        if wait.strand is None:
            self.run_others(wait, due)
            return
        if due is not None:
            self.clock.schedule_at(self.after_spins(wait.strand, due), lambda: self.wake(wait))
        self.stand_by(wait.strand, wait)

    def after_spins(self, strand: Strand, due: int) -> int:
        """A loop around `sleep(0)` would never let a step end."""
        if due > self.clock.now:
            return due
        then, count = strand.spins
        strand.spins = (due, count + 1 if then == due else 1)
        return due + 1000 if strand.spins[1] > MAX_SPINS else due

    def stand_by(self, strand: Strand, wait: Wait) -> None:
        with self.guard:
            stays = strand.endings >= MAX_ENDINGS or not (wait.is_over or strand.is_ended)
            if stays:
                strand.wait = None if strand.is_ended else wait
                self.end_turn(strand)
        if stays:
            strand.gate.acquire()
        if strand.is_ended:
            strand.endings += 1
            raise Ended

    def end_turn(self, strand: Strand) -> None:
        self.running.discard(strand)
        self.loose.discard(strand)
        self.ring()

    def run_others(self, wait: Wait, due: int | None) -> None:
        """How the main thread waits. Time passes only when no thread can go on."""
        clock = self.clock
        while True:
            self.run_ready()
            if wait.is_over:
                return
            moments = [each for each in (clock.next_due(), due) if each is not None]
            if not moments:
                if not self.has_outsiders():
                    clock.on_deadlock()
                self.bell.acquire()
            elif self.has_outsiders() and self.is_rung_before(min(moments)):
                continue
            elif clock.next_due() == min(moments):
                clock.fire_next()
                clock.after_timer()
            else:
                clock.now = max(clock.now, min(moments))
                return

    def has_outsiders(self) -> bool:
        """Whether something may happen in real time, which a timeout then has to leave room for."""
        return bool(self.loose) or any(
            each.ident != self.main and not hasattr(each, "_sneakpath_done")
            for each in threading.enumerate()
        )

    def is_rung_before(self, moment: int) -> bool:
        start = monotonic()
        is_rung = self.bell.acquire(timeout=max(moment - self.clock.now, 0) / 1e6)
        if is_rung:
            passed = int((monotonic() - start) * 1000) * 1000
            self.clock.now += max(min(passed, moment - self.clock.now), 0)
        return is_rung

    def run_ready(self) -> bool:
        """Runs the threads until all wait. Gives whether any ran."""
        has_run = False
        while self.ready or self.running:
            has_run = True
            with self.guard:
                if self.ready and not self.running:
                    self.give_turn()
            self.await_turns()
        return has_run

    def give_turn(self) -> None:
        strand = self.ready.popleft()
        self.turns += 1
        self.running.add(strand)
        strand.gate.release()

    def await_turns(self) -> None:
        idle, used = 0, 0.0
        while self.running:
            self.turns += 1
            if self.bell.acquire(timeout=SAMPLE_SECONDS):
                continue
            before, used = used, process_time()
            idle = idle + 1 if used - before < SAMPLE_SECONDS / 10 else 0
            if idle >= IDLE_SAMPLES:
                with self.guard:
                    self.loose.update(each for each in self.running if not each.is_ended)
                    self.running.clear()

    def watch(self) -> None:
        """The main thread too may block unseen, and for something that a ready thread is to do."""
        seen = None
        while True:
            sleep(WATCH_SECONDS)
            with self.guard:
                if self.ready and seen == self.turns:
                    self.give_turn()
                seen = self.turns if self.ready else None

    def enlist(
        self, body: Callable[[], None], is_resident: Callable[[], bool]
    ) -> Callable[[], None]:
        """Gives what a new thread is to run, so that the body takes turns."""
        strand = Strand(is_resident)

        def run() -> None:
            self.by_thread[_thread.get_ident()] = strand
            strand.gate.acquire()
            try:
                body()
            finally:
                with self.guard:
                    del self.by_thread[_thread.get_ident()]
                    self.strands.pop(strand, None)
                    self.residents = [each for each in self.residents if each is not strand]
                    self.end_turn(strand)

        with self.guard:
            self.strands[strand] = None
            self.ready.append(strand)
        if not self.is_watched:
            self.is_watched = True
            _thread.start_new_thread(self.watch, ())
        return run

    def is_ending(self) -> bool:
        """Whether the calling thread's test is over."""
        strand = self.by_thread.get(_thread.get_ident())
        return strand is not None and strand.is_ended

    def end_threads(self) -> None:
        """Unwinds each from its wait. One that is loose goes when it next waits."""
        while self.strands:
            with self.guard:
                strands, self.strands = self.strands, {}
                self.loose.clear()
                for strand in strands:
                    if strand.is_resident():
                        self.residents.append(strand)
                        continue
                    strand.is_ended = True
                    if strand.wait:
                        self.wake(strand.wait)
            with no_logging():
                self.run_ready()

    def wake_residents(self) -> None:
        """Once the timers are gone, they have to set theirs again."""
        for strand in self.residents:
            if strand.wait:
                self.wake(strand.wait)


@contextlib.contextmanager
def no_logging() -> Iterator[None]:
    """A pool's worker logs whatever ends it."""
    logging = sys.modules.get("logging")
    level = logging and logging.root.manager.disable
    if logging:
        logging.disable()
    try:
        yield
    finally:
        if logging:
            logging.disable(level)
