"""A block's `points:` becomes a rule on two columns for each of its words."""

from __future__ import annotations

from typing import Any

from setterkit.constraints.table import COLUMN_RULES
from setterkit.loader.draft import Draft
from setterkit.loader.graphs import known_words
from setterkit.loader.parse import ExprError
from setterkit.model.expr import Aggregate, Part, Ref
from setterkit.model.format import Condition, Line, Node


def point_rules(draft: Draft, written: Any, first: Node, repeat: int | None, line: int) -> list[Condition]:
    rules = [rule for rule in COLUMN_RULES.values() if rule.of_points]
    words = known_words(written, [rule.name for rule in rules], "points")
    parts = first.parts[:2] if isinstance(first, Line) else ()
    point = tuple(Ref(part) for part in parts if isinstance(part, int) and draft.fields[part].rule.numeric)
    if repeat is None or len(point) < 2:
        raise ExprError(
            "`points` needs a `repeat` whose line starts with two numbers",
            f"of other columns, say it under `require`: {words[0]}(x, y)",
        )
    if {"cw", "ccw"} <= {*words}:
        raise ExprError("points cannot go round both ways", "to allow either, leave out both `cw` and `ccw`")
    parent = draft.scopes[repeat].parent
    tests = (Aggregate.of(rule, parent, (Part(repeat, point),)) for rule in rules if rule.name in words)
    return [Condition(parent, test, f"points: {test.name}", line, "points") for test in tests]
