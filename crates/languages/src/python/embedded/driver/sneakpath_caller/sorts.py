"""Tells from an annotation, or from one value, which values a parameter takes."""

from __future__ import annotations

import collections
import enum
import inspect
import io
import math
import numbers
import os
import typing
from collections import abc
from typing import Any, NamedTuple

from sneakpath_driver.hints import UNIONS, resolved, scope_of

from . import standard
from .names import Datum, Names, reference_of
from .syntax import bare, names_for_checkers

Sort = Any
"""As JSON. `None` stands for a type of which no value can be made."""

INT = {"int": [-(2**63), 2**63 - 1]}
NUMBER = {"one_of": [INT, "real"]}
CALLBACK = {"callback": "any"}
SIMPLE: dict[object, Sort] = {
    **dict.fromkeys((Any, object, abc.Hashable), "any"),
    **dict.fromkeys((int, numbers.Integral, numbers.Rational, typing.SupportsIndex), INT),
    **dict.fromkeys((float, complex, numbers.Real, numbers.Number, numbers.Complex), NUMBER),
    **dict.fromkeys((typing.SupportsInt, typing.SupportsFloat), NUMBER),
    **dict.fromkeys((bytes, bytearray, memoryview), "bytes"),
    **{type(None): "null", bool: "bool", str: "text"},
}
READERS: dict[object, tuple[type, ...]] = {
    **dict.fromkeys((typing.TextIO, io.TextIOBase), (io.StringIO,)),
    **dict.fromkeys((typing.BinaryIO, io.BufferedIOBase), (io.BytesIO,)),
    typing.IO: (io.StringIO, io.BytesIO),
}
WRAPPERS = {"Annotated", "Final", "ClassVar", "Required", "NotRequired", "ReadOnly"}
ERRORS = (ValueError, KeyError, RuntimeError)
MAX_DEPTH = 4
MAX_TEXT = 200


class Place(NamedTuple):
    """Where an annotation is written."""

    function: Any
    owner: type | None

    def evaluate(self, annotation: object) -> object:
        """`None` if there is none, or it cannot be read."""
        if annotation is None:
            return type(None)
        if not (isinstance(annotation, str) or hasattr(annotation, "__forward_arg__")):
            return None if annotation is inspect.Parameter.empty else annotation
        if annotation == "None":
            return type(None)
        scope = scope_of(self.function, self.owner or object)
        scope.update(getattr(bare(self.function), "__globals__", {}))
        found = resolved(annotation, scope)
        if found is None:
            module = scope.get("__name__", "")
            found = resolved(annotation, {**names_for_checkers(module), **scope})
        return found


def options_in(sort: Sort) -> list[Sort]:
    return list(sort.get("one_of", [sort])) if isinstance(sort, dict) else [sort]


def one_of(options: list[Sort]) -> Sort:
    flat: list[Sort] = []
    for option in filter(None, options):
        flat += [part for part in options_in(option) if part not in flat]
    return {"one_of": flat} if len(flat) > 1 else next(iter(flat), None)


def is_open(sort: Sort) -> bool:
    """Whether it leaves the type of the value, or of its items, unsaid."""
    if isinstance(sort, dict):
        return any(is_open(sort.get(key)) for key in ("one_of", "list", "set", "map"))
    return any(map(is_open, sort)) if isinstance(sort, list) else bool(sort == "any")


def owners_in(sort: Sort) -> list[str]:
    if isinstance(sort, dict) and "object" in sort:
        return list(sort["object"])
    parts = sort.values() if isinstance(sort, dict) else sort if isinstance(sort, list) else ()
    return [name for part in parts for name in owners_in(part)]


