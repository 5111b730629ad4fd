"""Keeps an early value from leading to a dead end.

Fields are taken last to first. "This field has a value that meets its demands" is restated without the
field, and becomes a demand on an earlier one. Each restatement is implied by the rules, so no valid
input is lost, and a contradiction proves that there is none.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial, reduce
from itertools import product

from setterkit.base.automaton import match_counts
from setterkit.generate.analyse.demands import Limit, Shape, Total
from setterkit.generate.analyse.ranges import Ends, as_one_row
from setterkit.generate.analyse.solve import Solver
from setterkit.generate.records import Origin
from setterkit.model.expr import Aggregate, Const, Expr, Op, Part, Position, Ref, fields_in, walk
from setterkit.model.kind import Kind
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


def _edges(solver: Solver, field: int, side: int) -> list[Limit]:
    return [limit for limit in solver.demands[field].limits if limit.side == side and limit.edge is not None]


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


def _sum(within: int, scope: int, item: Expr) -> Expr:
    return item if within == scope else Aggregate("sum", within, (Part(scope, (item,)),))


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
                _origin_of(solver, field) if demands.checks else origin,
            )
        for value, off in demands.excluded if unless == ZERO else ():
            own = solver.format.fields[field].rule
            alike = isinstance(value, Ref) and _range(solver.format.fields[value.field].rule) == _range(own)
            declared = (low.edge, high.edge) == tuple(map(solver.algebra.tidy, _range(own)))
            apart = ZERO if alike and declared else op("!=", low.edge, value)
            solver.add(scope, any_of((off, op("<", low.edge, high.edge), apart)), _origin_of(solver, field))
    _by_checks(solver, field)
    for total in demands.totals:
        _by_total(solver, field, total)
    for shape in demands.shapes:
        _by_shape(solver, field, shape)
    for variety in demands.varieties:
        rows = _sum(variety.within, scope, ONE)
        if variety.side < 0:
            tests = [op("or", op("<", rows, 1), op(">=", variety.edge, 1)), op(">=", variety.edge, 0)]
        else:
            tests = [op(">=", room, variety.edge) for room in (rows, *_rooms(solver, field, variety.within))]
        solver.add(variety.within, op("or", variety.unless, all_of(tests)), _origin_of(solver, field))
    # The least total length of different strings has now bound their number; the strings themselves meet it.
    texts = (solver.demands[own] for own, other in solver.restated.stand_in.items() if other == field)
    met = [shape.origin for text in texts for shape in text.shapes if not shape.rule.textual]
    demands.totals = [total for total in demands.totals if total.origin not in met]
    demands.checks = [rule for rule in demands.checks if rule.origin not in met]


def _range(rule: Kind) -> tuple[Expr, ...]:
    return (rule.low, rule.high) if rule.whole else ()


def _origin_of(solver: Solver, field: int) -> Origin:
    checks = solver.demands[field].checks
    return checks[0].origin if checks else solver.restated.origin(field)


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
        limits = [limit for limit in _edges(solver, field, -total.side) if limit.unless == ZERO]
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
        rows = algebra.tidy(_sum(total.within, scope, ONE))
        lost = op("*", op("//", op("*", rows, op("-", rows, 1)), 2), op("abs", slope[0]))
    for best in bests:
        slack = op("+", _sum(total.within, scope, best), total.rest)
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
        amounts += [op("neg", _sum(inner, scope, best)) for best in bests]
        need = reduce(partial(op, "max"), map(algebra.tidy, amounts))
        enough = op(">=", total.rest, _sum(total.within, inner, need))
        solver.add(total.within, op("or", total.unless, enough), total.origin)


def _rooms(solver: Solver, field: int, within: int, ordinal: bool = True) -> list[Expr]:
    """Upper bounds on how many different values the field can take under a row of `within`.

    Unless only their order matters, the gaps among them count too.
    """
    demands, rule = solver.demands[field], solver.format.fields[field].rule
    rooms: list[Expr] = [Const(len(rule.choices))] if ordinal and rule.choices else []
    lows, highs = (
        [
            widest(solver, e.edge, side, within)
            for e in _edges(solver, field, side)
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


def _by_capacity(solver: Solver, shape: Shape, rows: Expr, sizes: Sequence[Expr]) -> None:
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
        _by_capacity(solver, shape, rows, [op("+", op("-", last, first), 1), op("+", least, 1)])


def _by_shape(solver: Solver, field: int, shape: Shape) -> None:
    fields, origin, rule = solver.format.fields, shape.origin, shape.rule
    rows: Expr = ZERO
    for part in shape.parts:
        rows = op("+", rows, _sum(shape.within, fields[part[0]].scope, ONE))
    if any(own not in solver.restated.kinds for part in shape.parts for own in part):
        return
    if shape.ends:
        return _by_ranges(solver, shape, shape.ends, rows)
    if shape.down:
        return
    if len(shape.parts) > 1:
        # What narrows one part says nothing of the others, so only a range that they all declare counts.
        (first, last), *others = dict.fromkeys(_range(fields[own].rule) for own, *_ in shape.parts)
        least, most = widest(solver, first, 1, shape.within), widest(solver, last, -1, shape.within)
        if rule.apart and least and most and not others and len(shape.parts[0]) == 1:
            enough = op("<=", rows, op("+", op("-", most, least), 1))
            solver.add(shape.within, op("or", op("<", rows, 1), enough), origin)
        return
    members = sorted(shape.parts[0], key=lambda own: solver.times[Ref(own)])
    side, gap = pair_gap(solver, *members) if len(members) == 2 else (0, 0)
    rooms = (_rooms(solver, own, shape.within, rule.ordinal) for own in shape.parts[0])
    for sizes in list(product(*rooms))[:8]:
        _by_capacity(solver, shape, rows, sizes)
    if rule.apart and (side or gap):
        lows, highs = (
            [widest(solver, _range(fields[own].rule)[k], 1 - 2 * k, shape.within) for own in members]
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


def eliminate_text(solver: Solver, field: int) -> None:
    own, demands = solver.format.fields[field], solver.demands[field]
    rule, length = own.rule, Ref(solver.restated.stand_in[field])
    chars, origin = rule.chars, _origin_of(solver, field)
    for tally in demands.tallies:
        best = max(dict(tally.weights).get(char, 0) for char in chars)
        most = op("+", _sum(tally.within, own.scope, op("*", length, best)), tally.rest)
        solver.add(tally.within, op("or", tally.unless, op(">=", most, 0)), tally.origin)
    for within in dict.fromkeys(tally.within for tally in demands.tallies):
        # Characters that must each be present need a place each.
        needs = {
            t.weights[0]: t
            for t in demands.tallies
            if t.within == within and t.unless == ZERO and len(t.weights) == 1
        }
        room = _sum(within, own.scope, length)
        for (_, weight), tally in needs.items():
            room = op("+", room, tally.rest) if weight == 1 else room
        solver.add(within, op(">=", room, 0), origin)
    for variety in demands.varieties:
        enough = op(">=", op("min", length, len(chars)), variety.edge)
        test = enough if variety.side > 0 else op(">=", variety.edge, op("min", length, 1))
        solver.add(own.scope, op("or", variety.unless, test), origin)
    if demands.order and demands.order.apart:
        solver.add(own.scope, op("<=", length, len(chars)), origin)
    for shape in demands.shapes:
        if shape.parts == ((field,),) and shape.rule.textual:  # its items are characters
            _by_capacity(solver, shape, _sum(shape.within, own.scope, length), [Const(len(chars))])
        copies = ONE if shape.rule.apart else shape.most if shape.rule.counts_copies else None
        if shape.parts == ((field,),) and copies and not rule.signed:
            _by_few_strings(solver, field, shape, copies)
    for check in demands.checks if rule.numeral and not rule.signed else ():
        _by_digits(solver, check.scope, check.test, check.origin)


def string_counts(rule: Kind, longest: int) -> list[int]:
    """How many strings of each length, from 0, the rule's characters can make."""
    if rule.automaton:
        return list(match_counts(rule.automaton, longest))
    letters = len(rule.chars)
    first, last = letters - (rule.numeral and "0" in rule.chars), letters
    if rule.trimmed and " " in rule.chars:
        first = last = letters - 1
    return [1, last, *(first * letters**inner * last for inner in range(longest - 1))][: longest + 1]


