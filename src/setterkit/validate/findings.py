"""Collecting a file's faults, and finding each one's line, column and excerpt."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from setterkit.base.text_stream import Finding
from setterkit.base.visible import visible
from setterkit.validate.records import Fault

_CONTEXT = 240  # bytes kept on each side of a fault
_CONTINUATIONS = bytes(range(0x80, 0xC0))


class Stop(Exception):
    """Nothing more can be learnt from this file."""


@dataclass
class Findings:
    """Lists up to `of_a_kind` faults of each code and name, and counts the rest; gives up after
    `patience` in all.
    """

    of_a_kind: int = 5
    listed_at_most: int = 50
    patience: float = 5000
    listed: list[Finding] = field(default_factory=list)
    edits: list[tuple[int, int, bytes]] = field(default_factory=list)  # start, end, what belongs there
    kinds: dict[tuple[str, str | None, bool], list[Finding]] = field(default_factory=dict)
    total: int = 0
    hard: int = 0  # faults that have no mend
    truncated: bool = False

    def add(self, finding: Finding) -> None:
        self.total += 1
        self.hard += finding.fix is None
        kind = self.kinds.setdefault((finding.code, finding.name, finding.fix is None), [])
        if len(kind) < self.of_a_kind and len(self.listed) < self.listed_at_most:
            kind.append(finding)
            self.listed.append(finding)
        elif kind:
            kind[-1].count += 1
        else:
            self.truncated = True
        if self.total >= self.patience or self.hard >= 5000:
            self.truncated = True
            raise Stop

    def has(self, *codes: str) -> bool:
        return any(code in codes for code, _, _ in self.kinds)


def _places(
    blocks: Iterable[bytes], offsets: list[int]
) -> Iterator[tuple[int, tuple[int, int, bytes, bytes]]]:
    """For each offset, in order: its line and column, and the bytes of the line before and after it."""
    stream, pending = iter(blocks), offsets[::-1]
    buffer, base, at, line, column = b"", 0, 0, 1, 1  # `line` and `column` are those of buffer[at]
    ended = False
    while pending:
        target = pending[-1] - base
        if not ended and target + _CONTEXT > len(buffer):
            target = min(target, len(buffer))
        passed = buffer[at:target]
        breaks = passed.count(b"\n")
        tail = passed[passed.rfind(b"\n") + 1 :]
        line, column = (
            line + breaks,
            (1 if breaks else column) + len(tail if tail.isascii() else tail.translate(None, _CONTINUATIONS)),
        )
        at = max(at, target)
        if ended or pending[-1] - base + _CONTEXT <= len(buffer):
            before, after = buffer[max(at - _CONTEXT, 0) : at], buffer[at : at + _CONTEXT]
            yield pending.pop(), (line, column, before.rpartition(b"\n")[2], after.partition(b"\n")[0])
            continue
        block, drop = next(stream, None), max(at - _CONTEXT, 0)
        ended = block is None
        buffer, base, at = buffer[drop:] + (block or b""), base + drop, at - drop


def locate(blocks: Iterable[bytes], findings: list[Finding]) -> tuple[Fault, ...]:
    offsets = {offset for found in findings for offset in (found.offset, found.other) if offset is not None}
    places = dict(_places(blocks, sorted(offsets)))
    faults = []
    for found in sorted(findings, key=lambda found: found.offset):
        line, column, before, after = places[found.offset]
        left = before.decode("utf-8", "ignore")
        left = visible(left if len(left) <= 50 else "…" + left[-40:])
        excerpt = left + visible(after.decode("utf-8", "ignore"), 50)
        message = found.message if found.other is None else f"{found.message} line {places[found.other][0]}"
        message = visible(f"{found.name}: {message}" if found.name else message)
        faults.append(
            Fault(found.code, line, column, message, found.name, excerpt, len(left), found.fix, found.count)
        )
    return tuple(faults)
