"""A checker or an interactor as a program that a judge calls, by each convention."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import IO

from setterkit.check.compare import Mode, Task
from setterkit.check.declared import compare_declared
from setterkit.check.protocols import Reply, cms_reply, kattis_reply, report_file, testlib_reply
from setterkit.check.records import CheckResult, checker_failed
from setterkit.check.rules import Rules
from setterkit.check.source import Source
from setterkit.model.format import Spec

Check = Callable[[Source, Source, Source], CheckResult]  # input, output, answer
Talk = Callable[[bytes, bytes, IO[bytes], IO[bytes]], CheckResult]  # input, answer, from and to the solution


def by_mode(mode: Mode, rules: Rules, input: Source, output: Source, answer: Source) -> CheckResult:
    return mode(Task(rules, output, answer))


def by_declared(
    mode: Mode, rules: Rules, spec: Spec, input: Source, output: Source, answer: Source
) -> CheckResult:
    return compare_declared(mode, Task(rules, output, answer), spec, input)


def by_dialogue(talk: Talk, input: Path, output: Source, answer: Path) -> CheckResult:
    """testlib's judges go on to check the file `output`, so a pass leaves the answer there."""
    sink = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a stray print must not reach the solution
    result = talk(input.read_bytes(), answer.read_bytes(), sys.stdin.buffer, sink)
    if (
        not sink.closed
    ):  # a solution that crashed on the end of its input before we exit would be blamed for that
        os.dup(sink.fileno())
    if isinstance(output, Path):
        output.write_bytes(answer.read_bytes() if result.passes else b"")
    return result


def whole_or_nothing(result: CheckResult) -> CheckResult:
    """For a judge with no scores, to which a partial score must not be a pass."""
    return replace(result, score=Fraction(result.ok))


def _verdict(check: Check, scores: bool, words: list[str], files: Callable[[], list[Source]]) -> CheckResult:
    try:
        result = check(*files()) if words[2:] else checker_failed("three paths are needed as arguments")
    except Exception as error:  # Python's own exit code, 1, would mean a wrong answer
        result = checker_failed(f"{type(error).__name__}: {error}")
    return result if scores else whole_or_nothing(result)


def _told(reply: Reply) -> int:
    sys.stderr.buffer.write(reply.stderr.encode())
    return reply.exit_code


def serve_testlib(check: Check, full_score: Fraction | None, words: list[str]) -> int:
    """INPUT OUTPUT ANSWER [REPORT [-appes]]"""
    result = _verdict(check, full_score is not None, words, lambda: list(map(Path, words[:3])))
    if words[3:]:
        Path(words[3]).write_bytes(
            report_file(result, full_score, "-appes" in map(str.lower, words)).encode()
        )
    return _told(testlib_reply(result, full_score))


def serve_cms(check: Check, full_score: Fraction | None, words: list[str]) -> int:
    """INPUT ANSWER OUTPUT"""
    stdout = os.dup(1)
    os.dup2(2, 1)  # what the problem's own code prints is not our reply
    result = _verdict(check, full_score is not None, words, lambda: [Path(words[at]) for at in (0, 2, 1)])
    reply = cms_reply(result, full_score)
    os.write(stdout, reply.stdout.encode())
    return _told(reply)


def serve_kattis(
    check: Check, full_score: Fraction | None, words: list[str], interactive: bool = False
) -> int:
    """INPUT ANSWER FEEDBACK [full_score=N or score_multiplier], and the output on standard input."""
    for name, _, value in (word.partition("=") for word in words[3:]):
        full_score = Fraction(value) if name == "full_score" else full_score
    output = b"" if interactive or not words[2:] else sys.stdin.buffer.read()
    scores = full_score is not None or "score_multiplier" in words[3:]
    reply = kattis_reply(
        _verdict(check, scores, words, lambda: [Path(words[0]), output, Path(words[1])]), full_score
    )
    for name, text in reply.feedback.items() if words[2:] else ():
        Path(words[2], name).write_bytes(text.encode())
    return _told(reply)


SERVERS = {"testlib": serve_testlib, "kattis": serve_kattis, "cms": serve_cms}
