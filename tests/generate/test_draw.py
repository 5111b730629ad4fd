from itertools import islice
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from setterkit.base.errors import SpecError
from setterkit.columns.chance import Source
from setterkit.columns.format import format_table
from setterkit.generate.analyse.blueprint import blueprint_of
from setterkit.generate.draw.attempts import FAMILIES, SCALES, draw
from setterkit.generate.draw.steps import construct
from setterkit.generate.draw.work import Work
from setterkit.generate.records import Starved
from setterkit.generate.style import Style
from setterkit.generate.suite import cases
from setterkit.loader.problem import parse_spec
from setterkit.validate.api import is_valid, read_values, validate

_BLOCKS = (Path(__file__).parent / "descriptions.txt").read_text().split("--- ")[1:]
DESCRIPTIONS = dict(block.split("\n", 1) for block in _BLOCKS)
_specs = {}


def spec_of(text):
    text = DESCRIPTIONS.get(text, text)
    return _specs.get(text) or _specs.setdefault(text, parse_spec(text.encode()))


def first_attempt(text, style, seed=1):
    """With no check and no retry."""
    return format_table(construct(Work(blueprint_of(spec_of(text).input), style, Source(seed))))


@pytest.mark.parametrize("name", DESCRIPTIONS)
def test_first_attempts_are_valid(name):
    valid = 0
    for seed, scale in enumerate((*SCALES, "full", "small")):
        try:
            valid += is_valid(spec_of(name).input, first_attempt(name, Style(scale), seed))
        except Starved:
            continue
    assert valid >= (3 if name in ("stack", "triple", "decimals") else 8)  # these lean on retries


@settings(max_examples=150)
@given(
    st.sampled_from(list(DESCRIPTIONS)),
    st.integers(0, 999),
    st.sampled_from(SCALES[:4]),
    st.sampled_from(FAMILIES),
)
def test_whatever_is_generated_validates(name, seed, scale, family):
    spec = spec_of(name)
    drawn = draw(spec.input, seed, scale, family)
    assert validate(spec, drawn.data, fast=False).ok
    assert drawn.data == draw(spec.input, seed, scale, family).data


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("complete", {"N": 50, "M": 1225}),
        ("directed", {"N": 30, "M": 870}),
        ("bipartite", {"N": 60, "M": 900}),
        ("pairs", {"N": 40, "M": 1560}),
        ("triangle", {"N": 40, "M": 780}),
        ("ranges", {"N": 40, "M": 820}),
        ("cells", {"K": 1600}),
        ("distinct-sum", {"N": 446}),
        ("by-index", {"N": 1000}),
        ("joined", {"N": 500, "M": 100}),
        ("dates", {"N": 360}),
        ("names", {"N": 1000}),
        ("strings-sorted", {"n": 909}),  # 26 of one letter, 676 of two and 207 of three
    ],
)
def test_tight_limits_are_reached_by_construction(name, sizes):
    values = read_values(spec_of(name).input, first_attempt(name, Style("full", balanced=False)))
    assert {key: values[key] for key in sizes} == sizes


def test_a_limit_on_a_sum_is_reached_by_one_case_and_by_many():
    fmt = spec_of("permutation").input
    found = [read_values(fmt, case.data) for case in islice(cases(fmt), 20)]
    assert any(values.N == [1000] for values in found)
    assert any(values.T == 200 and sum(values.N) == 1000 for values in found)
    assert any(values.T > 1 and values.N[0] > 900 for values in found)


def test_sizes_that_share_a_limit_take_turns_and_share_it():
    fmt = spec_of("matrix").input
    shapes = {(v.H, v.W) for v in (read_values(fmt, case.data) for case in islice(cases(fmt), 20))}
    assert {(1, 1), (1, 2000), (2000, 1), (44, 45)} <= shapes