class Sorts:
    def __init__(self, names: Names) -> None:
        self.names = names
        self.needed: list[type] = []
        """The classes that have been named, whose objects scripts then have to make or look at."""

    def declared(self, annotation: object, place: Place, depth: int = 0) -> Sort:
        hint: Any = place.evaluate(annotation)
        if hint is None or depth > MAX_DEPTH:
            return "any"

        def inner(part: object) -> Sort:
            return self.declared(part, place, depth + 1)

        origin, parts = typing.get_origin(hint) or hint, typing.get_args(hint)
        name = getattr(origin, "_name", None) or getattr(origin, "__name__", "")
        if origin in UNIONS:
            return one_of([self.declared(part, place, depth + 1) for part in parts])
        if name == "Literal":
            return self.among(parts)
        if name in WRAPPERS and parts:
            return inner(parts[0])
        if name == "Self" and place.owner:
            return self.objects([place.owner])
        if isinstance(hint, typing.TypeVar):
            limits = hint.__constraints__ or [hint.__bound__ or Any]
            return one_of([inner(limit) for limit in limits])
        if isinstance(origin, type):
            return self.of_class(origin, parts, inner)
        # A `NewType`, or an alias from a `type` statement.
        meant = getattr(origin, "__supertype__", None) or getattr(origin, "__value__", None)
        return inner(meant) if meant else "text" if name == "LiteralString" else "any"

    def of_class(self, kind: type, parts: tuple[Any, ...], inner: Any) -> Sort:
        def part(place: int) -> Sort:
            return inner(parts[place]) if place < len(parts) else "any"

        if kind in SIMPLE:
            return SIMPLE[kind]
        if kind is type:
            return self.classes(parts[0] if parts else object)
        if issubclass(kind, enum.Enum):
            members = self.names.members(kind)
            return {"among": members} if members else None
        if kind is typing.cast(object, abc.Callable):
            return {"callback": (parts and inner(parts[-1])) or "any"}
        if issubclass(kind, dict) and hasattr(kind, "__total__"):
            return self.record(kind, inner)
        if kind is tuple and parts and parts[-1] is not ...:
            items = [inner(each) for each in parts]
            return {"tuple": items} if all(items) else None
        if kind.__module__ not in ("builtins", "collections", "collections.abc"):
            return self.instances(kind)
        if kind is tuple:
            return one_of([{"tuple": [part(0)] * count} for count in range(4 if part(0) else 1)])
        if issubclass(kind, abc.Mapping):
            return {"map": [part(0), part(1)]} if part(0) and part(1) else None
        if issubclass(kind, abc.Set):
            return part(0) and {"set": part(0)}
        if issubclass(list, kind) or kind in (collections.deque, abc.Iterator, abc.Generator):
            return part(0) and {"list": part(0)}
        return self.instances(kind)

    def record(self, kind: Any, inner: Any) -> Sort:
        required = getattr(kind, "__required_keys__", kind.__annotations__)
        fields = [
            {"name": name, "sort": inner(hint) or "null", "is_optional": name not in required}
            for name, hint in kind.__annotations__.items()
        ]
        return {"record": fields}

    def classes(self, bound: Any) -> Sort:
        """Those that `type[bound]` allows."""
        bound = getattr(bound, "__bound__", None) or bound
        options = typing.get_args(bound) if typing.get_origin(bound) in UNIONS else (bound,)
        bases = tuple(each if is_plain_class(each) else object for each in options)
        own = (each for each in self.names.constants.values() if isinstance(each, type))
        found = [each for each in (*own, *ERRORS, int, str) if issubclass(each, bases)]
        # A base that only gathers the others is not meant.
        return self.among([each for each in found if each not in bases] or found)

    def instances(self, kind: type) -> Sort:
        """The objects of a class and its subclasses that a script can come by."""
        if kind in READERS:
            return self.objects(READERS[kind])
        owns = self.names.project.owns
        if getattr(kind, "_is_protocol", False):
            wanted = {name for name in vars(kind) if not name.startswith("_")}
            if "__call__" in vars(kind):
                return CALLBACK
            classes = (each for each in self.names.constants.values() if is_plain_class(each))
            fitting = [each for each in classes if wanted and wanted <= set(dir(each))]
            return self.objects(fitting) or "any"
        if not owns(kind.__module__):
            module = "pathlib" if kind is os.PathLike else kind.__module__.strip("_").split(".")[0]
            kinds = [each.kind() for each in standard.MAKERS if each.module == module]
            exact = [each for each in kinds if each is kind]
            return self.objects(exact or [each for each in kinds if issubclass(each, kind)])
        family: list[Any] = [kind]
        for each in family:
            family += filter(lambda it: it not in family, type.__subclasses__(each))
        sentinels = [each for each in self.names.constants.values() if type(each) in family]
        made = [each for each in family if owns(each.__module__) and reference_of(each)]
        return one_of([self.objects(made or [kind]), self.among(sentinels)])

    def objects(self, kinds: abc.Iterable[type]) -> Sort:
        kinds = [each for each in kinds if not issubclass(each, (type, enum.Enum))]
        self.needed += [each for each in kinds if each not in self.needed]
        return {"object": [self.names.owner(each) for each in kinds]} if kinds else None

    def among(self, values: abc.Iterable[object]) -> Sort:
        data = [datum for each in values for datum in self.literal(each)]
        data = [*{repr(each): each for each in data}.values()]
        return {"among": data} if data else None

    def literal(self, value: Any) -> list[Datum]:
        """The value as an argument, if it can be one."""
        kind = type(value)
        if kind in (list, tuple):
            items = [datum for each in value for datum in self.literal(each)]
            whole = items if kind is list else {"tuple": items}
            return [whole] if len(items) == len(value) <= 10 else []
        if kind is bytes:
            return [{"bytes": list(value[:MAX_TEXT])}]
        is_plain = (
            (kind is int and abs(value) < 2**63)
            or (kind is float and math.isfinite(value))
            or (kind is str and len(value) <= MAX_TEXT and is_sendable(value))
        )
        if is_plain or kind is bool or value is None:
            return [value]
        return [member] if (member := self.names.member(value)) else []

    def suggested_by(self, value: Any) -> Sort:
        """That of values like this one. It needs no class that no annotation has named."""
        kind = type(value)
        if isinstance(value, enum.Enum):
            return self.among(type(value))
        if isinstance(value, type) or id(value) in self.names.constants:
            return self.among([value])
        if kind in (list, tuple, set, frozenset):
            items = sorted(value, key=repr) if isinstance(value, abc.Set) else value
            item = (items and self.suggested_by(items[0])) or "any"
            return {"set" if isinstance(value, abc.Set) else "list": item}
        if kind is dict:
            entry = next(iter(value.items()), ())
            return {"map": [self.suggested_by(each) or "any" for each in entry] or ["any"] * 2}
        return CALLBACK if inspect.isroutine(value) else self.known(kind)

    def known(self, kind: type) -> Sort:
        """As for an annotation, but only with the classes that are listed already."""
        if kind is float:
            return "real"
        if kind in SIMPLE or kind.__module__ in ("builtins", "collections", "collections.abc"):
            is_error = issubclass(kind, BaseException)
            if not is_error and (kind in SIMPLE or kind not in self.names.owners):
                return self.of_class(kind, (), None)
        if issubclass(kind, enum.Enum):
            return self.among(kind)
        owners = [name for each, name in self.names.owners.items() if kind in each.__mro__]
        return {"object": owners} if owners else None


def is_plain_class(value: object) -> bool:
    """Whether `issubclass` takes it."""
    is_generic = typing.get_origin(value) is not None or value is Any
    is_structural = getattr(value, "_is_protocol", False) or hasattr(value, "__total__")
    return isinstance(value, type) and not (is_generic or is_structural)


def is_sendable(text: str) -> bool:
    """Half a surrogate pair is no JSON."""
    return text.isascii() or not any("\ud800" <= letter <= "\udfff" for letter in text)
