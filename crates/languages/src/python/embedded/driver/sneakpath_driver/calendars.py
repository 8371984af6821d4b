"""The date and the time of day, as the modules `time` and `datetime` tell them."""

from __future__ import annotations

import datetime
import gc
import sys
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .clock import Clock

CPU_CLOCKS = {getattr(time, f"CLOCK_{name}_CPUTIME_ID", None) for name in ("PROCESS", "THREAD")}
WALL_CLOCKS = {time.CLOCK_REALTIME, getattr(time, "CLOCK_TAI", None)}


def install(clock: Clock) -> None:
    install_in_time(clock)
    install_in_datetime(clock)


def install_in_time(clock: Clock) -> None:
    def now_by_default(real: Any) -> Callable[..., object]:
        return lambda seconds=None: real(clock.wall_seconds() if seconds is None else seconds)

    def by_id(real: Any, wall: Callable[[], object], other: Callable[[], object]) -> Any:
        return lambda id: real(id) if id in CPU_CLOCKS else wall() if id in WALL_CLOCKS else other()

    def wall_ns() -> int:
        return clock.wall_microseconds() * 1000

    clock.replace(time, "time", clock.wall_seconds)
    clock.replace(time, "time_ns", wall_ns)
    for name in ("gmtime", "localtime", "ctime"):
        clock.replace(time, name, now_by_default(getattr(time, name)))
    asctime, strftime = time.asctime, time.strftime
    clock.replace(time, "asctime", lambda moment=None: asctime(moment or time.localtime()))
    clock.replace(
        time, "strftime", lambda format, moment=None: strftime(format, moment or time.localtime())
    )
    clock.replace(
        time, "clock_gettime", by_id(time.clock_gettime, clock.wall_seconds, clock.seconds)
    )
    clock.replace(time, "clock_gettime_ns", by_id(time.clock_gettime_ns, wall_ns, clock.ns))


def install_in_datetime(clock: Clock) -> None:
    """Changes the classes themselves, since `type` and pickles would tell stand-ins apart."""

    def moment(kind: Any, zone: datetime.tzinfo | None) -> Any:
        # By way of a float, the microseconds could be off.
        seconds, microsecond = divmod(clock.wall_microseconds(), 1_000_000)
        whole = kind.fromtimestamp(seconds, zone)
        return whole.replace(microsecond=microsecond) if microsecond else whole

    def now(kind: Any, tz: datetime.tzinfo | None = None) -> Any:
        return moment(kind, tz)

    def utcnow(kind: Any) -> Any:
        return moment(kind, datetime.timezone.utc).replace(tzinfo=None)

    def today(kind: Any) -> Any:
        if issubclass(kind, datetime.datetime):
            return moment(kind, None)
        return kind.fromtimestamp(clock.wall_microseconds() // 1_000_000)

    def replace(owner: type, virtual: Callable[..., object]) -> None:
        # A class written in C refuses `setattr`, so this reaches the dictionary behind it.
        (members,) = gc.get_referents(vars(owner))
        real = members[virtual.__name__]

        def either(kind: Any, /, *arguments: object, **named: object) -> object:
            if clock.is_on:
                return virtual(kind, *arguments, **named)
            return real.__get__(None, kind)(*arguments, **named)

        members[virtual.__name__] = classmethod(either)

    replace(datetime.datetime, now)
    replace(datetime.datetime, utcnow)
    replace(datetime.date, today)
    # Python may remember the methods that were replaced.
    (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
