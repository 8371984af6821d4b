"""The ways to Sneakpath: the channel, and the runtime of mutated code."""

from __future__ import annotations

import importlib
import importlib.util
import os
from collections.abc import Callable
from typing import BinaryIO

RUNTIME = "sneakpath_runtime"


def take_channel() -> tuple[BinaryIO, BinaryIO]:
    """Moves the protocol off descriptors 0 and 1, where C code and subprocesses would meet it."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return requests, replies


def test_announcer() -> Callable[[], None] | None:
    """What to call before each test, if the code is mutated."""
    if not (os.environ.get("SNEAKPATH_CONTROL") and importlib.util.find_spec(RUNTIME)):
        return None
    announce: Callable[[], None] = importlib.import_module(RUNTIME).next
    return announce
