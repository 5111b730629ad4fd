"""Tests that repeat each other, and answers that are nearly all the same."""

from __future__ import annotations

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from setterkit.base.visible import visible

_SHOWN = 60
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
