"""Guarantees in a problem's own code."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from setterkit.errors import JuryError
from setterkit.spec.model import Hook
from setterkit.spec.scalar import Frame
from setterkit.text.source import Finding
from setterkit.text.values import Rejection, Values, nest

Hooks = Callable[[Hook], Callable[[Values], Any]]  # finds the function that a `check:` names


def run_hook(
    hooks: Hooks | None, hook: Hook, frame: Frame, places: Callable[[int], list[int]]
) -> Finding | None:
    source = frame.format.source
    if hooks is None:
        raise JuryError(f"{hook.file}:{hook.function} was not loaded", source, hook.line)
    try:
        result = hooks(hook)(nest(frame))
    except Rejection as rejection:
        offset = 0 if rejection.name is None else _offset(frame, places, rejection.name, rejection.indices)
        if offset is None:
            place = f"{rejection.name}{''.join(f'[{at}]' for at in rejection.indices)}"
            raise JuryError(
                f"{hook.function} rejects {place}, and the input has no such value", source, hook.line
            ) from None
        return Finding("check", offset, rejection.message, rejection.name)
    except AssertionError as error:
        return Finding("check", 0, str(error) or f"an assertion in {hook.function} fails")
    if isinstance(result, str):
        return Finding("check", 0, result)
    return (
        None
        if result is None or result
        else Finding("check", 0, f"{hook.file}:{hook.function} rejects this input")
    )


def _offset(
    frame: Frame, places: Callable[[int], list[int]], name: str, indices: tuple[int, ...]
) -> int | None:
    fmt = frame.format
    for field in (field for field in fmt.fields if field.label == name and field.is_token):
        row, left = 0, list(indices)
        for scope in fmt.path(field.scope)[1:]:
            rows = range(*frame.offsets[scope][row : row + 2])
            at = left.pop(0) if left and fmt.scopes[scope].kind != "entry" else 0
            if not -len(rows) <= at < len(rows):
                break
            row = rows[at]
        else:
            value = frame.columns[field.id][row]
            return int(places(field.id)[row]) + (
                len(value[: left[0]].encode()) if left and isinstance(value, str) else 0
            )
    return 0 if not indices and any(field.label == name for field in fmt.fields) else None
