"""Turns the model's values into arguments, and results into JSON."""

from __future__ import annotations

import collections
import enum
import inspect
import math
import numbers
import re
import sys
import typing
from collections.abc import Callable, Iterable, Mapping, Set
from typing import Any

Message = dict[str, Any]

COLLECTIONS = (list, tuple, set, frozenset, collections.deque)
SCALARS = frozenset({bool, int, str})
"""The classes whose objects are JSON as they are."""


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


def plain(result: Any, shape: Message) -> object:
    """A result or an observed value, as JSON can carry it."""
    kind = type(result)
    if kind in SCALARS:
        return result
    if kind is list or kind is tuple:
        if SCALARS.issuperset(map(type, result)):
            return result[:]
        return [plain(item, shape) for item in result]
    if isinstance(result, enum.Enum):
        _, members = shape["enumeration"] or ("", [])
        is_named = letters(result.name or "") in map(letters, members)
        return result.name if is_named else plain(result.value, shape)
    if isinstance(result, str):
        return result
    if isinstance(result, collections.UserString):
        return result.data
    if isinstance(result, (bytes, bytearray)):
        return result.decode(errors="replace")
    if isinstance(result, numbers.Integral):
        return int(result)
    if getattr(result, "ndim", None) == 0 and type(result.item()) in (*SCALARS, float):
        return plain(result.item(), shape)  # One of numpy's numbers or truth values.
    if hasattr(kind, "__float__") and not isinstance(result, Iterable):
        return float(result) if math.isfinite(result) else foreign(str(result))
    if isinstance(result, Iterable) and not isinstance(result, Mapping):
        items = [plain(item, shape) for item in result]
        return sorted(items, key=str) if isinstance(result, Set) else items
    if result is None:
        return foreign("None")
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


def types_in(hint: object) -> list[Any]:
    """The types that an annotation names, outermost first: `set` and `Colour` in `set[Colour]`."""
    inner = [found for each in typing.get_args(hint) for found in types_in(each)]
    return [typing.get_origin(hint) or hint, *inner]


def scope_of(function: Any, owner: type) -> Message:
    """The names that the function's annotations may use."""
    function = function.__init__ if inspect.isclass(function) else function
    function = inspect.unwrap(getattr(function, "__func__", function))
    module = getattr(sys.modules.get(owner.__module__), "__dict__", {})
    return {**getattr(function, "__globals__", module), **vars(owner), owner.__name__: owner}


def resolved(hint: object, scope: Message) -> list[Any]:
    """Empty if the annotation is missing, or not valid as the program runs."""
    try:
        for _ in range(
            2
        ):  # Under `from __future__ import annotations`, a quoted one is quoted twice.
            hint = eval(hint, scope) if isinstance(hint, str) else hint
    except Exception:
        return []
    return [] if hint is inspect.Parameter.empty else types_in(hint)


def is_own(hinted: list[Any], owner: type) -> bool:
    """Whether the annotation names the class under test, or a base that the user wrote."""
    bases = [base for base in owner.__mro__ if base.__module__ == owner.__module__]
    names_it = any(each in bases or str(each).endswith(".Self") for each in hinted)
    return names_it and not any(each in COLLECTIONS for each in hinted)


def annotation_at(function: Any, place: int | str) -> object:
    """Of the parameter that gets the argument at this position, or of this name."""
    try:
        parameters = inspect.signature(function).parameters
    except (TypeError, ValueError):
        return inspect.Parameter.empty
    for position, each in enumerate(parameters.values()):
        if isinstance(place, str):
            gets_it = each.kind is each.VAR_KEYWORD or (
                each.kind is each.KEYWORD_ONLY and each.name == place
            )
        else:
            gets_it = each.kind is each.VAR_POSITIONAL or position == place
        if gets_it:
            return each.annotation
    return inspect.Parameter.empty


def trailing_keywords(signature: inspect.Signature, count: int) -> list[str]:
    """The keyword-only parameters that get the last of so many arguments.

    Those with a default get only what the positional ones have no room for.
    """
    parameters = signature.parameters.values()
    keywords = [each for each in parameters if each.kind is each.KEYWORD_ONLY]
    optional = [each for each in keywords if each.default is not each.empty]
    room = sum(
        count if each.kind is each.VAR_POSITIONAL else 1
        for each in parameters
        if each.kind < each.KEYWORD_ONLY
    )
    spare = max(count - room - (len(keywords) - len(optional)), 0)
    unused = {each.name for each in optional[spare:]}
    return [each.name for each in keywords if each.name not in unused][:count]


def converter(
    function: Any, place: int | str, shape: Message, owner: type
) -> Callable[[Any], object]:
    """Makes what the parameter expects from a value in JSON. A collection is new each time."""
    scope = scope_of(function, owner)
    hinted = resolved(annotation_at(function, place), scope)
    item = item_converter(shape, hinted, scope)
    if shape["kind"] != "collection":
        return item
    if is_own(hinted, owner):
        return lambda values: owner([item(value) for value in values])
    usual = set if shape["is_set"] else list
    container = next((each for each in hinted if each in COLLECTIONS), usual)
    return lambda values: container(map(item, values))


def item_converter(shape: Message, hinted: list[Any], scope: Message) -> Callable[[Any], object]:
    if shape["element"] == "int" and float in hinted and int not in hinted:
        return float
    if shape["element"] == "text" and bytes in hinted and str not in hinted:
        return str.encode
    if shape["enumeration"] and str not in hinted:
        name = letters(shape["enumeration"][0])
        hinted = hinted + [value for key, value in scope.items() if letters(key) == name]
    enums: list[Any] = [each for each in hinted if isinstance(each, enum.EnumMeta)]
    if not enums or shape["element"] not in ("enum", "text"):
        return lambda value: value
    known = {letters(each.value): each for each in enums[0] if isinstance(each.value, str)}
    known.update({letters(name): each for name, each in enums[0].__members__.items()})
    return lambda value: known.get(letters(value), value)
