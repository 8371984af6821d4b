"""Stops a call that asks about the machine, since its test would do something else on another."""

from __future__ import annotations

import functools
import os
import platform
import pwd
import sys
from types import FrameType

from .guard import Guard
from .members import is_standard_file

QUESTIONS = (
    ("reads the environment", type(os.environ), "__getitem__ __iter__ __len__"),
    ("asks for the home folder", os.path, "expanduser"),
    ("asks for the working folder", os, "getcwd getcwdb"),
    ("asks for the user", os, "getlogin getuid geteuid getgid getegid"),
    ("asks for the user", pwd, "getpwuid getpwnam getpwall"),
    ("asks for the host name", os, "uname"),
    ("asks for the host name", platform, "node uname"),
    ("asks for the number of CPUs", os, "cpu_count process_cpu_count sched_getaffinity"),
)
RELAYS = frozenset(
    {"os", "posixpath", "pathlib", "getpass", "shutil", "multiprocessing", "copy"}
    | {"collections", "_collections_abc", "sneakpath_caller"}
)
"""These packages ask on behalf of whoever calls them."""


def guard_machine(guard: Guard) -> None:
    def check(what: str, /, *_: object, **__: object) -> None:
        if not is_standard_asking(sys._getframe()):
            guard.refuse(what)

    for what, holder, names in QUESTIONS:
        for name in names.split():
            if hasattr(holder, name):
                guard.before(holder, name, functools.partial(check, what))


def is_standard_asking(frame: FrameType | None) -> bool:
    """Whether the standard library asks for its own ends, as `zoneinfo` does."""
    while frame and str(frame.f_globals.get("__name__")).partition(".")[0] in RELAYS:
        frame = frame.f_back
    file = frame.f_code.co_filename if frame else ""
    return is_standard_file(file) or file.startswith("<frozen")
