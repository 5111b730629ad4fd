"""One-line changes to a Python program, modelled on the slips that contestants make.

A mutant is an edit of the source's text, so it reads as its author wrote it. Nothing inside an
f-string is changed: Python versions disagree on the positions there.
"""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Callable, Iterator
from typing import Any

from setterkit.execute.probe.records import Mutant

_Edit = tuple[str, int, int, str]  # kind; the bytes of the line to replace; what replaces them

_OPERATORS: dict[type, tuple[str, tuple[str, ...]]] = {
    ast.Lt: ("<", ("<=", "!=")),
    ast.LtE: ("<=", ("<", "==")),
    ast.Gt: (">", (">=", "!=")),
    ast.GtE: (">=", (">", "==")),
    ast.Eq: ("==", ("<=", ">=")),
    ast.NotEq: ("!=", ("<", ">")),
    ast.Add: ("+", ("-",)),
    ast.Sub: ("-", ("+",)),
    ast.Mult: ("*", ("+",)),
    ast.Div: ("/", ("//",)),
    ast.FloorDiv: ("//", ("%",)),
    ast.Mod: ("%", ("//",)),
    ast.LShift: ("<<", (">>",)),
    ast.RShift: (">>", ("<<",)),
    ast.BitAnd: ("&", ("|",)),
    ast.BitOr: ("|", ("^",)),
    ast.BitXor: ("^", ("|",)),
    ast.And: ("and", ("or",)),
    ast.Or: ("or", ("and",)),
}
_TWINS = {
    "min": "max",
    "max": "min",
    "any": "all",
    "all": "any",
    "sorted": "list",
    "set": "list",
    "bisect": "bisect_left",
    "bisect_left": "bisect_right",
    "bisect_right": "bisect_left",
    "popleft": "pop",
    "appendleft": "append",
    "find": "rfind",
    "rfind": "find",
    "ceil": "floor",
    "floor": "ceil",
    "round": "int",
    "startswith": "endswith",
    "endswith": "startswith",
}
_UNTOUCHED_CALLS = frozenset({"open", "setrecursionlimit", "stack_size", "exit", "quit", "_exit", "Thread"})
_FOLDS: dict[type, Callable[[int, int], int | None]] = {
    ast.Add: lambda a, b: a + b,
    ast.Sub: lambda a, b: a - b,
    ast.Mult: lambda a, b: a * b,
    ast.Pow: lambda a, b: a**b if 0 <= b * a.bit_length() <= 400 else None,
    ast.LShift: lambda a, b: a << b if 0 <= b <= 200 else None,
}


def parse(source: str) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(source)


def called(node: ast.AST) -> str | None:
    """The name of the function or method that a call calls."""
    if not isinstance(node, ast.Call):
        return None
    return getattr(node.func, "id", None) or getattr(node.func, "attr", None)


def folded(node: ast.AST) -> int | None:
    """The value of an integer constant such as `10**9 + 7` or `int(2e5)`."""
    if isinstance(node, ast.Constant):
        value = node.value
        whole = type(value) is int or (type(value) is float and value >= 1000 and value.is_integer())
        return int(value) if whole else None  # type: ignore[arg-type]
    if isinstance(node, ast.BinOp) and type(node.op) in _FOLDS:
        left, right = folded(node.left), folded(node.right)
        return None if left is None or right is None else _FOLDS[type(node.op)](left, right)
    if isinstance(node, ast.Call) and called(node) == "int" and len(node.args) == 1:
        return folded(node.args[0])
    return None


def working_nodes(node: ast.AST) -> Iterator[Any]:
    """The nodes that can bear on an answer, in order. A folded constant counts as one node."""
    docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    guard = isinstance(node, ast.Compare) and getattr(node.left, "id", "") == "__name__"
    if docstring or guard or isinstance(node, ast.JoinedStr | ast.Assert | ast.Raise | ast.arg):
        return
    if called(node) in _UNTOUCHED_CALLS:
        return
    yield node
    if folded(node) is None:
        for child in ast.iter_child_nodes(node):
            if child is not getattr(node, "annotation", None) and child is not getattr(node, "returns", None):
                yield from working_nodes(child)


