from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from setterkit.columns.chance import Source
from setterkit.columns.convert import table_of
from setterkit.generate.analyse.blueprint import blueprint_of
from setterkit.generate.draw.attempts import draw, draw_style, judge_of
from setterkit.generate.openings import openings
from setterkit.generate.options import options_of, style_of
from setterkit.generate.records import Starved
from setterkit.loader.problem import parse_spec
from setterkit.search.recipes.genome import Defect, Genome, flawed, grown, some_flaw
from setterkit.search.recipes.sorts import sorts_of
from setterkit.validate.api import is_valid, read_values

_BLOCKS = (Path(__file__).parents[1] / "generate/descriptions.txt").read_text().split("--- ")[1:]
DESCRIPTIONS = dict(block.split("\n", 1) for block in _BLOCKS)


@pytest.mark.parametrize("name", DESCRIPTIONS)
def test_any_genome_gives_a_valid_input_or_starves(name):
    fmt = parse_spec(DESCRIPTIONS[name].encode()).input
    blueprint, judge, rng = blueprint_of(fmt), judge_of(fmt, None), Source(name)
    if len((small := draw(fmt, 1, "tiny")).data) > 5000:
        return
    pattern, plain = table_of(fmt, read_values(fmt, small.data)), draw(fmt, 1, 60)
    echoes = {gene: ("latest", 0) for gene, own in options_of(blueprint).items() if ("latest", 0) in own}
    found = [plain]
    for choice in (echoes, *dict(openings(blueprint)).values()):
        with suppress(Starved):
            found.append(draw_style(blueprint, style_of(choice, 60), rng, judge))
    for seed in range(4):
        with suppress(Starved):
            found.append(grown(fmt, plain, pattern, rng.child(seed), judge))
        with suppress(Starved):
            found += [flawed(plain, flaw, rng, judge)] if (flaw := some_flaw(fmt, rng)) else []
    for drawn in found:
        sorts = list(sorts_of(blueprint, SimpleNamespace(drawn=drawn, genome=Genome({}, 60, 0))))
        assert is_valid(fmt, drawn.data) and len(dict(sorts)) == len(sorts)


@pytest.mark.parametrize(
    ("place", "change", "line"),
    [
        ("last", "raised", b"4 7 4 7 8"),
        ("first", "lowered", b"3 7 4 7 7"),
        ("last", "swapped", b"4 7 7 7 4"),
        ("middle", "copied", b"4 7 7 7 7"),
        ("last", "replaced", b"4 7 4 7 4"),
        ("first", "replaced throughout", b"7 7 7 7 7"),
    ],
)
def test_a_flaw_makes_one_change(place, change, line):
    fmt = parse_spec(b'input: ["a[5]"]\nvalues: {a: 1..9}').input
    drawn = replace(draw(fmt, 1), table=table_of(fmt, read_values(fmt, b"4 7 4 7 7\n")))
    assert flawed(drawn, Defect(0, place, change), Source(1), judge_of(fmt, None)).data == line + b"\n"
