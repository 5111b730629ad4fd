import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from setterkit.base.errors import UsageError
from setterkit.infer.api import draft
from setterkit.infer.examples import Example
from setterkit.loader.problem import parse_spec
from setterkit.validate.api import validate


def drafted(*texts):
    """The draft, which must accept its own examples."""
    found = draft([Example(f"{n}.in", len(text), text.__str__) for n, text in enumerate(texts, 1)])
    spec = parse_spec(found.text.encode())
    for text in texts:
        assert validate(spec, text.encode()).problems == (), found.text
    return found


def shape(found):
    lines = found.text.partition("values:")[0].replace("  # guess", "").splitlines()[1:]
    return " / ".join(
        re.sub(r"^(- )?(line: |lines:)?", "", line.strip()) for line in lines if line.strip() != "lines:"
    )


class Maker(random.Random):
    def row(self, size, low=1, high=10**9):
        return " ".join(str(self.randint(low, high)) for _ in range(size))

    def word(self, size, chars):
        return "".join(self.choices(chars, k=size))

    def tree(self, size):
        names = self.sample(range(1, size + 1), size)
        return [f"{names[i]} {names[self.randrange(i)]}" for i in range(1, size)]

    def cases(self, make, size):
        count = self.randint(3, 5)
        return [count, *(line for _ in range(count) for line in make(self.randint(1, size)))]

    def queries(self, size, count):
        def query():
            left, right = sorted(self.choices(range(1, size + 1), k=2))
            return self.choice([f"1 {left} {self.randint(-(10**9), 10**9)}", f"2 {left} {right}"])

        return [query() for _ in range(count)]


FORMATS = {
    "n / a[n]": lambda r, n: [n, r.row(n)],
    "n / a[2*n]": lambda r, n: [n, r.row(2 * n)],
    "n m / a[n] / b[m]": lambda r, n: [f"{n} {n % 7 + 1}", r.row(n), r.row(n % 7 + 1)],
    "n m / repeat: n / a[m]": lambda r, n: [f"{n} {n % 7 + 1}", *(r.row(n % 7 + 1) for _ in range(n))],
    "n m / repeat: n / row": lambda r, n: [f"{n} {n % 7 + 2}", *(r.word(n % 7 + 2, "01") for _ in range(n))],
    "n / repeat: n / m a[m]": lambda r, n: [n, *(f"{i % 5} {r.row(i % 5)}".strip() for i in range(n))],
    "n / repeat: i=1..n / a[i]": lambda r, n: [n, *(r.row(i + 1) for i in range(n))],
    "n / repeat: n / x y / repeat: n / z c": lambda r, n: [n, *(r.row(2) for _ in range(2 * n))],
    "n / repeat: n-1 / u v / graph: tree": lambda r, n: [n, *r.tree(n)],
    "n / p[i=2..n] / graph: tree": lambda r, n: [n, " ".join(r.row(1, 1, i) for i in range(1, n))],
    "n / repeat: n / text": lambda r, n: [
        n,
        *(" ".join(r.word(4, "abcdefgh") for _ in range(i % 4 + 1)) for i in range(n)),
    ],
    "repeat: 9 / a[9]": lambda r, n: [r.row(9, 0, 9) for _ in range(9)],
    "until: eof / repeat: 5..30 / x y": lambda r, n: [r.row(2) for _ in range(n)],
    "until: 0 / repeat: 3..3 / n / a[n]": lambda r, n: [*(x for k in (n, 1, 4) for x in (k, r.row(k))), 0],
    'n / repeat: n / one_of: / pop: "" / push: x': lambda r, n: [
        n,
        *(["pop", f"push {r.row(1)}"][i % 2] for i in range(n)),
    ],
    "x n / repeat: n / one_of: / 1: y / 2: z c": lambda r, n: [
        f"{n + 50} {n}",
        *(f"{i % 2 + 1} {r.row(i % 2 + 1)}" for i in range(n)),
    ],
    "T / repeat: T / n / a[n]": lambda r, n: r.cases(lambda k: [k, r.row(k)], n),
    "T / repeat: T / n / s": lambda r, n: r.cases(lambda k: [k, r.word(k, "01")], n),
    "T / repeat: T / s / t": lambda r, n: r.cases(lambda k: [r.word(k, "ab"), r.word(k + 2, "ab")], n),
    "T / repeat: T / repeat: 8 / s": lambda r, n: r.cases(lambda k: [r.word(8, ".*") for _ in range(8)], n),
    "T / repeat: T / n m / repeat: n / row": lambda r, n: r.cases(
        lambda k: [f"{k} {k % 5 + 2}", *(r.word(k % 5 + 2, ".#") for _ in range(k))], n
    ),
    "T / repeat: T / n m / a[n] / repeat: n-1 / u v / graph: "
    "tree / repeat: m / one_of: / 1: x y / 2: l r": lambda r, n: r.cases(
        lambda k: [f"{k} {k % 6 + 4}", r.row(k), *r.tree(k), *r.queries(k, k % 6 + 4)], n
    ),
}


