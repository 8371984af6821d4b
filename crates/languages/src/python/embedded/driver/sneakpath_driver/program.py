"""Loads the user's file, and finds the class in it."""

from __future__ import annotations

import enum
import functools
import importlib
import importlib.machinery
import importlib.util
import os
import sys
import traceback
from collections.abc import Iterable, Sequence
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from .link import RUNTIME
from .snapshot import Snapshot
from .values import letters

ALIAS = "_sneakpath_subject"
"""The module of a file whose own name is taken, or is no name."""


class HarnessError(Exception):
    """The class cannot be tested, which says nothing about any test."""


@functools.cache
def compiled(path: str) -> CodeType:
    return compile(Path(path).read_bytes(), path, "exec", dont_inherit=True)


class SourceLoader(importlib.machinery.SourceFileLoader):
    """Compiles each file once, and never trusts a .pyc."""

    def get_code(self, fullname: str) -> CodeType:
        return compiled(self.path)


class Source:
    """A file or a library that is under test."""

    def __init__(self, file: str, library: str | None, alias: str = ALIAS) -> None:
        """For a library, `file` is the folder that it is imported from."""
        self.file = Path(os.path.abspath(file))
        self.is_library = library is not None
        self.in_package = False
        self.name = library or ""
        self.root = self.file if library else self.locate_file(alias)

    def locate_file(self, alias: str) -> Path:
        """Names its module, and gives the folder above its packages."""
        root, packages = self.file.parent, list[str]()
        while (root / "__init__.py").is_file() and self.can_name_a_module(root.name):
            packages.insert(0, root.name)
            root = root.parent
        self.in_package = bool(packages)
        stem = self.file.stem
        if packages:
            self.name = ".".join(packages if stem == "__init__" else [*packages, stem])
        else:
            self.name = stem if self.can_name_a_module(stem) else alias
        return root

    @staticmethod
    def can_name_a_module(name: str) -> bool:
        return name != "" and "." not in name and name not in sys.modules

    def join_search_path(self) -> None:
        sys.path.insert(0, str(self.root))
        sys.path.append(str(self.root / "src" if self.is_library else self.file.parent))

    def run(self) -> ModuleType:
        if self.is_library or self.in_package:
            return importlib.import_module(self.name)
        loader = SourceLoader(self.name, str(self.file))
        spec = importlib.util.spec_from_loader(self.name, loader)
        assert spec is not None
        # Dataclasses look their module up while it is still running.
        module = sys.modules[self.name] = importlib.util.module_from_spec(spec)
        loader.exec_module(module)
        return module


