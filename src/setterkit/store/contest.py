"""A workspace's `contest.yaml`: which problems make the contest, in the order of their letters."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from string import ascii_uppercase

from setterkit.base.errors import UsageError, did_you_mean
from setterkit.loader.document import Document
from setterkit.store.files import read_bytes
from setterkit.store.workspace import problem_roots

FILE = "contest.yaml"


@dataclass(frozen=True)
class Contest:
    titles: dict[str, str]  # by language; one that serves for all is under ''
    problems: tuple[str, ...]
    name: str = "contest"  # for a judge: ASCII letters, digits, '-' and '_'
    languages: tuple[str, ...] = ()  # that each statement must have; the main one first
    start: datetime | None = None  # with its zone
    duration: timedelta | None = None
    freeze: timedelta | None = None  # of the scoreboard, before the end

    @property
    def letters(self) -> dict[str, str]:
        """Each problem's, by its name."""
        return dict(zip(self.problems, ascii_uppercase, strict=False))

    def title(self, language: str | None = None) -> str:
        """In that language, or else the first one."""
        return self.titles.get(language or "") or next(iter(self.titles.values()))


def open_contest(workspace: Path) -> Contest:
    from setterkit.loader.yamlfile import load_yaml

    if not (workspace / FILE).exists():
        hint = (
            "write one in the workspace, with two lines: 'title: Spring Round' and 'problems: [NAME, NAME]'"
        )
        raise UsageError(f"there is no {FILE}", hint=hint)
    document = load_yaml(read_bytes(workspace / FILE), FILE, "contest")
    data, known = document.data, problem_roots(workspace)
    for index, name in enumerate(data["problems"]):
        if name not in known:
            hint = did_you_mean(name, known) or f"the problems are: {', '.join(known)}"
            raise document.error(("problems", index), f"there is no problem named '{name}'", hint)
        if name in data["problems"][:index]:
            raise document.error(("problems", index), f"'{name}' is listed twice", "keep one")
    duration, freeze = _duration(data.get("duration")), _duration(data.get("freeze"))
    if freeze and (duration is None or freeze > duration):
        raise document.error(("freeze",), "'freeze' needs a 'duration' that is at least as long")
    return Contest(
        data["title"] if isinstance(data["title"], dict) else {"": data["title"]},
        tuple(data["problems"]),
        data.get("name", Contest.name),
        tuple(dict.fromkeys(data.get("languages", ()))),
        _start(document) if "start" in data else None,
        duration,
        freeze,
    )


def _start(document: Document) -> datetime:
    text, hint = document.data["start"], "write it as 2027-03-14 10:00+02:00"
    try:
        start = datetime.fromisoformat(text)
    except ValueError:
        raise document.error(("start",), f"{text!r:.60} is not a date and a time", hint) from None
    if start.tzinfo is None:
        raise document.error(("start",), "'start' needs a time and its zone: a judge's own may differ", hint)
    return start


def _duration(text: str | None) -> timedelta | None:
    """The schema has checked its form."""
    if text is None:
        return None
    hours, minutes = (re.search(part, text) for part in (r"^(\d+) ?[h:]", r"(?<=:)\d+|\d+(?= ?m)"))
    return timedelta(hours=int(hours[1]) if hours else 0, minutes=int(minutes[0]) if minutes else 0)
