"""The object under test, and the calls on it."""

from __future__ import annotations

import contextlib
import copy
import functools
import gc
import inspect
import itertools
import operator
import sys
from collections.abc import Awaitable, Callable, Iterable
from typing import TYPE_CHECKING, Any, Union

from .ending import close
from .link import test_announcer
from .members import ABSENT, list_members, peek
from .program import HarnessError, Program, find_class, follow, only_class
from .threads import errors_of_joined_threads
from .values import SCALARS, Message, converter, foreign, plain, texts, trailing_keywords

if TYPE_CHECKING:
    from .clock import Clock
    from .loop import Loop

Reply = Union[Message, str]
"""A text stands for that one output."""

NEVER_AWAITED = SCALARS | {type(None), float, list, tuple, set}
"""Looking a class up here is far quicker than asking whether it is an `Awaitable`."""
MILLISECONDS: Message = {"kind": "int", "element": "int", "enumeration": None}
WAIT: Message = {"parameters": [MILLISECONDS], "keywords": [None], "returns": None}


class Call:
    """A step or a wait, ready to be performed many times."""

    def __init__(self, bound: Message, values: list[Any], is_observed: bool) -> None:
        self.name: str | None = bound.get("name")
        self.member: Message | None = bound["member"]
        """None for a wait on the virtual clock."""
        self.shapes: list[Message] = bound["parameters"]
        self.keywords: list[str | None] = bound["keywords"]
        """For each argument, the name under which it is passed, if any."""
        self.returns: Message | None = bound["returns"]
        self.constructs = self.member is not None and self.member["role"] != "method"
        self.values = values
        self.is_observed = is_observed
        self.invoke: Callable[[Any], object] = id
        self.module: object = None
        """The run of the user's file whose classes and enums `invoke` refers to."""


@functools.lru_cache(maxsize=256)
def bases_of(error: type) -> list[str]:
    return [base.__name__ for base in error.__mro__[1:-1]]


def reader(member: Message) -> Callable[[Any], object]:
    """A function of the object that reads a field, or calls a method."""
    path = member["name"]
    is_field = member["role"] == "field"
    if "." in path:
        return lambda instance: follow(instance, path) if is_field else follow(instance, path)()
    return operator.attrgetter(path) if is_field else operator.methodcaller(path)


