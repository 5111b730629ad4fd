"""Validating, repairing and reading files. Small files need only the standard library."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Container
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from setterkit.base.errors import UsageError
from setterkit.base.text import is_utf8, read_text, wide_mark
from setterkit.base.text_stream import Source, raw_blocks
from setterkit.model.expr import fields_in
from setterkit.model.format import Format, Spec, Subtask
from setterkit.model.roster import Listed
from setterkit.model.scalar import compile_expr
from setterkit.model.values import Values, nest
from setterkit.validate.checks import plan_for
from setterkit.validate.findings import Findings, locate
from setterkit.validate.guarantees import Hooks
from setterkit.validate.reading import Columns, FileReading, Request, read
from setterkit.validate.records import Fault, Repair, Validation

if TYPE_CHECKING:
    from setterkit.model.table import Table

_MANY_SPACES = 1000  # at the ends of lines; fewer are mended, and listed, one by one


class InvalidInput(UsageError):
    def __init__(self, fault: Fault) -> None:
        super().__init__(f"the input is not valid: line {fault.line}, column {fault.column}: {fault.message}")
        self.fault = fault

    def __reduce__(self) -> tuple[Any, ...]:
        return InvalidInput, (self.fault,)


def _request(spec: Spec, source: Source, hooks: Hooks | None, fast: bool | None) -> Request:
    return Request(plan_for(spec.input, [subtask.input for subtask in spec.subtasks]), source, hooks, fast)


def _faults(request: Request, reading: FileReading) -> tuple[Fault, ...]:
    return locate(request.stream(), reading.findings.listed) if reading.findings.total else ()


def _validation(spec: Spec, request: Request, reading: FileReading) -> Validation:
    if reading.findings.total:
        return Validation(False, (), _faults(request, reading), reading.findings.truncated)
    met = {subtask.name for at, subtask in enumerate(spec.subtasks) if reading.reader.members[at]}
    return Validation(True, tuple(s.name for s in spec.subtasks if met & {s.name, *s.includes}), ())


def validate(spec: Spec, source: Source, hooks: Hooks | None = None, fast: bool | None = None) -> Validation:
    """`fast` chooses the NumPy path or the plain one; by default, whichever is quicker. The verdict
    is the same.
    """
    request = _request(spec, source, hooks, fast)
    validation = _validation(spec, request, read(request))
    if spec.roster:
        return _by_roster(spec, source, validation)
    return validation


def listed_as(spec: Spec, source: Source) -> tuple[Listed, ...]:
    if spec.roster is None:
        return ()
    from hashlib import sha256

    digest = sha256()
    for block in raw_blocks(source):
        digest.update(block)
    return tuple(spec.roster.by_hash.get(digest.hexdigest(), ()))


def _by_roster(spec: Spec, source: Source, validation: Validation) -> Validation:
    """Where a subtask lists tests, its rules sort only the others."""
    roster, listed = spec.roster, listed_as(spec, source)
    assert roster is not None
    if not (validation.ok or any(test.as_is for test in listed)):
        return validation

    def holds(subtask: Subtask) -> bool:
        if group := roster.groups.get(subtask.name):
            if listed:
                return any(test.name in roster.members[group.name] for test in listed)
            if group.closed and subtask.input == spec.input:
                return any(holds(other) for other in spec.subtasks if other.name in subtask.includes)
        return subtask.name in validation.subtasks

    names = tuple(subtask.name for subtask in spec.subtasks if holds(subtask))
    return Validation(True, names, (), listed=listed, readable=validation.ok)


def is_valid(fmt: Format, data: Source, hooks: Hooks | None = None) -> bool:
    request = Request(plan_for(fmt), data, hooks, new_findings=lambda: Findings(patience=1))
    return not read(request).findings.total


def repair(spec: Spec, source: Source, hooks: Hooks | None = None, encoding: str | None = None) -> Repair:
    """A mend respells one token, or changes the blanks around it. So the copy has the same lines, blank
    ones apart, each with the same tokens, each with the same value.

    A file that is not UTF-8 is first converted from `encoding`.
    """
    data = b"".join(raw_blocks(source))
    if encoding and not is_utf8(data):
        return _converted(spec, data, hooks, encoding)
    if trimmed := _trimmed(spec, data, hooks):
        return trimmed
    request = replace(_request(spec, source, hooks, None), new_findings=lambda: Findings(200, 1000, math.inf))
    reading = read(request)
    validation = _validation(spec, request, reading)
    if reading.findings.hard:
        return Repair(None, validation)
    text, pieces, at = b"".join(request.stream()), [], 0
    for start, end, new in reading.findings.edits:
        pieces += [text[at:start], new]
        at = end
    clean = b"".join([*pieces, text[at:]])
    sound = not reading.findings.edits or is_valid(spec.input, clean, hooks)
    return Repair(clean if sound else None, validation)


def _converted(spec: Spec, data: bytes, hooks: Hooks | None, encoding: str) -> Repair:
    fault = Fault("utf-16" if wide_mark(data) else "code-page", 1, 1, "the file is not UTF-8")
    try:
        text = read_text(data, "", encoding=encoding)
    except UsageError as error:
        fault = replace(fault, line=error.line or 1, message=error.message)
        return Repair(None, Validation(False, (), (fault,)))
    rest = repair(spec, text.encode(errors="surrogatepass"), hooks)
    return _after(replace(fault, fix=f"convert it from {encoding}"), rest)


def _trimmed(spec: Spec, data: bytes, hooks: Hooks | None) -> Repair | None:
    """Generators often end every line with a space. Taken off at once, they leave the fast path open."""
    many = data.count(b" \n") + data.count(b" \r\n") > _MANY_SPACES
    if not many or any(field.rule.spaced for field in spec.input.fields):
        return None
    first = next((f for f in validate(spec, data, hooks).problems if f.code == "trailing-space"), None)
    if first is None:
        return None
    data, count = re.subn(rb" (?<!  ) *(?=\r?\n)", b"", data)
    return _after(replace(first, count=count), repair(spec, data, hooks))


def _after(fault: Fault, rest: Repair) -> Repair:
    faults = (fault, *rest.validation.problems)
    return Repair(rest.data, Validation(False, (), faults, rest.validation.truncated))


def _read_valid(fmt: Format, source: Source, fast: bool | None, keep: Collection[int]) -> Columns:
    """Guarantees in code are not run."""
    request = Request(plan_for(fmt), source, None, fast, keep, with_hooks=False)
    reading = read(request)
    if reading.findings.total or reading.columns is None:
        raise InvalidInput(_faults(request, reading)[0])
    return reading.columns


def read_values(fmt: Format, source: Source, fast: bool | None = None) -> Values:
    return nest(_read_valid(fmt, source, fast, range(len(fmt.fields))).frame())


def read_table(fmt: Format, source: Source) -> Table:
    """With the counters' columns."""
    from setterkit.validate.fast.whole import table_in

    return table_in(_read_valid(fmt, source, None, range(len(fmt.fields))))


