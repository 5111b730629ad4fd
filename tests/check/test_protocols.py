import random
from fractions import Fraction
from xml.etree import ElementTree

import pytest

from setterkit.check.protocols import REPLIES, read_cms, read_kattis, read_testlib, report_file
from setterkit.check.records import ACCEPTED, CheckResult, checker_failed, scored


def brief(result):
    return result.verdict, result.score, result.message


@pytest.mark.parametrize(
    ("exit_code", "stderr", "full", "verdict", "score", "message"),
    [
        (0, b"ok 3 numbers\n", None, "AC", 1, "3 numbers"),
        (1, b"wrong answer 1st differ\n", None, "WA", 0, "1st differ"),
        (2, b"wrong output format Expected integer\n", None, "PE", 0, "Expected integer"),
        (3, b"FAIL the jury is beaten\n", None, "FAIL", 0, "the jury is beaten"),
        (8, b"unexpected eof at line 2\n", None, "WA", 0, "at line 2"),
        (7, b"points 7 nearly there\n", 10, "WA", Fraction(7, 10), "nearly there"),
        (7, b"ok so far\npoints 0.25\n", None, "WA", Fraction(1, 4), "partly right"),
        (7, b"points 10.0 all\n", 10, "AC", 1, "all"),
        (7, b"points 0.0 none\n", None, "WA", 0, "none"),
        (7, b"points 0.5 found\nok 2 of 4\n", None, "WA", Fraction(1, 2), "found ok 2 of 4"),
        (0, b"partially correct (0) none\n", None, "WA", 0, "none"),
        (1, b"partially correct (1) one\n", 100, "WA", Fraction(1, 100), "one"),
        (3, b"partially correct (3) three\n", 100, "WA", Fraction(3, 100), "three"),
        (40, b"partially correct (40) ok\n", 100, "WA", Fraction(2, 5), "ok"),
        (90, b"partially correct (40) ok\n", 200, "WA", Fraction(1, 5), "ok"),
        (0, b"partially correct (0) found\nok fine\n", None, "WA", 0, "found ok fine"),
    ],
)
def test_testlib(exit_code, stderr, full, verdict, score, message):
    assert brief(read_testlib(exit_code, stderr, full and Fraction(full))) == (verdict, score, message)


def test_a_contestant_cannot_forge_a_score_through_a_quoted_line():
    assert read_testlib(1, b"wrong answer found\npartially correct (1) x", Fraction(1)).score == 0
    assert read_testlib(7, b"points 0.1 found\npoints 1").score == Fraction(1, 10)


def test_a_score_with_no_scale_is_kept_but_not_guessed():
    for exit_code, stderr, points in (
        (7, b"points 7 nearly there\n", 7),
        (40, b"partially correct (40) nearly", 40),
    ):
        result = read_testlib(exit_code, stderr)
        assert (result.verdict, result.points) == ("FAIL", points)
        assert "nearly" in result.message
        assert "full_score" in result.message


@pytest.mark.parametrize(
    "result",
    [
        read_testlib(-11, b""),
        read_testlib(42, b""),
        read_testlib(7, b"points nan"),
        read_testlib(7, b"points -1"),
        read_testlib(7, b"points points_info=x"),
        read_testlib(1, b"Traceback (most recent call last):\n  File x\nValueError: x\n"),
        read_testlib(1, b'Exception in thread "main" java.lang.NullPointerException\n'),
        read_kattis(0, {}),
        read_kattis(1, {}),
        read_kattis(42, {"score.txt": b"many"}),
        read_kattis(42, {"score_multiplier.txt": b"2"}, Fraction(10)),
        read_cms(1, b"1.0\n", b""),
        read_cms(0, b"", b""),
        read_cms(0, b"nan\n", b""),
        read_cms(0, b"1.5\n", b""),
    ],
)
def test_a_broken_checker_is_never_the_contestants_fault(result):
    assert result.verdict == "FAIL" and result.code in ("checker-failed", "unscaled-score")


def test_kattis_and_cms():
    assert brief(read_kattis(43, {"judgemessage.txt": b"no\x1b\n"})) == ("WA", 0, r"no\x1b")
    assert read_kattis(42, {}).ok
    assert read_kattis(42, {"score.txt": b"5\n"}, Fraction(20)).score == Fraction(1, 4)
    assert read_kattis(42, {"score_multiplier.txt": b"0.5\n"}, Fraction(20)).score == Fraction(1, 2)
    assert brief(read_cms(0, b"0.5\n", b"half\nmore\n")) == ("WA", Fraction(1, 2), "half")
    assert read_cms(0, b"1.0\n", b"translate:success\n").message == ACCEPTED.message


@pytest.mark.parametrize("full", [None, Fraction(100)])
@pytest.mark.parametrize(
    "result",
    [ACCEPTED, scored(Fraction(0)), scored(Fraction(2, 5)), CheckResult("PE", "x"), checker_failed("broken")],
)
def test_what_is_replied_reads_back(result, full):
    testlib, kattis, cms = (REPLIES[protocol](result, full) for protocol in ("testlib", "kattis", "cms"))
    assert brief(read_testlib(testlib.exit_code, testlib.stderr.encode(), full)) == brief(result)
    feedback = {name: text.encode() for name, text in kattis.feedback.items()}
    for back in (
        read_kattis(kattis.exit_code, feedback, full),
        read_cms(cms.exit_code, cms.stdout.encode(), cms.stderr.encode(), full),
    ):
        assert (back.verdict, back.score) == (result.verdict.replace("PE", "WA"), result.score)


def test_replies_keep_to_what_judges_take():
    assert REPLIES["cms"](scored(1 - Fraction(1, 10**15)), None).stdout == "0.9999999999\n"
    assert REPLIES["cms"](scored(Fraction(0), "a·b"), None).stderr == "a\\u00b7b\n"
    assert REPLIES["testlib"](scored(Fraction(2, 5), "so"), Fraction(100)).stderr == "points 40 so\n"
    assert "score.txt" not in REPLIES["kattis"](ACCEPTED, None).feedback
    assert "score.txt" not in REPLIES["kattis"](scored(Fraction(0)), Fraction(5)).feedback
    report = ElementTree.fromstring(report_file(scored(Fraction(1, 2), "</result> &"), None, xml=True))
    assert (report.attrib, report.text) == ({"outcome": "points", "points": "0.5"}, "0.5 </result> &")


def test_no_words_of_a_checker_break_the_reading():
    parts = [
        b"points ",
        b"partially correct (",
        b"7",
        b")",
        b"\n",
        b"e999",
        b".",
        b"\xff",
        b"\x1b",
        b"-",
        b" ",
        b"ok",
    ]
    for seed in range(2000):
        rng = random.Random(seed)
        said = b"".join(rng.choices(parts, k=rng.randint(0, 6)))
        for result in (
            read_testlib(rng.choice([0, 1, 7, 57]), said),
            read_kattis(42, {"score.txt": said}),
            read_cms(0, said, said),
        ):
            assert result.message.isprintable()
            assert 0 <= result.score <= 1
            assert result.as_json()["ok"] == (result.score == 1)


def test_a_crash_is_named_however_long_its_traceback():
    said = b"Traceback (most recent call last):\n" + b'  File "a/long/path.py"\n' * 300 + b"KeyError: 5\n"
    for result in read_testlib(1, said), read_cms(1, b"", said), read_kattis(1, {"judgeerror.txt": said}):
        assert result.verdict == "FAIL" and "KeyError: 5" in result.message
