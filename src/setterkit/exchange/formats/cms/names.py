"""The names that CMS knows."""

from __future__ import annotations

import re
import zlib

# A statement's file is named after its language.
_PAIRS = (
    "ar arabic az azerbaijani be belarusian bg bulgarian cs czech de german el greek en english es spanish "
    "et estonian fa persian fi finnish fr french he hebrew hr croatian hu hungarian hy armenian it italian "
    "ja japanese ka georgian kk kazakh ko korean ky kyrgyz lt lithuanian lv latvian mn mongolian nl dutch "
    "pl polish pt portuguese ro romanian ru russian sk slovak sl slovene sr serbian sv swedish tg tajik "
    "tk turkmen tr turkish uk ukrainian uz uzbek vi vietnamese zh chinese"
)
LANGUAGE_FILES = dict(re.findall(r"(\w+) (\w+)", _PAIRS))
GRADER_SUFFIXES = {"c": ".c", "cpp": ".cpp", "java": ".java", "python": ".py"}


def task_name(name: str) -> str:
    """A submission is saved under it, so it must also do as a module of Python and a class of Java."""
    plain = re.sub("[^A-Za-z0-9_]", "_", name)
    return plain if name.isascii() and not plain[0].isdigit() else f"task_{zlib.crc32(name.encode()):08x}"


def codename(index: int) -> str:
    return f"{index:03}"
