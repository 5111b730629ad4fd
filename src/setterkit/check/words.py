"""A rejection in full words: the likely slip, and the rule that is broken.

No verdict depends on this module, so an export leaves it behind.
"""

from __future__ import annotations

from dataclasses import replace

from setterkit.base.characters import describe_char, plain_form
from setterkit.check.form import form_error
from setterkit.check.places import decoded, fault, quoted, token_around
from setterkit.check.records import CheckResult, OutputFlaw
from setterkit.check.source import LINE_FEED, SPACE_CHAR, TOKEN_CHAR, Text

_RULES = {
    "bom": "the output starts with a byte-order mark (BOM)",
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


def in_words(result: CheckResult, output: Text, answer: Text) -> CheckResult:
    if result.verdict == "PE":
        return presentation_error(list(result.flaws), output, answer)
    if not result.flaws or result.code == "too-long":
        return result
    _, at, wanted = result.flaws[0]
    code, message = result.code, result.message
    if code == "too-short":
        at = _missing_place(output, answer, wanted)
    elif (line_end := _short_line(output, at, answer, wanted)) is not None:
        code, message, at = "short-line", f"expected {quoted(answer, wanted)}, but the line ends", line_end
    elif message.endswith(f"found {quoted(output, at)}"):
        message += _odd_char(output, at, answer, wanted)
    return fault("WA", code, message, (output, at), (answer, wanted), result.allow)


def _missing_place(output: Text, answer: Text, wanted: int) -> int:
    """Where the missing token should stand: as many lines after the last one as in the answer."""
    at = output.after_last(TOKEN_CHAR, output.end)
    for _ in range(
        answer.read(max(answer.after_last(TOKEN_CHAR, wanted), wanted - 256), wanted).count(b"\n")
    ):
        at = min(output.find(LINE_FEED, at) + 1, output.end)
    return at


def _short_line(output: Text, at: int, answer: Text, wanted: int) -> int | None:
    """The end of the output's previous line, if it stops early and the next goes on as the answer's next."""
    at, wanted = output.after_last(SPACE_CHAR, at), answer.after_last(SPACE_CHAR, wanted)
    previous = output.after_last(TOKEN_CHAR, at)
    if previous == output.start or output.find(LINE_FEED, previous) >= at:
        return None
    if answer.find(LINE_FEED, answer.after_last(TOKEN_CHAR, wanted)) < wanted:
        return None
    next_line = answer.find(TOKEN_CHAR, answer.find(LINE_FEED, wanted))
    return previous if token_around(output, at)[1] == token_around(answer, next_line)[1] else None


def _odd_char(output: Text, at: int, answer: Text, wanted: int) -> str:
    """A letter's twin is named only if it is the expected one: 'Введіть' is a prompt, not a mistyped 'B'."""
    char, expected = (decoded(token_around(*side)[1])[:1] for side in ((output, at), (answer, wanted)))
    if char.isascii() or (char.isalpha() and plain_form(char) not in (None, expected)):
        return ""
    return ", which is not UTF-8" if "\udc80" <= char <= "\udcff" else f", with {describe_char(char)}"


def presentation_error(flaws: list[OutputFlaw], output: Text, answer: Text) -> CheckResult:
    first, codes = flaws[0], [flaw.code for flaw in flaws]
    message = _RULES[first.code].format(
        name=output.marks.get(first.code),
        blank="space" if output.read(first.output, first.output + 1) == b" " else "tab or other blank",
        found=_blanks(output, first.output),
        wanted=_blanks(answer, first.answer),
    )
    if len(codes) > 1:
        message += f" (also: {', '.join(codes[1:])})"
    return replace(form_error(flaws, output, answer), message=message)


def _blanks(text: Text, at: int) -> str:
    """The spaces and tabs around a place, in words."""
    before, after = text.read(at - 100, at), text.read(at, at + 100)
    run = before[len(before.rstrip(b" \t\v\f")) :] + after[: len(after) - len(after.lstrip(b" \t\v\f"))]
    if run.strip(b" "):
        return "a tab" if run == b"\t" else repr(run[:8].decode())
    return {0: "no space", 1: "one space"}.get(
        len(run), f"{len(run)} spaces" if len(run) < 100 else "many spaces"
    )
