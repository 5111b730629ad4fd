"""Where each problem stands after a job. One problem's failure stops none of the others."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from setterkit.base.errors import JuryError, TkError
from setterkit.jury.jury import Jury, open_jury
from setterkit.store.contest import Contest
from setterkit.store.seeds import save_failure


@dataclass(frozen=True)
class Todo:
    about: str  # its column
    message: str
    advice: str = ""
    exit_code: int = 1


@dataclass
class Standing:
    letter: str
    name: str
    cells: dict[str, str] = field(default_factory=dict)  # a few words for each column of the table
    todo: list[Todo] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    facts: dict[str, Any] = field(default_factory=dict)  # for JSON

    @contextmanager
    def trying(self, about: str, jury: Jury | None = None) -> Iterator[None]:
        try:
            yield
        except TkError as error:
            advice = [error.hint] if error.hint else []
            if isinstance(error, JuryError) and error.input is not None and jury:
                advice.append(f"the input is saved as {save_failure(jury.files, error.input)}")
            message = str(TkError(error.message, error.path, error.line))
            self.todo.append(Todo(about, message, "; ".join(advice), error.exit_code))

    def as_json(self) -> dict[str, Any]:
        todo = [asdict(one) for one in self.todo]
        return {
            "name": self.name,
            "letter": self.letter,
            "ok": not todo,
            **self.facts,
            "todo": todo,
            "notes": self.notes,
        }


@dataclass(frozen=True)
class Round:
    """A contest with its problems opened."""

    contest: Contest
    workspace: Path
    standings: tuple[Standing, ...]
    juries: dict[str, Jury]  # of the problems that could be opened

    @property
    def exit_code(self) -> int:
        return max((todo.exit_code for one in self.standings for todo in one.todo), default=0)

    def each(self, about: str, job: Callable[[Jury, Standing], None]) -> None:
        for standing in self.standings:
            if jury := self.juries.get(standing.name):
                with standing.trying(about, jury):
                    job(jury, standing)


def open_round(contest: Contest, workspace: Path, sandbox: bool) -> Round:
    standings = tuple(Standing(letter, name) for name, letter in contest.letters.items())
    juries = {}
    for standing in standings:
        with standing.trying("description"):
            juries[standing.name] = open_jury(workspace, standing.name, sandbox)
    return Round(contest, workspace, standings, juries)
