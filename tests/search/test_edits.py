"""Edits followed by mending should nearly always give a valid input, for every construct."""

import pytest

from setterkit.columns.chance import Source
from setterkit.loader.problem import parse_spec
from setterkit.model.values import flatten
from setterkit.search.draft import Draft, Vocabulary
from setterkit.search.edits.table import edit, edits_for
from setterkit.search.repair import Mender
from setterkit.search.rows import Anatomy, Row
from setterkit.search.slips import slips_of
from setterkit.search.traits import traits_of
from setterkit.validate.api import is_valid, read_values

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


@pytest.mark.parametrize("name", FORMATS)
def test_edited_inputs_are_valid_and_varied(name):
    fmt = parse_spec(FORMATS[name].encode()).input
    anatomy, rng = Anatomy(fmt), Source(1, name)
    mender, edits, kept, inputs, valid = Mender(anatomy, rng, 200), edits_for(anatomy), [], set(), 0
    for _ in range(150):
        root = rng.choice(kept[-5:]).copy() if kept else Row()
        if kept:
            edit(Draft(anatomy, rng, Vocabulary((100,), ("ab",)), root, rng.choice(kept)), edits, 2)
        if (mended := mender.mend(root)) and is_valid(fmt, mended[0]):
            valid += 1
            if mended[0] not in inputs:
                kept.append(root)
            inputs.add(mended[0])
            assert list(traits_of(anatomy, root))
            again = anatomy.tree_of(flatten(fmt, read_values(fmt, mended[0])))
            assert mender.mend(again) == mended  # a valid input is left as it is
    assert valid >= 125
    assert len(inputs) >= (6 if name == "choices" else 50)
    changed = set()
    for root in kept[-10:]:
        for _, slip in slips_of(anatomy, 0):
            slip(twin := root.copy())
            changed.add(mender.mend(twin) != mender.mend(root))
    assert True in changed
