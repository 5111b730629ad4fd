"""A checker and a manager for CMS, which tells neither the subtask, and gives a manager no answer.

What they lack travels in the file that they do get, after a first line `#tk SIZE SUBTASK`.
"""

from __future__ import annotations

import os
import re
import sys
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO

from setterkit.check.protocols import cms_reply
from setterkit.check.records import CheckResult, Turn, checker_failed
from setterkit.check.source import Source
from setterkit.exchange.runtime.serve import Check, Talk, by_dialogue, serve_kattis, whole_or_nothing

AS_KATTIS = "score_multiplier"  # with this argument a manager is an interactor of Kattis, for `tk import`


def packed(subtask: str, first: bytes, second: bytes = b"") -> bytes:
    return b"#tk %d %b\n%b%b" % (len(first), subtask.encode(), first, second)


def unpacked(data: bytes) -> tuple[str, bytes, bytes]:
    if not (head := re.match(rb"#tk (\d{1,12}) (\S*)\n", data)):
        return "", data, b""
    cut = head.end() + int(head[1])
    return head[2].decode(errors="replace"), data[head.end() : cut], data[cut:]


def by_subtask(check: Check, input: Source, output: Source, answer: Path, _: Turn) -> CheckResult:
    subtask, plain, _rest = unpacked(answer.read_bytes())
    return check(input, output, plain, Turn(subtask))


def talk_by_checker(
    check: Check, input: bytes, answer: bytes, source: IO[bytes], sink: IO[bytes], turn: Turn
) -> CheckResult:
    """One pass of a solution that talks to nobody. It may print before it has read all, so both go on."""
    import select

    unsent, blocks = memoryview(input if turn.input is None else turn.input), [b"-"]
    os.set_blocking(sink.fileno(), False)
    while blocks[-1]:
        if not unsent:
            sink.close()
        heard, free, _ = select.select([source], [sink] if unsent else [], [])
        blocks += [os.read(source.fileno(), 1 << 16)] if heard else []
        try:
            unsent = unsent[os.write(sink.fileno(), unsent) :] if free else unsent
        except BrokenPipeError:
            unsent = unsent[:0]
    return check(input, b"".join(blocks[1:]), answer, turn)


def serve_manager(talk: Talk, scores: bool, words: list[str]) -> int:
    """FROM TO for each process of the solution, and the test on standard input."""
    if AS_KATTIS in words:
        return serve_kattis(partial(by_dialogue, talk), None, words, interactive=True)
    stdout, stderr = os.dup(1), os.dup(2)
    for stream in 1, 2:  # the first line of each is our reply, whatever the problem's own code prints
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    try:
        result = _passes(talk, *unpacked(sys.stdin.buffer.read()), words)
    except Exception as error:
        result = checker_failed(f"{type(error).__name__}: {error}")
    reply = cms_reply(result if scores else whole_or_nothing(result), None)
    os.write(stdout, reply.stdout.encode())
    os.write(stderr, reply.stderr.encode())
    return reply.exit_code


def _passes(talk: Talk, subtask: str, input: bytes, answer: bytes, pipes: list[str]) -> CheckResult:
    """A process waits until its pipes are opened, so one that is not needed gets an empty input."""
    result = replace(checker_failed("the solution has too few processes"), next_turn=Turn(subtask))
    for heard, told in zip(pipes[::2], pipes[1::2]):  # noqa: B905 (Python 3.9)
        with suppress(BrokenPipeError), ExitStack() as stack:
            sink, source = stack.enter_context(open(told, "wb")), stack.enter_context(open(heard, "rb"))
            if result.next_turn:
                result = talk(input, answer, source, sink, result.next_turn)
    return checker_failed("one pass too many is asked for") if result.next_turn else result
