"""An audit as `--json` gives it."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from setterkit.coverage.gauges import Number, magnitude
from setterkit.coverage.reach import Coverage
from setterkit.model.words import number_text
from setterkit.workflows.audit.records import Audit, AuditedTest, Mutants


def audit_json(audit: Audit) -> dict[str, Any]:
    return {
        "ok": audit.ok,
        "verdict": "pass" if audit.ok else "weak",
        "problem": audit.problem,
        "findings": [asdict(finding) for finding in audit.findings],
        "tests": [_test(test) for test in audit.tests],
        "coverage": [_coverage(coverage) for coverage in audit.coverage],
        "duplicates": audit.duplicates,
        "answers": audit.answers and asdict(audit.answers),
        "solutions": [result.as_json() for result in audit.right]
        + [{**result.as_json(), "rejected_by": audit.rejecting(result)} for result in audit.wrong],
        "mutants": _mutants(audit.mutants),
        "checker": [asdict(probe) for probe in audit.probes],
        "kept": [str(path) for path in audit.kept],
    }


def _number(value: Number | None) -> int | float | str | None:
    """Text for a number so long that many readers of JSON would refuse it."""
    if value is None or magnitude(value) >= 10**300:
        return None if value is None else number_text(value)
    return int(value) if value.denominator == 1 else float(value)


def _test(test: AuditedTest) -> dict[str, Any]:
    survey = test.survey
    return {
        "name": test.stored.name,
        "path": test.stored.shown,
        "valid": survey.validation.ok,
        "bytes": survey.size,
        "subtasks": survey.validation.subtasks,
        "families": [f"{family.subject}: {family.shape}" for family in sorted(survey.families)],
    }


def _coverage(coverage: Coverage) -> dict[str, Any]:
    return {
        "subtask": coverage.subtask,
        "tests": coverage.tests,
        "bounds": [
            {**asdict(bound), "nearest": _number(bound.nearest), "possible": _number(bound.possible)}
            for bound in coverage.bounds
        ],
        "families": [
            {"subject": f.subject, "shape": f.shape, "tests": tests} for f, tests in coverage.families
        ],
    }


def _mutants(mutants: Mutants) -> dict[str, Any]:
    survivors = [
        {
            "line": result.mutant.line,
            "before": result.mutant.before,
            "after": result.mutant.after,
            "input": None if result.witness is None else result.witness.decode(),
        }
        for result in (*mutants.exposed, *mutants.alike)
    ]
    return {
        "skipped": mutants.skipped,
        "total": len(mutants.results),
        "killed": len(mutants.killed),
        "survivors": survivors,
    }
