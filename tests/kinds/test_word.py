import pytest

from setterkit.loader.problem import parse_spec
from setterkit.validate.api import validate


@pytest.mark.parametrize("fast", [False, True])
def test_a_words_length_is_checked_where_the_description_limits_it(fast):
    spec = parse_spec(
        b"input: [n, 'w[n]']\nvalues: {n: 1..99, w: {one_of: [a, bb, ccc], length: 2..3}}\n"
        b"subtasks: {short: {points: 1, values: {w: {length: 2}}}}"
    )
    found = [validate(spec, b"99\n" + b"bb " * 98 + last, fast=fast) for last in (b"a\n", b"bb\n", b"ccc\n")]
    assert [(each.ok, "short" in each.subtasks) for each in found] == [
        (False, False),
        (True, True),
        (True, False),
    ]
