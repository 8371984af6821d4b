"""The object under test, and the calls on it."""

from __future__ import annotations

import contextlib
import copy
import functools
import gc
import sys
from collections.abc import Awaitable, Callable, Iterable
from typing import TYPE_CHECKING, Any, Union

from .calls import WAIT, Call, Caller, constructs
from .ending import close
from .expressions import Scope
from .handles import Handles
from .link import test_announcer
from .maker import Maker
from .members import ABSENT, list_members, peek
from .program import HarnessError, Program
from .threads import note_errors_of_joined_threads
from .values import SCALARS, Message, foreign, output, plain, texts

if TYPE_CHECKING:
    from .clock import Clock
    from .loop import Loop

Reply = Union[Message, str]
"""A text stands for that one output."""

NEVER_AWAITED = SCALARS | {type(None), float, list, tuple, set}
"""Looking a class up here is far quicker than asking whether it is an `Awaitable`."""


@functools.lru_cache(maxsize=256)
def bases_of(error: type) -> list[str]:
    return [base.__name__ for base in error.__mro__[1:-1]]


class Subject:
    def __init__(self, program: Program, settings: Message) -> None:
        self.program = program
        self.settings = settings
        self.clock: Clock | None = None
        self.loop: Loop | None = None
        self.thread_errors: list[BaseException] = []
        note_errors_of_joined_threads(self.thread_errors)
        if settings["interface"]["has_time"]:
            from .clock import Clock  # Few models need it, and it is slow to import.

            self.clock = Clock(settings.get("has_real_date", False), self.thread_errors)
        self.announce_test = test_announcer()
        self.second: Subject | None = None
        self.handles = Handles()
        self.emitted: list[str] = []
        """The outputs that expressions have given in this step."""
        self.load()
        self.lacking = self.maker.lacking
        self.instance: Any = None if self.lacking else self.construct()
        self.is_used = False

    def load(self) -> None:
        self.module = self.program.load()
        scope = Scope(self.module, self.emit)
        self.maker = Maker(self.module, scope, self.settings)
        self.owner: Any = self.maker.function
        self.caller = Caller(self.module, scope, self.handles)
        if self.clock and self.clock.is_busy():
            self.program.snapshot = None  # Only running it again starts its timers and threads.
        if "asyncio" in sys.modules:
            self.event_loop()

    def emit(self, name: object, *values: object) -> None:
        self.emitted.append(output(name, values, self.handles))

    def event_loop(self) -> Loop:
        if self.loop is None:
            from .loop import Loop  # Slow to import, and few classes need it.

            self.loop = Loop(self.clock)
        return self.loop

    def construct(self) -> Any:
        try:
            instance = self.maker.make(self.awaited)
            if self.clock:
                self.clock.scheduler.run_ready()
        except BaseException as error:
            raise self.program.refusal(f"the constructor {self.maker.name}", error) from None
        if instance is None:
            raise HarnessError(f"{self.maker.name} returned no object")
        self.owner = type(instance)
        self.emitted.clear()
        return instance

    def describe(self) -> Message:
        try:
            members = list_members(self.instance, self.owner, self.module, self.settings["paths"])
        except Exception as error:
            raise self.program.refusal("looking for its methods", error) from None
        return {"class": self.owner.__name__, "members": members}

    def bind(self, binding: Message) -> None:
        self.inputs = {each["name"]: each for each in binding["inputs"]}
        self.closes = any(
            each["member"]["name"] in ("close", "aclose") for each in binding["inputs"]
        )
        self.wait = {**WAIT, "member": binding["wait"]}
        self.observers = binding["observers"]
        self.state = binding["state"]
        self.checks = dict(binding["checks"])
        self.caller.compile_all(binding)
        if self.lacking and not any(constructs(each["member"]) for each in binding["inputs"]):
            raise HarnessError(
                f"the constructor {self.maker.name} cannot be called: {self.lacking}; "
                "list its `arguments` in sneakpath.toml"
            )
        if self.clock and binding["wait"]:
            if self.clock.scheduler.strands:
                self.clean_up()  # Closing the object may need its threads.
            self.clock.turn_off()
            self.clock = None
            if self.loop:
                self.loop.pose_as_running()
            # What was made so far has seen the virtual time.
            self.program.snapshot, self.is_used = None, True

    def reset(self) -> None:
        if not (self.is_used or self.announce_test):
            return
        # An object that is still there belongs to a test that has failed, or to none.
        self.clean_up()
        if self.announce_test:
            self.announce_test()
        if self.clock:
            self.clock.reset()
        if not self.program.is_pristine():
            self.load()
        if not self.lacking:
            self.instance = self.construct()
        self.is_used = False

    def clean_up(self) -> Message:
        """Closes the test's objects, and lets go of them. Gives the reply."""
        self.is_used = True
        if self.instance is None and self.second is None:
            return {}
        errors = self.close()
        if self.second:
            with self.clock.aside() if self.clock else contextlib.nullcontext():
                errors += self.second.close()
        self.thread_errors.clear()
        if self.loop:
            self.loop.cancel_tasks()
        usual = sys.unraisablehook
        sys.unraisablehook = lambda event: errors.append(
            f"a finaliser raised {self.program.describe(event.exc_value or event.exc_type())}"
        )
        if self.clock:
            self.clock.stop()
        self.handles.objects.clear()
        # Only the collector ends an object that refers to itself. Two references are the driver's.
        is_held = hasattr(self.instance, "__del__") and sys.getrefcount(self.instance) > 2
        self.instance = self.second = None
        if is_held:
            gc.collect()
        sys.unraisablehook = usual
        return {"error": errors[0]} if errors else {}

    def close(self) -> list[str]:
        """What went wrong. A model that closes the object says itself when that may raise."""
        mistake = close(self.instance, self.awaited)
        if mistake is None or self.closes:
            return []
        return [f"closing it raised {self.program.describe(mistake)}"]

    def prepare(self, request: Message) -> Call:
        is_observed = request.get("observe", True) and bool(self.observers or self.state)
        if request["op"] == "wait":
            if not (self.clock or self.wait["member"]):
                raise HarnessError("the model has no time")
            return Call(self.wait, [request["ms"]], is_observed)
        if request["input"] not in self.inputs:
            raise HarnessError(f"`{request['input']}` is no input of the model")
        return Call(self.inputs[request["input"]], list(request["args"].values()), is_observed)

    def invoker(self, call: Call) -> Callable[[Any], object]:
        """A function of the object that makes the call."""
        if call.member is None:
            clock = self.clock
            assert clock is not None
            return lambda _: clock.advance(call.values[0] / 1000)
        return self.caller.invoker(call, self.instance, self.owner)

    def run_test(self, calls: list[Call], test: list[int]) -> list[Reply] | Message:
        """The replies, or else that of a failed clean-up."""
        self.reset()
        perform = self.perform
        replies = [perform(calls[index]) for index in test]
        return self.clean_up() or replies

    def perform(self, call: Call) -> Reply:
        self.is_used = True
        reply: Message
        try:
            if self.instance is None and call.member and not call.constructs:
                raise RuntimeError("there is no object yet: no input has constructed one")
            if call.caller is not self.caller:
                call.invoke, call.caller = self.invoker(call), self.caller
            result = call.invoke(self.instance)
            if self.thread_errors:
                raise self.thread_errors[0]
            kind: Any = type(result)
            # The usual results go the short way, since a long run has very many.
            if (
                self.loop
                or call.is_unusual
                or self.emitted
                or (self.clock and self.clock.is_busy())
            ):
                reply = self.outcome(call, self.awaited(result))
            elif result is None:
                reply = {}
            elif call.returns and kind in SCALARS:
                reply = {"value": result}
            elif type(result) is str and result:
                if not call.is_observed:
                    return result
                reply = {"outputs": result}
            else:
                reply = self.outcome(call, self.awaited(result))
        except BaseException as error:
            reply = self.failure(error)
        if call.is_observed and self.instance is not None:
            self.look(reply)
        return reply

    def failure(self, error: BaseException) -> Message:
        if self.clock:
            self.clock.scheduler.run_ready()
        self.thread_errors.clear()
        raised: Any = type(error)
        reply: Message = {"error": self.program.describe(error), "error_bases": bases_of(raised)}
        if self.emitted:
            reply["outputs"] = self.emitted[:]
            self.emitted.clear()
        return reply

    def perform_on_second(self, request: Message) -> Reply:
        """The second object shares the modules with the first, and nothing else."""
        self.is_used = True
        with self.clock.aside() if self.clock else contextlib.nullcontext():
            if self.second is None:
                self.second = copy.copy(self)
                self.second.instance = None
                if not self.lacking:
                    with contextlib.suppress(HarnessError):
                        self.second.instance = self.construct()
            return self.second.perform(self.prepare(request))

    def outcome(self, call: Call, result: object) -> Message:
        reply: Message = {}
        if call.constructs:
            self.instance = result
        elif call.returns is None:
            reply["outputs"] = texts(result)
        elif result is not None:
            reply["value"] = plain(self.contents(result, call.returns), call.returns, self.handles)
        if self.loop:
            self.loop.settle()
        if self.clock:
            self.clock.advance(0)
        if self.thread_errors:
            raise self.thread_errors[0]
        if self.clock and self.clock.results:
            said = [each for each in self.clock.results if isinstance(each, (str, list, tuple))]
            self.emitted += texts(said)
            self.clock.results.clear()
        if self.emitted:
            reply["outputs"] = self.emitted + reply.get("outputs", [])
            self.emitted.clear()
        return reply

    def contents(self, result: object, wanted: Message) -> object:
        """An object of the class under test stands for the collection that it holds."""
        is_own = isinstance(result, self.owner) and not isinstance(result, Iterable)
        if is_own and wanted["kind"] not in ("record", "handle"):
            for _, shape, member in self.observers:
                if shape["kind"] == "collection":
                    return self.awaited(self.caller.read(member, result))
        return result

    def look(self, reply: Message) -> None:
        """An exception is a wrong value, which matters only where the model predicts one."""
        if self.observers:
            observed = reply["observed"] = {}
            for name, shape, member in self.observers:
                try:
                    value = self.caller.read(member, self.instance)
                    if type(value) not in SCALARS:
                        value = plain(self.awaited(value), shape, self.handles)
                    observed[name] = value
                except BaseException as error:
                    observed[name] = foreign(self.program.describe(error))
        if self.state:
            try:
                reply["state"] = texts(self.awaited(self.caller.read(self.state, self.instance)))
            except BaseException as error:
                is_expression = self.state["role"] == "expression"
                # A step may yet set a field.
                if is_expression or peek(self.instance, self.state["name"]) is not ABSENT:
                    reply["state"] = f"unknown, for {self.program.describe(error)}"

    def awaited(self, result: object) -> object:
        if type(result) not in NEVER_AWAITED and isinstance(result, Awaitable):
            return self.event_loop().wait_for(result)
        return result

    def check(self, state: str) -> Message:
        member = self.checks[state]
        if self.instance is None:
            return {}
        try:
            result = self.awaited(self.caller.read(member, self.instance))
        except BaseException as error:
            return {"error": f"`{member['name']}` raised {self.program.describe(error)}"}
        return {"error": f"`{member['name']}` returned False"} if result is False else {}
