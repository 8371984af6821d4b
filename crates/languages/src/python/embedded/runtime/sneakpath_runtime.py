"""What woven Python files call. `mutant_switch.rs` describes the two files that it uses."""

from __future__ import annotations

import atexit
import contextlib
import resource
import sys
from enum import Enum
from json import dumps
from math import isfinite
from os import O_APPEND, O_RDONLY, O_WRONLY, close, environ, pread, register_at_fork, urandom, write
from os import open as open_file
from os.path import exists
from types import FrameType
from typing import Any, TypeVar
from zlib import crc32

T = TypeVar("T")

PROBES, CHANGES, CONTROL = 0, 0, ""  # Set as the file is installed.
MAX_MEMORY = 2 << 30
MAX_ORDER_BYTES = 1 << 16
MAX_ITEMS = 100
NEVER = sys.maxsize

on = [False] * CHANGES
traced = [False] * PROBES
counts: dict[int, int] = {}
hashes: dict[int, int] = {}
ticks = calls = 0
limit = alarm = NEVER
"""Past `alarm` ticks, there is something to do."""
counts_calls = records_calls = has_overrun = False
is_told_of_tests = False
orders = b""
active: list[int] = []


class Endless(BaseException):
    """The test has run far longer than it does without the mutant."""


def hit(probe: int) -> bool:
    global ticks
    ticks += 1
    if traced[probe]:
        at(probe)
    if ticks > alarm:
        ring()
    return True


def tick() -> bool:
    global ticks
    ticks += 1
    if ticks > alarm:
        ring()
    return True


def ring() -> None:
    global alarm, has_overrun
    if ticks > limit:
        if not has_overrun:
            has_overrun = True
            say("o")
        raise Endless
    alarm = min(limit, 2 * ticks)
    say_totals()


def at(probe: int) -> bool:
    """A site is reached. It comes before the expression, which may raise."""
    if traced[probe]:
        count = counts[probe] = counts.get(probe, 0) + 1
        if count == 1 and not is_told_of_tests:
            say(f"f {probe}")
    return False


def seen(probe: int, value: T) -> T:
    if traced[probe]:
        hashes[probe] = crc32(fingerprint(value), hashes.get(probe, 1))
    return value


def fingerprint(value: Any, depth: int = 0) -> bytes:
    """Runs none of the program's code."""
    kind = type(value)
    if kind is int:
        return b"%x;" % value
    if kind is bool or value is None or kind is str or kind is float or kind is bytes:
        return b"%a;" % (value,)
    if kind is tuple and len(value) <= MAX_ITEMS and depth < 3:
        return b"(%b)" % b"".join([fingerprint(item, depth + 1) for item in value])
    if issubclass(kind, Enum) and "_value_" in vars(value):
        return b"%a.%b" % (kind.__name__, fingerprint(vars(value)["_value_"], depth + 1))
    # Equal objects need not be the same one. A hash that never repeats makes infection unknown.
    return urandom(4)


def enter(function: str, *arguments: object) -> None:
    """The stack tells a call from outside; a depth would go wrong at each `yield` and `await`."""
    global calls
    frame: FrameType | None = sys._getframe(1).f_back
    while frame:
        if "_sneakpath" in frame.f_globals and frame.f_code.co_name != "<module>":
            return
        frame = frame.f_back
    calls += 1
    if records_calls:
        say("c " + dumps([function, *map(plain, arguments)]))
    if not is_told_of_tests and calls & (calls - 1) == 0:
        say_totals()


def plain(value: Any, depth: int = 0) -> object:
    kind = type(value)
    if kind is bool or kind is str:
        return value
    if kind is int or kind is float:
        return value if abs(value) < 2**63 and isfinite(value) else None
    if issubclass(kind, Enum):
        return vars(value).get("_name_")
    if kind in (list, tuple, set, frozenset) and len(value) <= MAX_ITEMS and depth < 3:
        return [plain(item, depth + 1) for item in value]
    return None


def say(lines: str) -> None:
    # A program may close all its descriptors, as a daemon does, and use their numbers again.
    if is_told_of_tests:
        write(trace_file, f"{lines}\n".encode())
    else:
        file = open_file(f"{folder}/trace", O_WRONLY | O_APPEND)
        write(file, f"{lines}\n".encode())
        close(file)


def say_totals() -> None:
    if not is_told_of_tests:
        say(f"k {ticks} {calls}")


def read_orders() -> None:
    global orders, limit, active, counts_calls, records_calls
    line = pread(orders_file, MAX_ORDER_BYTES, 0).partition(b"\n")[0]
    if line == orders:
        return
    orders = line
    most, tracing, count, *rest = map(int, line.split())
    limit, counts_calls, records_calls = most or NEVER, tracing > 0, tracing > 1
    for change in active:
        on[change] = False
    active = rest[:count]
    for change in active:
        on[change] = True
    traced[:] = [tracing > 0] * PROBES
    for probe in rest[count + 1 :]:
        traced[probe] = True
    # Also with no mutant, or a test that needs more would seem to kill them all.
    if active or tracing:
        cap_memory()


def cap_memory() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    if not 0 <= soft <= MAX_MEMORY:
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, hard))


def hand_over(ending: str = "") -> None:
    """Writes the counts. A forked child that ran a test does so for its parent."""
    # Another thread may still be adding to them.
    hits = [f"h {probe} {count} {hashes.get(probe, 0)}\n" for probe, count in [*counts.items()]]
    say(f"{''.join(hits)}k {ticks} {calls}{ending}")


def start_counting() -> None:
    global ticks, calls, alarm, has_overrun
    counts.clear()
    hashes.clear()
    ticks, calls, alarm, has_overrun = 0, 0, limit if is_told_of_tests else 0, False


def flush() -> None:
    if not is_told_of_tests:
        hand_over()
        start_counting()


def next() -> None:
    """Ends the trace of one test, and takes the orders for the next."""
    global is_told_of_tests
    is_told_of_tests = True
    hand_over("\nt")
    read_orders()
    start_counting()


def start_child() -> None:
    if not is_told_of_tests:
        start_counting()


folder = environ.get("SNEAKPATH_CONTROL") or CONTROL
if exists(f"{folder}/orders"):
    orders_file = open_file(f"{folder}/orders", O_RDONLY)
    trace_file = open_file(f"{folder}/trace", O_WRONLY | O_APPEND)
    read_orders()
    alarm = 0
    atexit.register(flush)
    register_at_fork(after_in_child=start_child)
