"""The words of the tables and pages of marks, from `words/LANGUAGE.yaml`."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

import yaml

from setterkit.base.errors import UsageError
from setterkit.jury.records import points_text
from setterkit.store.submissions import HandedIn

FILES = {path.stem: path for path in sorted(Path(__file__).with_name("words").glob("*.yaml"))}


@dataclass(frozen=True)
class Words:
    language: str
    table: dict[str, Any]

    def __getitem__(self, key: str) -> Any:
        return self.table[key]

    def number(self, score: Fraction | None, unknown: str = "?") -> str:
        return unknown if score is None else points_text(score).replace(".", self["point"])

    def reason(self, file: HandedIn) -> str:
        return ": ".join(filter(None, (self["why"][file.why], file.detail)))


def words_in(language: str) -> Words:
    if language not in FILES:
        raise UsageError(
            f"marks cannot be written in '{language}'", hint=f"the languages: {', '.join(FILES)}"
        )
    return Words(language, yaml.load(FILES[language].read_bytes(), yaml.BaseLoader))
