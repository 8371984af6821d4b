"""The modules under test, and what else belongs to the user."""

from __future__ import annotations

import os
import sys
from types import ModuleType
from typing import Any, NamedTuple

from sneakpath_driver.link import RUNTIME
from sneakpath_driver.program import ALIAS, HarnessError, Program, Source


class Target(NamedTuple):
    source: Source
    module: ModuleType
    name: str | None
    """The one class or function that is wanted."""


class Project:
    def __init__(self, job: dict[str, Any]) -> None:
        self.root: str = job["root"]
        wanted = job["sources"]
        sources = sources_of(wanted)
        self.program = Program(sources[0], job["paths"])
        for source in sources[1:]:
            if source.root not in self.program.folders:
                self.program.folders.append(source.root)
                source.join_search_path()
        self.libraries = {each.name.partition(".")[0] for each in sources if each.is_library}
        self.targets: list[Target] = []
        self.failures: list[tuple[str, str]] = []
        """Each source that does not load, and why."""
        for source, each in zip(sources, wanted):
            try:
                self.targets.append(Target(source, self.load(source), each["name"]))
            except HarnessError as error:
                if len(self.failures) == len(sources) - 1:
                    raise
                name = source.name if source.is_library else self.relative(source.file)
                self.failures.append((name, str(error)))

    def load(self, source: Source) -> ModuleType:
        # Another source may have imported it.
        module = sys.modules.get(source.name)
        if module and getattr(module, "__file__", None) == str(source.file):
            return module
        if source.file.name == "__main__.py":
            raise HarnessError("importing it would run the program")
        try:
            module = source.run()
        except BaseException as error:
            sys.modules.pop(source.name, None)
            raise self.program.failed_import(source, error) from None
        if not source.is_library:
            self.program.loaded.add(source.name)
        return module

    def owns(self, module: object) -> bool:
        """Whether the module of this name is the project's, or a part of a library under test."""
        return isinstance(module, str) and (
            module in self.program.loaded or module.partition(".")[0] in self.libraries
        )

    def modules(self) -> list[ModuleType]:
        return [module for name, module in [*sys.modules.items()] if module and self.owns(name)]

    def relative(self, path: os.PathLike[str]) -> str:
        return os.path.relpath(path, self.root)

    @staticmethod
    def is_mutant() -> bool:
        return bool(getattr(sys.modules.get(RUNTIME), "active", None))

    def describe(self) -> dict[str, Any]:
        """What tests need to import the code."""
        files = [each.source for each in self.targets if not each.source.is_library]
        folders = {
            each.name.partition(".")[0]: self.relative(each.root)
            for each in files
            if is_importable(each.name)
        }
        for name in self.libraries & self.program.loaded:
            file = sys.modules[name].__file__ or ""
            folders[name] = self.relative(Source(file, None).root)
        by_path = [each for each in files if not is_importable(each.name)]
        warners = {"warnings", "warn"}
        return {
            "folders": folders,
            "files": {each.name: self.relative(each.file) for each in by_path},
            "warns": any(not warners.isdisjoint(vars(each)) for each in self.modules()),
        }


def sources_of(wanted: list[dict[str, Any]]) -> list[Source]:
    """Files of one name in several folders each get a module of their own."""
    sources: list[Source] = []
    for each in wanted:
        alias = f"{ALIAS}{len(sources)}"
        source = Source(each["file"], each["library"], alias)
        namesakes = (other for other in sources if other.name == source.name)
        if not source.in_package and any(other.file != source.file for other in namesakes):
            source.name = alias
        sources.append(next((other for other in sources if other.name == source.name), source))
    return sources


def is_importable(module: str) -> bool:
    """Whether a test can name it. A test's framework has loaded much of the standard library."""
    standard = getattr(sys, "stdlib_module_names", ())
    is_name = all(part.isidentifier() for part in module.split("."))
    return is_name and not module.startswith(ALIAS) and module not in standard
