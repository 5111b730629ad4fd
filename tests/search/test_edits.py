"""Edits followed by the repair should nearly always give a valid input, for every construct."""

import pytest

from setterkit.columns.chance import Source
from setterkit.columns.format import format_table
from setterkit.generate.draw.attempts import draw
from setterkit.loader.problem import parse_spec
from setterkit.model.structure import structure_of
from setterkit.search.edits.table import edit, edits_for
from setterkit.search.sketch import Knobs, Sketch, Vocabulary
from setterkit.search.slips import slips_of
from setterkit.search.traits import traits_of
from setterkit.shrink.repair import Repairer
from setterkit.validate.api import is_valid, read_table
from shrink_cases import CASES

FORMATS = {
    "singles": "input: [a b c]\n"
    "values: {a: -1e18..1e18, b: a..1e30, c: {range: 1..999, multiple_of: 3, not: 6}}",
    "choices": "input: [a w]\nvalues: {a: {one_of: [1, 5, 10]}, w: {one_of: [up, down]}}",
    "decimals": "input: [n, 'x[n]']\nvalues: {n: 0..9, x: {range: -5..5, decimals: 1..3}}",
    "long": "input: [x]\nvalues: {x: {digits: 1..500, signed: true}}",
    "pattern": "input: [s]\nvalues: {s: {pattern: '[a-c]+(-[0-9]{2})*', length: 2..30}}",
    "grid": "input: [h w, {repeat: h, line: s}]\nvalues: {h w: 1..50, s: {chars: '.#', length: w}}",
    "permutation": "input: [n, 'p[n]']\nvalues: {n: 1..99, p: 1..n}\nrequire: [permutation(p)]",
    "increasing": "input: [n, 'a[n]']\nvalues: {n: 1..99, a: 0..1e9}\nrequire: [increasing(a)]",
    "points": "input: [n, '(x y)[n]']\nvalues: {n: 1..20, x y: 1..9}\nrequire: ['distinct(x, y)', x != y]",
    "tree": "input: [n, {repeat: n-1, line: u v, graph: tree}]\nvalues: {n: 1..99, u v: 1..n}",
    "parents": "input: [n, 'p[i=2..n]']\nvalues: {n: 1..99, p: 1..i-1}",
    "graph": "input: [n m, {repeat: m, line: u v, graph: simple}]\n"
    "values: {n: 2..30, m: 0..n*(n-1)//2, u v: 1..n}",
    "cases": "input: [t, {repeat: t, lines: [n, 'a[n]']}]\n"
    "values: {t n: 1..99, a: 0..n}\nrequire: [sum(n) <= 500]",
    "until": "input: [{until: 0 0, repeat: 1..9, line: a b}]\nvalues: {a b: 1..99}",
    "copies": "input: [n, 'a[n]']\nvalues: {n: 1..99, a: 1..99}\nrequire: [max_count(a) <= 2]",
    "palindrome": "input: [n, 'a[n]']\nvalues: {n: 1..99, a: 1..1e9}\nrequire: [palindrome(a)]",
    "ranges": "input: [n, '(l r)[n]']\nvalues: {n: 1..99, l: 1..1e9, r: l..1e9}\nrequire: ['disjoint(l, r)']",
    "stack": """
input:
  - q
  - repeat: q
    state: {size: 0}
    one_of:
      push: {line: x, then: size += 1}
      pop: {line: k, when: size > 0, then: size -= k}
values: {q: 1..99, x: 1..9, k: 1..size}
""",
}


def edited(description):
    """How many of 150 edits in a chain were valid once repaired, and the different inputs among them."""
    fmt = parse_spec(description.encode()).input
    knobs, rng = Knobs(structure_of(fmt)), Source(1, description)
    repairer, edits, valid = Repairer(knobs.structure, rng, 200), edits_for(knobs), 0
    first = draw(fmt, 1, "tiny").data
    inputs = {first: read_table(fmt, first)}

    def sketch_of(table):
        return Sketch(knobs, repairer, Vocabulary((100,), ("ab",)), table, rng.choice(list(inputs.values())))

    for _ in range(150):
        edit(sketch := sketch_of(rng.choice(list(inputs.values())[-5:])), edits, 2)
        if (table := repairer.repaired(sketch.table)) and is_valid(fmt, data := format_table(table)):
            valid += 1
            inputs.setdefault(data, table)
            assert list(traits_of(knobs, table))
            assert format_table(repairer.repaired(read_table(fmt, data))) == data  # a valid input stays
    misread = set()
    for table in list(inputs.values())[-10:]:
        for _, slip in slips_of(knobs):
            slip(sketch := sketch_of(table))
            misread.add(
                (twin := repairer.repaired(sketch.table)) and format_table(twin) != format_table(table)
            )
    assert True in misread
    return valid, inputs


@pytest.mark.parametrize("name", FORMATS)
def test_edited_inputs_are_valid_and_varied(name):
    valid, inputs = edited(FORMATS[name])
    assert valid >= 125
    assert len(inputs) >= (6 if name == "choices" else 50)


@pytest.mark.parametrize("name", CASES)
def test_whatever_can_be_shrunk_can_be_searched(name):
    valid, inputs = edited(CASES[name][0])
    assert valid >= 60  # a count of characters, or connectedness, is left to the validator
    assert len(inputs) >= 12
