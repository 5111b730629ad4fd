"""What an audit's facts mean: which of them make a set weak, and what to do about each."""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from setterkit.base.visible import visible
from setterkit.coverage.families import CoveredFamily
from setterkit.coverage.reach import Bound, Coverage
from setterkit.jury.jury import Jury
from setterkit.model.words import number_text
from setterkit.store.marks import MEND_GUESS, MEND_UNREAD, guesses_left, unread_left
from setterkit.workflows.audit.records import Audit, AuditFinding
from setterkit.workflows.audit.statements import statement_findings

ALIKE_NOTED, ALIKE_WEAK, LINES_ALIKE_WEAK = 0.75, 0.9, 0.97
FEWEST_ANSWERS = 5  # fewer are alike by chance
FEWEST_LACKING = 5  # edge families; where a problem has few, half of them says little
TIME_NOTED = 0.5  # of the limit


def findings_of(jury: Jury, audit: Audit) -> list[AuditFinding]:
    """The weaknesses first; within each half, what makes verdicts wrong before what only might."""
    found = [
        *_draft(jury),
        *statement_findings(jury),
        *_tests(jury, audit),
        *_right(jury, audit),
        *_wrong(jury, audit),
        *_checker(audit),
        *_mutants(jury, audit),
        *(finding for coverage in audit.coverage for finding in _coverage(jury, audit, coverage)),
        *_doubts(jury, audit.coverage[0]),
        *_answers(jury, audit),
        *_constants(jury, audit),
    ]
    return sorted(found, key=lambda finding: not finding.weak)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(names: Iterable[str], most: int = 8, separator: str = ", ") -> str:
    every = list(names)
    return separator.join(every[:most]) + (f" and {len(every) - most:,} more" if len(every) > most else "")


def bound_text(bound: Bound) -> str:
    text = f"{bound.subject} = {bound.limit}"
    if bound.nearest is None:
        return text
    text += f" (the {'least' if bound.side == 'lower' else 'most'} is {number_text(bound.nearest)}"
    if bound.state == "missed" and bound.possible is not None and number_text(bound.possible) != bound.limit:
        text += f"; {number_text(bound.possible)} is possible"
    return text + ")"


def bound_texts(bounds: Iterable[Bound]) -> list[str]:
    """Each once, though several entries of a `one_of` read the same name."""
    return list(dict.fromkeys(map(bound_text, bounds)))


def families_text(families: Iterable[CoveredFamily]) -> str:
    groups = groupby(families, key=lambda family: family.subject)
    return "; ".join(f"{subject}: {', '.join(family.shape for family in group)}" for subject, group in groups)


def _command(jury: Jury, verb: str, *words: str | Path) -> str:
    """One that can be pasted into a shell in the current folder."""
    here = Path.cwd()
    elsewhere = () if jury.files.workspace == here else ("-C", jury.files.workspace)
    every = ("tk", *elsewhere, verb, jury.name, *words)
    near = (w.relative_to(here) if isinstance(w, Path) and w.is_relative_to(here) else w for w in every)
    return f"`{shlex.join(map(str, near))}`"


def _tests_option(jury: Jury, audit: Audit) -> tuple[str | Path, ...]:
    return () if audit.path == jury.files.testset_dir else ("--tests", audit.path)


def _draft(jury: Jury) -> Iterator[AuditFinding]:
    if guesses := guesses_left(jury.files):
        yield AuditFinding("guess", True, guesses, f"{MEND_GUESS}; then {_command(jury, 'gen')}")
    if unread := unread_left(jury.files):
        yield AuditFinding("unread", False, unread, MEND_UNREAD)


def _tests(jury: Jury, audit: Audit) -> Iterator[AuditFinding]:
    invalid = [test for test in audit.tests if not test.survey.validation.ok]
    if invalid:
        fault, names = invalid[0].survey.validation.problems[0], listed(t.stored.name for t in invalid)
        yield AuditFinding(
            "invalid-test",
            True,
            f"{counted(len(invalid), 'invalid test')}, left out of the rest: {names}. "
            f"{invalid[0].stored.shown}:{fault.line}:{fault.column}: {fault.message}",
            _command(jury, "validate", audit.path) + " lists the faults; its --fix mends those of form",
        )
    if audit.duplicates:
        groups = listed((listed(group, 4, " = ") for group in audit.duplicates), 6, "; ")
        yield AuditFinding("duplicate", False, f"Duplicate inputs: {groups}", "Keep one of each")
    unanswered = [test.stored.name for test in audit.tests if test.stored.answer is None]
    if unanswered and audit.answers:
        stand_in = "The reference's answers stood in" if audit.mutants.source else "They were not judged"
        yield AuditFinding("no-answer", False, f"No answer file for {listed(unanswered)}. {stand_in}")


