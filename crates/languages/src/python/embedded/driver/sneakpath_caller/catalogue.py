"""Lists what is public in the code, and what makes its arguments."""

from __future__ import annotations

import contextlib
import enum
import inspect
from collections.abc import Iterator
from inspect import Parameter
from typing import Any

from sneakpath_driver.program import HarnessError, follow, suggestion

from . import standard
from .entry import OTHER_KEYWORDS, Entry, Input
from .hints import hints_for
from .members import (
    OPERATORS,
    READING,
    UNDER_TEST,
    attributes_of,
    fields_of,
    is_standard,
    is_usable,
    members_of,
)
from .names import Names, exported, reference_of
from .openers import openers
from .project import Project, Target
from .signatures import only_forwards, read_signature, telling
from .sorts import Place, Sorts, is_open, one_of, owners_in
from .syntax import bare, bare_code, may_act

MAX_HELPER_CLASSES = 40
FUNCTION = "{@}({*})"


class Catalogue:
    def __init__(self, project: Project) -> None:
        self.project = project
        UNDER_TEST.update(each.source.name for each in project.targets)
        self.names = Names(project)
        self.sorts = Sorts(self.names)
        self.entries: list[Entry] = []
        self.passed_over = [*project.failures]
        subjects = {id(each[1]): each for it in project.targets for each in self.subjects(it)}
        classes = [value for _, value in subjects.values() if isinstance(value, type)]
        self.sorts.objects(classes)
        for reference, value in subjects.values():
            if isinstance(value, type):
                self.add_class(value, reference, is_helper=False)
            else:
                name = reference.rpartition(":")[2]
                self.add(Entry(name, "function", FUNCTION, Place(value, None), reference), value)
        guessed = self.guessed_helpers(classes)
        self.sorts.objects(guessed)
        # The list grows as helpers need helpers.
        for count, kind in enumerate(self.sorts.needed):
            if kind not in classes and count < len(classes) + MAX_HELPER_CLASSES:
                self.add_helpers(kind)
        self.drop_idle_constructors(guessed)
        self.entries.extend(openers(self.names))

    def subjects(self, target: Target) -> Iterator[tuple[str, Any]]:
        """The classes and functions, each with its reference."""
        source, module, wanted = target
        if wanted:
            try:
                value = follow(module, wanted)
            except AttributeError:
                close = suggestion(wanted, filter(is_usable, vars(module)))
                raise HarnessError(f"it has no class or function `{wanted}`{close}") from None
            yield exported(source.name, wanted, value) or f"{source.name}:{wanted}", value
            # What a function makes is under test with it.
            made = Place(value, None).evaluate(annotations_of(value).get("return", Parameter.empty))
            if isinstance(made, type) and not is_standard(made) and made is not value:
                yield reference_of(made) or "", made
            return
        public = {name: each for name, each in vars(module).items() if is_usable(name)}
        public = {name: each for name, each in public.items() if is_definition(each)}
        own = {name: each for name, each in public.items() if each.__module__ == source.name}
        if source.is_library or (not own and len(self.project.targets) == 1):
            inside = f"{source.name}."
            own = {
                n: each for n, each in public.items() if f"{each.__module__}.".startswith(inside)
            }
        # Of two names for one thing, the later counts, which is to be its own.
        for name, value in sorted(own.items(), key=lambda it: (it[1].__name__ == it[0], it[0])):
            if reference := exported(source.name, name, value):
                yield reference, value

    def guessed_helpers(self, subjects: list[type]) -> list[type]:
        """The classes that a parameter with no annotation may want, by the names in the code."""
        if not any(is_open(each.sort) for entry in self.entries for each in entry.inputs):
            return []
        modules = [each.module for each in self.project.targets]
        values = [each for module in modules for each in vars(module).values()]
        private = (each for each in values if getattr(bare_code(each), "co_name", "a")[0] == "_")
        functions = [*private, *(entry.place.function for entry in self.entries)]
        words = {word for each in functions for word in getattr(bare_code(each), "co_names", ())}
        words.update(each.name for entry in self.entries for each in entry.inputs)
        bases = {base for each in subjects for base in each.__mro__ if not is_standard(base)}
        classes: list[Any] = [each for each in values if id(each) in self.names.constants]
        own = [
            each
            for each in classes
            if isinstance(each, type) and {BaseException, tuple, *bases}.isdisjoint(each.__mro__)
            if is_mentioned(each, words)
        ]
        imported = words.union(*map(vars, modules))
        makers = [each for each in standard.MAKERS if each.is_suggested_by(imported)]
        return [*own, *(each.kind() for each in makers)]

    def drop_idle_constructors(self, guessed: list[type]) -> None:
        """A class that only results have needs no more than its getters."""
        idle = [each for each in self.entries if each.is_helper and each.usage == "constructor"]
        wanted = {self.names.owner(each) for each in guessed}
        added = [each for each in self.entries if not each.is_helper]
        while added:
            wanted.update(
                name for it in added for each in it.inputs for name in owners_in(each.sort)
            )
            added = [each for each in idle if each.returns["object"][0] in wanted]
            idle = [each for each in idle if each not in added]
        self.entries = [each for each in self.entries if each not in idle]

    def add_helpers(self, kind: type) -> None:
        if not is_standard(kind):
            self.add_class(kind, reference_of(kind) or "", is_helper=True)
            return
        maker = next(each for each in standard.MAKERS if each.name == kind.__name__)
        entry = Entry("new", "constructor", FUNCTION, Place(None, kind), is_helper=True)
        entry.target, entry.positional = f"{maker.module}:{maker.name}", maker.positional
        entry.returns = self.sorts.objects([kind])
        for place, (name, sort) in enumerate(maker.inputs.items()):
            parameter = Parameter(name, Parameter.POSITIONAL_OR_KEYWORD)
            entry.inputs.append(Input(parameter, sort, place >= maker.positional))
        self.entries.append(entry)
        if maker.name in standard.READERS:
            form = "{0}.getvalue()"
            self.entries.append(Entry("getvalue", "getter", form, entry.place, is_helper=True))

    def add_class(self, kind: Any, reference: str, is_helper: bool) -> None:
        if issubclass(kind, type) or getattr(kind, "_is_protocol", False):
            return
        if issubclass(kind, dict) and hasattr(kind, "__total__"):
            return
        first, members = len(self.entries), members_of(kind)
        if issubclass(kind, enum.Enum):
            self.names.claim(kind.__name__, kind, reference)
            members = {n: it for n, it in members.items() if n not in kind.__members__}
        elif inspect.isabstract(kind):
            members = {n: it for n, it in members.items() if isinstance(it, staticmethod)}
        else:
            fields = fields_of(kind)
            if not (members or fields or is_helper or has_own_constructor(kind)):
                return
            if reference:
                self.add_constructor(kind, reference)
            members = {**dict.fromkeys(fields), **members}
        for name, member in members.items():
            self.add_member(kind, reference, name, member, is_helper)
        for entry in self.entries[first:]:
            entry.is_helper = is_helper
        if issubclass(kind, enum.Enum):
            self.entries[first:] = [self.on_member(each, kind) for each in self.entries[first:]]

    def on_member(self, entry: Entry, kind: type[enum.Enum]) -> Entry:
        """No call makes a member of an enum, so its methods take it as an argument."""
        if entry.usage != "function":
            parameter = Parameter("member", Parameter.POSITIONAL_ONLY)
            entry.inputs.insert(0, Input(parameter, self.sorts.among(kind) or "null", False))
            entry.usage, entry.positional = "function", entry.positional + 1
        return entry

    def add_constructor(self, kind: type, reference: str) -> None:
        maker = telling(kind, "__init__", "__new__")
        entry = Entry("new", "constructor", FUNCTION, Place(maker, kind), reference)
        declared = getattr(kind, "__signature__", None)
        if isinstance(declared, inspect.Signature):
            self.add(entry, kind)
        else:
            self.add(entry, maker or (lambda self: None), skipped=1)
        entry.returns = {"object": [self.names.owner(kind)]}

    def add_member(
        self, kind: type, reference: str, name: str, member: Any, is_helper: bool
    ) -> None:
        place = Place(member, kind)
        if name in OPERATORS:
            if not is_helper or name in READING:
                self.add_operator(name, place)
        elif isinstance(member, (staticmethod, classmethod)):
            if reference and not is_helper:
                target = f"{reference}.{name}"
                self.add(Entry(name, "function", FUNCTION, place, target), getattr(kind, name))
        elif hasattr(type(member), "__get__") and callable(getattr(kind, name, None)):
            if not is_helper:
                entry = Entry(name, "method", f"{{0}}.{name}({{*}})", place)
                method = getattr(kind, name)
                if only_forwards(method):
                    method = telling(kind, name) or method
                self.add(entry, method, skipped=1)
        else:
            reader = getattr(member, "fget", None) or getattr(member, "func", None)
            entry = Entry(name, "getter", f"{{0}}.{name}", Place(reader or kind, kind))
            hint = annotations_of(reader).get("return", fields_of(kind).get(name, Any))
            entry.returns = self.sorts.declared(hint, entry.place) or "any"
            self.entries.append(entry)
            if isinstance(member, property) and member.fset and not is_helper:
                entry = Entry(name, "setter", f"{{0}}.{name} = {{1}}", Place(member.fset, kind))
                entry.gives = "nothing"
                self.add(entry, member.fset, skipped=1)

    def add_operator(self, name: str, place: Place) -> None:
        words, form, gives, negation, target = OPERATORS[name]
        if name == "__iter__" and may_act(getattr(place.owner, "__len__", None)):
            # `list(x)` would first ask for the length.
            form = "iter({0})"
        is_used_up = name == "__iter__" and hasattr(place.owner, "__next__")
        usage = "getter" if name in READING and not is_used_up else "method"
        entry = Entry(name, usage, form, place, target, words=words, gives=gives, negation=negation)
        if name == "__eq__" and getattr(place.owner, "__ne__") is not object.__ne__:  # noqa: B009
            entry.negation = None
        if name == "__hash__":
            self.add(entry, lambda other: None)
        else:
            self.add(entry, place.function, skipped=1)
        if "{*}" not in form:
            count = int("{1}" in form) + int("{2}" in form)
            entry.inputs = entry.inputs[:count]
            entry.positional = len(entry.inputs)
            for each in entry.inputs:
                each.is_optional = False
            if len(entry.inputs) < count and entry in self.entries:
                self.entries.remove(entry)

    def add(self, entry: Entry, function: Any, skipped: int = 0) -> None:
        try:
            read_signature(entry, function, skipped, self.sorts)
            self.entries.append(entry)
        except Exception as why:  # Annotations are code too, and may raise anything.
            if self.project.owns(getattr(bare(function), "__module__", None)):
                owner = entry.place.owner.__name__ if entry.place.owner else ""
                title = owner if entry.usage == "constructor" else f"{owner}.{entry.name}"
                self.passed_over.append((title.lstrip("."), str(why)))

    def describe(self, has_hints: bool) -> dict[str, Any]:
        callables = [self.describe_entry(each, has_hints) for each in self.entries]
        notes = {**self.project.describe(), "references": self.names.references}
        return {"callables": callables, "passed_over": self.passed_over, "notes": notes}

    def describe_entry(self, entry: Entry, has_hints: bool) -> dict[str, Any]:
        inputs = []
        for position, each in enumerate(entry.inputs):
            said = {"name": each.name, "sort": each.sort, "is_optional": each.is_optional}
            said["is_keyword_only"] = each.parameter.kind >= Parameter.KEYWORD_ONLY
            if has_hints and entry.place.function and each.name != OTHER_KEYWORDS:
                # A guess that fails is no reason to give up.
                with contextlib.suppress(Exception):
                    place, parameter = entry.place, each.parameter
                    hints = hints_for(self.sorts, place, parameter, position, each.sort)
                    # Beside a declared type, they name some of its values that matter.
                    is_declared = each.sort != "any"
                    said.update(
                        {"sort": one_of([each.sort, *hints])} if is_declared else {"hints": hints}
                    )
            inputs.append(said)
        owner = entry.place.owner
        return {
            "name": entry.name,
            "words": entry.words,
            "owner": self.names.by_id[id(owner)] if owner else "",
            "usage": entry.usage,
            "inputs": inputs,
            "returns": entry.returns,
            "is_helper": entry.is_helper,
            "is_property": entry.usage == "getter" and entry.words is None,
            "handle": entry.handle(),
        }


def is_definition(value: Any) -> bool:
    """Whether it is a class or a function, perhaps decorated."""
    kind = type(value)
    if issubclass(kind, type) or inspect.isroutine(value):
        return isinstance(getattr(value, "__module__", None), str)
    return callable(value) and "__wrapped__" in getattr(value, "__dict__", ())


def is_mentioned(kind: Any, words: set[str]) -> bool:
    """Whether code with these names could use its objects."""
    attributes = filter(is_usable, attributes_of(kind))
    return not words.isdisjoint({kind.__name__, kind.__name__.lower(), *attributes})


def annotations_of(function: object) -> dict[str, object]:
    return dict(getattr(function, "__annotations__", {}))


def has_own_constructor(kind: type) -> bool:
    return any("__init__" in vars(base) and not is_standard(base) for base in kind.__mro__)
