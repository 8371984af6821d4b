"""A car simulator with cruise control. Time comes from a clock that is handed in."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol

Task = Callable[[], None]

TOP_SPEED = 120.0
FULL_THROTTLE = 10.0
FULL_BRAKE = 10
DRAG = 15.0
CAR_PERIOD_MS = 200
CONTROL_PERIOD_MS = 500


class Clock(Protocol):
    def repeat(self, task: Task, period_ms: int) -> None:
        """Runs the task after each period. One that is already running keeps its beat."""

    def cancel(self, task: Task) -> None: ...


class Car:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self.switch_off()

    def switch_on(self) -> None:
        self.ignition = True
        self._clock.repeat(self._move, CAR_PERIOD_MS)

    def switch_off(self) -> None:
        self._clock.cancel(self._move)
        self.ignition = False
        self.speed = self.distance = self.throttle = 0.0
        self.brake_pedal = 0

    def set_throttle(self, value: float) -> None:
        self.brake_pedal = 0
        self.throttle = min(max(value, 0.0), FULL_THROTTLE)

    def brake(self) -> None:
        self.throttle = 0.0
        if self.brake_pedal < FULL_BRAKE:
            self.brake_pedal += 1

    def _move(self) -> None:
        seconds = CAR_PERIOD_MS / 1000
        acceleration = self.throttle - self.speed / DRAG - 2 * self.brake_pedal
        self.speed = min(max(self.speed + acceleration * seconds, 0.0), TOP_SPEED)
        self.distance += self.speed / 36 * seconds
        self.throttle = max(self.throttle - 0.5 * seconds, 0.0)


class CruiseControl:
    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self.car = Car(clock)
        self.set_speed = 0.0
        self._can_resume = False
        self._holding = False

    def is_holding(self) -> bool:
        return self._holding

    def engine_on(self) -> None:
        if not self.car.ignition:
            self.set_speed = 0.0
            self.car.switch_on()

    def engine_off(self) -> None:
        self.off()
        self._can_resume = False
        self.car.switch_off()

    def accelerator(self) -> None:
        if self.car.ignition:
            self.off()
            self.car.set_throttle(self.car.throttle + 5)

    def brake(self) -> None:
        if self.car.ignition:
            self.off()
            self.car.brake()

    def on(self) -> None:
        if self.car.ignition:
            self.set_speed = self.car.speed
            self._can_resume = True
            self.resume()

    def off(self) -> None:
        self._holding = False
        self.clock.cancel(self._regulate)

    def resume(self) -> None:
        if self._can_resume:
            self._holding = True
            self.clock.repeat(self._regulate, CONTROL_PERIOD_MS)

    def _regulate(self) -> None:
        error = self.set_speed - self.car.speed
        self.car.set_throttle(self.set_speed / DRAG + error / 6)
