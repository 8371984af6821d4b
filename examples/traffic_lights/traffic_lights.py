"""The manager of two traffic lights. It returns the changes of colour that it orders."""

from enum import Enum, auto


class Light(Enum):
    A = auto()
    B = auto()


# Milliseconds into the cycle, and the changes that are due then.
TIMETABLE = {
    60_000: [(Light.A, "yellow")],
    63_000: [(Light.A, "red")],
    66_000: [(Light.B, "green")],
    83_000: [(Light.B, "yellow")],
    86_000: [(Light.B, "red"), (Light.A, "green")],
}
CYCLE_MS = max(TIMETABLE)
LONGEST_WAIT_MS = 20_000


class Manager:
    def __init__(self) -> None:
        self._position = 0

    def request(self, at: Light) -> None:
        """A pedestrian's button. Skipping ahead in the cycle cuts the first light's green short."""
        if at is Light.B:
            self.request(Light.A)
        else:
            self._position = max(self._position, min(TIMETABLE) - LONGEST_WAIT_MS)

    def advance(self, ms: int) -> list[str]:
        changes = []
        while ms > 0:
            upcoming = min(time for time in TIMETABLE if time > self._position)
            passing = min(ms, upcoming - self._position)
            ms -= passing
            self._position += passing
            if self._position == upcoming:
                changes += TIMETABLE[upcoming]
                self._position %= CYCLE_MS
        return [f"show({light.name},{colour})" for light, colour in changes]
