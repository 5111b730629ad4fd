"""Reads the two ends of a range as a *place* and a *size*, which the generator can then choose freely.

`l, r`, `l, r - 1`, `s, s + d - 1` and `x - r, x + r` all run from `place + left * size` to
`place + right * size + pad`. The size is a field, or a field less the place, or absent.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations

from setterkit.generate.analyse.algebra import Algebra
from setterkit.model.expr import Element, Expr, Part, Position, Ref
from setterkit.model.linear import build
from setterkit.model.rewrite import ZERO, number, op, rewrite


@dataclass(frozen=True)
class Ends:
    place: int
    other: int | None
    relative: bool  # the size is `other - place`
    left: int
    right: int
    pad: Expr

    @property
    def size(self) -> Expr:
        if self.other is None:
            return ZERO
        return op("-", Ref(self.other), Ref(self.place)) if self.relative else Ref(self.other)

    def room(self, bound: Callable[[Expr, int], Iterable[Expr]], pick: Callable[..., Expr]) -> list[Expr]:
        """The first and last point that ranges may cover, and the least and greatest `last - first`.

        `bound` gives what bounds an expression from below (1) or above (-1), and `pick` the tightest.
        """
        place = Ref(self.place)
        sizes = [pick(side, *bound(self.size, side)) for side in (1, -1)]
        first, last = (
            pick(
                side,
                *bound(op("+", place, op("*", self.size, reach)), side),
                *(op("+", edge, op("*", sizes[0], reach)) for edge in bound(place, side)),
            )
            for side, reach in ((1, self.left), (-1, self.right))
        )
        lengths = (op("+", op("*", size, self.right - self.left), self.pad) for size in sizes)
        return [first, op("+", last, self.pad), *lengths]


def as_one_row(expr: Expr, scope: int) -> Expr:
    """With the values that stand beside the scope's rows, as in `l[n]` and `r[n]`, taken for its own."""
    return rewrite(
        expr, lambda e: Ref(e.field) if isinstance(e, Element) and e.indices == (Position(scope),) else None
    )


def ends_of(algebra: Algebra, part: Part, within: int) -> Ends | None:
    forms = [algebra.linear(as_one_row(arg, part.scope)) for arg in part.args]
    terms = dict.fromkeys(term for form in forms for term in form if algebra.home(term) > within)
    scopes = algebra.format.scopes
    rows = [
        s.id
        for s in scopes
        if s.parent == scopes[part.scope].parent
        and algebra.counts.get(s.id) == algebra.counts.get(part.scope)
    ]
    fields = [t.field for t in terms if isinstance(t, Ref) and algebra.home(t) in rows]
    if not 0 < len(fields) == len(terms) < 3:
        return None
    first, last = (build({t: v for t, v in form.items() if t not in terms}) for form in forms)
    for place, other in permutations(fields) if len(fields) > 1 else [(fields[0], None)]:
        own, more = ([0 if f is None else form.get(Ref(f), 0) for form in forms] for f in (place, other))
        relative = own[0] != own[1]
        unit, also = (a + b * relative for a, b in zip(own, more, strict=True))
        if unit == also > 0 and not any(each % unit for each in more) and more[0] <= 0 <= more[1]:
            pad = algebra.tidy(op("*", op("-", last, first), number(1 / Fraction(unit))))
            whole = all(value.denominator == 1 for value in algebra.linear(pad).values())
            return Ends(
                place, other, relative, more[0] // unit, more[1] // unit, pad if whole else op("//", pad, 1)
            )
    return None
