"""Serves a Python class over the adapter protocol. Embedded in Sneakpath; needs Python 3.9."""

from __future__ import annotations

import enum
import functools
import importlib
import importlib.machinery
import importlib.util
import inspect
import json
import math
import numbers
import os
import re
import sys
import traceback
import typing
from collections.abc import Awaitable, Iterable, Mapping, Sequence, Set
from pathlib import Path
from types import CodeType, ModuleType
from typing import TYPE_CHECKING, Any, BinaryIO

if TYPE_CHECKING:
    import asyncio

Message = dict[str, Any]

TIME_METHODS = ("wait", "advance", "tick")
ABSENT = object()


class HarnessError(Exception):
    """The class cannot be tested, which says nothing about any test."""


@functools.cache
def compiled(path: str) -> CodeType:
    return compile(Path(path).read_bytes(), path, "exec", dont_inherit=True)


class SourceLoader(importlib.machinery.SourceFileLoader):
    """Compiles each file once, and never trusts a .pyc."""

    def get_code(self, fullname: str) -> CodeType:
        return compiled(self.path)


class Program:
    """The user's file and the modules around it, which run afresh for each test."""

    def __init__(self, file: str) -> None:
        self.file = Path(os.path.abspath(file))
        if not self.file.is_file():
            raise HarnessError(f"there is no file {self.file}")
        root, packages = self.file.parent, list[str]()
        while (root / "__init__.py").is_file() and self.can_name_a_module(root.name):
            packages.insert(0, root.name)
            root = root.parent
        self.in_package = bool(packages)
        stem = self.file.stem
        if packages:
            self.name = ".".join(packages if stem == "__init__" else [*packages, stem])
        else:
            self.name = stem if self.can_name_a_module(stem) else "_sneakpath_subject"
        self.folders = (root, Path.cwd())
        self.loaded: set[str] = set()
        sys.path.insert(0, str(root))
        sys.path += [str(self.file.parent), str(Path.cwd())]
        sys.meta_path.insert(sys.meta_path.index(importlib.machinery.PathFinder), self)

    @staticmethod
    def can_name_a_module(name: str) -> bool:
        return name != "" and "." not in name and name not in sys.modules

    def owns(self, file: str) -> bool:
        """Installed libraries are slow or unsafe to run twice, even from the project's folder."""
        path = Path(file)
        return path == self.file or (
            path.suffix == ".py"
            and any(path.is_relative_to(folder) for folder in self.folders)
            and not path.is_relative_to(Path(os.__file__).parent)
            and {"site-packages", "dist-packages"}.isdisjoint(path.parts)
        )

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        """The import hook that notes the user's own modules."""
        spec = importlib.machinery.PathFinder.find_spec(name, path, target)
        if spec and spec.origin and self.owns(spec.origin):
            spec.loader = SourceLoader(name, spec.origin)
            self.loaded.add(name)
        return spec

    def run_afresh(self) -> ModuleType:
        for name in self.loaded:
            sys.modules.pop(name, None)
            # A namespace package outlives the reset, and would hand out the old module.
            parent, _, child = name.rpartition(".")
            if parent in sys.modules and parent not in self.loaded:
                vars(sys.modules[parent]).pop(child, None)
        if self.in_package:
            return importlib.import_module(self.name)
        loader = SourceLoader(self.name, str(self.file))
        spec = importlib.util.spec_from_loader(self.name, loader)
        assert spec is not None
        # Dataclasses look their module up while it is still running.
        module = sys.modules[self.name] = importlib.util.module_from_spec(spec)
        loader.exec_module(module)
        return module

    def describe(self, error: BaseException) -> str:
        """`ValueError: message (file.py:12)`, with the innermost line that is the user's."""
        try:
            text = str(error)
        except Exception:
            text = "<unprintable>"
        place = ""
        for frame, line in traceback.walk_tb(error.__traceback__):
            if frame.f_globals.get("__name__") in (self.name, *self.loaded):
                place = f" ({os.path.basename(frame.f_code.co_filename)}:{line})"
        if isinstance(error, SyntaxError) and error.filename:
            place = ""  # Its own text has the place.
        return type(error).__name__ + (f": {text}" if text else "") + place

    def refusal(self, doing: str, error: BaseException) -> HarnessError:
        """Also prints the traceback, without the frames of the driver and the import system."""
        report = traceback.TracebackException.from_exception(error)
        report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith("<")]
        os.write(2, "".join(report.format()).encode(errors="replace"))
        return HarnessError(f"{doing} raised {self.describe(error)}")


