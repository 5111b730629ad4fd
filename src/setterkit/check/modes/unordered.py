"""Lines, or tokens, that may come in any order.

A small answer is counted in memory. A large one is split into parts by hash; only a part whose
sum of hashes differs is counted, so memory stays flat. A wrong part has one chance in 2^64 to
have the right sum, and the hashes are salted anew each time.
"""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain

from setterkit.base.visible import visible
from setterkit.check.compare import Task, compare_texts, same_start
from setterkit.check.pieces import blocks_of, pieces, token_start
from setterkit.check.places import decoded, fault, quoted
from setterkit.check.records import CheckResult
from setterkit.check.rules import Rules
from setterkit.check.source import BREAK_CHAR, TOKEN_CHAR, Text

PART = 1 << 21  # bytes of the answer that are counted at once
_PLAIN_SPACES = bytes.maketrans(b"\t\v\f\r", b"   \n")


def _tidy_lines(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """Tokens one space apart, with a line feed instead where a line ends between them."""
    gap = b"\n"
    for block in blocks:
        block = block.translate(_PLAIN_SPACES)
        body = block.strip()
        gap = _wider(gap, block[: len(block) - len(block.lstrip())])
        if body:
            while b"  " in body:
                body = body.replace(b"  ", b" ")
            yield gap + (body.replace(b" \n", b"\n").replace(b"\n ", b"\n") if b" " in body else body)
            gap = _wider(b"", block[len(block.rstrip()) :])


def _wider(gap: bytes, more: bytes) -> bytes:
    return b"\n" if b"\n" in gap + more else b" " if gap or more else b""


def _items(text: Text, rules: Rules) -> Iterator[bytes]:
    blocks = blocks_of(text, 0, rules)
    return chain.from_iterable(
        pieces(_tidy_lines(blocks), lines=True) if rules.unit == "lines" else pieces(blocks)
    )


def _start(text: Text, number: int, rules: Rules) -> int:
    """Where the item with this number starts."""
    if rules.unit == "tokens":
        return token_start(text, number)
    at, in_line = text.start, False
    for block in text.blocks():
        for index, part in enumerate(BREAK_CHAR.split(block)):
            in_line = in_line and not index
            if not in_line and part.strip():
                if not number:
                    return text.find(TOKEN_CHAR, at)
                number, in_line = number - 1, True
            at += len(part) + 1
        at -= 1
    return text.end


def _suspects(output: Text, answer: Text, rules: Rules) -> Callable[[bytes], bool] | None:
    """Picks few enough items to count, with a difference among them. None if there is no difference."""
    parts = (answer.end - answer.start) // PART + 1
    if parts == 1:
        return lambda item: True
    salted = os.urandom(16).__add__

    def hashes(text: Text) -> Iterator[int]:
        return map(hash, map(salted, _items(text, rules)))

    if sum(hashes(output)) == sum(hashes(answer)):
        return None
    sums = [0] * parts
    for sign, text in (1, output), (-1, answer):
        for value in hashes(text):
            sums[value % parts] += sign * value
    odd = next((part for part, total in enumerate(sums) if total))
    return lambda item: hash(salted(item)) % parts == odd


def compare_unordered(task: Task) -> CheckResult:
    return compare_texts(task, _wrong_item)


def _wrong_item(task: Task, output: Text, answer: Text) -> CheckResult | None:
    rules = task.rules
    picked = None if same_start(output, answer) is None else _suspects(output, answer, rules)
    if picked is None:
        return None
    left = Counter(filter(picked, _items(answer, rules)))
    extra = None
    for number, item in enumerate(_items(output, rules)):
        if left.get(item):
            left[item] -= 1
        elif extra is None and picked(item):
            extra = _start(output, number, rules), item in left
    lacking = next((number for number, item in enumerate(_items(answer, rules)) if left.get(item)), None)
    wanted = None if lacking is None else (answer, _start(answer, lacking, rules))
    noun = rules.unit[:-1]
    if extra is not None:
        at, repeated = extra
        said = "comes more often than in the answer" if repeated else "is not in the answer"
        message = f"the {noun} {_quoted(output, at, rules)} {said}"
        message += f", and {_quoted(*wanted, rules)} is missing" if wanted else ""
        return fault("WA", "extra-item", message, (output, at), wanted)
    if wanted:
        message = f"the {noun} {_quoted(*wanted, rules)} is missing"
        return fault("WA", "missing-item", message, (output, output.end), wanted)
    return None


def _quoted(text: Text, at: int, rules: Rules) -> str:
    if rules.unit == "tokens":
        return quoted(text, at)
    return f"'{visible(decoded(BREAK_CHAR.split(text.read(at, at + 200))[0].rstrip()), 40)}'"
