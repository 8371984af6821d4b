"""Finds the names that a function takes through `**kwargs`."""

from __future__ import annotations

import ast
import keyword
from inspect import Parameter
from typing import Any

from .members import is_usable
from .syntax import definition_of

LOOK_UPS = ("get", "pop", "setdefault")
ANY_NAMES = ("a", "b")
"""For a function that treats all names alike."""


def keywords_of(function: Any, rest: Parameter) -> list[Parameter]:
    """The parameters that `**rest` stands for. There are none if it is only passed on."""
    reads = reads_of(function)
    if not reads and is_taken_whole(function):
        reads = {name: [] for name in ANY_NAMES}

    def parameter(name: str, nodes: list[ast.AST]) -> Parameter:
        is_needed = bool(nodes) and all(isinstance(each, ast.Subscript) for each in nodes)
        default = Parameter.empty if is_needed else None
        return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=rest.annotation)

    return [parameter(name, nodes) for name, nodes in reads.items()]


def reads_of(function: Any) -> dict[str, list[ast.AST]]:
    """For each key, the expressions that look it up."""
    reads: dict[str, list[ast.AST]] = {}
    for use, outer in uses_of(function):
        key: ast.AST | None = None
        if isinstance(use, ast.Subscript) and isinstance(use.ctx, ast.Load):
            key = use.slice
        elif isinstance(use, ast.Compare) and isinstance(use.ops[0], (ast.In, ast.NotIn)):
            key = use.left
        elif isinstance(outer, ast.Call) and outer.args and getattr(use, "attr", "") in LOOK_UPS:
            use, key = outer, outer.args[0]
        if isinstance(key, ast.Constant) and isinstance(key.value, str) and is_name(key.value):
            reads.setdefault(key.value, []).append(use)
    return reads


def is_taken_whole(function: Any) -> bool:
    return any(not isinstance(use, ast.keyword) or use.arg for use, _ in uses_of(function))


def uses_of(function: Any) -> list[tuple[ast.AST, ast.AST | None]]:
    """What holds each mention of `kwargs`, and what holds that."""
    tree, node = definition_of(function) or (None, None)
    if not (tree and node and node.args.kwarg):
        return []
    names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
    uses = [tree.parents[each] for each in names if each.id == node.args.kwarg.arg]
    return [(each, tree.parents.get(each)) for each in uses]


def is_name(key: str) -> bool:
    return key.isidentifier() and is_usable(key) and not keyword.iskeyword(key)
