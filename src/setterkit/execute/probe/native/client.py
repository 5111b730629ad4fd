"""Our side of `runtime.c`, whose structs these are. A reply is not trusted: the program can write it."""

from __future__ import annotations

import os
from array import array
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import partial
from struct import Struct
from typing import IO, Any

from setterkit.execute.build import BINARY, Built, box_for
from setterkit.execute.probe.client import Child, Probe, seconds_for, supervised
from setterkit.execute.probe.records import ITSELF, Count, Layout, Mutant, Near, ProbeFailed, Result, Trace
from setterkit.execute.records import Program
from setterkit.execute.sandbox import PROGRAM

_STEP_BLOCKS = 100
_RUN, _COUNT, _TRACE = range(3)
_INTEGER, _REAL, _LETTER, _TEXT = range(4)
_REQUEST, _REPLY, _EDGE, _NEAR = Struct("7q"), Struct("4q"), Struct("2q"), Struct("qd48s48s")
_WHOLE, _FRACTION = Struct("iiq"), Struct("iid")
_MOST_VARIANTS = 1024  # in a request
_FORK_WORK, _MOST_STEPS_BEFORE = 350, 200_000
_MOST_BYTES = 1 << 29


class NativeProbe(Probe):
    """Runs a build from `build_probed`. The layout is that of its rewritten source, if it had one.

    If `late`, runs start where the program first reads. What it does before is neither counted nor changed.
    """

    def __init__(
        self,
        program: Program,
        built: Built,
        files: tuple[str | None, str | None],
        layout: Layout,
        numbers: Mapping[Mutant, int],
        late: bool = False,
    ) -> None:
        self.layout, self._numbers = layout, numbers
        self.started_late = partial(NativeProbe, program, built, files, layout, numbers, late=True)
        binary = os.path.join(PROGRAM if program.sandboxed else built.folder, BINARY)
        self._argv = [binary, *(name or "" for name in files), "late" * late]
        self._box = box_for(program, built.folder)
        super().__init__()

    def count(self, data: bytes, limit: int) -> Count:
        """Edges are the compiler's basic blocks, in the library's templates too. Edge 0 is its bulk work."""
        result, edges = next(self._runs(_COUNT, data, limit, [ITSELF]))
        return Count(*result, dict(_EDGE.iter_unpack(edges)))

    def trace(self, data: bytes, limit: int) -> Trace:
        result, seen = next(self._runs(_TRACE, data, limit, [ITSELF]))
        blocks, sites = len(self.layout.block_lines), len(self.layout.site_lines)
        words = array("I", seen[: 4 * (blocks + sites)]).tolist()
        near = {
            site: _near(gap, _value(a), _value(b))
            for site, gap, a, b in _NEAR.iter_unpack(seen[4 * len(words) :])
            if 0 <= site < sites and abs(gap) < 1e60
        }
        hits = [1, *words[1:blocks]] if words else []
        return Trace(*result, hits, [mask & 511 for mask in words[blocks:]], near)

    def add(self, variant: Mutant) -> int:
        return self._numbers[variant]

    def run(self, data: bytes, limit: int, variants: Sequence[int] = (ITSELF,)) -> list[Result]:
        return [result for result, _ in self._runs(_RUN, data, limit, variants)]

    def _runs(
        self, mode: int, data: bytes, limit: int, variants: Sequence[int]
    ) -> Iterator[tuple[Result, bytes]]:
        shape = (len(self.layout.block_lines), len(self.layout.site_lines)) if mode == _TRACE else (0, 0)
        read = partial(_reply, limit, 4 * sum(shape), _NEAR.size if mode == _TRACE else _EDGE.size)
        seconds, done = seconds_for(limit // 10), 0  # steps vary less than Python's
        while batch := variants[done : done + _MOST_VARIANTS]:
            request = _REQUEST.pack(mode, limit * _STEP_BLOCKS, int(seconds), *shape, len(batch), len(data))
            self._send(request + array("i", batch).tobytes() + data)
            for _ in batch:
                done += 1
                yield self._receive(seconds, read) or (Result(None, limit), b"")
                if not self._child:
                    break

    def _spawn(self) -> AbstractContextManager[Child]:
        return supervised(self._argv, self._box)

    def _greet(self) -> None:
        if not (reply := self._receive(seconds_for(0), partial(_reply, _MOST_STEPS_BEFORE, 0, 0))):
            raise ProbeFailed("it does not start with the probe")
        self.run_work = _FORK_WORK + reply[0].steps // 100  # a fork costs by the memory that was filled


def _reply(limit: int, fixed: int, each: int, stream: IO[bytes]) -> tuple[Result, bytes]:
    def read(size: int) -> bytes:
        if not 0 <= size <= _MOST_BYTES or len(data := stream.read(size)) < size:
            raise EOFError
        return data

    ok, blocks, size, items = _REPLY.unpack(read(_REPLY.size))
    seen, output = read(fixed) + read(each * items), read(size)
    return Result(output if ok else None, max(0, min(limit, blocks // _STEP_BLOCKS))), seen


def _value(packed: bytes) -> tuple[int, Any]:
    kind, size, whole = _WHOLE.unpack_from(packed)
    if kind == _TEXT:
        return kind, packed[8 : 8 + size].decode("latin-1")
    return kind, _FRACTION.unpack_from(packed)[2] if kind == _REAL else whole


def _near(gap: float, left: tuple[int, Any], right: tuple[int, Any]) -> Near:
    (kind, a), (other, b) = left, right
    if kind == other == _LETTER:
        return int(gap), chr(a & 255), chr(b & 255)
    return a - b if type(a) is type(b) is int else gap, a, b
