"""An input while it is being drawn."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np

from setterkit.columns.chance import Bound, Source
from setterkit.columns.evaluate import bound_of, holds
from setterkit.columns.groups import Groups, Mask, column
from setterkit.constraints.room import Room
from setterkit.generate.analyse.blueprint import Blueprint
from setterkit.generate.analyse.demands import Shape
from setterkit.generate.records import Origin, Starved
from setterkit.generate.style import WIDTHS, WINDOWS, Style
from setterkit.model.expr import Const, Expr
from setterkit.model.format import ROOT
from setterkit.model.kind import Kind
from setterkit.model.rewrite import ZERO
from setterkit.model.scalar import Frame
from setterkit.model.table import Decimals, Ints, Strings, Table, take


class Work:
    def __init__(self, blueprint: Blueprint, style: Style, rng: Source) -> None:
        self.blueprint, self.style, self.rng = blueprint, style, rng
        self.restated, self.format = blueprint.restated, blueprint.format
        self.table = Table(self.format)
        self.frame = Frame(self.format)  # the single values of the file
        self.notes: dict[int, str] = {}  # what each field was drawn as
        self.presets: dict[int, Ints] = {}  # values that were built together with an earlier field's
        self.plans: dict[int, tuple[str, str]] = {}  # a family and window that go with an earlier field's
        self.spaces: dict[int, Any] = {}  # each integer field's `Space`
        self.codes: dict[int, Ints] = {}  # each string's characters, by their place in its alphabet
        self.failed: dict[int, tuple[Mask, Origin]] = {}  # an outermost repeat's rounds that break a rule
        self.window = style.window or rng.weighted(WINDOWS)  # most values share it, so that they meet
        self.width = rng.choice(WIDTHS)
        self.balanced = rng.chance(0.5) if style.balanced is None else style.balanced
        self.jams: list[int] = []  # how many rows each attempt had that could not fit them together
        self.themed = False  # some column has had the style's family
        self._groups: dict[tuple[int, int], Groups] = {}
        self._source, self._begun = rng, set[int]()

    def begin(self, field: int) -> None:
        """With looks, each field has its own random stream, so that a change of one leaves the others."""
        if self.style.looks and field not in self._begun:
            self._begun.add(field)
            self.rng = self._source.child("field", field)

    def groups(self, scope: int, within: int) -> Groups:
        """The scope's rows under each row of `within`."""
        if (scope, within) not in self._groups:
            self._groups[scope, within] = Groups(self.table.counts_within(scope, within))
        return self._groups[scope, within]

    def set_counts(self, scope: int, counts: Ints) -> None:
        self.table.counts[scope] = counts
        self._groups = {key: groups for key, groups in self._groups.items() if key[0] < scope}

    def siblings(self, scope: int) -> Groups:
        """The rows that make one sequence: an entry's run through the whole of its repeat."""
        above = scope
        while self.format.scopes[above].kind == "entry":
            above = self.format.scopes[above].parent
        return self.groups(scope, max(self.format.scopes[above].parent, ROOT))

    def rows(self, scope: int) -> int:
        return self.groups(scope, ROOT).size

    def number(self, expr: Expr, scope: int, up: bool = False, default: Bound = 0) -> Bound:
        """As `bound_of`, but quicker where only single values of the file are needed."""
        if (plain := self.blueprint.plain(expr)) is not None:
            value = plain(self.frame)
            return default if value is None else int(math.ceil(value) if up else math.floor(value))
        return bound_of(self.table, expr, scope, up, default)

    def truth(self, expr: Expr, scope: int) -> Any:
        """Whether it holds, in each row or in all at once. What is unknown holds."""
        if expr == ZERO:
            return False
        if (plain := self.blueprint.plain(expr)) is not None:
            value = plain(self.frame)
            return value is None or bool(value)
        return holds(self.table, expr, scope)

    def arranged(self, shape: Shape, room: Room, columns: list[Ints]) -> list[Ints]:
        """What the shape's rule makes of the columns. What it says that it built is noted."""
        within = shape.within
        given = (arg.value if isinstance(arg, Const) else self.number(arg, within) for arg in shape.given)
        least, most = (
            shape.least and self.number(shape.least, within, up=True),
            shape.most and self.number(shape.most, within),
        )
        found = shape.rule.told(given).arranged(replace(room, least=least, most=most), columns)
        if room.shapes:
            note = f"{', '.join(sorted(room.shapes))} {shape.rule.noun}".rstrip()
            self.notes.update(
                {own: note for part in shape.parts for own in part if len(self.table.columns.get(own, "?"))}
            )
        return found

    def spread(self, mask: Any, scope: int, onto: int) -> Mask:
        """A mask of one scope's rows as one of another's: the rows under, over or beside a marked one."""
        found: Mask = np.broadcast_to(mask, self.rows(scope))
        if scope == onto:
            return found
        meeting = max(set(self.format.path(scope)) & set(self.format.path(onto)))
        return np.repeat(self.groups(scope, meeting).any(found), self.groups(onto, meeting).counts)

    def fail(self, scope: int, mask: Any, origin: Origin) -> None:
        """Gives up, unless the rows lie in some of many rounds, which good rounds can replace later."""
        if not np.any(mask) or not self.rows(scope):
            return
        path = self.format.path(scope)
        if len(path) < 2 or self.format.scopes[path[1]].kind == "entry":
            raise Starved(origin)
        rounds = self.spread(mask, scope, path[1]) | self.failed.get(path[1], (False,))[0]
        if rounds.all():
            raise Starved(origin)
        self.failed[path[1]] = rounds, origin

    def put(self, field: int, values: Bound) -> None:
        scope = self.format.fields[field].scope
        fresh = not isinstance(values, np.ndarray) or not values.ndim
        self.table.columns[field] = found = column(values, self.rows(scope)) if fresh else values
        if scope == ROOT:
            self.frame.values[field] = int(found[0])

    def integers(self, field: int) -> Ints:
        found = self.table.columns[field]
        assert isinstance(found, np.ndarray)
        return found

    def finished(self) -> Table:
        """The columns of the format as it was described."""
        source = self.blueprint.source
        for field in source.fields:
            self.derive(field.id)
        columns = {field.id: self.table.columns[field.id] for field in source.fields if field.is_token}
        return Table(source, self.table.counts, columns)

    def derive(self, field: int) -> None:
        """Makes a decimal's, a word's or a key's column from its integers."""
        own, other = self.format.fields[field], self.restated.stand_in.get(field)
        if other is None or self.restated.kinds[other] == "length" or other not in self.table.columns:
            return
        values, kind = self.integers(other), self.restated.kinds[other]
        if own.rule.fractional:
            self.table.columns[field] = Decimals(
                values, self._places(own.rule, values, field), own.rule.max_places
            )
        elif own.scope == ROOT or own.scope in self.table.counts:
            values = values[self.table.counts[own.scope] > 0] if kind == "entry" else values
            self.table.columns[field] = take(Strings.of(self.restated.words[other]), values.astype(np.int64))
            if own.scope == ROOT:
                self.frame.values[field] = self.restated.words[other][int(values[0])]

    def _places(self, rule: Kind, values: Ints, field: int) -> Ints:
        """As few places as each value needs, or with trailing zeros."""
        rng, places = self.rng.child("places", field), np.full(len(values), rule.max_places)
        if rule.min_places == rule.max_places or rng.chance(0.2):
            return places
        for zeros in range(1, rule.max_places - rule.min_places + 1):
            places -= (values if zeros < 18 else values.astype(object)) % 10**zeros == 0
        return places if rng.chance(0.8) else rng.integers(places, rule.max_places, len(values))
