"""Spoiled answers, given to a custom checker to see whether it rejects them.

A problem with a custom checker has many right answers, so one spoiled answer may be right by
chance. The checker is at fault where it lets a kind of change through on every test tried.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from setterkit.base.text_stream import size_of
from setterkit.base.visible import visible
from setterkit.execute.executor import Executor
from setterkit.execute.records import bytes_of
from setterkit.jury.checking import Checker
from setterkit.jury.records import JudgeTest

MOST_TESTS = 12
_JUNK = b"junk"
_TOKEN = re.compile(rb"\S+")
_NUMBER = re.compile(rb"(-?\d{1,300})(\.\d+)?")


@dataclass(frozen=True)
class SpoiltAnswer:
    kind: str  # empty, cut-off, padded or altered
    change: str
    tried: int  # tests
    accepted: int  # tests on which every output of this probe was accepted
    crashed: int
    lenient: bool
    test: str | None  # one on which it was accepted, or else crashed
    output: str  # what the checker was given there, or its words on crashing


@dataclass(frozen=True)
class _Spoiler:
    kind: str
    change: str
    outputs: Callable[[bytes], list[bytes]]
    never_right: bool = False  # then one acceptance is a fault


def _without_last_token(answer: bytes) -> list[bytes]:
    parts = answer.rsplit(None, 1)
    return [parts[0] + b"\n"] if len(parts) == 2 else []


def _first_half(answer: bytes) -> list[bytes]:
    tokens = list(_TOKEN.finditer(answer))
    return [answer[: tokens[len(tokens) // 2 - 1].end()] + b"\n"] if len(tokens) > 2 else []


def _altered(place: float, fewest: int, answer: bytes) -> list[bytes]:
    """One token changed in several ways: a number to other numbers, so that a mere parser is found out."""
    tokens = list(_TOKEN.finditer(answer))
    if len(tokens) < fewest:
        return []
    token = tokens[round(place * (len(tokens) - 1))]
    if number := _NUMBER.fullmatch(token[0]):
        value = int(number[1])
        others = [
            b"%d%s" % (other, number[2] or b"") for other in (value + 1, value - 1, -3 * value - 1000003)
        ]
    else:
        others = [_JUNK, token[0][:-1] + b"?", token[0] + token[0][-1:]]
    return [answer[: token.start()] + other + answer[token.end() :] for other in others if other != token[0]]


_SPOILERS = (
    _Spoiler("empty", "nothing at all", lambda answer: [b""] if answer.strip() else [], never_right=True),
    _Spoiler("cut-off", "the last token dropped", _without_last_token),
    _Spoiler("cut-off", "the second half dropped", _first_half),
    _Spoiler("padded", "a word added", lambda answer: [answer.rstrip() + b"\n" + _JUNK + b"\n"], True),
    _Spoiler(
        "padded",
        "the answer twice",
        lambda answer: [answer.rstrip() + b"\n" + answer] if answer.strip() else [],
    ),
    _Spoiler("altered", "the first token changed", partial(_altered, 0, 1)),
    _Spoiler("altered", "a middle token changed", partial(_altered, 0.5, 3)),
    _Spoiler("altered", "the last token changed", partial(_altered, 1, 2)),
)

_Outcome = tuple[str, str] | None  # the verdict and what to show; None where the probe does not apply


def probe_checker(
    checker: Checker, tests: Sequence[JudgeTest], executor: Executor
) -> tuple[SpoiltAnswer, ...]:
    """Tries a spread of the smaller tests."""
    ordered = sorted(tests, key=lambda test: size_of(test.input) + size_of(test.answer))
    ordered = ordered[: max(MOST_TESTS, len(ordered) * 3 // 4)]
    count = min(MOST_TESTS, len(ordered))
    chosen = [ordered[k * len(ordered) // count] for k in range(count)]
    outcomes = list(executor.map(partial(_try_test, checker), chosen))
    names = [test.name for test in chosen]
    probes = (
        _summary(spoiler, zip(names, (outcome[k] for outcome in outcomes), strict=True))
        for k, spoiler in enumerate(_SPOILERS)
    )
    return tuple(probe for probe in probes if probe.tried)


def _try_test(checker: Checker, test: JudgeTest) -> list[_Outcome]:
    source, answer = test.input, bytes_of(test.answer)
    if not checker.check(source, answer, answer).ok:
        return [None] * len(_SPOILERS)  # its rejections here would show nothing

    def outcome(outputs: list[bytes]) -> _Outcome:
        results = [checker.check(source, output, answer) for output in outputs]
        if crash := next((result for result in results if result.verdict == "FAIL"), None):
            return "FAIL", crash.message
        if not results:
            return None
        return ("AC", visible(outputs[-1], 80)) if all(result.ok for result in results) else ("WA", "")

    return [outcome(spoiler.outputs(answer)) for spoiler in _SPOILERS]


def _summary(spoiler: _Spoiler, outcomes: Iterable[tuple[str, _Outcome]]) -> SpoiltAnswer:
    tried = [(name, *outcome) for name, outcome in outcomes if outcome]
    accepted, crashed = ([row for row in tried if row[1] == verdict] for verdict in ("AC", "FAIL"))
    lenient = bool(accepted) and (spoiler.never_right or len(accepted) == len(tried))
    test, _, output = next(iter(accepted + crashed if lenient else crashed + accepted), (None, "", ""))
    return SpoiltAnswer(
        spoiler.kind, spoiler.change, len(tried), len(accepted), len(crashed), lenient, test, output
    )
