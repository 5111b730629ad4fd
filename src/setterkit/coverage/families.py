"""Which edge families an input belongs to, told from its content alone."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from setterkit.columns.evaluate import holds
from setterkit.coverage.figures import figure_shapes
from setterkit.coverage.graph_shapes import graph_label, graph_shapes, graphs_in
from setterkit.coverage.text_shapes import grid_shapes, grids_in, string_shapes
from setterkit.model.expr import Const, Op, Ref
from setterkit.model.format import ROOT, Choice, Field, Format
from setterkit.model.intervals import interval
from setterkit.model.structure import Structure, structure_of
from setterkit.model.table import Decimals, Indices, Ints, Strings, Table, offsets_of

# Shorter sequences are sorted or all equal by chance.
SHAPED = 5
# A set must use every kind of line, and every word or character of a rule that has at most this many.
FEW_CHOICES = 10


@dataclass(frozen=True, order=True)
class CoveredFamily:
    subject: str  # what has the shape: "a", "u v"
    shape: str
    essential: bool = False  # its absence alone makes a set weak
    minor: bool = False  # its absence is only listed


def families_of(table: Table) -> frozenset[CoveredFamily]:
    fmt, structure = table.format, structure_of(table.format)
    found = {*_mixes(table), *_cases(structure, table), *_ranges(structure, table)}
    found.update(CoveredFamily(*each) for each in figure_shapes(table))
    for graph in fmt.graphs:
        label = graph_label(fmt, graph)
        for nodes, edges in graphs_in(table, graph):
            found.update(CoveredFamily(label, shape) for shape in graph_shapes(nodes, edges, graph.traits))
    for field in fmt.fields:
        if field.role != "value" or not table.rows(field.scope):
            continue
        found.update(CoveredFamily(field.label, f"has {choice}", True) for choice in _choices(table, field))
        if field.id not in structure.sizes | structure.ends:
            # Whether a square or a power of two is special depends on the problem.
            single = field.rule.whole and _is_single(structure, field)
            found.update(
                CoveredFamily(field.label, shape, minor=single) for shape in _shapes(structure, table, field)
            )
    return frozenset(found)


def _choices(table: Table, field: Field) -> list[str]:
    rule, column = field.rule, table.columns[field.id]
    if rule.textual and isinstance(column, Strings):
        if rule.words:
            return [repr(word) for word in set(column.tolist())] if len(rule.words) <= FEW_CHOICES else []
        if len(rule.chars) <= FEW_CHOICES:
            return [repr(char) for char in rule.chars if (column.codes == ord(char)).any()]
    few = rule.choices if len(rule.choices) <= FEW_CHOICES else ()
    return [str(choice) for choice in few if np.any(column == choice)]


def _shapes(structure: Structure, table: Table, field: Field) -> Iterator[str]:
    fmt, rule, column = table.format, field.rule, table.columns[field.id]
    if isinstance(column, Strings):
        if rule.textual and field.id in structure.grids:
            for grid in grids_in(table, field):
                yield from grid_shapes(grid, rule.chars)
        elif rule.numeral:
            yield from _long_numbers(column)
        elif rule.textual and not rule.words:
            longest = interval(fmt, rule.high)[1]
            yield from string_shapes(column, rule.chars, _enough(longest))
        return
    low, high = interval(fmt, Ref(field.id))
    if isinstance(column, Decimals):
        if (column.places == 0).any():
            yield "written with no point"
        low, high = (None if end is None else end * 10**column.scale for end in (low, high))
    values = column.scaled if isinstance(column, Decimals) else column
    if (values == 0).any() and low is not None and low < 0:
        yield "zero"
    if _is_single(structure, field):
        if not isinstance(column, Decimals):
            yield from _numbers(values, low, high)
        return
    scope = _sequence_scope(fmt, field.scope)
    counts = table.counts_within(field.scope, fmt.scopes[scope].parent)
    block = structure.blocks[scope]
    count = getattr(block, "count", None)
    longest = interval(fmt, getattr(count, "most", count))[1] if count else None
    shapes = _arrays(values, counts, _enough(longest), low, high, not isinstance(column, Decimals))
    # The queries of one kind lie scattered among the others, so their order is no shape.
    yield from (shape for shape in shapes if scope == field.scope or shape.startswith(("all", "a sum")))


def _enough(longest: object) -> int:
    return max(2, min(SHAPED, longest)) if isinstance(longest, int) else SHAPED


def _is_single(structure: Structure, field: Field) -> bool:
    """Read once in the file, or once in each case."""
    return _sequence_scope(structure.format, field.scope) in (ROOT, *structure.case_loops)


def _sequence_scope(fmt: Format, scope: int) -> int:
    while fmt.scopes[scope].kind == "entry":
        scope = fmt.scopes[scope].parent
    return scope


def _numbers(values: Ints, low: object, high: object) -> Iterator[str]:
    for value in {int(value) for value in values[:200]}:
        size = abs(value)
        tests = {
            "one above its lower bound": value - 1 == low and value != high,
            "one below its upper bound": value + 1 == high and value != low,
            "a power of two": size >= 8 and size.bit_count() == 1,
            "a square": size >= 9 and math.isqrt(size) ** 2 == size,
            "beyond 32 bits": size >= 2**31 and size not in (high, low),
            "not exact in a double": size > 2**53 and size % 2 == 1,
        }
        yield from (shape for shape, met in tests.items() if met)


def _arrays(
    values: Ints, counts: Indices, enough: int, low: object, high: object, whole: bool
) -> Iterator[str]:
    """Shapes of any group of at least `enough` values. Linear, but for one sort of the longest group."""
    values, counts = values[np.repeat(counts >= enough, counts)], counts[counts >= enough]
    if not len(counts):
        return
    if max(abs(int(values.min())), abs(int(values.max()))) >= 2**62:
        values = values.astype(object)
    offsets = offsets_of(counts)
    starts, lasts = offsets[:-1], offsets[1:] - 1
    steps = np.diff(values)

    def in_group(flags: np.ndarray) -> Indices:
        running = offsets_of(flags.astype(np.int64))
        return running[lasts] - running[starts]

    rises, falls = in_group(steps > 0), in_group(steps < 0)
    changes, longer = rises + falls, counts >= 2 * SHAPED
    longest = int(counts.argmax())
    distinct = len(np.unique(values[starts[longest] : lasts[longest] + 1]))
    tests = {
        "all equal": changes == 0,
        "all at the lower bound": (changes == 0) & (values[starts] == low),
        "all at the upper bound": (changes == 0) & (values[starts] == high),
        "sorted": (falls == 0) & (rises > 1),
        "reversed": (rises == 0) & (falls > 1),
        "nearly sorted": longer & (falls > 0) & (falls * 8 <= rises),
        "consecutive": (in_group(steps == 1) == counts - 1) | (in_group(steps == -1) == counts - 1),
        "an outlier first": (changes == 1) & (values[starts] != values[starts + 1]),
        "an outlier last": (changes == 1) & (values[lasts] != values[lasts - 1]),
        "few distinct values": longer[longest] and 1 < distinct <= 3 < changes[longest],
        "all distinct": distinct == counts[longest],
    }
    if whole:
        totals = np.abs(np.add.reduceat(values if values.dtype == object else values.astype(float), starts))
        tests |= {"a sum beyond 32 bits": totals >= 2.0**31, "a sum beyond 64 bits": totals >= 2.0**63}
    yield from (shape for shape, met in tests.items() if np.any(met))


def _long_numbers(column: Strings) -> Iterator[str]:
    for text in set(column.tolist()):
        digits = text.lstrip("-")
        tests = {
            "zero": text == "0",
            "negative": text != digits,
            "all nines": len(digits) >= SHAPED and not digits.strip("9"),
            "a power of ten": len(digits) >= SHAPED and digits.rstrip("0") == "1",
        }
        yield from (shape for shape, met in tests.items() if met)


def _ranges(structure: Structure, table: Table) -> Iterator[CoveredFamily]:
    for first, last in ([table.format.fields[end] for end in ends] for ends in structure.ranges):
        low, high = first.rule.low, last.rule.high
        wide = holds(table, Op(">=", (Op("-", (high, low)), Const(SHAPED - 1))), first.scope)
        starts = holds(table, Op("==", (Ref(first.id), low)), first.scope)
        ends = holds(table, Op("==", (Ref(last.id), high)), first.scope)
        tests = {"the whole range": starts & ends, "a prefix": starts & ~ends, "a suffix": ends & ~starts}
        subject = f"{first.label} {last.label}"
        yield from (CoveredFamily(subject, shape) for shape, met in tests.items() if (met & wide).any())


def _mixes(table: Table) -> Iterator[CoveredFamily]:
    fmt = table.format
    for scope, node in fmt.nodes():
        if not isinstance(node, Choice) or not table.rows(scope):
            continue
        subject = fmt.fields[node.entries[0].key].label
        kinds = sum(k * table.counts[entry.scope] for k, entry in enumerate(node.entries))
        for k, entry in enumerate(node.entries):
            keys = table.columns[entry.key]
            used = keys.tolist() if isinstance(keys, Strings) else np.unique(np.asarray(keys)).tolist()
            yield from (CoveredFamily(subject, f"has {key}", True) for key in set(used))
            if table.rows(scope) >= SHAPED and np.mean(kinds == k) >= 0.8:
                yield CoveredFamily(subject, f"mostly {' or '.join(entry.keys)}")
        changes = np.count_nonzero(np.diff(kinds))
        if table.rows(scope) >= 2 * SHAPED and 0 < changes < len(node.entries):
            yield CoveredFamily(subject, "one kind after another")


def _cases(structure: Structure, table: Table) -> Iterator[CoveredFamily]:
    fmt = table.format
    for field in (fmt.fields[field] for field in structure.sizes):
        sizes = table.columns[field.id]
        if field.scope not in structure.case_loops or not isinstance(sizes, np.ndarray) or not len(sizes):
            continue
        high = interval(fmt, Ref(field.id))[1]
        tests = {
            "many tiny cases": len(sizes) >= 2 * SHAPED and sizes.max() <= 2 * SHAPED,
            "one case of full size": len(sizes) == 1 and sizes[0] == high,
            "a large case before a small one": (sizes[:-1] >= 2 * SHAPED * np.maximum(sizes[1:], 1)).any(),
        }
        yield from (CoveredFamily(field.label, shape) for shape, met in tests.items() if met)
