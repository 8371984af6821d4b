"""Puts threads, locks and timers under the scheduler.

Events, conditions, semaphores, barriers, queues and futures are written in terms of locks, so they
follow by themselves.
"""

from __future__ import annotations

import _thread
import queue
import threading
from collections.abc import Callable
from time import monotonic  # The real one, since the virtual clock comes later.
from typing import TYPE_CHECKING, Any, ClassVar

from .ownership import is_library_loading, residence
from .scheduler import Ended, Wait

if TYPE_CHECKING:
    from .clock import Clock


class Lock:
    """A real lock, which a thread that takes turns waits for on the virtual clock."""

    clock: ClassVar[Clock]

    def __init__(self) -> None:
        self.real = _thread.allocate_lock()
        self.waits: list[Wait] = []

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if self.real.acquire(False):
            return True
        scheduler = self.clock.scheduler
        if not (blocking and timeout != 0 and scheduler.is_in_charge()):
            return self.real.acquire(blocking, timeout)
        due = None if timeout < 0 else self.clock.due_after(timeout)
        while True:
            # Listed before the lock is tried, so that a loose thread's release is not missed.
            self.waits.append(wait := scheduler.new_wait())
            try:
                if self.real.acquire(False):
                    return True
                scheduler.block(wait, due)
            finally:
                self.waits.remove(wait)
            if due is not None and self.clock.now >= due:
                return self.real.acquire(False)

    def release(self) -> None:
        self.real.release()
        if self.waits:
            for wait in self.waits[:]:
                self.clock.scheduler.wake(wait)

    def locked(self) -> bool:
        return self.real.locked()

    __enter__ = acquire

    def __exit__(self, *_: object) -> None:
        self.release()

    _at_fork_reinit = __init__


def install(clock: Clock, has_threads: bool) -> Callable[[], None]:
    """Without `has_threads`, only timers' threads take turns. Gives what brings real locks back."""
    scheduler, start = clock.scheduler, threading.Thread.start
    join, is_alive = threading.Thread.join, threading.Thread.is_alive

    def start_thread(thread: Any) -> None:
        is_new = thread._initialized and not thread._started.is_set()
        if is_new and scheduler.is_in_charge() and has_threads and not is_library_loading():
            enlist(thread, clock)
        start(thread)

    def start_timer(timer: Any) -> None:
        if type(timer).run is not threading.Timer.run:
            start_thread(timer)
            return

        def run() -> None:
            try:
                clock.results.append(timer.function(*timer.args, **timer.kwargs))
            finally:
                timer.finished.set()

        def fire() -> None:
            if not timer.finished.is_set():
                timer.run = run
                enlist(timer, clock)
                start(timer)

        # Most timers are cancelled, so one gets its thread only when it is due.
        timer.is_alive = lambda: not timer.finished.is_set()
        timer.join = lambda timeout=None: timer.finished.wait(timeout) and None
        clock.schedule(timer.interval, fire)

    def join_thread(thread: Any, timeout: float | None = None) -> None:
        if hasattr(thread, "_sneakpath_done") and thread is not threading.current_thread():
            thread._sneakpath_done.wait(timeout)
        else:
            join(thread, timeout)

    def is_thread_alive(thread: Any) -> bool:
        done = getattr(thread, "_sneakpath_done", None)
        return not done.is_set() if done else is_alive(thread)

    def timeouts_time() -> float:
        return clock.exact_seconds() if scheduler.is_in_charge() else monotonic()

    Lock.clock = clock
    clock.replace(threading.Thread, "start", start_thread)
    clock.replace(threading.Thread, "join", join_thread)
    clock.replace(threading.Thread, "is_alive", is_thread_alive)
    clock.replace(threading.Timer, "start", start_timer)
    replacements: list[tuple[Any, str, object]] = [
        (threading, "Lock", Lock),
        (threading, "_allocate_lock", Lock),
        (threading, "_CRLock", None),
        (threading, "_time", timeouts_time),
        (queue, "time", timeouts_time),
        (queue, "SimpleQueue", vars(queue)["_PySimpleQueue"]),
    ]
    originals = [(module, name, getattr(module, name)) for module, name, _ in replacements]

    def put(entries: list[tuple[Any, str, object]]) -> None:
        for module, name, value in entries:
            setattr(module, name, value)

    put(replacements)
    return lambda: put(originals)


def pool_of(thread: Any) -> Callable[[], Any]:
    """A weak reference to the `ThreadPoolExecutor` that it works for, if any."""
    target = getattr(thread, "_target", None)
    if getattr(target, "__module__", None) != "concurrent.futures.thread":
        return lambda: None
    reference: Callable[[], Any] = thread._args[0]
    return reference


def enlist(thread: Any, clock: Clock) -> None:
    """Makes a thread that is about to start take turns."""
    scheduler, run, bootstrap = clock.scheduler, thread.run, thread._bootstrap
    done = thread._sneakpath_done = threading.Event()

    def guarded_run() -> None:
        pool = pool_of(thread)
        try:
            if not scheduler.is_ending():
                run()
        except (Ended, SystemExit):
            pass
        except BaseException as error:
            if not scheduler.is_ending():
                clock.errors.append(error)
        if scheduler.is_ending() and (survivor := pool()):
            # A library's pool outlives the test, and has to start new workers for the next.
            survivor._threads.discard(thread)
            survivor._idle_semaphore = threading.Semaphore(0)

    def body() -> None:
        try:
            bootstrap()
        finally:
            del thread.run, thread._bootstrap
            done.set()

    thread.run, thread._bootstrap = guarded_run, scheduler.enlist(body, residence(thread))
