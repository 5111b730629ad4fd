"""The process behind a `Probe`: reads pickled requests, and writes a pickled reply for each run."""

from __future__ import annotations
import __future__

import ast
import os
import pickle
import signal
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from types import CodeType
from typing import Any, BinaryIO

from setterkit.execute.probe.python.meter import Recorder, Steps
from setterkit.execute.probe.python.mutants import parse
from setterkit.execute.probe.python.rewrite import Branching, Counting, Tracing
from setterkit.execute.probe.python.world import World
from setterkit.execute.probe.records import ITSELF, Mutant

_STACK_BYTES = 255 << 20  # the most that Windows gives a thread
_MEMORY_BYTES = 3 << 30


def _compiled(tree: ast.Module, rewriter: Counting) -> CodeType:
    flags = __future__.annotations.compiler_flag
    code: CodeType = compile(rewriter.visit(tree), "solution.py", "exec", flags=flags, dont_inherit=True)
    return code


def _pieces(source: str) -> list[range]:
    """The line numbers of each top-level statement; those that share a line make one piece."""
    pieces: list[range] = []
    for statement in parse(source).body:
        first = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
        if pieces and first in pieces[-1]:
            first = pieces.pop().start
        pieces.append(range(first, (statement.end_lineno or first) + 1))
    return pieces


class _Program:
    """Each piece is compiled alone, so a mutant costs only the piece that it changes."""

    def __init__(self, source: str, world: World) -> None:
        self.source, self.world, self.chance = source, world, "random" in source
        self.tracing, self.pieces = Tracing(), _pieces(source)
        self.traced = [_compiled(parse(source), self.tracing)]
        self.plain = [self._piece(source, piece) for piece in self.pieces]
        self.variants: list[Mutant | str] = []
        self.code: dict[int, list[CodeType] | None] = {ITSELF: self.plain}

    @staticmethod
    def _piece(source: str, piece: range) -> CodeType:
        lines = source.split("\n")[piece.start - 1 : piece.stop - 1]
        return _compiled(parse("\n".join(lines) + "\n\n"), Counting())

    def _variant(self, variant: Mutant | str) -> list[CodeType] | None:
        try:
            if isinstance(variant, str):
                return [_compiled(parse(variant), Counting())]
            return [
                self._piece(variant.apply(self.source), piece) if variant.line in piece else code
                for piece, code in zip(self.pieces, self.plain, strict=True)
            ]
        except (SyntaxError, ValueError, RecursionError):
            return None

    @cached_property
    def _branched(self) -> list[CodeType]:
        return [_compiled(parse(self.source), Branching())]

    def _recorded(self, code: list[CodeType], data: bytes, limit: int) -> tuple[bytes | None, int, Recorder]:
        steps, seen = Steps(limit), Recorder(len(self.tracing.block_lines), len(self.tracing.site_lines))
        seen.block(0)
        output = self.world.run(code, data, steps, steps.names() | seen.names(), self.chance)
        return output if steps.used() < limit else None, steps.used(), seen

    def count(self, data: bytes, limit: int) -> Iterator[Any]:
        output, steps, seen = self._recorded(self._branched, data, limit)
        yield output, steps, {block: hits for block, hits in enumerate(seen.hits) if hits}

    def trace(self, data: bytes, limit: int) -> Iterator[Any]:
        output, steps, seen = self._recorded(self.traced, data, limit)
        yield output, steps, seen.hits, seen.masks, seen.near

    def run(self, data: bytes, limit: int, numbers: list[int], added: list[Mutant | str]) -> Iterator[Any]:
        self.variants += added
        self.chance = self.chance or any(isinstance(text, str) and "random" in text for text in added)
        for number in numbers:
            if number not in self.code:
                self.code[number] = self._variant(self.variants[number])
            steps, code = Steps(limit), self.code[number]
            output = None if code is None else self.world.run(code, data, steps, steps.names(), self.chance)
            yield output if steps.used() < limit else None, steps.used()


def _serve(requests: BinaryIO, replies: BinaryIO) -> None:
    def reply(value: object) -> None:
        replies.write(pickle.dumps(value))
        replies.flush()

    source, *setting = pickle.load(requests)
    program = _Program(source, World(*setting))
    tracing, around = program.tracing, {line: len(piece) for piece in program.pieces for line in piece}
    reply((tracing.block_lines, tracing.site_lines, tracing.block_of_line, around))
    while True:
        action, seconds, *args = pickle.load(requests)
        _allow(seconds)
        for result in getattr(program, action)(*args):
            reply(result)
            _allow(seconds)


def _allow(seconds: float) -> None:
    """Ends this process if a run spends that much CPU time, which only one stuck outside Python code does."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)


def main() -> None:
    requests, replies, leave = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"), os._exit
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))
    warnings.simplefilter("ignore")
    sys.setrecursionlimit(1_100_000)

    def serve() -> None:
        try:
            _serve(requests, replies)
        finally:
            leave(0)

    threading.stack_size(_STACK_BYTES)
    threading.Thread(target=serve).start()
