"""The table of people by problem, as text and as CSV."""

from __future__ import annotations

from setterkit.base.visible import visible
from setterkit.cli.text.tables import aligned, csv_file, inert
from setterkit.report.wording import Words
from setterkit.workflows.contest.marks import Attempt, Marks, ProblemColumn


def marks_text(marks: Marks, words: Words) -> str:
    heads = (f"{_head(column)}/{words.number(column.maximum)}" for column in marks.columns)
    rows = [[words["name"], *(cell for head in heads for cell in (head, ""))]]
    rows[0].append(f"{words['total']}/{words.number(marks.maximum)}")
    for person in marks.people:
        cells = (_cells(person.attempts[column.name], column, words) for column in marks.columns)
        rows.append([visible(person.name), *(c for two in cells for c in two), words.number(person.total)])
    lines = [aligned(rows, range(1, len(rows[0]), 2))]
    if marks.unmatched:
        lines += ["", f"{words['unmatched']}:"]
        lines += (f"  {file.shown}: {words.reason(file)}" for file in marks.unmatched)
    return "\n".join(lines)


def _head(column: ProblemColumn) -> str:
    return f"{column.letter} {column.name}".strip()


def _cells(attempts: list[Attempt], column: ProblemColumn, words: Words) -> tuple[str, str]:
    if not attempts:
        return "-", ""
    result = attempts[0].result
    passed = f" {result.passed}{'+' * result.cut_short}/{column.tests}" if result.tests else ""
    return words.number(attempts[0].score), result.verdict + passed


def marks_csv(marks: Marks, words: Words) -> bytes:
    """A count stands alone in its cell, since Excel takes 12/50 for a date."""
    separator, names = words["separator"], [column.name for column in marks.columns]
    heads = [words["name"], *names, words["total"], *(f"{words['passed']}: {name}" for name in names)]
    rows = [[inert(head, separator) for head in heads]]
    for person in marks.people:
        scores = (words.number(score, "") for score in (*person.scores.values(), person.total))
        passed = (
            str(own[0].result.passed) if own and own[0].result.judged else ""
            for own in person.attempts.values()
        )
        rows.append([inert(person.name, separator), *scores, *passed])
    return csv_file(rows, separator)