def _right(jury: Jury, audit: Audit) -> Iterator[AuditFinding]:
    if not audit.mutants.source:
        advice = f"Write reference/{audit.problem}/solution.py"
        yield AuditFinding(
            "no-reference", False, "There is no reference, so nothing confirms the answers", advice
        )
    for result in audit.right:
        name, slowest, expected = result.solution.name, result.slowest, result.solution.expected
        allowed = {"AC", "FAIL", *(expected.named if expected else ())}
        failed = [test for test in result.tests if test.verdict not in allowed]
        run = _command(jury, "run", result.solution.path, *_tests_option(jury, audit), "--all")
        advice = f"Either it or the answers are at fault: {run} shows each failure"
        if failed:
            slow = all(test.verdict == "TLE" for test in failed)
            first = next(test for test in failed if slow or test.verdict != "TLE")
            does = f"exceeds {result.time_limit:g} s" if slow else "disagrees with the answers"
            message = f"{name} {does} on {listed(test.name for test in failed)}"
            if slow:
                advice = (
                    "Raise the limit or speed it up; a brute force can say `expect: AC or TLE` in a comment"
                )
            else:
                message += f". {first.verdict} on {first.name}: {first.message}"
            yield AuditFinding("too-slow" if slow else "disagreement", True, message, advice)
        elif result.surprise:
            yield AuditFinding("unexpected", True, f"{name}: {result.surprise}", advice)
        elif slowest and "TLE" not in allowed and slowest.seconds > TIME_NOTED * result.time_limit:
            message = f"{name} takes {slowest.seconds:.2f} s of {result.time_limit:g} s on {slowest.name}"
            yield AuditFinding(
                "near-limit", False, message, "A slower judge may reject right solutions: raise the limit"
            )


def _wrong(jury: Jury, audit: Audit) -> Iterator[AuditFinding]:
    for result in audit.wrong:
        name, rejecting = result.solution.name, audit.rejecting(result)
        stress = _command(jury, "stress", result.solution.path, "--keep")
        if result.verdict == "FAIL" or not result.judged:
            continue
        if result.verdict == "CE":
            if result.surprise:
                yield AuditFinding(
                    "unexpected", True, f"{name} does not compile, so it shows nothing", "Mend it"
                )
        elif not rejecting and (result.verdict != "AC" or result.score.total >= result.score.maximum):
            advice = f"{stress} looks for one, and saves it as a seed"
            yield AuditFinding("wrong-passes", True, f"No test rejects the wrong solution {name}", advice)
        elif result.surprise:
            advice = (
                "Add a test that it fails in each subtask that it should lose, or mend its `expect:` comment"
            )
            yield AuditFinding("unexpected", True, f"{name}: {result.surprise}", advice)
        if len(rejecting) == 1:
            message = f"{name} rests on a single test: only {rejecting[0]} rejects it"
            yield AuditFinding("single-test", False, message, f"{stress} looks for another")


def _checker(audit: Audit) -> Iterator[AuditFinding]:
    for result in (*audit.right, *audit.wrong):
        if not result.judged and result.failure:
            message = f"{result.solution.name} is not judged: {result.failure.message}"
            yield AuditFinding("unjudged", True, message, "Add its language's tools, or move it away")
        if result.verdict == "FAIL" and (test := result.failure):
            message = f"The checker fails on {result.solution.name}, test {test.name}: {test.message}"
            yield AuditFinding("checker-fails", True, message, "Mend the checker or that test's answer")
    advice = {
        "empty": "Reject an output that ends too early",
        "cut-off": "Read every value that the answer must have",
        "padded": "Reject anything after the last value",
        "altered": "Verify each value that is read, against the input or the jury's answer",
    }
    for kind, probes in groupby(
        (probe for probe in audit.probes if probe.lenient), key=lambda probe: probe.kind
    ):
        changes = "; ".join(f"{p.change}, on {p.accepted} of {counted(p.tried, 'test')}" for p in probes)
        yield AuditFinding(
            "checker-accepts", True, f"The checker accepts {kind} answers ({changes})", advice[kind]
        )
    if crash := next((probe for probe in audit.probes if probe.crashed and not probe.lenient), None):
        message = f"The checker fails on a spoiled answer ({crash.change}, test {crash.test}): {crash.output}"
        yield AuditFinding("checker-fails", True, message, "It should reject any output that it cannot read")


def _mutants(jury: Jury, audit: Audit) -> Iterator[AuditFinding]:
    exposed = audit.mutants.exposed
    if not exposed:
        return
    lines = sorted({result.mutant.line for result in exposed})
    message = (
        f"No test kills {counted(len(exposed), 'mutant')} of {audit.mutants.source} "
        f"(line{'s' * (len(lines) > 1)} {listed(map(str, lines))}) that a valid input tells apart"
    )
    given = _tests_option(jury, audit)
    advice = f"{_command(jury, 'audit', *given, '--keep')} saves such inputs in seeds/{jury.name}/;"
    then = "copy them into the set" if given else f"{_command(jury, 'gen')} then puts them in the set"
    if audit.kept:
        advice = f"Saved {counted(len(audit.kept), 'such input')} in seeds/{jury.name}/;"
    yield AuditFinding("mutant-survives", True, message, f"{advice} {then}")


