"""What suggests values for a parameter: its use, its default, the docstring and its name."""

from __future__ import annotations

import ast
import builtins
import contextlib
import inspect
import re
from collections.abc import Iterator
from typing import Any

from .keywords import reads_of
from .sorts import CALLBACK, INT, NUMBER, Place, Sort, Sorts, is_open, options_in
from .usage import LIST, Usage, body_of

BY_NAME: tuple[tuple[str, Sort], ...] = (
    ("n|i|j|k|num|number|count|size|length|limit|capacity|index|idx|pos|position|offset", INT),
    ("maxsize|width|height|depth|start|stop|end|step|max|min|quantity|qty|age|year|days", INT),
    ("amount|price|rate|ratio|weight|timeout|delay|ttl|seconds|x|y", NUMBER),
    ("s|text|string|name|word|line|prefix|suffix|sep|message|msg|label|title|url|pattern", "text"),
    ("f|fn|func|function|callback|predicate|handler|listener|factory|hook", CALLBACK),
    ("items|values|iterable|seq|sequence|elements|numbers|lst|arr|array", LIST),
    ("flag|enabled|strict|force|reverse|verbose", "bool"),
)
"""By the last word of the name."""
DOCUMENTED_TYPES = (
    r":type {0}:(.+)",
    r":param ([^:\n]+) {0}:",
    r"(?m)^\s*{0} \(([^)\n]+)\):",
    r"(?m)^\s*{0} : (.+)",
)
"""As Sphinx, Google and numpy write them."""
TYPE_WORDS = {"string": "str", "integer": "int", "boolean": "bool", "number": "float"}


def hints_for(
    sorts: Sorts, place: Place, parameter: inspect.Parameter, position: int, declared: Sort
) -> list[Sort]:
    texts = [inspect.getdoc(each) or "" for each in (place.function, place.owner) if each]
    name = getattr(place.function, "__name__", "")
    if name in ("__init__", "__new__") and place.owner:
        name = place.owner.__name__
    examples = [*examples_in("\n".join(texts), name, parameter.name, position)]
    hints = [sorts.among(examples)]
    if declared == "text":
        found = usage_of(sorts, place, parameter).found
        hints.append(
            sorts.among(it for each in found for it in members_in(each) if type(it) is str)
        )
    elif members := members_in(declared):
        # Of many sentinels, a parameter often takes only those that it is compared with.
        found = usage_of(sorts, place, parameter).found
        compared = [it for it in members if any(it in members_in(each) for each in found)]
        hints.append(0 < len(compared) < len(members) and {"among": compared})
    elif is_open(declared):
        default = parameter.default
        has_default = default is not parameter.empty and default is not None
        usage = usage_of(sorts, place, parameter)
        usage.found += [sorts.suggested_by(each) for each in [default][:has_default] + examples]
        usage.found += documented(sorts, texts, parameter.name)
        usage.weak = by_name(sorts, place, parameter.name) or usage.weak
        hints += usage.conclusion()
        if usage.may_be_none and any(hints):
            hints.append("null")
    if declared != "any":
        hints = [each for each in hints if narrows(each, declared)]
    return [each for at, each in enumerate(hints) if each and each not in (*hints[:at], "any")]


def members_in(sort: Sort) -> list[Any]:
    options = (each for each in options_in(sort) if isinstance(each, dict))
    return [member for each in options for member in each.get("among", ())]


def narrows(hint: Sort, declared: Sort) -> bool:
    """Whether it only says more about what is declared, as a list of texts does about a list."""
    options = options_in(declared)
    shapes = {"among", *(key for each in options if isinstance(each, dict) for key in each)}
    shapes |= {"record"} if "map" in shapes else set()
    return "any" in options or (isinstance(hint, dict) and not shapes.isdisjoint(hint))


def usage_of(sorts: Sorts, place: Place, parameter: inspect.Parameter) -> Usage:
    usage, body = Usage(sorts), body_of(place.function, place.owner)
    if body is None:
        # The constructor of a dataclass has no source.
        usage.of_field(parameter.name, place.owner)
        return usage
    usage.of_name(parameter.name, body)
    for read in reads_of(place.function).get(parameter.name, ()):
        if not isinstance(read, ast.Compare):
            usage.of_node(read, body)
        usage.found += [usage.like(body.value_of(it)) for it in getattr(read, "args", ())[1:]]
    if parameter.kind is parameter.VAR_POSITIONAL:
        lists = (each for each in usage.conclusion() if isinstance(each, dict) and "list" in each)
        usage = Usage(sorts)
        usage.found += [each["list"] for each in lists]
    return usage


def by_name(sorts: Sorts, place: Place, name: str) -> list[Sort]:
    word = name.strip("_").rpartition("_")[2].lower()
    if word == "other" and place.owner:
        return [sorts.known(place.owner)]
    namesakes = [each for each in sorts.names.owners.values() if each.lower().endswith(word)]
    if namesakes and len(word) > 3:
        return [{"object": namesakes}]
    return [sort for words, sort in BY_NAME if word in words.split("|")]


def documented(sorts: Sorts, texts: list[str], name: str) -> Iterator[Sort]:
    for pattern in DOCUMENTED_TYPES:
        for said in re.findall(pattern.format(name), "\n".join(texts)):
            for option in re.split(r",| or |\|", said):
                word = re.split(r"[ \[(]", option.strip(" `"))[0].rpartition(".")[2]
                kind: Any = vars(builtins).get(TYPE_WORDS.get(word.lower(), word.lower()))
                kind = sorts.names.values.get(word, kind)
                if kind is callable:
                    yield CALLBACK
                elif isinstance(kind, type):
                    yield sorts.known(kind)


def examples_in(text: str, function: str, name: str, position: int) -> Iterator[object]:
    """The literals that the examples of a docstring pass for a parameter."""
    for line in re.findall(r"(?m)^\s*>>> (.+)", text):
        with contextlib.suppress(SyntaxError, ValueError):
            for call in ast.walk(ast.parse(line)):
                if isinstance(call, ast.Call) and ast.unparse(call.func).split(".")[-1] == function:
                    named = [each.value for each in call.keywords if each.arg == name]
                    yield from map(ast.literal_eval, named or call.args[position : position + 1])
