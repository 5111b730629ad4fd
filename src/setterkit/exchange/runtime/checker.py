"""The stand-alone checker or interactor. It runs on a judge, as a program of its own, so it prints."""

from __future__ import annotations

import os
import sys
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import IO

from setterkit.check import protocols
from setterkit.check.records import CheckResult, checker_failed
from setterkit.exchange.runtime.kit import Kit
from setterkit.exchange.runtime.verdict import check, interact, whole_or_nothing


def main(kit: Kit, arguments: list[str], protocol: str, full_score: str | None) -> int:
    """A Kattis package may add `full_score=N` or `score_multiplier`.

    With no scale, a partial score is a rejection.
    """
    if arguments == ["--build"]:
        from setterkit.exchange.runtime.site import command_of

        for program in kit.programs:
            command_of(program, build_here=True)
        return 0
    names = protocols.ARGUMENTS[protocol]
    if len(arguments) < len(names):
        sys.stderr.write(f"the arguments are: {' '.join(names)}\n")
        return 3
    paths, rest = dict(zip(names, map(Path, arguments), strict=False)), arguments[len(names) :]
    given = next((word.partition("=")[2] for word in rest if word.startswith("full_score=")), full_score)
    scale = None if given is None else Fraction(given)
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what the problem's own code prints is not our reply
    result = _verdict(kit, paths, output)
    if scale is None and "score_multiplier" not in rest:
        result = whole_or_nothing(result)
    reply = protocols.reply(protocol, result, scale)
    if scale == 0 and "score.txt" in reply.feedback:
        reply = replace(reply, feedback={**reply.feedback, "score.txt": "0\n"})
    for name, text in reply.feedback.items():
        (paths["feedback"] / name).write_bytes(text.encode())
    if protocol == "testlib" and rest:
        Path(rest[0]).write_bytes(
            protocols.report_file(result, scale, "-appes" in map(str.lower, rest)).encode()
        )
    if reply.stdout:
        output.write(reply.stdout.encode())
        output.flush()
    sys.stderr.buffer.write(reply.stderr.encode())
    return reply.exit_code


def _verdict(kit: Kit, paths: dict[str, Path], stdout: IO[bytes]) -> CheckResult:
    try:
        if kit.rules.interactor:
            return interact(
                kit, paths["input"].read_bytes(), paths["answer"].read_bytes(), sys.stdin.buffer, stdout
            )
        return check(kit, paths["input"], paths.get("output") or sys.stdin.buffer.read(), paths["answer"])
    except Exception as error:  # Python's own exit code, 1, would mean a wrong answer
        return checker_failed(f"{type(error).__name__}: {error}")
