"""What a string's demands ask of its length, and of the number of strings."""

from __future__ import annotations

from setterkit.base.automaton import match_counts
from setterkit.generate.analyse.demands import Shape
from setterkit.generate.analyse.lookahead.bounds import origin_of, total_of, widest
from setterkit.generate.analyse.lookahead.shapes import by_capacity
from setterkit.generate.analyse.solve import Solver
from setterkit.generate.records import Origin
from setterkit.model.expr import Const, Expr, Op, Ref, fields_in
from setterkit.model.rewrite import ONE, ZERO, op


def eliminate_text(solver: Solver, field: int) -> None:
    own, demands = solver.format.fields[field], solver.demands[field]
    rule, length = own.rule, Ref(solver.restated.stand_in[field])
    chars, origin = rule.chars, origin_of(solver, field)
    for tally in demands.tallies:
        best = max(dict(tally.weights).get(char, 0) for char in chars)
        most = op("+", total_of(tally.within, own.scope, op("*", length, best)), tally.rest)
        solver.add(tally.within, op("or", tally.unless, op(">=", most, 0)), tally.origin)
    for within in dict.fromkeys(tally.within for tally in demands.tallies):
        # Characters that must each be present need a place each.
        needs = {
            t.weights[0]: t
            for t in demands.tallies
            if t.within == within and t.unless == ZERO and len(t.weights) == 1
        }
        room = total_of(within, own.scope, length)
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
            by_capacity(solver, shape, total_of(shape.within, own.scope, length), [Const(len(chars))])
        copies = ONE if shape.rule.apart else shape.most if shape.rule.counts_copies else None
        if shape.parts == ((field,),) and copies and not rule.signed:
            _by_few_strings(solver, field, shape, copies)
    for check in demands.checks if rule.numeral and not rule.signed else ():
        _by_digits(solver, check.scope, check.test, check.origin)


def is_halved(solver: Solver, field: int) -> bool:
    """Whether each of its strings is a palindrome, with no pattern to say more."""
    own, shapes = solver.format.fields[field], solver.demands[field].shapes
    halved = any(shape.rule.halved and shape.rule.textual and shape.within == own.scope for shape in shapes)
    return halved and not own.rule.automaton and not own.rule.trimmed


def string_counts(solver: Solver, field: int, longest: int) -> list[int]:
    """How many strings of each length, from 0, the field's characters can make."""
    if (rule := solver.format.fields[field].rule).automaton:
        return list(match_counts(rule.automaton, longest))
    letters, halved = len(rule.chars), is_halved(solver, field)
    first, last = letters - (rule.numeral and "0" in rule.chars), letters
    if rule.trimmed and " " in rule.chars:
        first = last = letters - 1
    counts = [1, last, *(first * letters**inner * last for inner in range(longest - 1))]
    return [counts[(size + halved) >> halved] for size in range(longest + 1)]


def _by_few_strings(solver: Solver, field: int, shape: Shape, copies: Expr) -> None:
    """Short strings are few, so many different ones need long ones among them, and a great total length."""
    own, within, length = solver.format.fields[field], shape.within, Ref(solver.restated.stand_in[field])
    rows, (shortest, top) = total_of(within, own.scope, ONE), solver.algebra.span(length)
    longest, most = widest(solver, length, -1, within), solver.algebra.span(solver.algebra.tidy(rows))[1]
    fixed = own.rule.low == own.rule.high and solver.algebra.home(own.rule.high) <= within
    if longest is None or top is None or shortest is None:
        return
    if len(own.rule.chars) == 1:
        room = ONE if fixed else op("+", longest, int(shortest == 0))
        return solver.add(within, op("<=", rows, op("*", room, copies)), shape.origin)
    so_far = saved = 0
    for size, count in list(enumerate(string_counts(solver, field, min(int(top), 64))))[int(shortest) :]:
        so_far = count + so_far * (not fixed)
        if so_far >= (most or 10**9):
            break
        longer = op("!=" if fixed and own.rule.automaton else ">", longest, size)
        solver.add(within, op("or", op("<=", rows, op("*", so_far, copies)), longer), shape.origin)
        saved += so_far
        if not fixed:
            least = op("-", op("*", rows, size + 1), op("*", saved, copies))
            solver.add(within, op(">=", total_of(within, own.scope, length), least), shape.origin)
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
