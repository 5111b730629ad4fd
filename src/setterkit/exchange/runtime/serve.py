"""A checker or an interactor as a program that a judge calls, by each convention."""

from __future__ import annotations

import os
import pickle
import sys
from collections.abc import Callable
from dataclasses import astuple, replace
from fractions import Fraction
from pathlib import Path

from setterkit.check.compare import Mode, Task
from setterkit.check.declared import compare_declared
from setterkit.check.protocols import Reply, cms_reply, kattis_reply, report_file, testlib_reply
from setterkit.check.records import FIRST, CheckResult, Turn, checker_failed
from setterkit.check.rules import Rules
from setterkit.check.source import Source
from setterkit.model.format import Spec

Check = Callable[..., CheckResult]  # input, output, answer; and a `Turn`, unless it is the first
Talk = Callable[
    ..., CheckResult
]  # input, answer, the streams from and to the solution; and a `Turn` likewise


def by_mode(
    mode: Mode, rules: Rules, input: Source, output: Source, answer: Source, _: Turn = FIRST
) -> CheckResult:
    return mode(Task(rules, output, answer))


def by_declared(
    mode: Mode, rules: Rules, spec: Spec, input: Source, output: Source, answer: Source, _: Turn = FIRST
) -> CheckResult:
    return compare_declared(mode, Task(rules, output, answer), spec, input)


def by_dialogue(talk: Talk, input: Path, output: Source, answer: Path, turn: Turn) -> CheckResult:
    """testlib's judges go on to check the file `output`, so a pass leaves the answer there."""
    sink = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a stray print must not reach the solution
    result = talk(input.read_bytes(), answer.read_bytes(), sys.stdin.buffer, sink, turn)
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


def _verdict(
    check: Check, scores: bool, words: list[str], files: Callable[[], list[Source]], turn: Turn
) -> CheckResult:
    try:
        result = check(*files(), turn) if words[2:] else checker_failed("three paths are needed as arguments")
    except Exception as error:  # Python's own exit code, 1, would mean a wrong answer
        result = checker_failed(f"{type(error).__name__}: {error}")
    return result if scores else whole_or_nothing(result)


def _told(reply: Reply) -> int:
    sys.stderr.buffer.write(reply.stderr.encode())
    return reply.exit_code


def serve_testlib(check: Check, full_score: Fraction | None, words: list[str]) -> int:
    """INPUT OUTPUT ANSWER [REPORT [-appes]] [--group SUBTASK]"""
    at = [*words, "--group"].index("--group")
    turn, words = Turn("".join(words[at + 1 : at + 2])), words[:at] + words[at + 2 :]
    result = _verdict(check, full_score is not None, words, lambda: list(map(Path, words[:3])), turn)
    if words[3:]:
        Path(words[3]).write_bytes(
            report_file(result, full_score, "-appes" in map(str.lower, words)).encode()
        )
    return _told(testlib_reply(result, full_score))


def serve_cms(check: Check, full_score: Fraction | None, words: list[str]) -> int:
    """INPUT ANSWER OUTPUT"""
    stdout = os.dup(1)
    os.dup2(2, 1)  # what the problem's own code prints is not our reply
    result = _verdict(
        check, full_score is not None, words, lambda: [Path(words[at]) for at in (0, 2, 1)], FIRST
    )
    reply = cms_reply(result, full_score)
    os.write(stdout, reply.stdout.encode())
    return _told(reply)


def serve_kattis(
    check: Check, full_score: Fraction | None, words: list[str], interactive: bool = False
) -> int:
    """INPUT ANSWER FEEDBACK [full_score=N or score_multiplier] [subtask=NAME], and the output on stdin."""
    given = dict(word.partition("=")[::2] for word in words[3:])
    full_score = Fraction(given["full_score"]) if "full_score" in given else full_score
    # In a later pass INPUT is the judge's nextpass.in, so the test is kept in FEEDBACK, with the turn.
    test, state = (Path(*words[2:3], name) for name in ("tk-test", "tk-turn"))
    turn = Turn(*pickle.loads(state.read_bytes())) if state.exists() else Turn(given.get("subtask", ""))
    output = b"" if interactive or not words[2:] else sys.stdin.buffer.read()
    scores = full_score is not None or "score_multiplier" in words[3:]
    input = test if turn.number > 1 else Path(*words[:1])
    result = _verdict(check, scores, words, lambda: [input, output, Path(words[1])], turn)
    if result.next_turn:
        test.write_bytes(input.read_bytes())
        state.write_bytes(pickle.dumps(astuple(result.next_turn)))
        Path(words[2], "nextpass.in").write_bytes(result.next_turn.input or b"")
        return 42
    if turn.number > 1:
        state.unlink()
    reply = kattis_reply(result, full_score)
    for name, text in reply.feedback.items() if words[2:] else ():
        Path(words[2], name).write_bytes(text.encode())
    return _told(reply)


SERVERS = {"testlib": serve_testlib, "kattis": serve_kattis, "cms": serve_cms}
