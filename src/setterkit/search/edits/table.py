"""The table of edits, and how often each is made."""

from __future__ import annotations

from collections.abc import Callable

from setterkit.search.edits import numbers as number_edits
from setterkit.search.edits import rows as row_edits
from setterkit.search.edits import strings as string_edits
from setterkit.search.sketch import Knobs, NotApplicable, Sketch

Edit = Callable[[Sketch], None]


def edits_for(knobs: Knobs) -> dict[Edit, float]:
    numbers, strings, sizes, lists = map(bool, (knobs.numbers, knobs.strings, knobs.sizes, knobs.lists))
    columns, grids = (not all(map(knobs.is_single, fields)) for fields in (knobs.numbers, knobs.strings))
    weights: dict[Edit, float] = {
        number_edits.change_number: 10 * numbers,
        number_edits.move_amount: 1.5 * numbers,
        number_edits.to_corner: 1 * numbers,
        number_edits.change_column: 4 * columns,
        number_edits.change_scale: 1.5 * numbers,
        string_edits.change_string: 10 * strings,
        string_edits.paint: 2 * grids,
        row_edits.reorder_column: 2.5 * (columns or grids),
        row_edits.copy_column: 1.5 * (columns or grids),
        row_edits.reorder_rows: 1.5 * lists,
        row_edits.redraw_row: (0.7 + 3 * bool(knobs.keys)) * lists,
        row_edits.resize_list: 0.7 * lists,
        row_edits.resize: 4 * sizes,
        row_edits.set_size: 1 * sizes,
        row_edits.borrow: 0.5,
    }
    return {edit: weight for edit, weight in weights.items() if weight}


def edit(sketch: Sketch, weights: dict[Edit, float], times: int) -> None:
    for _ in range(4 * times + 4):
        try:
            sketch.rng.weighted(weights)(sketch)
        except NotApplicable:
            continue
        if not (times := times - 1):
            return
