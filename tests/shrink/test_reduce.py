import random

import pytest

from setterkit.loader.problem import parse_spec
from setterkit.shrink.reduce import shrink
from setterkit.validate.api import is_valid, read_values
from shrink_cases import ARRAY, CASES, lines, numbers


def shrunk(description, text, fails, **options):
    fmt = parse_spec(description.encode()).input
    tried = []

    def run(data):
        assert is_valid(fmt, data)
        tried.append(data)
        return bool(fails(read_values(fmt, data)))

    assert run(text.encode())
    result = shrink(fmt, text.encode(), run, **options)
    assert len(set(tried)) == len(tried) == result.runs + 1
    assert fails(read_values(fmt, result.data))
    return result


@pytest.mark.parametrize("name", CASES)
def test_reaches_the_smallest_input(name):
    description, make, fails, expected = CASES[name]
    result = shrunk(description, make(random.Random(1)), fails)
    if callable(expected):
        assert expected(read_values(parse_spec(description.encode()).input, result.data)), result.data
    else:
        assert result.data.decode() == expected
    assert result.finished
    assert result.runs <= 300


def test_a_large_input_takes_few_runs():
    values = numbers(random.Random(2), 100_000, 1, 10**6)
    values[31_337], values[77_777] = -1, 0
    result = shrunk(ARRAY % "-1e9..1e9", lines(len(values), values), lambda v: -1 in v.a and 0 in v.a)
    assert (result.data, result.minimal) == (b"2\n-1 0\n", True)
    assert result.runs < 100


def test_a_result_that_stays_large_is_not_called_minimal():
    result = shrunk(ARRAY % "1..9", lines(300, [1, 2] * 150), lambda v: v.a == [1, 2] * 150)
    assert (result.finished, result.minimal) == (True, False)
    assert result.runs < 300


@pytest.mark.parametrize(("limit", "runs"), [({"runs": 3}, 3), ({"seconds": 0}, 0)])
def test_stops_at_its_limit(limit, runs):
    result = shrunk(ARRAY % "1..999", lines(999, list(range(1, 1000))), lambda v: 500 in v.a, **limit)
    assert (result.runs, result.finished, result.minimal) == (runs, False, False)
