"""A ring buffer that overwrites its oldest element."""


class Good:
    def __init__(self) -> None:
        self.slots = [0] * 4
        self.head = self.tail = self.count = 0

    def write(self, x: int) -> None:
        self.slots[self.tail] = x
        self.tail = (self.tail + 1) % 4
        if self.count == 4:
            self.overwritten()
        else:
            self.count += 1

    def overwritten(self) -> None:
        self.head = (self.head + 1) % 4

    def peek(self) -> int:
        if self.count == 0:
            raise IndexError
        return self.slots[self.head]

    def read(self) -> int:
        x = Good.peek(self)
        self.head, self.count = (self.head + 1) % 4, self.count - 1
        return x

    def clear(self) -> None:
        self.head = self.tail = self.count = 0


class OverwriteKeepsHead(Good):
    def overwritten(self) -> None:
        pass


class OverwriteDoesNotWrap(Good):
    def overwritten(self) -> None:
        self.head += 1


class ReadDoesNotWrap(Good):
    def read(self) -> int:
        x = self.peek()
        self.head, self.count = self.head + 1, self.count - 1
        return x


class ClearKeepsTail(Good):
    def clear(self) -> None:
        self.head = self.count = 0


class ClearKeepsHead(Good):
    def clear(self) -> None:
        self.tail = self.count = 0


class PeeksAtNewest(Good):
    def peek(self) -> int:
        super().peek()
        return self.slots[self.tail - 1]


class PeeksAtFirstSlot(Good):
    def peek(self) -> int:
        super().peek()
        return self.slots[0]
