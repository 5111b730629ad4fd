"""How a problem's outputs are compared: `checkers/NAME.yaml`, frozen."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

MODES = ("exact", "lines", "tokens", "floats", "unordered", "custom")
ALLOW = ("crlf", "bom", "trailing-spaces", "missing-final-newline", "trailing-blank-lines", "scientific")


@dataclass(frozen=True)
class Program:
    """A checker or an interactor. With the protocol `python` it is a function in `file`."""

    file: str  # from checkers/
    protocol: str
    args: tuple[str, ...] = ()
    full_score: Fraction | None = None  # what its partial scores are out of


@dataclass(frozen=True)
class Rules:
    mode: str = "exact"
    ignore_case: bool = False
    allow: frozenset[str] = frozenset()
    absolute: Fraction | None = None  # a number passes within either tolerance
    relative: Fraction | None = None
    unit: str = "lines"  # what `unordered` lets change places: lines or tokens
    program: Program | None = None
    interactor: Program | None = None
