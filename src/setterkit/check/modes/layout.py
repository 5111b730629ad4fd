"""The modes `exact` and `lines`: the tokens are right, and the whitespace is held against the answer's.

The answer's line ends, trailing spaces and ending are only its form: an output may have them
clean, or as the answer has them at the same place.
"""

from __future__ import annotations

import io
import re
from collections.abc import Container, Iterator
from itertools import islice

from setterkit.check import source
from setterkit.check.compare import Task, compare_texts
from setterkit.check.form import LAYOUT
from setterkit.check.modes.tokens import wrong_token
from setterkit.check.pieces import in_step, token_start
from setterkit.check.records import CheckResult, OutputFlaw
from setterkit.check.source import BREAK_CHAR, SPACE, TOKEN_CHAR, Text, same_length

# Whitespace becomes letters and all else a space, so that cutting into tokens gives the gaps.
_LETTERS = b"stnrvf"
_TO_LETTERS = bytes(_LETTERS[SPACE.index(byte)] if byte in SPACE else 32 for byte in range(256))
_FROM_LETTERS = bytes.maketrans(_LETTERS, SPACE)

SHORTCUT = 1 << 9  # bytes from which `_plainly_right` is worth trying

_BREAK = re.compile(rb"\r{0,2}\n|\r")
_SIGNS = {"crlf": rb"\r\n", "lone-cr": rb"\r(?!\n)", "trailing-spaces": rb"[ \t\v\f]"}

_FREE_IN_LINES = frozenset({"crlf", "trailing-spaces", "leading-spaces", "spacing"})


def compare_exactly(task: Task) -> CheckResult:
    return compare_texts(task, wrong_token, _find_flaws)


def compare_lines(task: Task) -> CheckResult:
    def find_flaws(output: Text, answer: Text, skip: int, allow: frozenset[str]) -> list[OutputFlaw]:
        return _find_flaws(output, answer, skip, allow | _FREE_IN_LINES, by_line=True)

    return compare_texts(task, wrong_token, find_flaws)


class _Gap:
    """A run of whitespace: line breaks with what stands among them, then a tail of spaces."""

    def __init__(self, text: Text) -> None:
        self.text = text
        self.tail = text.part(text.after_last(BREAK_CHAR, text.end), text.end)
        self.breaks = 0
        self.signs: dict[str, int] = {}  # the first place of each, before the tail
        at = text.start
        for block in text.blocks(at, self.tail.start):
            self.breaks += sum(map(block.count, (b"\n", b"\r"))) - sum(map(block.count, (b"\r\n", b"\r\r\n")))
            for code, sign in _SIGNS.items():
                if code not in self.signs and (found := re.search(sign, block)):
                    self.signs[code] = at + found.start()
            at += len(block)

    @property
    def has_tail(self) -> bool:
        return self.tail.start < self.tail.end

    def after_breaks(self, count: int) -> int:
        def ends() -> Iterator[int]:
            at = self.text.start
            yield at
            for block in self.text.blocks():
                yield from (at + found.end() for found in _BREAK.finditer(block))
                at += len(block)

        return next(islice(ends(), count, None))


def _inner_flaws(found: _Gap, wanted: _Gap, first: bool = False) -> list[OutputFlaw]:
    flaws = [
        OutputFlaw(code, at, wanted.text.start)
        for code, at in found.signs.items()
        if code not in wanted.signs
    ]
    shared = min(found.breaks, wanted.breaks)
    if found.breaks != wanted.breaks:
        kind = "blank-line" if shared or first else "line-break"
        code = kind if found.breaks > shared else f"missing-{kind}"
        flaws = flaws if shared else []
        flaws.append(OutputFlaw(code, found.after_breaks(shared), wanted.after_breaks(shared)))
    else:
        same = same_length(found.tail, wanted.tail)
        at, wanted_at = found.tail.start + same, wanted.tail.start + same
        if at < found.tail.end or wanted_at < wanted.tail.end:
            leading = (shared or first) and not wanted.has_tail
            flaws.append(OutputFlaw("leading-spaces" if leading else "spacing", at, wanted_at))
    return sorted(flaws, key=lambda flaw: flaw.output)


