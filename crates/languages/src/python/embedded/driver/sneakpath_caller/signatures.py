"""Reads what a function takes and gives."""

from __future__ import annotations

import inspect
from inspect import Parameter
from typing import Any

from .entry import Entry, Input
from .keywords import keywords_of
from .members import is_usable
from .sorts import Sorts
from .stubs import with_stub
from .syntax import bare

SPREAD = 2
"""How many values `*args` may get."""


class Unfit(Exception):
    """Why something cannot be called."""


def read_signature(entry: Entry, function: Any, skipped: int, sorts: Sorts) -> None:
    """`skipped` is 1 where the first parameter gets the object."""
    try:
        signature = with_stub(inspect.signature(function), function)
    except (TypeError, ValueError, NameError):
        raise Unfit("it has no signature") from None
    parameters = [*signature.parameters.values()]
    if parameters and parameters[0].kind is not Parameter.VAR_POSITIONAL:
        del parameters[:skipped]
    has_rest = parameters and parameters[-1].kind is Parameter.VAR_KEYWORD
    rest = parameters.pop() if has_rest else None
    if rest:
        keywords = keywords_of(function, rest)
        parameters += [each for each in keywords if each.name not in signature.parameters]
    read_parameters(entry, parameters, sorts)
    if rest:
        entry.inputs.append(Input(rest, {"among": []}, is_optional=True))
    entry.is_async = any(map(inspect.iscoroutinefunction, (function, bare(function))))
    if inspect.isgeneratorfunction(function) and entry.words is None:
        entry.gives = "items"
    elif is_context_manager(function):
        entry.form, entry.gives = f"with {entry.form}:\n    pass", "nothing"
    if entry.gives in ("nothing", "truth"):
        entry.returns = "bool" if entry.gives == "truth" else "void"
    else:
        returns = sorts.declared(signature.return_annotation, entry.place) or "any"
        entry.returns = "void" if returns == "null" else returns


def read_parameters(entry: Entry, parameters: list[Parameter], sorts: Sorts) -> None:
    spreads = any(each.kind is each.VAR_POSITIONAL for each in parameters)
    has_gap = False
    for each in parameters:
        is_spread = each.kind is each.VAR_POSITIONAL
        is_optional = each.default is not each.empty or is_spread
        may_be_named = each.kind is each.POSITIONAL_OR_KEYWORD and is_optional and not spreads
        is_named = may_be_named or each.kind is each.KEYWORD_ONLY
        if has_gap and not is_named:
            continue
        sort = sorts.declared(each.annotation, entry.place)
        if sort is None and not is_optional:
            raise Unfit(f"nothing makes a value for `{each.name}`")
        if sort is None or (is_optional and not is_spread and not is_usable(each.name)):
            has_gap = True
            continue
        entry.inputs += [Input(each, sort, is_optional) for _ in range(SPREAD if is_spread else 1)]
        if not is_named:
            entry.positional = len(entry.inputs)


def is_context_manager(function: Any) -> bool:
    """Whether `contextlib` has made it from a generator, so that a mere call runs none of it."""
    file = getattr(getattr(function, "__code__", None), "co_filename", "")
    return file.endswith("/contextlib.py") and inspect.isgeneratorfunction(bare(function))


def only_forwards(function: Any) -> bool:
    """Whether it takes anything, presumably to pass it on to a base class."""
    code = getattr(bare(function), "__code__", None)
    takes_any = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS
    return code is None or (code.co_argcount <= 1 and code.co_flags & takes_any == takes_any)


def telling(kind: type, *names: str) -> Any:
    """The first method of these names whose parameters say something."""
    members = (vars(base)[name] for base in kind.__mro__ for name in names if name in vars(base))
    return next((bare(each) for each in members if not only_forwards(each)), None)