def mutants_of(source: str) -> tuple[Mutant, ...]:
    """Each different mutant, in order of line. Lines end in LF; a SyntaxError is the source's own."""
    lines = source.split("\n")
    nodes = list(working_nodes(parse(source)))
    siblings = _siblings(nodes)
    found: dict[tuple[int, str], Mutant] = {}
    for whole in nodes:
        node = whole.test if isinstance(whole, ast.If | ast.IfExp) else whole
        if not hasattr(node, "lineno") or node.lineno != node.end_lineno:
            continue
        line = lines[node.lineno - 1].encode()
        edits = _condition(node, line) if node is not whole else _edits(node, line, siblings)
        for kind, start, end, text in edits:
            before, after = (
                line.decode().strip(),
                (line[:start] + text.encode() + line[end:]).decode().strip(),
            )
            if after != before:
                found.setdefault((node.lineno, after), Mutant(node.lineno, before, after, kind))
    return tuple(sorted(found.values(), key=lambda mutant: mutant.line))


def _siblings(nodes: list[Any]) -> dict[str, str]:
    """For `h, w = ...`: the name that each is likeliest to be mistaken for."""
    found: dict[str, str] = {}
    for node in nodes:
        if isinstance(node, ast.Tuple) and isinstance(node.ctx, ast.Store):
            names = [item.id for item in node.elts if isinstance(item, ast.Name) and item.id != "_"]
            for at, name in enumerate(names):
                found.setdefault(name, names[at - 1 if at else min(1, len(names) - 1)])
    return found


def _text(node: Any, line: bytes) -> str:
    return line[node.col_offset : node.end_col_offset].decode()


def _operand(node: Any, line: bytes) -> str:
    """The node's text, safe to put beside `+` or `-`."""
    tight = isinstance(node, ast.Name | ast.Constant | ast.Call | ast.Subscript | ast.Attribute)
    arithmetic = isinstance(node, ast.BinOp) and isinstance(
        node.op, ast.Add | ast.Sub | ast.Mult | ast.FloorDiv
    )
    return _text(node, line) if tight or arithmetic else f"({_text(node, line)})"


def _whole(kind: str, node: Any, text: str) -> _Edit:
    return kind, node.col_offset, node.end_col_offset, text


def _sign(op: ast.AST, left: Any, right: Any, line: bytes) -> tuple[int, int]:
    """Where the operator stands between its operands."""
    symbol = _OPERATORS[type(op)][0].encode()
    start = line.index(symbol, left.end_col_offset, right.col_offset)
    return start, start + len(symbol)


def _swaps(op: ast.AST, left: Any, right: Any, line: bytes) -> Iterator[_Edit]:
    if type(op) in _OPERATORS:
        for other in _OPERATORS[type(op)][1]:
            yield "operator", *_sign(op, left, right, line), other


def _off_by_one(node: Any, line: bytes, signs: str = "+-") -> Iterator[_Edit]:
    ends_in_number = (
        isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub) and folded(node.right)
    )
    if node is not None and not ends_in_number and not isinstance(node, ast.Constant | ast.Starred):
        for sign in signs:
            yield _whole("off by one", node, f"{_operand(node, line)} {sign} 1")


def _condition(test: Any, line: bytes) -> Iterator[_Edit]:
    if "__name__" not in _text(test, line):
        yield _whole("condition", test, "(False)" if line[: test.col_offset].endswith(b"if") else "False")
        yield _whole("condition", test, "(True)" if line[: test.col_offset].endswith(b"if") else "True")


def _edits(node: Any, line: bytes, siblings: dict[str, str]) -> Iterator[_Edit]:
    if (value := folded(node)) is not None:
        yield from _number(node, value, line)
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in siblings:
        yield _whole("name", node, siblings[node.id])
    elif type(node) in _RULES:
        yield from _RULES[type(node)](node, line)


