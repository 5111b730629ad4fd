"""The stand-alone validator. It runs on a judge, as a program of its own, so it prints."""

from __future__ import annotations

import sys
from dataclasses import replace
from typing import Any

from setterkit.exchange.runtime.own_python import OwnFile
from setterkit.model.format import Hook, Spec
from setterkit.validate.api import validate
from setterkit.validate.guarantees import Hooks


def guarantee_in(files: tuple[OwnFile, ...], hook: Hook) -> Any:
    return next(file for file in files if file.name == f"validators/{hook.file}").function(hook.function)


def serve_validator(spec: Spec, guarantees: Hooks | None, accept: int, reject: int, words: list[str]) -> int:
    wanted = [word.removeprefix("subtask=") for word in words]
    if unknown := sorted(set(wanted) - {subtask.name for subtask in spec.subtasks}):
        return _fail(f"there is no subtask '{unknown[0]}'; the input is read from stdin", 2)
    try:
        validation = validate(
            spec if wanted else replace(spec, subtasks=()), sys.stdin.buffer.read(), guarantees, False
        )
    except (Exception, SystemExit) as error:  # either's own exit code would be a verdict
        return _fail(f"{type(error).__name__}: {error}", 3)
    if not validation.ok:
        return _fail("\n".join(f"{f.line}:{f.column}: {f.message}" for f in validation.problems), reject)
    if missed := [name for name in wanted if name not in validation.subtasks]:
        return _fail(f"the input is valid, but does not meet the rules of the subtask '{missed[0]}'", reject)
    return accept


def _fail(message: str, exit_code: int) -> int:
    sys.stderr.buffer.write(f"{message}\n".encode(errors="backslashreplace"))
    return exit_code
