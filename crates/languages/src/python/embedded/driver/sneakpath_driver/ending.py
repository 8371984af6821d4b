"""How an object is closed after its test, and how the process ends after the last."""

from __future__ import annotations

import atexit
import contextlib
import os
import sys
import threading
from collections.abc import Callable
from time import monotonic  # The real one, since the virtual clock comes later.

NO_EXCEPTION = (None, None, None)
CLOSERS = {"close": (), "aclose": (), "__exit__": NO_EXCEPTION, "__aexit__": NO_EXCEPTION}
MISTAKES = (NameError, ArithmeticError)
"""Any other exception may be an object's way to say that it is not open."""
SECONDS_FOR_HOOKS = 1


def close(instance: object, awaited: Callable[[object], object]) -> BaseException | None:
    """Gives the mistake that this showed, if any."""
    for name, arguments in CLOSERS.items():
        if callable(getattr(type(instance), name, None)):
            try:
                awaited(getattr(instance, name)(*arguments))
            except BaseException as error:
                return error if isinstance(error, MISTAKES) else None
            break
    return None


class Exit:
    """Runs the program's exit hooks, so that one which crashes or hangs is seen."""

    def __init__(self) -> None:
        self.hooks = atexit._ncallbacks()
        self.deadline = float("inf")

    def note_hooks(self) -> None:
        """Each of many tests may add a slow hook, and the sum of those is no hang."""
        if atexit._ncallbacks() != self.hooks:
            atexit.register(self.leave_if_late)
            self.hooks = atexit._ncallbacks()

    def leave_if_late(self) -> None:
        if monotonic() > self.deadline:
            os._exit(0)

    def begin(self) -> None:
        """Python would wait for the program's threads and processes, which nothing has stopped."""
        self.deadline = monotonic() + SECONDS_FOR_HOOKS
        if multiprocessing := sys.modules.get("multiprocessing"):
            for child in multiprocessing.active_children():
                with contextlib.suppress(OSError):
                    child.kill()
        if sum(not thread.daemon for thread in threading.enumerate()) > 1:
            atexit._run_exitfuncs()
            os._exit(0)
