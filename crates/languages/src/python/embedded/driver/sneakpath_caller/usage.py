"""Guesses what a parameter takes from what the code does with it."""

from __future__ import annotations

import ast
import builtins
import enum
import inspect
from types import ModuleType
from typing import Any, NamedTuple

from .members import attributes_of
from .sorts import CALLBACK, INT, NUMBER, Sort, Sorts, one_of
from .syntax import Function, Tree, bare, definition_of

UNKNOWN = object()
LIST = {"list": "any"}
MAX_CALLS = 3
"""How far a value is followed into other functions."""
MAX_CHOICES = 30
ADJUSTERS = ("lower", "upper", "casefold", "strip", "copy")
"""What is done with their result tells as much about the value itself."""

TAKERS: dict[str, list[Sort]] = {
    **{name: [INT] for name in ("range", "chr", "hex", "bin", "divmod", "factorial", "gcd")},
    **{name: [NUMBER] for name in ("abs", "round", "sleep", "timedelta", "fromtimestamp")},
    **{name: [NUMBER, {"among": ["0", "7", "-12", "2.5", "x"]}] for name in ("int", "float")},
    **{name: [LIST, "text"] for name in ("len", "reversed", "enumerate", "iter", "zip")},
    **{name: [LIST] for name in ("list", "tuple", "set", "frozenset", "sorted", "any", "all")},
    **{name: [LIST] for name in ("extend", "deque", "Counter", "heapify", "chain", "islice")},
    **{name: ["text"] for name in ("startswith", "endswith", "split", "strip", "replace")},
    **{name: ["text"] for name in ("match", "fullmatch", "search", "sub", "findall", "finditer")},
    **{name: [{"map": ["any", "any"]}] for name in ("dict", "update")},
    "sum": [{"list": INT}],
    "join": [{"list": "text"}],
    "ord": ["letter"],
    "callable": [CALLBACK],
}
"""What the functions and methods of these names take."""
BUILT_IN: dict[type, Sort] = {
    str: "text",
    list: LIST,
    dict: {"map": ["any", "any"]},
    set: {"set": "any"},
    bytes: "bytes",
    int: INT,
    float: "real",
}


class Body(NamedTuple):
    """A function, and what its names mean."""

    tree: Tree
    node: Function
    names: dict[str, Any]
    owner: type | None
    calls: int = 0

    def value_of(self, node: ast.AST) -> Any:
        """That of a constant expression. None of the code runs."""
        if isinstance(node, (ast.Tuple, ast.List, ast.Set)):
            return tuple(each for each in map(self.value_of, node.elts) if each is not UNKNOWN)
        if isinstance(node, ast.Name):
            if node.id == "cls":
                return self.owner or UNKNOWN
            if any(each.arg == node.id for each in self.node.args.args):
                return UNKNOWN
            return self.names.get(node.id, vars(builtins).get(node.id, UNKNOWN))
        if isinstance(node, ast.Attribute):
            holder = self.owner if is_field(node) else self.value_of(node.value)
            if node.attr == "__class__" and is_field(node):
                return holder
            if isinstance(holder, (type, ModuleType)):
                found = getattr(holder, node.attr, UNKNOWN)
                return UNKNOWN if inspect.isdatadescriptor(found) else found
        try:
            return ast.literal_eval(node)
        except (ValueError, TypeError):
            return UNKNOWN


def body_of(function: Any, owner: type | None, calls: int = 0) -> Body | None:
    found = definition_of(function)
    return Body(*found, bare(function).__globals__, owner, calls) if found else None


