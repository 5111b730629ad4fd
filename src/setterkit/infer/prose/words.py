"""The words of each language, which `words.ini` holds."""

from __future__ import annotations

import re
from configparser import RawConfigParser
from functools import cache
from pathlib import Path

_SHORT = r"(-?(?:\d+(?:[.^*e]\d+)*|[A-Za-z](?:_?i)?(?![A-Za-z0-9_]))(?: ?[-+] ?1\b)?)(?![\d^*]|\.\d)"
QUOTED = r"""(?<!\w)['"`‘“«]{1,2}(\S)['"`’”»]{1,2}(?!\w)"""


@cache
def languages() -> dict[str, dict[str, str]]:
    data = RawConfigParser(delimiters="=")
    data.optionxform = str  # type: ignore[assignment,method-assign]
    data.read(Path(__file__).with_name("words.ini"), "utf-8")
    return {code: dict(data[code]) for code in data.sections()}


@cache
def words(*keys: str) -> re.Pattern[str]:
    """Any of these entries, in any language."""
    either = "|".join(language[key] for key in keys for language in languages().values() if key in language)
    return re.compile(rf"(?i:(?<![^\W\d])(?:{either.replace('{E}', _SHORT).replace('{C}', QUOTED)}))")


def slots(found: re.Match[str]) -> list[str]:
    """What stood for each {E} and {C}."""
    return [group.replace(" ", "") for group in found.groups() if group]


def numeral(word: str) -> int | None:
    lists = (language["numerals"].split(", ") for language in languages().values())
    return next((each.index(word.lower()) + 2 for each in lists if word.lower() in each), None)


def language_of(text: str) -> str:
    return max(languages(), key=lambda code: len(re.findall(rf"(?i)\b{languages()[code]['common']}", text)))
