"""The three pages: an audit, the result of `tk validate`, and that of `tk run`. Each is one file's text."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from setterkit.coverage.reach import Coverage, coverage_of
from setterkit.coverage.survey import Survey, Surveyor
from setterkit.execute.records import Data
from setterkit.jury.jury import Jury
from setterkit.report.previews import Preview, preview
from setterkit.report.render import render
from setterkit.report.scales import short_size
from setterkit.report.solutions import SolutionRow, rows_of
from setterkit.validate.records import Fault
from setterkit.workflows.audit.findings import counted

if TYPE_CHECKING:
    from setterkit.jury.records import Judgement
    from setterkit.workflows.audit.records import Audit
    from setterkit.workflows.validate.records import Upload


@dataclass(frozen=True)
class Headline:
    label: str
    value: str
    of: str = ""
    tone: str = ""


@dataclass(frozen=True)
class Card:
    name: str
    survey: Survey
    preview: Preview
    faults: tuple[Fault, ...]
    remark: str = ""


def audit_page(jury: Jury, audit: Audit) -> str:
    twins = {name: group[0] for group in audit.duplicates for name in group[1:]}
    made = (
        {test.name: test.answer for test in audit.judgement.tests}
        if audit.judgement and audit.answers
        else {}
    )
    cards = []
    for test in audit.tests:
        name = test.stored.name
        card = _card(jury, name, test.survey, test.stored.input, test.stored.answer or made.get(name))
        cards.append(replace(card, remark=f"The same input as {twins[name]}") if name in twins else card)
    rejecting = {result.solution.name: audit.rejecting(result) for result in audit.wrong}
    rows = rows_of(audit.judgement, _numbers(cards), rejecting) if audit.judgement else []
    weak = sum(finding.weak for finding in audit.findings)
    notes = len(audit.findings) - weak
    summary = f"{counted(weak, 'thing')} to mend" if weak else "Nothing to mend"
    return _page(
        "audit",
        jury,
        cards,
        audit.coverage,
        rows,
        ok=audit.ok,
        headline="The tests pass the audit" if audit.ok else "The tests are weak",
        summary=f"{summary} in {audit.where}" + (f"; {counted(notes, 'note')}." if notes else "."),
        figures=[_tests_figure(cards), *_audit_figures(audit)],
        audit=audit,
    )


def validation_page(jury: Jury, upload: Upload) -> str:
    surveyor, cards = Surveyor(jury.spec, jury.guarantees), []
    for checked in upload.tests:
        test = checked.test
        card = _card(jury, test.name, surveyor.survey(test.input), test.input, test.answer)
        faults = (*checked.validation.problems, *filter(None, [checked.answer_fault]))
        cards.append(
            replace(card, faults=faults, remark="A clean copy was written" * bool(faults and checked.written))
        )
    faulty = [checked for checked in upload.tests if not checked.ok]
    invalid = sum(not checked.validation.ok for checked in faulty)
    answers = [checked.answer for checked in upload.tests if checked.answer]
    figures = [_tests_figure(cards), _share("Valid inputs", len(cards) - invalid, len(cards))]
    if answers:
        figures.append(_share("Right answers", sum(answer.ok for answer in answers), len(answers)))
    if faulty:
        figures.append(
            Headline("Mendable by --fix", str(sum(one.mendable for one in faulty)), f"of {len(faulty)}")
        )
    if not cards:
        headline = "No tests were found"
    elif faulty:
        headline = (
            f"{len(faulty):,} of {counted(len(cards), 'test')} {'has' if len(faulty) == 1 else 'have'} faults"
        )
    elif not upload.ok:
        headline = "The tests are valid, but have warnings"
    else:
        headline = "The test is valid" if len(cards) == 1 else f"All {len(cards):,} tests are valid"
    copies = (
        f" Clean copies are in {upload.out}." if upload.out and any(t.written for t in upload.tests) else ""
    )
    return _page(
        "validate",
        jury,
        cards,
        [coverage_of(target, [card.survey for card in cards]) for target in surveyor.targets],
        [],
        ok=upload.ok,
        headline=headline,
        summary=f"From {upload.where}.{copies}",
        figures=figures,
        upload=upload,
    )


def run_page(jury: Jury, judgement: Judgement) -> str:
    surveyor = Surveyor(jury.spec, jury.guarantees)
    cards = [
        _card(jury, test.name, surveyor.survey(test.input), test.input, test.answer)
        for test in judgement.tests
    ]
    rows, results = rows_of(judgement, _numbers(cards)), judgement.solutions
    accepted, as_meant = (
        sum(result.verdict == "AC" for result in results),
        sum(row.tone == "good" for row in rows),
    )
    ok = as_meant == len(rows)
    if any(result.verdict == "FAIL" for result in results):
        headline = "The checker failed"
    elif unjudged := sum(not result.judged for result in results):
        headline = f"{unjudged:,} of {len(rows):,} solutions could not be judged"
    elif len(rows) == 1:
        failure = results[0].failure
        where = f" on test {failure.name}" if failure and failure.name else ""
        headline, ok = (f"{failure.verdict}{where}" if failure else "Accepted"), not failure
    elif accepted == as_meant and all(result.solution.role != "wrong" for result in results):
        headline = f"{accepted:,} of {len(rows):,} solutions accepted"
    else:
        headline = f"{as_meant:,} of {len(rows):,} solutions get what they should"
    best = max(results, key=lambda result: result.score.total).score
    score = Headline(
        "Best score" if len(rows) > 1 else "Score",
        f"{float(best.total):g}" if any(result.judged for result in results) else "-",
        f"of {float(best.maximum):g}",
    )
    subject = rows[0].result.solution.name if len(rows) == 1 else counted(len(rows), "solution")
    return _page(
        "run",
        jury,
        cards,
        [coverage_of(target, [card.survey for card in cards]) for target in surveyor.targets],
        rows,
        ok=ok,
        headline=headline,
        summary=f"Judged {subject} on {counted(len(cards), 'test')}.",
        figures=[_tests_figure(cards), Headline("Accepted", f"{accepted:,}", f"of {len(rows):,}"), score],
        judgement=judgement,
    )


def _page(
    command: str,
    jury: Jury,
    cards: Sequence[Card],
    coverage: Sequence[Coverage],
    rows: Sequence[SolutionRow],
    **values: Any,
) -> str:
    rejected = defaultdict(list)
    for row in rows:
        for name in row.rejecting if row.result.solution.role != "reference" else ():
            rejected[name].append(row)
    shared = {
        "cards": cards,
        "numbers": _numbers(cards),
        "coverage": coverage,
        "rows": rows,
        "rejected": rejected,
    }
    return render(f"{command}.html", command=command, spec=jury.spec, **shared, **values)


def _card(jury: Jury, name: str, found: Survey, input: Data, answer: Data | None) -> Card:
    validation = found.validation
    return Card(
        name,
        found,
        preview(jury.spec.input, input, answer, validation.ok and validation.readable),
        validation.problems,
    )


def _numbers(cards: Sequence[Card]) -> dict[str, int]:
    """Links use these, so that no name stands in an address."""
    return {card.name: number for number, card in enumerate(cards, 1)}


def _share(label: str, count: int, total: int, bad: bool | None = None) -> Headline:
    return Headline(
        label, f"{count:,}", f"of {total:,}", "bad" if (count < total if bad is None else bad) else ""
    )


def _tests_figure(cards: Sequence[Card]) -> Headline:
    return Headline("Tests", f"{len(cards):,}", short_size(sum(card.preview.size for card in cards)))


def _audit_figures(audit: Audit) -> list[Headline]:
    """A bound that no valid input is known to reach is in no total."""
    whole, mutants = audit.coverage[0], audit.mutants
    states = [
        bound.state for one in audit.coverage if one.tests and not one.repeats(whole) for bound in one.bounds
    ]
    weak = {finding.code for finding in audit.findings if finding.weak}
    reached, families = states.count("reached"), len(whole.families)
    figures = [
        _share("Bounds reached", reached, reached + states.count("missed"), "bound" in weak),
        _share(
            "Edge families", families - len(whole.missing), families, bool(weak & {"family", "few-families"})
        ),
    ]
    if audit.wrong:
        caught = sum(bool(audit.rejecting(result)) for result in audit.wrong)
        figure = _share("Wrong solutions", caught, len(audit.wrong))
        figures.append(replace(figure, of=f"{figure.of} caught"))
    if mutants.results:
        figures.append(
            _share("Mutants killed", len(mutants.killed), len(mutants.results), bool(mutants.exposed))
        )
    if audit.right and (slowest := audit.right[0].slowest):
        limit = audit.right[0].time_limit
        figures.append(
            Headline(
                "Reference's time",
                f"{slowest.seconds:.2f} s",
                f"of {limit:g} s",
                "bad" * (slowest.seconds > limit),
            )
        )
    return figures