def _last_flaws(found: _Gap, wanted: _Gap, no_tokens: bool, free: frozenset[str]) -> list[OutputFlaw]:
    signs, forgiven = dict(found.signs), set(wanted.signs)
    if found.has_tail:
        signs.setdefault("trailing-spaces", found.tail.start)
    if wanted.has_tail:
        forgiven.add("trailing-spaces")
    kept, lines = max(1, wanted.breaks), max(1, wanted.breaks + wanted.has_tail)
    if "trailing-blank-lines" in free:
        kept = lines = 1
    if found.breaks + found.has_tail > lines:
        end = found.after_breaks(kept)  # what the blank lines consist of is no flaw of its own
        signs = {**{code: at for code, at in signs.items() if at < end}, "trailing-blank-lines": end}
    if not found.breaks and wanted.breaks and not no_tokens:
        signs["missing-final-newline"] = found.text.end
    flaws = [OutputFlaw(code, at, wanted.text.start) for code, at in signs.items() if code not in forgiven]
    return sorted(flaws, key=lambda flaw: flaw.output)


def _find_flaws(
    output: Text, answer: Text, skip: int, free: frozenset[str], by_line: bool = False
) -> list[OutputFlaw]:
    """The first flaw of each kind that is not `free`, in order. The texts have the same tokens.

    Their first `skip` bytes are the same, and are none or end with a token. `by_line` leaves out the ending.
    """
    heads, bodies, tails = zip(*(_cut(text, skip) for text in (output, answer)))  # noqa: B905
    flaws: dict[str, OutputFlaw] = {}

    def add(more: list[OutputFlaw]) -> None:
        for flaw in more:
            if flaw.code not in free:
                flaws.setdefault(flaw.code, flaw)

    has_body = bodies[0].start < bodies[0].end
    if has_body:
        add(_inner_flaws(_Gap(heads[0]), _Gap(heads[1]), first=not skip))
    plainly_right = output.end > SHORTCUT and _plainly_right(bodies[0], bodies[1], free)
    for number, found, wanted in () if plainly_right else in_step(*map(_gaps, bodies)):
        if flaws.keys() & LAYOUT:
            break
        pairs = list(zip(found, wanted)) if found != wanted else []  # noqa: B905
        for one, other in dict.fromkeys(pairs):
            codes = {flaw.code for flaw in _inner_flaws(_gap_of(one), _gap_of(other))}
            if codes - free - flaws.keys() and not flaws.keys() & LAYOUT:
                token = number + pairs.index((one, other))
                add(_inner_flaws(_gap_after(bodies[0], token), _gap_after(bodies[1], token)))
    if not by_line:
        add(_last_flaws(_Gap(tails[0]), _Gap(tails[1]), not (skip or has_body), free))
    return list(flaws.values())


def _plainly_right(output: Text, answer: Text, free: frozenset[str]) -> bool:
    """A shortcut for the usual flaws: the texts are the same without CRLF and one trailing space."""

    def cleaned(text: Text, mend: Container[str]) -> Iterator[bytes]:
        at = text.start
        while block := text.read(at, at + source.BLOCK).rstrip():  # so no gap is cut in two
            at += len(block)
            for code, flaw in ("crlf", b"\r\n"), ("trailing-spaces", b" \n"):
                if code in mend and flaw[:1] in block:
                    block = block.replace(flaw, b"\n")
            yield block
        if at < text.end:  # a gap that fills a block
            yield b"\r"

    sides = cleaned(output, free), cleaned(answer, _SIGNS)
    return all(one == other and b"\r" not in one for _, one, other in in_step(*sides))


def _cut(text: Text, skip: int) -> tuple[Text, Text, Text]:
    """The whitespace at the start, all from the first token to the last, and the whitespace at the end."""
    start, end = text.start + skip, text.after_last(TOKEN_CHAR, text.end)
    first = min(text.find(TOKEN_CHAR, start), end)
    return text.part(start, first), text.part(first, end), text.part(end, text.end)


def _gaps(body: Text) -> Iterator[list[bytes | _Gap]]:
    """In batches, each gap as its letters. One that fills a block stays in the file."""
    at = body.start
    while at < body.end:
        if block := body.read(at, at + source.BLOCK).rstrip():
            at += len(block)
            yield from filter(None, [[*block.translate(_TO_LETTERS).split()]])
        else:
            start, at = at, body.find(TOKEN_CHAR, at)
            yield [_Gap(body.part(start, at))]


def _gap_of(gap: bytes | _Gap) -> _Gap:
    return (
        gap
        if isinstance(gap, _Gap)
        else _Gap(Text(io.BytesIO(gap.translate(_FROM_LETTERS)), 0, len(gap), {}))
    )


def _gap_after(body: Text, token: int) -> _Gap:
    end = token_start(body, token + 1)
    return _Gap(body.part(body.after_last(TOKEN_CHAR, end), end))
