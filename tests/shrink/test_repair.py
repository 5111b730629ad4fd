"""The one repair: without a random source it only takes away, and with one it also adds."""

import pytest

from setterkit.columns.chance import Source
from setterkit.columns.format import format_table
from setterkit.loader.problem import parse_spec
from setterkit.model.structure import structure_of
from setterkit.model.table import BLANK, ints, select_rows
from setterkit.shrink.columns import select, with_column
from setterkit.shrink.repair import Repairer
from setterkit.validate.api import is_valid, read_table, read_values
from shrink_cases import ARRAY, CASES, GRID, TREE


def repaired(description, data, rng=None, **changes):
    fmt = parse_spec(description.encode()).input
    table = read_table(fmt, data)
    for field in fmt.fields:
        if field.name in changes:
            table = with_column(table, field.id, ints(changes[field.name]))
    table = Repairer(structure_of(fmt), rng, room=100).repaired(table)
    assert table is None or is_valid(fmt, format_table(table))
    return table and format_table(table)


@pytest.mark.parametrize("rng", [None, Source(1)])
@pytest.mark.parametrize(
    ("require", "changes", "expected"),
    [
        ("n > 0", {"n": [2]}, b"2\n1 2\n"),
        ("n > 0", {"a": [-5, 2, 10**30]}, b"3\n1 2 9\n"),
        ("increasing(a)", {"a": [9, 4, 9]}, b"3\n4 8 9\n"),
        ("permutation(a)", {"a": [7, 2, 7]}, b"3\n2 1 3\n"),
        ("sum(a) == 6", {"a": [3, 2, 3]}, b"3\n1 2 3\n"),
    ],
)
def test_changes_as_little_as_it_can(require, changes, expected, rng):
    assert repaired(ARRAY % "1..9" + f"require: [{require}]", b"3\n1 2 3\n", rng, **changes) == expected


def test_adds_rows_and_characters_only_with_a_random_source_and_within_its_room():
    assert repaired(GRID, b"1 2\n#.\n", h=[3], w=[4]) is None
    assert repaired(GRID, b"1 2\n#.\n", Source(1), h=[3], w=[4]).startswith(b"3 4\n#.")
    assert repaired(GRID, b"1 2\n#.\n", Source(1), h=[50], w=[50]) is None


@pytest.mark.parametrize("seed", range(5))
def test_a_tree_grows_into_a_tree(seed):
    assert repaired(TREE, b"3\n1 2\n2 3\n", Source(seed), n=[9]).startswith(b"9\n1 2\n2 3\n")


def test_a_blank_round_gets_a_kind_and_its_values():
    fmt = parse_spec(CASES["queries"][0].encode()).input
    table, repairer = read_table(fmt, b"2 1\n0 0\n1 1 0\n"), Repairer(structure_of(fmt), Source(1), room=9)
    blank = select_rows(table, 2, ints([BLANK]), ints([1]))
    rounds = [read_values(fmt, format_table(repairer.repaired(blank, {2: ints([0])}))) for _ in range(20)]
    assert {values.l[0] is None for values in rounds} == {True, False}
    assert len({values.x[0] for values in rounds}) > 3


def test_a_sign_stays_with_its_long_integer():
    fmt = parse_spec((ARRAY % "{digits: 1..9, signed: true}").encode()).input
    digits = structure_of(fmt).series[-1]
    table = select(read_table(fmt, b"3\n-12 34 -5\n"), digits, ints([1, 3, 2, 4, 4]), ints([1, 2, 2]))
    assert format_table(table) == b"3\n-2 43 -55\n"
