from contextlib import suppress
from pathlib import Path

import pytest

from setterkit.base.errors import SpecError
from setterkit.columns.chance import Source
from setterkit.generate.analyse.blueprint import Blueprint, blueprint_of
from setterkit.generate.draw.attempts import draw_style, judge_of
from setterkit.generate.options import options_of, style_of
from setterkit.generate.records import Starved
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
    assert drawn(Blueprint(fmt, 1000), choice).split()[:4] == [b"31", b"6", b"10000", b"3"]
    assert drawn(blueprint_of(fmt), choice).split()[:4] == [b"1000", b"32", b"10000", b"3"]