def suggestion(name: str, known: Iterable[str]) -> str:
    import difflib  # Only a failing start pays for it.

    by_letters = {letters(other): other for other in known}
    close = difflib.get_close_matches(letters(name), by_letters, n=1)
    return f" (did you mean `{by_letters[close[0]]}`?)" if close else ""


def letters(name: str) -> str:
    """What `insert_card`, `insertCard` and `INSERT CARD` share; also `continue` and `continue_`."""
    return re.sub(r"[\W_]", "", name).casefold()


def only_class(module: ModuleType) -> str:
    """The one class that the module defines, not counting enums and exceptions."""
    names = {
        value: name
        for name, value in vars(module).items()
        if isinstance(value, type)
        and value.__module__ == module.__name__
        and not issubclass(value, (enum.Enum, BaseException))
    }.values()
    if not names:
        raise HarnessError("the file defines no class")
    if len(names) > 1:
        listed = ", ".join(names)
        raise HarnessError(f"the file defines several classes ({listed}): write FILE.py:Class")
    return next(iter(names))


def find_class(module: ModuleType, name: str) -> Any:
    try:
        return follow(module, name)
    except AttributeError:
        classes = [other for other, value in vars(module).items() if isinstance(value, type)]
        raise HarnessError(f"the file has no class `{name}`{suggestion(name, classes)}") from None


def steps_of(instance: object, path: str) -> list[str]:
    """An input's own name may hold dots, and `setattr` can give a method that name."""
    return [path] if "." not in path or hasattr(instance, path) else path.split(".")


def follow(instance: object, path: str) -> Any:
    """The member at a path such as `clock.advance`."""
    return functools.reduce(getattr, steps_of(instance, path), instance)


def peek(instance: object, path: str) -> object:
    """Like `follow`, but it may give ABSENT, and does not run a property at the path's end."""
    *owners, name = steps_of(instance, path)
    for owner in owners:
        instance = getattr(instance, owner, ABSENT)
    if isinstance(inspect.getattr_static(instance, name, None), property):
        return inspect.getattr_static(instance, name)
    return getattr(instance, name, ABSENT)


def is_method(member: object) -> bool:
    return callable(member) or inspect.isroutine(member)


def misfit(instance: object, path: str, arity: int) -> str | None:
    """Why the member cannot be called with so many arguments."""
    method = peek(instance, path)
    if method is ABSENT:
        known = [name for name in dir(instance) if not name.startswith("_")]
        return f"has no method `{path}`{suggestion(path, known)}"
    if isinstance(method, property):
        method = follow(instance, path)
    if not callable(method):
        return f"has no method: `{path}` is an attribute of type {type(method).__name__}"
    arguments = f"{arity} argument{'' if arity == 1 else 's'}"
    try:
        signature = inspect.signature(method)
    except (TypeError, ValueError):
        # Methods written in C may not tell. One in Python that does not tell lacks `self`.
        if inspect.isfunction(getattr(method, "__func__", None)):
            return f"cannot call `{path}`, which has no parameter for `self`"
        return None
    try:
        signature.bind(*[None] * arity)
    except TypeError as error:
        return f"has {arguments}, which `{path}{signature}` cannot take: {error}"
    return None


