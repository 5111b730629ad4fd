"""An integer has a value if each lower bound is within each upper one, and its other demands leave room."""

from __future__ import annotations

from dataclasses import replace
from functools import partial, reduce
from itertools import product

from setterkit.generate.analyse.demands import Limit, Total
from setterkit.generate.analyse.lookahead.bounds import edges_of, origin_of, range_of, rooms_of, total_of
from setterkit.generate.analyse.lookahead.shapes import by_shape
from setterkit.generate.analyse.solve import Solver
from setterkit.generate.records import Origin
from setterkit.model.expr import Aggregate, Const, Expr, Op, Ref, fields_in, walk
from setterkit.model.linear import degree
from setterkit.model.rewrite import ONE, ZERO, all_of, any_of, number, op, substitute

_FEW = 32  # values; for a field with no more, each is tried in turn


def declare(solver: Solver, field: int) -> None:
    """Makes demands of the field's own rule."""
    rule, origin = solver.format.fields[field].rule, solver.restated.origin(field)
    scope, demands = solver.format.fields[field].scope, solver.demands[field]
    for side, name, bounds in ((1, "max", [rule.low]), (-1, "min", [rule.high])):
        for bound in bounds:
            if isinstance(bound, Op) and bound.name == name:
                bounds.extend(bound.args)
            else:
                solver.limit(
                    field, solver.algebra.tidy(op("*", op("-", Ref(field), bound), side)), ZERO, origin
                )
    demands.step = rule.multiple_of
    for value in rule.excluded:
        solver.add(scope, op("!=", Ref(field), value), origin)


def _at_edge(solver: Solver, expr: Expr, field: int, limit: Limit) -> Expr:
    """The expression with the field at a bound.

    A curve is known to be monotone only within the field's range.
    """
    edge, known = limit.edge, solver.algebra.spans.field(field)[limit.side < 0]
    assert edge is not None
    if degree(expr, Ref(field)) > 1:
        edge = op("//", edge, 1) if limit.side < 0 else op("neg", op("//", op("neg", edge), 1))
        reach = solver.algebra.span(edge)[limit.side < 0]
        if known is not None and (reach is None or (reach - known) * limit.side < 0):
            edge = op("max" if limit.side > 0 else "min", edge, number(known))
        elif isinstance(limit.edge, Ref):
            edge = limit.edge
    return substitute(expr, {Ref(field): edge})


def _blamed(solver: Solver, field: int, first: Origin, second: Origin) -> Origin:
    return second if first == solver.restated.origin(field) else first


def eliminate_integer(solver: Solver, field: int) -> None:
    demands, scope = solver.demands[field], solver.format.fields[field].scope
    lows, highs = ([limit for limit in demands.limits if limit.side == side] for side in (1, -1))
    for low, high in product(lows, highs):
        known, other = (low, high) if low.edge is not None else (high, low)
        if known.edge is None:
            continue
        unless, origin = any_of((low.unless, high.unless)), _blamed(solver, field, low.origin, high.origin)
        solver.add(scope, op("or", unless, op(">=", _at_edge(solver, other.slack, field, known), 0)), origin)
        if low.edge is None or high.edge is None:
            continue
        if demands.step is not None:
            first = op("+", low.edge, op("%", op("-", demands.offset, low.edge), demands.step))
            solver.add(
                scope,
                op("or", unless, op("<=", first, high.edge)),
                origin_of(solver, field) if demands.checks else origin,
            )
        for value, off in demands.excluded if unless == ZERO else ():
            own = solver.format.fields[field].rule
            alike = isinstance(value, Ref) and range_of(solver.format.fields[value.field].rule) == range_of(
                own
            )
            declared = (low.edge, high.edge) == tuple(map(solver.algebra.tidy, range_of(own)))
            apart = ZERO if alike and declared else op("!=", low.edge, value)
            solver.add(scope, any_of((off, op("<", low.edge, high.edge), apart)), origin_of(solver, field))
    _by_checks(solver, field)
    for total in demands.totals:
        _by_total(solver, field, total)
    for shape in demands.shapes:
        by_shape(solver, field, shape)
    for variety in demands.varieties:
        rows = total_of(variety.within, scope, ONE)
        if variety.side < 0:
            tests = [op("or", op("<", rows, 1), op(">=", variety.edge, 1)), op(">=", variety.edge, 0)]
        else:
            tests = [
                op(">=", room, variety.edge) for room in (rows, *rooms_of(solver, field, variety.within))
            ]
        solver.add(variety.within, op("or", variety.unless, all_of(tests)), origin_of(solver, field))
    # The least total length of different strings has now bound their number; the strings themselves meet it.
    texts = (solver.demands[own] for own, other in solver.restated.stand_in.items() if other == field)
    met = [shape.origin for text in texts for shape in text.shapes if not shape.rule.textual]
    demands.totals = [total for total in demands.totals if total.origin not in met]
    demands.checks = [rule for rule in demands.checks if rule.origin not in met]


