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
    counts = "|".join(each["numerals"].replace(", ", "|") for each in languages().values())
    for slot, pattern in ("{E}", _SHORT), ("{C}", QUOTED), ("{N}", rf"([1-9]\d?|{counts})"):
        either = either.replace(slot, pattern)
    return re.compile(rf"(?i:(?<![^\W\d])(?:{either}))")


def slots(found: re.Match[str]) -> list[str]:
    """What stood for each {E}, {C} and {N}."""
    return [group.replace(" ", "") for group in found.groups() if group]


@cache
def _numerals() -> dict[str, int]:
    lists = (language["numerals"].split(", ") for language in languages().values())
    return {word: value for each in lists for value, forms in enumerate(each, 2) for word in forms.split("|")}


def numeral(word: str) -> int | None:
    return _numerals().get(word.lower())


def language_of(text: str) -> str:
    return max(languages(), key=lambda code: len(re.findall(rf"(?i)\b{languages()[code]['common']}", text)))
