"""The words that tk adds to a statement. They are data, in words.yaml."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import Any

import yaml

Words = dict[str, Any]


@cache
def all_words() -> dict[str, Words]:
    return dict(yaml.load(Path(__file__).with_name("words.yaml").read_text("utf-8"), yaml.BaseLoader))


def words_in(language: str) -> Words:
    """English for a language that has none."""
    return all_words().get(language.partition("-")[0], all_words()["en"])


def heading_of(text: str) -> tuple[str, str] | None:
    """The kind of section that a heading opens, and the heading's language."""
    plain = text.strip(" *_:.").casefold()
    for language, words in all_words().items():
        for kind, names in words["headings"].items():
            if plain in map(str.casefold, names):
                return kind, language
    return None