@dataclass(frozen=True)
class OutputReading:
    """An output against `output:`. Faults that have a `fix` are only of form."""

    faults: tuple[Fault, ...]
    _reading: FileReading

    @cached_property
    def values(self) -> Values:
        """Empty if some value could not be read."""
        return Values() if self._reading.columns is None else nest(self._reading.columns.frame())

    @cached_property
    def integer_tokens(self) -> Container[int]:
        """The numbers, from 0, of the tokens that are declared integers."""
        columns, reader = self._reading.columns, self._reading.reader
        fields = [field for field in reader.format.fields if field.is_token]
        integers = [field for field in fields if field.rule.whole]
        if columns is None or not integers:
            return frozenset()
        places = list(reader.loose_tokens)
        for field in fields:
            if field.rule.spaced or field.id in reader.plan.may_be_empty:
                pairs = zip(columns.place_list(field.id), columns.frame().columns[field.id])  # noqa: B905
                places += [place for place, text in pairs for _ in text.split()]
            else:
                places += columns.place_list(field.id)
        exact = {place for field in integers for place in columns.place_list(field.id)}
        return frozenset(number for number, place in enumerate(sorted(places)) if place in exact)


def read_output(
    spec: Spec, input: Source, output: Source, fast: bool | None = None, keep: bool = True
) -> OutputReading:
    """Raises `InvalidInput` if `output:` uses the input's values, and the input is not valid.

    Without `keep`, only `faults` can be used, and memory stays constant where the rules allow.
    """
    assert spec.output is not None
    given: dict[int, list[Any]] = {}
    used = {field for known in spec.output.given for field in fields_in(known.value)}
    frame = _read_valid(spec.input, input, fast, used).frame() if spec.output.given else None
    for known in spec.output.given:
        assert frame is not None
        value = compile_expr(spec.input, known.value)
        given[known.field] = [
            value(frame) for _ in frame.visit(spec.input.path(known.scope), fields_in(known.value))
        ]
    request = Request(
        plan_for(spec.output), output, None, fast, range(len(spec.output.fields) * keep), given=given
    )
    request = replace(request, new_findings=lambda: Findings(patience=math.inf, listed_at_most=1000))
    reading = read(request)
    if reading.findings.has("missing-value", "extra-value", "missing-line"):
        # Checkers compare tokens, so a reference may break its lines otherwise than `output:` does.
        flowed = read(replace(request, flow=True))
        if not flowed.findings.hard and not flowed.findings.has("leading-zero"):
            reading = flowed
    return OutputReading(_faults(request, reading), reading)
