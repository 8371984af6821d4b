"""Tells the threads that serve a library from those of a test.

A library is not loaded again, so a thread that it starts only once has to outlive each test.
"""

from __future__ import annotations

import gc
import sys
import traceback
import types
from collections.abc import Callable
from typing import Any

from .program import SourceLoader

Names = dict[str, Any]

MAX_DEPTH = 5
"""From a module's names, through an object and a list of its threads, with room to spare."""
MAX_OBJECTS = 20_000


def is_library(names: Names) -> bool:
    is_own = isinstance(names.get("__loader__"), SourceLoader)
    return not is_own and names.get("__name__", "__main__") != "__main__"


def callers() -> list[types.FrameType]:
    return [frame for frame, _ in traceback.walk_stack(sys._getframe())]


def is_library_loading() -> bool:
    loading = (each.f_globals for each in callers() if each.f_code.co_name == "<module>")
    return is_library(next(loading, {}))


def is_installed(names: Names) -> bool:
    """The standard library starts threads only for its caller."""
    package = names.get("__name__", "").partition(".")[0]
    standard = getattr(sys, "stdlib_module_names", ("threading", "concurrent", "multiprocessing"))
    return is_library(names) and package not in (*standard, __package__, "sneakpath_caller")


def residence(thread: Any) -> Callable[[], bool]:
    """For a thread that is being started. Gives what tells later whether a library has kept it."""
    modules = {id(each.f_globals): each.f_globals for each in callers()}.values()
    homes = [names for names in modules if is_installed(names)]
    target = getattr(thread, "_target", None)
    if homes and isinstance(target, types.FunctionType) and is_installed(target.__globals__):
        given = (*thread._args, *thread._kwargs.values())
        if not target.__closure__:
            # It can only work on the library's own state.
            return lambda: all(is_held(each, homes) for each in given) or is_held(thread, homes)
    worker = getattr(target, "__self__", thread)
    return lambda: is_held(thread, homes) or is_held(worker, homes)


def is_held(wanted: object, homes: list[Names]) -> bool:
    """Whether the data of those modules, or of their classes, lead to it."""
    modules = {names["__name__"] for names in homes}

    def is_data(value: object) -> bool:
        if isinstance(value, type):
            return value.__module__ in modules
        return not isinstance(value, (types.ModuleType, types.FunctionType, types.FrameType))

    layer = [value for names in homes for name, value in names.items() if name[:2] != "__"]
    for _ in range(MAX_DEPTH):
        if any(each is wanted for each in layer):
            return True
        data = {id(each): each for each in layer[:MAX_OBJECTS] if is_data(each)}
        layer = gc.get_referents(*data.values())
    return False
