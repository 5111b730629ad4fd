"""Tests that repeat each other, and answers that are nearly all the same."""

from __future__ import annotations

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from setterkit.base.errors import SpecError
from setterkit.base.visible import visible
from setterkit.execute.executor import Executor
from setterkit.execute.records import Data, bytes_of
from setterkit.jury.jury import Jury
from setterkit.jury.records import JudgeTest
from setterkit.workflows.gen.build import make_tests

_SHOWN = 60
_CANDIDATES = 5  # of a subtask's answers, each tried on all of its tests
_MOST_LINES = 10_000  # of one answer: enough to tell its commonest line


@dataclass(frozen=True)
class Answers:
    """`line_share` is how much of an answer the commonest line takes, on average over the tests."""

    count: int
    distinct: int
    commonest: str
    commonest_count: int
    commonest_line: str
    line_share: float


@dataclass(frozen=True)
class Constant:
    """One output that earns a subtask's points. `refuted_by` is an input of it that needs another."""

    subtask: str
    output: str
    tests: int
    refuted_by: bytes | None


def constants_in(
    jury: Jury, tests: Sequence[JudgeTest], executor: Executor, effort: int
) -> Iterator[Constant]:
    """The checker decides: with a tolerance, or a choice of answers, one output may pass for many."""

    def earns(output: bytes, input: Data, answer: Data | None) -> bool:
        return answer is not None and jury.checker.check(input, output, answer).score == 1

    for subtask in (subtask.name for subtask in jury.spec.subtasks if subtask.points):
        own = [test for test in tests if subtask in test.subtasks]
        candidates = dict.fromkeys(bytes_of(test.answer) for test in own[:: len(own) // _CANDIDATES + 1])
        output = next((one for one in candidates if all(earns(one, t.input, t.answer) for t in own)), None)
        if output is not None:
            others = []
            with suppress(SpecError):  # the generator cannot meet its rules
                for tried in dict.fromkeys((0, effort)) if jury.has_reference else ():  # the quick way first
                    made = make_tests(jury, executor, subtask=subtask, effort=tried).tests
                    if others := [test.input for test in made if not earns(output, test.input, test.answer)]:
                        break
            yield Constant(
                subtask, visible(output.strip(), _SHOWN), len(own), min(others, key=len, default=None)
            )


def duplicates_in(digests: Iterable[tuple[str, bytes]]) -> tuple[tuple[str, ...], ...]:
    names = defaultdict(list)
    for name, digest in digests:
        names[digest].append(name)
    return tuple(tuple(group) for group in names.values() if len(group) > 1)


def summarise_answers(answers: Iterable[bytes]) -> Answers | None:
    whole: Counter[tuple[bytes, str]] = Counter()
    lines: defaultdict[bytes, float] = defaultdict(float)
    for answer in answers:
        text = answer.replace(b"\r\n", b"\n").strip()
        whole[hashlib.sha256(text).digest(), visible(text, _SHOWN)] += 1
        head = text.split(b"\n", _MOST_LINES)[:_MOST_LINES]
        for line, count in Counter(head).most_common(3):
            lines[line] += count / len(head)
    if not whole:
        return None
    [((_, commonest), count)] = whole.most_common(1)
    line = max(lines, key=lines.__getitem__)
    total = whole.total()
    return Answers(total, len(whole), commonest, count, visible(line, _SHOWN), lines[line] / total)
