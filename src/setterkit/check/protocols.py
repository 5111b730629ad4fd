"""How checkers and judges talk: testlib's, Kattis's and CMS's conventions, in both directions."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction

from setterkit.base.visible import visible
from setterkit.check.records import CheckResult, checker_failed, meant, scored

# The files on a checker's command line. Kattis gives the output on standard input.
ARGUMENTS = {
    "testlib": ("input", "output", "answer"),
    "kattis": ("input", "answer", "feedback"),
    "cms": ("input", "answer", "output"),
}

_NUMBER = rb"[-+]?(?:\d{1,30}(?:\.\d{0,60})?|\.\d{1,60})(?:[eE][-+]?\d{1,2})?"
_PREFIXES = {
    0: b"ok",
    1: b"wrong answer",
    2: b"wrong output format",
    3: b"FAIL",
    7: b"points",
    8: b"unexpected eof",
}
_POINTS = re.compile(rb"(?:points )?(" + _NUMBER + rb")(?!\S)(.*)", re.DOTALL)
_PARTIAL = re.compile(rb"partially correct \((\d{1,9})\)(.*)", re.DOTALL)
_TRACEBACK = b"Traceback (most recent call last)"
_CMS_STOCK = {b"translate:success": b"", b"translate:partial": b"", b"translate:wrong": b""}


@dataclass(frozen=True)
class Reply:
    exit_code: int
    stdout: str = ""
    stderr: str = ""
    feedback: dict[str, str] = field(default_factory=dict)  # files for Kattis's feedback folder


def _said(text: bytes) -> str:
    return visible(b" ".join(text[:4000].split()), 500)


def _cause(stderr: bytes) -> str:
    """Python names the cause of a crash last, after paths of any length; other runtimes name it first."""
    return _said(stderr.strip().rpartition(b"\n")[2] if _TRACEBACK in stderr else stderr)


def _failed(exit_code: int, message: str) -> CheckResult:
    ending = f"was killed by signal {-exit_code}" if exit_code < 0 else f"ended with exit code {exit_code}"
    return checker_failed(f"the checker {ending}" + (f": {message}" if message else ""))


def _scaled(number: bytes, message: str, full_score: Fraction | None) -> CheckResult:
    if not re.fullmatch(_NUMBER, number):
        return checker_failed(f"the checker's score is not a number: '{visible(number, 40)}'")
    points, full = Fraction(number.decode()), full_score or Fraction(1)
    if 0 < (simple := meant(points, Fraction(1, 10**10))) < full:  # testlib prints ten places
        points = simple
    if not 0 <= points <= full:
        said = f"the checker gave {number.decode()} points" + (f" ({message})" if message else "")
        if points > 0 and full_score is None:
            return _unscaled(said, points)
        return checker_failed(f"{said}, outside 0..{full}", points)
    return scored(points / full, message, points)


def _unscaled(said: str, points: Fraction) -> CheckResult:
    mend = "set 'full_score:' in checkers/NAME.yaml to what that is out of"
    return replace(checker_failed(f"{said}; {mend}", points), code="unscaled-score")


def read_testlib(exit_code: int, stderr: bytes, full_score: Fraction | None = None) -> CheckResult:
    # A checker may print lines of its own before the report, and quote the contestant after its start.
    word = _PREFIXES.get(exit_code, _PREFIXES[2])
    prefix = re.search(rb"^(?:partially correct|%b)(?!\S)" % word, stderr, re.MULTILINE)
    report = stderr[prefix.start() :] if prefix else stderr.strip()
    # _pc(n) exits with n, or 50 + n, so its exit code may be any other verdict's.
    partial = _PARTIAL.match(report)
    if partial and exit_code in (int(partial[1]) % 256, (int(partial[1]) + 50) % 256):
        if full_score is None and int(partial[1]):
            return _unscaled(f"the checker says '{_said(report)}'", Fraction(int(partial[1])))
        return _scaled(partial[1], _said(partial[2]), full_score)
    message = _said(stderr[prefix.end() :] if prefix else report)
    if exit_code == 0:
        return scored(Fraction(1), message)
    if exit_code == 7:
        points = _POINTS.match(report)
        return (
            _scaled(points[1], _said(points[2]), full_score)
            if points
            else _failed(7, f"no score in '{message}'")
        )
    if exit_code in (1, 2) and _TRACEBACK in stderr and not prefix:
        return _failed(exit_code, _cause(stderr))
    if exit_code in (1, 2) and stderr.startswith(b'Exception in thread "'):  # Java's crash also exits with 1
        return _failed(exit_code, _said(stderr.partition(b"\n")[0]))
    if exit_code in (1, 8):
        return scored(Fraction(0), message)
    if exit_code in (2, 4):
        return CheckResult("PE", message or "the checker cannot read the output", code="wrong-format")
    return (
        checker_failed(message or "the checker reports a failure")
        if exit_code == 3
        else _failed(exit_code, message)
    )


def read_kattis(
    exit_code: int, feedback: Mapping[str, bytes], full_score: Fraction | None = None, verbatim: bool = False
) -> CheckResult:
    message = _said(feedback.get("judgemessage.txt") or feedback.get("teammessage.txt") or b"")
    if exit_code == 43:
        return scored(Fraction(0), message)
    if exit_code != 42:
        failure = _failed(exit_code, _cause(feedback.get("judgeerror.txt", b"")) or message)
        return replace(failure, message=f"{failure.message} (42 accepts and 43 rejects)")
    if verbatim:
        return _accepted(feedback, message, full_score)
    if "score_multiplier.txt" in feedback:
        return _scaled(feedback["score_multiplier.txt"].strip(), message, Fraction(1))
    if "score.txt" in feedback:
        return _scaled(feedback["score.txt"].strip(), message, full_score)
    return scored(Fraction(1), message)


def _accepted(feedback: Mapping[str, bytes], message: str, full_score: Fraction | None) -> CheckResult:
    """Points are absolute: only the test's groups know what they are out of."""
    given = {
        name: feedback[name].strip() for name in ("score.txt", "score_multiplier.txt") if name in feedback
    }
    accepted = scored(Fraction(1), message)
    if len(given) != 1:
        return checker_failed(f"the checker wrote both {' and '.join(given)}") if given else accepted
    ((name, number),) = given.items()
    if name != "score.txt" or not re.fullmatch(_NUMBER, number):
        result = _scaled(number, message, Fraction(1))
        return result if result.verdict == "FAIL" else replace(accepted, score=result.score)
    points = Fraction(number.decode())
    share = min(max(points / full_score, Fraction(0)), Fraction(1)) if full_score else Fraction(1)
    return replace(accepted, score=share, points=points)


