"""An uploaded answer against the reference's, and its clean copy.

As for an input, a mend respells a token or changes the blanks around it: every value stays on its line.
"""

from __future__ import annotations

import codecs
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from setterkit.base.characters import ODD_SPACES, plain_form
from setterkit.base.errors import JuryError, UsageError
from setterkit.base.text import is_utf8, read_text
from setterkit.base.text_stream import Source
from setterkit.check.records import ACCEPTED, CheckResult
from setterkit.jury import reference
from setterkit.jury.jury import Jury
from setterkit.jury.listed import for_test
from setterkit.store.files import read_bytes

MAX_MENDED_BYTES = 256 << 20  # mending holds the file in memory
_NOT_UTF8 = "the file is not UTF-8; --fix --encoding E converts one that was saved in the encoding E"
_THOUSANDS = f"[0-9][{ODD_SPACES}][0-9]{{3}}(?![0-9])"


@dataclass(frozen=True)
class AnswerVerdict:
    result: CheckResult | None  # None if nothing could judge the answer
    clean: Source | None  # None if it is rejected, and no change of form helps
    changes: tuple[str, ...] = ()


def judge_answer(
    jury: Jury, input: Source, answer: Path, name: str, fix: bool, encoding: str | None
) -> AnswerVerdict:
    """The input must be valid. Without `fix`, an accepted answer is taken as clean."""
    right = reference.answer(jury, input, name) if jury.has_reference else None
    small = answer.stat().st_size <= MAX_MENDED_BYTES

    def check(output: Source) -> CheckResult:
        if right is None:
            fault = jury.checker.answer_fault(input, output)
            result = replace(fault, verdict="WA") if fault else ACCEPTED
        elif (result := for_test(jury, input).checker.check(input, output, right)).verdict == "FAIL":
            raise JuryError(f"this test's answer cannot be checked: {result.message}", name)
        # A reference that prints other bytes than UTF-8 has made them the problem's own.
        suspect = small and (right is None or (not result.ok and is_utf8(right)))
        if suspect and not is_utf8(output if isinstance(output, bytes) else read_bytes(output)):
            return replace(result, verdict="PE", message=_NOT_UTF8, code="encoding")
        return result

    result = check(answer)
    judged = None if right is None and result.ok else result
    if small and (fix or not result.ok):
        data, changes = _saved_plainly(read_bytes(answer), encoding)
        accepted = check(data).ok if changes else result.ok
        for change, mend in () if result.ok else _MENDS:
            if right is not None and not accepted and (mended := mend(data, right)) != data:
                data, changes, accepted = mended, (*changes, change), check(mended).ok
        if accepted and changes:
            return AnswerVerdict(judged, data, changes)
    return AnswerVerdict(judged, answer if result.ok else None)


def converted_answer(answer: Path, encoding: str | None) -> AnswerVerdict:
    """For an answer that nothing judges."""
    if is_utf8(data := read_bytes(answer)):
        return AnswerVerdict(None, answer)
    data, changes = _saved_plainly(data, encoding)
    fault = CheckResult("PE", _NOT_UTF8, code="encoding")
    return AnswerVerdict(fault, data if changes else None, changes)


def _saved_plainly(data: bytes, encoding: str | None) -> tuple[bytes, tuple[str, ...]]:
    """Undoes what an editor or a system does to a whole file. One that cannot be read stays as it is."""
    changes = []
    if encoding and not is_utf8(data):
        try:
            data = read_text(data, "", encoding=encoding).encode(errors="surrogatepass")
        except UsageError:
            return data, ()
        changes.append(f"converted from {encoding} to UTF-8")
    if data.startswith(codecs.BOM_UTF8):
        data = data.removeprefix(codecs.BOM_UTF8)
        changes.append("removed the byte-order mark")
    if b"\r" in data:
        data = re.sub(rb"\r\r?\n|\r", b"\n", data)
        changes.append("ended each line with LF alone")
    if data and not data.endswith(b"\n"):
        data += b"\n"
        changes.append("added the final newline")
    return data, tuple(changes)


def _plain_characters(data: bytes, right: bytes) -> bytes:
    """Characters that the reference prints too are the answer's own."""
    text = data.decode("utf-8", "surrogateescape")
    if data.isascii() or re.search(_THOUSANDS, text):
        return data
    odd = set(text) - set(right.decode("utf-8", "replace"))
    table = {ord(char): plain for char in odd if (plain := plain_form(char)) is not None}
    return text.translate(table).encode("utf-8", "surrogateescape")


def _without_trailing_space(data: bytes, right: bytes) -> bytes:
    return b"\n".join(line.rstrip(b" \t") for line in data.split(b"\n"))


def _spaced_as_reference(data: bytes, right: bytes) -> bytes:
    ours, theirs = ([row for line in text.splitlines() if (row := line.split())] for text in (data, right))
    return right if ours == theirs else data


# Tried in turn, each on the last one's result, until the checker accepts.
_MENDS: tuple[tuple[str, Callable[[bytes, bytes], bytes]], ...] = (
    ("replaced look-alike characters and odd spaces", _plain_characters),
    ("removed the spaces at the ends of lines", _without_trailing_space),
    ("removed the blank lines at the end", lambda data, _: data.rstrip(b"\n") + b"\n" if data else data),
    ("set the spaces and blank lines as the reference does", _spaced_as_reference),
)
