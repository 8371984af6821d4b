"""The helpers that reach the code behind a result: an item of a collection, or a function."""

from __future__ import annotations

import types
from inspect import Parameter
from typing import Any

from .entry import Entry, Input
from .names import Names
from .sorts import Place

ARGUMENT = {"one_of": [{"callback": "any"}, {"int": [-1000, 1000]}, "text"]}
"""Of a function that is returned, which is often a decorator."""


class Collection:
    """Stands for the owner of the helpers that take any list, tuple or dictionary."""


def openers(names: Names) -> list[Entry]:
    names.claim("[]", Collection, None)
    names.owners[types.FunctionType] = names.claim("function", types.FunctionType, None)
    collection, function = Place(None, Collection), Place(None, types.FunctionType)
    length = Entry("length", "getter", "len({0})", collection, is_helper=True)
    item = Entry("item", "method", "{0}[{1}]", collection, positional=1, is_helper=True)
    call = Entry("call", "method", "{0}({*})", function, positional=2, is_helper=True)
    item.inputs = [Input(Parameter("key", Parameter.POSITIONAL_ONLY), "any", False)]
    places = (Parameter(name, Parameter.POSITIONAL_ONLY) for name in ("first", "second"))
    call.inputs = [Input(place, ARGUMENT, True) for place in places]
    return [length, item, call]


def is_owner(owner: type | None, value: object) -> bool:
    if owner is types.FunctionType:
        return callable(value)
    return owner in (Collection, *type(value).__mro__)


def can_open(collection: Any, keys: list[Any]) -> bool:
    """Whether it is a collection, and has these keys or indexes."""
    if isinstance(collection, dict):
        return all(dict.__contains__(collection, key) for key in keys)
    is_sequence = isinstance(collection, (list, tuple))
    return is_sequence and all(type(key) is int and 0 <= key < len(collection) for key in keys)