def read_cms(exit_code: int, stdout: bytes, stderr: bytes, full_score: Fraction | None = None) -> CheckResult:
    if exit_code:
        return _failed(exit_code, _cause(stderr))
    said = stderr.partition(b"\n")[0].strip()
    return _scaled(stdout.partition(b"\n")[0].strip(), _said(_CMS_STOCK.get(said, said)), full_score)


def _placed(result: CheckResult) -> str:
    if result.line is None:
        return result.message
    where = "" if result.file == "output" else f"{result.file}, "
    return f"{where}line {result.line}, column {result.column}: {result.message}"


def _points(result: CheckResult, full_score: Fraction | None) -> str:
    """Rounded down to ten places, so that a partial score never becomes the full one."""
    whole, part = divmod(result.score * (1 if full_score is None else full_score) * 10**10 // 1, 10**10)
    return f"{whole}.{part:010}".rstrip("0").rstrip(".")


def report_file(result: CheckResult, full_score: Fraction | None, xml: bool) -> str:
    """What testlib writes to the file that a fourth argument names; `-appes` after it asks for XML."""
    from html import escape

    points = _points(result, full_score) if result.passes and result.score != 1 else None
    message = f"{points} {_placed(result)}" if points else _placed(result)
    if not xml:
        return message
    outcomes = {"AC": "accepted", "WA": "wrong-answer", "PE": "presentation-error", "FAIL": "fail"}
    outcome = f'"points" points = "{points}"' if points else f'"{outcomes[result.verdict]}"'
    return f'<?xml version="1.0" encoding="utf-8"?><result outcome = {outcome}>{escape(message)}</result>\n'


def testlib_reply(result: CheckResult, full_score: Fraction | None) -> Reply:
    message = _placed(result)
    if result.passes and result.score != 1:
        return Reply(7, stderr=f"points {_points(result, full_score)} {message}\n")
    replies = {
        "AC": (0, "ok"),
        "WA": (1, "wrong answer"),
        "PE": (2, "wrong output format"),
        "FAIL": (3, "FAIL"),
    }
    exit_code, prefix = replies[result.verdict]
    return Reply(exit_code, stderr=f"{prefix} {message}\n")


def kattis_reply(result: CheckResult, full_score: Fraction | None) -> Reply:
    message, scaled = _placed(result), full_score is not None
    feedback = {"judgemessage.txt": f"{message}\n"}
    if result.verdict == "FAIL":
        return Reply(3, stderr=f"{message}\n", feedback={**feedback, "judgeerror.txt": f"{message}\n"})
    # The legacy format wants score.txt with every 42 of a scored problem, and never otherwise.
    if result.passes and (scaled or result.score != 1):
        feedback["score.txt" if scaled else "score_multiplier.txt"] = f"{_points(result, full_score)}\n"
    return Reply(42 if result.passes else 43, feedback=feedback)


def cms_reply(result: CheckResult, full_score: Fraction | None) -> Reply:
    message, points = _placed(result), _points(result, full_score)
    # The contestant sees the first line, so it must not give the answer away.
    if result.verdict == "WA" and result.expected:
        message = f"translate:wrong\n{message}"
    # CMS refuses a message with U+007F..U+00BF in it.
    message = re.sub("[\x7f-\xbf]", lambda found: f"\\u{ord(found[0]):04x}", message)
    return (
        Reply(3, stderr=f"{message}\n")
        if result.verdict == "FAIL"
        else Reply(0, f"{points}\n", f"{message}\n")
    )


# What a checker tells a judge. `full_score` is what the judge takes a score to be out of.
REPLIES = {"testlib": testlib_reply, "kattis": kattis_reply, "cms": cms_reply}