def _coverage(jury: Jury, audit: Audit, coverage: Coverage) -> Iterator[AuditFinding]:
    whole, subtask = audit.coverage[0], coverage.subtask
    tests = "test" if subtask is None else f"test of subtask {subtask}"
    generate = _command(jury, "gen", *(("--subtask", subtask) if subtask else ()), "--out", "DIR")
    advice = f"Add such tests: {generate} makes them"
    if audit.path == jury.files.testset_dir:
        more = _command(jury, "gen", "--count", str(max(50, 2 * len(audit.tests))))
        advice = f"{more} makes more tests; a case in gen/{jury.name}.yaml asks for a certain one"
    if not coverage.tests:
        if subtask is not None:
            advice = advice if coverage.possible else "No valid input was found for it: can its rules be met?"
            yield AuditFinding("empty-subtask", True, f"Subtask {subtask} has no test", advice)
        return
    # What the whole problem lacks, each subtask lacks too: it is said once.
    said = set() if subtask is None else {(b.subject, b.limit) for b in whole.bounds if b.state == "missed"}
    # A subtask need not stretch each of the problem's conditions, only those on sizes.
    inherited = set() if subtask is None else {extent.gauge for extent in whole.extents}
    missed: dict[bool, list[Bound]] = {True: [], False: []}
    for extent in coverage.extents:
        weak = extent.gauge.exact or extent.gauge.size or extent.gauge not in inherited
        missed[weak] += [b for b in extent.bounds if b.state == "missed" and (b.subject, b.limit) not in said]
    for weak, bounds in missed.items():
        if bounds:
            yield AuditFinding("bound", weak, f"No {tests} reaches {listed(bound_texts(bounds), 6)}", advice)
    lacking = [family for family in coverage.missing if subtask is None or family not in whole.missing]
    if essential := [family for family in lacking if family.essential]:
        yield AuditFinding(
            "family", subtask is None, f"Missing from every {tests}: {families_text(essential)}", advice
        )
    major = [family for family in lacking if not family.minor]
    every = sum(not family.minor for family, _ in coverage.families)
    if subtask is None and len(major) >= FEWEST_LACKING and 2 * len(major) > every:
        message = f"No test is in {len(lacking)} of the {len(coverage.families)} edge families"
        yield AuditFinding("few-families", True, f"{message}, such as {families_text(major[:6])}", advice)


def _doubts(jury: Jury, whole: Coverage) -> Iterator[AuditFinding]:
    """Blind generation seldom gets past a hook, so there the lack of a proof says little."""
    doubtful = [bound for bound in whole.doubtful if bound.state != "missed"]
    if jury.spec.input.hooks and whole.tests and doubtful:
        message = f"No test comes near {listed(bound_texts(doubtful))}, and no larger valid input was found"
        advice = f"If larger inputs exist, write a generator for them in gen/{jury.name}.py"
        yield AuditFinding("unproven", False, message, advice)


def _answers(jury: Jury, audit: Audit) -> Iterator[AuditFinding]:
    answers = audit.answers
    if answers is None or answers.count < FEWEST_ANSWERS:
        return
    share = answers.commonest_count / answers.count
    advice = f"Add tests with other answers: {_command(jury, 'gen', '--effort', '2')} searches for rare ones"
    if share >= ALIKE_NOTED:
        message = (
            f"{answers.commonest_count} of the {answers.count} answers are the same: '{answers.commonest}'"
        )
        yield AuditFinding("same-answers", share >= ALIKE_WEAK, message, advice)
    elif answers.line_share >= ALIKE_WEAK:
        message = f"{answers.line_share:.0%} of the answers' lines are the same: '{answers.commonest_line}'"
        yield AuditFinding("same-answers", answers.line_share >= LINES_ALIKE_WEAK, message, advice)


def _constants(jury: Jury, audit: Audit) -> Iterator[AuditFinding]:
    for one in audit.constants:
        message = f"Printing '{one.output}' earns subtask {one.subtask} ({counted(one.tests, 'test')})"
        if one.refuted_by is None:
            yield AuditFinding(
                "same-answers", False, f"{message}; no input of it was found with another answer"
            )
        else:
            generate = _command(jury, "gen", "--subtask", one.subtask, "--out", "DIR")
            message += f", but is wrong on its input '{visible(one.refuted_by.strip(), 60)}'"
            yield AuditFinding(
                "same-answers", True, message, f"Add tests with other answers: {generate} makes them"
            )
