"""A cache of three entries that evicts the least recently used, and does not tell its size."""


class Good:
    def __init__(self) -> None:
        self.data: dict[int, int] = {}
        self.order: list[int] = []

    def touch(self, key: int) -> None:
        self.order = [*(other for other in self.order if other != key), key]

    def store(self, key: int, value: int) -> None:
        if key not in self.data and len(self.data) == 3:
            self.data.pop(self.order.pop(0), None)
        self.data[key] = value
        self.touch(key)

    def fetch(self, key: int) -> int:
        if key in self.data:
            self.touch(key)
        return self.data.get(key, -1)

    def peek(self, key: int) -> int:
        return self.data.get(key, -1)

    def evict(self, key: int) -> None:
        if self.data.pop(key, None) is not None:
            self.order.remove(key)

    def reset(self) -> None:
        self.data, self.order = {}, []


class FetchDoesNotRefresh(Good):
    def fetch(self, key: int) -> int:
        return self.peek(key)


class PeekRefreshes(Good):
    def peek(self, key: int) -> int:
        return self.fetch(key)


class OverwriteDoesNotRefresh(Good):
    def store(self, key: int, value: int) -> None:
        if key not in self.data:
            super().store(key, value)
        self.data[key] = value


class OverwriteKeepsValue(Good):
    def store(self, key: int, value: int) -> None:
        super().store(key, self.data.get(key, value))


class OverwriteEvicts(Good):
    def store(self, key: int, value: int) -> None:
        if len(self.data) == 3:
            self.evict(self.order[0])
        super().store(key, value)


class TouchKeepsOldPlaceToo(Good):
    def touch(self, key: int) -> None:
        self.order.append(key)


class EvictKeepsOrder(Good):
    def evict(self, key: int) -> None:
        self.data.pop(key, None)


class ResetKeepsOrder(Good):
    def reset(self) -> None:
        self.data = {}
