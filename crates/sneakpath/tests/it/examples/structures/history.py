"""Undo and redo, three edits deep, as one list with a cursor."""


class Good:
    depth = 3

    def __init__(self) -> None:
        self.texts, self.at = [0], 0

    def edit(self, to: int) -> None:
        self.cut()
        self.texts.append(to)
        if len(self.texts) > self.depth + 1:
            self.forget()
        self.at = len(self.texts) - 1

    def cut(self) -> None:
        del self.texts[self.at + 1 :]

    def forget(self) -> None:
        del self.texts[0]

    def undo(self) -> bool:
        moves = self.at > 0
        self.at -= moves
        return moves

    def redo(self) -> bool:
        moves = self.at + 1 < len(self.texts)
        self.at += moves
        return moves

    def current(self) -> int:
        return self.texts[self.at]


class OneDeeper(Good):
    depth = 4


class OneShallower(Good):
    depth = 2


class CutsOnlyOne(Good):
    def cut(self) -> None:
        del self.texts[self.at + 1 : self.at + 2]


class KeepsTheFirstText(Good):
    def forget(self) -> None:
        del self.texts[1]


class SkipsAnEditThatChangesNothing(Good):
    def edit(self, to: int) -> None:
        if to != self.current():
            super().edit(to)
