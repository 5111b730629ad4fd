"""Each mode on examples whose verdict, place and words are known."""

import codecs
import os
import threading
from fractions import Fraction

import pytest

from setterkit.check.modes.table import compare
from setterkit.check.rules import Rules

MILLIONTH = Fraction(1, 10**6)
FLOATS = Rules("floats", absolute=MILLIONTH, relative=MILLIONTH)
MODES = [Rules("exact"), Rules("lines"), Rules("tokens"), FLOATS, Rules("unordered")]
every_mode = pytest.mark.parametrize("rules", MODES, ids=lambda rules: rules.mode)
ANSWER = b"1 2\n3 4\n"


def brief(result):
    return result.verdict, result.code, result.line, result.column


@pytest.mark.parametrize(
    ("output", "code", "line", "column", "words"),
    [
        (b"1 2\n3 5\n", "wrong-token", 2, 3, "expected '4', found '5'"),
        (b"1  2 \r\n3 5", "wrong-token", 2, 3, "expected '4', found '5'"),
        (b"\xef\xbb\xbf7 2\n3 4\n", "wrong-token", 1, 1, "found '7'"),
        (b"1 2\n3 45\n", "wrong-token", 2, 4, "found '45'"),
        (b"12\n3 4\n", "wrong-token", 1, 2, "found '12'"),
        (b"1\n3 4\n", "short-line", 1, 2, "expected '2', but the line ends"),
        (b"1 2\n", "too-short", 2, 1, "expected '3', but the output ends"),
        (b"1 2\n3\n", "too-short", 2, 2, "expected '4'"),
        (b"", "too-short", 1, 1, "the output is empty"),
        (b"1 2\n3 4\n5", "too-long", 3, 1, "expected the end of the output, found '5'"),
        (b"1 2\n3 4\0\n", "wrong-token", 2, 4, r"'4\x00'"),
        (b"1 2\n3 4\xc3(\n", "wrong-token", 2, 4, r"'4\xc3(', which is not UTF-8"),
        ("1 2\n3 ４\n".encode(), "wrong-token", 2, 3, "U+FF14"),
    ],
)
@pytest.mark.parametrize("mode", ["exact", "lines", "tokens"])
def test_the_first_wrong_token(mode, output, code, line, column, words):
    result = compare(Rules(mode), output, ANSWER)
    assert brief(result) == ("WA", code, line, column)
    assert words in result.message
    assert result.score == 0


def test_columns_count_characters_and_both_sides_are_shown():
    result = compare(Rules(), "так\tні я \n".encode(), "так ні ю\n".encode())
    assert (result.line, result.column) == (1, 8)
    assert (result.found.text, result.expected.text) == (r"так\tні·я·⏎", "так·ні·ю⏎")
    assert result.found.text[result.found.caret] == "я"


def test_a_long_line_is_shown_around_the_difference():
    result = compare(Rules(), b"0" * 70000 + b"1" + b"0" * 500, b"0" * 70501)
    assert result.column == 70001
    assert result.found.text == "…" + "0" * 30 + "1" + "0" * 39 + "…"
    assert len(result.message) < 150


@pytest.mark.parametrize(
    ("output", "code", "line", "column"),
    [
        (b"1 2\r\n3 4\r\n", "crlf", 1, 4),
        (b"\xef\xbb\xbf1 2\n3 4\n", "bom", 1, 1),
        (b"1 2\n3 4 \n", "trailing-spaces", 2, 4),
        (b"1 2\t\n3 4\n", "trailing-spaces", 1, 4),
        (b"1 2\n3 4", "missing-final-newline", 2, 4),
        (b"1 2\n3 4\n\n", "trailing-blank-lines", 3, 1),
        (b"1 2\n3 4\n \n  ", "trailing-blank-lines", 3, 1),
    ],
)
def test_a_flaw_of_form_names_the_option_that_allows_it(output, code, line, column):
    result = compare(Rules(), output, ANSWER)
    assert brief(result) == ("PE", code, line, column)
    assert f"'allow: [{code}]'" in result.message
    assert compare(Rules(allow=frozenset({code})), output, ANSWER).ok
    others = {"crlf", "bom", "trailing-spaces", "missing-final-newline", "trailing-blank-lines"} - {code}
    assert compare(Rules(allow=frozenset(others)), output, ANSWER).code == code


