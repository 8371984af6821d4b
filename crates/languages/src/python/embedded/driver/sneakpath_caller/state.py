"""Puts back what the code keeps in its modules and classes.

A driver runs the modules again, which would cost a search most of its time.
"""

from __future__ import annotations

import collections
import contextlib
import types
from collections.abc import Iterable
from typing import Any

from sneakpath_driver.snapshot import CONTAINERS, Snapshot


class State(Snapshot):
    """What it cannot see, such as a generator, stays as it is, and shows as unsteady."""

    def __init__(self, modules: list[types.ModuleType]) -> None:
        self.classes: list[tuple[type, dict[str, Any]]] = []
        self.caches: list[Any] = []
        super().__init__(modules)

    def parts(self, value: Any) -> Iterable[object]:
        with contextlib.suppress(Exception):
            if isinstance(value, type) and value.__module__ in self.names:
                self.classes.append((value, dict(vars(value))))
            if type(value).__name__ == "_lru_cache_wrapper":
                self.caches.append(value)
            # A weak dictionary is a cache. What stands in for the clock is not the code's.
            home = (value if type(value) is types.FunctionType else type(value)).__module__
            if not home.startswith(("weakref", "sneakpath_driver.", "sneakpath_caller.")):
                return [*super().parts(value)]
        return []

    def is_opaque(self, value: object) -> bool:
        return False

    def is_changed(self) -> bool:
        try:
            return self.live != self.copies
        except BaseException:  # What was replaced is asked whether it is equal.
            return True

    def clear_caches(self) -> None:
        """A cached result would keep a mutant from running."""
        for cache in self.caches:
            cache.cache_clear()

    def restore(self) -> None:
        for live, copy in zip(self.live, self.copies):
            if isinstance(live, (types.CellType, *CONTAINERS)) and differs(live, copy):
                put_back(live, copy)
        for kind, members in self.classes:
            if differs(vars(kind), members):
                for name in vars(kind).keys() - members.keys():
                    type.__delattr__(kind, name)
                for name, member in members.items():
                    if vars(kind).get(name, self) is not member:
                        type.__setattr__(kind, name, member)


def put_back(live: Any, copy: Any) -> None:
    if isinstance(live, types.CellType):
        live.cell_contents = copy.cell_contents
        return
    kind: Any = collections.OrderedDict if isinstance(live, collections.OrderedDict) else type(copy)
    kind.clear(live)
    (kind.update if isinstance(live, (dict, set)) else kind.extend)(live, copy)


def differs(live: object, copy: object) -> bool:
    try:
        return live != copy
    except BaseException:
        return True