class Program:
    """The user's file and the modules around it, which run afresh once a test changes them."""

    def __init__(self, source: Source, paths: list[str]) -> None:
        self.source = source
        self.folders = [source.root, Path.cwd(), *map(Path, paths)]
        self.loaded: set[str] = set()
        self.snapshot: Snapshot | None = None
        sys.path[:0] = paths
        source.join_search_path()
        sys.path.append(str(Path.cwd()))
        sys.meta_path.insert(sys.meta_path.index(importlib.machinery.PathFinder), self)

    def owns(self, file: str) -> bool:
        """Installed libraries are slow or unsafe to run twice, even from the project's folder."""
        path = Path(file)
        return path == self.source.file or (
            path.suffix == ".py"
            and any(path.is_relative_to(folder) for folder in self.folders)
            and not path.is_relative_to(Path(os.__file__).parent)
            and not {"site-packages", "dist-packages"}.intersection(path.parts)
        )

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        """The import hook that notes the user's own modules."""
        spec = importlib.machinery.PathFinder.find_spec(name, path, target)
        if spec and spec.origin and name != RUNTIME and self.owns(spec.origin):
            spec.loader = SourceLoader(name, spec.origin)
            self.loaded.add(name)
            self.snapshot = None  # It does not cover a module that a step imports.
        return spec

    def is_pristine(self) -> bool:
        return self.snapshot is not None and self.snapshot.holds()

    def load(self) -> ModuleType:
        try:
            module = self.run_afresh()
        except BaseException as error:
            raise self.failed_import(self.source, error) from None
        others = [sys.modules[name] for name in self.loaded if name in sys.modules]
        self.snapshot = Snapshot(others if self.source.is_library else [module, *others])
        return module

    def failed_import(self, source: Source, error: BaseException) -> HarnessError:
        is_missing = isinstance(error, ModuleNotFoundError) and source.is_library
        missing = getattr(error, "name", None)
        if not (is_missing and f"{source.name}.".startswith(f"{missing}.")):
            return self.refusal("importing it", error)
        return HarnessError(
            f"{sys.executable} has no module `{missing}`: install it, or set "
            "`interpreter` or `paths` under [python] (a package of another language has "
            "to be installed in the project, or named as LANGUAGE:LIBRARY:Class)"
        )

    def run_afresh(self) -> ModuleType:
        for name in self.loaded:
            sys.modules.pop(name, None)
            # A namespace package outlives the reset, and would hand out the old module.
            parent, _, child = name.rpartition(".")
            if parent in sys.modules and parent not in self.loaded:
                vars(sys.modules[parent]).pop(child, None)
        return self.source.run()

    def describe(self, error: BaseException) -> str:
        """`ValueError: message (file.py:12)`, with the innermost line that is the user's."""
        try:
            text = str(error)
        except Exception:
            text = "<unprintable>"
        own, entry = None, error.__traceback__
        while entry:
            module = entry.tb_frame.f_globals.get("__name__")
            if module == self.source.name or module in self.loaded:
                own = entry
            entry = entry.tb_next
        place = ""
        # The text of a syntax error has the place.
        if own and not (isinstance(error, SyntaxError) and error.filename):
            place = f" ({own.tb_frame.f_code.co_filename.rpartition('/')[2]}:{own.tb_lineno})"
        return type(error).__name__ + (f": {text}" if text else "") + place

    def refusal(self, doing: str, error: BaseException) -> HarnessError:
        """Also prints the traceback, without the frames of the driver and the import system."""
        report = traceback.TracebackException.from_exception(error)
        hidden = ("<", os.path.join(os.path.dirname(os.path.dirname(__file__)), "sneakpath_"))
        report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(hidden)]
        os.write(2, "".join(report.format()).encode(errors="replace"))
        return HarnessError(f"{doing} raised {self.describe(error)}")


def suggestion(name: str, known: Iterable[str]) -> str:
    import difflib  # Only a failing start pays for it.

    by_letters = {letters(other): other for other in known}
    close = difflib.get_close_matches(letters(name), by_letters, n=1)
    return f" (did you mean `{by_letters[close[0]]}`?)" if close else ""


def only_class(module: ModuleType) -> str:
    """The one class that the module defines, not counting enums and exceptions, or else the
    one that is named after the file.
    """
    names = {
        value: name
        for name, value in vars(module).items()
        if isinstance(value, type)
        and value.__module__ == module.__name__
        and not issubclass(value, (enum.Enum, BaseException))
    }.values()
    if not names:
        raise HarnessError("the file defines no class")
    stem = letters(module.__name__.rpartition(".")[2])
    namesakes = [name for name in names if letters(name) == stem]
    if len(namesakes) == 1:
        return namesakes[0]
    if len(names) > 1:
        listed = ", ".join(names)
        raise HarnessError(f"the file defines several classes ({listed}): write FILE.py:Class")
    return next(iter(names))


def find_class(module: ModuleType, name: str) -> Any:
    try:
        return follow(module, name)
    except AttributeError:
        classes = [other for other, value in vars(module).items() if isinstance(value, type)]
        raise HarnessError(f"it has no class `{name}`{suggestion(name, classes)}") from None


def steps_of(instance: object, path: str) -> list[str]:
    """An input's own name may hold dots, and `setattr` can give a method that name."""
    return [path] if "." not in path or hasattr(instance, path) else path.split(".")


def follow(instance: object, path: str) -> Any:
    """The member at a path such as `clock.advance`."""
    return functools.reduce(getattr, steps_of(instance, path), instance)
