"""Examines an upload: each input, each answer, and the set as a whole."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from setterkit.base.text import check_encoding
from setterkit.jury.jury import Jury
from setterkit.store.tests import NAMING_HINT, FoundTests, StoredTest
from setterkit.store.unpack import Notice
from setterkit.validate.records import Fault, Validation
from setterkit.workflows.progress import Progress, silent
from setterkit.workflows.validate.records import CheckedTest, Copies, Upload

if TYPE_CHECKING:
    from setterkit.execute.executor import Executor

_LARGE_BYTES = 1 << 20  # below this, a file's work is Python's, and threads only slow it
_SWAP = "swapped the input and the answer"


def examine_upload(
    jury: Jury,
    found: FoundTests,
    executor: Executor,
    *,
    answers: bool = True,
    out: Path | None = None,
    encoding: str | None = None,
    strict: bool = False,
    progress: Progress = silent,
) -> Upload:
    """With `out`, writes clean copies there. With `strict`, a warning fails the upload too.

    `encoding` is that of the files which are not UTF-8.
    """
    check_encoding(encoding)
    # An interactive problem's answer files are not outputs.
    answers = answers and any(test.answer for test in found.tests) and not jury.interactive
    compared = answers and jury.has_reference
    if compared:
        jury.checker.prepare()
    _ = jury.guarantees  # a wrong name among them is reported even if there is no test
    examine = _Examiner(jury, answers, out is not None, encoding)
    sizes = [test.input.stat().st_size for test in found.tests]
    parallel = compared or sum(n > _LARGE_BYTES for n in sizes) > 1
    tests = []
    for checked in executor.map(examine, found.tests) if parallel else map(examine, found.tests):
        tests.append(checked)
        progress("validating", len(tests), len(sizes))
    if out is not None:
        tests = _with_copies_written(tests, out)
    members = Counter(name for checked in tests for name in checked.validation.subtasks)
    subtasks = {subtask.name: members[subtask.name] for subtask in jury.spec.subtasks}
    warnings = [] if tests else [Notice("no-tests", found.where, f"no tests found; {NAMING_HINT}")]
    warnings += [*found.notices, *_answer_notices(found, tests), *_duplicates(tests, sizes)]
    if answers and not compared:
        message = f"the answers were not compared: there is no reference/{jury.name}/solution.EXT"
        warnings.append(Notice("answers-unchecked", None, message))
    if tests and (found.whole or len(tests) > 1):
        empty = (name for name, count in subtasks.items() if not count)
        warnings += (Notice("empty-subtask", None, f"subtask '{name}' has no valid test") for name in empty)
    right = all(checked.ok or (out is not None and checked.mendable) for checked in tests)
    ok = bool(tests) and right and not (strict and warnings)
    return Upload(ok, found.where, tuple(tests), tuple(warnings), found.skipped, subtasks, out)


@dataclass(frozen=True)
class _Examiner:
    jury: Jury
    answers: bool
    fix: bool
    encoding: str | None

    def __call__(self, test: StoredTest) -> CheckedTest:
        checked = self.as_named(test)
        if checked.ok or checked.mendable or test.answer is None:
            return checked
        if not self.clean_input(test.answer)[1]:
            return checked
        other_way = self.as_named(replace(test, input=test.answer, answer=test.input))
        if other_way.answer is None or not (other_way.ok or other_way.mendable):
            # Where both are a lone number, any answer reads as an input, and that shows nothing.
            telling = len(self.jury.spec.input.fields) > 1 and not checked.validation.ok
            return replace(checked, maybe_swapped=telling)
        message = f"the input and the answer are swapped: this is the answer to {test.answer_shown}"
        first = checked.validation.problems[0] if checked.validation.problems else None
        excerpt = first.excerpt if first and first.line == 1 else ""
        fault = Fault("swapped", 1, 1, message, excerpt=excerpt, fix="swap the two files")
        copies = other_way.copies
        if copies:
            copies = replace(copies, changes=(_SWAP, *copies.changes))
        return CheckedTest(test, Validation(False, (), (fault,)), mendable=True, copies=copies)

    def clean_input(self, path: Path) -> tuple[Validation, Path | bytes | None]:
        validation = self.jury.validate(path)
        if validation.ok:
            return validation, path
        if not self.encoding and not all(fault.fix for fault in validation.problems):
            return validation, None
        # Also without `--fix`, since only the attempt shows whether a file can be mended.
        repaired = self.jury.repair(path, self.encoding)
        # Its list of faults is the longer one, and under `--fix` that is the list of changes.
        longer = self.fix and (repaired.data is not None or self.encoding)
        return repaired.validation if longer else validation, repaired.data

    def as_named(self, test: StoredTest) -> CheckedTest:
        validation, input = self.clean_input(test.input)
        if input is None:
            return CheckedTest(test, validation)
        copies, result = Copies(input, test.answer, tuple(map(_change, validation.problems))), None
        if test.answer is not None and (self.answers or self.encoding):
            from setterkit.workflows.validate.answers import converted_answer, judge_answer

            if self.answers:
                verdict = judge_answer(self.jury, input, test.answer, test.shown, self.fix, self.encoding)
            else:
                verdict = converted_answer(test.answer, self.encoding)
            copies = replace(copies, answer=verdict.clean, answer_changes=verdict.changes)
            result = verdict.result
        faulty = not validation.ok or (result is not None and not result.ok)
        mendable = faulty and (test.answer is None or copies.answer is not None)
        return CheckedTest(test, validation, result, mendable, copies if self.fix else None)


def _change(fault: Fault) -> str:
    more = f" (and {fault.count - 1} more like it)" if fault.count > 1 else ""
    return f"line {fault.line}, column {fault.column}: {fault.message}{more}; mend: {fault.fix}"


def _with_copies_written(tests: list[CheckedTest], out: Path) -> list[CheckedTest]:
    from setterkit.store.copies import write_copies

    sources = [(t.test, t.copies.input, t.copies.answer) if t.copies else (t.test, None, None) for t in tests]
    return [replace(t, written=paths) for t, paths in zip(tests, write_copies(out, sources), strict=True)]


def _answer_notices(found: FoundTests, tests: Sequence[CheckedTest]) -> Iterator[Notice]:
    unanswered = [test for test in found.tests if test.answer is None]
    if len(unanswered) < len(tests) or (found.whole and len(tests) == 1):
        yield from (Notice("missing-answer", test.shown, "this test has no answer") for test in unanswered)
    elif unanswered and found.whole:
        yield Notice("missing-answer", found.where, f"none of the {len(tests)} tests has an answer")
    for checked in tests:
        if checked.maybe_swapped:
            message = f"this answer reads as an input; is it swapped with {checked.test.shown}?"
            yield Notice("maybe-swapped", checked.test.answer_shown, message)


def _duplicates(tests: Sequence[CheckedTest], sizes: Sequence[int]) -> Iterator[Notice]:
    """Reads only files of equal size again."""
    alike = Counter(sizes)
    first: dict[bytes, StoredTest] = {}
    for test in (checked.test for checked, size in zip(tests, sizes, strict=True) if alike[size] > 1):
        from hashlib import file_digest

        with test.input.open("rb") as file:
            earlier = first.setdefault(file_digest(file, "sha256").digest(), test)
        if earlier is not test:
            yield Notice("duplicate", test.shown, f"the same input as {earlier.shown}")
