"""The table of modes. `custom` is apart, since the problem's own checker must be loaded or built first."""

from __future__ import annotations

from collections.abc import Container

from setterkit.check.advice import advised
from setterkit.check.compare import Mode, Task
from setterkit.check.modes.floats import compare_floats
from setterkit.check.modes.kattis import compare_as_kattis
from setterkit.check.modes.layout import compare_exactly, compare_lines
from setterkit.check.modes.tokens import compare_tokens
from setterkit.check.modes.unordered import compare_unordered
from setterkit.check.records import CheckResult
from setterkit.check.rules import Rules
from setterkit.check.source import Source
from setterkit.check.words import in_words

MODES: dict[str, Mode] = {
    "exact": compare_exactly,
    "lines": compare_lines,
    "tokens": compare_tokens,
    "floats": compare_floats,
    "unordered": compare_unordered,
    "kattis": compare_as_kattis,
}


def compare(
    rules: Rules,
    output: Source,
    answer: Source,
    integer_tokens: Container[int] | None = None,
    fast: bool = True,
) -> CheckResult:
    result = MODES[rules.mode](Task(rules, output, answer, integer_tokens, fast, in_words))
    return advised(result, rules, "the checker's file", output, answer)
