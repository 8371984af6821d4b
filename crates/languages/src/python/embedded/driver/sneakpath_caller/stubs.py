"""Takes the annotations that a function lacks from the `.pyi` file beside its module."""

from __future__ import annotations

import ast
import inspect
from typing import Any

from .syntax import Function, bare, bare_code, stub_of


def with_stub(signature: inspect.Signature, function: Any) -> inspect.Signature:
    declared: dict[str, list[str]] = {}
    for overload in declarations_of(function):
        arguments = (each for each in ast.walk(overload.args) if isinstance(each, ast.arg))
        annotations = {each.arg: each.annotation for each in arguments}
        for name, annotation in {**annotations, "return": overload.returns}.items():
            if annotation:
                declared.setdefault(name, []).append(ast.unparse(annotation))

    def either(name: str, own: object) -> object:
        is_wanted = own is signature.empty and name in declared
        return " | ".join(dict.fromkeys(declared[name])) if is_wanted else own

    parameters = [
        each.replace(annotation=either(name, each.annotation))
        for name, each in signature.parameters.items()
    ]
    returns = either("return", signature.return_annotation)
    return signature.replace(parameters=parameters, return_annotation=returns)


def declarations_of(function: Any) -> list[Function]:
    code = bare_code(function)
    if code is None:
        return []
    nodes: list[Any] = [stub_of(code.co_filename)]
    for name in getattr(bare(function), "__qualname__", "").split("."):
        inner = (each for node in nodes for each in node.body)
        nodes = [each for each in inner if getattr(each, "name", None) == name]
    return [each for each in nodes if isinstance(each, (ast.FunctionDef, ast.AsyncFunctionDef))]
