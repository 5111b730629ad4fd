"""The audit of a test set, from its content alone: a manifest is never trusted."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from setterkit.coverage.proofs import find_proofs
from setterkit.coverage.reach import coverage_of
from setterkit.coverage.survey import Surveyor
from setterkit.execute.executor import Executor
from setterkit.execute.records import bytes_of
from setterkit.jury.jury import Jury
from setterkit.jury.records import UNJUDGED, Judgement, JudgeTest
from setterkit.store.seeds import add_seed
from setterkit.store.tests import FoundTests, StoredTest
from setterkit.workflows.audit.answers import constants_in, duplicates_in, summarise_answers
from setterkit.workflows.audit.effort import harder_inputs
from setterkit.workflows.audit.findings import findings_of
from setterkit.workflows.audit.probes import probe_checker
from setterkit.workflows.audit.records import Audit, AuditedTest, AuditFinding, Mutants
from setterkit.workflows.audit.sanitizers import sanitized
from setterkit.workflows.audit.worst import lacking_worst
from setterkit.workflows.gen.build import make_tests
from setterkit.workflows.progress import Progress, silent
from setterkit.workflows.run.judge import judge, prepare_tests
from setterkit.workflows.search.mutants import judge_mutants


def audit_tests(
    jury: Jury,
    found: FoundTests,
    path: Path,
    executor: Executor,
    *,
    effort: int = 1,
    keep: bool = False,
    progress: Progress = silent,
) -> Audit:
    stored, solutions = found.require(), jury.solutions
    jury.checker.prepare()
    surveyor = Surveyor(jury.spec, jury.guarantees)
    tests: list[AuditedTest] = []
    for test, one in zip(stored, executor.map(surveyor.survey, [t.input for t in stored]), strict=True):
        tests.append(AuditedTest(test, one))
        progress("reading tests", len(tests), len(stored))
    surveys = [test.survey for test in tests]
    progress("trying the bounds", 0, 1)
    proofs = find_proofs(surveyor, surveys, executor, partial(_own_inputs, jury, executor))

    valid = [test.stored for test in tests if test.survey.validation.ok]
    ready = _with_answers(jury, valid, executor, progress)
    judgement = (
        judge(jury, solutions, ready, executor, run_all=True, progress=progress)
        if solutions and ready
        else None
    )
    answered = () if jury.interactive else ready
    progress("trying mutants", 0, 1)
    mutants = _mutants(jury, valid, judgement, effort)
    audit = Audit(
        jury.name,
        path,
        f"testsets/{jury.name}" if path == jury.files.testset_dir else str(path),
        tuple(tests),
        tuple(coverage_of(target, surveys, proofs) for target in surveyor.targets),
        duplicates_in((test.stored.name, test.survey.digest) for test in tests),
        summarise_answers(bytes_of(test.answer) for test in answered),
        judgement,
        mutants,
        probe_checker(jury.checker, answered, executor) if jury.checker.rules.mode == "custom" else (),
        tuple(constants_in(jury, answered, executor, effort)),
        _keep(jury, mutants) if keep else (),
    )
    unsound = sanitized(jury, judgement, executor, progress) if judgement else []
    unsound += harder_inputs(jury, judgement, executor, effort, keep, progress) if judgement else []
    unread = (AuditFinding("skipped-file", False, warning) for warning in found.warnings())
    found_in_all = (*unsound, *findings_of(jury, audit), *lacking_worst(jury, tests, executor), *unread)
    return replace(audit, findings=tuple(sorted(found_in_all, key=lambda finding: not finding.weak)))


def _own_inputs(jury: Jury, executor: Executor) -> list[bytes]:
    tests = make_tests(jury, executor, effort=0, answers=False).tests if jury.generators else ()
    return [test.input for test in tests]


def _with_answers(
    jury: Jury, valid: Sequence[StoredTest], executor: Executor, progress: Progress
) -> tuple[JudgeTest, ...]:
    usable = [test for test in valid if test.answer or jury.has_reference]
    # An answer that breaks `output:` should not stop the audit: the reference will dispute it.
    lenient = replace(jury, files=replace(jury.files, spec=replace(jury.spec, output=None)))
    return prepare_tests(lenient, usable, executor, progress)


def _mutants(jury: Jury, valid: Sequence[StoredTest], judgement: Judgement | None, effort: int) -> Mutants:
    if not jury.has_reference:
        return Mutants("", (), "there is no reference")
    source = jury.reference.name
    if effort == 0 or judgement is None:
        return Mutants(source, (), "--effort is 0" if judgement else "no test is valid")
    if judgement.solutions[0].verdict in ("RE", "CE", "FAIL", UNJUDGED):
        return Mutants(source, (), "the reference itself fails")
    report = judge_mutants(jury, [(test.name, test.input) for test in valid], effort=effort)
    return Mutants(source, report.results, report.skipped)


def _keep(jury: Jury, mutants: Mutants) -> tuple[Path, ...]:
    inputs = dict.fromkeys(result.witness for result in mutants.exposed if result.witness is not None)
    return tuple(add_seed(jury.files, data, stem="mutant") for data in inputs)
