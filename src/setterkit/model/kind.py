"""What a kind of value offers. The kinds themselves are in `kinds/`.

A kind describes its values in a few shared terms. They are numbers, which are whole counts of a unit
between bounds; or strings, which are characters of an alphabet with a length between bounds. Checking,
drawing, editing, shrinking and measuring are written once, for those terms. The kind adds what only it
knows: its keys in a description, how a value is written, and the words for it and for its faults.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal

from setterkit.base.automaton import Automaton
from setterkit.model.expr import Const, Expr, Op

# Stands for an open bound, which only a counter or a value of `output:` has. No statement has it as a limit.
UNBOUNDED = 3**2100
OPEN = Const(-UNBOUNDED), Const(UNBOUNDED)

Sort = Literal["integer", "decimal", "condition", "text", "long integer"]  # the types of expressions
Keys = dict[str, Any]  # an entry of `values:`
Say = Callable[[Expr, Expr], str]  # writes a range out; equal ends give the one value


@dataclass(frozen=True)
class Flaw:
    code: str
    at: int  # characters into the token
    message: str
    fix: str | None = None


@dataclass(frozen=True)
class Kind:
    """An instance is one field's rule. A term that does not apply keeps its default, which asks nothing."""

    low: Expr = OPEN[0]  # of its `measure`
    high: Expr = OPEN[1]
    # Of a number.
    multiple_of: Expr | None = None
    excluded: tuple[Expr, ...] = ()
    choices: tuple[int, ...] = ()  # sorted
    min_places: int = 0  # after the point
    max_places: int = 0
    # Of a string.
    chars: str = ""  # each allowed character once, in the order written
    words: tuple[str, ...] = ()
    automaton: Automaton | None = None
    signed: bool = False  # may start with a minus, which is no part of its length
    spaced: bool = False  # may hold spaces, so it takes the rest of its line
    trimmed: bool = False  # never starts or ends with a space

    sort: ClassVar[Sort]  # an `int`, a `Decimal`, or a `str` for the other two
    noun: ClassVar[str]  # "an integer"
    keys: ClassVar[tuple[str, ...]]  # that its entry may have
    # True promises that a value is written as its sort usually is, and that `misfit` tests only the
    # terms. Whole columns are then read and written at once; else the kind is asked for each value.
    usual: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        cls.usual = vars(cls).get("usual", False)  # an inherited promise would let the fast path skip a test

    @property
    def numeric(self) -> bool:
        return self.sort in ("integer", "decimal")

    @property
    def whole(self) -> bool:
        return self.sort == "integer"

    @property
    def plain_integer(self) -> bool:
        return self.whole and self.usual

    @property
    def fractional(self) -> bool:
        return self.sort == "decimal"

    @property
    def textual(self) -> bool:
        return self.sort == "text"

    @property
    def numeral(self) -> bool:
        """A string of digits that stands for a number, and so has no leading zero."""
        return self.sort == "long integer"

    @property
    def unit(self) -> int:
        """How many of a number's smallest steps make 1."""
        return int(10**self.max_places)

    @cached_property
    def alphabet(self) -> frozenset[str]:
        return frozenset(self.chars)

    def measure(self, value: Expr) -> Expr:
        """What `low` and `high` bound: a number itself, or a string's length."""
        return value if self.numeric else Op("digit_count" if self.numeral else "len", (value,))

    @classmethod
    def widest(cls, entry: Keys) -> Kind | None:
        """The rule that the entry narrows, if the entry is of this kind."""
        raise NotImplementedError

    def restated(self, entry: Keys) -> Keys:
        """The entry in the keys that `loader.rules` turns into terms. May raise `ValueError`."""
        return entry

    def describe(self, say: Say) -> str:
        raise NotImplementedError

    def read(self, text: str) -> Any:
        """The value of a token that is written correctly; else None."""
        raise NotImplementedError

    def write(self, value: Any) -> str:
        return str(value)

    def convert(self, value: Any) -> Any:
        """A value from what a generator in Python gave. May raise `TypeError` or `ValueError`."""
        raise NotImplementedError

    def diagnose(self, text: str) -> tuple[list[Flaw], str | None]:
        """What is wrong with a token that `read` refused, and its one reading, if it has just one."""
        raise NotImplementedError

    def misfit(self, value: Any) -> Flaw | None:
        """What a value breaks of the rule, other than the terms that are expressions."""
        return None

    def admits(self, value: Any) -> bool:
        """The same for a value that a wider rule has read, as a subtask must ask."""
        return self.misfit(value) is None