class Subject:
    def __init__(self, program: Program, settings: Message) -> None:
        self.program = program
        self.settings = settings
        self.clock: Clock | None = None
        self.loop: Loop | None = None
        if settings["interface"]["has_time"]:
            from .clock import Clock  # Few models need it, and it is slow to import.

            self.clock = Clock(settings.get("has_real_date", False))
        self.announce_test = test_announcer()
        self.second: Subject | None = None
        self.thread_errors = errors_of_joined_threads()
        self.keywords: list[str] = []
        """The names under which the last of `arguments` are passed."""
        self.load()
        self.lacking = self.lacking_arguments()
        self.instance: Any = None if self.lacking else self.construct()
        self.owner: Any = self.maker if self.lacking else type(self.instance)
        self.is_used = False

    def load(self) -> None:
        self.module = self.program.load()
        self.converters: dict[str | None, list[Callable[[Any], object]]] = {}
        self.name: str = self.settings["name"] or only_class(self.module)
        self.owner = self.maker = find_class(self.module, self.name)
        if "asyncio" in sys.modules:
            self.event_loop()

    def event_loop(self) -> Loop:
        if self.loop is None:
            from .loop import Loop  # Slow to import, and few classes need it.

            self.loop = Loop(self.clock)
        return self.loop

    def lacking_arguments(self) -> str | None:
        """Why the class cannot be made from `arguments`, so that only an input can make it."""
        try:
            signature = inspect.signature(self.maker)
        except (TypeError, ValueError):
            return None
        self.keywords = trailing_keywords(signature, len(self.settings["arguments"]))
        try:
            self.with_arguments(signature.bind)
        except TypeError as error:
            return str(error) if isinstance(self.maker, type) else None
        return None

    def with_arguments(self, function: Callable[..., Any]) -> Any:
        if not self.settings["arguments"]:
            return function()
        arguments = copy.deepcopy(self.settings["arguments"])
        ordered = len(arguments) - len(self.keywords)
        return function(*arguments[:ordered], **dict(zip(self.keywords, arguments[ordered:])))

    def construct(self) -> Any:
        try:
            instance = self.with_arguments(self.maker)
            if not isinstance(self.maker, type):
                instance = self.awaited(instance)
        except BaseException as error:
            raise self.program.refusal(f"the constructor {self.name}()", error) from None
        if instance is None:
            raise HarnessError(f"`{self.name}()` returned no object")
        self.owner = type(instance)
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
        self.observers = [(name, shape, reader(each)) for name, shape, each in binding["observers"]]
        self.state = binding["state"]
        self.read_state = self.state and reader(self.state)
        self.checks = dict(binding["checks"])
        if self.lacking and all(each["member"]["role"] == "method" for each in binding["inputs"]):
            raise HarnessError(
                f"the constructor {self.name}() cannot be called: {self.lacking}; "
                "list its `arguments` in sneakpath.toml"
            )
        if self.clock and binding["wait"]:
            self.clock.is_on = False
            self.clock.reset()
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
        if self.clock and self.clock.timers:
            self.program.snapshot = None  # Only running the module again sets its timers again.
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
            self.clock.timers.clear()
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
        path = call.member["name"]
        if call.member["role"] == "constructor":
            function = self.owner
        elif call.constructs:
            function = follow(self.module if call.member["handle"] else self.owner, path)
        else:
            function = follow(self.instance, path)
        positions = itertools.count()
        places = [keyword or next(positions) for keyword in call.keywords]
        if call.name not in self.converters:
            self.converters[call.name] = [
                converter(function, place, shape, self.owner)
                for place, shape in zip(places, call.shapes)
            ]
        arguments = list(zip(places, self.converters[call.name], call.values))

        def applied(callee: Callable[..., Any]) -> Any:
            ordered = [convert(value) for at, convert, value in arguments if isinstance(at, int)]
            named = {at: convert(value) for at, convert, value in arguments if isinstance(at, str)}
            return callee(*ordered, **named)

        if call.constructs:
            return lambda _: applied(function)
        if "." in path or any(isinstance(value, list) for value in call.values):
            return lambda instance: applied(follow(instance, path))
        caller: Callable[[Any], object] = applied(functools.partial(operator.methodcaller, path))
        return caller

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
            if call.module is not self.module:
                call.invoke, call.module = self.invoker(call), self.module
            result = call.invoke(self.instance)
            if self.thread_errors:
                raise self.thread_errors[0]
            kind: Any = type(result)
            # The usual results go the short way, since a long run has very many.
            if (
                self.loop
                or call.constructs
                or (self.clock and (self.clock.timers or self.clock.results))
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
            self.thread_errors.clear()
            raised: Any = type(error)
            reply = {"error": self.program.describe(error), "error_bases": bases_of(raised)}
        if call.is_observed and self.instance is not None:
            self.look(reply)
        return reply

    def perform_on_second(self, request: Message) -> None:
        """The second object shares the modules with the first, and nothing else."""
        self.is_used = True
        with self.clock.aside() if self.clock else contextlib.nullcontext():
            if self.second is None:
                self.second = copy.copy(self)
                self.second.instance = None
                if not self.lacking:
                    with contextlib.suppress(HarnessError):
                        self.second.instance = self.construct()
            self.second.perform(self.prepare(request))

    def outcome(self, call: Call, result: object) -> Message:
        reply: Message = {}
        if call.constructs:
            self.instance = result
        elif call.returns is None:
            reply["outputs"] = texts(result)
        elif result is not None:
            reply["value"] = plain(self.contents(result), call.returns)
        if self.loop:
            self.loop.settle()
        if self.thread_errors:
            raise self.thread_errors[0]
        if self.clock:
            self.clock.advance(0)
            if self.clock.results:
                said = [each for each in self.clock.results if isinstance(each, (str, list, tuple))]
                reply["outputs"] = texts(said) + reply.get("outputs", [])
                self.clock.results.clear()
        return reply

    def contents(self, result: object) -> object:
        """An object of the class under test stands for the collection that it holds."""
        if isinstance(result, self.owner) and not isinstance(result, Iterable):
            for _, shape, read in self.observers:
                if shape["kind"] == "collection":
                    return self.awaited(read(result))
        return result

    def look(self, reply: Message) -> None:
        """An exception is a wrong value, which matters only where the model predicts one."""
        if self.observers:
            observed = reply["observed"] = {}
            for name, shape, read in self.observers:
                try:
                    value = read(self.instance)
                    is_plain = type(value) in SCALARS
                    observed[name] = value if is_plain else plain(self.awaited(value), shape)
                except BaseException as error:
                    observed[name] = foreign(self.program.describe(error))
        if self.state:
            try:
                reply["state"] = texts(self.awaited(self.read_state(self.instance)))
            except BaseException as error:
                if peek(self.instance, self.state["name"]) is not ABSENT:  # A step may yet set it.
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
            result = self.awaited(reader(member)(self.instance))
        except BaseException as error:
            return {"error": f"`{member['name']}` raised {self.program.describe(error)}"}
        return {"error": f"`{member['name']}` returned False"} if result is False else {}