class Usage:
    """What is done with one value."""

    def __init__(self, sorts: Sorts, seen: set[ast.AST] | None = None) -> None:
        self.sorts = sorts
        self.seen = set() if seen is None else seen
        self.found: list[Sort] = []
        self.weak: list[Sort] = []
        """What counts only if nothing else is found."""
        self.may_be_none = False
        self.attributes: set[str] = set()
        self.keys: dict[str, Sort] = {}

    def conclusion(self) -> list[Sort]:
        fields = [{"name": name, "sort": sort} for name, sort in self.keys.items()]
        shapes = [{"record": fields}] if fields else self.with_attributes()
        found = [each for each in (*shapes, *self.found) if each]
        if any(isinstance(each, dict) and each.get("list", "any") != "any" for each in found):
            found = [each for each in found if each != LIST]
        # Its attributes tell a text from a list, which much else does not.
        if shapes and "text" not in shapes:
            found = [each for each in found if each != "text"]
        elif shapes == ["text"]:
            found = [each for each in found if not (isinstance(each, dict) and "list" in each)]
        return found or self.weak

    def with_attributes(self) -> list[Sort]:
        """The types that have most of the attributes."""
        owners = self.sorts.names.owners
        kinds = {**BUILT_IN, **{kind: {"object": [name]} for kind, name in owners.items()}}
        counts = {kind: len(self.attributes & attributes_of(kind)) for kind in kinds}
        most = max(counts.values())
        best = [kind for kind in kinds if counts[kind] == most > 0]
        return [kinds[kind] for kind in best if not (kind is bytes and str in best)]

    def of_name(self, name: str, body: Body) -> None:
        for node in ast.walk(body.node):
            if isinstance(node, ast.Name) and node.id == name:
                self.of_node(node, body)

    def of_field(self, name: str, owner: type | None, calls: int = 0) -> None:
        """Wherever a method uses `self.name`."""
        bases = [each for each in getattr(owner, "__mro__", ()) if each.__module__ != "builtins"]
        for member in (each for base in bases for each in vars(base).values()):
            body = body_of(member.fget if isinstance(member, property) else member, owner, calls)
            for node in ast.walk(body.node) if body else ():
                if body and is_field(node) and getattr(node, "attr", "") == name:
                    self.of_node(node, body)

    def part(self, node: ast.AST, body: Body) -> Sort:
        """That of an item of the value: an expression, or the target of a loop."""
        if isinstance(node, ast.Tuple):
            return {"tuple": [self.part(each, body) for each in node.elts]}
        usage = Usage(self.sorts, self.seen)
        if isinstance(node, ast.Name):
            usage.of_name(node.id, body)
        else:
            usage.of_node(node, body)
        return one_of(usage.conclusion()) or "any"

    def of_node(self, node: ast.AST, body: Body) -> None:
        if node in self.seen:
            return
        self.seen.add(node)
        parent = body.tree.parents[node]
        if isinstance(parent, ast.Attribute):
            self.attributes |= {parent.attr} - attributes_of(object)
            call = body.tree.parents[parent]
            if parent.attr in ADJUSTERS:
                self.of_node(call, body)
            if isinstance(call, ast.Call) and parent.attr == "get" and call.args:
                self.at_key(body.value_of(call.args[0]), call, body)
        elif isinstance(parent, ast.Call):
            self.in_call(node, parent, body)
        elif isinstance(parent, ast.keyword) and parent.arg:
            self.passed(body.tree.parents[parent], parent.arg, body)
        elif isinstance(parent, (ast.BinOp, ast.AugAssign)):
            self.in_arithmetic(node, parent, body)
        elif isinstance(parent, ast.Compare):
            self.in_comparison(node, parent, body)
        elif isinstance(parent, ast.Subscript):
            self.in_subscript(node, parent, body)
        elif isinstance(parent, (ast.For, ast.comprehension)) and node is parent.iter:
            self.found.append({"list": self.part(parent.target, body)})
        elif isinstance(parent, (ast.Assign, ast.AnnAssign)) and node is parent.value:
            for target in parent.targets if isinstance(parent, ast.Assign) else [parent.target]:
                self.assigned(target, body)
        elif isinstance(parent, ast.BoolOp) or is_branch(node, parent):
            others = (each for each in ast.iter_child_nodes(parent) if each is not node)
            self.found += [self.like(body.value_of(each)) for each in others]
            self.of_node(parent, body)
        elif isinstance(parent, ast.UnaryOp) and not isinstance(parent.op, ast.Not):
            self.found.append(INT)
        elif isinstance(parent, (ast.If, ast.IfExp, ast.While, ast.UnaryOp)):
            self.weak.append("bool")
        elif isinstance(parent, ast.Slice):
            self.found.append(INT)
        elif isinstance(parent, (ast.Starred, ast.YieldFrom)):
            self.found.append(LIST)
        elif isinstance(parent, ast.FormattedValue):
            spec = ast.unparse(parent.format_spec).strip("'") if parent.format_spec else ""
            is_number = spec.endswith(tuple("dfegx%,"))
            (self.found if is_number else self.weak).append(NUMBER if is_number else "text")
        elif type(parent).__name__ == "Match":
            cases: list[Any] = [each for each in ast.walk(parent) if "MatchValue" in repr(each)]
            self.found.append(self.choices([body.value_of(each.value) for each in cases]))

    def like(self, value: object) -> Sort:
        return None if value is UNKNOWN else self.sorts.suggested_by(value)

    def choices(self, values: Any) -> Sort:
        if isinstance(values, enum.EnumMeta):
            names = [*values.__members__]
            values = [*map(str.lower, names), *names]
        if not isinstance(values, (tuple, list, set, frozenset, dict)):
            return None
        ordered = sorted(values, key=repr) if isinstance(values, (set, frozenset)) else values
        return self.sorts.among([*ordered][:MAX_CHOICES])

    def assigned(self, target: ast.AST, body: Body) -> None:
        if isinstance(target, ast.Name):
            self.of_name(target.id, body)
        elif isinstance(target, ast.Tuple):
            self.found.append(self.part(target, body))
        elif isinstance(target, ast.Attribute) and is_field(target):
            self.of_field(target.attr, body.owner, body.calls)

    def in_call(self, node: ast.AST, call: ast.Call, body: Body) -> None:
        name = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
        if node is call.func:
            self.found.append({"callback": self.part(call, body)})
        elif name == "isinstance" and node is call.args[0]:
            kinds = body.value_of(call.args[-1])
            kinds = kinds if isinstance(kinds, tuple) else getattr(kinds, "__args__", [kinds])
            self.found += [self.sorts.known(each) for each in kinds if isinstance(each, type)]
        elif name in ("min", "max"):
            self.found.append(INT if len(call.args) > 1 else {"list": INT})
        elif not self.passed(call, [*call.args].index(node), body):  # type: ignore[arg-type]
            callee = body.value_of(call.func)
            is_math = getattr(callee, "__module__", "") == "math"
            self.found += TAKERS.get(name, [NUMBER] if is_math else [])
            if name == "get" and isinstance(call.func, ast.Attribute) and node is call.args[0]:
                self.found.append(self.choices(body.value_of(call.func.value)))

    def passed(self, call: ast.AST, place: int | str, body: Body) -> bool:
        """Follows the value into a function of the project, if that is what is called."""
        if not isinstance(call, ast.Call) or body.calls >= MAX_CALLS:
            return False
        callee, owner = body.value_of(call.func), body.owner
        if isinstance(call.func, ast.Attribute) and ast.unparse(call.func.value) == "super()":
            bases = getattr(owner, "__mro__", ())
            members = (vars(base).get(call.func.attr) for base in bases)
            later = [each for each in members if first_line(each) not in (None, body.node.lineno)]
            callee = next(iter(later), None)
        elif isinstance(callee, type):
            callee, owner = inspect.getattr_static(callee, "__init__"), callee
        is_own = self.sorts.names.project.owns(getattr(callee, "__module__", None))
        inner = body_of(callee, owner, body.calls + 1) if is_own else None
        if inner is None:
            return False
        names = [each.arg for each in (*inner.node.args.posonlyargs, *inner.node.args.args)]
        # In `Base.method(self, x)`, the object is among the arguments.
        is_explicit = bool(call.args) and getattr(call.args[0], "id", "") == "self"
        names = names[names[:1] in (["self"], ["cls"]) and not is_explicit :]
        if isinstance(place, str) or place < len(names):
            self.of_name(place if isinstance(place, str) else names[place], inner)
        return True

    def in_arithmetic(self, node: ast.AST, whole: ast.BinOp | ast.AugAssign, body: Body) -> None:
        left, _, right = ast.iter_child_nodes(whole)
        other = body.value_of(right if node is left else left)
        if isinstance(other, (str, bytes)):
            if isinstance(whole.op, ast.Mod):
                self.weak += ["text", INT]
            else:
                self.found.append(INT if isinstance(whole.op, ast.Mult) else self.like(other))
        elif isinstance(other, float) or isinstance(whole.op, ast.Div):
            self.found.append(NUMBER)
        elif isinstance(whole.op, (ast.Add, ast.Sub)) and not isinstance(other, int):
            self.weak.append(INT)
            if isinstance(whole, ast.BinOp):
                self.of_node(whole, body)
        else:
            self.found.append(INT)

    def in_comparison(self, node: ast.AST, whole: ast.Compare, body: Body) -> None:
        operands: list[ast.AST] = [whole.left, *whole.comparators]
        for operator, left, right in zip(whole.ops, operands, operands[1:]):
            if node not in (left, right):
                continue
            other = body.value_of(right if node is left else left)
            if isinstance(operator, (ast.In, ast.NotIn)):
                if node is left:
                    self.found.append("letter" if isinstance(other, str) else self.choices(other))
                elif isinstance(other, str):
                    self.found.append("text")
                else:
                    self.weak += [LIST, "text"]
            elif other is UNKNOWN:
                if isinstance(operator, (ast.Lt, ast.LtE, ast.Gt, ast.GtE)):
                    self.weak.append(INT)
            elif other is None:
                self.may_be_none = True
            else:
                is_text = isinstance(other, str)
                self.found += [self.like(other), is_text and self.sorts.among([other])]

    def in_subscript(self, node: ast.AST, whole: ast.Subscript, body: Body) -> None:
        if node is whole.value:
            self.at_key(body.value_of(whole.slice), whole, body)
            return
        table = body.value_of(whole.value)
        self.found.append(INT if isinstance(table, (list, tuple, str)) else self.choices(table))

    def at_key(self, key: object, item: ast.AST, body: Body) -> None:
        if isinstance(key, str):
            self.keys[key] = one_of([self.keys.get(key), self.part(item, body)])
        elif isinstance(item, ast.Subscript):
            is_slice = isinstance(item.slice, ast.Slice)
            self.found += [LIST, "text"] if is_slice else [{"list": self.part(item, body)}]


def first_line(function: object) -> int | None:
    found = definition_of(function)
    return found[1].lineno if found else None


def is_field(node: ast.AST) -> bool:
    return isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "self"


def is_branch(node: ast.AST, parent: ast.AST) -> bool:
    return isinstance(parent, ast.IfExp) and node is not parent.test
