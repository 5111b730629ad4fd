"""Every statement in one language, as one file with a cover."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress

from setterkit.base.errors import TkError
from setterkit.execute.executor import Executor
from setterkit.jury.jury import Jury
from setterkit.statement.record import Statement
from setterkit.workflows.contest.standing import Round, Standing
from setterkit.workflows.statement.build import languages_of, open_statement


def main_language(round: Round) -> str:
    """The contest's own, or else the one that most of its problems have."""
    counts = Counter[str]()
    for jury in round.juries.values():
        with suppress(TkError):  # which opening that statement will report
            counts.update(languages_of(jury))
    return (*round.contest.languages, *(language for language, _ in counts.most_common()), "en")[0]


def booklet(round: Round, language: str, pdf: bool, executor: Executor) -> bytes | None:
    """None if a problem has something to mend."""
    statements: dict[str, Statement] = {}

    def job(jury: Jury, standing: Standing) -> None:
        statement = statements[standing.letter] = open_statement(jury, language, executor)
        statement.require_sound()
        standing.cells["statement"] = language
        standing.notes += (note for note in statement.notes if note not in standing.notes)

    round.each("statement", job)
    if round.exit_code:
        return None
    contest = round.contest
    cover = statements, contest.title(language), f"{contest.start:%Y-%m-%d}" if contest.start else ""
    if pdf:
        from setterkit.statement.pdf import booklet_pdf

        return booklet_pdf(*cover)
    from setterkit.statement.html import booklet_html

    return booklet_html(*cover).encode()
