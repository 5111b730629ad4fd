"""A test plan, gen/NAME.yaml, as a frozen record."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from setterkit.base.errors import did_you_mean
from setterkit.generate.style import FAMILIES, SCALES
from setterkit.loader.parse import ExprError, constant
from setterkit.model.format import Format, Spec

if TYPE_CHECKING:
    from setterkit.loader.document import Document, Place

MAX_COUNT = 100_000
MAX_EFFORT = 100
_RESERVED = ("sample", "seed", "exhaustive")


@dataclass(frozen=True)
class NamedCase:
    """Drawn from `format` at `size`; or made by a `generator` in gen/NAME.py, or by an outside `program`."""

    name: str
    format: Format
    line: int = 0
    count: int = 1
    size: str | int = "full"
    family: str | None = None
    subtask: str | None = None
    generator: str | None = None
    keywords: Mapping[str, Any] = field(default_factory=dict)
    program: str | None = None
    arguments: tuple[str, ...] = ()
    why: str | None = None


@dataclass(frozen=True)
class Plan:
    source: str = ""
    count: int = 50
    seed: int = 1
    effort: int = 1
    mix: Mapping[str, float] = field(default_factory=dict)  # of scales, families and generators
    cases: tuple[NamedCase, ...] = ()
    without: tuple[str, ...] = ()  # worst cases


Narrow = Callable[
    [str | None, "Place"], Format
]  # the input, or a subtask's, narrowed by the case at this place


def _integer(document: Document, path: Place, text: str, low: int, high: int) -> int:
    try:
        value = constant(text)
    except ExprError:
        value = None
    if not isinstance(value, int) or not low <= value <= high:
        raise document.error(path, f"'{path[-1]}' must be a whole number in {low}..{high}, but is '{text}'")
    return value


def _among(document: Document, path: Place, word: str, known: Collection[str], what: str) -> str:
    if word not in known:
        hint = did_you_mean(word, known) or (f"there are: {', '.join(known)}" if known else None)
        raise document.error(path, f"no {what} is named '{word}'", hint)
    return word


def _plain(value: Any) -> Any:
    """A generator's argument: a number or a truth where the text is one."""
    if isinstance(value, list):
        return [_plain(item) for item in value]
    try:
        number = constant(value) if re.match(r"-?(0(?!\d)|[1-9])", value) else None
    except ExprError:
        number = None
    return (
        {"true": True, "false": False}.get(value, value)
        if number is None
        else number
        if isinstance(number, int)
        else float(number)
    )


def read_plan(document: Document, spec: Spec, functions: Collection[str], narrow: Narrow) -> Plan:
    """`functions` are the generators in gen/NAME.py."""
    top, mix = document.data, {}
    for name, weight in top.get("mix", {}).items():
        _among(
            document,
            ("mix", name),
            name,
            (*functions, *SCALES, "random", *FAMILIES),
            "size, family or generator",
        )
        mix[name] = float(_integer(document, ("mix", name), weight, 0, 10**6))
    if mix and not any(mix.values()):
        raise document.error(("mix",), "every weight is 0", "give something a weight, or delete `mix`")
    return Plan(
        document.source,
        _integer(document, ("count",), top.get("count", "50"), 1, MAX_COUNT),
        _integer(document, ("seed",), top.get("seed", "1"), -(2**63), 2**64),
        _integer(document, ("effort",), top.get("effort", "1"), 0, MAX_EFFORT),
        mix,
        tuple(_case(document, spec, name, functions, narrow) for name in top.get("cases", {})),
        _without(document),
    )


def _without(document: Document) -> tuple[str, ...]:
    if not (names := document.data.get("without")):
        return ()
    from setterkit.generate.worst.table import AIMED, WORST

    known = (*WORST, *AIMED)
    names = [
        _among(document, ("without", at), n, (*known, "all"), "worst case") for at, n in enumerate(names)
    ]
    return known if "all" in names else tuple(names)


def _case(document: Document, spec: Spec, name: str, functions: Collection[str], narrow: Narrow) -> NamedCase:
    path: Place = ("cases", name)
    entry: dict[str, Any] = document.data["cases"][name]
    if not re.fullmatch(r"\w[\w.+-]*", name) or name in _RESERVED:
        raise document.error(
            path,
            f"'{name}' cannot name a case",
            f"use letters, digits, '-' and '_', and none of: {', '.join(_RESERVED)}",
        )
    makers = [key for key in ("generator", "program") if key in entry]
    for key in (*makers[1:], *(key for key in ("size", "family") if key in entry and makers)):
        raise document.error(
            (*path, key), f"a case with `{makers[0]}` takes no `{key}`", "pass what it needs in `args`"
        )
    subtasks = {subtask.name: subtask.input for subtask in spec.subtasks}
    subtask = (
        _among(document, (*path, "subtask"), entry["subtask"], subtasks, "subtask")
        if "subtask" in entry
        else None
    )
    whole = spec.input if subtask is None else subtasks[subtask]
    size = entry.get("size", "full")
    size = (
        _integer(document, (*path, "size"), size, 1, 10**8)
        if size[:1].isdigit()
        else _among(document, (*path, "size"), size, SCALES, "size")
    )
    count = _integer(document, (*path, "count"), entry.get("count", "1"), 1, MAX_COUNT)
    generator = entry.get("generator", "").removeprefix(f"{spec.name}.py:")
    return NamedCase(
        name,
        narrow(subtask, path) if entry.keys() & {"values", "require"} else whole,
        document.line(*path),
        count,
        size,
        _among(document, (*path, "family"), entry["family"], FAMILIES, "family")
        if "family" in entry
        else None,
        subtask,
        _among(document, (*path, "generator"), generator, functions, f"generator in gen/{spec.name}.py")
        if "generator" in entry
        else None,
        _keywords(document, path, entry),
        entry.get("program"),
        _arguments(document, path, entry, count) if "program" in entry else (),
        entry.get("why"),
    )


def _keywords(document: Document, path: Place, entry: dict[str, Any]) -> dict[str, Any]:
    if "args" not in entry or "program" in entry:
        return {}
    if "generator" not in entry:
        raise document.error(
            (*path, "args"), "`args` belong to a `generator` or a `program`, and there is none here"
        )
    if not isinstance(entry["args"], dict):
        raise document.error(
            (*path, "args"), "a generator's `args` are a mapping", "write them as {n: 100, shape: path}"
        )
    return {key: _plain(value) for key, value in entry["args"].items()}


def _arguments(document: Document, path: Place, entry: dict[str, Any], count: int) -> tuple[str, ...]:
    written = entry.get("args", [])
    if isinstance(written, dict):
        raise document.error(
            (*path, "args"),
            "a program's `args` are a list, or one line of words",
            'write them as "100 {seed}"',
        )
    try:
        words = tuple(shlex.split(written) if isinstance(written, str) else written)
    except ValueError as error:
        raise document.error(
            (*path, "args"), f"cannot split `args` into words: {str(error).lower()}"
        ) from None
    if any("\0" in word for word in words):
        raise document.error((*path, "args"), "an argument cannot hold a NUL character")
    if count > 1 and not any("{seed}" in word or "{number}" in word for word in words):
        hint = 'put "{seed}" among them; tk gives it another value in each test'
        raise document.error((*path, "count"), "the same `args` would give the same test each time", hint)
    return words
