"""What examining an upload returns."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from setterkit.store.tests import StoredTest
from setterkit.store.unpack import Notice, Skipped
from setterkit.validate.records import Fault, Validation

if TYPE_CHECKING:
    from setterkit.check.records import CheckResult


@dataclass(frozen=True)
class Copies:
    """What `--fix` writes for a test: a path for a file that is clean already, bytes for a mended one."""

    input: Path | bytes
    answer: Path | bytes | None = None  # None also for an answer that cannot be mended
    changes: tuple[str, ...] = ()  # of the input
    answer_changes: tuple[str, ...] = ()


@dataclass(frozen=True)
class CheckedTest:
    test: StoredTest
    validation: Validation
    answer: CheckResult | None = None  # None if there is no answer, or nothing to check it by
    mendable: bool = False  # `--fix` makes both files right
    copies: Copies | None = None  # only under `--fix`, and only if the input is or can be made valid
    written: tuple[Path, ...] = ()
    maybe_swapped: bool = False

    @property
    def name(self) -> str:
        return self.test.name

    @property
    def ok(self) -> bool:
        return self.validation.ok and (self.answer is None or self.answer.ok)

    @property
    def answer_fault(self) -> Fault | None:
        """A rejected answer, in the form of an input's faults. A checker's own verdict has line 0."""
        result = self.answer
        if result is None or result.ok:
            return None
        text, caret = (result.found.text, result.found.caret) if result.found else ("", 0)
        code = "answer-form" if result.verdict == "PE" else "wrong-answer"
        message = f"the checker rejects this answer ({result.verdict}): {result.message}"
        return Fault(code, result.line or 0, result.column or 0, message, excerpt=text, caret=caret)


@dataclass(frozen=True)
class Upload:
    """`ok` needs a test, and all of them right; under `--fix`, all of the copies."""

    ok: bool
    where: str
    tests: tuple[CheckedTest, ...]
    warnings: tuple[Notice, ...]
    skipped: tuple[Skipped, ...]
    subtasks: dict[str, int]  # how many valid tests each has
    out: Path | None = None

    def as_json(self) -> dict[str, Any]:
        return {
            "ok": self.ok,
            "files": [_test_json(checked) for checked in self.tests],
            "subtasks": self.subtasks,
            "warnings": [{"code": w.code, "path": w.path, "message": w.message} for w in self.warnings],
            "skipped": [{"path": file.shown, "reason": file.reason} for file in self.skipped],
        }


def _fault_json(path: str | None, fault: Fault) -> dict[str, Any]:
    return {
        "code": fault.code,
        "path": path,
        "line": fault.line or None,
        "column": fault.column or None,
        "message": fault.message,
        "name": fault.name,
        "excerpt": fault.excerpt,
        "fix": fault.fix,
        "count": fault.count,
    }


def _test_json(checked: CheckedTest) -> dict[str, Any]:
    test, validation, copies = checked.test, checked.validation, checked.copies
    problems = [_fault_json(test.shown, fault) for fault in validation.problems]
    if fault := checked.answer_fault:
        problems.append(_fault_json(test.answer_shown, fault))
    answer = {"path": test.answer_shown, **(checked.answer.as_json() if checked.answer else {"ok": None})}
    changes = copies and [
        *({"path": test.shown, "change": change} for change in copies.changes),
        *({"path": test.answer_shown, "change": change} for change in copies.answer_changes),
    ]
    return {
        "path": test.shown,
        "name": test.name,
        "ok": checked.ok,
        "valid": validation.ok,
        "subtasks": list(validation.subtasks),
        "problems": problems,
        "truncated": validation.truncated,
        "answer": None if test.answer is None else {"verdict": None, **answer},
        "fixable": checked.mendable,
        "changes": changes or [],
        "written": [str(path) for path in checked.written],
    }
