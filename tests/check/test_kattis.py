"""Each verdict here is the one that problemtools' default validator gives."""

import pytest

from setterkit.check.modes.table import compare
from setterkit.check.rules import Rules

NEAR = "float_absolute_tolerance 0.1"
SPACES = "space_change_sensitive"


@pytest.mark.parametrize(
    ("flags", "answer", "output", "accepted"),
    [
        ("", b"Yes 1\n", b"\r\n yES\v\f1", True),
        ("case_sensitive", b"Yes\n", b"yes\n", False),
        ("", "Åsa".encode(), "åsa".encode(), False),
        ("", "Åsa".encode(), "ÅSA".encode(), True),
        ("", b"1\n", b"\xef\xbb\xbf1\n", False),
        ("", b"\xef\xbb\xbf1\n", b"1\n", False),
        ("", b"1\n", b"1\n\x1a", False),
        ("", b"1 2", b"1\xc2\xa02", False),
        ("", b"1", b"1.0", False),
        ("", b"a", b"a\0b", True),
        ("", b"", b" \n", True),
        ("", b"1", b"", False),
        (SPACES, b"a b\n", b"A B\n", True),
        (SPACES, b"a b\r\n", b"a b\n", False),
        (SPACES, b"a\n", b"a", False),
        (SPACES, b"a\n", b" a\n", False),
        (f"{SPACES} {NEAR}", b"1 2\n", b"1.05 2\n", True),
        (f"{SPACES} {NEAR}", b"1 2\n", b"1.05\n2\n", False),
        *((NEAR, b"1", same, True) for same in (b"+1.", b".1E1", b"001", b"0x1p0", b"1e", b"1e+")),
        *((NEAR, b"1", other, False) for other in (b"1,0", b"0_1", b"1f", b"nan", b"1.2", "١".encode())),
        (NEAR, b"0", b"0x.", True),
        (NEAR, b"0.2", b"0.3", True),
        (NEAR, b"1", b"1.1", False),  # as doubles, they differ by a little more
        (NEAR, b"nan inf", b"NAN Inf", True),
        (NEAR, b"1e999", b"2e999", False),
        (NEAR, b"9007199254740993", b"9007199254740992", True),
        ("float_relative_tolerance 0.1", b"100", b"109", True),
        ("float_relative_tolerance 0.1", b"0", b"1e-9", False),
        ("float_tolerance 0.1", b"0 100", b"0.09 109", True),
    ],
)
def test_the_default_validator_s_verdicts(flags, answer, output, accepted):
    result = compare(Rules("kattis", args=tuple(flags.split())), output, answer)
    assert result.verdict == ("AC" if accepted else "WA")


def test_a_rejection_names_its_place():
    result = compare(Rules("kattis"), b"a\nb x\n", b"A b c\n")
    assert (result.line, result.column, result.message) == (2, 3, "expected 'c', found 'x'")
