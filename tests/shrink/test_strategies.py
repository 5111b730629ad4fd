import pytest
from hypothesis import find, given, settings
from hypothesis import strategies as st

import setterkit
from setterkit.base.errors import UsageError
from setterkit.loader.problem import parse_spec
from setterkit.shrink.reduce import shrink
from setterkit.shrink.strategies import inputs
from setterkit.validate.api import is_valid, read_values
from shrink_cases import CASES


def format_of(name):
    return parse_spec(CASES[name][0].encode()).input


@pytest.mark.parametrize("name", CASES)
def test_inputs_are_valid_and_varied(name):
    fmt, seen = format_of(name), set()

    @settings(max_examples=8)
    @given(inputs(fmt))
    def collect(data):
        assert is_valid(fmt, data)
        seen.add(data)

    collect()
    assert len(seen) >= 2


@settings(max_examples=15)
@given(st.sampled_from(sorted(CASES)), st.data())
def test_any_failure_shrinks_to_a_valid_input_that_still_fails(name, choices):
    fmt = format_of(name)
    data = choices.draw(inputs(fmt, size=5))
    token = choices.draw(st.sampled_from(data.split() or [b""]))
    result = shrink(fmt, data, lambda candidate: token in candidate, runs=40)
    assert token in result.data
    assert is_valid(fmt, result.data)


@settings(max_examples=20)
@given(inputs(format_of("a grid"), size=2))
def test_size_bounds_the_lengths(data):
    assert max(map(int, data.split()[:2])) <= 3


def test_hypothesis_shrinks_the_values_and_the_length():
    fmt = format_of("one value")
    found = find(
        inputs(fmt, size=2),
        lambda data: max(read_values(fmt, data).a) > 1000,
        settings=settings(max_examples=500),
    )
    assert found == b"1\n1001\n"


def test_the_library_offers_them():
    problem = setterkit.load("minesweeper")

    @settings(max_examples=10)
    @given(problem.strategy(subtask="no-mines"))
    def check(data):
        assert "no-mines" in problem.validate(data).subtasks

    check()
    with pytest.raises(UsageError, match="size must lie"):
        problem.strategy(size=10**6)
