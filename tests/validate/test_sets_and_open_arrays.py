"""`state: {bag: set}`, counters that feed on themselves, and `a[*]`."""

import random
import subprocess
import sys

import pytest

from setterkit.base.errors import SpecError
from setterkit.generate.draw.attempts import draw
from setterkit.loader.problem import parse_spec
from setterkit.shrink.reduce import shrink
from setterkit.validate.api import read_values, validate

BAG = """\
input:
  - t
  - repeat: t
    lines:
      - q
      - repeat: q
        state: {bag: set}
        one_of:
          add: {line: x, then: bag += x}
          del: {line: x, when: x in bag, then: bag -= x}
          new: {line: x, when: [x not in bag, len(bag) < 3]}
values: {t: 1..3, q: 0..2000, x: %s}
"""
NUMBERS, NAMES = BAG % "1..1e30", BAG % "{chars: 1-3, length: 1..40}"
OPEN = "input: [n, {repeat: n, line: '%s', require: len(a) <= 3}]\nvalues: {n: 1..99, %s: 0..9}"
ROWS = OPEN % ("a[*]", "a")


def judged(spec, data):
    plain, fast = (validate(spec, data.encode(), fast=fast).problems for fast in (False, True))
    assert plain == fast, data
    return plain


@pytest.mark.parametrize("text", [NUMBERS, NAMES], ids=["numbers", "names"])
def test_a_set_is_judged_as_python_would(text):
    spec, rng, seen = parse_spec(text.encode()), random.Random(1), set()
    for _ in range(50):
        lines, good = [rng.randint(1, 3)], True
        for _ in range(lines[0]):
            lines.append(rng.randint(0, 5))
            bag = set()
            for kind in rng.choices(("add", "add", "add", "del", "new"), k=lines[-1]):
                lines.append(f"{kind} {(x := rng.choice(('1', '2', '3' * 25)))}")
                good &= {"add": True, "del": x in bag, "new": x not in bag and len(bag) < 3}[kind]
                bag = {"add": bag | {x}, "del": bag - {x}, "new": bag}[kind]
        assert good != bool(judged(spec, "".join(f"{line}\n" for line in lines)))
        seen.add(good)
    assert seen == {False, True}


@pytest.mark.parametrize("update", ["(h * 31 + x) % 97", "h - h // 2", "max(h - x, 0) xor 5", "h * h + x"])
def test_a_counter_that_feeds_on_itself(update):
    entries = (
        f"{{f: {{line: x, then: 'h = {update}'}}, a: {{line: x, then: h += x}}, s: {{line: x, then: h = x}}"
    )
    block = f"{{repeat: q, state: {{h: q}}, one_of: {entries}, is: {{line: y, when: y == h % 1000}}}}}}"
    text = f"input: [t, {{repeat: t, lines: [q, {block}]}}]\nvalues: {{t q x y: 0..999}}"
    spec, rng = parse_spec(text.encode()), random.Random(2)
    for _ in range(20):
        lines = [3]
        for h in rng.choices(range(12), k=3):
            lines.append(h)
            for kind in rng.choices(("f", "f", "a", "s", "is"), k=h):
                x = h % 1000 if kind == "is" else rng.randrange(99)
                fed = eval(update.replace("xor", "^"), {"h": h, "x": x})
                lines.append(f"{kind} {x}")
                h = {"f": fed, "a": h + x, "s": x, "is": h}[kind]
        assert not judged(spec, "".join(f"{line}\n" for line in lines))
    assert judged(spec, "1\n2\nf 1\nis 999\n")


