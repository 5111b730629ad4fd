"""The words of problem.xml, which has no published schema. They follow real packages and their readers."""

from __future__ import annotations

import re

from setterkit.exchange.formats.cms.names import LANGUAGE_FILES

LANGUAGES = LANGUAGE_FILES | {
    "af": "afrikaans",
    "bs": "bosnian",
    "ca": "catalan",
    "id": "indonesian",
    "ms": "malay",
    "la": "latin",
}
SECTIONS = ("legend", "input", "output", "interaction", "scoring", "notes")
PERCENT = "treat-points-from-checker-as-percent"
OUTPUT_ONLY = "output-only"  # a tag, which Eolymp reads
OURS = "tk-exported"  # a property: the tests are to be taken byte for byte
SUBTASK_OF = "tk-subtask-"  # a property that gives a numbered group its name back

# By tk's language. Both Eolymp and cpfed know each, as far as they have the language.
SOURCE_TYPES = {
    "c": "c.gcc",
    "cpp": "cpp.gcc13-64-winlibs-g++20",
    "java": "java21",
    "python": "python.3",
    "pypy": "python.pypy3-64",
    "pascal": "pas.fpc",
    "delphi": "pas.dpr",
    "rust": "rust",
}
# The verdicts that each tag of a solution permits. Without AC among them, some test must fail.
TAGS = {
    "accepted": ("AC",),
    "time-limit-exceeded-or-accepted": ("AC", "TLE"),
    "wrong-answer": ("WA",),
    "presentation-error": ("PE",),
    "time-limit-exceeded": ("TLE",),
    "memory-limit-exceeded": ("MLE",),
    "time-limit-exceeded-or-memory-limit-exceeded": ("TLE", "MLE"),
    "rejected": ("WA", "PE", "TLE", "MLE", "OLE", "RE"),
}


def gives_points(source: bytes) -> bool:
    """Whether a checker or an interactor has testlib's words for a partial score."""
    return re.search(rb'\b(?:quitp|quitf?\s*\(\s*(?:_points|_pc))\b|"points [%"\d]', source) is not None
