"""A rule on many values needs room for them: enough different values for its rows, or enough rows."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce
from itertools import product

from setterkit.generate.analyse.demands import Shape
from setterkit.generate.analyse.lookahead.bounds import pair_gap, range_of, rooms_of, total_of, widest
from setterkit.generate.analyse.ranges import Ends, as_one_row
from setterkit.generate.analyse.solve import Solver
from setterkit.model.expr import Expr, Ref
from setterkit.model.rewrite import ONE, ZERO, op


def by_capacity(solver: Solver, shape: Shape, rows: Expr, sizes: Sequence[Expr]) -> None:
    rule = shape.rule.told(shape.given)
    for test in rule.capacity(rows, sizes, lambda expr: solver.algebra.span(solver.algebra.tidy(expr))):
        solver.add(shape.within, op("or", op("<", rows, 1), test), shape.origin)
    for test in rule.extent(rows, sizes, shape.least, shape.most):
        solver.add(shape.within, test, shape.origin)


def _by_ranges(solver: Solver, shape: Shape, ends: Ends, rows: Expr) -> None:
    algebra, within = solver.algebra, shape.within
    slacks = [
        as_one_row(each.slack, solver.format.fields[own].scope)
        for own in shape.parts[0]
        for each in solver.demands[own].limits
        if each.unless == ZERO
    ]

    def bounds(expr: Expr, side: int) -> list[Expr]:
        stated = (algebra.tidy(op("-", expr, op("*", slack, side))) for slack in slacks)
        declared = widest(solver, algebra.tidy(expr), side, within)
        return [*(edge for edge in stated if algebra.home(edge) <= within), *filter(None, [declared])]

    def tightest(side: int, *edges: Expr) -> Expr:
        return reduce(partial(_outer, solver, "max" if side > 0 else "min"), map(algebra.tidy, edges))

    if all(bounds(expr, side) for expr in (Ref(ends.place), ends.size) for side in (1, -1)):
        first, last, least, _ = solver.rooms[shape] = ends.room(bounds, tightest)
        by_capacity(solver, shape, rows, [op("+", op("-", last, first), 1), op("+", least, 1)])


def by_shape(solver: Solver, field: int, shape: Shape) -> None:
    fields, origin, rule = solver.format.fields, shape.origin, shape.rule
    rows: Expr = ZERO
    for part in shape.parts:
        rows = op("+", rows, total_of(shape.within, fields[part[0]].scope, ONE))
    if any(own not in solver.restated.kinds for part in shape.parts for own in part):
        return
    if shape.ends:
        return _by_ranges(solver, shape, shape.ends, rows)
    if shape.down:
        return
    if len(shape.parts) > 1:
        # What narrows one part says nothing of the others, so only a range that they all declare counts.
        (first, last), *others = dict.fromkeys(range_of(fields[own].rule) for own, *_ in shape.parts)
        least, most = widest(solver, first, 1, shape.within), widest(solver, last, -1, shape.within)
        if rule.apart and least and most and not others and len(shape.parts[0]) == 1:
            enough = op("<=", rows, op("+", op("-", most, least), 1))
            solver.add(shape.within, op("or", op("<", rows, 1), enough), origin)
        return
    members = sorted(shape.parts[0], key=lambda own: solver.times[Ref(own)])
    side, gap = pair_gap(solver, *members) if len(members) == 2 else (0, 0)
    rooms = (rooms_of(solver, own, shape.within, rule.ordinal) for own in shape.parts[0])
    for sizes in list(product(*rooms))[:8]:
        by_capacity(solver, shape, rows, sizes)
    if rule.apart and (side or gap):
        lows, highs = (
            [widest(solver, range_of(fields[own].rule)[k], 1 - 2 * k, shape.within) for own in members]
            for k in (0, 1)
        )
        if all(lows) and all(highs):
            low, high = (
                _outer(solver, name, *filter(None, ends)) for name, ends in (("min", lows), ("max", highs))
            )
            size = solver.algebra.tidy(op("+", op("-", high, low), 1))
            pairs = op("*", size, op("+", size, 1 - 2 * gap))
            solver.add(
                shape.within,
                op("or", op("<", rows, 1), op("<=", op("*", rows, 1 + abs(side)), pairs)),
                origin,
            )


def _outer(solver: Solver, name: str, *ends: Expr) -> Expr:
    sign = solver.algebra.sign(solver.algebra.tidy(op("-", *ends)))
    return op(name, *ends) if sign is None else ends[(sign > 0) == (name == "min")]
