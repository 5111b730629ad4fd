"""`PE`: the tokens are right, and their form is not."""

from __future__ import annotations

from dataclasses import replace

from setterkit.check.places import fault
from setterkit.check.records import CheckResult, OutputFlaw
from setterkit.check.rules import ALLOW, Rules
from setterkit.check.source import Text

# No `allow` option pardons these, so once one is found the rest cannot change the advice.
LAYOUT = frozenset({"line-break", "missing-line-break", "blank-line", "missing-blank-line", "lone-cr"})


def mark_flaws(output: Text, answer: Text, rules: Rules) -> list[OutputFlaw]:
    """What had to be taken off the output, that the answer does not have too."""
    return [
        OutputFlaw(code, output.end if code == "ctrl-z" else output.start, answer.start)
        for code, name in output.marks.items()
        if code not in rules.allow and answer.marks.get(code) != name
    ]


def form_error(flaws: list[OutputFlaw], output: Text, answer: Text) -> CheckResult:
    first, codes = flaws[0], [flaw.code for flaw in flaws]
    allow = tuple(option for option in ALLOW if option in codes) if set(codes).issubset(ALLOW) else ()
    result = fault("PE", first.code, ", ".join(codes), (output, first.output), (answer, first.answer), allow)
    return replace(result, flaws=tuple(flaws))
