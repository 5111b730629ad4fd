"""Guarantees in a problem's own code."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from setterkit.base.errors import JuryError
from setterkit.base.text_stream import CleanStream, Finding, Source, size_of
from setterkit.base.visible import visible
from setterkit.model.format import Format, Hook
from setterkit.model.scalar import Frame
from setterkit.model.values import Rejection, Values, labels_of, nest, nested

_SMALL = 1 << 16  # bytes of input whose values are sooner converted than put off

# Finds the function that a `check:` names. If that has a `source`, it is the path of its file.
# A validator's program is a function too, which takes the input's bytes as well as its values.
Hooks = Callable[[Hook], Callable[[Any], Any]]
# For a name: the input with at least that name's values, and each value's offset by field.
Lookup = Callable[[str], tuple[Frame, Callable[[int], list[int]]]]


def likely_fields(fmt: Format, functions: Iterable[object], input: Source) -> list[int]:
    """The fields that the functions seem to use. If they ask for another, the input must be read again."""
    texts = [getattr(function, "source", None) for function in functions]
    fields = [field for field in fmt.fields if field.is_token and texts]
    if None in texts or not fields or size_of(input) < _SMALL:
        return [field.id for field in fields]
    code = b" ".join(path.read_bytes() for path in texts if path).decode(errors="ignore")
    words = set(re.findall(r"""[.'"](\w+)""", code))
    return [field.id for field in fields if field.label in words]


def _on_demand(fmt: Format, lookup: Lookup) -> Values:
    """Makes a name's lists when it is first used, so that a hook pays only for the values that it reads."""
    pending = set(labels_of(fmt))

    def made(values: Values, labels: Any) -> Values:
        for label in pending.intersection(labels):
            dict.__setitem__(values, label, nested(lookup(label)[0], label))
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

    return OnDemand(dict.fromkeys(labels_of(fmt)))


def run_hook(hooks: Hooks | None, hook: Hook, fmt: Format, input: Source, lookup: Lookup) -> Finding | None:
    source = fmt.source
    if hooks is None:
        raise JuryError(f"{hook.shown} was not loaded", source, hook.line)
    if hook.protocol:
        data = b"".join(CleanStream(input))
        return _placed(hooks(hook)(data), data)
    try:
        result = hooks(hook)(nest(lookup("")[0]) if size_of(input) < _SMALL else _on_demand(fmt, lookup))
    except Rejection as rejection:
        name = rejection.name
        offset = 0 if name is None else _offset(*lookup(name), name, rejection.indices)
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
    return None if result is None or result else Finding("check", 0, f"{hook.shown} rejects this input")


def complaint_of(hook: Hook, exit_code: int, stdout: bytes, stderr: bytes) -> str | None:
    """Why a validator's program rejects an input, if it does. Many reject by a failed assertion."""
    accepts = {"testlib": 0, "kattis": 42}
    if exit_code == accepts[hook.protocol]:
        return None
    for protocol in (name for name, code in accepts.items() if code == exit_code):
        message = f"it ended with exit code {exit_code}, which does not accept under '{hook.protocol}'"
        hint = f"is it a {protocol} validator? Write `check: {{program: {hook.file}, protocol: {protocol}}}`"
        raise JuryError(message, f"validators/{hook.file}", hint=hint)
    if exit_code < 0 and exit_code != -6:
        raise JuryError(f"the validator was killed by signal {-exit_code}", f"validators/{hook.file}")
    lines = (stderr.strip() or stdout.strip()).splitlines() or [b"exit code %d" % exit_code]
    said = lines[-1 if lines[0].startswith(b"Traceback") else 0].removeprefix(b"FAIL ")
    return f"{visible(hook.shown)} rejects this input: {visible(said, 300)}"


def _placed(complaint: str | None, data: bytes) -> Finding | None:
    """testlib names the line."""
    if complaint is None:
        return None
    named = re.search(r"\(stdin, line ([1-9]\d{0,8})\)", complaint)
    before = data.split(b"\n", int(named[1]) - 1)[:-1] if named else []
    return Finding("check", sum(len(line) + 1 for line in before), complaint)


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
