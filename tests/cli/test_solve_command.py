import pytest

from programs import DOUBLE, doubling
from setterkit.jury import reference
from setterkit.model.format import Limits


def test_it_prints_the_answer(tk, write):
    doubling(write)
    assert tk("solve", "double", write("1.in", "21\n")).out == "42\n"
    assert tk("solve", "double", "-", "--json", stdin=b"4\n").json == {"ok": True, "answer": "8\n"}


def test_an_invalid_input_has_no_answer(tk, write):
    doubling(write)
    write("1.in", "500\n")
    result = tk("solve", "double", "1.in")
    assert (result.code, result.out) == (1, "") and result.err.startswith("1.in:1:1: ")
    assert tk("solve", "double", "1.in", "--no-validate").out == "1000\n"


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("print(1)\n[][0]", "the reference crashed on 1.in: exit code 1: IndexError"),
        ("while True: pass", "the reference did not finish on 1.in"),
        ("import time; time.sleep(60)", "the reference did not finish on 1.in"),
        ("print(", "does not compile: SyntaxError"),
    ],
)
def test_a_failing_reference_is_the_jurys_fault(tk, write, monkeypatch, source, said):
    doubling(write)
    write("reference/double/solution.py", source)
    write("1.in", "1\n")
    monkeypatch.setattr(reference, "jury_limits", lambda limits: Limits(0.3))
    result = tk("solve", "double", "1.in")
    assert (result.code, result.out) == (3, "")
    assert result.err.startswith(f"reference/double/solution.py: {said}")


def test_a_missing_reference_is_named(tk, write):
    write("validators/double.yaml", DOUBLE)
    result = tk("solve", "double", write("1.in", "1\n"))
    assert result.code == 2 and "reference/double/solution.EXT" in result.err
