"""Notes what the project reads from the environment as it loads, and so keeps for its calls."""

from __future__ import annotations

import functools
import gettext
import os
import sys
from pathlib import Path
from types import FrameType
from typing import Any

from .guard import Guard


class Variables:
    def __init__(self, guard: Guard) -> None:
        self.guard = guard
        self.read: dict[str, str | None] = {}
        """Each with a value that would make a difference, if one is known."""
        self.watch_environment()
        self.watch_gettext()

    def watch_environment(self) -> None:
        kind: Any = type(os.environ)
        real = kind.__getitem__

        def read(environment: object, name: Any) -> object:
            if not self.guard.is_on and isinstance(name, (str, bytes)) and self.is_loading():
                self.read.setdefault(os.fsdecode(name), None)
            return real(environment, name)

        kind.__getitem__ = read

    def is_loading(self) -> bool:
        """Whether the innermost module that loads is the project's. A library may ask for it."""
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_code.co_name != "<module>":
            frame = frame.f_back
        file = frame.f_code.co_filename if frame else ""
        return file.startswith(self.guard.root) and "/site-packages/" not in file

    def watch_gettext(self) -> None:
        """To look for a catalogue of messages is harmless, unless the user's language picks one."""
        real: Any = gettext.find

        def find(
            domain: str, localedir: Any = None, languages: Any = None, all: Any = False
        ) -> Any:
            with self.guard.lifted():
                offered = languages_of(domain, localedir)
                if not offered:
                    return [] if all else None
                found = real(domain, localedir, languages, all)
            if languages is None and self.guard.is_on:
                self.guard.refuse("asks for the user's language")
            if languages is None and self.is_loading():
                self.read["LANGUAGE"] = "C" if found else offered[0]
            return found

        vars(gettext)["find"] = find


@functools.cache
def languages_of(domain: str, folder: Any) -> list[str]:
    """Those that have a catalogue, with English last, since it may change nothing."""
    top = Path(folder or vars(gettext)["_default_localedir"])
    names = [each.name for each in top.glob("*") if (each / f"LC_MESSAGES/{domain}.mo").exists()]
    return sorted(names, key=lambda name: (name.startswith("en"), name))