@pytest.mark.parametrize("expected", FORMATS)
def test_structure(expected):
    maker = Maker(1)
    texts = ["".join(f"{line}\n" for line in FORMATS[expected](maker, size)) for size in (5, 9, 30)]
    assert shape(drafted(*texts)) == expected


def test_the_first_case_may_have_no_edges():
    found = drafted("4\n1\n3\n1 2\n3 1\n2\n2 1\n4\n1 4\n4 2\n3 4\n")
    assert shape(found) == "T / repeat: T / n / repeat: n-1 / u v / graph: tree"
    assert "sum(n) <= 10  # guess" in found.text


@pytest.mark.parametrize(
    ("texts", "rule"),
    [
        (["3\n2 3 1\n", "6\n6 1 5 2 3 4\n"], "a: 1..n  # guess\nrequire:\n  - permutation(a)"),
        (["2\n-200000 7\n", "3\n0 0 1000000000\n"], "a: -2e5..1e9"),
        (["0.50\n", "-12.125\n", "3\n"], "x: {range: -12.125..3, decimals: 0..3}"),
        (["-0.00\n", "1.5\n"], "{pattern: '-?[0-9]+(\\.[0-9]+)?', length: 3..5}"),
        (["07:30\n", "23:59\n"], '{pattern: "[0-9]{2}:[0-9]{2}"}'),
        (["9" * 30 + "\n", "-5\n"], "{digits: 1..30, signed: true}"),
        (["0042\n", "7\n"], '{chars: "0247", length: 1..4}'),
        (['a-"\\#\n', "^\n"], '{chars: "\\"#\\\\^a-", length: 1..5}'),
        (["привіт\n", "так\n"], "length: 3..6}"),
    ],
)
def test_rules(texts, rule):
    assert rule in drafted(*texts).text


def test_every_rule_is_marked_as_a_guess():
    rules = drafted("2 3\n..#\n#..\n").text.partition("values:\n")[2].splitlines()
    assert len(rules) == 3 and all(rule.endswith("  # guess") for rule in rules)


def test_a_rare_kind_of_line_deep_in_a_large_example_is_found():
    lines = ["1 5" if i % 3 else "2 6 7" for i in range(3000)]
    lines[2500] = "3 9"
    found = drafted("2\n1 5\n2 4 4\n", "3\n2 1 1\n1 3\n1 4\n", "1\n1 8\n", "3000\n" + "\n".join(lines) + "\n")
    assert re.findall(r"(\d): [a-z]", found.text.partition("values")[0]) == ["1", "2", "3"]


def test_names_the_line_that_defeats_it():
    with pytest.raises(UsageError) as error:
        drafted("3\n1 2 3\n", "2\n5 6\n", "5\n10 20 30 40\n", "4\n9 9 9 9\n")
    assert (error.value.path, error.value.line) == ("3.in", 2)
    assert "'10 20 30 40'" in error.value.message and "3 of 4 examples" in error.value.hint


def test_one_miscounted_example_is_named_though_a_looser_draft_fits():
    found = drafted("2\n10 20\n30 40\n", "1\n15 25\n", "3\n11 21\n31 41\n51 61\n", "4\n12 22\n32 42\n")
    assert "until: eof" in found.text
    assert found.doubts[0].startswith("4.in:4: ")


TOKENS = st.sampled_from(
    ["0", "1", "2", "3", "-1", "10", "007", "1.5", "-0", "ab", "#", "é", "no", "'", "1e5", "|", "9" * 25]
)
FILES = st.lists(st.lists(TOKENS, max_size=4).map(" ".join), min_size=1, max_size=5).filter(
    lambda lines: lines[-1]
)


@settings(max_examples=20)
@given(st.lists(FILES, min_size=1, max_size=3))
def test_any_draft_loads_and_accepts_its_examples(files):
    try:
        drafted(*("\n".join(lines) + "\n" for lines in files))
    except UsageError as error:
        assert "defeats the draft" in error.message and error.line >= 1
