"""An examined upload, in words."""

from __future__ import annotations

from collections.abc import Iterator

from setterkit.validate.records import Fault, Validation
from setterkit.workflows.validate.records import CheckedTest, Upload

_LITTER_SHOWN = 3


def fault_lines(shown: str | None, fault: Fault, offer_fix: bool = True) -> Iterator[str]:
    place = "".join(f"{part}:" for part in (shown, fault.line, fault.column) if part)
    name = f"{fault.name}: " if fault.name and not fault.message.startswith(f"{fault.name}:") else ""
    yield f"{place} {name}{fault.message} [{fault.code}]"
    if fault.excerpt:
        yield f"    {fault.excerpt}"
        yield f"    {' ' * fault.caret}^"
    if fault.count > 1:
        yield f"    and {fault.count - 1} more like it"
    if fault.fix and offer_fix:
        yield f"    --fix can {fault.fix}"


def validation_lines(shown: str, validation: Validation, offer_fix: bool = True) -> Iterator[str]:
    for fault in validation.problems:
        yield from fault_lines(shown, fault, offer_fix)
    if validation.truncated:
        yield f"{shown}: there may be more faults than these"


def upload_lines(upload: Upload) -> Iterator[str]:
    for checked in upload.tests:
        yield from _fixed_lines(checked) if checked.copies else _test_lines(checked, upload.out is not None)
    yield from map(str, upload.warnings)
    if litter := [file.shown for file in upload.skipped if file.litter]:
        more = f" and {len(litter) - _LITTER_SHOWN} more" if litter[_LITTER_SHOWN:] else ""
        yield f"skipped as system litter: {', '.join(litter[:_LITTER_SHOWN])}{more}"
    if len(upload.tests) > 1 and upload.subtasks:
        yield "subtasks: " + ", ".join(f"{name} {count}" for name, count in upload.subtasks.items())
    if len(upload.tests) != 1 or upload.out is not None:
        yield _summary(upload)


def _valid_line(checked: CheckedTest) -> str:
    parts = ["valid"]
    if checked.validation.subtasks:
        parts.append(f"subtasks: {', '.join(checked.validation.subtasks)}")
    if checked.answer and checked.answer.ok:
        parts.append("answer accepted")
    return f"{checked.test.shown}: {'; '.join(parts)}"


def _answer_lines(checked: CheckedTest) -> Iterator[str]:
    if checked.answer and (fault := checked.answer_fault):
        yield from fault_lines(checked.test.answer_shown, fault)
        if expected := checked.answer.expected:
            yield f"    {expected.text}    (the reference's line)"
        if checked.mendable:
            yield "    --fix can clean it"


def _test_lines(checked: CheckedTest, fixing: bool) -> Iterator[str]:
    if checked.validation.ok:
        yield _valid_line(checked)
    yield from validation_lines(checked.test.shown, checked.validation, offer_fix=not fixing)
    yield from _answer_lines(checked)
    if fixing:
        yield f"{checked.test.shown}: not copied: it must be mended by hand"


def _fixed_lines(checked: CheckedTest) -> Iterator[str]:
    test, copies = checked.test, checked.copies
    assert copies is not None
    if checked.validation.ok:
        yield _valid_line(checked)
    files = (test.shown, copies.changes), (test.answer_shown, copies.answer_changes)
    for (shown, changes), path in zip(files, checked.written, strict=False):
        if changes:
            yield f"{shown}: fixed as {path}"
            yield from (f"    {change}" for change in changes)
    if test.answer is not None and copies.answer is None:
        yield from _answer_lines(checked)
        yield f"{test.answer_shown}: not copied: it must be mended by hand"


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _summary(upload: Upload) -> str:
    tests = upload.tests
    if not tests:
        return "no tests: an upload needs at least one"
    valid = sum(checked.validation.ok for checked in tests)
    verdicts = [checked.answer.ok for checked in tests if checked.answer]
    mendable = sum(checked.mendable for checked in tests)
    parts = [f"{_counted(len(tests), 'test')}: {valid} valid, {len(tests) - valid} invalid"]
    if verdicts:
        parts.append(f"answers: {sum(verdicts)} accepted, {len(verdicts) - sum(verdicts)} rejected")
    if upload.warnings:
        parts.append(_counted(len(upload.warnings), "warning"))
    if upload.out is not None:
        written = sum(len(checked.written) for checked in tests)
        parts.append(f"{mendable} fixed; {_counted(written, 'clean file')} in {upload.out}")
    elif mendable:
        parts.append(f"--fix --out DIR can mend {_counted(mendable, 'test')}")
    return "; ".join(parts)
