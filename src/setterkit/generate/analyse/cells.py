"""Rows that name different cells of a grid, each with a given character, need enough such cells."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial, reduce

from setterkit.model.expr import Aggregate, Const, Element, Op, Part, Position, Ref, conjuncts, rule_of
from setterkit.model.format import Condition, Format
from setterkit.model.linear import offset
from setterkit.model.rewrite import op


def enough_cells(fmt: Format) -> Iterator[Condition]:
    """What follows from `row[y][x] == '.'` and `distinct(y, x)`, so that the grid is drawn with room."""
    tests = [(rule, test) for rule in fmt.conditions for test in conjuncts(rule.test)]
    apart = [
        test
        for _, test in tests
        if isinstance(test, Aggregate) and (asked := rule_of(test)) and asked.only_apart
    ]
    for rule, test in tests:
        match test:
            case Op("==" | "!=" as sign, (Op("char", (Element(grid, down, None), across)), Const() as char)):
                own, within = fmt.fields[grid].scope, fmt.scopes[rule.scope].parent
                chars = [
                    each for each in fmt.fields[grid].rule.chars if (each == char.value) == (sign == "==")
                ]
            case _:
                continue
        for other in apart if 0 < len(chars) < 100 else ():
            part = other.parts[0]
            named = all(any(offset(at, arg) is not None for at in (down, across)) for arg in part.args)
            if named and (part.scope, other.within, fmt.scopes[own].parent) == (rule.scope, within, within):
                counts = (op("count", Ref(grid), Const(each)) for each in chars)
                cells = Part(own, (reduce(partial(op, "+"), counts),))
                rows = Aggregate("len", within, (Part(rule.scope, (Position(rule.scope),)),))
                yield replace(rule, scope=within, test=op(">=", Aggregate("sum", within, (cells,)), rows))
