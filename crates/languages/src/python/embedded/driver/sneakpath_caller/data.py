"""Turns the arguments of scripts into values, and results into data."""

from __future__ import annotations

import collections
import dataclasses
import hashlib
import math
from collections import abc
from typing import Any

from . import standard
from .guard import Misfit
from .members import is_standard
from .names import Datum, Names, fields_in, is_public, reference_of, resolve
from .sorts import is_sendable

MAX_LEVELS, MAX_PARTS, MAX_LETTERS = 4, 60, 400
MAX_INSIDE_LEVELS, MAX_INSIDE_PARTS = 6, 150
MAX_DIGEST_LEVELS, MAX_DIGEST_PARTS, BYTES_IN_PART = 50, 20_000, 200
OMITTED = {"omitted": list[object]()}
NOTHING = object()
"""Stands for the result of a step that has thrown."""
PLAIN = frozenset({type(None), bool, int, float, str, bytes, tuple, list, dict, set})
SEQUENCES = (list, tuple, collections.deque)
SETS = (set, frozenset)
ORDERED_EQUALITY = collections.OrderedDict.__eq__
"""Beside a plain dictionary, it ignores the order too."""


class TooLarge(Exception):
    """A result is not worth writing out."""


def fail(*_: object) -> None:
    raise RuntimeError("failed")


class Decoder:
    def __init__(self, names: Names) -> None:
        self.names = names
        self.earlier: list[Any] = []
        """The result of each step of the script so far."""

    def value(self, datum: Datum) -> Any:
        if type(datum) is list:
            return [self.value(each) for each in datum]
        if type(datum) is not dict:
            return datum
        ((kind, content),) = datum.items()
        if kind == "earlier":
            if self.earlier[content] is NOTHING:
                raise Misfit("that step has no result")
            return self.earlier[content]
        if kind in ("tuple", "set", "bytes"):
            return {"tuple": tuple, "set": set, "bytes": bytes}[kind](self.value(content))
        if kind == "map":
            return dict(self.value(content))
        if kind == "record":
            return {name: self.value(each) for name, each in content if each != OMITTED}
        if kind == "real":
            return float(content)
        if kind == "member":
            holder, name = content
            return self.names.values[holder][name] if holder else self.names.values[name]
        if kind == "callback":
            return self.callback(content)
        if kind == "typed":
            return self.typed(*content)
        raise Misfit(f"`{kind}` is no argument")

    def callback(self, what: Any) -> Any:
        if what == "echoes":
            return lambda value, *_: value
        return fail if what == "throws" else lambda *_: self.value(what["gives"])

    def typed(self, word: str, inner: Datum) -> Any:
        if word == "int":
            return int(inner)
        if ":" not in word:
            return self.value(inner)
        if "record" in inner:
            return resolve(word)(**self.value(inner))
        holder, name = inner["member"]
        return resolve(word)[name] if holder else resolve(word)


