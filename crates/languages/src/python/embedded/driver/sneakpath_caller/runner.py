"""Runs scripts."""

from __future__ import annotations

import contextlib
import gc
import itertools
import operator
import sys
import types
from typing import TYPE_CHECKING, Any

from . import blame
from .catalogue import Catalogue
from .data import NOTHING, OMITTED, PLAIN, Decoder, Encoder
from .entry import OTHER_KEYWORDS, Entry
from .guard import Guard, Misfit
from .names import Datum
from .openers import Collection, can_open, is_owner
from .project import Project
from .sorts import Place
from .state import State
from .timing import WatchedClock

if TYPE_CHECKING:
    from sneakpath_driver.loop import Loop

MAX_ITEMS, FIRST_ITEMS = 40, 8
"""An iterator with so many may have no end, and only its first are compared."""
LONGEST_SLEEP = 50_000
"""In microseconds. A test would really sleep."""
VOID = {"void": list[object]()}
ITERATING = " while iterating"
"""Ends the handle of an exception that only comes once the result is iterated over."""
HAS_OBJECT = ("method", "getter", "setter")
MUTABLE = (list, dict, set)
WAIT = Entry("wait", "function", "", Place(None, None))


class Runner:
    def __init__(
        self, project: Project, catalogue: Catalogue, clock: WatchedClock, guard: Guard
    ) -> None:
        self.project, self.clock, self.guard = project, clock, guard
        self.entries = catalogue.entries
        self.decoder, self.encoder = Decoder(catalogue.names), Encoder(catalogue.names)
        self.loop: Loop | None = None
        self.is_dirty = False
        self.changes: list[list[Any]] = []
        self.script: list[Any] = []
        self.take_state()
        guard.settle()
        sys.unraisablehook = lambda _: None
        gc.freeze()

    def take_state(self) -> None:
        self.state = State(self.project.modules())
        self.module_count = len(self.project.program.loaded)

    def run(self, script: list[Any], keeps_state: bool) -> dict[str, Any]:
        self.prepare(script, keeps_state)
        results: list[Datum] = []
        self.guard.start()
        try:
            for step in script:
                results.append(result := self.take(step))
                raised = type(result) is dict and result.get("raised")
                if raised and raised["blame"] != "deliberate":
                    break
        finally:
            self.guard.is_on = False
        run: dict[str, Any] = {"results": results}
        if self.changes:
            run["changes"] = self.changes
        if self.clock.is_used:
            run["uses_time"] = True
        has_threads = bool(self.clock.scheduler.strands)
        self.clean_up()
        self.is_dirty = self.state.is_changed()
        if self.is_dirty or has_threads:
            run["leaves_state"] = True
        return run

    def prepare(self, script: list[Any], keeps_state: bool) -> None:
        if not keeps_state:
            self.state.clear_caches()
            if self.is_dirty:
                self.state.restore()
            # A call has imported more of the project.
            if self.module_count != len(self.project.program.loaded):
                self.take_state()
        self.script, self.changes = script, []
        has_waits = any(type(step) is dict and "wait" in step for step in script)
        self.clock.begin(has_waits)
        if "asyncio" in sys.modules:
            # A test that awaits something is a coroutine from its start.
            awaits = any(type(step) is list and self.entries[step[0]].is_async for step in script)
            loop = self.event_loop() if awaits or has_waits else None
            sys.modules["asyncio"]._set_running_loop(loop)

    def clean_up(self) -> None:
        with contextlib.suppress(BaseException):
            if self.loop:
                self.loop.cancel_tasks()
        if self.clock.is_busy():
            self.clock.stop()
        self.clock.errors.clear()
        self.decoder.earlier.clear()

    def event_loop(self) -> Loop:
        if self.loop is None:
            from sneakpath_driver.loop import Loop  # Slow to import, and little code needs it.

            self.loop = Loop(self.clock)
        return self.loop

    def take(self, step: Any) -> Datum:
        earlier = self.decoder.earlier
        earlier.append(NOTHING)
        if type(step) is list:
            return self.call(self.entries[step[0]], step[1], step[2])
        if "inspect" in step:
            with contextlib.suppress(BaseException):
                return self.encoder.inside(earlier[step["inspect"]])
            return None
        try:
            if self.loop:
                self.loop.settle()
            self.clock.advance(step["wait"] / 1000)
        except BaseException as error:
            return self.failure(error, WAIT, [])
        return VOID

    def call(self, entry: Entry, receiver: int | None, arguments: list[Datum]) -> Datum:
        given: list[Any] = []
        start, is_iterating = self.clock.now, False
        try:
            named, watched = self.bind(entry, receiver, arguments, given)
            try:
                value = entry.invoke(given, named)
                if entry.is_async:
                    value = self.event_loop().wait_for(value)
                is_iterating = entry.gives == "items" or self.encoder.is_drained(value)
                result = self.drained(value) if is_iterating else self.result(entry, value)
            finally:
                for place, argument, before in watched:
                    if (after := self.encoder.datum(argument)) != before:
                        self.changes.append([len(self.decoder.earlier) - 1, place, after])
            # In a test, other threads may or may not have run by the next call.
            if self.clock.scheduler.ready and not self.clock.drifts:
                self.clock.scheduler.run_ready()
        except BaseException as error:
            result = self.failure(error, entry, given)
            result["raised"]["handle"] += ITERATING * is_iterating
        if self.clock.now - start > LONGEST_SLEEP:
            self.guard.breach = "it sleeps"
        if self.guard.breach:
            return {"raised": {"class": "Misfit", "message": self.guard.breach, "blame": "misfit"}}
        return result

    def bind(
        self, entry: Entry, receiver: int | None, arguments: list[Datum], given: list[Any]
    ) -> tuple[dict[str, Any], list[tuple[int, Any, Datum]]]:
        """Fills `given`. Gives the named arguments, and those that the call could change."""
        if entry.usage in HAS_OBJECT:
            given.append(None if receiver is None else self.decoder.earlier[receiver])
            if not is_owner(entry.place.owner, given[0]):
                raise Misfit("there is no such object")
        named, watched, has_gap = {}, [], False
        for place, argument in enumerate(arguments):
            if type(argument) in (list, dict):
                if argument == OMITTED:
                    has_gap = True
                    continue
                try:
                    value = self.decoder.value(argument)
                except Exception:
                    raise Misfit("an argument cannot be made") from None
                if type(value) in MUTABLE and "earlier" not in argument:
                    watched.append((place, value, self.encoder.datum(value)))
            else:
                value = argument
            if place >= entry.positional:
                named[entry.inputs[place].name] = value
            elif has_gap:
                raise Misfit("an argument follows one that is left out")
            else:
                given.append(value)
        if entry.place.owner is Collection and not can_open(given[0], given[1:]):
            raise Misfit("there is no such item")
        named.update(named.pop(OTHER_KEYWORDS, {}))
        return named, watched

    def drained(self, iterable: Any) -> Datum:
        # As `list` does in a test. The length of a view may cost a call of the code.
        operator.length_hint(iterable)
        items, word = [*itertools.islice(iterable, MAX_ITEMS)], "iterable"
        if len(items) == MAX_ITEMS:
            items, word = items[:FIRST_ITEMS], f"first {FIRST_ITEMS}"
        self.decoder.earlier[-1] = items
        return {"typed": [word, self.encoder.datum(items)]}

    def result(self, entry: Entry, value: Any) -> Datum:
        earlier = self.decoder.earlier
        if value is None:
            earlier[-1] = None
            return VOID if entry.returns == "void" else None
        if type(value) is types.CoroutineType:
            value.close()
            raise Misfit("it is not declared as async")
        datum = self.encoder.datum(value)
        if type(datum) is dict and "object" in datum and not datum["object"].get("text"):
            first = next((step for step, each in enumerate(earlier) if each is value), None)
            if first is not None and type(value) not in PLAIN:
                datum["object"]["same_as"] = first
        earlier[-1] = value
        return datum

    def failure(self, error: BaseException, entry: Entry, given: list[Any]) -> Datum:
        has_null = any(type(step) is list and "None" in repr(step[2]) for step in self.script)
        return {"raised": blame.describe(error, entry, given, has_null)}
