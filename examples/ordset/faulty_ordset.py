"""The ordered set with one planted bug, which leaves the size right and the contents wrong."""

from collections.abc import Collection

import ordset

BLANK = -1


class OrdSet(ordset.OrdSet):
    def __init__(self, start: int | Collection[int] = 0) -> None:
        """Builds the set soundly, so that the bug is in `add` alone."""
        vars(self).update(vars(ordset.OrdSet(start)))

    def add(self, value: int) -> None:
        size_before = len(self._sorted)
        super().add(value)
        if size_before < len(self._sorted) == ordset.MAX_CAPACITY:
            # The bug: the last slot of the largest set is counted, but left blank.
            self._sorted[self._sorted.index(value)] = BLANK
            self._sorted.sort()