class Encoder:
    max_levels, max_parts = MAX_LEVELS, MAX_PARTS

    def __init__(self, names: Names) -> None:
        self.names = names
        self.parts = 0
        self.owners: dict[type, str | None] = {}

    def owner_of(self, kind: type) -> str | None:
        if kind not in self.owners:
            known = self.names.owners
            self.owners[kind] = next((known[each] for each in kind.__mro__ if each in known), None)
        return self.owners[kind]

    def datum(self, value: Any) -> Datum:
        self.parts = 0
        try:
            return self.part(value, 0)
        except TooLarge:
            digest = Digester(self.names).digest(value)
            return {"object": {"class": type(value).__name__, "digest": digest}}

    def scalar(self, value: Any) -> Datum:
        return scalar(value)

    def part(self, value: Any, level: int) -> Datum:
        kind: Any = type(value)
        self.parts += 1
        if self.parts > self.max_parts or level > self.max_levels:
            raise TooLarge
        if value is None or kind is bool:
            return value
        if kind in (int, float, str, bytes):
            return self.scalar(value)
        if member := self.names.member(value):
            return member
        owner = self.owner_of(kind)
        if standard.is_shown(kind):
            return {"object": {"class": owner or kind.__name__, "text": standard.text_of(value)}}
        if level and (record := self.record(value, level)):
            return record
        # A named tuple is equal to a plain one, and only a whole result can be asked for more.
        if not owner or (level and issubclass(kind, tuple)):
            for base in (int, float, str, bytes, bytearray, list, tuple, dict, *SETS):
                if issubclass(kind, base) and kind.__eq__ in (base.__eq__, ORDERED_EQUALITY):
                    return self.plain(value, base, level + 1)
        return {"object": {"class": owner or self.foreign_name(kind)}}

    def foreign_name(self, kind: type) -> str:
        is_taken = self.names.values.get(kind.__name__, kind) is not kind
        return f"other {kind.__name__}" if is_taken else kind.__name__

    def plain(self, value: Any, base: Any, level: int) -> Datum:
        if base is dict:
            entries = [[self.part(each, level) for each in entry] for entry in dict.items(value)]
            return {"map": sorted(entries, key=order)}
        if base not in (list, tuple, *SETS):
            exact: Any = str.__str__(value) if base is str else base(value)
            return self.scalar(bytes(exact) if base is bytearray else exact)
        items = [self.part(each, level) for each in base.__iter__(value)]
        if base in SETS:
            return {"set": sorted(items, key=order)}
        return items if base is list else {"tuple": items}

    def record(self, value: Any, level: int) -> Datum:
        """An object of a dataclass, if a test can make an equal one from its fields."""
        kind: Any = type(value)
        options = vars(kind).get("__dataclass_params__")
        if not (options and options.eq and options.init) or hasattr(kind, "__post_init__"):
            return None
        fields, held, reference = dataclasses.fields(kind), fields_in(value), reference_of(kind)
        if not (reference and all(it.init and it.compare and is_public(it.name) for it in fields)):
            return None
        parts = [[each.name, self.part(held.get(each.name), level + 1)] for each in fields]
        return {"typed": [reference, {"record": parts}]}

    def is_drained(self, value: Any) -> bool:
        """Whether a test would put it in a list to compare it."""
        kind: Any = type(value)
        if kind in PLAIN or self.owner_of(kind) or hasattr(kind, "read"):
            return False
        return issubclass(kind, (abc.Iterator, abc.MappingView, range, collections.deque))

    def inside(self, value: object) -> Datum:
        """All that it holds, with none of its code run."""
        self.parts = 0
        return self.held(value, 0, set())

    def held(self, value: Any, level: int, seen: set[int]) -> Datum:
        kind: Any = type(value)
        if value is None or kind is bool:
            return value
        if kind in (int, float, str, bytes):
            try:
                return scalar(value)
            except TooLarge:
                return None
        self.parts += 1
        if self.parts > MAX_INSIDE_PARTS or level > MAX_INSIDE_LEVELS or id(value) in seen:
            return None
        if member := self.names.member(value):
            return member
        if kind is not tuple:
            seen.add(id(value))
        fields = {} if is_standard(kind) or issubclass(kind, type) else fields_in(value)
        parts = [[str(name), self.held(each, level + 1, seen)] for name, each in fields.items()]
        items = self.items_held(value, level + 1, seen)
        if parts or not is_standard(kind):
            return {"record": parts if items is None else [*parts, ["items", items]]}
        return standard.text_of(value) if standard.is_shown(kind) else items

    def items_held(self, value: Any, level: int, seen: set[int]) -> Datum:
        bases: tuple[Any, ...] = (collections.OrderedDict, dict, *SEQUENCES, *SETS)
        base = next((each for each in bases if issubclass(type(value), each)), None)
        if base is None:
            return None
        if issubclass(base, dict):
            entries = [*base.items(value)][:MAX_PARTS]
            return {"map": [[self.held(each, level, seen) for each in it] for it in entries]}
        items = [self.held(each, level, seen) for each in [*base.__iter__(value)][:MAX_PARTS]]
        return {"set": sorted(items, key=order)} if base in SETS else items


class Digester(Encoder):
    """Hashes the datum that a result would be, were the protocol's limits far wider."""

    max_levels, max_parts = MAX_DIGEST_LEVELS, MAX_DIGEST_PARTS

    def digest(self, value: Any) -> str | None:
        try:
            return hashed(ascii(self.part(value, 0)).encode())
        except (TooLarge, RecursionError):
            return None

    def part(self, value: Any, level: int) -> Datum:
        datum = super().part(value, level)
        if type(datum) is not dict:
            return datum
        if "object" in datum and "text" not in datum["object"]:
            raise TooLarge
        # Two versions may have named their classes otherwise.
        return datum["typed"][1] if "typed" in datum else datum

    def scalar(self, value: Any) -> Datum:
        kind: Any = type(value)
        if kind is float or (kind is int and value.bit_length() < 64):
            return value
        whole: Any = hex(value) if kind is int else value
        self.parts += len(whole) // BYTES_IN_PART
        if self.parts > self.max_parts:
            raise TooLarge
        content = whole if kind is bytes else whole.encode(errors="surrogatepass")
        return {kind.__name__: hashed(content)}


def hashed(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=16).hexdigest()


def scalar(value: Any) -> Datum:
    kind: Any = type(value)
    if kind is int:
        if value.bit_length() > 3 * MAX_LETTERS:
            raise TooLarge
        return value if -(2**63) <= value < 2**63 else {"typed": ["int", str(value)]}
    if kind is float:
        return value if math.isfinite(value) else {"real": str(value)}
    if len(value) > MAX_LETTERS or (kind is str and not is_sendable(value)):
        raise TooLarge
    return value if kind is str else {"bytes": list(value)}


def order(datum: Datum) -> tuple[float, str]:
    """Numbers go by their size, and so do entries with numbers as keys."""
    first = datum[0] if type(datum) is list and datum else datum
    return (first if type(first) in (int, float) else math.inf, repr(datum))
