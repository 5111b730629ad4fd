"""Quantifiers over whole columns, in bounded memory.

The work goes a *tile* at a time: some rows down, and some values of the index across. What depends only on
one of the two stays one row or one column wide, and NumPy spreads it. A row leaves once it is decided.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from setterkit.columns.aggregates import sums
from setterkit.columns.groups import plus
from setterkit.columns.vector import (
    ELEMENTWISE,
    Vector,
    column_vector,
    compact,
    either_missing,
    one_by_one,
    operate,
    texts,
)
from setterkit.model.expr import (
    QUANTIFIERS,
    Const,
    Element,
    Expr,
    Op,
    Ref,
    free_indices,
    name_of,
    quantifiers,
    span_of,
)
from setterkit.model.table import Indices, Strings, Table, offsets_of

_TILE = 1 << 16  # cases
_FEWEST = 128  # rows of a tile
_FAR = 1 << 61  # no valid input has an index beyond it

Bound = dict[str, Indices]  # each running index, by name
# Of an element: the row that each row looks under, the offsets of each level below that, and the values.
_Source = tuple[Indices | None, list[Indices], Vector]


def _reshaped(vector: Vector, change: Callable[[Any], Any]) -> Vector:
    missing = None if vector.missing is None else change(vector.missing)
    return Vector(change(vector.values), vector.denominator, missing)


def _flattened(array: Any, shape: tuple[int, ...]) -> Any:
    return np.broadcast_to(array, shape).ravel()


_facts: dict[int, tuple[bool, bool, Expr]] = {}  # by `id`, since hashing is slow; it keeps each alive


def _facts_of(expr: Expr) -> tuple[bool, bool, Expr]:
    """Whether it has a free index, and whether a quantifier. A walk costs more than a small input."""
    if len(_facts) > _TILE:
        _facts.clear()
    return _facts.get(id(expr)) or _facts.setdefault(
        id(expr), (bool(free_indices(expr)), any(quantifiers(expr)), expr)
    )


def is_cell(expr: Expr) -> bool:
    """Whether it is `row[i][j]` of a grid."""
    return isinstance(expr, Op) and expr.name == "char" and isinstance(expr.args[0], Element)


@dataclass
class Sweep:
    table: Table
    scope: int
    plain: Callable[[Expr], Vector]  # the value in each row of the scope, of what has no index
    known: dict[int, Vector | None] = field(default_factory=dict)  # by `id`
    sources: dict[int, _Source] = field(default_factory=dict)

    def flat(self, expr: Expr, rows: Indices, bound: Bound) -> Vector:
        return _reshaped(self.value(expr, rows, bound), lambda own: _flattened(own, rows.shape))

    def value(self, expr: Expr, rows: Indices, bound: Bound) -> Vector:
        """Its arrays, like `rows` and those of `bound`, are all spread to one shape."""
        if id(expr) not in self.known:
            free, quantified, _ = _facts_of(expr)
            own = free or (quantified and not bound and isinstance(expr, Op))
            own = (own and getattr(expr, "name", "") != "in") or is_cell(expr)
            self.known[id(expr)] = None if own else _reshaped(self.plain(expr), texts)
        if (known := self.known[id(expr)]) is not None:
            return _reshaped(known, lambda own: own if len(own) == 1 else own[rows])
        if isinstance(expr, Element):
            return self._element(expr, expr, rows, bound)
        assert isinstance(expr, Op)
        if expr.name == "char" and isinstance(expr.args[0], Ref | Element):
            return self._element(expr, expr.args[0], rows, bound)
        if expr.name == "index":
            found = bound.get(name_of(expr))
            return Vector(rows * 0, 1, rows >= 0) if found is None else Vector(found)
        if expr.name in QUANTIFIERS:
            shape = np.broadcast_shapes(rows.shape, *(own.shape for own in bound.values()))
            bound = {name: _flattened(own, shape) for name, own in bound.items()}
            return _reshaped(self._over(expr, _flattened(rows, shape), bound), lambda own: own.reshape(shape))
        args = [self.value(expr.args[0], rows, bound)]
        logic = expr.name in ("and", "or") and args[0].missing is None
        if logic and (args[0].values.all() if expr.name == "or" else not args[0].values.any()):
            return Vector(args[0].values != 0)
        if logic and rows.ndim == 1 and args[0].values.shape == rows.shape and _facts_of(expr.args[1])[1]:
            truth, missing = args[0].values != 0, np.zeros(len(rows), bool)
            left = np.flatnonzero(truth == (expr.name == "and"))  # the rest are spared a costly side
            other = self.flat(expr.args[1], rows[left], {name: own[left] for name, own in bound.items()})
            truth[left], missing[left] = other.values != 0, False if other.missing is None else other.missing
            return Vector(truth, 1, missing if missing.any() else None)
        args += [self.value(arg, rows, bound) for arg in expr.args[1:]]
        if expr.name == "^" and expr.args[1] == Const(2):
            return operate("*", args[0], args[0])
        textual = self.table.format.is_text(expr.args[0])
        if expr.name in ELEMENTWISE:
            return (one_by_one if textual else operate)(expr.name, *args)
        arrays = (own for arg in args for own in (arg.values, arg.missing) if own is not None)
        shape = np.broadcast_shapes(*(own.shape for own in arrays))
        args = [
            _reshaped(a, lambda own: own.ravel() if own.size == 1 else _flattened(own, shape)) for a in args
        ]
        result = (one_by_one if textual else operate)(expr.name, *args)
        return _reshaped(result, lambda own: own if own.size == 1 else own.reshape(shape))

    def _source(self, own: Ref | Element, of_letters: bool) -> _Source:
        table, fmt, column = self.table, self.table.format, self.table.columns[own.field]
        blocks = fmt.indexed(own) if isinstance(own, Element) else []
        above = blocks[0].parent if blocks else fmt.fields[own.field].scope
        levels = [offsets_of(np.append(table.counts[block.id], 0)) for block in blocks]
        values = column_vector(table, own.field)
        if isinstance(column, Strings) and of_letters:
            levels.append(np.append(column.offsets, column.offsets[-1]))
            values = Vector(column.codes.astype("<u4").view("<U1"))
        if not len(values.values):
            values = Vector(np.array([""], dtype=object) if fmt.is_text(own) else np.zeros(1, np.int64))
        owners = table.owners(self.scope, above) if table.rows(above) > 1 else None
        return owners, levels, _reshaped(values, texts)

    def _element(self, expr: Expr, own: Ref | Element, rows: Indices, bound: Bound) -> Vector:
        """An element, or a character of `own`, which is one level further down."""
        indices = (*getattr(own, "indices", ()), *getattr(expr, "args", ())[1:])
        if id(expr) not in self.sources:
            self.sources[id(expr)] = self._source(own, own is not expr)
        owners, levels, column = self.sources[id(expr)]
        at, missing = np.zeros(1, np.int64) if owners is None else owners[rows], np.zeros(1, bool)
        for offsets, index in zip(levels, indices, strict=True):
            position, first = self.value(index, rows, bound), offsets[at]
            missing = missing | (position.values < 0) | (position.values >= offsets[at + 1] - first)
            missing = missing if position.missing is None else missing | position.missing
            at = np.where(missing, 0, first + position.values).astype(np.int64, copy=False)
        return Vector(column.values[at], column.denominator, missing if missing.any() else None)

    def _over(self, expr: Op, rows: Indices, bound: Bound) -> Vector:
        first, last, most = (self.flat(end, rows, bound) for end in span_of(expr.args[0]))
        low, high = (
            np.clip(end.values.astype(np.result_type(end.values, np.int64)), -_FAR, _FAR).astype(np.int64)
            for end in (first, last)
        )
        missing = high - low >= most.values
        missing = missing if (absent := either_missing(first, last)) is None else missing | absent
        found = np.zeros(len(rows), np.int64) if expr.name == "total" else high + 1
        nested = expr.name != "total" and _facts_of(expr.args[1])[1]
        running = np.flatnonzero((low <= high) & ~missing)
        down = max(_TILE // int((high - low)[running].sum() // max(len(running), 1) + 1), _FEWEST)
        for live in (running[at : at + down] for at in range(0, len(running), down)):
            # Where the ranges start near each other, all rows share their indices.
            shared = np.ptp(low[live]) <= (high - low)[live].max()
            start = low[live].min(keepdims=True) if shared else low[live]
            across = 1 if nested else _TILE  # costly cases come a few at first, since one may decide
            while live.size:
                across = min(2 * across, max(_TILE // len(live), 1), int((high[live] - start).max()) + 1)
                index = start[:, None] + np.arange(across)
                inner = {name: own[live, None] for name, own in bound.items()}
                inner[name_of(expr.args[0])] = index
                tile = self._tile(expr, rows[live, None], inner, index, low[live, None], high[live, None])
                going = start + across <= high[live]
                if expr.name == "total":
                    more = plus(found[live], sums(tile.ravel(), np.full(len(live), across)))
                    found = found.astype(more.dtype) if more.dtype == object else found
                    found[live] = more
                elif (hit := tile.any(axis=1)).any():
                    found[live[hit]], going = (start + tile.argmax(axis=1))[hit], going & ~hit
                live, start = live[going], (start if shared else start[going]) + across
        if expr.name == "where":
            missing = missing | (found > high)
        result = {"all": found > high, "any": found <= high}.get(expr.name, compact(found))
        return Vector(result, 1, missing if missing.any() else None)

    def _tile(
        self, expr: Op, rows: Indices, bound: Bound, index: Indices, low: Indices, high: Indices
    ) -> Any:
        """What each case adds to a total, or else whether it decides its row."""
        body = self.value(expr.args[1], rows, bound)
        tile = (
            body.values
            if expr.name == "total"
            else (body.values == 0)
            if expr.name == "all"
            else body.values != 0
        )
        if body.missing is not None:
            tile = tile * ~body.missing
        if index[:, 0].min() < low.max() or index[:, -1].max() > high.min():
            tile = tile * ((low <= index) & (index <= high))
        return np.broadcast_to(tile, (len(rows), index.shape[1]))
