"""`connected` and `reachable` of a grid, against brute force and as they are built."""

import random

import pytest

import constraint_kit
from constraint_kit import both, distances, drawn, text
from setterkit.base.errors import SpecError
from setterkit.generate.draw.attempts import draw
from setterkit.shrink.reduce import shrink

WAY, ONE = "reachable(row, 'S', 'T', '.')", "connected(row, '.S')"
MAZE = [WAY, "count(row, 'S') == 1", "count(row, 'T') == 1"]


def spec_of(require, size="1..41", each=(), length="w", **more):
    body = f"h w, {{repeat: i=1..h, line: row, require: {list(each)}}}"
    return constraint_kit.spec_of(
        body, f"h w: {size}, row: {{chars: '.#ST', length: {length}}}", require, **more
    )


def cells(rows, chars):
    return {(y, x) for y, row in enumerate(rows) for x, char in enumerate(row) if char in chars}


def flood(start, floor):
    return distances(
        start, lambda at: floor & {(at[0] + d, at[1] + e) for d, e in ((0, 1), (1, 0), (0, -1), (-1, 0))}
    )


def way(rows):
    """The length of the shortest, or None."""
    floods = (flood(start, cells(rows, ".T")) for start in cells(rows, "S"))
    return min((found[goal] for found in floods for goal in cells(rows, "T") if goal in found), default=None)


def is_one(rows):
    floor = cells(rows, ".S")
    return not floor or set(flood(min(floor), floor)) == floor


@pytest.mark.parametrize(("rule", "brute"), [(WAY, lambda rows: way(rows) is not None), (ONE, is_one)])
@pytest.mark.parametrize("band", [3, 11, 1 << 20])
def test_both_paths_agree_with_brute_force(rule, brute, band, monkeypatch):
    monkeypatch.setattr("setterkit.constraints.grid_cells._BAND", band)
    spec, rng, good = spec_of([rule], "0..9", length="1..9", cases=999), random.Random(1), []
    for _ in range(250):
        w, ragged = rng.randint(1, 6), rng.choice((0, 0, 3))
        rows = [
            "".join(rng.choices(".#ST", (5, 5, 1, 1), k=w + rng.randint(0, ragged)))
            for _ in range(rng.randint(0, 7))
        ]
        case = text((len(rows), w), *zip(rows))
        assert both(spec, b"1\n" + case).ok == brute(rows), rows
        good += [case] * brute(rows)
    assert 30 < len(good) < 220
    assert both(spec, text([len(good)]) + b"".join(good)).ok


@pytest.mark.parametrize(
    ("rule", "rows", "place", "why"),
    [
        (WAY, "#S# .#T", (3, 3), "no way through '.' leads here from the 'S' in column 2 of line 2"),
        (WAY, "#S# ...", (3, 1), "the grid has no 'T'"),
        (ONE, "..# ##S", (3, 3), "joins this cell to the one in column 1 of line 2"),
    ],
)
def test_a_fault_has_its_place(rule, rows, place, why):
    (fault,) = both(spec_of([rule]), text((2, 3), *zip(rows.split()))).problems
    assert (fault.line, fault.column) == place
    assert why in fault.message


@pytest.mark.parametrize(
    "each",
    [
        [],
        ["i > 1 or row[1] == 'S'", "i < h or row[w] == 'T'"],
        ["row[1] == '#'", "row[w] == '#'", "1 < i < h or count(row, '#') == w"],
    ],
)
def test_ways_are_long_and_short(each):
    grids = [values.row for values, _ in drawn(spec_of(MAZE, "4..41", each), 20)]
    assert all(len(rows) == len(rows[0]) == 41 for rows in grids)
    assert min(map(way, grids)) < 100
    assert max(map(way, grids)) > 41 * 41 // 3


@pytest.mark.parametrize(
    "require",
    [[*MAZE, "count(row, '#') == h * w * 3 // 4"], [ONE, "count(row, '.') == h * w // 3"], [*MAZE, ONE]],
)
def test_counts_are_kept(require):
    for values, _ in drawn(spec_of(require, "3..41")):
        assert (values.h, values.w) == (41, 41)
        assert way(values.row) if WAY in require else is_one(values.row)
    ((values, _),) = drawn(spec_of(require, "3..9", cases=60), 1)
    assert len({*map(tuple, values.row)}) > 40


def test_limits_that_no_input_meets():
    with pytest.raises(SpecError, match="no room for 'reachable"):
        draw(spec_of([WAY], "1").input, 1)


def test_a_character_that_the_grid_never_holds_is_refused():
    with pytest.raises(SpecError, match="'row' never holds 'o'"):
        spec_of(["connected(row, '.o')"])


def test_it_shrinks():
    fmt = spec_of(MAZE).input
    h, w, *_ = shrink(fmt, draw(fmt, 1, "full").data, lambda data: b"#" in data).data.split()
    assert int(h) * int(w) <= 4


@pytest.mark.parametrize("walls", ["<= 60", "== 500"])
def test_a_goal_is_walled_off_at_full_size(walls):
    spec = spec_of([f"not {WAY}", *MAZE[1:], f"count(row, '#') {walls}"])
    found = [values.row for values, _ in drawn(spec, 6)]
    assert {(len(rows), len(rows[0]), way(rows)) for rows in found} == {(41, 41, None)}
    assert max(len(flood(*cells(rows, "S"), cells(rows, "."))) for rows in found) > 400
