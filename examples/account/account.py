"""A bank account with an overdraft."""

CREDIT_LIMIT = 10


class InvalidAmount(ValueError):
    pass


class InsufficientFunds(Exception):
    pass


class Account:
    def __init__(self) -> None:
        self.balance = 0

    @property
    def overdrawn(self) -> bool:
        return self.balance < 0

    def deposit(self, amount: int) -> None:
        _require_positive(amount)
        self.balance += amount

    def withdraw(self, amount: int) -> None:
        _require_positive(amount)
        if amount > self.balance + CREDIT_LIMIT:
            raise InsufficientFunds
        self.balance -= amount


def _require_positive(amount: int) -> None:
    if amount <= 0:
        raise InvalidAmount
