"""Guarantees in a problem's own code."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from setterkit.errors import JuryError
from setterkit.spec.model import Hook
from setterkit.spec.scalar import Frame
from setterkit.text.source import Finding
from setterkit.text.values import Rejection, Values, labels_of, nest, nested

_SMALL = 1000  # rows that are sooner converted than put off

Hooks = Callable[[Hook], Callable[[Values], Any]]  # finds the function that a `check:` names


def _on_demand(frame: Frame) -> Values:
    """Makes a name's lists when it is first used, so that a hook pays only for the values that it reads."""
    pending = set(labels_of(frame.format))

    def made(values: Values, labels: Any) -> Values:
        for label in pending.intersection(labels):
            dict.__setitem__(values, label, nested(frame, label))
            pending.remove(label)
        return values

    class OnDemand(Values):
        def __getitem__(self, name: str) -> Any:
            return dict.__getitem__(made(self, [name]), name)

        def __setitem__(self, name: str, value: Any) -> None:
            dict.__setitem__(made(self, [name]), name, value)

        def __getattribute__(self, name: str) -> Any:
            one = name == "reject" or dict.__contains__(self, name)
            return Values.__getattribute__(self if one else made(self, pending), name)

        def __iter__(self) -> Iterator[str]:
            return dict.__iter__(made(self, pending))

        def __eq__(self, other: object) -> bool:
            return dict.__eq__(made(self, pending), other)

        def __ne__(self, other: object) -> bool:
            return not self == other

        def __repr__(self) -> str:
            return dict.__repr__(made(self, pending))

    small = sum(frame.offsets[scope][-1] for scope in range(len(frame.offsets))) < _SMALL
    return nest(frame) if small else OnDemand(dict.fromkeys(labels_of(frame.format)))


def run_hook(
    hooks: Hooks | None, hook: Hook, frame: Frame, places: Callable[[int], list[int]]
) -> Finding | None:
    source = frame.format.source
    if hooks is None:
        raise JuryError(f"{hook.file}:{hook.function} was not loaded", source, hook.line)
    try:
        result = hooks(hook)(_on_demand(frame))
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
