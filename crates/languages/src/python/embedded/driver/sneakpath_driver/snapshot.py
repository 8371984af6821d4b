"""Tells whether a test changed the state of modules, far quicker than running them again."""

from __future__ import annotations

import collections
import contextlib
import enum
import io
import sys
import types
from collections.abc import Callable, Iterable
from typing import Any, cast

MAX_OBJECTS = 20_000

CONSTANTS = (
    *(type(None), type(...), int, float, complex, str, bytes, range, types.CodeType),
    *(types.GetSetDescriptorType, types.MemberDescriptorType, types.MethodDescriptorType),
    *(types.WrapperDescriptorType, types.ClassMethodDescriptorType, types.GenericAlias),
)
# Instances of these modules' classes cannot change, or are meant to outlive an import.
SETTLED_MODULES = frozenset(
    {"__future__", "_abc", "annotationlib", "dataclasses", "datetime", "decimal", "fractions"}
    | {"logging", "pathlib", "re", "typing", "typing_extensions", "uuid"}
)
SETTLED_TYPES = frozenset(
    {"object", "UnionType", "_tuplegetter", "_abc_data", "Struct", "_CallableGenericAlias"}
)
IMPORT_MACHINERY = frozenset({"__builtins__", "__loader__", "__spec__"})
CONTAINERS = (dict, list, set, bytearray, collections.deque)
TRANSPARENT = (object, tuple, frozenset, collections.defaultdict, *CONTAINERS, int, str)


class Opaque(Exception):
    """Something has state that cannot be seen, such as a generator or an open file."""


def hides_nothing(kind: type) -> bool:
    """Whether the class adds no state outside `__dict__`, as slots and classes written in C do."""
    is_in_python = "__module__" in vars(kind) and not isinstance(
        vars(kind).get("__new__"), types.BuiltinFunctionType
    )
    return kind in TRANSPARENT or (
        is_in_python
        and ("__dict__" in dir(kind) or "__slots__" in vars(kind))
        and not vars(kind).get("__slots__")
    )


def gauge_of(value: Any) -> Callable[[], object] | None:
    """For what has no contents to copy, but can tell whether it was used."""
    kind = type(value)
    # The user's module may have seeded the shared generator.
    if value is sys.modules.get("random", Opaque) or kind.__module__ == "random":
        return cast(Callable[[], object], value.getstate)
    if (kind.__module__, kind.__name__) == ("functools", "_lru_cache_wrapper"):
        return cast(Callable[[], object], value.cache_info)
    if kind.__module__ == "_thread" and kind.__name__ in ("lock", "RLock"):
        return cast(Callable[[], object], value.__repr__)
    return None


class Snapshot:
    """Every container that the modules reach, beside a shallow copy of it."""

    def __init__(self, modules: list[types.ModuleType]) -> None:
        self.names = {module.__name__ for module in modules}
        self.live: list[object] = []
        self.copies: list[object] = []
        self.gauges: list[tuple[Callable[[], object], object]] = []
        self.is_complete = False
        seen: dict[int, object] = {}
        pending: list[object] = list(modules)
        with contextlib.suppress(Exception):
            while pending and len(seen) < MAX_OBJECTS:
                value = pending.pop()
                if type(value) not in CONSTANTS and id(value) not in seen:
                    seen[id(value)] = value
                    pending += self.parts(value)
            self.is_complete = not pending

    def holds(self) -> bool:
        try:
            return (
                self.is_complete
                and self.live == self.copies
                and all(gauge() == reading for gauge, reading in self.gauges)
            )
        except Exception:  # Only what was replaced is asked whether it is equal.
            return False

    def watch(self, live: object, copy: object) -> None:
        self.live.append(live)
        self.copies.append(copy)

    def namespace(self, names: Any) -> list[object]:
        self.watch(names, dict(names))
        return [value for name, value in names.items() if name not in IMPORT_MACHINERY]

    def parts(self, value: Any) -> Iterable[object]:
        """Watches the value, and gives what it refers to."""
        kind = type(value)
        if gauge := gauge_of(value):
            self.gauges.append((gauge, gauge()))
            return [getattr(value, "__wrapped__", None)]
        if isinstance(value, types.ModuleType):
            return self.namespace(vars(value)) if value.__name__ in self.names else []
        if isinstance(value, type):
            return self.namespace(vars(value)) if value.__module__ in self.names else []
        if kind is types.FunctionType:
            return [vars(value), value.__defaults__, value.__kwdefaults__, value.__closure__]
        if kind is types.CellType:
            self.watch(value, types.CellType(value.cell_contents))
            return [value.cell_contents]
        if kind in (types.MethodType, types.BuiltinFunctionType):
            return [value.__self__, getattr(value, "__func__", None)]
        if kind in (classmethod, staticmethod):
            return [value.__func__]
        if kind is property:
            return [value.fget, value.fset]
        if kind is types.MappingProxyType:
            return self.namespace(value)
        if kind is bool or kind.__name__ in SETTLED_TYPES:
            return []
        if kind.__module__.partition(".")[0] in SETTLED_MODULES:
            return []
        # `with open(...) as file` leaves one behind.
        if isinstance(value, io.IOBase) and kind.__module__ == "_io" and value.closed:
            return []
        return self.contents(value)

    def is_opaque(self, value: object) -> bool:
        return not isinstance(value, enum.Enum) and not all(map(hides_nothing, type(value).__mro__))

    def contents(self, value: Any) -> Iterable[object]:
        if self.is_opaque(value):
            raise Opaque
        yield type(value)
        yield getattr(value, "__dict__", None)
        for container in CONTAINERS:
            if isinstance(value, container):
                self.watch(value, cast(Any, container)(value))
        if isinstance(value, dict):
            yield from value.values()
        if isinstance(value, (tuple, frozenset, *CONTAINERS)):
            yield from value
