"""A till."""

import sys

__all__ = ["Till"]


class Base:
    def pay(self, amount: float) -> str:
        """Words only."""
        return "paid %s" % amount  # noqa: UP031


class Till(Base):
    def __init__(self):
        self.items = []

    def pay(self, amount):
        if amount is not None and not self.items:
            amount -= 1
        return -amount


if __name__ == "__main__":
    sys.exit(1 + 1)
