"""The syntax trees of the code as its author wrote it, also where it is woven."""

from __future__ import annotations

import ast
import contextlib
import functools
import inspect
import sys
from pathlib import Path
from types import CodeType
from typing import Any, Union

Function = Union[ast.FunctionDef, ast.AsyncFunctionDef]

RUNTIME = "_sneakpath"
"""What woven code calls the runtime."""


def runtime_part(node: ast.AST) -> str:
    """`hit` for `_sneakpath.hit(3)`, and `on` for the test of a switch."""
    if isinstance(node, ast.BoolOp):
        return "on" if runtime_part(node.values[0]) == "at" else ""
    if isinstance(node, ast.Call):
        node = node.func
    elif isinstance(node, ast.Subscript):
        node = node.value
    if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == RUNTIME:
        return node.attr
    return ""


class Unweaver(ast.NodeTransformer):
    """Leaves the original of each switch, and takes the probes out."""

    def visit_If(self, node: ast.If) -> Any:
        if not runtime_part(node.test):
            return self.generic_visit(node)
        return self.generic_visit(ast.Module(node.orelse, [])).body  # type: ignore[attr-defined]

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        if runtime_part(node.test) == "on":
            return self.visit(node.orelse)
        if runtime_part(node.body) == "hit":
            return self.visit(node.test)
        return self.generic_visit(node)

    def visit_Expr(self, node: ast.Expr) -> Any:
        return None if runtime_part(node.value) == "hit" else self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> Any:
        if runtime_part(node) == "seen":
            return self.visit(node.args[1])
        return self.generic_visit(node)


class Tree:
    def __init__(self, file: str) -> None:
        try:
            self.root = ast.parse(Path(file).read_bytes())
            self.root = Unweaver().visit(self.root)
        except (OSError, SyntaxError, ValueError, RecursionError):
            self.root = ast.Module([], [])
        self.parents: dict[ast.AST, ast.AST] = {}
        self.functions: dict[str, list[Function]] = {}
        for node in ast.walk(self.root):
            self.parents.update(dict.fromkeys(ast.iter_child_nodes(node), node))
            if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
                self.functions.setdefault(node.name, []).append(node)


@functools.cache
def tree_of(file: str) -> Tree:
    return Tree(file)


def bare(function: Any) -> Any:
    """Without its decorators, and unbound."""
    with contextlib.suppress(Exception):
        return inspect.unwrap(getattr(function, "__func__", function))
    return function


def bare_code(function: Any) -> CodeType | None:
    with contextlib.suppress(Exception):
        code = bare(getattr(function, "fget", function)).__code__
        return code if isinstance(code, CodeType) else None
    return None


def definition_of(function: Any) -> tuple[Tree, Function] | None:
    code = bare_code(function)
    if code is None:
        return None
    tree = tree_of(code.co_filename)
    # The first line of the code is that of its first decorator.
    namesakes = tree.functions.get(code.co_name, [])
    later = [each for each in namesakes if each.lineno >= code.co_firstlineno]
    return (tree, min(later, key=lambda each: each.lineno)) if later else None


def may_act(function: Any) -> bool:
    """Whether it has a statement that is there for its effect."""
    found = definition_of(function)
    statements = (
        (each for each in ast.walk(found[1]) if isinstance(each, ast.Expr)) if found else ()
    )
    return any(isinstance(each.value, ast.Call) for each in statements)


def stub_of(file: str) -> ast.Module:
    """It is empty if the module has none."""
    return tree_of(f"{file}i").root


@functools.cache
def names_for_checkers(module: str) -> dict[str, Any]:
    """What annotations may use from under `if TYPE_CHECKING`, and from the module's stub."""
    own = getattr(sys.modules.get(module), "__dict__", {})
    scope, file = dict(own), own.get("__file__") or ""
    blocks = (each for each in tree_of(file).root.body if isinstance(each, ast.If))
    hidden = (each for each in blocks if ast.unparse(each.test).endswith("TYPE_CHECKING"))
    for statement in (*(each for block in hidden for each in block.body), *stub_of(file).body):
        if isinstance(statement, (ast.Import, ast.ImportFrom, ast.Assign, ast.AnnAssign)):
            with contextlib.suppress(Exception):
                exec(f"from __future__ import annotations\n{ast.unparse(statement)}", scope)
    return {name: value for name, value in scope.items() if name not in own}
