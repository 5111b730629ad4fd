import io
import os
import random
from decimal import Decimal

import pytest

from setterkit.check import reader as reading
from setterkit.check.reader import Reader, Rejected


def rejection(data, read, role="output"):
    with pytest.raises(Rejected) as caught:
        read(Reader(data, role))
    return caught.value.result


def test_it_reads_values_across_any_whitespace():
    reader = Reader(b" 2\r\n-5\t7\n0.25 1.5 yes \nsome text here\r\n\nlast")
    assert reader.ints(reader.int(1, 2), -5, 7) == [-5, 7]
    assert (reader.decimal(), reader.float(0, 1.5)) == (Decimal("0.25"), 1.5)
    assert reader.peek() == "yes"
    assert reader.word("YES", "NO", ignore_case=True) == "YES"
    assert not reader.at_end()
    assert [reader.line() for _ in range(3)] == ["some text here", "", "last"]
    assert reader.at_end()


def test_a_line_after_a_token_is_the_rest_of_it():
    reader = Reader(b"3 Ivan Franko\n")
    assert (reader.int(), reader.line()) == (3, "Ivan Franko")


@pytest.mark.parametrize("token", ["+5", "05", "-0", "1_0", "5.0", "1e3", "٥", "0x5", "9" * 5000, "\x1b[2J"])
def test_only_a_plain_integer_is_one(token):
    result = rejection(f"1\n  {token}\n".encode(), lambda reader: reader.ints(2, name="a"))
    assert (result.verdict, result.line, result.column) == ("WA", 2, 3)
    assert result.message.startswith("a[2]: expected an integer")
    assert result.message.isprintable()


@pytest.mark.parametrize("token", ["nan", "-inf", "Infinity", "1e5", "1_0.0", "0,5", "1" + "0" * 400])
def test_only_a_plain_decimal_is_a_number(token):
    assert rejection(token.encode(), Reader.float).verdict == "WA"


def test_bounds_are_exact_and_named():
    assert Reader(b"0.1").float(0.1, 0.1) == 0.1
    assert (
        "from 0 to 0.1" in rejection(b"0.10000000000000000001", lambda reader: reader.float(0, 0.1)).message
    )
    assert rejection(b"11", lambda reader: reader.int(1, 10, "k")).message == (
        "k: expected an integer from 1 to 10, found '11'"
    )


def test_a_fault_in_the_answer_is_the_jurys_but_its_exponent_is_none():
    result = rejection(b"x", Reader.int, "answer")
    assert (result.verdict, result.file, result.code) == ("FAIL", "answer", "invalid-answer")
    assert Reader(b"1e-07", "answer").float() == 1e-7


@pytest.mark.parametrize("read", [Reader.int, Reader.float, Reader.word, Reader.line])
def test_the_end_and_bytes_that_are_not_text_are_verdicts(read):
    assert rejection(b"", read).code == "too-short"
    assert r"4\xc3(" in rejection(b"4\xc3(\n", read).message


@pytest.mark.parametrize("read", [Reader.int, Reader.word, Reader.line, Reader.end])
def test_an_endless_token_is_refused(read, monkeypatch):
    class Endless:
        def read(self, size):
            return b"7" * size

    monkeypatch.setattr(reading, "LONGEST", 1 << 18)
    assert rejection(Endless(), read).code == "too-long"


@pytest.mark.parametrize("read", [Reader.int, Reader.word, Reader.line])
def test_it_does_not_wait_for_more_than_a_short_line(read):
    class Dialogue(io.BytesIO):
        def read1(self, size):
            assert not self.tell(), "a second read would wait for ever"
            return super().read1(size)

    assert str(read(Reader(Dialogue(b"1\n")))) == "1"


def test_how_the_bytes_arrive_changes_nothing():
    class Trickle(io.BytesIO):
        def read1(self, size):
            return super().read1(rng.randint(1, 5))

    def trace(source, steps):
        reader, seen = Reader(source), []
        try:
            seen.extend(step(reader) for step in steps)
            reader.reject("done")
        except Rejected as stop:
            return seen, stop.result.message, stop.result.line, stop.result.column

    parts = [b"1", b"-20", b" ", b" ", b"\n", b"\r\n", "яя".encode() * 40, b"0.5", b" " * 150, b"\xff"]
    for seed in range(400 * int(os.environ.get("TK_FUZZ", "1"))):
        rng = random.Random(seed)
        data = b"".join(rng.choices(parts, weights=[5] * 9 + [1], k=20))
        steps = rng.choices(
            [Reader.word, Reader.line, Reader.peek, Reader.at_end, Reader.float], [5, 3, 2, 2, 1], k=6
        )
        assert trace(Trickle(data), steps) == trace(data, steps), (data, steps)
