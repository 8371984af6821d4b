"""Tells whose doing an exception is."""

from __future__ import annotations

import dis
import inspect
from types import TracebackType
from typing import Any

from .data import MAX_LETTERS, fail
from .entry import Entry
from .guard import Misfit
from .members import is_standard_file
from .names import reference_of

RAISE = dis.opmap["RAISE_VARARGS"]
ALWAYS_MISFITS = (Misfit, MemoryError, KeyboardInterrupt, ImportError)
BUGS = (LookupError, ArithmeticError, NameError, RecursionError, StopIteration, AssertionError)
LOOKUPS = ("__getitem__", "__delitem__", "__setitem__", "__next__", "pop", "remove", "peek")
"""What starts with one of these is expected to fail where there is no such item."""
WRONG_SHAPES = (
    *("values to unpack", "format code", "update sequence element", "running event loop"),
    *("Exceeds the limit", "cannot fit 'int'", "too large to convert to C"),
)


def describe(
    error: BaseException, entry: Entry, given: list[Any], has_null: bool
) -> dict[str, str]:
    """`has_null` tells whether the script has passed `None` to anything."""
    try:
        message = str(error)[:MAX_LETTERS].encode(errors="replace").decode()
    except BaseException:
        message = ""
    # A test can only name a public class.
    kind = next(each for each in type(error).__mro__ if reference_of(each))
    return {
        "class": kind.__name__,
        "message": message,
        "blame": blame(error, message, entry, given, has_null),
        "handle": reference_of(kind) or "",
    }


def blame(
    error: BaseException, message: str, entry: Entry, given: list[Any], has_null: bool
) -> str:
    if type(error).__name__ == "Endless" and not isinstance(error, Exception):
        return "endless"
    if isinstance(error, ALWAYS_MISFITS):
        return "misfit"
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    if last and is_thrown(last) and not isinstance(error, AssertionError):
        return "misfit" if type(error) is NotImplementedError and not message else "deliberate"
    if isinstance(error, (TypeError, AttributeError)):
        is_own_null = "NoneType" in message and not has_null
        is_own_attribute = bool(last) and lacks_own_attribute(error, last)
        return "crash" if is_own_null or is_own_attribute else "misfit"
    if isinstance(error, OSError) or any(each in message for each in WRONG_SHAPES):
        return "misfit"
    if not isinstance(error, BUGS) or is_foreseen(error, entry, given):
        return "deliberate"
    return "crash"


def is_thrown(last: TracebackType) -> bool:
    """Whether a `raise` statement is the origin, outside the standard library's checks of types."""
    code = last.tb_frame.f_code
    is_standard = is_standard_file(code.co_filename) or code.co_filename.startswith("<frozen")
    return code is fail.__code__ or (code.co_code[last.tb_lasti] == RAISE and not is_standard)


def lacks_own_attribute(error: BaseException, last: Any) -> bool:
    """As for a misspelt `self.name`."""
    holder = getattr(error, "obj", None)
    return holder is not None and holder is last.tb_frame.f_locals.get("self")


def is_foreseen(error: BaseException, entry: Entry, given: list[Any]) -> bool:
    """Whether a caller would expect it, although no statement raises it."""
    if type(error).__name__ in (inspect.getdoc(entry.place.function) or ""):
        return True
    if isinstance(error, KeyError) and any(key is each for key in error.args for each in given):
        return True
    is_decimal = type(error).__module__ == "decimal" and not isinstance(error, ZeroDivisionError)
    is_lookup = isinstance(error, (LookupError, StopIteration)) and entry.name.startswith(LOOKUPS)
    return is_lookup or is_decimal
