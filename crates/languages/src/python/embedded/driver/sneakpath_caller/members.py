"""What a class offers: its methods, fields and operators."""

from __future__ import annotations

import dis
import functools
import keyword
import os
import sys
from typing import Any, NamedTuple

from .names import is_public
from .syntax import bare_code

STANDARD_FOLDER = os.path.dirname(os.__file__)
UNDER_TEST: set[str] = set()
"""A module of the standard library may be under test itself."""
STORE = dis.opmap["STORE_ATTR"]


class Operator(NamedTuple):
    words: str
    form: str
    """The code that uses it. `{0}` is the object."""
    gives: str = "value"
    """Or `truth`, `items`, or `nothing` for a statement."""
    negation: str | None = None
    target: str = ""
    """The reference that `{@}` stands for."""


def binary(words: str, sign: str) -> Operator:
    return Operator(words, f"{{0}} {sign} {{1}}")


def comparison(words: str, sign: str) -> Operator:
    return Operator(words, f"{{0}} {sign} {{1}}", "truth")


DEEP_COPY = Operator("deep copy", "{@}({0})", target="copy:deepcopy")
"""It uses the same methods as `pickle`."""
OPERATORS = {
    "__len__": Operator("length", "len({0})"),
    "__bool__": Operator("truth", "bool({0})"),
    "__str__": Operator("text", "str({0})"),
    "__repr__": Operator("representation", "repr({0})"),
    "__int__": Operator("int", "int({0})"),
    "__float__": Operator("float", "float({0})"),
    "__bytes__": Operator("bytes", "bytes({0})"),
    "__abs__": Operator("abs", "abs({0})"),
    "__neg__": Operator("negation", "-{0}"),
    "__iter__": Operator("items", "{0}", "items"),
    "__reversed__": Operator("reversed items", "reversed({0})", "items"),
    "__next__": Operator("next", "next({0})"),
    "__enter__": Operator("with", "with {0}:\n    pass", "nothing"),
    "__copy__": Operator("copy", "{@}({0})", target="copy:copy"),
    "__deepcopy__": DEEP_COPY,
    "__reduce__": DEEP_COPY,
    "__setstate__": DEEP_COPY,
    "__call__": Operator("call", "{0}({*})"),
    "__getitem__": Operator("get item", "{0}[{1}]"),
    "__setitem__": Operator("set item", "{0}[{1}] = {2}", "nothing"),
    "__delitem__": Operator("delete item", "del {0}[{1}]", "nothing"),
    "__contains__": Operator("contains", "{1} in {0}", "truth", "{1} not in {0}"),
    "__eq__": Operator("equals", "{0} == {1}", "truth", "{0} != {1}"),
    "__hash__": Operator("same hash", "hash({0}) == hash({1})", "truth"),
    "__ne__": comparison("differs", "!="),
    "__lt__": comparison("less than", "<"),
    "__le__": comparison("at most", "<="),
    "__gt__": comparison("greater than", ">"),
    "__ge__": comparison("at least", ">="),
    "__add__": binary("plus", "+"),
    "__sub__": binary("minus", "-"),
    "__mul__": binary("times", "*"),
    "__truediv__": binary("divided by", "/"),
    "__floordiv__": binary("floor divided by", "//"),
    "__mod__": binary("modulo", "%"),
    "__and__": binary("and", "&"),
    "__or__": binary("or", "|"),
    "__xor__": binary("xor", "^"),
    "__matmul__": binary("matrix product", "@"),
    "__radd__": Operator("added to", "{1} + {0}"),
    "__rsub__": Operator("subtracted from", "{1} - {0}"),
    "__rmul__": Operator("multiplying", "{1} * {0}"),
    "__iadd__": Operator("add in place", "{0} += {1}", "nothing"),
    "__isub__": Operator("subtract in place", "{0} -= {1}", "nothing"),
    "__ior__": Operator("or in place", "{0} |= {1}", "nothing"),
    "__iand__": Operator("and in place", "{0} &= {1}", "nothing"),
}
READING = {"__len__", "__bool__", "__str__", "__repr__", "__iter__", "__int__", "__float__"}
"""These change nothing, by custom."""
CONTAINER_MODULES = {"collections", "collections.abc", "_collections_abc"}
CONTAINER_OPERATORS = {"__len__", "__iter__", "__contains__"} | {
    f"__{verb}item__" for verb in ("get", "set", "del")
}


@functools.cache
def is_standard(kind: Any) -> bool:
    module = sys.modules.get(kind.__module__)
    return kind.__module__ not in UNDER_TEST and is_standard_file(
        getattr(module, "__file__", None) or STANDARD_FOLDER
    )


def is_standard_file(file: str) -> bool:
    return file.startswith(STANDARD_FOLDER) and "-packages" not in file


def members_of(kind: type) -> dict[str, Any]:
    """By their names, in order. Of the standard library's bases, only containers count."""
    found: dict[str, Any] = {}
    for base in reversed(kind.__mro__):
        is_container = base in (dict, list, set) or base.__module__ in CONTAINER_MODULES
        for name, member in vars(base).items():
            if not is_standard(base):
                counts = member is not None and (is_usable(name) or is_written(name, member))
            else:
                counts = is_container and (name in CONTAINER_OPERATORS or is_usable(name))
            if counts and not isinstance(member, type):
                found[name] = member
            elif name in OPERATORS:
                found.pop(name, None)
    return dict(sorted(found.items()))


def is_usable(name: str) -> bool:
    return is_public(name) and not keyword.iskeyword(name)


def is_written(name: str, operator: object) -> bool:
    """Not the order that `total_ordering` derives, nor a dataclass's text with private fields."""
    file = getattr(bare_code(operator), "co_filename", "<")
    is_derived = file.endswith("/functools.py") or (name == "__repr__" and file.startswith("<"))
    return name in OPERATORS and not is_derived


@functools.cache
def fields_of(kind: Any) -> dict[str, object]:
    """The public attributes that its objects get, with their annotations."""
    fields: dict[str, object] = {}
    for base in reversed(kind.__mro__):
        if not is_standard(base):
            for member in vars(base).values():
                fields.update({name: Any for name in assigned_by(member) if name not in fields})
            fields.update(getattr(base, "__annotations__", {}))
    return {name: hint for name, hint in sorted(fields.items()) if is_usable(name)}


def assigned_by(method: object) -> list[str]:
    """The attributes of `self`."""
    code = bare_code(method)
    if code is None or STORE not in code.co_code[::2]:
        return []
    steps = [each for each in dis.get_instructions(code) if each.opname != "EXTENDED_ARG"]
    return [
        store.argval
        for load, store in zip(steps, steps[1:])
        # One instruction may load two variables.
        if store.opcode == STORE and load.argrepr.rpartition(" ")[2] == "self"
    ]


@functools.cache
def attributes_of(kind: Any) -> set[str]:
    return {*dir(kind), *fields_of(kind)}
