"""One whole reading of a file, and the other readings that are tried when it makes no sense as it stands."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Protocol

from setterkit.base.errors import UsageError
from setterkit.base.text_stream import CleanStream, Finding, Source, size_of
from setterkit.base.visible import visible
from setterkit.model.expr import fields_in
from setterkit.model.format import Graph, Hook, TextRule
from setterkit.model.scalar import Frame
from setterkit.validate.checks import MOST_BREACHES, PROBLEM, Check, Plan
from setterkit.validate.findings import Findings, Stop
from setterkit.validate.guarantees import Hooks, likely_fields, run_hook
from setterkit.validate.pace import Pace
from setterkit.validate.plain.cursor import Cursor
from setterkit.validate.plain.reader import Reader
from setterkit.validate.plain.whole import PlainColumns, graph_fields

_RETRY_WITHIN = 1 << 20  # a fault later than this is no title and no pasted sample
_LOOK_PAST = 1 << 21  # bytes after the place where reading stops
_OF_LAYOUT = ("missing-value", "extra-value", "missing-line", "extra-data", "not-a-number", "too-long")


class Columns(Protocol):
    def frame(self) -> Frame: ...
    def place_list(self, field: int) -> list[int]: ...
    def passes(self, check: Check) -> bool: ...
    def breaches(self, check: Check) -> Iterator[Finding]: ...
    def graph_breach(self, graph: Graph) -> Finding | None: ...


@dataclass(frozen=True)
class Request:
    plan: Plan
    source: Source
    hooks: Hooks | None = None
    fast: bool | None = None  # None: whichever is quicker
    keep: Collection[int] = ()  # fields to remember, besides those that the rules need
    with_hooks: bool = True
    new_findings: Callable[[], Findings] = Findings
    given: dict[int, list[Any]] | None = None

    def stream(self) -> CleanStream:
        return CleanStream(self.source, self.plan.alphabet)


@dataclass(frozen=True)
class Reading:
    findings: Findings
    reader: Reader
    columns: Columns | None  # None if some value could not be read


def _for_hooks(request: Request) -> list[int]:
    plan, hooks = request.plan, request.hooks
    named = {hook for fmt in (plan.format, *plan.subtasks) for hook in fmt.hooks if request.with_hooks}
    return likely_fields(plan.format, map(hooks, named), request.source) if hooks and named else []


def read(request: Request, flow: bool = False, title_lines: int = 0) -> Reading:
    findings, stream = request.new_findings(), request.stream()
    reader = Reader(request.plan, Cursor(stream, findings, flow), request.keep, _for_hooks(request))
    for field, column in (request.given or {}).items():
        reader.frame.columns[field] = column
    reader.batcher = batcher = (
        None if request.fast is False else Pace(reader, size_of(request.source), bool(request.fast))
    )
    columns: Columns | None = None
    with contextlib.suppress(Stop):
        reader.cursor.fill(1)
        if "not-text" not in stream.findings:
            _skip_title(reader, title_lines)
            reader.read()
            if reader.whole:
                columns = (batcher.columns() if batcher else None) or PlainColumns(
                    reader.frame, reader.places
                )
                _check_columns(reader, columns)
                if request.with_hooks:
                    again = replace(request, keep=range(len(reader.kept)), with_hooks=False)
                    _run_hooks(request, reader, columns, lambda: read(again, flow, title_lines))
    # Each way of reading has looked ahead by its own amount; all must report the same line ends.
    reader.cursor.fill(_LOOK_PAST)
    for found in reversed(stream.findings.values()):
        findings.listed.insert(0, found)
        findings.total += 1
        findings.hard += found.fix is None
    return Reading(findings, reader, columns)


def _check_columns(reader: Reader, columns: Columns) -> None:
    plan, findings = reader.plan, reader.findings
    faulty = set(reader.faulty)
    for check in plan.later:
        if check.owner != PROBLEM:
            reader.members[check.owner] = (
                reader.members[check.owner] and not findings.total and columns.passes(check)
            )
        elif not faulty & fields_in(check.test):
            # After one wrong step a counter is off, and what follows would mislead.
            counted = any(plan.format.fields[used].role == "counter" for used in fields_in(check.test))
            for finding in islice(columns.breaches(check), 1 if counted else MOST_BREACHES):
                findings.add(finding)
    for graph in plan.format.graphs:
        if not faulty & graph_fields(graph) and (found := columns.graph_breach(graph)):
            findings.add(found)


def _run_hooks(request: Request, reader: Reader, columns: Columns, read_all: Callable[[], Reading]) -> None:
    plan, findings, fields = request.plan, reader.findings, request.plan.format.fields
    everything: list[Columns] = []

    def lookup(name: str) -> tuple[Frame, Callable[[int], list[int]]]:
        found = columns
        if any(field.label == name and field.is_token and field.id not in reader.held for field in fields):
            if not everything:
                if (again := read_all().columns) is None:
                    raise UsageError("the file changed while it was being read", str(request.source))
                everything.append(again)
            found = everything[0]
        return found.frame(), found.place_list

    def breach(hook: Hook) -> Finding | None:
        return run_hook(request.hooks, hook, plan.format, request.source, lookup)

    # A problem's code may rely on every rule of the description, and on the checks before it.
    for hook in plan.format.hooks:
        if not findings.hard and (found := breach(hook)):
            findings.add(found)
    passed: dict[tuple[str, str], bool] = {}
    for owner, subtask in enumerate(plan.subtasks):
        for hook in subtask.hooks[len(plan.format.hooks) :]:
            if reader.members[owner] and not findings.total:
                if (name := (hook.file, hook.function)) not in passed:
                    passed[name] = not breach(hook)
                reader.members[owner] = passed[name]


def _skip_title(reader: Reader, lines: int) -> None:
    cursor = reader.cursor
    for _ in range(lines):
        cursor.skip_blank_lines()
        cursor.fill(1024)
        line = cursor.buffer[cursor.at : cursor.at + 1024].partition(b"\n")[0]
        message = f"found '{visible(line, 40)}' above the data, which looks like a title or a prompt"
        cursor.mend("title", message, "remove the line", len(line) + 1, b"")


def _title_lines(request: Request) -> int:
    """How many of the first lines could be a title: words, where the format cannot have them."""
    head = next(iter(request.stream()), b"")[:4096].decode("utf-8", "ignore").split("\n")[:-1]
    first = next((field.rule for field in request.plan.format.fields if field.is_token), None)
    form = r".*[:>]\s*" if isinstance(first, TextRule) else r"\s*(?![-+−–]?\.?[0-9]).*([^\W\d]|[-=#`]{3}).*"
    lines = [line for line in head if line.strip()][:5]
    return next(
        (at for at, line in enumerate(lines) if len(line) > 200 or not re.fullmatch(form, line)), len(lines)
    )


def best_reading(request: Request) -> Reading:
    """The file as it stands; or with its title skipped, or its line breaks moved, if only that
    explains it.
    """
    first = read(request)
    hard = [found.offset for found in first.findings.listed if found.fix is None]
    if not first.findings.has(*_OF_LAYOUT) or not hard or min(hard) > _RETRY_WITHIN:
        return first
    for title in range(_title_lines(request), -1, -1):
        for flow in (False, True) if title else (True,):
            other = read(request, flow, title)
            findings = other.findings
            layout = any(code in _OF_LAYOUT and unmended for code, _, unmended in findings.kinds)
            # `1 000` is not two numbers with a line break missing.
            sound = other.reader.whole and not layout and not (flow and findings.has("leading-zero"))
            if sound and (not flow or not findings.hard or first.findings.has("missing-line")):
                return other
    return first