def _by_checks(solver: Solver, field: int) -> None:
    algebra, demands, scope = solver.algebra, solver.demands[field], solver.format.fields[field].scope
    rules = [
        rule
        for rule in (*demands.checks, *demands.remembering)
        if rule.scope == scope
        and all(n == Ref(field) for n in walk(rule.test) if getattr(n, "field", -1) == field)
        if not any(isinstance(n, Aggregate) and field in fields_in(n) for n in walk(rule.test))
    ]
    low, high = algebra.spans.field(field)
    curves = [limit for limit in demands.limits if limit.edge is None]
    causes = [rule.origin for rule in rules] + [
        limit.origin for limit in curves if len({c.side for c in curves}) > 1
    ]
    if causes and low is not None and high is not None and high - low < (_FEW if curves else _FEW // 3):
        tests = [r.test for r in rules] + [
            op("or", each.unless, op(">=", each.slack, 0)) for each in demands.limits
        ]
        cases = (substitute(all_of(tests), {Ref(field): Const(v)}) for v in range(int(low), int(high) + 1))
        return solver.add(scope, any_of(cases), causes[0])
    for rule in rules:
        if isinstance(rule.test, Op) and rule.test.name == ">=":
            best: Expr = ZERO
            for term, value in algebra.linear(rule.test.args[0]).items():
                most = algebra.span(term)[value > 0] if field in fields_in(term) else None
                best = op("+", best, op("*", term if most is None else number(most), number(value)))
            if field not in fields_in(best):
                solver.add(scope, op(">=", best, 0), rule.origin)
    return None


def _by_total(solver: Solver, field: int, total: Total) -> None:
    demands, scope, algebra = solver.demands[field], solver.format.fields[field].scope, solver.algebra
    if total.side:
        limits = [limit for limit in edges_of(solver, field, -total.side) if limit.unless == ZERO]
        bests = [_at_edge(solver, total.item, field, limit) for limit in limits]
        sided = [limit.edge for limit in limits if limit.edge is not None]
        if len(sided) == 2:  # such as 1 and N-1: in each row, the tighter one
            both = replace(limits[0], edge=op("min" if total.side > 0 else "max", *sided))
            bests.append(_at_edge(solver, total.item, field, both))
    else:
        most = algebra.span(total.item)[1]
        bests = [] if most is None else [number(most)]
    slope, lost = algebra.split(total.item, field), ZERO
    unique = any(
        s.parts == ((field,),) and s.within == total.within and s.rule.apart and not s.down
        for s in demands.shapes
    )
    if unique and total.side and slope and isinstance(slope[0], Const):
        rows = algebra.tidy(total_of(total.within, scope, ONE))
        lost = op("*", op("//", op("*", rows, op("-", rows, 1)), 2), op("abs", slope[0]))
    for best in bests:
        slack = op("+", total_of(total.within, scope, best), total.rest)
        steady = algebra.home(best) <= total.within
        solver.add(total.within, op("or", total.unless, op(">=", slack, lost if steady else 0)), total.origin)
    needs: dict[int, list[Expr]] = {}
    for other in demands.totals:
        opposed = algebra.tidy(op("+", total.item, other.item)) == ZERO
        if opposed and other.within == total.within:
            slack = op(">=", op("+", total.rest, other.rest), 0)
            solver.add(total.within, any_of((total.unless, other.unless, slack)), total.origin)
        elif opposed and other.within > total.within and other.unless == ZERO:
            needs.setdefault(other.within, []).append(op("neg", other.rest))
    for inner, amounts in needs.items():  # each case has needs of its own, and they share the limit
        amounts += [op("neg", total_of(inner, scope, best)) for best in bests]
        need = reduce(partial(op, "max"), map(algebra.tidy, amounts))
        enough = op(">=", total.rest, total_of(total.within, inner, need))
        solver.add(total.within, op("or", total.unless, enough), total.origin)