@pytest.mark.parametrize(
    ("output", "code", "line", "column", "mode"),
    [
        (b"1  2\n3 4\n", "spacing", 1, 3, "lines"),
        (b"1 2\n3\t4\n", "spacing", 2, 2, "lines"),
        (b"1 2\n 3 4\n", "leading-spaces", 2, 1, "lines"),
        (b" 1 2\n3 4\n", "leading-spaces", 1, 1, "lines"),
        (b"1\n2\n3 4\n", "line-break", 1, 2, "tokens"),
        (b"1 2 3 4\n", "missing-line-break", 1, 4, "tokens"),
        (b"1 2\n\n3 4\n", "blank-line", 2, 1, "tokens"),
        (b"\n\n 1 2\n3 4\n", "blank-line", 1, 1, "tokens"),
        (b"1 2\r3 4\r", "lone-cr", 1, 4, "tokens"),
    ],
)
def test_a_flaw_of_layout_names_the_mode_that_allows_it(output, code, line, column, mode):
    result = compare(Rules(), output, ANSWER)
    assert brief(result) == ("PE", code, line, column)
    assert f"'mode: {mode}'" in result.message
    assert compare(Rules(mode), output, ANSWER).ok
    assert compare(Rules("lines"), output, ANSWER).ok == (mode == "lines")


@every_mode
def test_a_bom_needs_its_option_in_every_mode(rules):
    assert brief(compare(rules, b"\xef\xbb\xbf9\n", b"9\n")) == ("PE", "bom", 1, 1)
    assert compare(Rules(rules.mode, allow=frozenset({"bom"})), b"\xef\xbb\xbf9\n", b"9\n").ok


@every_mode
@pytest.mark.parametrize("encoding", ["utf-16", "utf-32"])
def test_a_wide_encoding_is_named_and_not_decoded(rules, encoding):
    text = "12 34\n"
    assert brief(compare(rules, text.encode(encoding), text.encode())) == ("PE", "encoding", 1, 1)
    result = compare(rules, text.encode(), text.encode(encoding))
    assert (result.verdict, result.file) == ("FAIL", "answer") and f"--encoding {encoding}" in result.message


@pytest.mark.parametrize("mode", ["exact", "lines", "tokens", "floats"])
@pytest.mark.parametrize("encoding", ["cp1251", "cp866", "gbk"])
def test_no_code_page_is_tried(mode, encoding):
    rules, plain, legacy = Rules(mode), "1 да\n".encode(), "1 да\n".encode(encoding)
    assert compare(rules, legacy, legacy).ok
    assert compare(rules, legacy, plain).verdict == compare(rules, b"1 no\n", legacy).verdict == "WA"
    result = compare(rules, plain, legacy)
    assert (result.verdict, result.file) == ("FAIL", "answer") and "not UTF-8" in result.message


@every_mode
def test_spaces_that_only_look_plain(rules):
    odd = "1\u00a02\n3 \u200b4\n".encode()
    assert (compare(rules, odd, ANSWER).verdict, compare(rules, odd, ANSWER).code) == ("PE", "odd-space")
    assert compare(rules, ANSWER, odd).ok
    assert brief(compare(rules, odd.replace(b"4", b"5"), ANSWER))[::2] == ("WA", 2)


@every_mode
@pytest.mark.parametrize(
    "answer",
    [
        b"1 2\r\n3 4\r\n",
        b"1 2\r3 4\r",
        b"1 2\r\r\n3 4\r\r\n",
        b"1 2 \n3 4\t\n",
        b"1 2\n3 4",
        b"1 2\n3 4\n\n \n",
        b"1 2\r\n3 4\r\n\x1a",
        codecs.BOM_UTF8 + ANSWER,
    ],
)
def test_the_form_of_the_answer_costs_nothing(rules, answer):
    assert compare(rules, ANSWER, answer).ok
    assert compare(rules, answer, answer).ok
    assert compare(rules, b"1 2\n3 5\n", answer).verdict == "WA"


def test_the_answers_form_pardons_only_the_same_place():
    assert compare(Rules(), b"1 \n2\n", b"1 \r\n2\r\n").ok
    assert brief(compare(Rules(), b"1\n2 \n", b"1 \n2\n")) == ("PE", "trailing-spaces", 2, 2)
    assert compare(Rules(), b"0\n\n\n", b"0\n\n").code == "trailing-blank-lines"


def test_exact_keeps_the_spaces_of_a_picture():
    assert compare(Rules(), b"*\n***\n", b" *\n***\n").code == "spacing"
    assert compare(Rules(), b"a\nb\n", b"a\n\nb\n").code == "missing-blank-line"


@every_mode
def test_an_empty_answer(rules):
    assert all(compare(rules, output, answer).ok for output in (b"", b"\n") for answer in (b"", b"\n"))
    assert compare(rules, b"0\n", b"").verdict == "WA"


