"""A double-ended queue as a linked list with a pointer to its last link."""

from __future__ import annotations


class _Link:
    def __init__(self, value: int, after: _Link | None) -> None:
        self.value, self.after = value, after


class Good:
    def __init__(self) -> None:
        self.front = self.last = _Link(-1, None)

    def links_before(self, x: int) -> list[_Link]:
        found, link = [], self.front
        while link.after:
            found += [link] if link.after.value == x else []
            link = link.after
        return found

    def unlink(self, before: _Link) -> int:
        if before.after is None:
            raise IndexError
        gone, before.after = before.after, before.after.after
        if gone is self.last:
            self.last = before
        return gone.value

    def append(self, x: int) -> None:
        self.last.after = _Link(x, None)
        self.last = self.last.after

    def prepend(self, x: int) -> None:
        self.front.after = _Link(x, self.front.after)
        if self.last is self.front:
            self.last = self.front.after

    def take(self) -> int:
        return self.unlink(self.front)

    def remove(self, x: int) -> None:
        if not self.links_before(x):
            raise ValueError
        self.remove_after(self.links_before(x))

    def remove_after(self, links: list[_Link]) -> None:
        self.unlink(links[0])

    def count(self, x: int) -> int:
        return len(self.links_before(x))


class PrependForgetsLast(Good):
    def prepend(self, x: int) -> None:
        self.front.after = _Link(x, self.front.after)


class RemoveForgetsLast(Good):
    def remove_after(self, links: list[_Link]) -> None:
        last = self.last
        self.unlink(links[0])
        self.last = last if self.front.after else self.front


class TakeForgetsLast(Good):
    def take(self) -> int:
        last, value = self.last, super().take()
        self.last = last
        return value


class RemovesLastOccurrence(Good):
    def remove_after(self, links: list[_Link]) -> None:
        self.unlink(links[-1])


class RemovesEveryOccurrence(Good):
    def remove_after(self, links: list[_Link]) -> None:
        for link in reversed(links):
            self.unlink(link)


class CountStopsAtOne(Good):
    def count(self, x: int) -> int:
        return min(1, super().count(x))
