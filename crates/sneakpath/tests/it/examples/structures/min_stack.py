"""A stack that keeps its least elements on a second one."""


class Good:
    def __init__(self) -> None:
        self.items: list[int] = []
        self.lows: list[int] = []

    def push(self, x: int) -> None:
        self.items.append(x)
        if not self.lows or x <= self.lows[-1]:
            self.lows.append(x)

    def pop(self) -> int:
        if self.items[-1] == self.lows[-1]:
            self.lows.pop()
        return self.items.pop()

    def least(self) -> int:
        return self.lows[-1]

    def size(self) -> int:
        return len(self.items)


class RepeatedLeastIsForgotten(Good):
    def push(self, x: int) -> None:
        self.items.append(x)
        if not self.lows or x < self.lows[-1]:
            self.lows.append(x)


class PopKeepsLeast(Good):
    def pop(self) -> int:
        return self.items.pop()


class PopsByValue(Good):
    def pop(self) -> int:
        top = super().pop()
        self.items.append(top)
        self.items.remove(top)
        return top


class LeastSorts(Good):
    def least(self) -> int:
        self.items.sort()
        return self.items[0]