class Binding:
    """The member of the object that stands for each name in the model."""

    def __init__(self, instance: object, interface: Message, mapped: dict[str, str]) -> None:
        """Reports all problems at once."""
        self.instance = instance
        self.mapped = mapped
        self.problems: list[str] = []
        self.spellings: dict[str, list[str]] = {}
        for name in dir(instance):
            if not name.startswith("_"):
                self.spellings.setdefault(letters(name), []).append(name)
        arities = {each["name"]: len(each["parameters"]) for each in interface["inputs"]}
        # What an input calls changes the object, so it can serve nothing else.
        self.taken = {mapped.get(name, name) for name in arities}
        self.inputs = {name: self.input(name, arity) for name, arity in arities.items()}
        self.mapped = {name: path for name, path in mapped.items() if name not in arities}
        self.wait = self.clock() if interface["has_time"] else None
        self.observers = {
            name: path for name, _ in interface["observers"] if (path := self.observer(name))
        }
        states = interface["states"]
        self.state = None if states is None else self.observer("state")
        self.checks = {
            name: path for name in states or [] if not self.state and (path := self.check(name))
        }
        if states is not None and "state" not in self.taken:
            self.state = self.state or "state"  # A step may yet set it.
        del self.instance  # A reset must be able to free the object.
        if self.problems:
            heading = f"the class {type(instance).__name__} does not fit the model:"
            raise HarnessError("\n  ".join([heading, *self.problems]))

    def alike(self, name: str) -> list[str]:
        """The free members that differ from the name only in spelling, the name itself first."""
        found = [
            other for other in self.spellings.get(letters(name), []) if other not in self.taken
        ]
        return sorted(found, key=lambda other: other != name)

    def methods_like(self, name: str) -> list[str]:
        members = {
            other: inspect.getattr_static(self.instance, other, None) for other in self.alike(name)
        }
        return [other for other, member in members.items() if is_method(member)]

    def require(self, what: str, path: str, arity: int) -> str:
        if problem := misfit(self.instance, path, arity):
            self.problems.append(f"{what} {problem}")
        self.taken.add(path)
        return path

    def input(self, name: str, arity: int) -> str:
        path = self.mapped.get(name, name)
        if name not in self.mapped and not callable(peek(self.instance, name)):
            alike = self.methods_like(name)
            if len(alike) > 1:
                self.problems.append(f"the input `{name}` could mean `{'` or `'.join(alike)}`")
                return path
            path = alike[0] if alike else path
        return self.require(f"the input `{name}`", path, arity)

    def clock(self) -> str | None:
        if "wait" in self.mapped:
            return self.require("a wait", self.mapped["wait"], 1)
        for path in (path for name in TIME_METHODS for path in self.methods_like(name)):
            if not misfit(self.instance, path, 1):
                self.taken.add(path)
                return path
        self.problems.append(
            "the model has time, but no method `wait(ms)`, `advance(ms)` or `tick(ms)` lets it "
            'pass; add one, or name another under [methods], as in wait = "clock.advance"'
        )
        return None

    def observer(self, name: str) -> str | None:
        if name in self.mapped:
            path = self.mapped[name]
            member = peek(self.instance, path)
            if member is ABSENT or (inspect.isroutine(member) and callable(member)):
                self.require(f"the observer `{name}`", path, 0)
            return path
        for path in (path for prefix in ("", "get", "is") for path in self.alike(prefix + name)):
            if not callable(peek(self.instance, path)) or not misfit(self.instance, path, 0):
                return path
        return None

    def check(self, state: str) -> str | None:
        if state in self.mapped:
            return self.require(f"the state `{state}`", self.mapped[state], 0)
        fitting = (path for path in self.methods_like(state) if not misfit(self.instance, path, 0))
        return next(fitting, None)


