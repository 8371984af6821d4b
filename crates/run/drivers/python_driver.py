"""Serves a Python class over the adapter protocol. Embedded in Sneakpath; needs Python 3.9."""

from __future__ import annotations

import enum
import functools
import importlib
import importlib.machinery
import importlib.util
import inspect
import json
import os
import re
import sys
import traceback
from collections.abc import Awaitable, Iterable, Mapping, Sequence, Set
from pathlib import Path
from types import CodeType, ModuleType
from typing import TYPE_CHECKING, Any, BinaryIO

if TYPE_CHECKING:
    import asyncio

Message = dict[str, Any]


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
        return functools.reduce(getattr, name.split("."), module)
    except AttributeError:
        classes = [other for other, value in vars(module).items() if isinstance(value, type)]
        raise HarnessError(f"the file has no class `{name}`{suggestion(name, classes)}") from None


def public_methods(instance: object) -> list[str]:
    """Looks without running properties."""
    found = {name: inspect.getattr_static(instance, name, None) for name in dir(instance)}
    return [
        name
        for name, value in found.items()
        if not name.startswith("_") and (callable(value) or inspect.isroutine(value))
    ]


def choose_methods(
    instance: object, arities: dict[str, int], mapped: dict[str, str]
) -> dict[str, str]:
    """The method of each input. It reports all problems at once."""
    methods = public_methods(instance)
    spellings: dict[str, list[str]] = {}
    for method in methods:
        spellings.setdefault(letters(method), []).append(method)
    chosen = {name: mapped.get(name, name) for name in arities}
    taken = set(chosen.values())
    problems = [
        f"`{name}` is mapped to a method, but is no input of the model{suggestion(name, arities)}"
        for name in mapped
        if name not in arities
    ]
    for name, arity in arities.items():
        if name not in mapped and not callable(getattr(instance, name, None)):
            alike = [other for other in spellings.get(letters(name), []) if other not in taken]
            if len(alike) > 1:
                problems.append(f"the input `{name}` could mean `{'` or `'.join(alike)}`")
                continue
            if alike:
                chosen[name] = alike[0]
                taken.add(alike[0])
        if problem := misfit(instance, chosen[name], arity, methods):
            problems.append(f"the input `{name}` {problem}")
    if problems:
        heading = f"the class {type(instance).__name__} does not fit the model:"
        raise HarnessError("\n  ".join([heading, *problems]))
    return chosen


def misfit(instance: object, name: str, arity: int, methods: list[str]) -> str | None:
    if not hasattr(instance, name):
        return f"has no method `{name}`{suggestion(name, methods)}"
    method = getattr(instance, name)
    if not callable(method):
        return f"has no method: `{name}` is an attribute of type {type(method).__name__}"
    arguments = f"{arity} argument{'' if arity == 1 else 's'}"
    try:
        signature = inspect.signature(method)
    except (TypeError, ValueError):
        # Methods written in C may not tell. One in Python that does not tell lacks `self`.
        if inspect.isfunction(getattr(method, "__func__", None)):
            return f"cannot call `{name}`, which has no parameter for `self`"
        return None
    try:
        signature.bind(*[None] * arity)
    except TypeError as error:
        return f"has {arguments}, which `{name}{signature}` cannot take: {error}"
    return None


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
        arities = {each["name"]: each["arity"] for each in settings["inputs"]}
        try:
            self.methods = choose_methods(self.instance, arities, settings["methods"])
        except HarnessError:
            raise
        except Exception as error:
            raise self.program.refusal("looking for its methods", error) from None
        self.observe_state = settings["observe_state"] and "state" not in self.methods.values()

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

    def step(self, name: str, arguments: Iterable[object]) -> Message:
        if name not in self.methods:
            raise HarnessError(f"`{name}` is no input of the model")
        self.is_used = True
        reply: Message = {}
        try:
            result = getattr(self.instance, self.methods[name])(*arguments)
            if isinstance(result, Awaitable):
                result = event_loop().run_until_complete(result)
            reply["outputs"] = texts(result)
        except BaseException as error:
            reply["error"] = self.program.describe(error)
        if self.observe_state:
            try:
                reply["state"] = self.state()
            except BaseException as error:
                reply.setdefault("error", self.program.describe(error))
        return reply

    def state(self) -> list[str] | None:
        # A property that raises AttributeError is a fault, not an absent state.
        if not hasattr(type(self.instance), "state") and not hasattr(self.instance, "state"):
            return None
        state = self.instance.state
        return texts(state() if inspect.isroutine(state) else state)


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
                reply = {"protocol": 1}
            elif request["op"] == "reset":
                subject.reset()
            elif request["op"] == "step":
                reply = subject.step(request["input"], request["args"].values())
            else:
                raise HarnessError(f"the Python driver does not support `{request['op']}`")
        except HarnessError as error:
            reply = {"harness_error": str(error)}
        replies.write(encode(reply).encode(errors="replace") + b"\n")
        replies.flush()


if __name__ == "__main__":
    serve()
