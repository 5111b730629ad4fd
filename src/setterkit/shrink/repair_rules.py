"""Mends one broken rule on many values: an order, distinct values, a comparison or a graph."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, pairwise, product

import numpy as np

from setterkit.columns.chance import Bound, Source
from setterkit.columns.evaluate import bound_of, evaluate, floor_of, holds, items_of
from setterkit.columns.groups import Groups, Mask, at, larger, plus, quotient, times
from setterkit.constraints.room import Room
from setterkit.constraints.sum_limit import from_the_first
from setterkit.model.axes import is_integer
from setterkit.model.expr import Aggregate, Const, Expr, Op, Ref, column_asked, fields_in, quantifiers, walk
from setterkit.model.format import Format, Graph
from setterkit.model.linear import slope
from setterkit.model.structure import Structure
from setterkit.model.table import Indices, Table, ints, offsets_of
from setterkit.shrink.columns import strings_of
from setterkit.shrink.numbers import allowed, bounds_of, numbers_of, redraw_numbers, with_numbers
from setterkit.shrink.strings import alphabet, char_ranks, redraw_texts, with_char_ranks, with_texts

_TRIES = 24
_NO_CHANCE = Source(0)  # a stable room draws nothing from it
_GAPS = {"<": (None, -1), "<=": (None, 0), "==": (0, 0), ">=": (0, None), ">": (1, None)}  # of left - right


def repair_condition(
    structure: Structure, table: Table, test: Expr, scope: int, bad: Mask, rng: Source | None
) -> Table | None:
    """A table that is nearer to meeting the test, which fails in the `bad` rows of the scope."""
    directions = rng.shuffled((-1, 1)) if rng else (-1, 1)
    mends = chain(
        _rearranged(table, test, scope, bad, directions[0] > 0),
        _balanced(structure, table, test, scope, directions),
        _to_members(table, test, scope, bad),
    )
    return next(mends, None) or (_redrawn(table, test, scope, rng) if rng else None)


def _columns_of(fmt: Format, expr: Expr, scope: int) -> list[int]:
    """The fields, if this is a function of all their numbers in each row of the scope."""
    if not isinstance(expr, Aggregate) or expr.within != scope or len(expr.parts) > 1:
        return []
    part = expr.parts[0]
    fields = [fmt.fields[arg.field] for arg in part.args if isinstance(arg, Ref)]
    own = [f.id for f in fields if f.scope == part.scope and f.role == "value" and f.rule.numeric]
    return own if len(set(own)) == len(part.args) else []


def _limited(table: Table, test: Expr, scope: int) -> tuple[Expr, Bound | None, Bound | None]:
    """The measure that the test compares, with its least and greatest value; else the test itself."""
    if isinstance(test, Op) and test.name in _GAPS:
        for sign, (own, other) in ((1, test.args), (-1, test.args[::-1])):
            if isinstance(own, Aggregate) and own.rule and own.rule.measure:
                least, most = (
                    None if gap is None else plus(bound_of(table, other, scope, up), gap * sign)
                    for up, gap in zip((True, False), _GAPS[test.name][::sign], strict=True)
                )
                return own, least, most
    return test, None, None


def _rearranged(table: Table, test: Expr, scope: int, bad: Mask, upward: bool) -> Iterator[Table]:
    """Has a rule on columns make them meet it again."""
    test, least, most = _limited(table, test, scope)
    if not isinstance(test, Aggregate) or not test.rule or test.within != scope:
        return
    rule = test.rule.told(a.value if isinstance(a, Const) else bound_of(table, a, scope) for a in test.given)
    groups, first = Groups(table.counts_within(test.parts[0].scope, scope)), test.parts[0].args[0]
    room = Room(_NO_CHANCE, groups, [], [], rule.apart, stable=True, upward=upward, least=least, most=most)
    if (
        rule.textual
        and isinstance(first, Ref)
        and table.rows(test.parts[0].scope) == len(table.columns[first.field])
    ):
        chars, ranks = alphabet(table.format, first.field), char_ranks(table, first.field)
        strings = Groups(strings_of(table, first.field).lengths)
        room = replace(room, lows=[0], highs=[len(chars) - 1], chars=chars, strings=strings)
        (new,) = rule.arranged(room, [ranks.copy()])
        if len(places := np.flatnonzero((new != ranks) & np.repeat(bad, groups.sums(strings.counts)))):
            yield with_char_ranks(table, first.field, places, new[places])
    if not (fields := _columns_of(table.format, test, scope)):
        return
    ranges, olds = [allowed(table, own) for own in fields], [numbers_of(table, own) for own in fields]
    lows = [-quotient(-own.low, own.stride) for own in ranges]
    highs = [quotient(own.high, own.stride) for own in ranges]
    columns = [quotient(old, own.stride) for old, own in zip(olds, ranges, strict=True)]
    columns = rule.arranged(replace(room, lows=lows, highs=highs), columns)
    mended, rows = table, np.repeat(bad, groups.counts)
    for field, own, old, new in zip(fields, ranges, olds, columns, strict=True):
        if not own.holds(values := np.where(rows, times(new, own.stride), old)).all():
            return
        mended = with_numbers(mended, field, values) if (values != old).any() else mended
    if mended is not table:
        yield mended


@lru_cache(maxsize=256)
def _signs(structure: Structure, gap: Expr, scope: int) -> dict[int, int]:
    """The integer fields that move the gap one for one, alone or by their sum: up (1) or down (-1)."""
    fmt, signs = structure.format, {}
    for unit in walk(gap):
        summed = isinstance(unit, Aggregate) and unit.name == "sum" and _columns_of(fmt, unit, scope)
        own = summed or (isinstance(unit, Ref) and fmt.fields[unit.field].scope == scope)
        whole = own and is_integer(fmt, max(fields_in(unit)))
        if whole and (rate := slope(gap, unit)) in (Const(1), Const(-1)):
            signs[max(fields_in(unit))] = 1 if rate == Const(1) else -1
    return signs


def _balanced(
    structure: Structure, table: Table, test: Expr, scope: int, directions: Sequence[int]
) -> Iterator[Table]:
    """Meets a comparison by moving one value or one sum in it, down (-1) or up, as `directions` prefers."""
    if not isinstance(test, Op) or test.name not in _GAPS:
        return
    fmt, gap = table.format, Op("-", test.args)
    if not (
        signs := _signs(structure, gap, scope)
    ):  # also where strings are compared, which have no difference
        return
    least, most = _GAPS[test.name]
    lack = 0 if least is None else larger(plus(least, -bound_of(table, gap, scope)), 0)
    excess = 0 if most is None else larger(plus(bound_of(table, gap, scope, up=True), -most), 0)
    for direction, field in product(directions, sorted(signs, reverse=True)):
        if direction < 0 or field not in structure.counts:
            rule, values = allowed(table, field), numbers_of(table, field)
            groups = Groups(table.counts_within(fmt.fields[field].scope, scope))
            room = plus(rule.high, -values) if direction > 0 else plus(values, -rule.low)
            moved = from_the_first(groups, room, lack if signs[field] == direction else excess)
            if ((new := rule.nearest(plus(values, direction * moved))) != values).any():
                yield with_numbers(table, field, new)


def _to_members(table: Table, test: Expr, scope: int, bad: Mask) -> Iterator[Table]:
    """Of `x in a`: a value that has left the column becomes the nearest one there that no row takes, if any.

    So a member that is shortened or lowered takes its uses along.
    """
    source, item = column_asked(test), test.args[0] if isinstance(test, Op) else None
    if not source or not isinstance(item, Ref) or table.format.fields[item.field].scope != scope:
        return
    members, values = items_of(table, source), evaluate(table, item, scope).values.tolist()
    owners = table.owners(scope, source.within).tolist()
    listed = set(zip(Groups(members.counts).owner.tolist(), members.columns[0].values.tolist(), strict=True))
    choices = sorted(listed - set(zip(owners, values, strict=True))), sorted(listed)
    for row in np.flatnonzero(bad).tolist():
        near = (
            own[max(at - 1, 0) : at + 1]
            for own in choices
            for at in [bisect_left(own, (owners[row], values[row]))]
        )
        if (found := next((new for pair in near for case, new in pair if case == owners[row]), None)) is None:
            return
        values[row] = found
    whole = table.format.fields[item.field].rule.whole
    yield with_numbers(table, item.field, ints(values)) if whole else with_texts(table, item.field, values)


def _redrawn(table: Table, test: Expr, scope: int, rng: Source) -> Table | None:
    """Changes the value that is read last, ever further, in rows that break the test or repeat an item."""
    fmt = table.format
    if any(quantifiers(test)):  # small steps seldom mend it, and each costs a pass through all pairs
        return None
    for attempt in range(1, _TRIES):
        if isinstance(test, Aggregate) and test.rule and test.rule.only_apart:
            culprits = list(_repeats(table, test))
        elif any(isinstance(node, Aggregate) for node in walk(test)):
            return None
        else:
            culprits = [(test, scope, np.flatnonzero(~holds(table, test, scope)))]
        if not any(len(rows) for _, _, rows in culprits):
            return table
        for expr, home, rows in culprits:
            own = [
                f for f in fields_in(expr) if fmt.fields[f].scope == home and fmt.fields[f].role == "value"
            ]
            if not own:
                return None
            if fmt.fields[max(own)].rule.numeric:
                table = redraw_numbers(table, max(own), rows, rng, attempt * attempt, anew=False)
            else:
                table = redraw_texts(table, max(own), rows, rng)
    return None


def _repeats(table: Table, test: Aggregate) -> Iterator[tuple[Expr, int, Indices]]:
    """For each part, its arguments, its scope, and the rows whose item came earlier too."""
    items, firsts = items_of(table, test), dict[object, int]()
    keys = zip(
        Groups(items.counts).owner.tolist(), *(own.values.tolist() for own in items.columns), strict=True
    )
    rows = ints([row for row, key in enumerate(keys) if firsts.setdefault(key, row) != row])
    rows = rows if items.origins is None else items.origins[rows]
    for part in test.parts:
        count = table.rows(part.scope)
        if len(own := rows[(rows >= 0) & (rows < count)]):
            yield Op("and", part.args), part.scope, own
        rows = rows - count


def repair_graph(table: Table, graph: Graph, rng: Source) -> Table | None:
    """Gives another end to each edge that may not join the earlier ones. The same table if all may."""
    end = max((end for end in graph.ends if isinstance(end, Ref)), key=lambda end: end.field)
    fixed = floor_of(table, graph.ends[graph.ends[0] == end], graph.scope).tolist()
    values, (low, high) = numbers_of(table, end.field).tolist(), bounds_of(table, end.field)
    old, way = list(values), -1 if graph.ends[0] == end else 1
    for first, last in pairwise(offsets_of(table.counts[graph.scope]).tolist()):
        admits = graph.admitter()
        for row in range(first, last):
            least, most = int(at(low, row)), int(at(high, row))
            randoms = (rng.integer(least, most) for _ in range(_TRIES))
            # A tree's last edges have few nodes left to go to, which chance may miss.
            others = chain([old[row]], randoms, range(least, most + 1)[: last - first + 1])
            values[row] = next((v for v in others if admits(*(fixed[row], v)[::way])), None)
            if values[row] is None:
                return None
    return table if values == old else with_numbers(table, end.field, ints(values))