@pytest.mark.parametrize(
    ("text", "data", "place", "said"),
    [
        (NUMBERS, "1\n3\nadd 5\ndel 5\ndel 5\n", (5, 5), "'x in bag' does not hold: x is 5"),
        (NAMES, "1\n4\nadd 1\nadd 2\nadd 3\nnew 11\n", (6, 1), "len(bag) is 3"),
        (ROWS, "3\n\n1 2 3\n1 2 3 4\n", (4, 7), "len(a) is 4"),
        (ROWS, "2\n1 2 \n\n", (2, 4), "the line ends with a space"),
        (ROWS, "2\n1  2\n\n", (2, 3), "found more than one space"),
        (OPEN % ("k (a b)[*]", "k a b"), "2\n1\n1 2 3 4\n", (3, 8), "each group has 2 values"),
    ],
)
def test_a_fault_and_its_place(text, data, place, said):
    (fault,) = judged(parse_spec(text.encode()), data)
    assert ((fault.line, fault.column), fault.message[-len(said) :]) == (place, said)


def test_a_missing_line_is_not_an_empty_one():
    spec = parse_spec(ROWS.encode())
    assert not judged(spec, "2\n1\n\n")
    assert judged(spec, "2\n1\n")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (ROWS.replace("<= 3", ">= 3"), "needs a limit on its length"),
        (OPEN % ("a[*] k", "a k"), "must come last"),
        (NUMBERS.replace("len(bag)", "bag"), "is a set, not a value"),
        (NUMBERS.replace("bag += x", "bag = x"), "is a set"),
        (NUMBERS.replace("bag += x", "bag -= x"), "nothing is ever put"),
        (NUMBERS.replace("bag += x", "bag += len(bag)"), "cannot depend on a set"),
        (NAMES.replace("x in bag", "1 in bag"), "either integers or strings"),
        (NUMBERS.replace("x in bag", "x in q"), "name of a set"),
    ],
)
def test_a_slip_is_refused(text, said):
    with pytest.raises(SpecError, match=said):
        parse_spec(text.encode())


@pytest.mark.parametrize("text", [NUMBERS, NAMES], ids=["numbers", "names"])
def test_sets_grow_large_and_are_emptied(text):
    fmt, largest, removals = parse_spec(text.replace("t: 1..3", "t: 1").encode()).input, 0, 0
    for seed in range(10):
        values, bag = read_values(fmt, draw(fmt, seed, "full").data), set()
        assert values.q == [2000]
        for kind, x in zip(values.kind[0], values.x[0], strict=True):
            (bag.add if kind == "add" else bag.discard)(x)
            largest = max(largest, len(bag))
        removals = max(removals, values.kind[0].count("del"))
    assert largest > 500 < removals


def test_shrinking_keeps_a_removal_with_its_addition():
    fmt = parse_spec(NUMBERS.encode()).input
    data = b"2\n1\nadd 4\n4\nadd 77\nadd 9\nnew 5\ndel 77\n"
    assert shrink(fmt, data, lambda data: b"del" in data).data == b"1\n2\nadd 1\ndel 1\n"


def test_show_search_audit_and_export(tk, write, tmp_path):
    text = BAG.replace("values: {", "  - a[*]\nrequire: 1 <= len(a) <= 30\nvalues: {a: 0..99, ") % "1..9"
    write("validators/bag.yaml", text.replace("2000", "9"))
    write(
        "reference/bag/solution.py", "a = open(0).readlines()[-1].split()\nprint(1 if len(a) == 17 else 0)\n"
    )
    assert "the set bag starts empty" in tk("show", "bag").out
    assert tk("gen", "bag", "--count", 8, "--jobs", 1).code == 0
    assert {path.read_text() for path in (tmp_path / "testsets/bag").glob("*.out")} == {"0\n", "1\n"}
    assert "len(a)" in tk("audit", "bag", "--json", "--effort", 0).out
    assert tk("export", "bag", "--format", "kattis-2025", "--out", "package").code == 0
    (script,) = (tmp_path / "package").rglob("input_validators/**/*.py")
    for ending, code in ((b"del 1\n5 6\n", 42), (b"del 2\n5 6\n", 43), (b"del 1\n\n", 43)):
        done = subprocess.run(
            [sys.executable, "-I", "-S", script], input=b"1\n2\nadd 1\n" + ending, check=False
        )
        assert done.returncode == code
