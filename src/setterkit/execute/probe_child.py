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
from types import CodeType
from typing import Any, BinaryIO

from setterkit.execute.mutants import Mutant, parse
from setterkit.execute.probe_meter import Recorder, Steps
from setterkit.execute.probe_rewrite import Counting, Tracing
from setterkit.execute.probe_world import World

_STACK_BYTES = 255 << 20  # the most that Windows gives a thread
_MEMORY_BYTES = 3 << 30


def _compiled(statement: ast.stmt, rewriter: Counting) -> CodeType:
    module = ast.Module([rewriter.visit(statement)], [])
    return compile(
        module, "solution.py", "exec", flags=__future__.annotations.compiler_flag, dont_inherit=True
    )


class _Program:
    """Each top-level statement is compiled alone, so a mutant costs only the statement that it changes."""

    def __init__(self, source: str, world: World) -> None:
        self.source, self.world, self.chance = source, world, "random" in source
        self.tracing = Tracing()
        self.traced = [_compiled(statement, self.tracing) for statement in parse(source).body]
        self.plain = [_compiled(statement, Counting()) for statement in parse(source).body]
        self.mutants: dict[Mutant | None, list[CodeType] | None] = {None: self.plain}

    def _mutated(self, mutant: Mutant) -> list[CodeType] | None:
        try:
            body = parse(mutant.apply(self.source)).body
            return [
                _compiled(new, Counting())
                if _first_line(new) <= mutant.line <= (new.end_lineno or 0)
                else old
                for new, old in zip(body, self.plain, strict=True)
            ]
        except (SyntaxError, ValueError):
            return None

    def trace(self, data: bytes, limit: int) -> Iterator[Any]:
        steps, seen = Steps(limit), Recorder(len(self.tracing.block_lines), len(self.tracing.site_lines))
        seen.block(0)
        output = self.world.run(self.traced, data, steps, steps.names() | seen.names(), self.chance)
        yield output if steps.used() < limit else None, steps.used(), seen.hits, seen.masks, seen.near

    def run(self, data: bytes, limit: int, mutants: list[Mutant | None]) -> Iterator[Any]:
        for mutant in mutants:
            if mutant is not None and mutant not in self.mutants:
                self.mutants[mutant] = self._mutated(mutant)
            steps, code = Steps(limit), self.mutants[mutant]
            output = None if code is None else self.world.run(code, data, steps, steps.names(), self.chance)
            yield output if steps.used() < limit else None, steps.used()


def _first_line(statement: ast.stmt) -> int:
    return min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))


def _serve(requests: BinaryIO, replies: BinaryIO) -> None:
    def reply(value: object) -> None:
        replies.write(pickle.dumps(value))
        replies.flush()

    source, input_file, output_file = pickle.load(requests)
    program = _Program(source, World(input_file, output_file))
    reply((program.tracing.block_lines, program.tracing.site_lines, program.tracing.block_of_line))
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