def texts(result: object) -> list[str]:
    """What a method's result or a state stands for."""
    if isinstance(result, enum.Enum):
        return [result.value if isinstance(result.value, str) else result.name or str(result)]
    if isinstance(result, str):
        return [result] if result else []
    if result is None:
        return []
    if isinstance(result, bool):
        return ["true" if result else "false"]
    if isinstance(result, (bytes, bytearray)):
        return texts(result.decode(errors="replace"))
    if isinstance(result, Iterable) and not isinstance(result, Mapping):
        items = [text for item in result for text in texts(item)]
        return sorted(items) if isinstance(result, Set) else items
    text = str(result)
    # An address would make one failure look different on each run.
    return [f"<{type(result).__name__} object>" if text == object.__repr__(result) else text]


def plain(result: object, shape: Message) -> object:
    """A result or an observed value, as JSON can carry it."""
    if isinstance(result, enum.Enum):
        _, members = shape["enumeration"] or ("", [])
        is_named = letters(result.name or "") in map(letters, members)
        return result.name if is_named else plain(result.value, shape)
    if isinstance(result, (bool, str)):
        return result
    if isinstance(result, numbers.Integral):
        return int(result)
    if isinstance(result, typing.SupportsFloat) and not isinstance(result, Iterable):
        return float(result) if math.isfinite(result) else str(result)
    if isinstance(result, Iterable) and not isinstance(result, (Mapping, bytes, bytearray)):
        items = [plain(item, shape) for item in result]
        return sorted(items, key=str) if isinstance(result, Set) else items
    # A null would read as a value that is not reported, and so pass.
    return "None" if result is None else "".join(texts(result))


def enums_in(hint: object) -> list[type[enum.Enum]]:
    """`Colour`, `list[Colour]` and `Colour | None` all hold one."""
    if isinstance(hint, enum.EnumMeta):
        return [typing.cast("type[enum.Enum]", hint)]
    return [found for inner in typing.get_args(hint) for found in enums_in(inner)]


def enum_class(method: Any, position: int, name: str) -> Iterable[enum.Enum]:
    """The parameter's annotation, or else the enum of the model's name beside the method."""
    function = inspect.unwrap(getattr(method, "__func__", method))
    owner = type(getattr(method, "__self__", None))
    scope = {**getattr(function, "__globals__", {}), **vars(owner)}
    try:
        hint = list(inspect.signature(method).parameters.values())[position].annotation
        annotated = enums_in(eval(hint, scope) if isinstance(hint, str) else hint)
    except Exception:  # Annotations need not be valid as the program runs.
        hint, annotated = None, []
    if annotated or hint in (str, "str"):
        return annotated[0] if annotated else []
    named = (enums_in(value) for key, value in scope.items() if letters(key) == letters(name))
    return next((found[0] for found in named if found), [])


def argument(value: Any, shape: Message, method: object, position: int) -> object:
    """What the method expects in place of a value in JSON."""
    if shape["enumeration"]:
        members = list(enum_class(method, position, shape["enumeration"][0]))
        known = {letters(each.value): each for each in members if isinstance(each.value, str)}
        known.update({letters(each.name): each for each in members})
        if isinstance(value, list):
            value = [known.get(letters(item), item) for item in value]
        else:
            value = known.get(letters(value), value)
    return set(value) if shape["is_set"] else value


def awaited(result: object) -> object:
    return event_loop().run_until_complete(result) if isinstance(result, Awaitable) else result


@functools.cache
def event_loop() -> asyncio.AbstractEventLoop:
    import asyncio  # Slow to import, and few classes need it.

    return asyncio.new_event_loop()


