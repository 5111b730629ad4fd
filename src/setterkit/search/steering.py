"""Moves that aim: at a tie in one of the reference's comparisons, or at the point where something changes."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import Any

from setterkit.model.table import Table
from setterkit.search.answers import numbers_in
from setterkit.search.bench import Workbench
from setterkit.search.edits.rows import resize, set_size
from setterkit.search.edits.strings import set_string
from setterkit.search.edits.table import edit, edits_for
from setterkit.search.pool import Merit, PoolEntry
from setterkit.search.sketch import Sketch, with_values
from setterkit.search.traits import magnitude

_LEAST_RECORD = 4  # a smaller answer is more likely a code than a count
_MOST_CLIMBED = 300  # of a size's limit
_STARTS, _PATIENCE, _CLIMB = 10, 40, 400  # inputs that are tried


class _Dial:
    """One number of an input, to be turned."""

    def __init__(self, sketch: Sketch) -> None:
        self.sketch, (self.field, self.row, self.value) = sketch, sketch.cell(sketch.knobs.numbers)
        self.low, self.high = sketch.bounds(self.field, self.row)

    def turned(self, value: int) -> Table:
        values = self.sketch.values(self.field)
        values[self.row] = value
        return with_values(self.sketch.table, self.field, values)


def seek_tie(bench: Workbench, sketch: Sketch, parent: PoolEntry, site: int) -> None:
    gap, a, b = parent.trace.near[site]
    if isinstance(a, int | float):
        _solve(bench, sketch, site, gap, a, b)
    else:
        _substitute(bench, sketch, *((a, b) if sketch.rng.chance(0.5) else (b, a)))


def _solve(bench: Workbench, sketch: Sketch, site: int, gap: Any, a: Any, b: Any) -> None:
    """The secant method, on one number of the input."""
    dial, rng = _Dial(sketch), sketch.rng
    for _ in range(4):  # a number that is one of the two values is the likeliest to matter
        if min(abs(dial.value - a), abs(dial.value - b)) > 1:
            dial = _Dial(sketch)
    points = [(dial.value, Fraction(gap))]
    value = dial.value + rng.choice((1, -1)) * rng.choice((1, 1, int(abs(gap)) or 1))
    for _ in range(8):
        value = max(dial.low, min(dial.high, value))
        if any(value == known for known, _ in points) or (entry := bench.look(dial.turned(value))) is None:
            break
        near = entry.trace.near.get(site)
        if near is None or entry.trace.masks[site] & 0b100100:
            points.append((value, Fraction(0)))
            break
        (last, last_gap), new_gap = points[-1], Fraction(near[0])
        points.append((value, new_gap))
        if new_gap == last_gap:
            return
        value = round(value - new_gap * (value - last) / (new_gap - last_gap))
    best = min(points, key=lambda point: abs(point[1]))[0]
    for step in (0, -1, 1):
        bench.attempt(dial.turned(best + step))


def _substitute(bench: Workbench, sketch: Sketch, old: Any, new: Any) -> None:
    """Writes into the input what the program compared a part of it with."""
    if isinstance(old, bytes):
        old, new = old.decode("latin-1"), new.decode("latin-1")
    if not isinstance(old, str) or sketch.rng.chance(0.3):
        old, new = sketch.pick([pair for pair in zip(old, new, strict=False) if pair[0] != pair[1]])
    if type(old) is not type(new):
        return
    fields = sketch.knobs.strings if isinstance(old, str) else sketch.knobs.numbers
    cells = [(field, row, value) for field in fields for row, value in enumerate(sketch.values(field))]
    if isinstance(old, str):
        field, row, text = sketch.pick([cell for cell in cells if old in cell[2]])
        at = sketch.pick([at for at in range(len(text)) if text.startswith(old, at)])
        set_string(sketch, field, row, text[:at] + new + text[at + len(old) :])
    elif isinstance(old, int):
        field, row, value = sketch.pick([cell for cell in cells if 0 <= cell[2] - old <= 1])
        sketch.put(field, [row], [value + new - old])
    bench.attempt(sketch.table)


def seek_boundary(bench: Workbench, sketch: Sketch, parent: PoolEntry) -> None:
    """Bisects one number down to two neighbours that differ in their answer, or in a branch."""
    dial, rng = _Dial(sketch), sketch.rng
    near, far = dial.value, rng.choice((dial.low, dial.high, rng.spread(dial.low, dial.high)))
    if near == far or (other := bench.look(dial.turned(far))) is None:
        return
    views = [(what, view) for what, view in _views(bench, parent, other) if view(parent) != view(other)]
    what, view = views[0] if views and parent.kind != other.kind else sketch.pick(views)
    if rng.chance(0.5):
        near, far, parent, other = far, near, other, parent
    while abs(far - near) > 1:
        middle = (near + far) // 2
        if (entry := bench.look(dial.turned(middle))) is None:
            return
        if view(entry) == view(parent):
            near, parent = middle, entry
        else:
            far, other = middle, entry
    name = sketch.knobs.fields[dial.field].name
    for entry, way in ((parent, far - near), (other, near - far)):
        text = f"one {'more' if way > 0 else 'less'} in {name}, which is {magnitude(near)}, changes {what}"
        entry, feature = bench.file(entry), bench.pool.feature(Merit.EDGE, text)
        if feature.id not in entry.features:
            bench.pool.give(entry, feature)


def seek_record(bench: Workbench, size: int, budget: int) -> None:
    """Climbs to the greatest answer, with one size at its limit and the others least.

    A loop or a table that is one too short fails only there, and often only one input has that answer.
    """
    knobs, (best, start) = bench.knobs, max(bench.extremes.values(), key=lambda record: record[0])
    edits = {each: weight for each, weight in edits_for(knobs).items() if each not in (resize, set_size)}
    top, height, risen = None, 0, 0
    for attempt in range(_CLIMB if best >= _LEAST_RECORD and knobs.is_single(size) else 0):
        sketch = bench.sketch((top or (bench.pool.rare(Merit.ANSWER) if attempt else start)).table)
        if bench.reference.work > budget or sketch.bounds(size, 0)[1] > _MOST_CLIMBED:
            break
        if attempt - risen > _PATIENCE * (1 + 2 * (height > best)):
            break
        if top:
            edit(sketch, edits, 1)
        elif attempt < _STARTS:
            for own in filter(knobs.is_single, knobs.sizes):
                sketch.put(own, [0], [sketch.bounds(own, 0)[own == size]])
        else:
            break
        entry = bench.look(sketch.table)
        if entry and (value := max(numbers_in(entry.output), default=0)) >= height:
            top, height, risen = entry, value, attempt if value > height else risen
    if top:
        bench.file(top)


def _views(bench: Workbench, a: PoolEntry, b: PoolEntry) -> list[tuple[str, Callable[[PoolEntry], Hashable]]]:
    views: list[tuple[str, Callable[[PoolEntry], Hashable]]] = [
        ("the kind of answer", lambda entry: entry.kind),
        ("the answer", lambda entry: entry.output),
    ]
    blocks = [
        at for at, pair in enumerate(zip(a.trace.hits, b.trace.hits, strict=False)) if pair[0] != pair[1]
    ]
    if blocks and bench.reference.probe:
        block = bench.rng.choice(blocks)
        line = bench.reference.probe.layout.block_lines[block]
        views += 2 * [
            (f"the branch at line {line}", lambda entry: tuple(entry.trace.hits[block : block + 1]))
        ]
    return views
