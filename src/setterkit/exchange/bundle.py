"""One Python file that holds a frozen problem and the part of tk that it needs, for Python 3.9 or PyPy.

A judge so gives the verdicts of the very code that gave ours. The program is given as a value, built from
functions, `partial` and frozen dataclasses. What that value does not reach stays behind.
"""

from __future__ import annotations

import dataclasses
from fractions import Fraction
from functools import partial
from types import FunctionType
from typing import Any

from setterkit.exchange.linker import Key, link

_WIDTH = 110
# DMOJ does not list a module that it loads, and a dataclass looks its own up.
_LIST_MODULE = """
import sys

sys.modules[__name__] = type("Module", (), {})()
sys.modules[__name__].__dict__ = globals()
"""


def script(purpose: str, main: partial[int]) -> bytes:
    """A program that exits with what `main` returns for its arguments."""
    return _bundle(purpose, "main", main, '\nif __name__ == "__main__":\n    sys.exit(main(sys.argv[1:]))\n')


def plugin(purpose: str, name: str, make: partial[Any]) -> bytes:
    """A module for a judge to load, in which `name` is what `make` returns."""
    return _bundle(purpose, "make", make, f"{name} = make()\n", _LIST_MODULE)


def _bundle(purpose: str, name: str, value: object, tail: str, prelude: str = "") -> bytes:
    freezer = _Freezer()
    text = freezer.literal(value, "")
    imports = "".join(f"from {key[0]} import {key[1]} as {alias}\n" for alias, key in freezer.names.items())
    empty = (field for field, filled in freezer.filled.items() if not filled)
    head = f'#!/usr/bin/env python3\n"""{purpose}\n\n'
    head += 'Written by `tk export`, for Python 3.9 or later. The problem is at the end.\n"""\n\n'
    return head.encode() + link(
        f"import sys\n{imports}{name} = {text}\n{tail}", freezer.classes, empty, prelude
    )


class _Freezer:
    def __init__(self) -> None:
        self.names: dict[str, Key] = {}
        self.classes: set[Key] = set()  # those that are values, which a problem's own code may use at will
        self.filled: dict[str, bool] = {}  # for each name of a field

    def name(self, thing: Any) -> str:
        name, key = thing.__name__, (thing.__module__, thing.__qualname__)
        while self.names.setdefault(name, key) != key:
            name += "_"
        return str(name)

    def literal(self, value: Any, indent: str) -> str:
        """As `repr`, but with sets in order, so that the same problem gives the same text."""
        if isinstance(value, type):
            self.classes.add((value.__module__, value.__qualname__))
        if isinstance(value, type | FunctionType):
            return self.name(value)
        if isinstance(value, partial):
            return self.call(f"{self.name(partial)}(", (value.func, *value.args), value.keywords, ")", indent)
        if dataclasses.is_dataclass(value):
            fields = [
                (field, getattr(value, field.name)) for field in dataclasses.fields(value) if field.init
            ]
            self.filled |= {field.name: bool(item or self.filled.get(field.name)) for field, item in fields}
            given = {field.name: item for field, item in fields if item != field.default}
            return self.call(f"{self.name(type(value))}(", (), given, ")", indent)
        if isinstance(value, tuple):
            return self.call("(", value, {}, ",)" if len(value) == 1 else ")", indent)
        if isinstance(value, frozenset):
            items = sorted(value, key=lambda item: self.literal(item, ""))
            return self.call("frozenset([", items, {}, "])", indent)
        if isinstance(value, Fraction):
            return self.call(f"{self.name(Fraction)}(", value.as_integer_ratio(), {}, ")", indent)
        if isinstance(value, int) and abs(value) >> 200:
            return hex(value)  # Python limits the length of a decimal literal
        lines = value.splitlines(keepends=True) if isinstance(value, bytes) else []
        # Kattis's tools would take '{{' for the start of one of the package's constants.
        text = f"\n{indent}".join(map(repr, lines or [value])).replace("{{", "{\\x7b")
        return f"(\n{indent}{text}\n{indent})" if lines[1:] else text

    def call(self, start: str, items: Any, named: dict[str, Any], end: str, indent: str) -> str:
        inner = indent + "    "
        parts = [self.literal(item, inner) for item in items]
        parts += [f"{name}={self.literal(item, inner)}" for name, item in named.items()]
        line = ", ".join(parts)
        if "\n" not in line and len(inner + start + line) < _WIDTH:
            return start + line + end
        body = line if "\n" not in line and len(inner + line) < _WIDTH else f",\n{inner}".join(parts)
        return f"{start}\n{inner}{body},\n{indent}{end.lstrip(',')}"
