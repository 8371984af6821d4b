"""Turns results into JSON."""

from __future__ import annotations

import collections
import datetime
import enum
import json
import math
import numbers
import re
from collections.abc import Iterable, Mapping, Set
from typing import Any

from .handles import Handles

Message = dict[str, Any]

SCALARS = frozenset({bool, int, str})
"""The classes whose objects are JSON as they are."""
KEY_CLASSES = {"bool": bool, "int": int, "text": str}
MISSING = object()


def letters(name: str) -> str:
    """What `insert_card`, `insertCard` and `INSERT CARD` share; also `continue` and `continue_`."""
    return re.sub(r"[\W_]", "", name).casefold()


def texts(result: object) -> list[str]:
    """What a method's result or a state stands for."""
    if isinstance(result, enum.Enum):
        return [result.value if isinstance(result.value, str) else result.name or str(result)]
    if isinstance(result, str):
        return [result] if result else []
    if result is None:
        return []
    if isinstance(result, bool):
        return ["true" if result else "false"]
    if isinstance(result, (bytes, bytearray)):
        return texts(result.decode(errors="replace"))
    if isinstance(result, Iterable) and not isinstance(result, Mapping):
        items = [text for item in result for text in texts(item)]
        return sorted(items) if isinstance(result, Set) else items
    text = str(result)
    # An address would make one failure look different on each run.
    return [f"<{type(result).__name__} object>" if text == object.__repr__(result) else text]


def foreign(description: str) -> Message:
    """What fits no type of a model, in words for a message."""
    return {"foreign": description}


def output(name: object, values: Iterable[object], handles: Handles) -> str:
    """`name`, or `name(a,b)`."""

    def word(value: Any) -> str:
        if value is None:
            return "none"
        if isinstance(value, (list, tuple, Set)):
            words = [word(item) for item in value]
            return f"[{','.join(sorted(words) if isinstance(value, Set) else words)}]"
        if isinstance(value, (str, bytes, numbers.Number, enum.Enum)):
            return "".join(texts(value))
        return str(handles.token(value))

    words = ",".join(map(word, values))
    return f"{word(name)}({words})" if words else word(name)


def plain(result: Any, shape: Message, handles: Handles) -> object:
    """A result or an observed value, as JSON can carry it."""
    kind = type(result)
    if result is None:
        return None if shape["is_optional"] else foreign("None")
    if shape["kind"] == "handle":
        return handles.token(result)
    if kind in SCALARS:
        return result
    if shape["kind"] == "record":
        return plain_record(result, shape, handles)
    if shape["kind"] == "map" and isinstance(result, Mapping):
        return plain_map(result, shape, handles)
    if shape["kind"] == "map":
        return foreign(f"an object of the class {kind.__name__}, which is no mapping")
    if shape["is_timer"] and isinstance(result, datetime.timedelta):
        return round(result / datetime.timedelta(milliseconds=1))
    inner = shape["item"] or shape
    if kind is list or kind is tuple:
        if inner["kind"] != "handle" and SCALARS.issuperset(map(type, result)):
            return result[:]
        return [plain(item, inner, handles) for item in result]
    if isinstance(result, enum.Enum):
        _, members = shape["enumeration"] or ("", [])
        is_named = letters(result.name or "") in map(letters, members)
        if shape["kind"] == "text" and isinstance(result.value, int):
            return texts(result)[0]
        return result.name if is_named else plain(result.value, shape, handles)
    if isinstance(result, str):
        return result
    if isinstance(result, collections.UserString):
        return result.data
    if isinstance(result, (bytes, bytearray)):
        return result.decode(errors="replace")
    if isinstance(result, numbers.Integral):
        return int(result)
    if getattr(result, "ndim", None) == 0 and type(result.item()) in (*SCALARS, float):
        return plain(result.item(), shape, handles)  # A number or a truth value of numpy.
    if hasattr(kind, "__float__") and not isinstance(result, Iterable):
        return float(result) if math.isfinite(result) else foreign(str(result))
    if isinstance(result, Iterable) and not isinstance(result, Mapping):
        items = [plain(item, inner, handles) for item in result]
        return sorted(items, key=str) if isinstance(result, Set) else items
    text = "".join(texts(result))
    # Such as a Path or a UUID.
    has_text = str(result) != object.__repr__(result)
    if (
        shape["element"] == "text"
        and has_text
        and not isinstance(result, (numbers.Number, Mapping))
    ):
        return text
    return foreign(f"{text} (an object of the class {kind.__name__})")


def field_of(record: Any, name: str) -> object:
    """Its key or attribute in any spelling, or what a getter of that name gives."""
    if isinstance(record, Mapping):
        key = name if name in record else spelling_of(name, record)
        return MISSING if key is None else record[key]
    attribute = name if hasattr(record, name) else spelling_of(name, dir(record))
    value: Any = MISSING if attribute is None else getattr(record, attribute)
    return value() if getattr(value, "__self__", None) is record else value


def spelling_of(name: str, keys: Iterable[object]) -> str | None:
    names = [key for key in keys if isinstance(key, str) and not key.startswith("_")]
    spellings = {letters(each): each for each in names}
    found = (spellings.get(prefix + letters(name)) for prefix in ("", "get", "is"))
    return next(filter(None, found), None)


def plain_record(result: Any, shape: Message, handles: Handles) -> object:
    """Fields that the model lacks are left out. A bare tuple has them in the model's order."""
    fields, kind = shape["fields"], type(result)
    if kind in (tuple, list):
        if len(result) != len(fields):
            return foreign(f"a {kind.__name__} of {len(result)} items")
        values = list(result)
    else:
        values = [field_of(result, name) for name, _ in fields]
    record = {}
    # Only a mapping says that it has no value by leaving the key out.
    may_omit = isinstance(result, Mapping)
    for (name, field), value in zip(fields, values):
        if value is MISSING and not (may_omit and field["is_optional"]):
            return foreign(f"an object of the class {kind.__name__} with no `{name}`")
        record[name] = None if value is MISSING else plain(value, field, handles)
    return record


def plain_map(result: Mapping[Any, Any], shape: Message, handles: Handles) -> object:
    """Pairs, unless each key can be written as a text with nothing lost."""
    pairs = [
        [plain(key, shape["key"], handles), plain(value, shape["item"], handles)]
        for key, value in list(result.items())
    ]
    wanted = KEY_CLASSES.get(shape["key"]["kind"])
    if not all(type(key) is wanted and key != "foreign" for key, _ in pairs):
        return pairs
    return {key if isinstance(key, str) else json.dumps(key): value for key, value in pairs}
