import asyncio
import enum
import threading

print("loading")


class Colour(enum.Enum):
    RED = 1
    DARK_BLUE = 2


class Overflow(Exception):
    pass


class Shelf:
    tickets = 0

    def __init__(self, capacity):
        self.capacity = capacity
        self.items = set()
        self.colour = Colour.RED
        self.lit = False

    @property
    def size(self):
        return len(self.items)

    def put(self, item):
        print("putting", item)
        if self.size == self.capacity:
            raise Overflow("no room")
        self.items.add(item)
        return ["stored", "full"] if self.size == self.capacity else "stored"

    def take(self, item):
        was_held = item in self.items
        self.items.discard(item)
        return was_held

    def discard(self):
        self.items.clear()
        return "emptied"

    def paint(self, colour: Colour):
        before, self.colour = self.colour, Colour(colour)
        return before

    def total(self, weights):
        return sum(weights)

    def half(self, weight):
        return weight / 2

    def echo(self, word):
        return word

    async def fetch(self):
        await asyncio.sleep(0)
        return self.size

    def ticket(self):
        Shelf.tickets += 1
        return Shelf.tickets

    def light(self):
        self.lit = True
        threading.Timer(0.2, setattr, [self, "lit", False]).start()
