"""The class that the benchmark of Python mutation changes."""

BULK_QUANTITY = 10
BULK_PERCENT = 15


class Warehouse:
    def __init__(self, capacity: int) -> None:
        if capacity <= 0:
            raise ValueError("capacity must be positive")
        self.capacity = capacity
        self.stock: dict[str, int] = {}
        self.prices: dict[str, int] = {}
        self.reserved: dict[str, int] = {}
        self.revenue = 0

    def used(self) -> int:
        total = 0
        for quantity in self.stock.values():
            total += quantity
        return total

    def free(self) -> int:
        return self.capacity - self.used()

    def available(self, item: str) -> int:
        return self.stock.get(item, 0) - self.reserved.get(item, 0)

    def receive(self, item: str, quantity: int, price: int) -> None:
        if quantity <= 0 or price < 0:
            raise ValueError("bad delivery")
        if quantity > self.free():
            raise OverflowError("no room")
        held = self.stock.get(item, 0)
        worth = held * self.prices.get(item, 0) + quantity * price
        self.stock[item] = held + quantity
        self.prices[item] = worth // (held + quantity)

    def reserve(self, item: str, quantity: int) -> bool:
        if quantity <= 0 or quantity > self.available(item):
            return False
        self.reserved[item] = self.reserved.get(item, 0) + quantity
        return True

    def release(self, item: str, quantity: int) -> int:
        released = min(quantity, self.reserved.get(item, 0))
        if released > 0:
            self.reserved[item] -= released
        return released

    def quote(self, item: str, quantity: int) -> int:
        if item not in self.prices:
            raise KeyError(item)
        price = self.prices[item] * quantity
        if quantity >= BULK_QUANTITY:
            price -= price * BULK_PERCENT // 100
        return price

    def ship(self, item: str, quantity: int) -> int:
        if quantity > self.reserved.get(item, 0):
            raise ValueError("not reserved")
        price = self.quote(item, quantity)
        self.reserved[item] -= quantity
        self.stock[item] -= quantity
        self.revenue += price
        if self.stock[item] == 0:
            del self.stock[item]
            del self.prices[item]
        return price

    def boxes(self, quantity: int, size: int) -> list[int]:
        boxes = []
        while quantity > size:
            boxes.append(size)
            quantity -= size
        if quantity > 0:
            boxes.append(quantity)
        return boxes

    def low(self, threshold: int) -> list[str]:
        return sorted(item for item in self.stock if self.available(item) < threshold)

    def status(self) -> str:
        percent = self.used() * 100 // self.capacity
        if percent == 0:
            return "empty"
        if percent >= 90:
            return "full"
        return "open"