class Subject:
    """The object under test."""

    def __init__(self, file: str, settings: Message) -> None:
        self.program = Program(file)
        self.class_name: str | None = settings["class"]
        self.instance = self.construct()
        self.is_used = False
        interface = settings["interface"]
        self.signatures = {each["name"]: each for each in interface["inputs"]}
        self.observers = dict(interface["observers"])
        try:
            self.binding = Binding(self.instance, interface, settings["methods"])
        except HarnessError:
            raise
        except Exception as error:
            raise self.program.refusal("looking for its methods", error) from None

    def construct(self) -> Any:
        try:
            module = self.program.run_afresh()
        except BaseException as error:
            raise self.program.refusal("importing it", error) from None
        self.class_name = self.class_name or only_class(module)
        constructor = find_class(module, self.class_name)
        try:
            return constructor()
        except BaseException as error:
            raise self.program.refusal(f"the constructor {self.class_name}()", error) from None

    def reset(self) -> None:
        if self.is_used:
            self.instance = None  # The old object lets go of its files and ports first.
            self.instance = self.construct()
            self.is_used = False

    def step(self, name: str, values: Iterable[object]) -> Message:
        if name not in self.signatures:
            raise HarnessError(f"`{name}` is no input of the model")
        signature = self.signatures[name]
        typed = list(zip(values, signature["parameters"]))
        return self.perform(self.binding.inputs[name], typed, signature["returns"])

    def wait(self, ms: int) -> Message:
        if self.binding.wait is None:
            raise HarnessError("the model has no time")
        return self.perform(self.binding.wait, [(ms, {"enumeration": None, "is_set": False})], None)

    def perform(
        self, path: str, typed: list[tuple[Any, Message]], returns: Message | None
    ) -> Message:
        self.is_used = True
        reply: Message = {}
        try:
            method = follow(self.instance, path)
            arguments = [argument(*each, method, position) for position, each in enumerate(typed)]
            result = awaited(method(*arguments))
            if returns is None:
                reply["outputs"] = texts(result)
            elif result is not None:
                reply["value"] = plain(result, returns)
        except BaseException as error:
            reply["error"] = self.program.describe(error)
            reply["error_bases"] = [base.__name__ for base in type(error).__mro__[1:-1]]
        if self.binding.observers:
            reply["observed"] = {name: self.observe(name) for name in self.binding.observers}
        if self.binding.state:
            try:
                if peek(self.instance, self.binding.state) is not ABSENT:
                    reply["state"] = texts(self.read(self.binding.state))
            except BaseException as error:
                reply["state"] = f"unknown, for {self.program.describe(error)}"
        return reply

    def read(self, path: str) -> object:
        member = follow(self.instance, path)
        return awaited(member() if inspect.isroutine(member) else member)

    def observe(self, name: str) -> object:
        """An exception is a wrong value, which matters only where the model predicts one."""
        try:
            return plain(self.read(self.binding.observers[name]), self.observers[name])
        except BaseException as error:
            return self.program.describe(error)

    def check(self, state: str) -> Message:
        path = self.binding.checks[state]
        try:
            result = awaited(follow(self.instance, path)())
        except BaseException as error:
            return {"error": f"`{path}` raised {self.program.describe(error)}"}
        return {"error": f"`{path}` returned False"} if result is False else {}


def take_channel() -> tuple[BinaryIO, BinaryIO]:
    """Moves the protocol off descriptors 0 and 1, where C code and subprocesses would meet it."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return requests, replies


def serve() -> None:
    requests, replies = take_channel()
    file = sys.argv[1]
    sys.argv = [file]
    # Bound now, since the program may patch the json module.
    decode, encode = json.JSONDecoder().decode, json.JSONEncoder(ensure_ascii=False).encode
    for line in requests:
        request = decode(line.decode())
        reply: Message = {}
        try:
            if request["op"] == "hello":
                subject = Subject(file, request["driver"])
                reply = {"protocol": 1, "checks": list(subject.binding.checks)}
            elif request["op"] == "reset":
                subject.reset()
            elif request["op"] == "step":
                reply = subject.step(request["input"], request["args"].values())
            elif request["op"] == "wait":
                reply = subject.wait(request["ms"])
            elif request["op"] == "check":
                reply = subject.check(request["state"])
            else:
                raise HarnessError(f"the Python driver does not support `{request['op']}`")
        except HarnessError as error:
            reply = {"harness_error": str(error)}
        replies.write(encode(reply).encode(errors="replace") + b"\n")
        replies.flush()


if __name__ == "__main__":
    serve()
