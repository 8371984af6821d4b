"""One thing that a script can call."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from inspect import Parameter
from typing import Any

from .names import resolve
from .sorts import Place, Sort

OTHER_KEYWORDS = "**"


@dataclass
class Input:
    parameter: Parameter
    sort: Sort
    is_optional: bool

    @property
    def name(self) -> str:
        return (
            OTHER_KEYWORDS if self.parameter.kind is Parameter.VAR_KEYWORD else self.parameter.name
        )


@dataclass(eq=False)
class Entry:
    name: str
    usage: str
    form: str
    """The code of a call, which is run here and written in tests. The object and the arguments are
    `{0}`, `{1}` and so on, `{*}` stands for the rest of them, and `{@}` for the target."""
    place: Place
    target: str = ""
    """A reference."""
    inputs: list[Input] = field(default_factory=list)
    positional: int = 0
    """The inputs after so many go by name."""
    returns: Sort = "any"
    gives: str = "value"
    """As for an operator."""
    words: str | None = None
    negation: str | None = None
    is_async: bool = False
    is_helper: bool = False

    @functools.cached_property
    def invoke(self) -> Callable[[list[Any], dict[str, Any]], Any]:
        rest = len({*re.findall(r"\{\d\}", self.form)})
        code = re.sub(r"\{(\d)\}", r"given[\1]", self.form).replace("{@}", "target")
        code = code.replace("{*}", f"*given[{rest}:], **named").replace("\n", "\n ")
        wrapping = {"value": "return {}", "truth": "return bool({})", "items": "return iter({})"}
        scope = {"target": self.target and resolve(self.target)}
        exec(f"def invoke(given, named):\n {wrapping.get(self.gives, '{}').format(code)}", scope)
        return scope["invoke"]  # type: ignore[return-value]

    def handle(self) -> dict[str, Any]:
        """What `printer/handle.rs` reads."""
        names = ("form", "target", "positional", "gives", "negation", "is_async")
        return {name: getattr(self, name) for name in names}
