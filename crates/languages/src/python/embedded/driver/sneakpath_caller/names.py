"""The short names that classes and constants have in scripts, and where tests find them.

A reference is a text such as `package.module:Class.method`.
"""

from __future__ import annotations

import enum
import functools
import sys
from collections.abc import Iterator
from types import MemberDescriptorType
from typing import Any

from .project import Project

Datum = Any
"""An argument or a result, as JSON."""

PLAIN = (int, float, str, bytes, tuple, list, dict, set, frozenset)


def is_public(name: str) -> bool:
    return name.isidentifier() and not name.startswith("_")


def resolve(reference: str) -> Any:
    module, _, path = reference.partition(":")
    return functools.reduce(getattr, path.split("."), sys.modules[module])


def exported(module: str, path: str, value: object) -> str | None:
    """The reference through the outermost package that offers the value."""
    parts = module.split(".")
    for length in range(1, len(parts) + 1):
        reference = f"{'.'.join(parts[:length])}:{path}"
        try:
            if resolve(reference) is value:
                return reference
        except Exception:
            continue
    return None


@functools.cache
def reference_of(kind: Any) -> str | None:
    """Of a class, unless it is private or local."""
    is_open = all(map(is_public, kind.__qualname__.split(".")))
    return exported(kind.__module__, kind.__qualname__, kind) if is_open else None


class Names:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.references: dict[str, str] = {}
        self.values: dict[str, Any] = {}
        self.by_id: dict[int, str] = {}
        self.owners: dict[type, str] = {}
        """The classes whose objects a script can use."""
        self.constants: dict[int, Any] = {}
        """The classes and sentinels that can be arguments, by their ids."""
        for module, name, value in self.offered():
            if isinstance(value, type) and issubclass(value, enum.Enum):
                self.claim(value.__name__, value, reference_of(value))
            elif self.is_constant(value) and id(value) not in self.constants:
                own = reference_of(value) if isinstance(value, type) else None
                self.add_constant(name, value, own or exported(module, name, value))

    def offered(self) -> Iterator[tuple[str, str, Any]]:
        """What the modules under test have by public names, also by way of a package."""
        modules = [each.module for each in self.project.targets]
        packages = (sys.modules.get(each.__name__.partition(".")[0]) for each in modules)
        for module in dict.fromkeys([*modules, *filter(None, packages)]):
            for name, value in [*vars(module).items()]:
                if is_public(name):
                    yield module.__name__, name, value

    def is_constant(self, value: object) -> bool:
        kind = type(value)
        if isinstance(value, type):
            return self.project.owns(value.__module__)
        has_state = kind is not object and bool(fields_in(value))
        is_marker = self.project.owns(kind.__module__) and not (has_state or callable(value))
        return kind is object or (is_marker and not isinstance(value, (enum.Enum, *PLAIN)))

    def add_constant(self, name: str, value: object, reference: str | None) -> None:
        if reference:
            self.claim(name, value, reference)
            self.constants[id(value)] = value

    def claim(self, name: str, value: object, reference: str | None) -> str:
        """Gives the value a name that nothing else has."""
        if id(value) not in self.by_id:
            numbered = (f"{name}{number}" for number in range(2, sys.maxsize))
            while name in self.values:
                name = next(numbered)
            self.values[name], self.by_id[id(value)] = value, name
            if reference:
                self.references[name] = reference
        return self.by_id[id(value)]

    def owner(self, kind: type) -> str:
        self.owners[kind] = self.claim(kind.__name__, kind, reference_of(kind))
        return self.owners[kind]

    def member(self, value: object) -> Datum:
        """`None` unless it is a member of an enum, a sentinel or a class that a test can name."""
        if id(value) in self.constants:
            return {"member": ["", self.by_id[id(value)]]}
        kind = type(value)
        if issubclass(kind, type):
            reference = reference_of(value)
            name = reference and reference.rpartition(":")[2]
            return reference and {"typed": [reference, {"member": ["", name]}]}
        if not issubclass(kind, enum.Enum):
            return None
        name, reference = vars(value).get("_name_") or "", reference_of(kind)
        if not (reference and name.isidentifier()):
            return None
        if id(kind) in self.by_id:
            return {"member": [self.by_id[id(kind)], name]}
        return {"typed": [reference, {"member": [kind.__name__, name]}]}

    def members(self, kind: type[enum.Enum]) -> list[Datum]:
        self.claim(kind.__name__, kind, reference_of(kind))
        return [datum for datum in map(self.member, kind) if datum]


def fields_in(value: object) -> dict[str, Any]:
    """What an object holds in its dictionary and its slots. None of its code runs."""
    try:
        fields = dict(object.__getattribute__(value, "__dict__"))
    except (AttributeError, TypeError):
        fields = {}
    kind: Any = type(value)
    for name, slot in slots_of(kind):
        try:
            fields[name] = slot.__get__(value)
        except AttributeError:
            continue
    return fields


@functools.cache
def slots_of(kind: Any) -> list[tuple[str, Any]]:
    bases = (vars(base) for base in kind.__mro__ if "__slots__" in vars(base))
    members = (each for names in bases for each in names.items())
    return [each for each in members if isinstance(each[1], MemberDescriptorType)]
