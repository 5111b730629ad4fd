"""What the rules ask of one field, in terms of values that are drawn before it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from setterkit.generate.analyse.ranges import Ends
from setterkit.generate.analyse.restate import Rule
from setterkit.generate.records import Origin
from setterkit.model.constraint import ColumnRule
from setterkit.model.expr import Aggregate, Expr, fields_in
from setterkit.model.rewrite import ZERO


@dataclass(frozen=True)
class Limit:
    """`slack >= 0` in each row where `unless` is false. It bounds the field from below (side 1) or
    above (-1).

    `edge` is the bound itself, which may be a fraction; None if only a search can find it.
    """

    slack: Expr
    side: int
    edge: Expr | None
    unless: Expr
    origin: Origin
    guess: Expr | None = None  # where the search for the edge should start


@dataclass(frozen=True)
class Total:
    """`sum(item) + rest >= 0` under each row of `within` where `unless` is false.

    `side` says which way the field helps, if it always helps one way. `edge` bounds the field's own sum,
    where `item` is linear in it.
    """

    within: int
    item: Expr
    rest: Expr
    side: int | None
    edge: Expr | None
    unless: Expr
    origin: Origin


@dataclass(frozen=True)
class Tally:
    """`sum of the characters' weights + rest >= 0` under each row of `within` where `unless` is false."""

    within: int
    weights: tuple[tuple[str, int], ...]
    rest: Expr
    unless: Expr
    origin: Origin


@dataclass(frozen=True)
class Variety:
    """The number of different values, or of characters, is at least (side 1) or at most (-1) `edge`."""

    within: int
    side: int
    edge: Expr
    unless: Expr


@dataclass(frozen=True)
class Shape:
    """A rule on the items under each row of `within`.

    Each part lists the fields of one item. A measure is to lie in `least..most`.
    """

    rule: ColumnRule
    within: int
    parts: tuple[tuple[int, ...], ...]
    origin: Origin = field(compare=False)
    given: tuple[Expr, ...] = ()
    least: Expr | None = None
    most: Expr | None = None
    ends: Ends | None = None  # of a rule on ranges
    down: bool = False  # it is said of each column of a matrix


@dataclass(frozen=True)
class Pin:
    """A string's character at `position` is, or is not, `char`."""

    position: Expr
    char: str
    equal: bool
    unless: Expr


@dataclass
class Demands:
    limits: list[Limit] = field(default_factory=list)
    excluded: list[tuple[Expr, Expr]] = field(default_factory=list)  # value, unless
    step: Expr | None = None  # the field is `offset` plus a multiple of this
    offset: Expr = ZERO
    prime: bool = False
    bits: dict[Expr, Expr] = field(default_factory=dict)  # a comparison of bits -> how far a row is from it
    totals: list[Total] = field(default_factory=list)
    residues: dict[int, tuple[Expr, Expr]] = field(default_factory=dict)  # within -> a sum's modulus and rest
    varieties: list[Variety] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)
    tallies: list[Tally] = field(default_factory=list)
    source: Aggregate | None = None  # an earlier column that holds each of its values
    lenders: list[Aggregate] = field(default_factory=list)  # such columns, if some rule asks about them
    pins: list[Pin] = field(default_factory=list)
    order: ColumnRule | None = None  # of a string's characters
    checks: list[Rule] = field(default_factory=list)  # rows that fail one of these are drawn again
    hints: list[Expr] = field(default_factory=list)  # values near which a check is likely to turn
    divides: bool = False  # a check may want a divisor of a hint
    remembering: list[Rule] = field(default_factory=list)  # checks that use a counter, row by row

    @property
    def direction(self) -> int:
        """Of the first rule that sorts the field; 0 if none does."""
        return next((shape.rule.direction for shape in self.shapes if shape.rule.direction), 0)

    def uses(self) -> set[int]:
        exprs = [e for limit in self.limits for e in (limit.slack, limit.unless)]
        exprs += [rule.test for rule in (*self.checks, *self.remembering)]
        exprs += [e for total in self.totals for e in (total.item, total.rest, total.unless)]
        return {own for expr in (*exprs, self.step or ZERO, self.offset) for own in fields_in(expr)}

    def without(self, moving: set[int]) -> Demands:
        """The demands that use none of these fields."""

        def known(*exprs: Expr) -> bool:
            return not any(fields_in(expr) & moving for expr in exprs)

        return replace(
            self,
            limits=[limit for limit in self.limits if known(limit.slack, limit.unless)],
            excluded=[pair for pair in self.excluded if known(*pair)],
            totals=[total for total in self.totals if known(total.item, total.rest, total.unless)],
            pins=[pin for pin in self.pins if known(pin.position, pin.unless)],
            tallies=[tally for tally in self.tallies if known(tally.rest, tally.unless)],
            varieties=[variety for variety in self.varieties if known(variety.edge, variety.unless)],
            shapes=[s for s in self.shapes if known(*s.given, s.least or ZERO, s.most or ZERO)],
            checks=[rule for rule in self.checks if known(rule.test)],
            hints=[hint for hint in self.hints if known(hint)],
            step=self.step if known(self.step or ZERO, self.offset) else None,
            source=self.source if known(self.source or ZERO) else None,
            lenders=[source for source in self.lenders if known(source)],
            remembering=[],
        )
