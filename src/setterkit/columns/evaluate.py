"""Expressions over whole columns. `model.scalar` is the plain twin."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any

import numpy as np

from setterkit.columns import aggregates
from setterkit.columns.chance import Bound
from setterkit.columns.groups import Groups, compact, where
from setterkit.columns.padded import comparable
from setterkit.columns.sweep import Sweep, is_cell
from setterkit.columns.vector import (
    Mask,
    Vector,
    aligned,
    column_vector,
    floor_divided,
    negated,
    one_by_one,
    operate,
    texts,
)
from setterkit.model.expr import (
    QUANTIFIERS,
    Aggregate,
    Const,
    Element,
    Expr,
    Op,
    Position,
    Ref,
    column_asked,
    questions,
)
from setterkit.model.format import ROOT
from setterkit.model.scalar import COMPARISONS, OPERATIONS, ORDERS, Number, meeting_scope
from setterkit.model.table import Indices, Ints, Strings, Table, ints, join, offsets_of, take

_OF_STRINGS = frozenset(
    ("len", "count", "char", "count_distinct", "int", "digit_count", "compare_digits", *ORDERS)
)


def evaluate(table: Table, expr: Expr, scope: int) -> Vector:
    """The value in each row of `scope`.

    Where all rows share one value, the array is a read-only view of it.
    """
    vector, rows = sparse(table, expr, scope), (table.rows(scope),)
    missing = None if vector.missing is None else np.broadcast_to(vector.missing, rows)
    if isinstance(vector.values, Strings) and len(vector.values) == rows[0]:
        return Vector(vector.values, 1, missing)
    return Vector(np.broadcast_to(texts(vector.values), rows), vector.denominator, missing)


def floor_of(table: Table, expr: Expr, scope: int) -> Ints:
    vector = sparse(table, expr, scope)
    return np.broadcast_to(floor_divided(vector.values, vector.denominator), (table.rows(scope),))


def ceil_of(table: Table, expr: Expr, scope: int) -> Ints:
    vector = sparse(table, expr, scope)
    values = (
        vector.values
        if vector.denominator == 1
        else negated(floor_divided(negated(vector.values), vector.denominator))
    )
    return np.broadcast_to(floor_divided(values, 1), (table.rows(scope),))


def bound_of(table: Table, expr: Expr, scope: int, up: bool = False, default: Bound = 0) -> Bound:
    """The value in each row, rounded down or `up`; one integer where all rows share it.

    `default` stands for a missing one.
    """
    if (value := _single(table, expr)) is not None:
        return math.ceil(value) if up else math.floor(value)
    vector = sparse(table, expr, scope)
    values = vector.values
    if vector.denominator != 1:
        values = floor_divided(negated(values) if up else values, vector.denominator)
        values = negated(values) if up else values
    found = int(values[0]) if len(values) == 1 else compact(values)
    if vector.missing is None:
        return found
    return where(np.broadcast_to(vector.missing, table.rows(scope)), default, found)


def _single(table: Table, expr: Expr) -> Number | None:
    """The value without NumPy, if the expression has only constants and integers that occur once."""
    if isinstance(expr, Const):
        return None if isinstance(expr.value, str) else expr.value
    if isinstance(expr, Ref):
        column = table.columns[expr.field]
        return int(column[0]) if isinstance(column, np.ndarray) and len(column) == 1 else None
    if not isinstance(expr, Op) or expr.name not in OPERATIONS:
        return None
    args = [_single(table, arg) for arg in expr.args]
    return None if None in args else OPERATIONS[expr.name](*args)


def holds(table: Table, expr: Expr, scope: int) -> Mask:
    if (value := _single(table, expr)) is not None:
        return np.full(table.rows(scope), bool(value))
    vector = sparse(table, expr, scope)
    truth = vector.values.astype(bool, copy=False)
    return np.broadcast_to(truth if vector.missing is None else truth | vector.missing, (table.rows(scope),))


def sparse(table: Table, expr: Expr, scope: int) -> Vector:
    """As `evaluate`, but one value may stand for all the rows."""
    return _lifted(table, *_natural(table, expr), scope)


def evaluate_at(
    table: Table, expr: Expr, scope: int, rows: Indices, indices: dict[str, Indices] | None = None
) -> Vector:
    """The value in some rows, with these free indices. Quantifiers are worked out for those rows alone."""
    return Sweep(table, scope, lambda known: sparse(table, known, scope)).flat(expr, rows, indices or {})


def _natural(table: Table, expr: Expr) -> tuple[Vector, int]:
    """The value in the outermost scope that determines it, and that scope."""
    if isinstance(expr, Const):
        if isinstance(expr.value, str):
            return Vector(Strings.of([expr.value])), ROOT
        return Vector(ints([expr.value.numerator]), expr.value.denominator), ROOT
    if isinstance(expr, Ref):
        return column_vector(table, expr.field), table.format.fields[expr.field].scope
    if isinstance(expr, Position):
        return Vector(table.positions(expr.scope)), expr.scope
    if isinstance(expr, Element):
        return _element(table, expr)
    if isinstance(expr, Aggregate):
        return table.known.get(expr) or _aggregate(table, expr), expr.within
    if source := column_asked(expr):
        return _in_column(table, expr.args[0], source)
    if expr.name == "index" or expr.name in QUANTIFIERS or is_cell(expr):
        scope = table.format.home(expr)
        swept = evaluate_at(table, expr, scope, np.arange(table.rows(scope)))
        if is_cell(expr):
            codes = swept.values.astype("<U1").view("<u4")
            swept = Vector(
                Strings(
                    codes.astype(np.uint8) if codes.max(initial=0) < 128 else codes, np.arange(len(codes) + 1)
                ),
                1,
                swept.missing,
            )
        return swept, scope
    if expr.name == "in":
        return _in_set(table, *next(questions(expr)))
    found = [_natural(table, arg) for arg in expr.args]
    scope = max(own for _, own in found)
    textual = expr.name in _OF_STRINGS or (expr.name in COMPARISONS and table.format.is_text(expr.args[0]))
    if textual and (quick := _of_strings(table, expr, found, scope)) is not None:
        return quick, scope
    args = [_lifted(table, vector, own, scope) for vector, own in found]
    return (one_by_one if textual else operate)(expr.name, *args), scope


def _lifted(table: Table, vector: Vector, own: int, scope: int) -> Vector:
    if own == scope or len(vector.values) == 1:
        return vector
    counts = table.counts_within(scope, own)
    missing = (
        None if vector.missing is None else np.repeat(np.broadcast_to(vector.missing, counts.shape), counts)
    )
    return Vector(np.repeat(texts(vector.values), counts), vector.denominator, missing)


def _of_strings(table: Table, expr: Op, found: list[tuple[Vector, int]], scope: int) -> Vector | None:
    """The common string operations, without making a Python string of each row."""
    (text, own), other = found[0], expr.args[-1]
    strings = text.values
    if not isinstance(strings, Strings) or text.missing is not None:
        return None
    if expr.name == "len":
        return Vector(strings.lengths)
    if expr.name == "digit_count":
        return Vector(strings.lengths - (strings.codes.take(strings.offsets[:-1]) == ord("-")))
    word = other.value if isinstance(other, Const) and isinstance(other.value, str) else None
    if expr.name == "count" and word is not None:
        return Vector(aggregates.sums(strings.codes == ord(word), strings.lengths))
    if expr.name in ("==", "!=") and word is not None:
        return Vector(equals_word(strings, word) == (expr.name == "=="))
    if expr.name in COMPARISONS and all(
        isinstance(v.values, Strings) and v.missing is None for v, _ in found
    ):
        sides = comparable(*(vector.values for vector, _ in found)) or ()
        lifted = [
            _lifted(table, Vector(side), home, scope).values
            for side, (_, home) in zip(sides, found, strict=False)
        ]
        return Vector(COMPARISONS[expr.name](*lifted)) if lifted else None
    if expr.name == "char" and len(strings.codes):
        at = _lifted(table, *found[1], scope)
        starts, lengths = (
            _lifted(table, Vector(v), own, scope).values for v in (strings.offsets[:-1], strings.lengths)
        )
        rows, missing = _rows_at(starts, lengths, at)
        return Vector(Strings(strings.codes[rows], np.arange(len(rows) + 1)), 1, missing)
    return None


def equals_word(strings: Strings, word: str) -> Mask:
    same: Mask = strings.lengths == len(word)
    if same.any():
        for at, char in enumerate(word):
            same &= strings.codes.take(strings.offsets[:-1] + at, mode="clip") == ord(char)
    return same


def _rows_at(starts: Indices, counts: Indices, at: Vector) -> tuple[Indices, Mask | None]:
    """`start + at`, or 0 and missing where that is outside the group."""
    missing = (at.values < 0) | (at.values >= counts) | (False if at.missing is None else at.missing)
    rows = np.where(missing, 0, starts + np.where(missing, 0, at.values).astype(np.int64))
    return rows, missing if missing.any() else None


def _gathered(column: Vector, rows: Indices, missing: Mask | None, text: bool) -> Vector:
    if not len(column.values):
        return Vector(
            np.full(len(rows), "" if text else 0, dtype=object if text else np.int64),
            1,
            np.ones(len(rows), bool),
        )
    return Vector(texts(column.values)[rows], column.denominator, missing)


def _element(table: Table, expr: Element) -> tuple[Vector, int]:
    blocks, indices = table.format.indexed(expr), [_natural(table, index) for index in expr.indices]
    scope, counts = max(blocks[0].parent, *(own for _, own in indices)), table.counts[blocks[0].id]
    starts, counts = (
        _lifted(table, Vector(v), blocks[0].parent, scope).values for v in (offsets_of(counts)[:-1], counts)
    )
    rows, missing = _rows_at(starts, counts, _lifted(table, *indices[0], scope))
    if expr.row is not None:
        offsets = offsets_of(np.append(table.counts[blocks[1].id], 0))
        counts = np.diff(offsets)[rows] * (True if missing is None else ~missing)
        rows, missing = _rows_at(offsets[rows], counts, _lifted(table, *indices[1], scope))
    return _gathered(column_vector(table, expr.field), rows, missing, table.format.is_text(expr)), scope


def _in_column(table: Table, item: Expr, source: Aggregate) -> tuple[Vector, int]:
    scope, members = max(table.format.home(item), source.within), items_of(table, source)
    asked, counts = evaluate(table, item, scope), table.counts_within(scope, source.within)
    pieces = [members.columns[0].values, asked.values]
    values = join(pieces if all(isinstance(piece, Strings) for piece in pieces) else list(map(texts, pieces)))
    owners = (
        [np.concatenate([Groups(own).owner for own in (members.counts, counts)])] if len(counts) > 1 else []
    )
    keys, known = aggregates.row_keys([*owners, values], ints([len(values)])), len(pieces[0])
    return Vector(np.isin(keys[known:], keys[:known]), 1, asked.missing), scope


def _in_set(table: Table, item: Expr, bag: int) -> tuple[Vector, int]:
    """Sorted by value and then by round, each question follows the last change that decides it.

    Most questions are about the item that their round changes, so one sorting answers all of those.
    """
    fmt, own = table.format, table.format.fields[bag].scope
    home = max(fmt.home(item), own)
    if known := (table.answers or {}).get((home, item, bag)):
        return known, home
    changes = [u for repeat in fmt.counting() for u in repeat.updates if u.counter == bag]
    parts = [(u.scope, u.item or item, int(u.adds)) for u in changes]
    parts = [(home, item, -1)] * all(part[:2] != (home, item) for part in parts) + parts
    vectors = [evaluate(table, expr, scope) for scope, expr, _ in parts]
    rounds = np.concatenate([table.owners(scope, own) for scope, _, _ in parts])
    effects = np.concatenate(
        [
            np.full(len(v.values), effect, np.int8) if v.missing is None else np.where(v.missing, -1, effect)
            for v, (_, _, effect) in zip(vectors, parts, strict=True)
        ]
    )
    pieces = [vector.values for vector in vectors]
    values = join(pieces if all(isinstance(piece, Strings) for piece in pieces) else list(map(texts, pieces)))
    order = Groups.one(len(rounds)).order(rounds)
    counts = np.bincount(table.owners(own, fmt.scopes[own].parent)[rounds], minlength=1)
    keys = aggregates.row_keys([take(values, order)], counts)
    keys, effects, order = (
        each[by_key]
        for by_key in [Groups.one(len(keys)).order(keys)]
        for each in (keys, effects[order], order)
    )
    last = np.maximum.accumulate(np.arange(len(keys)) * (effects >= 0))[:-1]
    found = np.zeros(len(keys), dtype=bool)
    found[order[1:]] = (keys[last] == keys[1:]) & (effects[last] > 0)
    answers = {} if table.answers is None else table.answers
    for (scope, expr, _), vector in zip(parts, vectors, strict=True):
        answers[scope, expr, bag] = Vector(found[: (size := len(vector.values))], 1, vector.missing)
        found = found[size:]
    return answers[home, item, bag], home


@dataclass(frozen=True)
class Items:
    """An aggregate's items in file order, in a group for each row of its `within`."""

    columns: list[Vector]
    counts: Indices
    origins: Indices | None  # each item's number among all the parts' rows, end to end; None if unchanged


