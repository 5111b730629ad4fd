"""The stand-alone validator. It runs on a judge, as a program of its own, so it prints."""

from __future__ import annotations

import sys
from dataclasses import replace

from setterkit.base.errors import TkError
from setterkit.exchange.runtime.kit import Kit
from setterkit.validate.api import validate


def main(kit: Kit, arguments: list[str], accept: int, reject: int) -> int:
    spec = kit.spec
    wanted = [argument.removeprefix("subtask=") for argument in arguments]
    if unknown := sorted(set(wanted) - {subtask.name for subtask in spec.subtasks}):
        return _fail(f"there is no subtask '{unknown[0]}'; the input is read from stdin", 2)
    try:
        hooks = None
        if kit.files:
            from setterkit.exchange.runtime.site import unpacked
            from setterkit.jury.guarantees import load_guarantees

            hooks = load_guarantees(unpacked(kit))
        validation = validate(
            spec if wanted else replace(spec, subtasks=()), sys.stdin.buffer.read(), hooks, False
        )
    except TkError as error:
        return _fail(str(error), 3)
    if not validation.ok:
        return _fail("\n".join(f"{f.line}:{f.column}: {f.message}" for f in validation.problems), reject)
    if missed := [name for name in wanted if name not in validation.subtasks]:
        return _fail(f"the input is valid, but does not meet the rules of the subtask '{missed[0]}'", reject)
    return accept


def _fail(message: str, exit_code: int) -> int:
    sys.stderr.buffer.write(f"{message}\n".encode(errors="backslashreplace"))
    return exit_code