def _by_few_strings(solver: Solver, field: int, shape: Shape, copies: Expr) -> None:
    """Short strings are few, so many different ones need long ones among them, and a great total length."""
    own, within, length = solver.format.fields[field], shape.within, Ref(solver.restated.stand_in[field])
    rows, (shortest, top) = _sum(within, own.scope, ONE), solver.algebra.span(length)
    longest, most = widest(solver, length, -1, within), solver.algebra.span(solver.algebra.tidy(rows))[1]
    fixed = own.rule.low == own.rule.high and solver.algebra.home(own.rule.high) <= within
    if longest is None or top is None or shortest is None:
        return
    if len(own.rule.chars) == 1:
        room = ONE if fixed else op("+", longest, int(shortest == 0))
        return solver.add(within, op("<=", rows, op("*", room, copies)), shape.origin)
    so_far = saved = 0
    for size, count in list(enumerate(string_counts(own.rule, min(int(top), 64))))[int(shortest) :]:
        so_far = count + so_far * (not fixed)
        if so_far >= (most or 10**9):
            break
        longer = op("!=" if fixed and own.rule.automaton else ">", longest, size)
        solver.add(within, op("or", op("<=", rows, op("*", so_far, copies)), longer), shape.origin)
        saved += so_far
        if not fixed:
            least = op("-", op("*", rows, size + 1), op("*", saved, copies))
            solver.add(within, op(">=", _sum(within, own.scope, length), least), shape.origin)
    return None


def _by_digits(solver: Solver, scope: int, test: Expr, origin: Origin) -> None:
    """Of two long integers with no sign, the smaller has no more digits."""
    form = solver.algebra.linear(test.args[0]) if isinstance(test, Op) and test.name == ">=" else {}
    for term, value in form.items():
        if (
            isinstance(term, Op)
            and term.name == "compare_digits"
            and form.keys() <= {term, ONE}
            and form.get(ONE, 0) <= 0
        ):
            signed = any(solver.format.fields[f].rule.signed for f in fields_in(term))
            if not signed and not any(isinstance(arg, Const) and "-" in str(arg.value) for arg in term.args):
                sizes = (solver.restated.restate(op("digit_count", arg)) for arg in term.args)
                solver.add(scope, op(">=" if value > 0 else "<=", *sizes), origin)
