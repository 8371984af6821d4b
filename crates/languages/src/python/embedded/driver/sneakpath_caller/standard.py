"""The values of the standard library that scripts can make, and that tests can compare."""

from __future__ import annotations

import datetime
import functools
import importlib
import sys
from typing import Any, NamedTuple


class Maker(NamedTuple):
    module: str
    name: str
    inputs: dict[str, Any]
    positional: int
    """The inputs after so many are optional, and go by name."""

    def is_suggested_by(self, names: set[str]) -> bool:
        """By the names that the code uses or imports."""
        # `time` is more often the module.
        is_value = self.module not in ("builtins", "io") and self.name != "time"
        return is_value and self.name in names and self.module in sys.modules

    def kind(self) -> type:
        kind: type = getattr(importlib.import_module(self.module), self.name)
        return kind


def between(least: int, most: int) -> dict[str, list[int]]:
    return {"int": [least, most]}


def among(*values: object) -> dict[str, list[object]]:
    return {"among": list(values)}


DAY = {"year": between(1970, 2100), "month": between(1, 12), "day": between(1, 31)}
TIME = {"hour": between(0, 23), "minute": between(0, 59), "second": between(0, 59)}
SPAN = {
    "days": between(-100_000, 100_000),
    "seconds": between(-100_000_000, 100_000_000),
    "microseconds": between(-10_000_000, 10_000_000),
}
DECIMALS = among("0", "1", "-1", "0.01", "0.5", "2.50", "2.675", "10", "99.99", "100", "1000.005")
PATHS = among("a", "a.txt", "a/b.txt", "a/b/c.tar.gz", "/a/b", ".a", "../a")
IDS = among("00000000-0000-0000-0000-000000000001", "12345678-1234-4678-9234-567812345678")

MAKERS = (
    Maker("datetime", "timedelta", SPAN, 0),
    Maker("datetime", "date", DAY, 3),
    Maker("datetime", "datetime", {**DAY, **TIME}, 3),
    Maker("datetime", "time", TIME, 2),
    Maker("decimal", "Decimal", {"value": DECIMALS}, 1),
    Maker("fractions", "Fraction", {"numerator": between(-99, 99), "parts": between(1, 99)}, 2),
    Maker("io", "StringIO", {"text": "text"}, 1),
    Maker("io", "BytesIO", {"data": "bytes"}, 1),
    Maker("pathlib", "Path", {"path": PATHS}, 1),
    Maker("uuid", "UUID", {"text": IDS}, 1),
    Maker("builtins", "ValueError", {"message": among("wrong")}, 1),
    Maker("builtins", "KeyError", {"key": among("missing")}, 1),
)
READERS = {"StringIO", "BytesIO"}
"""Their `getvalue` shows what the code has written to them."""

SHOWN = {"timedelta", "date", "datetime", "time", "Decimal", "Fraction", "UUID", "complex"}
PATH_KINDS = {"PosixPath", "PurePosixPath"}
MODULES = {"datetime", "decimal", "fractions", "uuid", "builtins", "pathlib"}


@functools.cache
def is_shown(kind: Any) -> bool:
    is_standard = kind.__module__.partition(".")[0] in MODULES
    return is_standard and kind.__name__ in SHOWN | PATH_KINDS


def text_of(value: Any) -> str | None:
    """The code for an equal value, with bare names for the classes."""
    name = type(value).__name__
    if not isinstance(getattr(value, "tzinfo", None), (datetime.timezone, type(None))):
        return None
    if name == "Decimal" and value.is_nan():
        return None
    if name == "complex":
        return f"complex({value.real}, {value.imag})" if "n" not in repr(value) else None
    text = repr(value).replace("datetime.", "").replace("PosixPath", "Path", name == "PosixPath")
    is_simple = '"' not in text and "\\" not in text
    return text.replace("'", '"') if is_simple and len(text) < 200 else None
