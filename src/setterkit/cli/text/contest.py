"""One table of a contest's problems, and under it what there is to mend."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from setterkit.base.visible import visible
from setterkit.cli.text.tables import aligned
from setterkit.workflows.contest.standing import Standing


def standing_lines(standings: Sequence[Standing], columns: Sequence[str]) -> Iterator[str]:
    rows = [["", "problem", *columns]]
    rows += ([one.letter, one.name, *(_cell(one, column) for column in columns)] for one in standings)
    yield aligned(rows, ())
    for one in standings:
        yield from [""] * bool(one.todo)
        for todo in one.todo:
            yield f"{one.letter} {one.name}, {todo.about}: {visible(todo.message)}"
            yield from [f"    {todo.advice}"] * bool(todo.advice)


def _cell(standing: Standing, column: str) -> str:
    said = visible(standing.cells.get(column, ""))
    if count := sum(todo.about == column for todo in standing.todo):
        return f"MEND {count}" + f" ({said})" * (said not in ("", "ok"))
    return said or "-"
