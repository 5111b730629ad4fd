import pytest

from setterkit.base.errors import SpecError
from setterkit.store.expectations import read_expectation


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("# expect: WA\r\n", "WA"),
        ("\ufeff// Expect: tle or wa", "WA or TLE"),
        ("/* expect: RE, score 7..20.5 */", "RE, score 7..20.5"),
        ("{ expect: 11 points }", "score 11"),
        ("(* expect: MLE *)", "MLE"),
        ("#!/bin/sh\n# expect: WA\n# expect: score 0", "WA, score 0"),
        ("expect: int = 5\n# we expect: nothing", "None"),
        ("# Expected: O(n log n)\n# expected: 42\nexpected = AC\n# otherwise TLE", "None"),
    ],
)
def test_an_expectation_is_read_from_a_comment(source, expected):
    assert str(read_expectation(source.encode(), "a.py")) == expected


@pytest.mark.parametrize("text", ["", "wrong", "WA and TLE", "score", "9..1", "1 or 2", "-5", "WА"])
def test_an_unreadable_one_is_refused(text):
    with pytest.raises(SpecError, match=r"a\.py:2: cannot read"):
        read_expectation(f"\n# expect: {text}".encode(), "a.py")


@pytest.mark.parametrize(
    "line",
    [
        *("# expected: WA", "// expects: TLE or MLE", "# exepct: score 30", "# expect WA", "# expect = WA"),
        *("import sys  # expect: WA", '"""expect: WA"""', "/* Expected - wa, score 7..20 */"),
        "\n" * 20 + "# expect: WA",
    ],
)
def test_one_that_would_be_passed_over_is_refused(line):
    with pytest.raises(SpecError, match=rf"a\.py:{len(line.splitlines())}: this looks like an expectation"):
        read_expectation(line.encode(), "a.py")
    assert read_expectation(line.encode(), "a.py", strict=False) is None
