"""`PE` in words: the rule that an output breaks, and the option that would allow it."""

from __future__ import annotations

from setterkit.check.gaps import LAYOUT, Flaw
from setterkit.check.places import fault
from setterkit.check.records import CheckResult
from setterkit.check.rules import ALLOW, Rules
from setterkit.check.source import Text

_RULES = {
    "bom": "the output starts with a byte-order mark (BOM)",
    "encoding": "the output is in the encoding {name}, not UTF-8",
    "ctrl-z": "the output ends with Ctrl-Z (\\x1a), the end-of-file mark of DOS",
    "odd-space": "the output has {name}",
    "crlf": "the line ends with CRLF (\\r\\n, as on Windows), not LF",
    "lone-cr": "found a lone CR (\\r); a line ends with LF",
    "trailing-spaces": "the line ends with a trailing {blank}",
    "missing-final-newline": "the last line has no final newline",
    "trailing-blank-lines": "a blank line follows the last line",
    "leading-spaces": "the line starts with a leading {blank}",
    "spacing": "expected {wanted} here, found {found}",
    "line-break": "found a line break where the line should go on",
    "missing-line-break": "a line break is missing",
    "blank-line": "found an extra blank line",
    "missing-blank-line": "a blank line is missing",
}
_MENDS = {
    "encoding": "save it as UTF-8",
    "ctrl-z": "delete the mark",
    "odd-space": "use plain spaces",
}


def mark_flaws(output: Text, answer: Text, rules: Rules) -> list[Flaw]:
    """What had to be taken off the output, or decoded, that the answer does not have too."""
    return [
        Flaw(code, output.end if code == "ctrl-z" else output.start, answer.start)
        for code, name in output.marks.items()
        if code not in rules.allow and answer.marks.get(code) != name
    ]


def presentation_error(flaws: list[Flaw], output: Text, answer: Text) -> CheckResult:
    first, codes = flaws[0], [flaw.code for flaw in flaws]
    message = _RULES[first.code].format(
        name=output.marks.get(first.code),
        blank="space" if output.read(first.output, first.output + 1) == b" " else "tab or other blank",
        found=_blanks(output, first.output),
        wanted=_blanks(answer, first.answer),
    )
    if len(codes) > 1:
        message += f" (also: {', '.join(codes[1:])})"
    allow = tuple(option for option in ALLOW if option in codes)
    if mend := next((_MENDS[code] for code in codes if code in _MENDS), None):
        advice, allow = f"no option allows that: {mend}", ()
    elif len(allow) == len(codes):
        advice = f"'allow: [{', '.join(allow)}]' would accept it"
    else:
        mode = "tokens" if LAYOUT.intersection(codes) else "lines"
        with_bom = " with 'allow: [bom]'" * ("bom" in codes)
        advice, allow = f"'mode: {mode}'{with_bom} would accept it", ()
    return fault(
        "PE", first.code, f"{message}; {advice}", (output, first.output), (answer, first.answer), allow
    )


def _blanks(text: Text, at: int) -> str:
    """The spaces and tabs around a place, in words."""
    before, after = text.read(at - 100, at), text.read(at, at + 100)
    run = before[len(before.rstrip(b" \t\v\f")) :] + after[: len(after) - len(after.lstrip(b" \t\v\f"))]
    if run.strip(b" "):
        return "a tab" if run == b"\t" else repr(run[:8].decode())
    return {0: "no space", 1: "one space"}.get(
        len(run), f"{len(run)} spaces" if len(run) < 100 else "many spaces"
    )
