"""An audit in words: the facts, and last, where a terminal stops, the verdict and what to do."""

from __future__ import annotations

from collections.abc import Iterator

from setterkit.base.visible import visible
from setterkit.coverage.reach import Coverage
from setterkit.workflows.audit.findings import bound_texts, counted, families_text, listed
from setterkit.workflows.audit.records import Audit

_STATES = {"missed": "not reached", "near": "nearly reached", "unproven": "no valid input found for"}


def audit_lines(audit: Audit) -> Iterator[str]:
    sections = [
        *(_coverage(coverage, audit.coverage[0]) for coverage in audit.coverage),
        *(section(audit) for section in (_answers, _right, _wrong, _mutants, _checker, _verdict)),
    ]
    yield visible(f"{audit.problem}: {counted(len(audit.tests), 'test')} in {audit.where}")
    for section in filter(None, map(list, sections)):
        yield ""
        yield from map(visible, section)


def _coverage(coverage: Coverage, whole: Coverage) -> Iterator[str]:
    title = "The whole problem" if coverage.subtask is None else f"Subtask {coverage.subtask}"
    if not coverage.tests:
        yield f"{title}: no valid test"
        return
    if coverage.repeats(whole):
        yield f"{title}: as the whole problem"
        return
    reached, families = sum(bound.state == "reached" for bound in coverage.bounds), len(coverage.families)
    yield (
        f"{title}: {counted(coverage.tests, 'test')}, {reached} of {counted(len(coverage.bounds), 'bound')}, "
        f"{families - len(coverage.missing)} of {families} edge families"
    )
    for state, words in _STATES.items():
        yield from (
            f"  {words}: {text}" for text in bound_texts(b for b in coverage.bounds if b.state == state)
        )
    for subject in dict.fromkeys(family.subject for family in coverage.missing):
        yield f"  no test with {families_text(f for f in coverage.missing if f.subject == subject)}"


def _answers(audit: Audit) -> Iterator[str]:
    if answers := audit.answers:
        copies = sum(len(group) - 1 for group in audit.duplicates)
        repeats = counted(copies, "duplicate input")
        yield f"Answers: {answers.distinct:,} different of {answers.count:,}; {repeats}"


def _right(audit: Audit) -> Iterator[str]:
    if audit.right:
        yield "Right solutions"
    width = max((len(result.solution.name) for result in audit.right), default=0)
    for result in audit.right:
        passed = sum(test.verdict == "AC" for test in result.tests)
        line = f"  {result.solution.name:{width}}  {result.verdict:4}"
        line += f" agrees on {passed} of {len(result.tests)}" * result.judged
        if slowest := result.slowest:
            line += f"; slowest {slowest.seconds:.2f} s of {result.time_limit:g} s, on {slowest.name}"
        yield line


def _wrong(audit: Audit) -> Iterator[str]:
    if audit.wrong:
        yield "Wrong solutions"
    width = max((len(result.solution.name) for result in audit.wrong), default=0)
    for result in audit.wrong:
        names = audit.rejecting(result)
        tests = f"{counted(len(names), 'test')}: {listed(names)}" if names else "no test"
        yield (
            f"  {result.solution.name:{width}}  {result.verdict:4}" + f" rejected by {tests}" * result.judged
        )


def _mutants(audit: Audit) -> Iterator[str]:
    mutants = audit.mutants
    if mutants.skipped:
        yield f"Mutants: not tried: {mutants.skipped}"
        return
    yield f"Mutants of {mutants.source}: {len(mutants.killed)} of {len(mutants.results)} killed"
    for results, words in (
        (mutants.exposed, "that an input tells from the reference:"),
        (mutants.alike, "not counted, as the search found no input on which the answer differs:"),
    ):
        if results:
            yield f"  {counted(len(results), 'survivor')} {words}"
        for result in results:
            mutant = result.mutant
            if len(mutant.before) + len(mutant.after) <= 80:
                yield f"    line {mutant.line}: {mutant.before}  ->  {mutant.after}"
            else:
                yield from (
                    f"    line {mutant.line}: {mutant.before}",
                    f"{'->':>{10 + len(str(mutant.line))}} {mutant.after}",
                )
            if result.witness is not None:
                yield f"      input: {visible(result.witness, 100)}"
    yield from (f"  kept {path}" for path in audit.kept)


def _checker(audit: Audit) -> Iterator[str]:
    if audit.probes:
        yield "The checker, given spoiled answers"
    for probe in audit.probes:
        rejected = probe.tried - probe.accepted - probe.crashed
        others = [
            f"; {word} {n}" for word, n in (("accepts", probe.accepted), ("fails on", probe.crashed)) if n
        ]
        yield f"  {probe.kind:8} {probe.change:24} rejects {rejected} of {probe.tried}{''.join(others)}"


def _verdict(audit: Audit) -> Iterator[str]:
    weak = sum(finding.weak for finding in audit.findings)
    yield "PASS: the tests pass the audit" if audit.ok else f"WEAK: {counted(weak, 'thing')} to mend"
    for finding in audit.findings:
        yield f"  {'weak' if finding.weak else 'note'}: {finding.message}"
        if finding.advice:
            yield f"    next: {finding.advice}"