def _number(node: Any, value: int, line: bytes) -> Iterator[_Edit]:
    for step, sign in ((1, "+"), (-1, "-")):
        plain = isinstance(node, ast.Constant) and type(node.value) is int
        yield _whole("constant", node, str(value + step) if plain else f"({_operand(node, line)} {sign} 1)")
    if value > 10**10:
        yield _whole("constant", node, "(10**9)")
    if value >= 100:
        yield _whole("constant", node, str(value // 10))


def _constant(node: ast.Constant, line: bytes) -> Iterator[_Edit]:
    if isinstance(node.value, bool):
        yield _whole("constant", node, str(not node.value))
    elif isinstance(node.value, str) and re.fullmatch(r"[!-~]{2,}", node.value):
        yield _whole("constant", node, repr(node.value[:-1]))


def _compare(node: ast.Compare, line: bytes) -> Iterator[_Edit]:
    for left, op, right in zip([node.left, *node.comparators], node.ops, node.comparators, strict=False):
        yield from _swaps(op, left, right, line)
        if isinstance(op, ast.Lt | ast.LtE | ast.Gt | ast.GtE):
            yield from _off_by_one(right, line, "-" if isinstance(op, ast.Lt | ast.GtE) else "+")


def _binary(node: ast.BinOp, line: bytes) -> Iterator[_Edit]:
    yield from _swaps(node.op, node.left, node.right, line)
    if isinstance(node.op, ast.Mod | ast.Add | ast.Sub | ast.Mult | ast.FloorDiv):
        start, end = _sign(node.op, node.left, node.right, line)
        left, right = (
            line[node.col_offset : start].decode().rstrip(),
            line[end : node.end_col_offset].decode(),
        )
        yield _whole("dropped term", node, left)
        if isinstance(node.op, ast.FloorDiv):
            yield _whole("rounding", node, f"int({left} /{right})")
            yield _whole("rounding", node, f"(-(-({left}) //{right}))")


def _logic(node: ast.BoolOp, line: bytes) -> Iterator[_Edit]:
    for left, right in zip(node.values, node.values[1:], strict=False):
        yield from _swaps(node.op, left, right, line)
    for value in node.values:
        yield _whole("dropped term", value, f"({isinstance(node.op, ast.And)})")


def _unary(node: ast.UnaryOp, line: bytes) -> Iterator[_Edit]:
    if isinstance(node.op, ast.Not | ast.USub):
        yield _whole("dropped term", node, _operand(node.operand, line))


def _call(node: ast.Call, line: bytes) -> Iterator[_Edit]:
    name, end = called(node), node.func.end_col_offset or 0
    if name in _TWINS:
        yield "function", end - len(name), end, _TWINS[name]
    if name == "range":
        for arg in node.args[:2]:
            yield from _off_by_one(arg, line)
        if len(node.args) == 1 and not isinstance(node.args[0], ast.Starred):
            yield "off by one", end, node.end_col_offset or 0, f"(1, {_text(node.args[0], line)})"
    elif (name in ("min", "max") and len(node.args) > 1) or name in ("abs", "reversed"):
        for arg in node.args:
            if not isinstance(arg, ast.Starred):
                yield _whole("dropped term", node, f"({_text(arg, line)})")
    elif name == "isqrt" and len(node.args) == 1:
        yield _whole("rounding", node, f"int(({_text(node.args[0], line)}) ** 0.5)")
    elif name == "float" and "inf" in _text(node, line).lower():
        yield _whole("constant", node, "(-10**9)" if "-" in _text(node, line) else "(10**9)")


def _subscript(node: ast.Subscript, line: bytes) -> Iterator[_Edit]:
    if isinstance(node.slice, ast.Slice):
        yield from _off_by_one(node.slice.lower, line)
        yield from _off_by_one(node.slice.upper, line)
    elif isinstance(node.slice, ast.Name):
        yield from _off_by_one(node.slice, line, "-")


def _items(node: ast.List | ast.Tuple | ast.Set, line: bytes) -> Iterator[_Edit]:
    if 3 <= len(node.elts) <= 30 and not isinstance(getattr(node, "ctx", None), ast.Store):
        for at, item in enumerate(node.elts):
            if isinstance(item, ast.Constant | ast.Tuple | ast.List | ast.UnaryOp):
                yield _whole("constant", item, _text(node.elts[at - 1], line))


def _update(node: ast.AugAssign, line: bytes) -> Iterator[_Edit]:
    yield _whole("dropped statement", node, "pass")
    if isinstance(node.op, ast.Add | ast.Sub | ast.BitOr | ast.Mult | ast.BitXor):
        yield from _swaps(node.op, node.target, node.value, line)
        yield "operator", *_sign(node.op, node.target, node.value, line), ""


def _statement(node: ast.stmt, line: bytes) -> Iterator[_Edit]:
    first_value = (
        isinstance(node, ast.Assign) and node.col_offset == 0 and isinstance(node.targets[0], ast.Name)
    )
    if not first_value:  # without it the program only stops on an unknown name
        yield _whole("dropped statement", node, "pass")
    if isinstance(node, ast.Break | ast.Continue):
        yield _whole("jump", node, "continue" if isinstance(node, ast.Break) else "break")


_RULES: dict[type, Callable[[Any, bytes], Iterator[_Edit]]] = {
    ast.Constant: _constant,
    ast.Compare: _compare,
    ast.BinOp: _binary,
    ast.BoolOp: _logic,
    ast.UnaryOp: _unary,
    ast.Call: _call,
    ast.Subscript: _subscript,
    ast.AugAssign: _update,
    **dict.fromkeys((ast.List, ast.Tuple, ast.Set), _items),
    **dict.fromkeys((ast.Assign, ast.Expr, ast.Break, ast.Continue), _statement),
}
