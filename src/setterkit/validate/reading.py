"""One whole reading of a file: its tokens, then the rules on its columns, then its guarantees."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Protocol

from setterkit.base.errors import UsageError
from setterkit.base.text_stream import CleanStream, Finding, Source, size_of
from setterkit.model.expr import fields_in
from setterkit.model.format import Graph
from setterkit.model.scalar import Frame
from setterkit.validate.checks import MOST_BREACHES, PROBLEM, Check, CheckPlan
from setterkit.validate.findings import Findings, Stop
from setterkit.validate.guarantees import Hooks, likely_fields, run_hook
from setterkit.validate.pace import Pace
from setterkit.validate.plain.cursor import Cursor
from setterkit.validate.plain.reader import PlainReader
from setterkit.validate.plain.whole import PlainColumns, graph_fields

_LOOK_PAST = 1 << 21  # bytes after the place where reading stops


class Columns(Protocol):
    def frame(self) -> Frame: ...
    def place_list(self, field: int) -> list[int]: ...
    def passes(self, check: Check) -> bool: ...
    def breaches(self, check: Check) -> Iterator[Finding]: ...
    def graph_breach(self, graph: Graph) -> Finding | None: ...


@dataclass(frozen=True)
class Request:
    plan: CheckPlan
    source: Source
    functions: Hooks | None = None  # those that the guarantees name
    fast: bool | None = None  # None: whichever is quicker
    keep: Collection[int] = ()  # fields to remember, besides those that the rules need
    with_hooks: bool = True
    new_findings: Callable[[], Findings] = Findings
    given: dict[int, list[Any]] | None = None
    flow: bool = False  # see `Cursor`

    def stream(self) -> CleanStream:
        return CleanStream(self.source)


@dataclass(frozen=True)
class FileReading:
    findings: Findings
    reader: PlainReader
    columns: Columns | None  # None if some value could not be read


def _for_hooks(request: Request) -> list[int]:
    plan, hooks = request.plan, request.functions
    named = {hook for fmt in (plan.format, *plan.subtasks) for hook in fmt.hooks if request.with_hooks}
    named = {hook for hook in named if hook.function}
    return likely_fields(plan.format, map(hooks, named), request.source) if hooks and named else []


def read(request: Request) -> FileReading:
    findings, stream = request.new_findings(), request.stream()
    reader = PlainReader(
        request.plan, Cursor(stream, findings, request.flow), request.keep, _for_hooks(request)
    )
    for field, column in (request.given or {}).items():
        reader.frame.columns[field] = column
    reader.batcher = batcher = (
        None if request.fast is False else Pace(reader, size_of(request.source), bool(request.fast))
    )
    columns: Columns | None = None
    with contextlib.suppress(Stop):
        reader.read()
        if reader.whole and not stream.unreadable:
            columns = (batcher.columns() if batcher else None) or PlainColumns(reader.frame, reader.places)
            _check_columns(reader, columns)
            if request.with_hooks:
                again = replace(request, keep=range(len(reader.kept)), with_hooks=False)
                _run_hooks(request, reader, columns, lambda: read(again))
    reader.batcher = None  # the two would keep each other, and the file's columns, until a collection
    # Each way of reading has looked ahead by its own amount; all must report the same line ends.
    reader.cursor.fill(_LOOK_PAST)
    if stream.unreadable:  # the reader met an end that the file does not have
        findings = request.new_findings()
    for found in reversed(stream.findings.values()):
        findings.listed.insert(0, found)
        findings.total += 1
        findings.hard += found.fix is None
    return FileReading(findings, reader, columns)


def _check_columns(reader: PlainReader, columns: Columns) -> None:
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
                faulty.update(fields_in(check.test) if check.is_premise else ())
    for graph in plan.format.graphs:
        if not faulty & graph_fields(graph) and (found := columns.graph_breach(graph)):
            findings.add(found)


def _run_hooks(
    request: Request, reader: PlainReader, columns: Columns, read_all: Callable[[], FileReading]
) -> None:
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

    # A problem's code may rely on every rule of the description, and on the checks before it.
    # A program reads the text itself, so it would also reject a fault that has a mend.
    for hook in plan.format.hooks:
        if not (findings.total if hook.protocol else findings.hard) and (
            found := run_hook(request.functions, hook, plan.format, request.source, lookup)
        ):
            findings.add(found)
    passed: dict[str, bool] = {}
    for owner, subtask in enumerate(plan.subtasks):
        for hook in subtask.hooks:
            if hook not in plan.format.hooks and reader.members[owner] and not findings.total:
                if (name := repr(replace(hook, line=0))) not in passed:
                    passed[name] = not run_hook(request.functions, hook, plan.format, request.source, lookup)
                reader.members[owner] = passed[name]