def items_of(table: Table, expr: Aggregate) -> Items:
    parts = [[evaluate(table, arg, part.scope) for arg in part.args] for part in expr.parts]
    if len(parts) == 1 and all(vector.missing is None for vector in parts[0]):
        return Items(parts[0], table.counts_within(expr.parts[0].scope, expr.within), None)
    meeting = meeting_scope(table.format, expr.parts)
    owners = np.concatenate([table.owners(part.scope, meeting) for part in expr.parts])
    order = np.argsort(owners, kind="stable")
    columns: list[tuple[Any, int]] = []
    for number, vectors in enumerate(zip(*parts, strict=True)):
        absent = [np.zeros(len(v.values), bool) if v.missing is None else v.missing for v in vectors]
        order = order[~np.concatenate(absent)[order]]
        text = table.format.is_text(expr.parts[0].args[number])
        pieces, denominator = ([texts(v.values) for v in vectors], 1) if text else aligned(*vectors)
        columns.append((np.concatenate(pieces), denominator))
    counts = np.bincount(table.owners(meeting, expr.within)[owners[order]], minlength=table.rows(expr.within))
    return Items([Vector(values[order], denominator) for values, denominator in columns], counts, order)


def _aggregate(table: Table, expr: Aggregate) -> Vector:
    items, name = items_of(table, expr), expr.name
    first, counts = items.columns[0], items.counts
    empty = None if counts.all() else counts == 0
    if name == "len":
        return Vector(counts)
    if name == "sum":
        return Vector(aggregates.sums(first.values, counts), first.denominator)
    if name in ("min", "max"):
        return Vector(aggregates.extremes(name, first.values, counts), first.denominator, empty)
    if name in ("first", "last"):
        rows = np.where(counts > 0, offsets_of(counts)[:-1] + (0 if name == "first" else counts - 1), 0)
        if isinstance(first.values, Strings) and empty is None:
            return Vector(take(first.values, rows))
        return _gathered(first, rows, empty, table.format.is_text(expr))
    if expr.rule is None:
        return Vector(aggregates.distinct_counts([column.values for column in items.columns], counts))
    given = [evaluate(table, arg, expr.within) for arg in expr.given]
    absent = [own.missing for own in given if own.missing is not None]
    if (met := expr.rule.told(given).fast_holds(items.columns, counts)) is None:
        listed, spans = plain_items(items.columns), pairwise(offsets_of(counts).tolist())
        told = [plain_items([own]) for own in given]
        found = [expr.rule.told(own[k] for own in told).value(listed[a:b]) for k, (a, b) in enumerate(spans)]
        met = np.array(found, dtype=np.int64 if expr.rule.measure else bool)
    return Vector(met, 1, np.logical_or.reduce(absent) if absent else None)


def plain_items(columns: list[Vector]) -> list[Any]:
    """As the plain twin holds them: values, or tuples from several columns."""
    lists = [
        own.values.tolist()
        if own.denominator == 1
        else [Fraction(v, own.denominator) for v in own.values.tolist()]
        for own in columns
    ]
    return list(lists[0]) if len(lists) == 1 else list(zip(*lists, strict=True))
