"""What a problem's file says, without how it is written: no comments, layout or spelling of numbers.

Stored test sets hold digests of these values, so they are built from the files' own syntax alone. Nothing
here may depend on the engine's classes or on the version of Python.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Collection
from itertools import groupby
from typing import Any

from setterkit.loader.parse import NAME, ExprError, constant

_OF_INPUT = ("input", "values", "require", "check", "includes")
_VERBATIM = ("chars", "pattern", "args", "program")
_UNORDERED = ("require", "check", "includes", "graph", "not", "one_of")
_TOKEN = r"""'[^']*'|"[^"]*"|\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|\w+|\.\.|//|[<>=!]=|\S"""
_BETWEEN = ("..", "<", "<=", "==", "!=", ">=", ">", ",", "and", "or")
_C_TOKEN = rb"""(?s)//[^\n]*|/\*.*?\*/|("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|\w+|\+\+|--|\S)"""


def input_meaning(description: dict[str, Any], of_output: Collection[str]) -> Any:
    """The inputs that a description allows, in all and in each subtask. `of_output` names the answer's
    values, whose rules say nothing of inputs.
    """

    def section(written: dict[str, Any]) -> dict[str, Any]:
        kept = {key: _plain(value, key) for key, value in written.items() if key in _OF_INPUT}
        values = kept.get("values", {})
        kept["values"] = {name: rule for name, rule in values.items() if name not in of_output}
        conditions = written.get("require", [])
        conditions = [conditions] if isinstance(conditions, str) else conditions
        own = [text for text in conditions if not set(re.findall(NAME, text)) & set(of_output)]
        return kept | {"require": _plain(own, "require")}

    subtasks = description.get("subtasks", {})
    return section(description), {name: section(written) for name, written in subtasks.items()}


def plan_meaning(plan: dict[str, Any]) -> Any:
    cases = {
        name: {key: value for key, value in case.items() if key != "why"}
        for name, case in plan.get("cases", {}).items()
    }
    return _plain({"mix": {}} | plan | {"cases": cases})


def _plain(value: Any, key: str = "") -> Any:
    if key in _VERBATIM:
        return value
    if isinstance(value, str):
        return _expression(value)
    if isinstance(value, list):
        items = [_plain(item) for item in value]
        return items[0] if len(items) == 1 else sorted(items, key=ascii) if key in _UNORDERED else items
    if list(value) == ["range"] and key != "values":
        return _plain(value["range"])
    names = {name: re.findall(NAME, name) if key == "values" else [name] for name in value}
    return dict(sorted((one, _plain(value[name], name)) for name in value for one in names[name]))


def _expression(text: str) -> str:
    """Its tokens, with 1e5, 10^5 and 100000 all alike."""
    runs = (list(run) for _, run in groupby(re.findall(_TOKEN, text), _BETWEEN.__contains__))
    return " ".join(_number(" ".join(run)) or " ".join(_number(t) or t for t in run) for run in runs)


def _number(text: str) -> str | None:
    try:
        value = constant(text)
    except ExprError:
        return None
    return f"#{value.numerator:x}/{value.denominator:x}"


def source_meaning(name: str, source: bytes) -> Any:
    """Of a language whose comments we cannot tell, every byte counts."""
    if name.endswith(".py"):
        try:
            return _tree(ast.parse(source))
        except (SyntaxError, ValueError, RecursionError):
            pass
    elif name.endswith((".c", ".cpp", ".h", ".hh", ".hpp", ".java", ".rs")):
        return [token.hex() for token in re.findall(_C_TOKEN, source) if token]
    return source.replace(b"\r\n", b"\n").hex()


def _tree(node: Any) -> Any:
    """Newer Pythons add fields, which old syntax leaves empty, and put empty pieces into f-strings."""
    if isinstance(node, list):
        return [_tree(item) for item in node if not _is_docstring(item)]
    if isinstance(node, ast.JoinedStr):
        return [_tree(part) for part in node.values if getattr(part, "value", None) != ""]
    if isinstance(node, ast.AST):
        fields = (field for field in ast.iter_fields(node) if field[0] != "kind")
        return type(node).__name__, {key: _tree(value) for key, value in fields if value not in (None, [])}
    return hex(node) if type(node) is int else ascii(node)


def _is_docstring(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
