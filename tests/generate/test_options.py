from collections import defaultdict
from contextlib import suppress
from itertools import islice
from pathlib import Path

import pytest

from setterkit.base.errors import SpecError
from setterkit.columns.chance import Source
from setterkit.generate.analyse.blueprint import Blueprint, blueprint_of
from setterkit.generate.draw.attempts import draw_style, judge_of
from setterkit.generate.openings import openings
from setterkit.generate.options import options_of, style_of
from setterkit.generate.records import Starved
from setterkit.generate.suite import cases
from setterkit.loader.problem import parse_spec

_BLOCKS = (Path(__file__).parent / "descriptions.txt").read_text().split("--- ")[1:]
DESCRIPTIONS = dict(block.split("\n", 1) for block in _BLOCKS)


def drawn(blueprint, choice, seed=0):
    return draw_style(blueprint, style_of(choice), Source(seed), judge_of(blueprint.source, None)).data


@pytest.mark.parametrize("name", DESCRIPTIONS)
def test_a_scale_model_draws_small_valid_inputs_from_any_choice(name):
    fmt = parse_spec(DESCRIPTIONS[name].encode()).input
    try:
        model = Blueprint(fmt, 200)
    except SpecError:  # its least input is larger
        assert blueprint_of(fmt).bulk > 200
        return
    options, rng, found = options_of(blueprint_of(fmt)), Source(name), []
    for seed in range(3):
        with suppress(Starved):
            found.append(drawn(model, {gene: rng.choice(list(own)) for gene, own in options.items()}, seed))
    assert found and all(len(data.split()) < 5000 for data in found)


def test_a_model_keeps_the_proportions_and_a_choice_keeps_its_meaning():
    text = 'input: [h w k, {repeat: h, line: "a[w]"}]\nvalues: {h w: 1..1000, k: 1..1e8, a: 0..1e9}'
    fmt = parse_spec(text.encode()).input
    choice = {(0, "size"): ("full", 0), (1, "size"): ("root", 0)}
    choice |= {(2, "family"): ("high", 0), (2, "window"): ("bottom", "middle")}
    choice |= {(3, "family"): ("high", 0), (3, "window"): ("zero", 3)}
    assert drawn(Blueprint(fmt, 1000), choice).split()[:4] == [b"32", b"6", b"10000", b"3"]
    assert drawn(blueprint_of(fmt), choice).split()[:4] == [b"1000", b"32", b"10000", b"3"]


@pytest.mark.parametrize(
    ("text", "head"),
    [
        ('input: [n, "a[n]"]\nvalues: {n a: 1..1e5}', [b"874"]),
        (
            "input: [n m, {repeat: n, line: s}]\nvalues: {n m: 1..1e6, s: {chars: ab, length: m}}\n"
            "require: n*m <= 1e6",
            [b"1000", b"2"],
        ),
    ],
)
def test_a_model_is_about_as_large_as_its_room(text, head):
    choice = {(0, "size"): ("full", 0), (-1, "shares"): ("first", 0)}
    assert drawn(Blueprint(parse_spec(text.encode()).input, 1000), choice).split()[: len(head)] == head


def opened(text, purpose):
    """The lines of each opening with this purpose, on a model."""
    fmt = parse_spec(text.encode()).input
    choices = [choice for why, choice in openings(blueprint_of(fmt)) if purpose in why]
    model = Blueprint(fmt, 1000)
    return [drawn(model, choice, seed).decode().splitlines() for seed, choice in enumerate(choices)]


def distance(edges, start, goal):
    near, far = defaultdict(list), {start: 0}
    for u, v in edges:
        near[u].append(v), near[v].append(u)
    for u in (queue := [start]):
        for v in near[u]:
            if v not in far:
                far[v] = far[u] + 1
                queue.append(v)
    return far.get(goal, -1)


@pytest.mark.parametrize(("count", "word", "least"), [("n-1", "tree", 499), ("m", "connected simple", 70)])
def test_an_opening_puts_the_target_far_away_under_shuffled_labels(count, word, least):
    text = f"input: [n m s t, {{repeat: {count}, line: u v, graph: {word}}}]\n"
    [[head, *lines]] = opened(text + "values: {n: 2..500, m: 1..1000, s t u v: 1..n}", "far")
    edges = [tuple(map(int, line.split())) for line in lines]
    assert head.split()[2:] == ["1", "500"] and distance(edges, 1, 500) >= least
    assert sum(abs(u - v) < 9 for u, v in edges) < 100


@pytest.mark.parametrize("side", [30, 31])
def test_an_opening_has_a_corridor_from_one_mark_to_the_other(side):
    text = f"""input: [h w, {{repeat: h, line: row}}]
values: {{h w: 2..{side}, row: {{chars: "S.#G", length: w}}}}
require: ["count(row, 'S') == 1", "count(row, 'G') == 1"]"""

    def walked(rows):
        cells = {(i, j): c for i, row in enumerate(rows) for j, c in enumerate(row) if c != "#"}
        edges = [((i, j), to) for i, j in cells for to in ((i + 1, j), (i, j + 1)) if to in cells]
        return distance(edges, *(cell for cell in cells if cells[cell] in "SG"))

    assert max(walked(lines[1:]) for lines in opened(text, "corridor")) > 400


@pytest.mark.parametrize("rule", ["1..1e18", "{chars: a-z, length: 8..12}"])
def test_an_opening_names_keys_that_came_before(rule):
    text = "input: [q, {repeat: q, one_of: {add: x, ask: y}}]\nvalues: {q: 1..1e5, x y: " + rule + "}"
    for lines in opened(text, "earlier"):
        rows = [line.split() for line in lines[1:]]
        first = {key: at for at, (_, key) in reversed(list(enumerate(rows)))}
        assert sum(kind == "ask" and first[key] < at for at, (kind, key) in enumerate(rows)) > len(rows) / 7
        assert len(first) > len(rows) / 30


def test_an_opening_chains_rows_that_point_back():
    found = opened("input: [q, {repeat: i=0..q-1, line: k}]\nvalues: {q: 1..300, k: -1..i-1}", "chains")
    assert [lines[-3:] for lines in found] == [["296", "297", "298"], ["295", "296", "297"]]


def test_an_opening_gives_one_value_most_of_a_sum_and_few_none():
    [lines] = opened('input: [n, "a[n]"]\nvalues: {n: 1..500, a: 0..1e4}\nrequire: sum(a) <= 1e4', "sum")
    values = sorted(map(int, lines[1].split()))
    assert values[-1] > 5000 and values[-2] <= 10 and values[200] > 0


def test_an_opening_has_a_small_graph_that_is_neither_sparse_nor_complete():
    [lines] = opened(
        "input: [n m, {repeat: m, line: u v, graph: simple}]\nvalues: {n m: 1..1e5, u v: 1..n}", "dense"
    )
    n, m = map(int, lines[0].split())
    assert 10 <= n <= 160 and n * (n - 1) // 11 < m < n * n // 3


@pytest.mark.parametrize(("word", "head"), [("simple", b"22 231"), ("directed simple", b"16 240")])
def test_a_set_has_the_largest_complete_graph(word, head):
    text = (
        f"input: [n m, {{repeat: m, line: u v, graph: {word}}}]\nvalues: {{n: 1..200, m: 0..250, u v: 1..n}}"
    )
    first = islice(cases(parse_spec(text.encode()).input, 1), 25)
    assert [case.data[:6] for case in first if case.keep and "complete" in case.why] == [head]