@every_mode
def test_case_is_ignored_in_any_alphabet_when_asked(rules):
    output, answer = "yes Так ҚАЗАҚ\n".encode(), "YES ТАК қазақ\n".encode()
    assert compare(rules, output, answer).verdict == "WA"
    assert compare(Rules(rules.mode, ignore_case=True), output, answer).ok


@pytest.mark.parametrize(
    ("output", "answer", "verdict"),
    [
        ("0.250001", "0.25", "AC"),
        ("0.249999", "0.25", "AC"),
        ("0.25000100000000000000000000000000001", "0.25", "WA"),
        ("1000001", "1000000", "AC"),
        ("1000001.0000000001", "1000000", "WA"),
        ("-1000001", "-1000000", "AC"),
        ("-0.0", "0", "AC"),
        (".5 5.", "0.5 5", "AC"),
        ("0.0000001", "1e-07", "AC"),
        ("1" + "0" * 400, "1" + "0" * 399 + "1", "AC"),
        ("2" + "0" * 400, "1" + "0" * 400, "WA"),
        ("Case 0.5", "Case 0.5000001", "AC"),
        ("0", "IMPOSSIBLE", "WA"),
        ("inf", "inf", "AC"),
        *(
            (bad, "0.25", "WA")
            for bad in ("nan", "-NaN", "inf", "0x1p-2", "0.2_5", "0,25", "+0.25", "2.5e-1")
        ),
        *((bad, "0.25", "WA") for bad in ("٠.٢٥", "0.25f", "0..25", ".", "-", "1/4", "1e999999999")),
        *((nan, nan, "FAIL") for nan in ("nan", "1 -nan", "NaN", "-nan(ind)", "-1.#IND00")),
        ("banana", "banana", "AC"),
    ],
)
def test_floats(output, answer, verdict):
    assert compare(FLOATS, output.encode(), answer.encode()).verdict == verdict


def test_absolute_and_relative_tolerance_apart():
    absolute, relative = Rules("floats", absolute=MILLIONTH), Rules("floats", relative=MILLIONTH)
    assert [compare(rules, b"1000.0001", b"1000").ok for rules in (absolute, relative)] == [False, True]
    assert [compare(rules, b"0.0000001", b"0").ok for rules in (absolute, relative)] == [True, False]


def test_an_exponent_needs_its_option():
    assert compare(FLOATS, b"2.5e-1", b"0.25").allow == ("scientific",)
    rules = Rules("floats", absolute=MILLIONTH, allow=frozenset({"scientific"}))
    assert compare(rules, b"2.5e-1 +1", b"0.25 1").ok
    assert not compare(rules, b"nan", b"0.25").ok


@pytest.mark.parametrize("output", [b"30000001 0.5\n", b"30000000.0 0.5\n", b"030000000 0.5\n"])
def test_a_declared_integer_gets_no_tolerance(output):
    assert compare(FLOATS, output, b"30000000 0.5\n").ok
    assert brief(compare(FLOATS, output, b"30000000 0.5\n", {0})) == ("WA", "wrong-token", 1, 1)


def test_unordered_lines_and_tokens():
    lines, tokens = Rules("unordered"), Rules("unordered", unit="tokens")
    assert compare(lines, b"3  4\r\n\n1 2", ANSWER).ok
    assert brief(compare(lines, b"3 4\n2 1\n", ANSWER)) == ("WA", "extra-item", 2, 1)
    assert compare(tokens, b"4 2\n1\n3", ANSWER).ok
    assert "comes more often" in compare(tokens, b"1 2 3 3", ANSWER).message
    assert compare(lines, b"3 4\n", ANSWER).message == "the line '1 2' is missing"
    assert not compare(lines, b"a\nb\nb\n", b"a\na\nb\n").ok


@every_mode
@pytest.mark.parametrize("data", [b"ab\rcd", b"\r", b"\r" * 5000, b"a\r" * 3000, b"\xff\x00", b"\x1a"])
def test_odd_line_ends_and_marks_end_with_a_verdict(rules, data):
    assert compare(rules, data, b"x\n").verdict == "WA"
    assert compare(rules, b"x\n", data).verdict == "WA"


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_an_output_from_a_pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    writer = threading.Thread(target=(tmp_path / "pipe").write_bytes, args=(b"1 2\n3 5\n",))
    writer.start()
    assert brief(compare(Rules(), tmp_path / "pipe", ANSWER)) == ("WA", "wrong-token", 2, 3)
    writer.join()
