from typing import Optional


class Kettle:
    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.level = 0
        self.tea: Optional[str] = None
        self.heated_ms = 0
        self.is_lifted = False

    def fill(self, count: int) -> None:
        if self.tea or self.is_lifted:
            return
        if self.level + count > self.capacity:
            raise OverflowError
        self.level += count

    def brew(self, tea: str) -> None:
        if self.level > 0 and not self.tea and not self.is_lifted:
            self.tea, self.heated_ms = tea, 0

    def lift(self) -> None:
        self.is_lifted = True

    def set_down(self) -> None:
        if self.is_lifted:
            self.is_lifted, self.heated_ms = False, 0

    def pour(self) -> Optional[int]:
        if not self.is_lifted:
            return None
        poured, self.level = self.level, 0
        return poured

    def wait(self, ms: int) -> Optional[str]:
        self.heated_ms += ms
        if not self.tea or self.is_lifted or self.heated_ms < 90_000:
            return None
        tea, self.tea = self.tea, None
        return "ready(2)" if tea == "Green" else "ready(3)"
