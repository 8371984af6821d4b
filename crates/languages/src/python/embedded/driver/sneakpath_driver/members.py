"""Lists what a class offers. Sneakpath chooses among the members."""

from __future__ import annotations

import dis
import functools
import inspect
from collections.abc import Iterator
from inspect import Parameter
from typing import Any

from .hints import is_own, resolved, scope_of
from .program import steps_of
from .values import Message

ABSENT = object()
PROPERTIES = (property, functools.cached_property)

OPERATORS = {"__getitem__", "__setitem__", "__delitem__", "__contains__", "__len__"}
"""A container's methods, which a model may call `get_item`, `contains` and so on."""


def peek(instance: object, path: str) -> object:
    """Like `follow`, but it may give ABSENT, and does not run a property at the path's end."""
    *owners, name = steps_of(instance, path)
    for owner in owners:
        instance = getattr(instance, owner, ABSENT)
    declared = inspect.getattr_static(instance, name, None)
    return declared if isinstance(declared, PROPERTIES) else getattr(instance, name, ABSENT)


def written(annotation: object) -> str:
    if annotation is Parameter.empty:
        return ""
    return annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)


def callable_member(name: str, function: Any, role: str) -> Message:
    """Python has no overloads and checks no types, so every parameter takes any kind."""
    member = {"name": name, "role": role, "is_async": inspect.iscoroutinefunction(function)}
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):
        # Methods written in C may not tell. One in Python that does not tell lacks `self`.
        if inspect.isfunction(getattr(function, "__func__", None)):
            return {
                **member,
                "parameters": [{"kind": "other"}],
                "signature": f"{name}() without self",
            }
        return {**member, "is_variadic": True, "signature": f"{name}(...)"}
    declared = signature.parameters.values()
    kinds = {each.kind for each in declared}

    def of_kinds(*wanted: object) -> list[Message]:
        return [
            {
                "name": each.name,
                "type_name": written(each.annotation),
                "is_optional": each.default is not each.empty,
            }
            for each in declared
            if each.kind in wanted
        ]

    bare = inspect.Signature([each.replace(annotation=each.empty) for each in declared])
    return {
        **member,
        "parameters": of_kinds(Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD),
        "keyword_only": of_kinds(Parameter.KEYWORD_ONLY),
        "is_variadic": Parameter.VAR_POSITIONAL in kinds,
        "takes_any_keyword": Parameter.VAR_KEYWORD in kinds,
        "returns": written(signature.return_annotation),
        "signature": f"{name}{bare}",
    }


def assigned_fields(owner: type) -> Iterator[str]:
    """Each `self.name = ...` in the methods, since a new object may not have the field yet."""
    for base in owner.__mro__:
        for function in filter(inspect.isfunction, vars(base).values()):
            loaded = None
            for each in dis.get_instructions(function):
                if each.opname == "STORE_ATTR" and loaded == "self":
                    yield each.argval
                # Python 3.13 loads two variables at once.
                loaded = (
                    each.argval[-1]
                    if "FAST_LOAD" in each.opname or "BORROW_LOAD" in each.opname
                    else each.argval
                )


def member_at(path: str, instance: object, owner: type) -> Message | None:
    value = peek(owner if instance is None else instance, path)
    if value is ABSENT:
        return None
    if not callable(value) or isinstance(value, type):
        return {"name": path, "role": "field", "signature": path}
    declared = inspect.getattr_static(owner, path, None)
    if not isinstance(declared, (classmethod, staticmethod)):
        is_unbound = instance is None and inspect.isfunction(value)
        return callable_member(
            path, functools.partial(value, None) if is_unbound else value, "method"
        )
    member = callable_member(path, value, "method")
    if member.get("returns"):
        makes_one = is_own(resolved(member["returns"], scope_of(value, owner)), owner)
    else:
        code = getattr(declared.__func__, "__code__", None)
        makes_one = code is not None and returns_new_object(code, owner)
    return {**member, "role": "factory" if makes_one else "method"}


def returns_new_object(code: Any, owner: type) -> bool:
    """Whether `cls` or the class's name is used for more than reaching an attribute."""
    steps = list(dis.get_instructions(code))
    return any(
        step.opname.startswith("LOAD_")
        and step.opname != "LOAD_CONST"
        and {"cls", owner.__name__}.intersection(
            map(str, step.argval if isinstance(step.argval, tuple) else [step.argval])
        )
        and not after.opname.endswith(("_ATTR", "_METHOD", "COPY", "DUP_TOP"))
        for step, after in zip(steps, steps[1:])
    )


def list_members(instance: object, owner: type, module: object, paths: list[str]) -> list[Message]:
    """`instance` is None if only an input can make one."""
    fields = {*assigned_fields(owner), *getattr(owner, "__annotations__", {})}
    names = {*dir(owner if instance is None else instance), *fields}
    members = [callable_member("new", owner, "constructor")]
    public = {name for name in names if not name.startswith("_")}
    spellings = {name.replace("_", "").lower() for name in public}
    operators = {name for name in names & OPERATORS if name.strip("_") not in spellings}
    for name in sorted(public.union(operators, paths)):
        if member := member_at(name, instance, owner):
            members.append(member)
        elif name in fields:
            members.append({"name": name, "role": "field", "signature": name})
        elif callable(function := peek(module, name)):
            members.append({**callable_member(name, function, "factory"), "handle": "module"})
    return members
