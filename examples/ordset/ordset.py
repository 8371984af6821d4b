"""A bounded set of integers, kept in ascending order."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections.abc import Collection, Iterable, Iterator

MIN_CAPACITY = 2
MAX_CAPACITY = 6
MAX_RESIZES = 1


class OverflowException(Exception):
    """The set was asked to hold more than it can."""


class OrdSet:
    def __init__(self, start: int | Collection[int] = 0) -> None:
        """Takes the room to leave, as far as the maximum allows, or the values to hold."""
        size, values = (start, []) if isinstance(start, int) else (len(start), sorted(start))
        fitting = range(MIN_CAPACITY, MAX_CAPACITY, MIN_CAPACITY)
        self.capacity = next((room for room in fitting if room >= size), MAX_CAPACITY)
        self.resized_times = 0
        self._sorted: list[int] = []
        self._overflow = False
        for value in values:
            if not self._overflow:
                self.add(value)

    def __iter__(self) -> Iterator[int]:
        return iter(self._sorted)

    def get_elements(self) -> list[int]:
        return list(self)

    def is_overflow(self) -> bool:
        return self._overflow

    def contains(self, value: int) -> bool:
        index = bisect_left(self._sorted, value)
        return index < len(self._sorted) and self._sorted[index] == value

    def element_at(self, index: int) -> int:
        """The element at that place, or -1."""
        return self._sorted[index] if 0 <= index < len(self._sorted) else -1

    def equals(self, other: Iterable[int]) -> bool:
        return self._sorted == sorted(other)

    def add(self, value: int) -> None:
        self._refuse_after_overflow()
        if self.contains(value):
            return
        if len(self._sorted) == self.capacity:
            self._resize()
        if not self._overflow:
            insort(self._sorted, value)

    def remove(self, value: int) -> bool:
        """Whether the value was there."""
        self._refuse_after_overflow()
        found = self.contains(value)
        if found:
            self._sorted.remove(value)
        return found

    def union(self, other: Iterable[int]) -> OrdSet:
        both = OrdSet({*self, *other})
        both._refuse_after_overflow()
        return both

    def _resize(self) -> None:
        if self.resized_times == MAX_RESIZES or self.capacity + MIN_CAPACITY > MAX_CAPACITY:
            self._overflow = True
        else:
            self.capacity += MIN_CAPACITY
            self.resized_times += 1

    def _refuse_after_overflow(self) -> None:
        if self._overflow:
            raise OverflowException(f"no room past {self.capacity} elements")
