"""All that an import is made from, whatever the package's format."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from setterkit.model.roster import ScoreGroup


@dataclass(frozen=True)
class IncomingTest:
    shown: str  # its name in the package's groups too
    input: Path
    answer: Path | None
    sample: bool
    args: tuple[str, ...] | None = None  # for the checker, where they are not the usual ones


@dataclass(frozen=True)
class Incoming:
    shown: str  # the file that holds the package's settings
    title: str
    statement: str | None  # Markdown
    limits: str  # the `limits:` of a description
    rules: dict[str, Any]  # the content of checkers/NAME.yaml
    programs: dict[str, bytes]  # the jury's, by their paths in the workspace
    solutions: dict[str, bytes]  # likewise
    tests: tuple[IncomingTest, ...]  # the samples first; one that is in several groups may recur
    scoring: ScoreGroup | None  # None: a solution passes or fails
    notes: list[str]  # what is guessed, changed or left out
