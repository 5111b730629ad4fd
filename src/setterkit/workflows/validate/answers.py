"""An uploaded answer against the reference's, and its clean copy."""

from __future__ import annotations

import codecs
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from setterkit.base.characters import plain_form
from setterkit.base.errors import JuryError
from setterkit.check.records import CheckResult
from setterkit.jury import reference
from setterkit.jury.jury import Jury
from setterkit.store.files import read_bytes

Source = bytes | Path
MAX_MENDED_BYTES = 256 << 20  # mending holds the file in memory
_TITLE = re.compile(
    r"(?i)(?:(?:sample |expected |standard )?output(?: data)?|answer|вихідні дані|відповідь|вивід"
    r"|выходные данные|ответ|вывод|шығыс деректері?|жауап)(?: [#№]?\d+)?:?"
)


@dataclass(frozen=True)
class Verdict:
    result: CheckResult | None  # None if nothing could judge the answer
    clean: Source | None  # None if it is rejected, and no change of form helps
    changes: tuple[str, ...] = ()


@dataclass(frozen=True)
class AnswerJudge:
    jury: Jury

    def judge(self, input: Source, answer: Path, name: str, fix: bool) -> Verdict:
        """The input must be valid. Without `fix`, an accepted answer is taken as clean."""
        if not self.jury.has_reference:
            return self._unaided(input, answer, fix)
        right = reference.answer(self.jury, input, name)

        def check(output: Source) -> CheckResult:
            result = self.jury.checker.check(input, output, right)
            if result.verdict == "FAIL":
                raise JuryError(f"this test's answer cannot be checked: {result.message}", name)
            return result

        result = check(answer)
        if (result.ok and not fix) or answer.stat().st_size > MAX_MENDED_BYTES:
            return Verdict(result, answer if result.ok else None)
        data, changes = _as_saved_plainly(read_bytes(answer))
        accepted = check(data).ok if changes else result.ok
        for change, mend in () if result.ok else _MENDS:
            if not accepted and (mended := mend(data, right)) != data:
                data, changes, accepted = mended, (*changes, change), check(mended).ok
        if accepted and changes:
            return Verdict(result, data, changes)
        return Verdict(result, answer if result.ok else None)

    def _unaided(self, input: Source, answer: Path, fix: bool) -> Verdict:
        """With no reference, only `output:` can find a fault."""
        if fault := self.jury.checker.answer_fault(input, answer):
            return Verdict(replace(fault, verdict="WA"), None)
        if not fix or answer.stat().st_size > MAX_MENDED_BYTES:
            return Verdict(None, answer)
        data, changes = _as_saved_plainly(read_bytes(answer))
        return Verdict(None, data if changes else answer, changes)


def open_judge(jury: Jury) -> AnswerJudge | None:
    """None for an interactive problem, whose answer files are not outputs."""
    if jury.interactive:
        return None
    if jury.has_reference:
        jury.checker.prepare()
    return AnswerJudge(jury)


def _as_saved_plainly(data: bytes) -> tuple[bytes, tuple[str, ...]]:
    """Undoes what an editor or a system does to a whole file."""
    changes = []
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        wide = "utf-32" if data.startswith(codecs.BOM_UTF32_LE) else "utf-16"
        try:
            data = data.decode(wide).encode()
        except UnicodeError:
            return data, ()
        changes.append(f"converted from {wide.upper()} to UTF-8")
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
    if data.isascii():
        return data
    text = data.decode("utf-8", "surrogateescape")
    odd = set(text) - set(right.decode("utf-8", "replace"))
    table = {ord(char): plain for char in odd if (plain := plain_form(char)) is not None}
    return text.translate(table).encode("utf-8", "surrogateescape")


def _without_trailing_space(data: bytes, right: bytes) -> bytes:
    return b"\n".join(line.rstrip(b" \t") for line in data.split(b"\n"))


def _without_title(data: bytes, right: bytes) -> bytes:
    """Only a heading that statements put above a sample, so that no wrong answer loses a word."""
    head, _, rest = data.lstrip().partition(b"\n")
    readings = (head.decode(encoding, "replace") for encoding in ("utf-8", "cp1251", "kz1048"))
    return rest if any(_TITLE.fullmatch(text.strip()) for text in readings) else data


def _spaced_as_reference(data: bytes, right: bytes) -> bytes:
    return right if data.split() == right.split() else data


# Tried in turn, each on the last one's result, until the checker accepts. None changes a value.
_MENDS: tuple[tuple[str, Callable[[bytes, bytes], bytes]], ...] = (
    ("removed the title above the answer", _without_title),
    ("replaced look-alike characters and odd spaces", _plain_characters),
    ("removed the spaces at the ends of lines", _without_trailing_space),
    ("removed the blank lines at the end", lambda data, _: data.rstrip(b"\n") + b"\n" if data else data),
    ("set the spaces and line breaks as the reference does", _spaced_as_reference),
)
