import contextlib
import io
import sys
from functools import cache
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import setterkit
from setterkit.store.seeds import seed_tests
from setterkit.store.workspace import open_problem, shipped_root

ROOT = shipped_root()
SAMPLES = {"clouds": 2, "world-tour": 3, "minesweeper": 4}
every_problem = pytest.mark.parametrize("name", SAMPLES)


@cache
def compiled(path):
    return compile(path.read_bytes(), path, "exec")


def output_of(path, data):
    """In this process, since starting Python would take most of the time."""
    with (
        mock.patch.object(sys, "stdin", io.StringIO(data.decode())),
        contextlib.redirect_stdout(io.StringIO()) as out,
    ):
        exec(compiled(path), {"__name__": "__main__"})
    return out.getvalue().encode()


@every_problem
def test_every_sample(name):
    problem, files = setterkit.load(name, ROOT), open_problem(ROOT, name)
    samples = [test for test in seed_tests(files) if test.sample]
    assert len(samples) == SAMPLES[name]
    assert "## Source" in (files.seeds_dir / "statement.md").read_text("utf-8")
    for sample in samples:
        assert problem.validate(sample.input).ok
        assert problem.solve(sample.input) == sample.answer.read_bytes()
        assert problem.check(
            sample.input, output_of(files.reference_dir / "brute.py", sample.input.read_bytes())
        ).ok


@every_problem
@settings(max_examples=60)
@given(data=st.data())
def test_reference_and_brute_force_agree_on_small_inputs(name, data):
    test, folder = data.draw(strategy_of(name)), ROOT / "reference" / name
    assert output_of(folder / "solution.py", test) == output_of(folder / "brute.py", test)


@cache
def strategy_of(name):
    return setterkit.load(name, ROOT).strategy()


@every_problem
def test_a_default_set_passes_the_brute_force_and_fails_each_wrong_solution(name):
    folder = ROOT / "reference" / name
    tests = setterkit.load(name, ROOT).generate(50, effort=0).tests
    assert [test.name for test in tests if output_of(folder / "brute.py", test.input) != test.answer] == []
    wrong = sorted(folder.glob("wrong/*.py"))
    assert len(wrong) >= 4
    assert [path.name for path in wrong if all(output_of(path, t.input) == t.answer for t in tests)] == []