def test_a_graph_is_dense_at_full_size():
    fmt = spec_of("simple").input
    assert b"46 1000\n" in [case.data[:8] for case in islice(cases(fmt), 20)]


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        (
            "input: [N M, {repeat: M, line: u v, graph: simple}]\nvalues: {N: 3, M: 4, u v: 1..N}",
            "graph: simple",
        ),
        ("input: [N, 'a[N]']\nvalues: {N: 11..20, a: 1..10}\nrequire: distinct(a)", "distinct(a)"),
        ("input: [N, 'a[N]']\nvalues: {N: 1e5..2e5, a: 3..9}\nrequire: sum(a) <= 2e5", "sum(a) <= 2e5"),
        ("input: [T, {repeat: T, line: N}]\nvalues: {T: 10, N: 1..5}\nrequire: sum(N) > 50", "sum(N) > 50"),
        ("input: [a b]\nvalues: {a b: 1..1e18}\nrequire: [a < b, b < a]", "a"),
        ("input: [H W]\nvalues: {H W: 1000..2000}\nrequire: H*W < 1e6", "H*W < 1e6"),
        (
            "input: [S]\nvalues: {S: {chars: ab, length: 1..5}}\nrequire: count(S, 'a') > 5",
            "count(S, 'a') > 5",
        ),
    ],
)
def test_impossible_limits_are_found_before_any_draw(text, rule):
    with pytest.raises(SpecError, match="no input can meet the limits") as caught:
        blueprint_of(spec_of(text).input)
    assert rule in caught.value.message


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("input: [a b]\nvalues: {a: 1..4, b: a..4}", 10),
        ("input: [N, 'p[N]']\nvalues: {N: 1..4, p: 1..N}\nrequire: permutation(p)", 33),
        ("input: [S]\nvalues: {S: {chars: ab, length: 0..3}}", 15),
        ("input: [N, {repeat: N-1, line: u v, graph: tree}]\nvalues: {N: 1..3, u v: 1..N}", 27),
        ("input: [x]\nvalues: {x: {digits: 1, signed: true}}", 19),
        ("input: [Q, {repeat: Q, one_of: {a: x, b | c: ''}}]\nvalues: {Q: 1..2, x: 1..2}", 20),
        (
            "input: [n a b c]\nvalues: {n: 3..7, a b c: 1..n}\nrequire: [a + b + c == n, 'distinct(a, "
            "b, c)']",
            12,
        ),
        ("input: [N]\nvalues: {N: 1..1e18}\nrequire: N*N < 50", 7),
    ],
)
def test_all_inputs_are_found_where_few_exist(text, number):
    assert len({case.data for case in cases(spec_of(text).input)}) == number


def test_a_hook_that_names_its_round_gets_local_repairs():
    def no_sevens(values):
        for at, value in enumerate(values.a):
            if value % 7 == 0:
                values.reject("a multiple of 7", "a", at)

    fmt = spec_of("input: [N, 'a[N]']\nvalues: {N: 1..300, a: 1..1e9}\ncheck: x.py:f").input
    values = read_values(fmt, draw(fmt, 1, "full", "uniform", hooks=lambda hook: no_sevens).data)
    assert values.N == 300
    assert len({value for value in values.a if value % 7}) > 250


def test_limits_that_allow_a_huge_file_are_cut():
    blueprint = blueprint_of(
        spec_of("input: [H W, {repeat: H, line: 'a[W]'}]\nvalues: {H W: 1..1e6, a: 0}").input
    )
    work = Work(blueprint, Style("full", "low", balanced=False), Source(1))
    assert construct(work).rows(2) == 10**7


OBSTACLES = """
input: [h w k, sx sy, {repeat: k, line: x y}]
values: {h w: 2..40, k: h*w-1, sx x: 1..h, sy y: 1..w}
require: ["x != sx or y != sy", "distinct(x, y)"]
"""
BOARDS = """
input: [t, {repeat: t, lines: [n, {repeat: n*n-n, line: x y}], require: "distinct(x, y)"}]
values: {t: 3, n: 2..12, x y: 1..n}
require: x + y != n + 1
"""
ONE_QUESTION = """
input:
  - q
  - repeat: q
    state: {size: 0}
    one_of: {put: {then: size += 1}, take: {when: size > 0, then: size -= 1}, ask: ""}
values: {q: 500}
require: ["count(kind, 'ask') == 1", "last(kind) == 'ask'"]
"""
ENDS_EMPTY = ONE_QUESTION.split("require")[0] + "require: count(kind, 'put') == count(kind, 'take')"
TRIPLES = """
input: [{repeat: 120, line: a b c}]
values: {a b c: 1..10}
require: ["distinct(a, b, c)", a < b < c]
"""
TIGHT = [OBSTACLES, BOARDS, ONE_QUESTION, ENDS_EMPTY, TRIPLES]


@pytest.mark.parametrize("family", ["consecutive", "countdown", "walk", "mountain", "periodic"])
def test_a_narrow_range_beyond_64_bits(family):
    fmt = spec_of("input: [n, 'a[n]']\nvalues: {n: 1..90, a: 1e20..1e20+9}").input
    assert all(draw(fmt, seed, scale, family) for seed in range(4) for scale in ("tiny", "full"))


@pytest.mark.parametrize("text", TIGHT, ids=range(len(TIGHT)))
def test_rules_that_meet_tightly_need_no_retry(text):
    for seed in range(6):
        assert is_valid(spec_of(text).input, first_attempt(text, Style("full"), seed))


def test_a_counter_may_add_up_an_array_of_one_kind_of_query():
    text = """
input:
  - q
  - repeat: q
    state: {held: 0}
    one_of: {put: {line: 'a[2]', then: held += sum(a)}, drop: {then: held *= 2}}
    require: held != 3
values: {q: 1..9, a: 0..2}
"""
    assert any(b"put" in draw(spec_of(text).input, seed, "small").data for seed in range(5))
