"""What the demands so far say of a field's values: how far they reach, and how many there are."""

from __future__ import annotations

from itertools import product

from setterkit.generate.analyse.demands import Limit
from setterkit.generate.analyse.solve import Solver
from setterkit.generate.records import Origin
from setterkit.model.expr import Aggregate, Const, Expr, Part, Position, Ref, walk
from setterkit.model.kind import Kind
from setterkit.model.linear import degree
from setterkit.model.rewrite import ONE, ZERO, all_of, number, op, substitute


def widest(solver: Solver, expr: Expr, side: int, within: int) -> Expr | None:
    """A bound on the expression, from below (side 1) or above (-1), that is the same under one row of
    `within`.
    """
    algebra = solver.algebra
    for _ in range(20):
        inner = [n for n in walk(expr) if isinstance(n, Ref | Position) and algebra.home(n) > within]
        if algebra.home(expr) <= within or not inner:
            break
        last = max(inner, key=solver.time)
        if isinstance(last, Position):
            ends = ZERO, op("-", solver.restated.counts[last.scope], 1)
            slope = algebra.linear(expr).get(last, 0)
            moved = algebra.tidy(substitute(expr, {last: ends[slope * side < 0]}))
            if last in walk(algebra.tidy(op("-", expr, op("*", last, number(slope))))):
                break
            expr = moved
        elif last.field in solver.restated.kinds and (way := algebra.direction(expr, last.field)):
            rule = solver.format.fields[last.field].rule
            if degree(expr, last) > 1 and algebra.sign(rule.low) != 1:
                break
            expr = algebra.tidy(substitute(expr, {last: rule.low if way == side else rule.high}))
        else:
            break
    if algebra.home(expr) <= within:
        return expr
    known = algebra.span(expr)[side < 0]
    return None if known is None else number(known)


def edges_of(solver: Solver, field: int, side: int) -> list[Limit]:
    return [limit for limit in solver.demands[field].limits if limit.side == side and limit.edge is not None]


def total_of(within: int, scope: int, item: Expr) -> Expr:
    return item if within == scope else Aggregate("sum", within, (Part(scope, (item,)),))


def range_of(rule: Kind) -> tuple[Expr, ...]:
    return (rule.low, rule.high) if rule.whole else ()


def origin_of(solver: Solver, field: int) -> Origin:
    checks = solver.demands[field].checks
    return checks[0].origin if checks else solver.restated.origin(field)


def rooms_of(solver: Solver, field: int, within: int, ordinal: bool = True) -> list[Expr]:
    """Upper bounds on how many different values the field can take under a row of `within`.

    Unless only their order matters, the gaps among them count too.
    """
    demands, rule = solver.demands[field], solver.format.fields[field].rule
    rooms: list[Expr] = [Const(len(rule.choices))] if ordinal and rule.choices else []
    lows, highs = (
        [
            widest(solver, e.edge, side, within)
            for e in edges_of(solver, field, side)
            if e.edge and e.unless == ZERO
        ]
        for side in (1, -1)
    )
    for low, high in product(filter(None, lows), filter(None, highs)):
        room = op("-", high, low)
        if demands.step is not None and solver.algebra.home(demands.step) <= within:
            room = op("//", room, demands.step)
        holes = [
            v
            for v, unless in demands.excluded
            if ordinal and unless == ZERO and isinstance(v, Const) and not demands.step
        ]
        inside = sum(all_of((op("<=", low, v), op("<=", v, high))) == ONE for v in dict.fromkeys(holes))
        rooms.append(solver.algebra.tidy(op("+", room, 1 - inside)))
    return rooms


def pair_gap(solver: Solver, first: int, second: int) -> tuple[int, int]:
    """How two fields of a row stand: (1, g) if `second >= first + g`, (-1, g) if `second <= first - g`,
    (0, 1) if they only differ, and (0, 0) otherwise.
    """
    demands = solver.demands[second]
    differ = int((Ref(first), ZERO) in demands.excluded)
    for limit in demands.limits:
        gap = limit.edge and solver.algebra.tidy(op("*", op("-", limit.edge, Ref(first)), limit.side))
        if limit.unless == ZERO and gap in (ZERO, ONE):
            return limit.side, max(differ, int(gap == ONE))
    return 0, differ
