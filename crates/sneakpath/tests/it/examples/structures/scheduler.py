"""A priority queue on a heap, in which equal ranks leave in the order that they came."""

import heapq


class Good:
    def __init__(self) -> None:
        self.heap: list[tuple[int, int, int]] = []
        self.added = 0

    def turn(self) -> int:
        self.added += 1
        return self.added

    def add(self, job: int, rank: int) -> None:
        heapq.heappush(self.heap, (rank, self.turn(), job))

    def next(self) -> int:
        return heapq.heappop(self.heap)[2]


class TiesGoByJob(Good):
    def turn(self) -> int:
        return 0


class NewestWinsTies(Good):
    def turn(self) -> int:
        return -super().turn()


class TurnIsTheSize(Good):
    def turn(self) -> int:
        return len(self.heap)


class NextDoesNotSift(Good):
    def next(self) -> int:
        return self.heap.pop(0)[2]
